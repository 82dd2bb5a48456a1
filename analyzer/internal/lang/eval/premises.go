package eval

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfsteady/analyzer/internal/lang/value"
)

// This file drops the faults that their own guards rule out, so that no inputs are searched for them.

// riskOfLacking is risk for a fault that needs a list or map to have no item at an index.
func (e *Evaluator) riskOfLacking(expr hclsyntax.Expression, list, index, unknown *value.Value) {
	start := len(e.Faults)
	if e.risk(expr, list, unknown); len(e.Faults) > start && (list.Shape().IsSequence() || list.Shape().IsMapping()) {
		e.Faults[start].If = &value.Premise{Value: list, Lacks: index, IsNested: e.Walks > 1}
	}
}

// assume notes that the faults from index start on happen only where a guard holds, or does not.
func (e *Evaluator) assume(guard *value.Value, holds bool, start int) {
	e.Faults = e.Faults[:start+len(assuming(guard, holds, e.Faults[start:]))]
}

// branch evaluates one result of a conditional whose condition is unknown.
func (e *Evaluator) branch(expr hclsyntax.Expression, condition *value.Value, holds bool) *value.Value {
	start := len(e.Faults)
	result := e.Value(expr)
	e.assume(condition, holds, start)
	return result
}

func assuming(guard *value.Value, holds bool, faults []Fault) []Fault {
	for i := range faults {
		if faults[i].If != nil {
			faults[i].If = faults[i].If.And(guard, holds)
		}
	}
	return slices.DeleteFunc(faults, func(fault Fault) bool { return fault.If != nil && fault.If.IsAbsurd() })
}

// premiseOfItems returns what must be so for a for expression to give any item.
func (e *Evaluator) premiseOfItems(collection *value.Value, expr *hclsyntax.ForExpr) *value.Premise {
	premise := (*value.Premise)(nil).And(collection, true)
	var add func(hclsyntax.Expression)
	add = func(condition hclsyntax.Expression) {
		switch condition := condition.(type) {
		case *hclsyntax.BinaryOpExpr:
			if condition.Op == hclsyntax.OpLogicalAnd {
				add(condition.LHS)
				add(condition.RHS)
			}
		case *hclsyntax.ScopeTraversalExpr: // what it says of one item need not hold for another
			if name := condition.Traversal.RootName(); name != expr.KeyVar && name != expr.ValVar {
				holds, _ := e.aside(condition)
				premise = premise.And(holds, true)
			}
		}
	}
	add(expr.CondExpr)
	return premise
}
