package funcs

import (
	"errors"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

var errNoSuchKey = errors.New("the given key is not in the map, and there is no default")

// lookupFunc differs from stdlib's: the default is optional and may be null,
// and an unknown element spoils no other.
func lookupFunc() function.Function {
	return function.New(&function.Spec{
		Params: []function.Parameter{
			{Name: "inputMap", Type: cty.DynamicPseudoType, AllowMarked: true, AllowUnknown: true},
			{Name: "key", Type: cty.String, AllowMarked: true, AllowUnknown: true},
		},
		VarParam: new(anything("default")),
		Type:     lookupType,
		Impl:     lookup,
	})
}

func lookupType(args []cty.Value) (cty.Type, error) {
	ty, fallback := args[0].Type(), args[2:]
	switch {
	case len(fallback) > 1:
		return cty.NilType, errors.New("lookup takes two or three arguments")
	case ty.IsMapType():
		if len(fallback) == 1 {
			if _, err := Convert(fallback[0], ty.ElementType()); err != nil {
				return cty.NilType, function.NewArgErrorf(2, "the default value must have the same type as the map elements")
			}
		}
		return ty.ElementType(), nil
	case !ty.IsObjectType():
		return cty.NilType, function.NewArgErrorf(0, "lookup requires a map as the first argument")
	case !args[1].IsKnown():
		return cty.DynamicPseudoType, nil
	case ty.HasAttribute(knownString(args[1])):
		return ty.AttributeType(knownString(args[1])), nil
	case len(fallback) == 1:
		return fallback[0].Type(), nil
	}
	return cty.NilType, errNoSuchKey
}

func lookup(args []cty.Value, ty cty.Type) (cty.Value, error) {
	from, fromMarks := args[0].Unmark()
	key, keyMarks := args[1].Unmark()
	var found cty.Value
	switch {
	case !from.IsKnown() || !key.IsKnown():
		found = cty.UnknownVal(ty)
	case from.Type().IsObjectType() && from.Type().HasAttribute(key.AsString()):
		found = from.GetAttr(key.AsString())
	case from.Type().IsMapType() && from.HasIndex(key).True():
		found = from.Index(key)
	case len(args) == 2:
		return cty.NilVal, errNoSuchKey
	default:
		var err error
		if found, err = Convert(args[2], ty); err != nil {
			return cty.NilVal, err
		}
	}
	return found.WithMarks(fromMarks, keyMarks), nil
}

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
