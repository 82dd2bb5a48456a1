package rootplan

import (
	"maps"
	"slices"

	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
)

// mostSelections bounds the values that are tried for one selector, as each is a plan of its own.
const mostSelections = 32

// Selection is a value with which something from outside selects an entry of a map, or a file, as in local.stages[var.stage].
type Selection struct {
	// Selector is a reference in the root: to a variable that nothing sets, an attribute of a data source, or an output of an unread module.
	Selector string
	Value    *value.Value
}

// in returns inputs that give the selector its value. Nil gives none.
func (s *Selection) in(own plan.Inputs) plan.Inputs {
	if s == nil {
		return own
	}
	inputs := own
	inputs.Older, inputs.Supplied = nil, map[string]*value.Value{s.Selector: s.Value}
	maps.Copy(inputs.Supplied, own.Supplied)
	inputs.Variable = func(variable *config.Block) *value.Value {
		if variable.Address == s.Selector {
			return s.Value
		}
		return own.Variable(variable)
	}
	return inputs
}

// Selections returns the scenario with each Selection that bears on what the change reaches and we cannot tell: keys, or an action.
func (c *Scenario) Selections() []*Scenario {
	if c.Base == nil {
		return nil
	}
	if c.selections == nil {
		var awaited []*value.Value
		c.WalkReached(func(block *plan.Block) { awaited = append(awaited, awaitedBy(block)...) })
		c.selections = new(c.selecting(awaited))
	}
	return *c.selections
}

func awaitedBy(block *plan.Block) (awaited []*value.Value) {
	if keys := block.Expansion().Open; keys != nil {
		return keys.DecidingValues()
	} else if block.Config.Kind != config.Managed {
		return nil
	}
	for _, instance := range block.Expansion().Instances {
		for _, diff := range instance.Change().Diffs {
			if diff.Replaces == value.Maybe && diff.After != nil {
				awaited = append(awaited, diff.After.DecidingValues()...)
			}
		}
	}
	return awaited
}

// selecting tries one selector at a time, of those among some outside values.
func (c *Scenario) selecting(outside []*value.Value) (scenarios []*Scenario) {
	t := c.Environment
	for _, selector := range selectorsAmong(outside) {
		names := t.plans.Head.SelectedBy(selector, t.Environment)
		if c.Base != nil && len(names) > 0 { // nobody has applied a value that is new
			old := t.plans.Base.SelectedBy(selector, *t.inBase())
			names = slices.DeleteFunc(names, func(name string) bool { return !slices.Contains(old, name) || isSet(c.Base, selector) })
		}
		if len(names) > mostSelections {
			t.plans.noteSkip(selector + " in " + RootName(t.plans.Head.Dir) + " selects among too many values, so some were not tried")
		}
		for _, name := range names[:min(len(names), mostSelections)] {
			selected := t.scenario(c.Workspace, &Selection{selector, value.StringOf(name)})
			if takes(selected.Fresh, selector) && (c.Base == nil || takes(selected.Base, selector)) {
				scenarios = append(scenarios, selected)
			}
		}
	}
	return scenarios
}

func selectorsAmong(outside []*value.Value) (selectors []string) {
	for _, v := range outside {
		switch source, _ := v.Unknown.Source.(*plan.Instance); {
		case v.Shape() != value.String && v.Shape() != value.Unknown:
		case v.Unknown.Outside == value.Variable:
			selectors = append(selectors, "var."+v.OutsideName())
		case source != nil && source.Block.Module.Call == nil && (source.Block.Config.Kind == config.Data || source.Block.IsUnread()):
			selectors = append(selectors, source.SuppliedAs(v.Unknown.Op))
		}
	}
	slices.Sort(selectors)
	return slices.Compact(selectors)
}

// isSet reports whether a selector is a variable that has a value in a plan.
func isSet(p *plan.Plan, selector string) bool {
	variable := p.Root.Module.ByAddress[selector]
	return variable != nil && p.Top.Block(variable).Value().Kind != value.Unknown
}

// takes reports whether the validations of a selector, if it is a variable, pass its value.
func takes(p *plan.Plan, selector string) bool {
	variable := p.Root.Module.ByAddress[selector]
	return variable == nil || len(variable.Preconditions) == 0 || len(p.Top.Block(variable).Faults(plan.PreconditionsPart)) == 0
}

// selectorsOfFiles returns the outside values on which a block's calls of file functions wait.
func selectorsOfFiles(block *plan.Block) (outside []*value.Value) {
	for _, part := range block.Parts() {
		if keys := block.Expansion().Open; part.ReadsFiles && part.Name == plan.KeysPart && keys != nil {
			outside = append(outside, keys.OutsideValues()...)
		} else if part.ReadsFiles && part.Name != plan.KeysPart {
			for _, instance := range block.Expansion().Evaluated() {
				outside = append(outside, instance.Part(part.Name).Value.OutsideValues()...)
			}
		}
	}
	return outside
}
