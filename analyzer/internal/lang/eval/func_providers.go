package eval

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/lang/syntax"
	"tfsteady/analyzer/internal/lang/value"
)

// strictProviders are those whose functions take no unknown argument.
var strictProviders = []string{"terraform", "aws", "azurerm", "google", "google-beta", "kubernetes", "local", "time"}

// providerFunction is the result of provider::NAME::function(). Such a function
// is pure, so a plan knows its result if it knows the arguments.
func (c invocation) providerFunction() *value.Value {
	if c.name == "provider::terraform::decode_tfvars" && len(c.args) == 1 && c.args[0].Kind == value.String {
		return c.decodeVariables()
	}
	provider, _, _ := strings.Cut(strings.TrimPrefix(c.name, "provider::"), "::")
	cause := value.WorstOf(c.args...)
	if cause == nil {
		result := value.Outside(value.Call, c.name, cty.DynamicPseudoType, c.name+"(), a function of a provider", c.expr.Range(), c.args...)
		c.addDoubt(result)
		return result
	}
	info := c.infoFrom(cause)
	if info.Vague = true; !slices.Contains(strictProviders, provider) || !slices.Contains(c.args, cause) {
		info.Weaken()
	}
	result := value.UnknownOf(cty.DynamicPseudoType, info)
	if result.IsOurs() {
		c.addDoubt(result)
	}
	return result
}

func (c invocation) decodeVariables() *value.Value {
	c.Budget.Spend(len(c.args[0].Text))
	body, problem := syntax.Parse("tfvars", []byte(c.args[0].Text))
	if problem != nil || len(body.Blocks) > 0 {
		return c.invalid(c.expr, "decode_tfvars() is given a text that is no tfvars file")
	}
	variables := make(map[string]*value.Value, len(body.Attributes))
	inner := Evaluator{Context: c.Context, Older: c.Older}
	for name, attribute := range body.Attributes {
		variables[name] = inner.Value(attribute.Expr)
	}
	if len(inner.Faults) > 0 {
		return c.invalid(c.expr, "decode_tfvars() is given a value that is not a literal")
	}
	return value.ObjectOf(variables)
}
