package eval

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/lang/value"
)

// attempt is the outcome of one argument of try or can.
type attempt struct {
	result *value.Value
	failed bool
	// doubt is an unknown value on which the argument might fail.
	doubt *value.Value
	// fault is its first fault that is about instances.
	fault Fault
}

func (e *Evaluator) attempt(expr hclsyntax.Expression) attempt {
	start, outerDoubt := len(e.Faults), e.doubt
	e.doubt = nil
	e.attempts++
	a := attempt{result: e.Value(expr)}
	e.attempts--
	a.doubt, e.doubt = e.doubt, outerDoubt
	for _, fault := range e.Faults[start:] {
		a.failed = a.failed || fault.Sure()
		if a.fault.Origin == nil {
			a.fault = fault
		}
	}
	e.Faults = e.Faults[:start]
	if waits := e.unknownReference(expr, a); waits != nil {
		return attempt{result: waits}
	}
	return a
}

// unknownReference is for versions before 1.6, which give up on an argument
// as soon as anything that it names is not wholly known.
func (e *Evaluator) unknownReference(expr hclsyntax.Expression, a attempt) *value.Value {
	_, isReference := expr.(*hclsyntax.ScopeTraversalExpr)
	if isReference || e.Engine.AtLeast(1, 6) && (e.Older == nil || e.Older.Unknowns) {
		return nil
	}
	for _, traversal := range expr.Variables() {
		named, _ := e.aside(&hclsyntax.ScopeTraversalExpr{Traversal: traversal, SrcRange: traversal.SourceRange()})
		if !e.Engine.AtLeast(1, 6) {
			if worst := named.Worst(); worst != nil && worst.Is(value.AfterApply) {
				return worst
			}
		} else if named.MayWait() && !named.HasFailed() && !a.result.Is(value.AfterApply) {
			e.leanedOnUnknowns()
		}
	}
	return nil
}

// whole returns what try makes of a result: all of it, or nothing where any part is unknown.
func whole(result *value.Value, expr *hclsyntax.FunctionCallExpr) *value.Value {
	if !result.MayWait() {
		return result
	}
	worst := result.Worst()
	if worst == nil || worst.Is(value.Opaque) {
		return result
	}
	info := value.Derive(worst, "try", expr, result)
	info.Vague, info.FreeInput = false, value.FirstFreeInput(result, worst)
	if result.Kind != value.Unknown {
		info.Note = expr.Name + "() returns a wholly unknown value when any part of its result is unknown, so the " +
			result.Kind.String() + " loses its keys and length"
	}
	if worst.IsOurs() {
		info.NotNull, info.Shape = !result.MayBeNull(), result.Shape()
		if info.Shape == value.Instance {
			info.Shape = value.Object
		}
	}
	return value.UnknownOf(cty.DynamicPseudoType, info).Marked(result.Marks & value.Secret).From(result.Origin.Derived()).LaidOut(result.Runs)
}

func (e *Evaluator) try(expr *hclsyntax.FunctionCallExpr) *value.Value {
	var doubted []attempt
	var lost Fault
	for _, arg := range expr.Args {
		a := e.attempt(arg)
		if lost.Origin == nil {
			lost = a.fault
		}
		if a.failed {
			continue
		}
		if a.doubt == nil {
			return e.firstOf(doubted, fallback(whole(a.result, expr), lost.Origin), expr)
		}
		doubted = append(doubted, a)
	}
	if len(doubted) == 0 {
		return e.Fail(Fault{Kind: BadCall, Expr: expr, Origin: lost.Origin, Subject: lost.Subject, Key: lost.Key, Detail: "try"})
	}
	e.risk(expr, value.Nil.From(lost.Origin), doubted[0].doubt)
	return e.firstOf(doubted, FailedAt(expr.Range(), "an error"), expr)
}

// fallback keeps the blame on a block where its absence makes try return null or nothing.
func fallback(result *value.Value, lost *value.Origin) *value.Value {
	if result.Origin == nil && (result.Kind == value.Null || result.Kind >= value.List && len(result.Items) == 0) {
		return result.From(lost.Derived())
	}
	return result
}

// firstOf returns the result of a try whose first arguments might fail.
func (e *Evaluator) firstOf(doubted []attempt, last *value.Value, expr *hclsyntax.FunctionCallExpr) *value.Value {
	for i := len(doubted) - 1; i >= 0; i-- {
		last = e.either(succeeds(doubted[i], expr), whole(doubted[i].result, expr), last, expr)
	}
	return last
}

func succeeds(a attempt, expr *hclsyntax.FunctionCallExpr) *value.Value {
	info := value.Derive(a.doubt, "can", expr, a.result)
	info.NotNull = true
	info.Cover(a.result)
	return value.UnknownOf(cty.Bool, info)
}

func (e *Evaluator) can(expr *hclsyntax.FunctionCallExpr) *value.Value {
	if len(expr.Args) != 1 {
		return e.invalid(expr, "can takes one argument")
	}
	a := e.attempt(expr.Args[0])
	switch {
	case a.failed:
		return value.BoolOf(false)
	case a.doubt != nil:
		return succeeds(a, expr)
	}
	result := whole(a.result, expr)
	if result.Kind != value.Unknown || result.Is(value.Opaque) {
		return value.BoolOf(true)
	}
	return value.UnknownOf(cty.Bool, value.Derive(result, "can", expr, result))
}
