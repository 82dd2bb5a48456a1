package funcs

import (
	"errors"
	"maps"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

var (
	errNotOne    = function.NewArgErrorf(0, "must be a list, set, or tuple value with either zero or one elements")
	errNoSuchKey = errors.New("the given key is not in the map, and there is no default")
)

// This file completes the table with the functions that the evaluator computes itself. The tests
// hold hcl with that table against the real programs, and then the evaluator against it.
func init() {
	maps.Copy(pure(), map[string]function.Function{
		"alltrue":         quantifier(false),
		"anytrue":         quantifier(true),
		"coalesce":        coalesceFunc(),
		"coalescelist":    stdlib.CoalesceListFunc,
		"compact":         stdlib.CompactFunc,
		"concat":          stdlib.ConcatFunc,
		"contains":        containsFunc(),
		"convert":         convertFunc(),
		"distinct":        distinctFunc(),
		"element":         stdlib.ElementFunc,
		"ephemeralasnull": markFunc(ephemeralAsNull),
		"flatten":         stdlib.FlattenFunc,
		"issensitive":     unrefined(cty.Bool, isSensitive, anything("value")),
		"keys":            stdlib.KeysFunc,
		"lookup":          lookupFunc(),
		"max":             stdlib.MaxFunc,
		"merge":           stdlib.MergeFunc,
		"min":             stdlib.MinFunc,
		"nonsensitive":    markFunc(withoutSensitive),
		"one":             oneFunc(),
		"reverse":         stdlib.ReverseListFunc,
		"sensitive":       markFunc(withSensitive),
		"setproduct":      limited(stdlib.SetProductFunc, checkSetProduct),
		"slice":           stdlib.SliceFunc,
		"tobool":          toFunc(cty.Bool),
		"tolist":          toFunc(cty.List(cty.DynamicPseudoType)),
		"tomap":           toFunc(cty.Map(cty.DynamicPseudoType)),
		"tonumber":        toFunc(cty.Number),
		"toset":           toFunc(cty.Set(cty.DynamicPseudoType)),
		"tostring":        toFunc(cty.String),
		"values":          stdlib.ValuesFunc,
		"zipmap":          stdlib.ZipmapFunc,
	})
}

// quantifier is anytrue or alltrue: one element that equals decisive decides.
// Only anytrue looks for it past an unknown element.
func quantifier(decisive bool) function.Function {
	return scalar(cty.Bool, func(args []cty.Value) (cty.Value, error) {
		result := cty.BoolVal(!decisive)
		for _, item := range args[0].Elements() {
			switch {
			case !item.IsKnown() && decisive:
				result = cty.UnknownVal(cty.Bool)
			case !item.IsKnown():
				return cty.UnknownVal(cty.Bool), nil
			case (!item.IsNull() && item.True()) == decisive:
				return cty.BoolVal(decisive), nil
			}
		}
		return result, nil
	}, function.Parameter{Name: "list", Type: cty.List(cty.Bool)})
}

// coalesceFunc differs from stdlib's in passing over empty strings.
func coalesceFunc() function.Function {
	values := anything("vals")
	values.AllowMarked = false
	return function.New(&function.Spec{
		VarParam:     &values,
		Type:         commonType,
		RefineResult: notNull,
		Impl: func(args []cty.Value, ty cty.Type) (cty.Value, error) {
			for _, arg := range args {
				v, err := Convert(arg, ty)
				switch {
				case err != nil:
					return cty.NilVal, err
				case !v.IsKnown():
					return cty.UnknownVal(ty), nil
				case !v.IsNull() && !v.RawEquals(cty.StringVal("")):
					return v, nil
				}
			}
			return cty.NilVal, errors.New("no non-null, non-empty-string arguments")
		},
	})
}

// distinctFunc is stdlib's in linear time.
func distinctFunc() function.Function {
	return function.New(&function.Spec{
		Params:       []function.Parameter{anyList("list")},
		Type:         func(args []cty.Value) (cty.Type, error) { return args[0].Type(), nil },
		RefineResult: notNull,
		Impl: func(args []cty.Value, ty cty.Type) (cty.Value, error) {
			if !args[0].IsWhollyKnown() {
				return cty.UnknownVal(ty), nil
			}
			var kept []cty.Value
			seen := valueSet{}
			for _, item := range args[0].Elements() {
				if !seen.has(item) {
					seen.add(item)
					kept = append(kept, item)
				}
			}
			return listOf(ty.ElementType(), kept), nil
		},
	})
}

// containsFunc differs from stdlib's in refusing to look for null.
func containsFunc() function.Function {
	params := stdlib.ContainsFunc.Params()
	params[1].AllowNull = false
	return scalar(cty.Bool, stdlib.ContainsFunc.Call, params...)
}

func oneFunc() function.Function {
	return function.New(&function.Spec{
		Params: []function.Parameter{{Name: "list", Type: cty.DynamicPseudoType}},
		Type: func(args []cty.Value) (cty.Type, error) {
			switch ty := args[0].Type(); {
			case ty.IsListType() || ty.IsSetType():
				return ty.ElementType(), nil
			case ty.Equals(cty.EmptyTuple):
				return cty.DynamicPseudoType, nil
			case ty.IsTupleType() && ty.Length() == 1:
				return ty.TupleElementType(0), nil
			}
			return cty.NilType, errNotOne
		},
		Impl: func(args []cty.Value, ty cty.Type) (cty.Value, error) {
			switch items := args[0].AsValueSlice(); {
			case !args[0].Length().IsKnown():
				return cty.UnknownVal(ty), nil
			case len(items) == 0:
				return cty.NullVal(ty), nil
			case len(items) == 1:
				return items[0], nil
			}
			return cty.NilVal, errNotOne
		},
	})
}

func toFunc(want cty.Type) function.Function {
	return function.New(&function.Spec{
		Params: []function.Parameter{anything("v")},
		Type:   function.StaticReturnType(want),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			v, err := Convert(args[0], want)
			if err != nil {
				return cty.NilVal, function.NewArgErrorf(0, "cannot convert %s to %s",
					args[0].Type().FriendlyName(), want.FriendlyNameForConstraint())
			}
			return v, nil
		},
	})
}

// convertFunc takes a type expression, which hcl decodes for a parameter of
// typeexpr.TypeConstraintType.
func convertFunc() function.Function {
	return function.New(&function.Spec{
		Params: []function.Parameter{anything("value"), {Name: "type", Type: typeexpr.TypeConstraintType}},
		Type:   function.StaticReturnType(cty.DynamicPseudoType),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			return Convert(args[0], typeexpr.TypeConstraintFromVal(args[1]))
		},
	})
}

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

func checkSetProduct(args []cty.Value) error {
	size := 1.0
	for _, arg := range args {
		size *= knownLength(arg)
	}
	return checkElements(size)
}
