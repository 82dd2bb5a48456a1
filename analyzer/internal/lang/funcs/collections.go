package funcs

import (
	"errors"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

func listOf(element cty.Type, items []cty.Value) cty.Value {
	if len(items) == 0 {
		return cty.ListValEmpty(element)
	}
	return cty.ListVal(items)
}

func anyList(name string) function.Parameter {
	return function.Parameter{Name: name, Type: cty.List(cty.DynamicPseudoType)}
}

func isSequence(ty cty.Type) bool { return ty.IsListType() || ty.IsSetType() || ty.IsTupleType() }

func lengthFunc() function.Function {
	value := anything("value")
	value.AllowNull = false
	return scalar(cty.Number, func(args []cty.Value) (cty.Value, error) {
		v, marks := args[0].Unmark()
		n, err := length(v)
		if err != nil {
			return cty.NilVal, err
		}
		return n.WithMarks(marks), nil
	}, value)
}

func length(v cty.Value) (cty.Value, error) {
	switch ty := v.Type(); {
	case ty == cty.DynamicPseudoType:
		return cty.UnknownVal(cty.Number), nil
	case ty == cty.String:
		return stdlib.Strlen(v)
	case ty.IsObjectType():
		return cty.NumberIntVal(int64(len(ty.AttributeTypes()))), nil
	case ty.IsTupleType() || ty.IsCollectionType():
		return v.Length(), nil
	}
	return cty.NilVal, errors.New("argument must be a string, a collection type, or a structural type")
}

func commonType(values []cty.Value) (cty.Type, error) {
	types := make([]cty.Type, len(values))
	for i, v := range values {
		types[i] = v.Type()
	}
	ty, _ := convert.UnifyUnsafe(types)
	if ty == cty.NilType {
		return cty.NilType, errors.New("all arguments must have the same type")
	}
	return ty, nil
}

// valueSet holds wholly known values of one type. It is cty.ValueSet without
// the checks that walk each value.
type valueSet map[int][]cty.Value

func (s valueSet) has(v cty.Value) bool {
	return slices.ContainsFunc(s[v.Hash()], func(other cty.Value) bool { return other.Equals(v).True() })
}

func (s valueSet) add(v cty.Value) {
	hash := v.Hash()
	s[hash] = append(s[hash], v)
}

func indexFunc() function.Function {
	return scalar(cty.Number, func(args []cty.Value) (cty.Value, error) {
		if ty := args[0].Type(); !ty.IsListType() && !ty.IsTupleType() {
			return cty.NilVal, function.NewArgErrorf(0, "argument must be a list or tuple")
		}
		for i, item := range args[0].Elements() {
			switch same := item.Equals(args[1]); {
			case !same.IsKnown():
				return cty.UnknownVal(cty.Number), nil
			case same.True():
				return i, nil
			}
		}
		return cty.NilVal, errors.New("item not found")
	}, function.Parameter{Name: "list", Type: cty.DynamicPseudoType}, function.Parameter{Name: "value", Type: cty.DynamicPseudoType})
}

func matchKeysFunc() function.Function {
	return function.New(&function.Spec{
		Params: []function.Parameter{anyList("values"), anyList("keys"), anyList("searchset")},
		Type: func(args []cty.Value) (cty.Type, error) {
			_, err := commonType(args[1:])
			return args[0].Type(), err
		},
		RefineResult: notNull,
		Impl:         matchKeys,
	})
}

func matchKeys(args []cty.Value, ty cty.Type) (cty.Value, error) {
	if args[0].LengthInt() != args[1].LengthInt() {
		return cty.NilVal, errors.New("length of keys and values should be equal")
	}
	if args[2].LengthInt() == 0 {
		return cty.ListValEmpty(ty.ElementType()), nil
	}
	both, err := Convert(cty.TupleVal(args[1:]), cty.List(cty.DynamicPseudoType))
	if err != nil {
		return cty.NilVal, err
	}
	// Terraform gives an empty list for an unknown key, but it may know a key that we do not.
	if !args[0].IsWhollyKnown() || !both.IsWhollyKnown() {
		return cty.UnknownVal(ty), nil
	}
	lists := both.AsValueSlice()
	wanted := valueSet{}
	for _, key := range lists[1].Elements() {
		wanted.add(key)
	}
	var matched []cty.Value
	for i, key := range lists[0].Elements() {
		if wanted.has(key) {
			matched = append(matched, args[0].Index(i))
		}
	}
	return listOf(ty.ElementType(), matched), nil
}

func sumFunc() function.Function {
	return scalar(cty.Number, func(args []cty.Value) (cty.Value, error) {
		if !isSequence(args[0].Type()) || args[0].LengthInt() == 0 {
			return cty.NilVal, function.NewArgErrorf(0, "must be a list, set, or tuple that is not empty")
		}
		if !args[0].IsWhollyKnown() {
			return cty.UnknownVal(cty.Number), nil
		}
		total := cty.Zero
		for _, item := range args[0].Elements() {
			n, err := convert.Convert(item, cty.Number)
			if err != nil || n.IsNull() {
				return cty.NilVal, function.NewArgErrorf(0, "every element must be a number")
			}
			total = total.Add(n)
		}
		return total, nil
	}, function.Parameter{Name: "list", Type: cty.DynamicPseudoType})
}
