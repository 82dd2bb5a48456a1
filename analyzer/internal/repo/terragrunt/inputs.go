package terragrunt

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"tfsteady/analyzer/internal/lang/syntax"
)

// Received is what Terraform makes of the input for a variable whose type is
// declared, or cty.NilType where the variable has no type argument. Inputs
// travel as text: a variable without a type gets a list as a string of JSON,
// and one of a collection type parses a string.
func (in Input) Received(declared cty.Type) cty.Value {
	v := in.Value
	literal := declared == cty.NilType || declared.IsPrimitiveType()
	switch {
	case v.IsNull():
		return v // it travels in a file of its own
	case literal && !v.IsWhollyKnown():
		return cty.UnknownVal(cty.String)
	case literal && v.Type() != cty.String:
		text, err := ctyjson.SimpleJSONValue{Value: v}.MarshalJSON()
		if err != nil {
			return cty.UnknownVal(cty.String)
		}
		return cty.StringVal(string(text))
	case !literal && v.Type() == cty.String:
		return parseValue(v)
	}
	return v
}

func parseValue(text cty.Value) cty.Value {
	source, _ := asString(text)
	expr, diags := hclsyntax.ParseExpression([]byte(source), "", hcl.InitialPos)
	if diags.HasErrors() {
		return cty.DynamicVal
	}
	v, diags := syntax.Evaluate(expr, nil)
	if diags.HasErrors() {
		return cty.DynamicVal
	}
	return v
}

// passed gives the inputs that reach Terraform.
func (e entries) passed() map[string]Input {
	inputs := make(map[string]Input, len(e.items))
	for name, in := range e.items {
		inputs[name] = Input{portable(in.Value), in.Range}
	}
	return inputs
}

// portable is v after a trip through JSON. What names the checkout is unknown.
func portable(v cty.Value) cty.Value {
	switch {
	case v.IsNull():
		return cty.NullVal(cty.DynamicPseudoType)
	case isMapping(v):
		items := map[string]cty.Value{}
		for key, item := range v.Elements() {
			if strings.Contains(key.AsString(), checkout) {
				return cty.DynamicVal
			}
			items[key.AsString()] = portable(item)
		}
		return cty.ObjectVal(items)
	case isSequence(v):
		items := v.AsValueSlice()
		for i, item := range items {
			items[i] = portable(item)
		}
		return cty.TupleVal(items)
	case !v.Type().IsPrimitiveType():
		return cty.DynamicVal
	}
	if text, known := asString(v); !known || strings.Contains(text, checkout) {
		return cty.UnknownVal(v.Type())
	}
	return v
}
