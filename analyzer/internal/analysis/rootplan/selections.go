package rootplan

import (
	"maps"
	"slices"

	"tfsteady/analyzer/internal/lang/eval"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
)

// Each selection is a plan of its own. These bound the values that are tried for one selector, and the instances in all of a root's.
const (
	mostSelections        = 32
	mostSelectedInstances = 100_000
)

// Selection is a value with which something from outside selects an entry of a map, or a file, as in local.stages[var.stage].
type Selection struct {
	// Selector is a reference in the root: to a variable that nothing sets, an attribute of a data source, or an output of an unread module.
	Selector string
	Value    *value.Value
	// IsApplied is set where base has the same entry or file, so that somebody may have applied it.
	IsApplied bool
	// IsSecret is set where the value is a key in a sensitive variable.
	IsSecret bool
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
	if c.selections == nil {
		var awaited []*value.Value
		c.WalkReached(func(block *plan.Block) { awaited = append(awaited, awaitedBy(block)...) })
		c.selections = new(c.planEach(c.selecting(awaited)))
	}
	return *c.selections
}

// planEach stops where a root's selections have too many instances, as other inputs must not take it past its limits.
func (c *Scenario) planEach(selections []*Selection) (scenarios []*Scenario) {
	s := c.Environment.plans
	for _, selection := range selections {
		if s.selectedInstances > mostSelectedInstances {
			s.noteUntried(selection.Selector)
			break
		}
		selected := c.Environment.scenario(c.Workspace, selection)
		selection.IsApplied = selection.IsApplied && takes(selected.Base, selection.Selector)
		if s.selectedInstances += selected.size(); takes(selected.Fresh, selection.Selector) {
			scenarios = append(scenarios, selected)
		}
	}
	return scenarios
}

// size is the number of managed instances that exist, or else of those that are planned.
func (c *Scenario) size() int {
	if c.Head.Prior != nil {
		return len(c.Head.Prior.Objects)
	}
	return len(c.Head.State().Objects)
}

func (s *Plans) noteUntried(selector string) {
	s.noteSkip(selector + " in " + RootName(s.Head.Dir) + " selects among too many values or instances, so some values were not tried")
}

// SelectedErrors returns the errors of another kind that the change brings where a variable selects, each with inputs that show it.
func (s *Plans) SelectedErrors(sought Sought) (found []*Error) {
	sought.Parts = s.Focus.limit(sought.Parts)
	for _, own := range s.Scenarios() {
		t := own.Environment
		for _, scenario := range own.Selections() {
			variable := s.Head.Node.Module.ByAddress[scenario.Selection.Selector]
			if variable == nil || scenario.Selection.IsSecret {
				continue
			}
			for _, site := range sought.in(scenario.Fresh, t.judged(), false) {
				if anyway, _ := site.in(own.Head); anyway != nil {
					continue
				}
				if w := t.Space().TryValue(t.goal(site), variable, scenario.Selection.Value, own.Workspace); w != nil {
					shown, _ := site.in(w.Plan)
					t.add(&found, &Error{Site: *shown, Certainty: Possible, Counterexample: w}, own.Workspace)
				}
			}
		}
	}
	return found
}

// StopsPlans reports whether the selection of one of the scenario's Selections brings an error into base, so that
// nobody has applied it, or a condition at head refuses it. It evaluates the whole root.
func (c *Scenario) StopsPlans(selected *Scenario) bool {
	return bringsFault(selected.Base, c.Base, func(eval.Fault) bool { return true }) ||
		bringsFault(selected.Head, c.Head, func(fault eval.Fault) bool { return fault.Kind == eval.Refused })
}

func bringsFault(selected, own *plan.Plan, counts func(eval.Fault) bool) bool {
	return surelyFails(selected, func(site Site) bool {
		if !counts(site.Fault) {
			return false
		}
		anyway, _ := site.in(own)
		return anyway == nil
	})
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
func (c *Scenario) selecting(outside []*value.Value) (selections []*Selection) {
	t := c.Environment
	for _, selector := range selectorsAmong(outside) {
		var applied []string
		names := t.plans.Head.SelectedBy(selector, t.Environment)
		if c.Base != nil && len(names) > 0 && !isSet(c.Base, selector) {
			applied = t.plans.Base.SelectedBy(selector, *t.inBase())
		}
		if len(names) > mostSelections {
			t.plans.noteUntried(selector)
		}
		for _, name := range names[:min(len(names), mostSelections)] {
			selections = append(selections, &Selection{
				Selector: selector, Value: value.StringOf(name), IsApplied: slices.Contains(applied, name), IsSecret: t.plans.isSecretKey(name),
			})
		}
	}
	return selections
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

// madeFromFiles returns the values of a block's parts that call file functions. Keys count only if they are undecided.
func madeFromFiles(block *plan.Block) (made []*value.Value) {
	for _, part := range block.Parts() {
		if part.ReadsFiles && part.Name == plan.KeysPart {
			made = append(made, block.Expansion().Open)
		} else if part.ReadsFiles {
			for _, instance := range block.Expansion().Evaluated() {
				made = append(made, instance.Part(part.Name).Value)
			}
		}
	}
	return made
}
