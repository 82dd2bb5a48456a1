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

// UnknownInfo is what is known about an Unknown value.
type UnknownInfo struct {
	Why     Why
	NotNull bool
	// Vague is set where Terraform may know more about an AfterApply value than this says.
	Vague bool
	// Counted is set where Terraform knows a Doubtful collection's length and keys.
	Counted bool
	// Open is set on the own value of FreeInput.
	Open bool
	// IsUUID is set on a text that is a random UUID.
	IsUUID bool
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

	// FreeInput is the open input to choose next in order to learn more.
	FreeInput FreeInput

	// Op and Operands are how the value was computed. Two values with equal
	// ones are equal. A value with no Op is its Cause under another name.
	Op       string
	Operands []*Value
	// Adjusted stands for what then made a set of it, or filled in defaults. It is zero where nothing did.
	Adjusted Digest
	// Source is the instance whose attribute Op names, where there is one.
	Source Source
	// Cause is the operand that makes this unknown, and nil at the start of a chain.
	Cause *Value
	// Note tells users about this step, and At says where it is, if anywhere.
	Note string
	At   Place
	// Err is the error that a Failed value comes from.
	Err error

	layout *layout
}

// Place is where in the code a step is: most often its expression, which is smaller to keep than a range.
type Place interface{ Range() hcl.Range }

// Span is a Place that is no expression.
type Span hcl.Range

// Range implements Place.
func (s Span) Range() hcl.Range { return hcl.Range(s) }

// Range returns where the step is, or the zero range.
func (g *UnknownInfo) Range() hcl.Range {
	if g.At == nil {
		return hcl.Range{}
	}
	return g.At.Range()
}

// Defining returns the step that computes the value, past the names that it passes through.
func (g *UnknownInfo) Defining() *UnknownInfo {
	for g.Op == "" && g.Cause != nil {
		g = g.Cause.Unknown
	}
	return g
}

// FreeInput is an input whose value a search has not chosen yet. The evaluator
// tells it what the code does with it.
type FreeInput interface {
	// Suggest offers a value that the code compares the input, its length or its keys with.
	// It is marked Loose where it is a bound, or passes a test for part of a text.
	Suggest(*Value)
	// Expect says which kind the code takes the input for.
	Expect(Kind)
	// Attribute reads an attribute of an input that is an object or has no
	// declared type. It returns nil where it is absent, and sure = false while
	// that is open. The code needs the attribute unless it has a fallback.
	Attribute(name string, needed bool) (v *Value, sure bool)
	// Item returns an open input that stands for each item of a collection.
	Item() *Value
	// IsPart reports whether the input is an item or attribute of a variable, and not all of one.
	IsPart() bool
	// InFileName returns the input as what is read from a file waits for it: as a part of that file's name.
	InFileName() FreeInput
	// IsInFileNameAs reports whether InFileName has returned other. Unlike that, it looks for no files.
	IsInFileNameAs(other FreeInput) bool
}

// MostHints keeps an input that is compared with a long list from swamping a search.
const MostHints = 16

// contents is what a value holds besides known data.
type contents uint8

const (
	holdsOpaque contents = 1 << iota
	holdsDoubtful
	holdsAfterApply
	holdsFailed
	holdsLazy
)

// Unbounded says nothing more than why.
func Unbounded(why Why) UnknownInfo {
	return UnknownInfo{Why: why, Min: math.Inf(-1), Max: math.Inf(1)}
}

// UnknownOf returns an unknown value of a type.
func UnknownOf(ty cty.Type, info UnknownInfo) *Value {
	both := &struct {
		value Value
		info  UnknownInfo
	}{info: info}
	both.value = Value{data: noData, ty: ty, Unknown: &both.info, holds: 1 << info.Why}
	return &both.value
}

// Leaf returns an unknown value at the start of a chain. Equal names stand for equal values.
func Leaf(ty cty.Type, why Why, name, note string, at hcl.Range) *Value {
	info := Unbounded(why)
	info.Op, info.Note, info.At = name, note, Span(at)
	return UnknownOf(ty, info)
}

// Derive describes a result that is unknown because cause is.
func Derive(cause *Value, op string, at Place, operands ...*Value) UnknownInfo {
	info := Unbounded(cause.Unknown.Why)
	info.Cause, info.FreeInput, info.Op, info.Operands, info.At = cause, cause.Unknown.FreeInput, op, operands, at
	info.Vague, info.Err = cause.Unknown.Vague, cause.Unknown.Err
	return info
}

// Blame describes a result that is unknown unless all operands are
// known, or false if they are. It looks at their tops only.
func Blame(op string, at Place, operands ...*Value) (UnknownInfo, bool) {
	var cause *Value
	var freeInput FreeInput
	ours := false
	for _, operand := range operands {
		if operand.Kind != Unknown {
			continue
		}
		ours = ours || operand.IsOurs()
		if freeInput == nil {
			freeInput = operand.Unknown.FreeInput
		}
		if cause == nil || operand.Unknown.Why > cause.Unknown.Why {
			cause = operand
		}
	}
	if cause == nil {
		return UnknownInfo{}, false
	}
	info := Derive(cause, op, at, operands...)
	info.FreeInput, info.Vague = freeInput, info.Vague || ours
	return info, true
}

// Weaken is for a result that may turn out known although its cause is not.
func (g *UnknownInfo) Weaken() {
	if g.Why == AfterApply {
		g.Why = Doubtful
	}
}

// Cover is for a result that is made from parts of these values.
func (g *UnknownInfo) Cover(values ...*Value) {
	for _, v := range values {
		if g.Why == Opaque && v.MayWait() {
			g.Why = Doubtful
		}
	}
}

// Is reports whether v is unknown for this reason.
func (v *Value) Is(why Why) bool { return v.Kind == Unknown && v.Unknown.Why == why }

// IsOurs reports whether v is unknown because of what we cannot see.
func (v *Value) IsOurs() bool { return v.Kind == Unknown && v.Unknown.Why <= Doubtful }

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
func (v *Value) MayBeNull() bool { return v.Kind == Null || v.Kind == Unknown && !v.Unknown.NotNull }

// Changed returns an unknown value like v, of this type, with what is known of it changed.
func (v *Value) Changed(ty cty.Type, change func(*UnknownInfo)) *Value {
	info := *v.Unknown
	change(&info)
	out := UnknownOf(ty, info)
	out.Marks, out.Origin = v.Marks, v.Origin
	return out
}

// Via records that an unknown value passes through a named place.
func (v *Value) Via(note string, at hcl.Range) *Value {
	if v.Kind != Unknown {
		return v
	}
	return v.Changed(v.ty, func(info *UnknownInfo) {
		info.Op, info.Operands, info.Source, info.Outside, info.Adjusted = "", nil, nil, 0, 0
		info.Cause, info.Note, info.At = v, note, Span(at)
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
	case v.Kind == Unknown && v.Unknown.Holds != nil:
		return v.Unknown.Holds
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
		case worst == nil, found.Unknown.Why > worst.Unknown.Why:
			worst = found
		case found.Unknown.Why == worst.Unknown.Why && worst.Unknown.FreeInput == nil && found.Unknown.FreeInput != nil:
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
		case v.Kind == Unknown && v.Unknown.FreeInput != nil:
			return v.Unknown.FreeInput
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
		return v.Unknown.Min, v.Unknown.Max
	case v.ty.IsTupleType():
		return float64(v.ty.Length()), float64(v.ty.Length())
	case v.ty.IsObjectType():
		n := float64(len(v.ty.AttributeTypes()))
		return n, n
	}
	return max(v.Unknown.Min, 0), v.Unknown.Max
}
