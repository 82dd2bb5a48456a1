package config

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// decodeDeclaration adds a block that has an Address.
func (f *file) decodeDeclaration(syntax *hclsyntax.Block) {
	block := &Block{Header: syntax.DefRange(), Range: syntax.Range(), Body: &Body{}, syntax: syntax}
	if count := len(syntax.Labels); count > 0 {
		block.Name, block.Address = syntax.Labels[count-1], addressOf(syntax)
	}
	f.blocks = append(f.blocks, block)
	switch syntax.Type {
	case "resource":
		f.decodeResource(block, Managed)
	case "data":
		f.decodeResource(block, Data)
	case "ephemeral":
		f.decodeResource(block, Ephemeral)
	case "module":
		f.decodeCall(block)
	case "variable":
		f.decodeVariable(block)
	case "output":
		f.decodeOutput(block)
	case "provider":
		f.decodeProvider(block)
	case "check":
		f.decodeCheck(block)
	case "import":
		f.decodeImport(block)
	}
}

// addressOf names a block that has labels.
func addressOf(syntax *hclsyntax.Block) string {
	labels := strings.Join(syntax.Labels, ".")
	switch syntax.Type {
	case "resource":
		return labels
	case "variable":
		return "var." + labels
	case "provider":
		if alias := constantString(attributeOf(syntax.Body, "alias")); alias != "" {
			labels += "." + alias
		}
	}
	return syntax.Type + "." + labels
}

func (f *file) decodeResource(block *Block, kind Kind) {
	body := block.syntax.Body
	block.Kind, block.Type = kind, block.syntax.Labels[0]
	implied, _, _ := strings.Cut(block.Type, "_")
	block.Provider = providerOf(body, "provider."+implied)
	if attribute := body.Attributes["provider"]; attribute != nil {
		block.ProviderRefs = []ProviderRef{providerRef(attribute.Expr, block.Provider)}
	}
	f.decodeRepetition(block)
	block.Body = f.decodeBody(body, "count", "for_each", "depends_on", "provider", "lifecycle", "provisioner", "connection")
	if name := block.LocalFile(); name != nil {
		f.fileCalls = append(f.fileCalls, &hclsyntax.FunctionCallExpr{Name: "file", Args: []hclsyntax.Expression{name.Expr}})
	}
	for _, nested := range body.Blocks {
		if nested.Type == "provisioner" || nested.Type == "connection" {
			block.Provisioners = append(block.Provisioners, f.decodeBody(nested.Body, "when", "on_failure"))
		}
	}
}

func providerOf(body *hclsyntax.Body, fallback string) string {
	if attribute := body.Attributes["provider"]; attribute != nil {
		if name := dottedName(attribute.Expr); name != "" {
			return "provider." + name
		}
	}
	return fallback
}

func providerRef(expr hclsyntax.Expression, as string) ProviderRef {
	ref := ProviderRef{Address: "provider." + dottedName(expr), As: as, Expr: expr}
	switch expr := expr.(type) {
	case *hclsyntax.IndexExpr:
		ref.Key = expr.Key
	case *hclsyntax.ScopeTraversalExpr:
		if index, ok := expr.Traversal[len(expr.Traversal)-1].(hcl.TraverseIndex); ok {
			ref.Key = &hclsyntax.LiteralValueExpr{Val: index.Key, SrcRange: index.SrcRange}
		}
	}
	return ref
}

// decodeRepetition reads the meta-arguments that resources and module calls share.
func (f *file) decodeRepetition(block *Block) {
	body := block.syntax.Body
	block.Count, block.ForEach = attributeOf(body, "count"), attributeOf(body, "for_each")
	if block.Count != nil && block.ForEach != nil {
		f.fail(block.ForEach.Range, "%s has both count and for_each", block.Address)
	}
	block.DependsOn = references(attributeOf(body, "depends_on"))
	for _, nested := range body.Blocks {
		if nested.Type == "lifecycle" {
			decodeLifecycle(block, nested.Body)
		}
	}
}

func conditions(body *hclsyntax.Body, blockType string) []*Condition {
	var found []*Condition
	for _, nested := range body.Blocks {
		if test := nested.Body.Attributes["condition"]; test != nil && nested.Type == blockType {
			condition := &Condition{Test: test.Expr}
			if message := nested.Body.Attributes["error_message"]; message != nil {
				condition.Message = message.Expr
			}
			found = append(found, condition)
		}
	}
	return found
}

func (f *file) decodeCall(block *Block) {
	body := block.syntax.Body
	block.Kind = Call
	f.decodeRepetition(block)
	block.Body = f.decodeBody(body, "count", "for_each", "depends_on", "providers", "source", "version", "lifecycle", "ignore_nested_deprecations")
	block.Source, block.Version = f.reference(block.syntax, "source"), attributeOf(body, "version")
	block.SourceText, block.VersionText = constantString(block.Source), constantString(block.Version)
	if providers := body.Attributes["providers"]; providers != nil {
		block.Providers = map[string]string{}
		if object, ok := providers.Expr.(*hclsyntax.ObjectConsExpr); ok {
			for _, item := range object.Items {
				block.Providers["provider."+dottedName(item.KeyExpr)] = "provider." + dottedName(item.ValueExpr)
				block.ProviderRefs = append(block.ProviderRefs, providerRef(item.ValueExpr, "provider."+dottedName(item.KeyExpr)))
			}
		}
	}
}

func (f *file) decodeOutput(block *Block) {
	body := block.syntax.Body
	block.Kind, block.Value = Output, f.reference(block.syntax, "value")
	block.DependsOn = references(attributeOf(body, "depends_on"))
	block.Preconditions = conditions(body, "precondition")
	block.Sensitive, block.IsEphemeral = flag(body, "sensitive", false), flag(body, "ephemeral", false)
}

func flag(body *hclsyntax.Body, name string, fallback bool) bool {
	if value := constant(attributeOf(body, name), cty.Bool); !value.IsNull() {
		return value.True()
	}
	return fallback
}

func (f *file) decodeProvider(block *Block) {
	body := block.syntax.Body
	block.Kind, block.Type = Provider, block.Name
	if alias := constantString(attributeOf(body, "alias")); alias != "" {
		block.Name = alias
	}
	f.requireVersion(block.Type, attributeOf(body, "version"))
	block.ForEach = attributeOf(body, "for_each")
	block.Body = f.decodeBody(body, "alias", "version", "for_each")
}

func (f *file) decodeCheck(block *Block) {
	block.Kind, block.Postconditions = Check, conditions(block.syntax.Body, "assert")
	for _, nested := range block.syntax.Body.Blocks {
		if nested.Type == "data" && f.checkLabels(nested) {
			f.decodeDeclaration(nested)
		}
	}
}

func (f *file) decodeImport(block *Block) {
	body := block.syntax.Body
	block.Kind, block.Value = Import, f.reference(block.syntax, "to")
	if block.Value != nil {
		block.Name = dottedName(block.Value.Expr)
	}
	block.Address = "import." + block.Name
	block.ForEach, block.Provider = attributeOf(body, "for_each"), providerOf(body, "")
	block.Body = f.decodeBody(body, "to", "for_each", "provider")
}

// decodeBody leaves out the arguments and blocks that have one of the meta names.
func (f *file) decodeBody(syntax *hclsyntax.Body, meta ...string) *Body {
	body := &Body{Attributes: make([]*Attribute, 0, len(syntax.Attributes))}
	for _, attribute := range InOrder(syntax.Attributes) {
		if !slices.Contains(meta, attribute.Name) {
			body.Attributes = append(body.Attributes, newAttribute(attribute))
		}
	}
	for _, nested := range syntax.Blocks {
		switch {
		case slices.Contains(meta, nested.Type):
		case nested.Type == "_": // escapes arguments that are named like meta-arguments
			escaped := f.decodeBody(nested.Body)
			body.Attributes, body.Blocks = append(body.Attributes, escaped.Attributes...), append(body.Blocks, escaped.Blocks...)
		case nested.Type == "dynamic":
			body.Blocks = append(body.Blocks, f.decodeDynamic(nested))
		default:
			body.Blocks = append(body.Blocks, &Nested{Type: nested.Type, Body: f.decodeBody(nested.Body), Range: nested.Range()})
		}
	}
	return body
}

func (f *file) decodeDynamic(syntax *hclsyntax.Block) *Nested {
	nested := &Nested{Body: &Body{}, Range: syntax.Range(), ForEach: f.reference(syntax, "for_each")}
	if len(syntax.Labels) != 1 {
		f.failSyntax(syntax.DefRange(), "a dynamic block takes 1 label, and this has %d", len(syntax.Labels))
		return nested
	}
	nested.Type, nested.Iterator = syntax.Labels[0], syntax.Labels[0]
	if iterator := syntax.Body.Attributes["iterator"]; iterator != nil {
		nested.Iterator = dottedName(iterator.Expr)
	}
	for _, content := range syntax.Body.Blocks {
		if content.Type == "content" {
			nested.Body = f.decodeBody(content.Body)
		}
	}
	return nested
}
