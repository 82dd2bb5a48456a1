package funcs

import (
	"errors"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

func transposeFunc() function.Function {
	lists := cty.Map(cty.List(cty.String))
	return scalar(lists, func(args []cty.Value) (cty.Value, error) {
		if !args[0].IsWhollyKnown() {
			return cty.UnknownVal(lists), nil
		}
		holders, err := keysByItem(args[0])
		if err != nil || len(holders) == 0 {
			return cty.MapValEmpty(lists.ElementType()), err
		}
		result := make(map[string]cty.Value, len(holders))
		for item, keys := range holders {
			result[item] = cty.ListVal(keys)
		}
		return cty.MapVal(result), nil
	}, function.Parameter{Name: "values", Type: lists})
}

func keysByItem(lists cty.Value) (map[string][]cty.Value, error) {
	holders := map[string][]cty.Value{}
	for key, list := range lists.Elements() {
		if list.IsNull() {
			return nil, function.NewArgErrorf(0, "must not contain a null list")
		}
		for _, item := range list.Elements() {
			if item.IsNull() {
				return nil, function.NewArgErrorf(0, "must not contain a null string")
			}
			holders[item.AsString()] = append(holders[item.AsString()], key)
		}
	}
	return holders, nil
}

// legacyConstructor is list or map, which Terraform 0.15 removed.
func legacyConstructor(impl body) function.Function {
	return function.New(&function.Spec{
		VarParam: new(anything("vals")),
		Type:     function.StaticReturnType(cty.DynamicPseudoType),
		Impl:     func(args []cty.Value, _ cty.Type) (cty.Value, error) { return impl(args) },
	})
}

func legacyList(args []cty.Value) (cty.Value, error) {
	if len(args) == 0 {
		return cty.NilVal, errors.New("at least one argument is required")
	}
	return Convert(cty.TupleVal(args), cty.List(cty.DynamicPseudoType))
}

func legacyMap(args []cty.Value) (cty.Value, error) {
	if len(args) == 0 || len(args)%2 != 0 {
		return cty.NilVal, errors.New("map requires an even number of two or more arguments")
	}
	pairs := map[string]cty.Value{}
	for i := 0; i < len(args); i += 2 {
		key, err := Convert(args[i], cty.String)
		if err != nil || key.IsNull() {
			return cty.NilVal, function.NewArgErrorf(i, "a key must be a string")
		}
		if !key.IsKnown() {
			return cty.DynamicVal, nil
		}
		if _, repeated := pairs[knownString(key)]; repeated {
			return cty.NilVal, function.NewArgErrorf(i, "duplicate key")
		}
		pairs[knownString(key)] = args[i+1]
	}
	return Convert(cty.ObjectVal(pairs), cty.Map(cty.DynamicPseudoType))
}
