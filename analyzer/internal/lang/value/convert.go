package value

import (
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// Convert returns v as Terraform converts it to a type, or nil if it cannot be.
func Convert(v *Value, ty cty.Type) *Value { return TargetOf(ty, nil).Convert(v) }

// Convert also fills in the defaults of optional attributes. It returns nil where v does not fit.
func (t *Target) Convert(v *Value) *Value {
	var out *Value
	switch {
	case t.Kind == Unknown, v.Kind == t.Kind && t.Kind.IsPrimitive():
		return v
	case v.Kind == Null:
		out = t.null
	case v.Kind == Unknown:
		return convertUnknown(v, t)
	case t.Kind.IsPrimitive():
		out = convertPrimitive(v, t.Kind)
	case t.Kind == Object:
		out = t.convertToObject(v)
	case t.Kind == Tuple:
		out = t.convertToTuple(v)
	default:
		out = t.convertToCollection(v)
	}
	if out == nil || out == v {
		return out
	}
	return out.Marked(v.Marks &^ Loose).From(v.Origin)
}

func convertUnknown(v *Value, t *Target) *Value {
	have, want, ty := v.Shape(), t.Kind, t.Type
	if v.Unknown.Open {
		v.Unknown.FreeInput.Expect(want)
	}
	switch {
	case v.Is(Failed), have == want && !t.fills && v.ty.Equals(ty):
		return v
	case have == want && t.open && v.ty != cty.DynamicPseudoType:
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
	if low == high && high <= MostItems && v.Unknown.NotNull && !v.Is(Doubtful) && (want == List || want == Set && high <= 1 || want == Map && high == 0) {
		return Itemised(v, ty, int(high))
	}
	return v.Changed(ty, func(info *UnknownInfo) {
		info.layout = convertedLayout(v, t)
		t.Adjust(info)
		info.Open = info.Open && have == want && v.ty != cty.DynamicPseudoType
		switch {
		case want.IsPrimitive() && have != want:
			blank := Unbounded(info.Why)
			info.Min, info.Max, info.Prefix = blank.Min, blank.Max, ""
		case want == Set:
			info.Min, info.Max = min(low, 1), high
		case !want.IsPrimitive():
			info.Min, info.Max = low, high
		}
	}).Unmarked(Loose)
}

// Itemised returns an unknown collection of known length as a known one of unknown items.
func Itemised(v *Value, ty cty.Type, length int) *Value {
	items := make([]*Value, length)
	for i := range items {
		items[i] = UnknownOf(ty.ElementType(), Derive(v, "item", v.Unknown.At, v, IntOf(i)))
	}
	return collection(KindOf(ty), ty.ElementType(), nil, items).Marked(v.Marks &^ Loose).From(v.Origin.Derived())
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

func (t *Target) convertToObject(v *Value) *Value {
	get := v.Get
	if v.Kind == Instance {
		get = v.Fields.Field
	} else if !v.Kind.IsMapping() {
		return nil
	}
	items := make([]*Value, len(t.Parts))
	for i, part := range t.Parts {
		switch item := get(part.Name); {
		case item == nil && !part.Optional:
			return nil
		case part.Default != nil && (item == nil || item.Kind == Null):
			items[i] = part.Default
		case item == nil:
			items[i] = part.null
		default:
			if items[i] = part.Convert(item); items[i] == nil {
				return nil
			}
		}
	}
	return SortedObject(t.names, items)
}

func (t *Target) convertToTuple(v *Value) *Value {
	if !v.Kind.IsSequence() || len(v.Items) != len(t.Parts) {
		return nil
	}
	items := make([]*Value, len(v.Items))
	for i, item := range v.Items {
		if items[i] = t.Parts[i].Convert(item); items[i] == nil {
			return nil
		}
	}
	return TupleOf(items)
}

func (t *Target) convertToCollection(v *Value) *Value {
	want, element := t.Kind, t.Element.Type
	if v.Kind == Instance && want == Map {
		if v = v.Expanded(); v.Kind == Unknown {
			return convertUnknown(v, t)
		}
	}
	switch low, high := v.Bounds(); {
	case want.IsSequence() && !v.Kind.IsSequence(), want == Map && !v.Kind.IsMapping():
		return nil
	case v.Kind == want && (t.Element == Anything || t.Element.Kind.IsPrimitive() && v.ty == element):
		return v
	case want == List && low != high:
		return UncountedList(v)
	}
	items := make([]*Value, len(v.Items))
	for i, item := range v.Items {
		if items[i] = t.Element.Convert(item); items[i] == nil {
			return nil
		}
	}
	if t.open && len(items) == 0 && v.Kind != Tuple && v.Kind != Object {
		element = v.ty
	} else if t.open && len(items) > 0 {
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
	info := Derive(cause, "tolist", cause.Unknown.At, set)
	info.NotNull = true
	info.Min, info.Max = set.Bounds()
	return UnknownOf(cty.List(set.ty), info).LaidOut(set.Runs)
}

// Expanded returns an instance as an object, or as an unknown value where we
// do not know all of its attributes.
func (v *Value) Expanded() *Value {
	names, complete := v.Fields.Names()
	if !complete {
		info := Unbounded(Doubtful)
		info.Op, info.Operands, info.Note = "attributes", []*Value{v}, "all the attributes of a resource"
		info.NotNull, info.Shape, info.Min = true, Object, 1
		return UnknownOf(cty.DynamicPseudoType, info).Marked(v.Marks)
	}
	attributes := make(map[string]*Value, len(names))
	for _, name := range names {
		attributes[name] = v.Fields.Field(name)
	}
	return ObjectOf(attributes).Marked(v.Marks)
}
