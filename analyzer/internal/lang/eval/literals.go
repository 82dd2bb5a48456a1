package eval

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/lang/value"
)

func (c *Context) literal(expr *hclsyntax.LiteralValueExpr) *value.Value {
	switch ty := expr.Val.Type(); {
	case expr.Val.IsNull() && ty == cty.DynamicPseudoType:
		return value.Nil
	case expr.Val.IsNull(), !expr.Val.IsKnown():
	case ty == cty.String && !c.Private: // Terragrunt evaluates a file once
		return value.StringOf(expr.Val.AsString())
	case ty == cty.String:
		return c.textOf(expr.Val.AsString())
	case ty == cty.Bool:
		return value.BoolOf(expr.Val.True())
	}
	v := c.numbers[expr]
	if v == nil {
		if v = value.Constant(expr.Val); c.numbers == nil {
			c.numbers = map[*hclsyntax.LiteralValueExpr]*value.Value{}
		}
		c.numbers[expr] = v
	}
	return v
}

// textOf is [value.StringOf] for a text in the code, which is evaluated over and over.
func (c *Context) textOf(text string) *value.Value {
	v := c.texts[text]
	if v == nil {
		if v = value.StringOf(text); c.texts == nil {
			c.texts = map[string]*value.Value{}
		}
		c.texts[text] = v
	}
	return v
}
