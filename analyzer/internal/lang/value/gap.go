package value

import (
	"math"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

// Why says to whom a value is unknown.
type Why uint8

// The reasons, each stronger than the one before.
const (
	// Opaque is wholly known to Terraform at plan time, and not to us.
	Opaque Why = iota
	// Doubtful is unknown to us, and in whole or part perhaps to Terraform too.
	Doubtful
	// AfterApply is surely unknown to Terraform at plan time.
	AfterApply
	// Failed stands for a value whose evaluation is an error.
	Failed
)

// Gap is what is known about an Unknown value.
type Gap struct {
	Why     Why
	NotNull bool
	// Vague is set where Terraform may know more about an AfterApply value than this says.
	Vague bool
	// Counted is set where Terraform knows a Doubtful collection's length and keys.
	Counted bool
	// Outside is set on a value from outside the repository, where it comes in.
	Outside OutsideKind
	// Shape is the kind that a value of no known type will have, or Unknown.
	Shape Kind
	// Min and Max bound a number, or the length of a collection or string.
	Min, Max float64
	Prefix   string
	// Holds is an AfterApply value that is surely among this collection's items.
	Holds *Value
	// IfAny is what is so wherever this collection has an item.
	IfAny *Premise

	// FreeInput is the open input to choose next in order to learn more. Open is
	// set on the input's own value.
	FreeInput FreeInput
	Open      bool

	// Op and Operands are how the value was computed. Two values with equal
	// ones are equal. A value with no Op is its Cause under another name.
	Op       string
	Operands []*Value
	// Source is the instance whose attribute Op names, where there is one.
	Source Source
	// Cause is the operand that makes this unknown, and nil at the start of a chain.
	Cause *Value
	// Note tells users about this step, which is at Range.
	Note  string
	Range hcl.Range
	// Err is the error that a Failed value comes from.
	Err error

	layout *layout
}

// Defining returns the step that computes the value, past the names that it passes through.
func (g *Gap) Defining() *Gap {
	for g.Op == "" && g.Cause != nil {
		g = g.Cause.Gap
	}
	return g
}

// FreeInput is an input whose value a search has not chosen yet. The evaluator
// tells it what the code does with it.
type FreeInput interface {
	// Suggest offers a value that the code compares the input, its length or its keys with.
	// It is marked Loose where it is a bound.
	Suggest(*Value)
	// Expect says which kind the code takes the input for.
	Expect(Kind)
	// Attribute reads an attribute of an input that is an object or has no
	// declared type. It returns nil where it is absent, and sure = false while
	// that is open. The code needs the attribute unless it has a fallback.
	Attribute(name string, needed bool) (v *Value, sure bool)
	// Item returns an open input that stands for each item of a collection.
	Item() *Value
}

// contents is what a value holds besides known data.
type contents uint8

const (
	holdsOpaque contents = 1 << iota
	holdsDoubtful
	holdsAfterApply
	holdsFailed
	holdsLazy
)

// Unbounded returns a gap that says nothing more than why.
func Unbounded(why Why) Gap { return Gap{Why: why, Min: math.Inf(-1), Max: math.Inf(1)} }

// UnknownOf returns an unknown value of a type.
func UnknownOf(ty cty.Type, gap Gap) *Value {
	both := &struct {
		value Value
		gap   Gap
	}{gap: gap}
	both.value = Value{ty: ty, Gap: &both.gap, holds: 1 << gap.Why}
	return &both.value
}

// Leaf returns an unknown value at the start of a chain. Equal names stand for equal values.
func Leaf(ty cty.Type, why Why, name, note string, at hcl.Range) *Value {
	gap := Unbounded(why)
	gap.Op, gap.Note, gap.Range = name, note, at
	return UnknownOf(ty, gap)
}

// Derive returns the gap of a result that is unknown because cause is.
func Derive(cause *Value, op string, at hcl.Range, operands ...*Value) Gap {
	gap := Unbounded(cause.Gap.Why)
	gap.Cause, gap.FreeInput, gap.Op, gap.Operands, gap.Range = cause, cause.Gap.FreeInput, op, operands, at
	gap.Vague, gap.Err = cause.Gap.Vague, cause.Gap.Err
	return gap
}

// Blame returns the gap of a result that is unknown unless all operands are
// known, or false if they are. It looks at their tops only.
func Blame(op string, at hcl.Range, operands ...*Value) (Gap, bool) {
	var cause *Value
	var freeInput FreeInput
	ours := false
	for _, operand := range operands {
		if operand.Kind != Unknown {
			continue
		}
		ours = ours || operand.IsOurs()
		if freeInput == nil {
			freeInput = operand.Gap.FreeInput
		}
		if cause == nil || operand.Gap.Why > cause.Gap.Why {
			cause = operand
		}
	}
	if cause == nil {
		return Gap{}, false
	}
	gap := Derive(cause, op, at, operands...)
	gap.FreeInput, gap.Vague = freeInput, gap.Vague || ours
	return gap, true
}

// Weaken is for a result that may turn out known although its cause is not.
func (g *Gap) Weaken() {
	if g.Why == AfterApply {
		g.Why = Doubtful
	}
}

// Cover is for a result that is made from parts of these values.
func (g *Gap) Cover(values ...*Value) {
	for _, v := range values {
		if g.Why == Opaque && v.MayWait() {
			g.Why = Doubtful
		}
	}
}

// Is reports whether v is unknown for this reason.
func (v *Value) Is(why Why) bool { return v.Kind == Unknown && v.Gap.Why == why }

// IsOurs reports whether v is unknown because of what we cannot see.
func (v *Value) IsOurs() bool { return v.Kind == Unknown && v.Gap.Why <= Doubtful }

// IsKnown reports whether v is known throughout and holds no instance.
func (v *Value) IsKnown() bool { return v.holds == 0 }

// HasInstances reports whether v is or holds an instance.
func (v *Value) HasInstances() bool { return v.holds&holdsLazy != 0 }

// HasOurs reports whether v holds something that Terraform may see more of than we do.
func (v *Value) HasOurs() bool { return v.holds&(holdsOpaque|holdsDoubtful|holdsLazy) != 0 }

// MayWait reports whether any part of v could be unknown to Terraform.
func (v *Value) MayWait() bool { return v.holds&^holdsOpaque != 0 }

// HasFailed reports whether any part of v, instances aside, is an error.
func (v *Value) HasFailed() bool { return v.holds&holdsFailed != 0 }

// MayBeNull reports whether v is null or could be.
func (v *Value) MayBeNull() bool { return v.Kind == Null || v.Kind == Unknown && !v.Gap.NotNull }

// Changed returns an unknown value like v, of this type, with its gap changed.
func (v *Value) Changed(ty cty.Type, change func(*Gap)) *Value {
	gap := *v.Gap
	change(&gap)
	out := UnknownOf(ty, gap)
	out.Marks, out.Origin = v.Marks, v.Origin
	return out
}

// Via records that an unknown value passes through a named place.
func (v *Value) Via(note string, at hcl.Range) *Value {
	if v.Kind != Unknown {
		return v
	}
	return v.Changed(v.ty, func(gap *Gap) {
		gap.Op, gap.Operands, gap.Source, gap.Outside = "", nil, nil, 0
		gap.Cause, gap.Note, gap.Range = v, note, at
	})
}

// Worst returns the unknown value in v with the strongest reason, or nil. Of
// equals it prefers one with a free input. It evaluates the instances that it meets.
func (v *Value) Worst() *Value { return WorstOf(v) }

// WorstOf is Worst over several values.
func WorstOf(values ...*Value) *Value { return new(worstWalk).among(values) }

// worstWalk enters each instance once, as instances can share and hold each other.
type worstWalk struct{ entered map[Fields]bool }

func (w *worstWalk) in(v *Value) *Value {
	switch {
	case v.IsKnown():
		return nil
	case v.Kind == Unknown && v.Gap.Holds != nil:
		return v.Gap.Holds
	case v.Kind == Unknown:
		return v
	case v.Kind != Instance:
		return w.among(v.Items)
	case w.entered[v.Fields]:
		return nil
	}
	put(&w.entered, v.Fields, true)
	names, _ := v.Fields.Names()
	attributes := make([]*Value, len(names))
	for i, name := range names {
		attributes[i] = v.Fields.Field(name)
	}
	return w.among(attributes)
}

func (w *worstWalk) among(values []*Value) *Value {
	var worst *Value
	for _, v := range values {
		found := w.in(v)
		switch {
		case found == nil:
		case worst == nil, found.Gap.Why > worst.Gap.Why:
			worst = found
		case found.Gap.Why == worst.Gap.Why && worst.Gap.FreeInput == nil && found.Gap.FreeInput != nil:
			worst = found
		}
	}
	return worst
}

// FirstFreeInput returns an open input that one of the values depends on, or nil.
func FirstFreeInput(values ...*Value) FreeInput {
	for _, v := range values {
		switch {
		case v.holds&^holdsLazy == 0:
		case v.Kind == Unknown && v.Gap.FreeInput != nil:
			return v.Gap.FreeInput
		default:
			if freeInput := FirstFreeInput(v.Items...); freeInput != nil {
				return freeInput
			}
		}
	}
	return nil
}

// Bounds returns the least and greatest that a number, or a collection's length, can be.
func (v *Value) Bounds() (low, high float64) {
	switch {
	case v.Kind == Number:
		return v.Float(), v.Float()
	case v.Kind == Set && len(v.Items) > 1 && v.holds&holdsAfterApply != 0:
		return 1, float64(len(v.Items))
	case v.Kind != Unknown:
		return float64(len(v.Items)), float64(len(v.Items))
	case v.ty == cty.Number:
		return v.Gap.Min, v.Gap.Max
	case v.ty.IsTupleType():
		return float64(v.ty.Length()), float64(v.ty.Length())
	case v.ty.IsObjectType():
		n := float64(len(v.ty.AttributeTypes()))
		return n, n
	}
	return max(v.Gap.Min, 0), v.Gap.Max
}
