package value

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// unifyItems converts items to one type. It returns no items where Terraform finds none.
func unifyItems(items []*Value) (cty.Type, []*Value) {
	// cty's unification is quadratic, so it sees each type once.
	var kinds []*Value
	untyped := false
	for _, item := range items {
		switch {
		case item.HasInstances(), item.Kind == Unknown && item.ty == cty.DynamicPseudoType:
			untyped = true
		case item.Kind == Null && item.ty == cty.DynamicPseudoType:
		case !slices.ContainsFunc(kinds, func(kind *Value) bool { return sameType(kind, item) }):
			kinds = append(kinds, item)
		}
	}
	if len(kinds) == 0 || untyped && !kinds[0].Shape().IsPrimitive() {
		return cty.DynamicPseudoType, items
	}
	element := kinds[0].Type()
	if len(kinds) > 1 {
		element, _ = convert.UnifyUnsafe(typesOf(kinds))
	}
	switch {
	case element == cty.NilType && TupleOf(items).IsKnown():
		return element, nil
	case element == cty.NilType, untyped && element != cty.String:
		return cty.DynamicPseudoType, items
	case len(kinds) == 1 && !element.IsPrimitiveType():
		return element, items
	}
	out, target := make([]*Value, len(items)), TargetOf(element, nil)
	for i, item := range items {
		if out[i] = target.Convert(item); out[i] == nil {
			return element, nil
		}
	}
	return element, out
}

// Unify returns v converted to the type that it shares with other, as the
// branches of a conditional are. It leaves v alone where there is none.
func Unify(v, other *Value) *Value {
	have, theirs := v.Shape(), other.Shape()
	var out *Value
	switch {
	case v.Kind == Null && have == Unknown && (other.HasInstances() || other.Kind == Unknown && other.ty == cty.DynamicPseudoType):
		out = v.Marked(Loose)
	case v.Kind == Null && have == Unknown:
		out = NullOf(other.Type()).Marked(v.Marks | other.Marks&Loose).From(v.Origin)
	case have == Unknown, have == Instance, have == String:
	case theirs == Unknown && other.Kind == Unknown && other.Unknown.Why != AfterApply:
		if have == Tuple || have == Object || have.IsPrimitive() {
			out = v.Marked(Loose)
		}
	case have.IsPrimitive():
		if theirs == String {
			out = Convert(v, cty.String)
		}
	case have.IsSequence() && theirs.IsSequence(), have.IsMapping() && theirs.IsMapping():
		out = unifyCollections(v, other)
	}
	if out == nil {
		return v
	}
	return out
}

func unifyCollections(v, other *Value) *Value {
	if sameType(v, other) {
		return v
	}
	have, theirs := v.Shape(), other.Shape()
	bare := other.Kind == Unknown && other.ty == cty.DynamicPseudoType
	outer := List
	switch {
	case have.IsMapping():
		outer = Map
	case have != List && theirs != List && (have == Set || theirs == Set):
		outer = Set
	}
	switch {
	case bare && (have == Tuple || have == Object) && outer != Set:
		return v.Marked(Loose)
	case bare, v.Kind == Unknown, v.HasInstances(), other.HasInstances(), isEmptyLiteral(other):
		return Convert(v, collectionType(outer, cty.DynamicPseudoType))
	case isEmptyLiteral(v):
		return Convert(v, collectionType(outer, other.Element()))
	}
	ty, _ := convert.UnifyUnsafe([]cty.Type{v.Type(), other.Type()})
	if ty == cty.NilType {
		return nil
	}
	return Convert(v, ty)
}

// mostUnified bounds the parts of branches whose types are compared in full, which takes quadratic time.
const mostUnified = 5000

// Unlike reports whether Terraform surely finds no type for both branches of a conditional. Where
// the condition is known, taken is 0 or 1, and that branch must also fit the type. Else it is -1.
// An empty collection whose items have no type is taken at its word only where isWritten says that the code spells it out.
func Unlike(a, b *Value, taken int, isWritten [2]bool) bool {
	have, theirs := sureShape(a), sureShape(b)
	switch {
	case have == Unknown, theirs == Unknown:
		return false
	case have.IsPrimitive() && theirs.IsPrimitive():
		return have != theirs && have != String && theirs != String
	case have.IsPrimitive() != theirs.IsPrimitive(), have.IsSequence() != theirs.IsSequence():
		return true
	case isEmptyLiteral(a) && hasOneItemType(b), isEmptyLiteral(b) && hasOneItemType(a):
		return false
	case SizeOf(a, b).Parts > mostUnified, !isWritten[0] && !hasExactType(a), !isWritten[1] && !hasExactType(b), sameType(a, b):
		return false
	}
	common, conversions := convert.UnifyUnsafe([]cty.Type{a.Type(), b.Type()})
	if common == cty.NilType || taken < 0 || conversions[taken] == nil || !common.HasDynamicTypes() {
		return common == cty.NilType
	}
	return fails(conversions[taken], []*Value{a, b}[taken])
}

func fails(conversion convert.Conversion, v *Value) (failed bool) {
	defer func() { _ = recover() }() // cty panics on some values of mixed types, and what Terraform says then varies
	_, err := conversion(v.Cty())
	return err != nil
}

// sureShape is Shape, or Unknown where Terraform may not see that kind in the value's type.
func sureShape(v *Value) Kind {
	switch {
	case v.Marks&Loose != 0, v.Is(Failed):
		return Unknown
	case v.Kind == Unknown && v.ty == cty.DynamicPseudoType && (v.Unknown.Why != Opaque || !v.Unknown.NotNull):
		return Unknown
	}
	return v.Shape()
}

// hasExactType reports whether v has the type that Terraform gives it. Only a null that has none in Terraform may lack one.
func hasExactType(v *Value) bool {
	switch {
	case v.Marks&Loose != 0, v.Kind == Instance, v.Is(Failed):
		return false
	case v.Kind.IsPrimitive(), v.Kind == Null && v.ty == cty.DynamicPseudoType:
		return true
	case v.Kind == Tuple, v.Kind == Object:
		return !slices.ContainsFunc(v.Items, func(item *Value) bool { return !hasExactType(item) })
	}
	return !v.ty.HasDynamicTypes() && v.inner&Loose == 0
}

func hasOneItemType(v *Value) bool {
	if v.Kind != Tuple && v.Kind != Object {
		return v.Shape() != Tuple && v.Shape() != Object
	}
	return !slices.ContainsFunc(v.Items, func(item *Value) bool { return !sameType(item, v.Items[0]) })
}

func isEmptyLiteral(v *Value) bool { return (v.Kind == Tuple || v.Kind == Object) && len(v.Items) == 0 }
