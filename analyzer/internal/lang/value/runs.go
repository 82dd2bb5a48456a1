package value

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// Run is a stretch of a collection. Runs say what is known of one that is made
// from outside values: concat(["a"], outside) is the entry "a", and then one
// entry for each item of outside.
type Run struct {
	// Over is the unknown collection for each of whose items the run has an entry. Without it there is one entry.
	Over *Value
	// Key and Item are the entry, in terms of Over's AnyKey and AnyItem. Key is nil in a list.
	Key, Item *Value
	// If has the undecided conditions under which the entry is there.
	If []*Value
}

// MostRuns bounds the runs of an unknown collection. One with more is a single run over itself.
const MostRuns = 4096

// Layout works out the runs of a collection. It returns none, and not an empty slice, where it cannot.
type Layout func() (runs []Run, ordered bool)

type layout struct {
	compute Layout
	runs    []Run
	ordered bool
}

// LaidOut returns a collection that is unknown to us with its runs, which are
// worked out when they are first asked for. A search has no use for them.
func (v *Value) LaidOut(compute Layout) *Value {
	if !v.IsOurs() || v.Unknown.FreeInput != nil {
		return v
	}
	return v.Changed(v.ty, func(info *UnknownInfo) { info.layout = &layout{compute: compute} })
}

// Settle works out the runs of v now, so that goroutines can share it.
func (v *Value) Settle() {
	if v.Kind != Unknown || v.Unknown.layout == nil || v.Unknown.layout.compute == nil {
		return
	}
	l := v.Unknown.layout
	compute := l.compute
	l.compute = nil // what a cycle sees
	if runs, ordered := compute(); len(runs) <= MostRuns {
		l.runs, l.ordered = runs, ordered
	}
}

// Runs returns the entries of a collection, and whether the runs start in that
// order. Those of a nested loop then take turns. In a set or map an entry may
// repeat, or take the place of, another. Anything but a collection has none.
func (v *Value) Runs() (runs []Run, ordered bool) {
	shape := v.Shape()
	switch v.Settle(); {
	case v.Kind == Null, shape.IsPrimitive():
		return []Run{}, true
	case v.Kind == Instance:
		return v.Expanded().Runs()
	case v.Kind != Unknown:
		runs, ordered = v.knownRuns(), shape != Set || v.IsKnown()
	case v.Unknown.layout != nil && v.Unknown.layout.runs != nil:
		runs, ordered = slices.Clone(v.Unknown.layout.runs), v.Unknown.layout.ordered && shape != Set && !shape.IsMapping()
	default:
		runs = []Run{v.WholeRun()}
	}
	for i := range runs {
		run := &runs[i]
		switch run.Item = run.Item.Marked(v.Marks & Secret); {
		case shape == Set:
			run.Key = run.Item
		case shape.IsSequence():
			run.Key = nil
		case run.Key != nil:
			run.Key = run.Key.Marked(v.Marks & Secret)
		}
	}
	return runs, ordered || len(runs) < 2
}

// LeadingRuns returns the runs that a list surely starts with, in their order.
func (v *Value) LeadingRuns() []Run {
	runs, ordered := v.Runs()
	if ordered {
		return runs
	} else if v.Kind != Unknown || v.Shape() != List || v.Unknown.Defining().Op != "distinct" {
		return nil
	}
	var known []*Value
	for _, run := range v.Unknown.Defining().Operands[0].LeadingRuns() {
		if run.Over != nil || len(run.If) > 0 || run.Item.Kind != String {
			break
		}
		known = append(known, run.Item)
	}
	return TupleOf(Distinct(known)).knownRuns()
}

// LacksKey reports whether a for_each has no such key, whatever its outside values are.
func (v *Value) LacksKey(key string) bool {
	runs, _ := v.Runs()
	return !slices.ContainsFunc(runs, func(run Run) bool {
		if run.Key == nil || run.Key.Shape() != String {
			return true
		}
		// A plan that gets this far knows the keys, also those that might have come only after apply.
		isOutside := run.Key.IsOurs() && run.Key.Unknown.FreeInput == nil
		return Equal(run.Key, StringOf(key), true) != No && (!isOutside || run.Key.couldSpell(key))
	})
}

func (v *Value) knownRuns() []Run {
	runs := make([]Run, len(v.Items))
	for i, item := range v.Items {
		runs[i] = Run{Key: v.KeyAt(i), Item: item}
	}
	return runs
}

// WholeRun returns an unknown collection as one run over itself.
func (v *Value) WholeRun() Run {
	return Run{Over: v, Key: v.AnyKey(v.Unknown.At), Item: v.AnyItem(v.Unknown.At)}
}

// KeyAt returns the key of a known collection's item.
func (v *Value) KeyAt(i int) *Value {
	switch {
	case v.Kind == Set:
		return v.Items[i].Marked(v.Marks & Position)
	case v.Kind.IsMapping():
		return with(Value{Kind: String, Marks: v.Marks & Position}, data{Text: v.Keys[i]})
	}
	return with(Value{Kind: Number, Marks: Position}, data{Int: int64(i)})
}

// AnyItem stands for each item of an unknown collection.
func (v *Value) AnyItem(at Place) *Value {
	if v.Unknown.Open {
		return v.Unknown.FreeInput.Item()
	}
	info := Derive(v, "any item", at, v)
	info.NotNull = v.IsOurs() && v.Origin.IsWhole()
	return UnknownOf(v.Element(), info)
}

// AnyKey stands for each key of an unknown collection.
func (v *Value) AnyKey(at Place) *Value {
	shape := v.Shape()
	if shape == Set {
		return v.AnyItem(at)
	}
	info := FromKeys(v, "any key", at)
	info.NotNull = true
	switch {
	case shape.IsMapping():
		return UnknownOf(cty.String, info)
	case shape.IsSequence():
		info.Min = 0
		return UnknownOf(cty.Number, info).Marked(Position)
	}
	return UnknownOf(cty.DynamicPseudoType, info)
}

// FromKeys is Derive for a result that depends on a collection's keys alone.
func FromKeys(collection *Value, op string, at Place) UnknownInfo {
	info := Derive(collection, op, at, collection)
	if collection.Unknown.Counted && info.Why == Doubtful {
		info.Why = Opaque
	}
	if collection.Unknown.Vague && collection.Type() == cty.DynamicPseudoType {
		info.Weaken()
	}
	return info
}

// convertedLayout returns the layout of an unknown collection once it has another type, or nil.
func convertedLayout(v *Value, t *Target) *layout {
	if v.Unknown.layout == nil || t.Element == nil {
		return nil
	}
	return &layout{compute: func() ([]Run, bool) {
		runs, ordered := v.Runs()
		for i := range runs {
			if runs[i].Item = t.Element.Convert(runs[i].Item); runs[i].Item == nil {
				return nil, false
			}
		}
		return runs, ordered
	}}
}
