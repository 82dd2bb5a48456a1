package value

import (
	"math"
	"math/big"
	"strconv"

	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/lang/funcs"
)

// FromCty converts a value. Its unknown parts take their reason from info.
func FromCty(v cty.Value, info UnknownInfo) *Value {
	v, marks := v.Unmark()
	out := fromUnmarked(v, info)
	if marks.Has(funcs.Sensitive) {
		out = out.Marked(Sensitive)
	}
	if marks.Has(funcs.Ephemeral) {
		out = out.Marked(Ephemeral)
	}
	return out
}

// Constant converts a value that is known throughout.
func Constant(v cty.Value) *Value { return FromCty(v, Unbounded(Opaque)) }

func fromUnmarked(v cty.Value, info UnknownInfo) *Value {
	ty := v.Type()
	kind := KindOf(ty)
	switch {
	case !v.IsKnown():
		return UnknownOf(ty, refined(info, v.Range(), kind))
	case v.IsNull():
		return NullOf(ty)
	case kind == Bool:
		return BoolOf(v.True())
	case kind == String:
		return StringOf(v.AsString())
	case kind == Number:
		f := v.AsBigFloat()
		if n, accuracy := f.Int64(); accuracy == big.Exact {
			return IntOf(n)
		}
		return with(Value{Kind: Number}, data{fraction: f})
	}
	var keys []string
	var items []*Value
	op := info.Op
	for key, item := range v.Elements() {
		name := strconv.Itoa(len(items))
		if kind.IsMapping() {
			name = key.AsString()
			keys = append(keys, name)
		}
		if op != "" {
			info.Op, info.Outside = op+"/"+name, 0
		}
		items = append(items, FromCty(item, info))
	}
	element := cty.NilType
	if ty.IsCollectionType() {
		element = ty.ElementType()
	}
	return collection(kind, element, keys, items)
}

func refined(info UnknownInfo, known cty.ValueRange, kind Kind) UnknownInfo {
	info.NotNull = known.DefinitelyNotNull()
	switch kind {
	case String:
		info.Prefix = known.StringPrefix()
	case Number:
		if low, _ := known.NumberLowerBound(); low.IsKnown() {
			info.Min, _ = low.AsBigFloat().Float64()
		}
		if high, _ := known.NumberUpperBound(); high.IsKnown() {
			info.Max, _ = high.AsBigFloat().Float64()
		}
	case List, Set, Map:
		info.Min = float64(known.LengthLowerBound())
		if high := known.LengthUpperBound(); high != math.MaxInt {
			info.Max = float64(high)
		}
	}
	return info
}

// Cty converts v, without marks. An instance, and a collection whose items
// are not known to share a type, become unknown.
func (v *Value) Cty() cty.Value {
	switch v.Kind {
	case Null:
		return cty.NullVal(v.ty)
	case Bool:
		return cty.BoolVal(v.True)
	case String:
		return cty.StringVal(v.Text)
	case Number:
		if v.fraction != nil {
			return cty.NumberVal(v.fraction)
		}
		return cty.NumberIntVal(v.Int)
	case Unknown:
		return v.unknownCty()
	case Instance:
		return cty.DynamicVal
	case Map, Object:
		return v.mappingCty()
	}
	return v.sequenceCty()
}

func (v *Value) unknownCty() cty.Value {
	out := cty.UnknownVal(v.ty)
	if v.ty == cty.DynamicPseudoType || !v.Unknown.NotNull {
		return out
	}
	refinement := out.Refine().NotNull()
	if v.ty == cty.String && v.Unknown.Prefix != "" {
		refinement = refinement.StringPrefixFull(v.Unknown.Prefix)
	}
	return refinement.NewValue()
}

func (v *Value) mappingCty() cty.Value {
	items := make(map[string]cty.Value, len(v.Keys))
	for i, key := range v.Keys {
		items[key] = v.Items[i].Cty()
	}
	switch {
	case v.Kind == Map && len(items) == 0:
		return cty.MapValEmpty(v.ty)
	case v.Kind == Map && cty.CanMapVal(items):
		return cty.MapVal(items)
	}
	return cty.ObjectVal(items)
}

func (v *Value) sequenceCty() cty.Value {
	items := make([]cty.Value, len(v.Items))
	for i, item := range v.Items {
		items[i] = item.Cty()
	}
	switch {
	case v.Kind == Tuple:
		return cty.TupleVal(items)
	case len(items) == 0 && v.Kind == List:
		return cty.ListValEmpty(v.ty)
	case len(items) == 0:
		return cty.SetValEmpty(v.ty)
	case !cty.CanListVal(items):
		return cty.DynamicVal
	case v.Kind == List:
		return cty.ListVal(items)
	}
	return cty.SetVal(items)
}
