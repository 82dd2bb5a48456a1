package config

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/lang/syntax"
)

func (f *file) decodeVariable(block *Block) {
	body := block.syntax.Body
	block.Kind, block.Value = Variable, attributeOf(body, "default")
	block.Preconditions = conditions(body, "validation")
	block.Sensitive, block.IsEphemeral = flag(body, "sensitive", false), flag(body, "ephemeral", false)
	block.Input = &Input{Type: cty.DynamicPseudoType, Nullable: flag(body, "nullable", true)}
	var diagnostics hcl.Diagnostics
	if attribute := body.Attributes["type"]; attribute != nil {
		block.Input.Typed = true
		written := unquote(attribute.Expr)
		if block.Input.Type, block.Input.Defaults, diagnostics = typeConstraint(written); diagnostics.HasErrors() {
			block.Input.Type, block.Input.Defaults, diagnostics = typeConstraint(f.withoutRepeats(written, block))
		}
		f.failOn(diagnostics, attribute.SrcRange, "the type of "+block.Address)
	}
	for _, nested := range body.Blocks {
		if nested.Type == "default" {
			block.Value = &Attribute{Name: "default", Expr: blockAsObject(nested), Range: nested.Range()}
		}
	}
	if block.Value != nil {
		block.Input.Default, diagnostics = syntax.Evaluate(block.Value.Expr, nil)
		f.failOn(diagnostics, block.Value.Range, "the default of "+block.Address)
	}
}

// withoutRepeats returns a type with only the last of the attributes that share a name, as older versions read it.
func (f *file) withoutRepeats(written hclsyntax.Expression, variable *Block) hclsyntax.Expression {
	switch written := written.(type) {
	case *hclsyntax.FunctionCallExpr:
		call := *written
		call.Args = slices.Clone(call.Args)
		if len(call.Args) > 0 { // a second one is a default
			call.Args[0] = f.withoutRepeats(call.Args[0], variable)
		}
		return &call
	case *hclsyntax.TupleConsExpr:
		tuple := *written
		tuple.Exprs = nil
		for _, item := range written.Exprs {
			tuple.Exprs = append(tuple.Exprs, f.withoutRepeats(item, variable))
		}
		return &tuple
	case *hclsyntax.ObjectConsExpr:
		object, places := *written, map[string]int{}
		object.Items = nil
		for _, item := range written.Items {
			name := hcl.ExprAsKeyword(item.KeyExpr)
			item.ValueExpr = f.withoutRepeats(item.ValueExpr, variable)
			if at, isRepeat := places[name]; isRepeat && name != "" {
				object.Items[at] = item
				f.repeats = append(f.repeats, problemAt(item.KeyExpr.Range(), "the type of %s has the attribute %s twice", variable.Address, name))
			} else {
				places[name], object.Items = len(object.Items), append(object.Items, item)
			}
		}
		return &object
	}
	return written
}

func (f *file) failOn(diagnostics hcl.Diagnostics, at hcl.Range, subject string) {
	if diagnostics.HasErrors() {
		f.fail(at, "%s is not valid: %s", subject, diagnostics[0].Detail)
	}
}

func typeConstraint(expr hclsyntax.Expression) (constraint cty.Type, defaults *typeexpr.Defaults, diagnostics hcl.Diagnostics) {
	switch hcl.ExprAsKeyword(expr) {
	case "list":
		return cty.List(cty.DynamicPseudoType), nil, nil
	case "map":
		return cty.Map(cty.DynamicPseudoType), nil, nil
	}
	defer func() { // the defaults of optional attributes are evaluated, and cty may panic
		if recover() != nil {
			constraint, defaults = cty.DynamicPseudoType, nil
			diagnostics = hcl.Diagnostics{{Severity: hcl.DiagError, Detail: "A default in it has no value."}}
		}
	}()
	return typeexpr.TypeConstraintWithDefaults(expr)
}

// blockAsObject reads the old spelling of a map, "default { a = 1 }".
func blockAsObject(block *hclsyntax.Block) hclsyntax.Expression {
	object := &hclsyntax.ObjectConsExpr{SrcRange: block.Range(), OpenRange: block.OpenBraceRange}
	add := func(name string, at hcl.Range, value hclsyntax.Expression) {
		key := &hclsyntax.LiteralValueExpr{Val: cty.StringVal(name), SrcRange: at}
		object.Items = append(object.Items, hclsyntax.ObjectConsItem{KeyExpr: &hclsyntax.ObjectConsKeyExpr{Wrapped: key}, ValueExpr: value})
	}
	for _, attribute := range InOrder(block.Body.Attributes) {
		add(attribute.Name, attribute.NameRange, attribute.Expr)
	}
	for _, nested := range block.Body.Blocks {
		add(nested.Type, nested.TypeRange, blockAsObject(nested))
	}
	return object
}
