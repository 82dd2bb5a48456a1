package terragrunt

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/config"
)

// Received is what Terraform makes of the input for a variable whose type is
// declared, or cty.NilType where the variable has no type argument. Inputs
// travel as text: a variable without a type gets a list as a string of JSON,
// and one of a collection type parses a string.
func (in Input) Received(declared cty.Type) *value.Value {
	v := in.Value
	literal := declared == cty.NilType || declared.IsPrimitiveType()
	switch {
	case v.Kind == value.Null:
		return v // it travels in a file of its own
	case literal && v.Kind == value.Unknown && (v.Shape() == value.Unknown || v.Shape().IsPrimitive()):
		return value.Convert(v, cty.String)
	case literal && v.Kind != value.String:
		return asJSON(v, in.Range)
	case !literal && v.Kind == value.Unknown && v.Shape() == value.String:
		return derived("parse", cty.DynamicPseudoType, in.Range, v)
	case !literal && v.Kind == value.String:
		parsed := config.ParseValues("", []byte("value = ("+v.Text+"\n)"))
		if len(parsed.Assignments) != 1 || parsed.Assignments[0].Problem != nil {
			return opaque("a text that is no value", in.Range, v)
		}
		return value.Constant(parsed.Assignments[0].Value)
	}
	return v
}

// encodedOp marks the JSON of a value that is not wholly known.
const encodedOp = "jsonencode"

func asJSON(v *value.Value, at hcl.Range) *value.Value {
	if !v.IsKnown() {
		return derived(encodedOp, cty.String, at, v)
	} else if v.Kind == value.Bool || v.IsWhole() {
		return value.StringOf(v.AsText())
	}
	text, err := ctyjson.SimpleJSONValue{Value: v.Cty()}.MarshalJSON()
	if err != nil {
		return opaque(encodedOp, at, v)
	}
	return value.StringOf(string(text))
}

// passed gives the inputs that reach Terraform. What names the checkout is unknown there.
func (e *evaluation) passed(all entries) map[string]Input { return e.written(all, true) }

// passedWithPaths gives the values that reach another Terragrunt file.
func (e *evaluation) passedWithPaths(all entries) map[string]Input { return e.written(all, false) }

func (e *evaluation) written(all entries, hideCheckout bool) map[string]Input {
	inputs := make(map[string]Input, len(all.items))
	for name, in := range all.items {
		inputs[name] = Input{e.portable(in.Value, in.Range, hideCheckout), in.Range}
	}
	return inputs
}

// portable is v after a trip through text.
func (e *evaluation) portable(v *value.Value, at hcl.Range, hideCheckout bool) *value.Value {
	e.budget.Spend(1)
	v.Settle()
	namesCheckout := func(text string) bool { return hideCheckout && strings.Contains(text, checkout) }
	switch {
	case v.Kind == value.Null:
		return value.Nil
	case namesCheckout(v.Text) || slices.ContainsFunc(v.Keys, namesCheckout):
		text := value.StringOf(strings.ReplaceAll(v.Text+strings.Join(v.Keys, "\n"), absolute("."), "."))
		return value.Outside(value.Call, "get_repo_root()", v.Type(), "the folder that the repository is checked out in", at, text)
	case v.Kind == value.Unknown && v.Type().IsCollectionType():
		v = v.Changed(cty.DynamicPseudoType, func(info *value.UnknownInfo) { info.Shape = value.Unknown })
	case v.Kind == value.Unknown && namesCheckout(v.Unknown.Prefix):
		v = v.Changed(v.Type(), func(info *value.UnknownInfo) { info.Prefix = "" })
	}
	if v.Kind == value.Unknown || v.Kind.IsPrimitive() {
		return v.Unmarked(v.Marks)
	}
	items := make([]*value.Value, len(v.Items))
	for i, item := range v.Items {
		items[i] = e.portable(item, at, hideCheckout)
	}
	if v.Kind.IsMapping() {
		return value.SortedObject(v.Keys, items)
	}
	return value.TupleOf(items)
}
