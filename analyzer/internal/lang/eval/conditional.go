package eval

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/lang/value"
)

const decidesConditional = "it decides this conditional"

func (e *Evaluator) conditional(expr *hclsyntax.ConditionalExpr) *value.Value {
	condition := e.primitive(e.Value(expr.Condition), cty.Bool, expr.Condition)
	if condition.Is(value.Failed) {
		return condition
	}
	if condition.Kind == value.Unknown {
		return e.undecided(condition, expr)
	}
	taken, other := expr.TrueResult, expr.FalseResult
	if !condition.True {
		taken, other = other, taken
	}
	result := e.Value(taken)
	if result.Is(value.Failed) {
		return result
	}
	// The branch that is not taken still gives the result its type and its marks.
	untaken, typeless := e.aside(other)
	if typeless != nil {
		if result.Kind == value.Null {
			result = fallback(result, typeless.Origin)
		}
		return result.Marked(e.conditionMarks(condition.Marks))
	}
	first, second, side := result, untaken, 0
	if !condition.True {
		first, second, side = second, first, 1
	}
	if failed := e.rejectUnlike(first, second, side, expr); failed != nil {
		return failed
	}
	return value.Unify(result, untaken).Marked(e.conditionMarks(condition.Marks | untaken.Marks))
}

// rejectUnlike returns the error of a conditional whose branches have no type in common, or nil.
func (e *Evaluator) rejectUnlike(a, b *value.Value, taken int, expr *hclsyntax.ConditionalExpr) *value.Value {
	isWritten := [2]bool{isEmptyCollection(expr.TrueResult), isEmptyCollection(expr.FalseResult)}
	if !e.Engine.AtLeast(1, 0) || !value.Unlike(a, b, taken, isWritten) {
		return nil
	}
	return e.Fail(Fault{Kind: UnlikeBranches, Expr: expr, Subject: a, Key: b, OfKeys: e.ofKeys})
}

// isEmptyCollection reports whether an expression is tomap({}), tolist([]) or toset([]).
func isEmptyCollection(expr hclsyntax.Expression) bool {
	call, isCall := expr.(*hclsyntax.FunctionCallExpr)
	if !isCall || len(call.Args) != 1 || !conversions[call.Name].IsCollectionType() {
		return false
	}
	object, _ := call.Args[0].(*hclsyntax.ObjectConsExpr)
	tuple, _ := call.Args[0].(*hclsyntax.TupleConsExpr)
	return object != nil && len(object.Items) == 0 || tuple != nil && len(tuple.Exprs) == 0
}

func (e *Evaluator) conditionMarks(marks value.Marks) value.Marks {
	if !e.Engine.AtLeast(1, 10) {
		return 0
	}
	return marks & value.Secret
}

func (e *Evaluator) undecided(condition *value.Value, expr *hclsyntax.ConditionalExpr) *value.Value {
	start, doubt := len(e.Faults), e.doubt
	e.doubt = nil
	a, b := e.branch(expr.TrueResult, condition, true), e.branch(expr.FalseResult, condition, false)
	inner, clean := e.doubt, !slices.ContainsFunc(e.Faults[start:], func(f Fault) bool { return f.Sure() })
	if e.doubt = doubt; inner != nil {
		e.addDoubt(inner)
	}
	e.excuseNulls(expr.Condition, start)
	e.behind(condition, start)
	if clean && inner == nil {
		if failed := e.rejectUnlike(a, b, -1, expr); failed != nil {
			return failed
		}
	}
	// A set that fails for some inputs has no type then, and leaves the other branch a tuple.
	if inner != nil && inner.Unknown.FreeInput != nil && condition.IsOurs() && (a.Kind == value.Tuple && b.Shape() == value.Set || b.Kind == value.Tuple && a.Shape() == value.Set) {
		return e.either(condition, a, b, expr).Marked(e.conditionMarks(condition.Marks | a.Marks | b.Marks))
	}
	// hcl bounds the result's length only where the branches have one type as written.
	unlike := condition.Is(value.AfterApply) && a.Kind >= value.List && b.Kind >= value.List && a.Kind != b.Kind && (a.Marks|b.Marks)&value.Loose == 0
	a, b = value.Unify(a, b), value.Unify(b, a)
	result := e.either(condition, a, b, expr)
	if result.Origin == nil && condition.Unknown.FreeInput != nil && (a.Kind == value.Null) != (b.Kind == value.Null) {
		result = result.From(cmp.Or(takenFrom(a), takenFrom(b)).Derived())
	}
	if unlike {
		info := value.Derive(condition, "either", expr, condition, a, b)
		info.Note, info.NotNull, info.Vague = decidesConditional, true, false
		result = value.UnknownOf(result.Type(), info)
	}
	return result.Marked(e.conditionMarks(condition.Marks | a.Marks | b.Marks))
}

// takenFrom returns the block of whose undecided instances a value is one, or an attribute of one, or nil.
func takenFrom(v *value.Value) *value.Origin {
	for v.Kind == value.Unknown && v.Unknown.Op == "item" && len(v.Unknown.Operands) > 0 {
		if v = v.Unknown.Operands[0]; v.Origin.IsWhole() {
			return v.Origin
		}
	}
	return nil
}

// either returns what is known of a value that is a or b, as an unknown condition decides.
func (e *Evaluator) either(condition, a, b *value.Value, at value.Place) *value.Value {
	switch {
	case condition.Is(value.Opaque) && a.IsKnown() && b.IsKnown() && value.Equal(a, b, true) == value.Yes:
		return a
	case condition.Is(value.Opaque) && sameKeys(a, b):
		items := make([]*value.Value, len(a.Items))
		for i := range items {
			items[i] = e.either(condition, a.Items[i], b.Items[i], at)
		}
		return a.WithItems(items)
	}
	info := value.Derive(condition, "either", at, condition, a, b)
	info.Note, info.FreeInput = decidesConditional, asReadBy(info.FreeInput, a, b)
	if condition.IsOurs() {
		// The plan goes on only down a branch that does not fail.
		if a.Is(value.Failed) {
			a = b
		} else if b.Is(value.Failed) {
			b = a
		}
		info.Counted = info.Why == value.Opaque && isCounted(a) && isCounted(b)
		info.Cover(a, b)
		if a.Is(value.AfterApply) && b.Is(value.AfterApply) {
			info.Why, info.Cause, info.Vague, info.Note = value.AfterApply, a, true, ""
		}
	} else {
		info.Vague = a.IsOurs() || b.IsOurs()
	}
	result := spanning(info, a, b)
	if result.Is(value.AfterApply) {
		return e.narrowed(result, a, b)
	}
	if !result.Shape().IsPrimitive() {
		result = laidOutEither(result, condition, a, b, at)
	}
	return result.From(cmp.Or(a.Origin, b.Origin).Derived())
}

func isCounted(v *value.Value) bool {
	return v.Kind != value.Unknown && (v.Kind != value.Set || !v.MayWait()) || v.Is(value.Opaque) || v.IsOurs() && v.Unknown.Counted
}

func sameKeys(a, b *value.Value) bool {
	return a.Kind == b.Kind && a.Kind >= value.List && a.Kind != value.Set && a.Kind != value.Instance &&
		len(a.Items) == len(b.Items) && slices.Equal(a.Keys, b.Keys)
}

// spanning returns an unknown value with what a and b have in common.
func spanning(info value.UnknownInfo, a, b *value.Value) *value.Value {
	info.NotNull = !a.MayBeNull() && !b.MayBeNull()
	if a.Kind == value.Null {
		a = b
	} else if b.Kind == value.Null {
		b = a
	}
	ty, shape, theirs := cty.DynamicPseudoType, a.Shape(), b.Shape()
	switch {
	case shape == value.Unknown || shape == value.Instance || a.Kind == value.Null:
		return value.UnknownOf(ty, info)
	case shape == theirs && a.Type().Equals(b.Type()):
		ty = a.Type()
	case shape == theirs && shape == value.Set:
		ty = cty.Set(cty.DynamicPseudoType)
	case shape.IsMapping() && theirs.IsMapping(), shape != value.Set && shape.IsSequence() && theirs != value.Set && theirs.IsSequence():
	default:
		return value.UnknownOf(ty, info)
	}
	info.Shape = shape
	if shape != value.Bool && shape != value.String {
		lowA, highA := a.Bounds()
		lowB, highB := b.Bounds()
		info.Min, info.Max = min(lowA, lowB), max(highA, highB)
	}
	return value.UnknownOf(ty, info)
}

// mayCoincide reports whether two values could be both null, equal numbers, or collections of one length.
func mayCoincide(a, b *value.Value) bool {
	if shape := a.Shape(); a.MayBeNull() && b.MayBeNull() || shape == value.String || shape == value.Bool {
		return a.MayBeNull() && b.MayBeNull()
	}
	lowA, highA := a.Bounds()
	lowB, highB := b.Bounds()
	return a.Shape() == value.Unknown || b.Shape() == value.Unknown || lowA <= highB && lowB <= highA
}

// narrowed returns the known value that Terraform makes of an unknown one with only one possibility.
func (e *Evaluator) narrowed(v, a, b *value.Value) *value.Value {
	ty := v.Type()
	switch {
	case a.Kind == value.Null && b.Kind == value.Null && e.refines(v):
		return a
	case !v.Unknown.NotNull || v.Unknown.Min != v.Unknown.Max || ty != cty.Number && !ty.IsCollectionType():
		if v.Unknown.Vague && mayCoincide(a, b) {
			return v.Changed(ty, (*value.UnknownInfo).Weaken)
		}
		return v
	case !e.refines(v):
		return v
	case ty == cty.Number && a.Kind == value.Number, v.Unknown.Max == 0 && a.Kind != value.Unknown:
		return a
	case ty.IsListType(), ty.IsSetType() && v.Unknown.Max == 1:
		return value.Itemised(v, ty, int(v.Unknown.Max))
	}
	return v
}
