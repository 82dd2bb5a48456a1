package rootplan

import (
	"slices"

	"tfsteady/analyzer/internal/analysis/inputsearch"
	"tfsteady/analyzer/internal/base/budget"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
	"tfsteady/analyzer/internal/repo/layout"
)

func (t *Environment) inputs(environment layout.Environment, workspace string) plan.Inputs {
	converted := map[*config.Block]*value.Value{}
	return plan.Inputs{Workspace: value.StringOf(workspace), Supplied: environment.Supplied(), Variable: func(variable *config.Block) *value.Value {
		v, found := converted[variable]
		if !found {
			v = t.input(environment, variable)
			converted[variable] = v
		}
		return v
	}}
}

func (s *Plans) unset(variable *config.Block) *value.Value { return s.Index.Variable(variable).Unset }

func (t *Environment) input(environment layout.Environment, variable *config.Block) *value.Value {
	if _, isSet := environment.Values[variable.Name]; !isSet && t.stored().Variables[variable.Name] != nil {
		environment.Values = map[string]layout.Value{variable.Name: {Value: t.stored().Variables[variable.Name]}}
	}
	return environment.Input(variable, t.plans.Index)
}

// Space returns the other inputs that the environment may be planned with.
func (t *Environment) Space() *inputsearch.Space {
	if t.space == nil {
		t.space = inputsearch.NewSpace(t.Scenarios[0].Fresh, t.varies, t.plans.holdsSecret, t.workspacesToTry())
		t.space.FilesOf = func(variable *config.Block) []string { return t.plans.Head.SelectedBy(variable.Address, t.Environment) }
	}
	return t.space
}

// workspacesToTry adds one where the code reads the workspace and compares it with no name.
func (t *Environment) workspacesToTry() []string {
	if t.Workspace == "" && slices.Equal(t.plans.Head.Workspaces, []string{"default"}) {
		return []string{"default", "other"}
	}
	return t.workspaces()
}

// SpaceWith is Space with one variable fixed.
func (t *Environment) SpaceWith(fixed *config.Block, v *value.Value) *inputsearch.Space {
	own := t.Scenarios[0].Fresh.Inputs
	inputs := plan.Inputs{Workspace: own.Workspace, Variable: func(variable *config.Block) *value.Value {
		if variable == fixed {
			return v
		}
		return own.Variable(variable)
	}}
	varies := func(variable *config.Block) bool { return variable != fixed && t.varies(variable) }
	return inputsearch.NewSpace(t.plans.head.Fresh(inputs), varies, t.plans.holdsSecret, t.workspacesToTry())
}

// OpenPlan returns the plan in which every input that may vary is unknown, or nil where none may.
func (t *Environment) OpenPlan() *plan.Plan {
	if len(t.workspacesToTry()) > len(t.Scenarios) {
		return t.Space().Open()
	}
	for _, declared := range t.plans.Head.Node.Module.Blocks {
		if declared.Input != nil && t.varies(declared) {
			return t.Space().Open()
		}
	}
	return nil
}

func (t *Environment) varies(variable *config.Block) bool {
	root := t.plans.Head
	if _, isSet := t.Values[variable.Name]; isSet && variable.Sensitive || t.stored().Variables[variable.Name] != nil {
		return false
	}
	for _, environment := range root.Environments {
		if _, isSet := environment.Values[variable.Name]; !isSet {
			return true
		}
	}
	return !root.Backend
}

// BaseWith returns base's first plan with a counterexample's inputs, or nil where base lacks the environment.
func (t *Environment) BaseWith(w *inputsearch.Counterexample) *plan.Plan {
	before := t.Scenarios[0].BaseFresh
	if before == nil {
		return nil
	}
	return t.baseOver(before.Inputs, w, (*value.Target).Convert)
}

// predates reports whether base has the error that a counterexample shows. Neither a new
// environment nor a variable's new type makes an old error new, so base gets the nearest inputs that it takes.
func (t *Environment) predates(site Site, w *inputsearch.Counterexample) bool {
	if t.plans.base == nil {
		return false
	}
	own := t.inputs(t.Environment, w.Workspace)
	if before := t.Scenarios[0].BaseFresh; before != nil {
		own = before.Inputs
	}
	base := t.baseOver(own, w, inputsearch.Nearest)
	return site.existedIn(base, t.plans) && (len(t.plans.loosened()) == 0 || !w.IsRefusedBy(base))
}

func (t *Environment) baseOver(own plan.Inputs, w *inputsearch.Counterexample, convert func(*value.Target, *value.Value) *value.Value) *plan.Plan {
	return t.plans.base.Fresh(plan.Inputs{Workspace: value.StringOf(w.Workspace), Variable: func(variable *config.Block) *value.Value {
		given := w.Changed[variable.Name]
		if atHead := t.plans.heirOf(variable, w); given == nil && atHead != nil && w.Chose(atHead) {
			given = w.Plan.Inputs.Variable(atHead)
		}
		if given == nil {
			return own.Variable(variable)
		}
		return convert(t.plans.Index.Variable(variable).Type, given)
	}})
}

// heirOf returns a variable of base as head has it, under its own name or, with the same default, under a new one.
func (s *Plans) heirOf(old *config.Block, w *inputsearch.Counterexample) *config.Block {
	head := s.Head.Node.Module
	if same := head.ByAddress[old.Address]; same != nil {
		return same
	}
	for _, now := range head.Blocks {
		if now.Kind == config.Variable && w.Chose(now) && s.Base.Node.Module.ByAddress[now.Address] == nil &&
			now.Input.Type.Equals(old.Input.Type) && now.Input.Default.GoString() == old.Input.Default.GoString() {
			return now
		}
	}
	return nil
}

// fitsBase reports whether a caller of base can have some inputs: they leave each optional variable that the change adds to its default.
func (s *Plans) fitsBase(w *inputsearch.Counterexample) bool {
	for name := range w.Changed {
		variable := s.Head.Node.Module.ByAddress["var."+name]
		becomesIt := func(old *config.Block) bool { return old.Kind == config.Variable && s.heirOf(old, w) == variable }
		if variable.Value != nil && !slices.ContainsFunc(s.Base.Node.Module.Blocks, becomesIt) {
			return false
		}
	}
	return true
}

// Supposing returns the scenario of a caller who applied base with inputs that
// give a block of head an instance. It returns nil where none are found.
func (t *Environment) Supposing(block *plan.Block, allowance *budget.Allowance) *Scenario {
	if t.inBase() == nil {
		return nil
	}
	found, _ := t.Space().Find(inputsearch.Goal{Accept: t.plans.fitsBase, Probe: func(p *plan.Plan) (*plan.Vertex, value.FreeInput) {
		for _, same := range p.Top.Find(block.Path()) {
			if next := same.OpenInput(); next != nil {
				return nil, next
			} else if len(same.Expansion().Instances) > 0 && !same.Module.IsSample() {
				return &plan.Vertex{Block: same, Part: plan.KeysPart}, nil
			}
		}
		return nil, nil
	}}, allowance)
	if found == nil {
		return nil
	}
	scenario := &Scenario{Environment: t, Workspace: found.Workspace, Fresh: found.Plan, BaseFresh: t.BaseWith(found)}
	scenario.Base = t.plans.base.Apply(scenario.BaseFresh.Inputs)
	scenario.Head = t.plans.head.Over(scenario.Base.State(), found.Plan.Inputs)
	return scenario
}
