package value

import "github.com/zclconf/go-cty/cty"

// largestType bounds the parts of a type. Unknown and null values can double theirs while they stay small.
const largestType = 100_000

// Type returns the type of v. An instance counts as being of any type, and so
// does a value whose type is too large to compare.
func (v *Value) Type() cty.Type {
	if v.Kind != Tuple && v.Kind != Object {
		return v.exactType()
	}
	if v.below.Parts < largestType {
		if ty := v.exactType(); spendOn(ty, largestType) >= 0 {
			return ty
		}
	}
	return cty.DynamicPseudoType
}

// spendOn takes a type's parts from what is left, and stops once that is negative.
func spendOn(ty cty.Type, left int) int {
	switch left--; {
	case left < 0:
	case ty.IsCollectionType():
		return spendOn(ty.ElementType(), left)
	case ty.IsTupleType():
		for _, item := range ty.TupleElementTypes() {
			left = spendOn(item, left)
		}
	case ty.IsObjectType():
		for _, attribute := range ty.AttributeTypes() {
			left = spendOn(attribute, left)
		}
	}
	return left
}

func (v *Value) exactType() cty.Type {
	switch v.Kind {
	case Bool:
		return cty.Bool
	case Number:
		return cty.Number
	case String:
		return cty.String
	case List:
		return cty.List(v.ty)
	case Set:
		return cty.Set(v.ty)
	case Map:
		return cty.Map(v.ty)
	case Tuple:
		items := make([]cty.Type, len(v.Items))
		for i, item := range v.Items {
			items[i] = item.exactType()
		}
		return cty.Tuple(items)
	case Object:
		attributes := make(map[string]cty.Type, len(v.Keys))
		for i, key := range v.Keys {
			attributes[key] = v.Items[i].exactType()
		}
		return cty.Object(attributes)
	case Instance:
		return cty.DynamicPseudoType
	}
	return v.ty
}

func typesOf(values []*Value) []cty.Type {
	types := make([]cty.Type, len(values))
	for i, v := range values {
		types[i] = v.Type()
	}
	return types
}

// Element returns the type of the items of a list, set or map, known or not; else any type.
func (v *Value) Element() cty.Type {
	switch {
	case v.Kind == List, v.Kind == Set, v.Kind == Map:
		return v.ty
	case v.Kind == Unknown && v.ty.IsCollectionType():
		return v.ty.ElementType()
	}
	return cty.DynamicPseudoType
}

// Shape returns the kind that v has or will have unless it is null, or Unknown.
func (v *Value) Shape() Kind {
	switch {
	case v.Kind != Unknown && v.Kind != Null:
		return v.Kind
	case v.Kind == Unknown && v.ty == cty.DynamicPseudoType:
		return v.Unknown.Shape
	}
	return KindOf(v.ty)
}

// KindOf returns the kind of a type's values, or Unknown for any type.
func KindOf(ty cty.Type) Kind {
	switch {
	case ty == cty.Bool:
		return Bool
	case ty == cty.Number:
		return Number
	case ty == cty.String:
		return String
	case ty.IsListType():
		return List
	case ty.IsSetType():
		return Set
	case ty.IsMapType():
		return Map
	case ty.IsTupleType():
		return Tuple
	case ty.IsObjectType():
		return Object
	}
	return Unknown
}

func (k Kind) String() string {
	return [...]string{"value", "null", "bool", "number", "string", "list", "tuple", "set", "map", "object", "object"}[k]
}

// sameType is a.Type().Equals(b.Type()) without building either.
func sameType(a, b *Value) bool {
	if a.Kind != b.Kind {
		typedOnly := a.Kind <= Null || b.Kind <= Null
		return typedOnly && a.Type().Equals(b.Type())
	}
	switch a.Kind {
	case Bool, Number, String, Instance:
		return true
	case Tuple, Object:
		if len(a.Items) != len(b.Items) {
			return false
		}
		for i := range a.Items {
			if a.Kind == Object && a.Keys[i] != b.Keys[i] || !sameType(a.Items[i], b.Items[i]) {
				return false
			}
		}
		return true
	}
	return a.ty.Equals(b.ty)
}
