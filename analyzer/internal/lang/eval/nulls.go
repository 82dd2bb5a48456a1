package eval

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfsteady/analyzer/internal/lang/value"
)

// This file tells where a null leaves a count or for_each with no value.

// IsNullInKeys reports whether the fault is a null that a count or for_each, or a local that one reads, cannot use.
func (f *Fault) IsNullInKeys() bool { return f.OfKeys && f.Kind != UnlikeBranches }

// UsesNull reports whether a fault is that of a null which stands for no absent instance.
func (f *Fault) UsesNull() bool {
	isArgument := f.Kind == BadCall && f.Detail != "try" && f.Detail != "coalesce" && f.Subject.Kind == value.Null
	return f.Origin == nil && (f.Kind == NullUse || isArgument)
}

// riskOfNullInKeys records that an input, or an item of one, may leave out an attribute that the keys need.
// A variable that is null as a whole needs no search, as its default shows it.
func (e *Evaluator) riskOfNullInKeys(v *value.Value, expr hclsyntax.Expression) {
	input := v.Unknown.FreeInput
	if !e.MakesKeys || e.attempts+e.asides > 0 || v.Origin != nil || !v.IsOurs() || input == nil || !passesNullOn(v, deepestFormula) {
		return
	}
	if ofItem := e.readsItem(expr); ofItem || input.IsPart() {
		e.Faults = append(e.Faults, Fault{Kind: NullUse, Expr: expr, OfKeys: true, ofItem: ofItem, FreeInput: input})
	}
}

// excuseNulls drops the nulls, from index start on, that an undecided guard may be there for.
// An input that is needed only beside a switch is no fault, but a switch for a whole loop says nothing of its items.
func (e *Evaluator) excuseNulls(guard hclsyntax.Expression, start int) {
	kept := slices.DeleteFunc(e.Faults[start:], func(f Fault) bool { return f.IsNullInKeys() && (!f.ofItem || e.readsItem(guard)) })
	e.Faults = e.Faults[:start+len(kept)]
}

// readsItem reports whether an expression names the key or item of a loop around it.
func (e *Evaluator) readsItem(expr hclsyntax.Expression) bool {
	return e.bindings != nil && slices.ContainsFunc(expr.Variables(), func(traversal hcl.Traversal) bool { return e.bindingOf(traversal) != nil })
}
