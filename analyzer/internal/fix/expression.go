package fix

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfsteady/analyzer/internal/lang/syntax"
)

// bare takes off parentheses, and the quotes of the old spelling "${...}".
func bare(e expr) expr {
	switch outer := e.(type) {
	case *hclsyntax.ParenthesesExpr:
		return bare(outer.Expression)
	case *hclsyntax.TemplateWrapExpr:
		return bare(outer.Wrapped)
	}
	return e
}

// callOf returns an expression as a call of one of the functions, or nil.
func callOf(e expr, names ...string) *hclsyntax.FunctionCallExpr {
	call, ok := bare(e).(*hclsyntax.FunctionCallExpr)
	if !ok || call.ExpandFinal || len(call.Args) == 0 || !slices.Contains(names, call.Name) {
		return nil
	}
	return call
}

// isNamed reports whether an expression is a reference that starts with these names, such as each.key.
func isNamed(e expr, root, name string) bool {
	reference, ok := e.(*hclsyntax.ScopeTraversalExpr)
	return ok && reference.Traversal.RootName() == root && syntax.StepName(reference.Traversal, 1) == name
}

// mentions reports whether an expression reads a name that it does not bind itself.
func mentions(e expr, name string) bool {
	return slices.ContainsFunc(hclsyntax.Variables(e), func(t hcl.Traversal) bool { return t.RootName() == name })
}

func isNull(e expr) bool {
	literal, ok := bare(e).(*hclsyntax.LiteralValueExpr)
	return ok && literal.Val.IsNull()
}

// operand returns an expression's text, fit to stand beside && or before a bracket.
func (s source) operand(e expr) string {
	switch inner := bare(e).(type) {
	case *hclsyntax.BinaryOpExpr:
		if inner.Op == hclsyntax.OpLogicalOr || strings.Contains(s.text(inner), "\n") {
			return "(" + s.text(inner) + ")"
		}
	case *hclsyntax.ConditionalExpr:
		return "(" + s.text(inner) + ")"
	}
	return s.text(bare(e))
}

// attributeOf returns the expression that reads an attribute of a name.
func attributeOf(name, attribute string) string {
	if hclsyntax.ValidIdentifier(attribute) {
		return name + "." + attribute
	} else if attribute == "0" || attribute == "1" {
		return name + "[" + attribute + "]"
	}
	return name + "[" + syntax.Quote(attribute) + "]"
}

func containsKey(collection, key string) string {
	return "contains(keys(" + collection + "), " + key + ")"
}
