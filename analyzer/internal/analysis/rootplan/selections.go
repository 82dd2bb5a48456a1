package rootplan

import (
	"maps"
	"slices"

	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
	"tfsteady/analyzer/internal/repo/layout"
)

// mostSelections bounds the values that are tried for one variable, as each is a plan of its own.
const mostSelections = 32

// Selection is a value of a required variable that no file sets, with which it
// selects an entry of a map or a file, as in local.stages[var.stage].
type Selection struct{ Variable, Value string }

// in returns an environment that sets the variable too. Nil sets none.
func (s *Selection) in(environment layout.Environment) layout.Environment {
	if s != nil {
		values := map[string]layout.Value{s.Variable: {Value: value.StringOf(s.Value)}}
		maps.Copy(values, environment.Values)
		environment.Values = values
	}
	return environment
}

// Selections returns the scenario with each Selection that bears on undecided keys which the change reaches.
func (c *Scenario) Selections() []*Scenario {
	if c.selections == nil {
		c.selections = new(c.selecting(c.awaitedVariables()))
	}
	return *c.selections
}

// awaitedVariables returns the root's variables on which keys that the change reaches wait.
func (c *Scenario) awaitedVariables() (variables []*config.Block) {
	if c.Base == nil {
		return nil
	}
	c.WalkReached(func(block *plan.Block) {
		if block.Config.Repetition() == nil || block.Expansion().Decided() {
			return
		}
		for _, outside := range block.Expansion().Open.DecidingValues() {
			if outside.Unknown.Outside != value.Variable {
				continue
			}
			if variable := c.Head.Root.Module.ByAddress["var."+outside.OutsideName()]; variable != nil && !slices.Contains(variables, variable) {
				variables = append(variables, variable)
			}
		}
	})
	return variables
}

// selecting tries one variable at a time, of those among some blocks that may select.
func (c *Scenario) selecting(blocks []*config.Block) (scenarios []*Scenario) {
	t := c.Environment
	for _, variable := range blocks {
		if variable.Kind != config.Variable || !isUnsetText(c.Fresh, variable) || c.Base != nil && !isUnsetText(c.Base, variable) {
			continue
		}
		names := t.plans.Head.SelectedBy(variable.Name, t.Environment)
		if c.Base != nil { // nobody has applied a value that is new
			old := t.plans.Base.SelectedBy(variable.Name, *t.inBase())
			names = slices.DeleteFunc(names, func(name string) bool { return !slices.Contains(old, name) })
		}
		if len(names) > mostSelections {
			t.plans.noteSkip(variable.Address + " of " + RootName(t.plans.Head.Dir) + " selects among too many values, so some were not tried")
		}
		for _, name := range names[:min(len(names), mostSelections)] {
			if selected := t.scenario(c.Workspace, &Selection{variable.Name, name}); takes(selected.Fresh, variable) && (c.Base == nil || takes(selected.Base, variable)) {
				scenarios = append(scenarios, selected)
			}
		}
	}
	return scenarios
}

// isUnsetText reports whether a plan's root has a variable of that name which may be a string, and which nothing gives a value.
func isUnsetText(p *plan.Plan, variable *config.Block) bool {
	declared := p.Root.Module.ByAddress[variable.Address]
	if declared == nil {
		return false
	}
	v := p.Top.Block(declared).Value()
	return v.Kind == value.Unknown && v.Unknown.Outside == value.Variable && (v.Shape() == value.String || v.Shape() == value.Unknown)
}

// takes reports whether the validations of a variable pass its value.
func takes(p *plan.Plan, variable *config.Block) bool {
	declared := p.Root.Module.ByAddress[variable.Address]
	return len(declared.Preconditions) == 0 || len(p.Top.Block(declared).Faults(plan.PreconditionsPart)) == 0
}
