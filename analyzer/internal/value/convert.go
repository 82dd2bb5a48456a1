package value

import (
	"maps"
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// Convert returns v as Terraform converts it to a type, or nil if it cannot be.
func Convert(v *Value, ty cty.Type) *Value { return ConvertInput(v, ty, nil) }

// ConvertInput is Convert that also fills in the defaults of optional attributes.
func ConvertInput(v *Value, ty cty.Type, defaults *typeexpr.Defaults) *Value {
	want := KindOf(ty)
	var out *Value
	switch {
	case want == Unknown, v.Kind == want && want.IsPrimitive():
		return v
	case v.Kind == Null:
		out = NullOf(plain(ty))
	case v.Kind == Unknown:
		return convertUnknown(v, plain(ty))
	case want.IsPrimitive():
		out = convertPrimitive(v, want)
	case want == Object:
		out = convertToObject(v, ty, defaults)
	case want == Tuple:
		out = convertToTuple(v, ty, defaults)
	default:
		out = convertToCollection(v, ty, defaults)
	}
	if out == nil || out == v {
		return out
	}
	return out.Marked(v.Marks &^ Loose).From(v.Origin)
}

func plain(ty cty.Type) cty.Type {
	if ty.IsPrimitiveType() || ty.IsCollectionType() && ty.ElementType().IsPrimitiveType() {
		return ty
	}
	return ty.WithoutOptionalAttributesDeep()
}

func convertUnknown(v *Value, ty cty.Type) *Value {
	have, want := v.Shape(), KindOf(ty)
	if v.Gap.Open {
		v.Gap.Hole.Expect(want)
	}
	switch {
	case v.ty.Equals(ty), v.Is(Failed):
		return v
	case have == want && ty.HasDynamicTypes() && v.ty != cty.DynamicPseudoType:
		return v
	case have == Unknown:
	case have.IsPrimitive() != want.IsPrimitive(), have.IsSequence() != want.IsSequence():
		return nil
	case have == Bool && want == Number, have == Number && want == Bool:
		return nil
	}
	if element := v.Element(); ty.IsCollectionType() && ty.ElementType() == cty.DynamicPseudoType {
		ty = collectionType(want, element)
	}
	low, high := v.Bounds()
	return v.Changed(ty, func(gap *Gap) {
		gap.Open = false
		switch {
		case want.IsPrimitive() && have != want:
			blank := Unbounded(gap.Why)
			gap.Min, gap.Max, gap.Prefix = blank.Min, blank.Max, ""
		case want == Set:
			gap.Min, gap.Max = min(low, 1), high
		case !want.IsPrimitive():
			gap.Min, gap.Max = low, high
		}
	}).Unmarked(Loose)
}

func collectionType(kind Kind, element cty.Type) cty.Type {
	switch kind {
	case List:
		return cty.List(element)
	case Set:
		return cty.Set(element)
	}
	return cty.Map(element)
}

func convertPrimitive(v *Value, want Kind) *Value {
	switch {
	case !v.Kind.IsPrimitive():
		return nil
	case want == String:
		return StringOf(v.AsText())
	case v.Kind != String:
		return nil
	}
	ty := cty.Number
	if want == Bool {
		ty = cty.Bool
	}
	converted, err := convert.Convert(v.Cty(), ty)
	if err != nil {
		return nil
	}
	return Constant(converted)
}

func child(defaults *typeexpr.Defaults, key string) *typeexpr.Defaults {
	if defaults == nil {
		return nil
	}
	return defaults.Children[key]
}

func convertToObject(v *Value, ty cty.Type, defaults *typeexpr.Defaults) *Value {
	get := v.Get
	if v.Kind == Instance {
		get = v.Fields.Field
	} else if !v.Kind.IsMapping() {
		return nil
	}
	types := ty.AttributeTypes()
	keys := slices.Sorted(maps.Keys(types))
	items := make([]*Value, len(keys))
	for i, key := range keys {
		item := get(key)
		if item == nil && !ty.AttributeOptional(key) {
			return nil
		}
		if item == nil {
			item = Nil
		}
		if item.Kind == Null && defaults != nil {
			if fallback, found := defaults.DefaultValues[key]; found {
				item = Constant(fallback)
			}
		}
		if items[i] = ConvertInput(item, types[key], child(defaults, key)); items[i] == nil {
			return nil
		}
	}
	return SortedObject(keys, items)
}

func convertToTuple(v *Value, ty cty.Type, defaults *typeexpr.Defaults) *Value {
	if !v.Kind.IsSequence() || len(v.Items) != ty.Length() {
		return nil
	}
	items := make([]*Value, len(v.Items))
	for i, item := range v.Items {
		if items[i] = ConvertInput(item, ty.TupleElementType(i), child(defaults, strconv.Itoa(i))); items[i] == nil {
			return nil
		}
	}
	return TupleOf(items)
}

func convertToCollection(v *Value, ty cty.Type, defaults *typeexpr.Defaults) *Value {
	want, element := KindOf(ty), ty.ElementType()
	if v.Kind == Instance && want == Map {
		if v = v.Expanded(); v.Kind == Unknown {
			return convertUnknown(v, plain(ty))
		}
	}
	switch low, high := v.Bounds(); {
	case want.IsSequence() && !v.Kind.IsSequence(), want == Map && !v.Kind.IsMapping():
		return nil
	case v.Kind == want && defaults == nil && (element == cty.DynamicPseudoType || v.ty.Equals(element)):
		return v
	case want == List && low != high:
		return UncountedList(v)
	}
	items := make([]*Value, len(v.Items))
	for i, item := range v.Items {
		if items[i] = ConvertInput(item, element, child(defaults, "")); items[i] == nil {
			return nil
		}
	}
	element = plain(element)
	if element.HasDynamicTypes() && len(items) == 0 && v.Kind != Tuple && v.Kind != Object {
		element = v.ty
	} else if element.HasDynamicTypes() && len(items) > 0 {
		if element, items = unifyItems(items); items == nil {
			return nil
		}
	}
	if want == Set {
		return SetOf(element, items)
	}
	return collection(want, element, v.Keys, items)
}

// UncountedList returns the list of a set whose unknown items may be equal.
func UncountedList(set *Value) *Value {
	cause := set.Worst()
	gap := Derive(cause, "tolist", cause.Gap.Range, set)
	gap.NotNull = true
	gap.Min, gap.Max = set.Bounds()
	return UnknownOf(cty.List(set.ty), gap)
}

// Expanded returns an instance as an object, or as an unknown value where we
// do not know all of its attributes.
func (v *Value) Expanded() *Value {
	names, complete := v.Fields.Names()
	if !complete {
		gap := Unbounded(Doubtful)
		gap.Op, gap.Operands, gap.Note = "attributes", []*Value{v}, "all the attributes of a resource"
		gap.NotNull, gap.Shape, gap.Min = true, Object, 1
		return UnknownOf(cty.DynamicPseudoType, gap).Marked(v.Marks)
	}
	attributes := make(map[string]*Value, len(names))
	for _, name := range names {
		attributes[name] = v.Fields.Field(name)
	}
	return ObjectOf(attributes).Marked(v.Marks)
}
