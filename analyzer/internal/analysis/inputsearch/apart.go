package inputsearch

import (
	"strconv"
	"strings"

	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
)

// Apart returns the counterexample's plan with each changed string and number that is part of
// a text made unlike all others, as is each string that a later item leaves null.
// What still shows there rests on no two inputs being equal.
func (w *Counterexample) Apart(text string) *plan.Plan {
	const farAbove = 70_000
	made := 0
	var apart func(v *value.Value, isLater bool) *value.Value
	apart = func(v *value.Value, isLater bool) *value.Value {
		switch made++; {
		case v.Kind == value.String && strings.Contains(strings.ToLower(text), strings.ToLower(v.Text)):
			return value.StringOf(v.Text + "x" + strconv.Itoa(made))
		case v.Kind == value.Number && strings.Contains(text, v.AsText()):
			return value.IntOf(farAbove + made)
		case v.Kind == value.Null && v.Shape() == value.String && isLater:
			return value.StringOf("x" + strconv.Itoa(made))
		case len(v.Items) == 0:
			return v
		}
		items := make([]*value.Value, len(v.Items))
		for i, item := range v.Items {
			items[i] = apart(item, isLater || i > 0 && v.Kind != value.Object)
		}
		return v.WithItems(items)
	}
	own, changed := w.Plan.Inputs, map[*config.Block]*value.Value{}
	for _, declared := range w.Plan.Root.Module.Blocks {
		if declared.Kind != config.Variable || w.Changed[declared.Name] == nil {
			continue
		}
		// A number by itself is more likely a count than a name.
		if given := own.Variable(declared); given.Kind != value.Number {
			changed[declared] = apart(given, false)
		}
	}
	return w.Plan.Fresh(plan.Inputs{Workspace: own.Workspace, Variable: func(variable *config.Block) *value.Value {
		if v := changed[variable]; v != nil {
			return v
		}
		return own.Variable(variable)
	}})
}
