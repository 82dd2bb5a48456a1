package value

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

// mostCompared bounds the pairwise comparison of partly opaque items.
const mostCompared = 64

// SetOf returns the set of items that already have the element type. It is
// unknown where we cannot tell whether two of them are equal.
func SetOf(element cty.Type, items []*Value) *Value {
	all := collection(Set, element, nil, items)
	marks := all.inner & (Secret | Position)
	switch {
	case len(items) < 2:
	case all.IsKnown():
		all = collection(Set, element, nil, ordered(all))
	case !all.HasOurs():
		all = collection(Set, element, nil, Distinct(items))
	case !surelyDistinct(items):
		return uncountedSet(all).Marked(marks)
	}
	return all.Marked(marks)
}

func ordered(set *Value) []*Value {
	items := Distinct(set.Items)
	kind := items[0].Kind
	uniform := !slices.ContainsFunc(items, func(item *Value) bool { return item.Kind != kind })
	switch {
	case uniform && kind == String:
		slices.SortFunc(items, func(a, b *Value) int { return cmp.Compare(a.Text, b.Text) })
	case uniform && kind == Number:
		slices.SortFunc(items, func(a, b *Value) int { return cmp.Compare(a.Float(), b.Float()) })
	default:
		if native := set.Cty(); native.IsKnown() {
			return Constant(native).Items
		}
	}
	return items
}

// Distinct drops the known items that equal an earlier one.
func Distinct(items []*Value) []*Value {
	digests := NewDigester(nil)
	seen := make(map[Digest]bool, len(items))
	out := make([]*Value, 0, len(items))
	for _, item := range items {
		if item.IsKnown() {
			digest := digests.Of(item)
			if seen[digest] {
				continue
			}
			seen[digest] = true
		}
		out = append(out, item)
	}
	return out
}

func surelyDistinct(items []*Value) bool {
	if len(items) > mostCompared {
		return false
	}
	for i, a := range items {
		for _, b := range items[:i] {
			if Equal(a, b, true) != No {
				return false
			}
		}
	}
	return true
}

func uncountedSet(set *Value) *Value {
	cause := set.Worst()
	if cause == nil {
		cause = Leaf(cty.DynamicPseudoType, Opaque, "instances", "a set of instances", hcl.Range{})
	}
	info := Derive(cause, "set", cause.Unknown.At, set.Items...)
	if cause.Is(AfterApply) {
		info.Holds = cause
	}
	info.Weaken()
	info.NotNull, info.Min, info.Max, info.FreeInput = true, 1, float64(len(set.Items)), FirstFreeInput(set.Items...)
	return UnknownOf(cty.Set(set.ty), info).LaidOut(set.Runs)
}
