package config

import (
	"bytes"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/lang/syntax"
)

// file is what one file declares.
type file struct {
	name    string
	content []byte

	extents  []hcl.Range
	blocks   []*Block
	moves    []*Move
	removals []*Removal
	// overrides has an override file's blocks, which are decoded only once merged.
	overrides []*hclsyntax.Block

	requiredVersions []string
	providerSources  map[string]string
	providerVersions []ProviderVersion
	backend          string

	fileCalls         []*hclsyntax.FunctionCallExpr
	readsWorkspace    bool
	problems, repeats []finding.Skip
}

func parseFile(name string, content []byte, isJSON, override bool) *file {
	f := &file{name: name, content: content}
	parse := syntax.Parse
	if isJSON {
		parse = parseJSON
	}
	body, problem := parse(name, content)
	if problem != nil {
		f.problems = append(f.problems, *problem)
		return f
	}
	for _, attribute := range InOrder(body.Attributes) {
		f.failSyntax(attribute.NameRange, "the argument %q stands outside any block", attribute.Name)
	}
	for _, block := range body.Blocks {
		f.extents = append(f.extents, block.Range())
		switch {
		case !f.checkLabels(block):
		case override && block.Type != "terraform" && block.Type != "locals":
			f.overrides = append(f.overrides, block)
		default:
			f.decode(block)
		}
	}
	for _, block := range f.blocks {
		block.isAsWritten = !isJSON
	}
	// Most files name neither, and need no walk.
	if isJSON || bytes.Contains(content, []byte("file")) || bytes.Contains(content, []byte("workspace")) {
		syntax.Visit(body, f.noteReads)
	}
	return f
}

func (f *file) fail(at hcl.Range, format string, args ...any) {
	f.problems = append(f.problems, problemAt(at, format, args...))
}

func (f *file) failSyntax(at hcl.Range, format string, args ...any) {
	f.problems = append(f.problems, syntaxErrorAt(at, format, args...))
}

// labelCounts lists the top-level blocks that are read. Others may be newer
// than we are, and are passed over.
var labelCounts = map[string]int{
	"resource": 2, "data": 2, "ephemeral": 2,
	"module": 1, "variable": 1, "output": 1, "provider": 1, "check": 1,
	"locals": 0, "terraform": 0, "moved": 0, "removed": 0, "import": 0,
}

func (f *file) checkLabels(block *hclsyntax.Block) bool {
	want, known := labelCounts[block.Type]
	if known && len(block.Labels) != want {
		f.failSyntax(block.DefRange(), "a %s block takes %s, and this has %d",
			block.Type, [...]string{"no label", "1 label", "2 labels"}[want], len(block.Labels))
		return false
	}
	return known
}

func (f *file) decode(block *hclsyntax.Block) {
	switch block.Type {
	case "terraform":
		f.decodeTerraform(block.Body)
	case "locals":
		f.decodeLocals(block.Body)
	case "moved":
		f.decodeMove(block)
	case "removed":
		f.decodeRemoval(block)
	default:
		f.decodeDeclaration(block)
	}
}

var backendBlocks = []string{"backend", "cloud", "state_store"}

func (f *file) decodeTerraform(body *hclsyntax.Body) {
	if version := constantString(attributeOf(body, "required_version")); version != "" {
		f.requiredVersions = append(f.requiredVersions, version)
	}
	for _, block := range body.Blocks {
		switch {
		case slices.Contains(backendBlocks, block.Type):
			f.backend = strings.Join(strings.Fields(string(block.Range().SliceBytes(f.content))), " ")
		case block.Type == "required_providers":
			for name, attribute := range block.Body.Attributes {
				f.decodeRequiredProvider(name, attribute.Expr)
			}
		}
	}
}

// decodeRequiredProvider takes the items one by one, as configuration_aliases is not a value.
func (f *file) decodeRequiredProvider(name string, expr hclsyntax.Expression) {
	object, ok := expr.(*hclsyntax.ObjectConsExpr)
	if !ok {
		f.requireVersion(name, &Attribute{Expr: expr})
		return
	}
	for _, item := range object.Items {
		if constantString(&Attribute{Expr: item.KeyExpr}) == "version" {
			f.requireVersion(name, &Attribute{Expr: item.ValueExpr})
		}
		if source := constantString(&Attribute{Expr: item.ValueExpr}); source != "" && constantString(&Attribute{Expr: item.KeyExpr}) == "source" {
			if f.providerSources == nil {
				f.providerSources = map[string]string{}
			}
			f.providerSources[name] = source
		}
	}
}

func (f *file) requireVersion(provider string, given *Attribute) {
	if constraint := constantString(given); constraint != "" {
		f.providerVersions = append(f.providerVersions, ProviderVersion{provider, constraint})
	}
}

func (f *file) decodeLocals(body *hclsyntax.Body) {
	for _, attribute := range InOrder(body.Attributes) {
		f.blocks = append(f.blocks, &Block{
			Kind: Local, Address: "local." + attribute.Name, Name: attribute.Name,
			Header: attribute.NameRange, Range: attribute.SrcRange,
			Body: &Body{}, Value: newAttribute(attribute),
		})
	}
	for _, block := range body.Blocks {
		f.failSyntax(block.DefRange(), "%q in locals needs \"=\" before its value", block.Type)
	}
}

func (f *file) decodeMove(block *hclsyntax.Block) {
	move := &Move{From: f.reference(block, "from"), To: f.reference(block, "to"), Header: block.DefRange(), Range: block.Range()}
	if move.From != nil && move.To != nil {
		f.moves = append(f.moves, move)
	}
}

func (f *file) decodeRemoval(block *hclsyntax.Block) {
	removal := &Removal{From: f.reference(block, "from"), Header: block.DefRange(), Range: block.Range()}
	for _, nested := range block.Body.Blocks {
		if destroy := constant(attributeOf(nested.Body, "destroy"), cty.Bool); nested.Type == "lifecycle" && !destroy.IsNull() {
			removal.Destroy = new(destroy.True())
		}
	}
	if removal.From != nil {
		f.removals = append(f.removals, removal)
	}
}

// reference returns a required argument that names an object.
func (f *file) reference(block *hclsyntax.Block, name string) *Attribute {
	attribute := attributeOf(block.Body, name)
	if attribute == nil {
		f.failSyntax(block.DefRange(), "the %s block has no %q", block.Type, name)
	}
	return attribute
}

func (f *file) noteReads(node hclsyntax.Node) {
	switch node := node.(type) {
	case *hclsyntax.FunctionCallExpr:
		if syntax.IsFileFunction(node.Name) {
			f.fileCalls = append(f.fileCalls, node)
		}
	case *hclsyntax.ScopeTraversalExpr:
		f.readsWorkspace = f.readsWorkspace || IsWorkspace(node.Traversal)
	}
}
