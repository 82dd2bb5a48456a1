package funcs

import (
	"slices"
	"strconv"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// Convert is convert.Convert, without its time that is quadratic in the length
// of a tuple or object that becomes a collection.
func Convert(v cty.Value, want cty.Type) (cty.Value, error) {
	const short = 16
	from := v.Type()
	widens := from.IsTupleType() && (want.IsListType() || want.IsSetType()) || from.IsObjectType() && want.IsMapType()
	if bare, ok := plain(v); ok && widens && bare.LengthInt() > short {
		if result, ok := convertBySample(bare, want); ok {
			return result.WithMarks(v.Marks()), nil
		}
	}
	return convert.Convert(v, want)
}

// convertBySample learns the element type from one element of each type. It
// leaves faults and undecided types to convert.Convert.
func convertBySample(v cty.Value, want cty.Type) (cty.Value, bool) {
	sample, err := convert.Convert(oneOfEachType(v), want)
	if err != nil || !sample.Type().IsCollectionType() || sample.Type().HasDynamicTypes() {
		return cty.NilVal, false
	}
	items := v.AsValueSlice()
	for i, item := range items {
		if items[i], err = Convert(item, sample.Type().ElementType()); err != nil {
			return cty.NilVal, false
		}
	}
	switch {
	case want.IsListType():
		return cty.ListVal(items), true
	case want.IsSetType():
		return cty.SetVal(items), true
	}
	byKey := make(map[string]cty.Value, len(items))
	for key := range v.Elements() {
		byKey[key.AsString()] = items[len(byKey)]
	}
	return cty.MapVal(byKey), true
}

func oneOfEachType(v cty.Value) cty.Value {
	var sample []cty.Value
	for _, item := range v.Elements() {
		if !slices.ContainsFunc(sample, func(seen cty.Value) bool { return seen.Type().Equals(item.Type()) }) {
			sample = append(sample, item)
		}
	}
	if v.Type().IsTupleType() {
		return cty.TupleVal(sample)
	}
	byKey := make(map[string]cty.Value, len(sample))
	for i, item := range sample {
		byKey[strconv.Itoa(i)] = item
	}
	return cty.ObjectVal(byKey)
}
