package eval

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/lang/value"
)

// Keys evaluates a count, for_each or enabled, and records an error from elsewhere that leaves it with no value.
func (e *Evaluator) Keys(expr hclsyntax.Expression) *value.Value {
	outer, start := e.ofKeys, len(e.Faults)
	e.ofKeys = true
	keys := e.Value(expr)
	if e.ofKeys = outer; !keys.HasFailed() {
		return keys
	}
	failed := keys.Worst()
	switch cause := CauseOf(failed); {
	case cause == nil, !cause.OfKeys && cause.Kind != UnlikeBranches && cause.Matters():
	case cause.Expr == expr && isSetOfMap(cause):
		e.Faults = append(e.Faults, Fault{Kind: InvalidKeys, Expr: expr, Subject: failed, Detail: "gives toset() a map"})
	case cause.Kind != UnlikeBranches:
		e.Faults = append(e.Faults, Fault{Kind: BrokenKeys, Expr: expr, Subject: failed})
	case !cause.OfKeys && !slices.ContainsFunc(e.Faults[start:], func(f Fault) bool { return f.Expr == cause.Expr }):
		needed := *cause
		needed.OfKeys = true
		e.Faults = append(e.Faults, needed)
	}
	return keys
}

func isSetOfMap(fault *Fault) bool {
	call, isCall := fault.Expr.(*hclsyntax.FunctionCallExpr)
	return isCall && call.Name == "toset" && fault.Subject != nil && fault.Subject.Shape().IsMapping()
}

// DynamicKeys evaluates the for_each of a dynamic block, which takes any collection, known or not.
func (e *Evaluator) DynamicKeys(expr hclsyntax.Expression) *value.Value {
	keys := e.Keys(expr)
	switch {
	case keys.Is(value.Failed):
		if cause := CauseOf(keys); cause != nil && cause.Expr == expr && cause.Kind == BadCall && cause.Subject.Kind == value.Null && !cause.Matters() {
			e.Faults[len(e.Faults)-1] = Fault{Kind: InvalidKeys, Expr: expr, Subject: keys, Detail: "gives " + cause.Detail + "() a value that is null"}
		}
		return keys
	case keys.Kind == value.Null && keys.Origin == nil:
		return e.Fail(Fault{Kind: InvalidKeys, Expr: expr, Subject: keys, Detail: "is null"})
	case keys.Kind != value.Null && keys.Shape().IsPrimitive():
		return e.Fail(Fault{Kind: InvalidKeys, Expr: expr, Subject: keys, Detail: "is a " + keys.Shape().String() + ", not a collection"})
	case keys.Origin == nil && keys.IsOurs() && keys.Unknown.FreeInput != nil && passesNullOn(keys, deepestFormula):
		e.Faults = append(e.Faults, Fault{Kind: InvalidKeys, Expr: expr, FreeInput: keys.Unknown.FreeInput})
	}
	return e.iterable(keys, expr)
}

// passesNullOn reports whether a value may be an input's null, or one in the code, that no test for null keeps out.
func passesNullOn(v *value.Value, depth int) bool {
	if v.Kind != value.Unknown || v.Unknown.NotNull || depth == 0 {
		return v.Kind == value.Null
	}
	info := v.Unknown.Defining()
	if info.Op != "either" {
		return info.FreeInput != nil && (info.Cause == nil && info.Open || v.Type() != cty.DynamicPseudoType && (info.Cause == nil || mayTakeNull(info)))
	}
	branches := info.Operands[1:]
	if testsForNull(info.Operands[0], depth) {
		return slices.ContainsFunc(branches, isNull)
	}
	return slices.ContainsFunc(branches, func(branch *value.Value) bool { return passesNullOn(branch, depth-1) })
}

func isNull(v *value.Value) bool { return v.Kind == value.Null }

// mayTakeNull reports whether a step takes an attribute or item that can be null. A search puts no null in a list or map.
func mayTakeNull(step *value.UnknownInfo) bool {
	return step.Op == "item" && (!step.Operands[0].Type().IsCollectionType() || step.Operands[0].Kind != value.Unknown || !step.Operands[0].Unknown.Open)
}

func testsForNull(condition *value.Value, depth int) bool {
	if condition.Kind != value.Unknown || depth == 0 {
		return false
	}
	info := condition.Unknown.Defining()
	return slices.ContainsFunc(info.Operands, func(operand *value.Value) bool {
		return isNull(operand) || (info.Op == "&&" || info.Op == "||" || info.Op == "!") && testsForNull(operand, depth-1)
	})
}
