// Package inputsearch finds valid inputs under which a plan shows something.
//
// It starts with every input unknown, evaluates only what the goal needs, and
// chooses a value for the one input that evaluation is stuck on. A guard that
// is decided ends a branch. What it finds is replayed with every input set.
package inputsearch

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
	"tfsteady/analyzer/internal/model/refs"
)

// Space is the inputs that a root may be given.
type Space struct {
	// FilesOf, if set, gives the values with which a variable names a file in the repository.
	FilesOf func(*config.Block) []string

	program    *plan.Program
	fixed      plan.Inputs
	varies     func(*config.Block) bool
	isSecret   func(*value.Value) bool
	workspaces []*value.Value
	// baseline is the plan with the repository's own inputs.
	baseline *plan.Plan

	slots     map[*config.Block]*slot
	workspace *slot
	// current is the state whose open plan is being evaluated: start, outside a search.
	current    *state
	start      *state
	kept       int
	validating bool
	// lessons counts what was learned that changes made-up values.
	lessons int
	// heard has the variables of called modules whose validations were learned.
	heard []*config.Block
}

// NewSpace returns the inputs around those of baseline. The workspace is varied
// among the names given, of which the first is baseline's.
// No counterexample repeats a value that isSecret.
func NewSpace(baseline *plan.Plan, varies func(*config.Block) bool, isSecret func(*value.Value) bool, workspaces []string) *Space {
	s := &Space{program: baseline.Program, fixed: baseline.Inputs, varies: varies, isSecret: isSecret, baseline: baseline, slots: map[*config.Block]*slot{}}
	for _, name := range workspaces {
		s.workspaces = append(s.workspaces, value.StringOf(name))
	}
	if len(workspaces) > 1 {
		s.workspace = &slot{path: "terraform.workspace", target: value.TargetOf(cty.String, nil), current: s.workspaces[0], neverNull: true}
	}
	s.learnValidations()
	s.start = &state{space: s}
	s.current = s.start
	return s
}

// learnValidations lets each variable hear which values its validations list.
func (s *Space) learnValidations() {
	s.validating = true
	s.current = &state{space: s}
	top := s.current.openPlan().Top
	for _, declared := range top.Node.Module.Blocks {
		if declared.Kind == config.Variable && len(declared.Preconditions) > 0 {
			top.Block(declared).Faults(plan.PreconditionsPart)
		}
	}
	s.validating = false
}

// learnValidationOf does that for what is passed to a called module's variable, once it has refused a value.
// It reports whether that is news.
func (s *Space) learnValidationOf(variable *plan.Block) bool {
	if variable.Config.Kind != config.Variable || variable.Module.Call == nil || len(variable.Config.Preconditions) == 0 || slices.Contains(s.heard, variable.Config) {
		return false
	}
	looking := s.current
	s.current, s.heard = s.start, append(s.heard, variable.Config)
	for _, open := range s.Open().Top.Find(variable.Path()) {
		open.Faults(plan.PreconditionsPart)
	}
	s.current = looking
	return true
}

// Open returns the plan in which every input that may vary is unknown.
func (s *Space) Open() *plan.Plan { return s.start.openPlan() }

// slotOf returns nil for a variable that does not vary.
func (s *Space) slotOf(variable *config.Block) *slot {
	known, found := s.slots[variable]
	if found || !s.varies(variable) {
		return known
	}
	current, declared := s.fixed.Variable(variable), s.program.Index.Variable(variable)
	if current == nil {
		current = declared.Default
	}
	// Changing one part of a value means writing out the others.
	if current == nil || current.IsKnown() && (len(current.Items) == 0 || !s.isSecret(current)) {
		known = &slot{
			variable: variable, name: variable.Name, path: variable.Address,
			target: declared.Type, current: current, neverNull: !variable.Input.Nullable,
			tested: declared.Default != nil && declared.Default.Kind == value.Null || refs.Of(s.program.Root.Module).TestedForNull[variable],
		}
	}
	s.slots[variable] = known
	return known
}

// Counterexample is a full set of inputs with which a plan shows what a [Goal] looks for.
type Counterexample struct {
	// Plan is a first plan with them.
	Plan *plan.Plan
	// Changed has the variables that differ from the repository's own inputs, or that those leave unset.
	Changed map[string]*value.Value
	// Workspace is the one that the plan runs in.
	Workspace string

	state *state
}

// Chose reports whether the search chose a variable's value, be it the one that it had.
func (w *Counterexample) Chose(variable *config.Block) bool {
	for at := w.state; at.parent != nil; at = at.parent {
		if at.slot.variable == variable {
			return true
		}
	}
	return false
}

func (st *state) counterexample() *Counterexample {
	inputs := st.inputs(st.closed)
	w := &Counterexample{Plan: st.space.program.Fresh(inputs), Changed: map[string]*value.Value{}, Workspace: inputs.Workspace.Text, state: st}
	for at := st; at.parent != nil; at = at.parent {
		if variable := at.slot.variable; variable != nil && w.Changed[variable.Name] == nil {
			whole := st.space.slots[variable]
			if v := st.closed(whole); whole.current == nil || value.Equal(v, whole.current, true) != value.Yes {
				w.Changed[variable.Name] = whole.target.Brief(v)
			}
		}
	}
	for _, variable := range st.space.required() {
		whole := st.space.slots[variable]
		w.Changed[variable.Name] = whole.target.Brief(st.closed(whole))
	}
	return w
}

// required lists the variables that must be given for a plan to run at all.
func (s *Space) required() []*config.Block {
	var required []*config.Block
	for _, declared := range s.program.Root.Module.Blocks {
		if declared.Kind == config.Variable && declared.Input.Default == cty.NilVal {
			if whole := s.slotOf(declared); whole != nil && whole.current == nil {
				required = append(required, declared)
			}
		}
	}
	return required
}
