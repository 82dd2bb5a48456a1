package eval

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/lang/value"
)

// logic evaluates && and ||. An operand equal to decisive settles the result.
func (e *Evaluator) logic(expr *hclsyntax.BinaryOpExpr, op string, decisive bool) *value.Value {
	decides := func(v *value.Value) bool { return v.Kind == value.Bool && v.True == decisive }
	start, doubt := len(e.Faults), e.doubt
	left, isNull := e.operand(expr.LHS, !decisive)
	if decides(left) && e.shortCircuits() && e.Older == nil {
		if e.Secrets { // the result is as sensitive as the operand that is not needed
			right, _ := e.aside(expr.RHS)
			return left.Marked(right.Marks & value.Secret)
		}
		return left
	}
	middle := len(e.Faults)
	right, _ := e.operand(expr.RHS, !decisive)
	if decisive && isNull && right.Is(value.AfterApply) && e.shortCircuits() {
		e.Faults, left = slices.Delete(e.Faults, middle-1, middle), value.BoolOf(false)
		middle--
	}
	marks := (left.Marks | right.Marks) & value.Secret
	info, open := value.Blame(op, expr, left, right)
	if !open {
		return value.BoolOf(decisive == (decides(left) || decides(right))).Marked(marks)
	}
	info.NotNull = true
	decided := decides(left) || decides(right)
	switch {
	case !e.shortCircuits() && decided && info.Why == value.Opaque:
		return value.BoolOf(decisive).Marked(marks)
	case !e.shortCircuits():
	case decided:
		e.noteHidden(e.Faults[start:], info.Why != value.Opaque)
		e.Faults, e.doubt = e.Faults[:start], doubt
		return value.BoolOf(decisive).Marked(marks)
	default:
		e.guardEachOther(expr, left, right, start, middle)
		info = hiddenBehind(info, left, right)
	}
	return value.UnknownOf(cty.Bool, info).Marked(marks)
}

// operand evaluates one side of && or ||. Where && short-circuits, it takes null for false before anything refuses it.
func (e *Evaluator) operand(expr hclsyntax.Expression, ofAnd bool) (v *value.Value, isNull bool) {
	given := e.Value(expr)
	start := len(e.Faults)
	v, isNull = e.primitive(given, cty.Bool, expr), given.Kind == value.Null
	if isNull && ofAnd && e.shortCircuits() {
		e.noteHidden(e.Faults[start:], false)
		e.Faults, v = e.Faults[:start], value.BoolOf(false).Marked(given.Marks&value.Secret)
	}
	return v, isNull
}

// guardEachOther makes the faults of each operand depend on the other.
func (e *Evaluator) guardEachOther(expr *hclsyntax.BinaryOpExpr, left, right *value.Value, start, middle int) {
	if left.Kind == value.Unknown && !left.Is(value.Failed) {
		e.noteHidden(e.Faults[middle:], left.Unknown.Why != value.Opaque || right.MayWait())
		e.excuseNulls(expr.LHS, middle)
		e.behind(left, middle)
	}
	if right.IsOurs() && middle > start {
		e.noteHidden(e.Faults[start:middle], false)
		e.addDoubt(right)
		rest := slices.Clone(e.Faults[middle:])
		e.Faults = e.Faults[:middle]
		e.excuseNulls(expr.RHS, start)
		kept := guarded(right, e.Faults[start:])
		e.Faults = append(e.Faults[:start+len(kept)], rest...)
	}
}

// hiddenBehind corrects what is known of an undecided && or ||, where an operand
// that we cannot see may settle the result.
func hiddenBehind(info value.UnknownInfo, left, right *value.Value) value.UnknownInfo {
	switch {
	case left.IsOurs() && right.Is(value.Failed):
		info.Why, info.Cause = left.Unknown.Why, left
	case right.IsOurs() && left.Is(value.Failed):
		info.Why, info.Cause = right.Unknown.Why, right
	case left.Is(value.AfterApply) && right.Is(value.Failed):
		info.Why, info.Cause = value.AfterApply, left
	case left.IsOurs() || right.IsOurs():
		info.Weaken()
	}
	return info
}

func (e *Evaluator) noteHidden(faults []Fault, unknown bool) {
	if e.Older == nil {
		return
	}
	e.Older.Unknowns = e.Older.Unknowns || unknown
	for _, fault := range faults {
		if fault.Matters() {
			e.Older.Hidden[fault.Expr] = true
		}
	}
}
