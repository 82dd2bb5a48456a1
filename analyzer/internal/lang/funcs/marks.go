package funcs

import (
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

// Mark is a cty mark that Terraform puts on values.
type Mark string

// The marks that decide whether a value may be a for_each.
const (
	Sensitive Mark = "sensitive"
	Ephemeral Mark = "ephemeral"
)

// markFunc is a function that keeps its argument's type.
func markFunc(impl func(cty.Value) (cty.Value, error)) function.Function {
	return function.New(&function.Spec{
		Params: []function.Parameter{anything("value")},
		Type:   func(args []cty.Value) (cty.Type, error) { return args[0].Type(), nil },
		Impl:   func(args []cty.Value, _ cty.Type) (cty.Value, error) { return impl(args[0]) },
	})
}

func withSensitive(v cty.Value) (cty.Value, error) { return v.Mark(Sensitive), nil }

func withoutSensitive(v cty.Value) (cty.Value, error) {
	bare, marks := v.Unmark()
	delete(marks, Sensitive)
	return bare.WithMarks(marks), nil
}

func ephemeralAsNull(v cty.Value) (cty.Value, error) {
	return cty.Transform(v, func(_ cty.Path, part cty.Value) (cty.Value, error) {
		if !part.HasMark(Ephemeral) {
			return part, nil
		}
		bare, marks := part.Unmark()
		delete(marks, Ephemeral)
		if !bare.IsKnown() {
			return cty.UnknownVal(bare.Type()).WithMarks(marks), nil
		}
		return cty.NullVal(bare.Type()).WithMarks(marks), nil
	})
}

func isSensitive(args []cty.Value) (cty.Value, error) {
	marked := args[0].HasMark(Sensitive)
	if !marked && !args[0].IsKnown() {
		return cty.UnknownVal(cty.Bool), nil // it may turn out sensitive
	}
	return cty.BoolVal(marked), nil
}
