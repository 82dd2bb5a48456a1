package syntax

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

// Evaluate is expr.Value, with the panics that cty raises on odd operands turned into errors.
func Evaluate(expr hcl.Expression, context *hcl.EvalContext) (value cty.Value, diagnostics hcl.Diagnostics) {
	defer func() {
		if recover() != nil {
			value = cty.DynamicVal
			diagnostics = hcl.Diagnostics{{Severity: hcl.DiagError, Summary: "Invalid expression", Detail: "It has no value.", Subject: expr.Range().Ptr()}}
		}
	}()
	return expr.Value(context)
}

// Visit calls visit for a node and for all that it holds.
func Visit(root hclsyntax.Node, visit func(hclsyntax.Node)) {
	_ = hclsyntax.VisitAll(root, func(node hclsyntax.Node) hcl.Diagnostics { // it only hands back our diagnostics
		visit(node)
		return nil
	})
}

// Quote returns a text as a string literal.
func Quote(text string) string { return string(hclwrite.TokensForValue(cty.StringVal(text)).Bytes()) }
