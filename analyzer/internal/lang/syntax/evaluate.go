package syntax

import (
	"github.com/hashicorp/hcl/v2"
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
