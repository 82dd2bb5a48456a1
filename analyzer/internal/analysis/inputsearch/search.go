package inputsearch

import (
	"slices"

	"tfsteady/analyzer/internal/base/budget"
	"tfsteady/analyzer/internal/lang/eval"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
)

// stateCost is the steps that setting up a plan counts for.
const stateCost = 20

// Goal is what a search looks for.
type Goal struct {
	// Probe returns the step of the plan that shows the goal. Failing that it
	// returns an input that could make it show, or nil where none can.
	Probe func(*plan.Plan) (*plan.Vertex, value.FreeInput)
	// Accept, if set, may turn a counterexample down, and the search goes on.
	Accept func(*Counterexample) bool
	// Brief is set for a goal that is seldom there, and gets few steps.
	Brief bool
}

// Outcome is how a search ends.
type Outcome uint8

// The outcomes.
const (
	Absent Outcome = iota
	Found
	// Hidden means that the goal showed only behind an error that has its own finding.
	Hidden
	OutOfSteps
	// Unsatisfied means that the goal showed, and no value was found for a required variable that its validation takes.
	Unsatisfied
)

// Find returns the least change of inputs that it finds to show a goal, or nil.
func (s *Space) Find(goal Goal, allowance *budget.Allowance) (*Counterexample, Outcome) {
	if allowance.IsSpent() {
		return nil, OutOfSteps
	}
	// Searches in a row are often about one block, and share their first choices.
	if s.kept >= mostKept {
		s.Forget()
	}
	before := s.program.Context.Budget.Spent()
	limit, end := allowance.Next(goal.Brief)
	q := &search{Goal: goal, space: s, limit: before + limit, end: before + end}
	if st := q.run(); st != nil {
		return q.minimise(st).counterexample(), Found
	}
	switch allowance.Spend(s.program.Context.Budget.Spent() - before); {
	case q.hidden:
		return nil, Hidden
	case len(q.waiting) > 0:
		return nil, OutOfSteps
	case q.unsatisfied:
		return nil, Unsatisfied
	}
	return nil, Absent
}

// Forget frees the plans that are kept for later searches.
func (s *Space) Forget() { s.kept, s.start.next = 0, nil }

// Try returns a counterexample with the same changes as one from another space, or nil if they do not show the goal here.
func (s *Space) Try(goal Goal, like *Counterexample) *Counterexample {
	st := s.start
	for _, declared := range s.program.Root.Module.Blocks {
		if given := like.Changed[declared.Name]; given != nil && declared.Kind == config.Variable && like.Chose(declared) {
			whole := s.slotOf(declared)
			if whole == nil {
				return nil
			}
			st = &state{space: s, parent: st, slot: whole, option: option{constant: whole.typed(given)}}
		}
	}
	return s.tryState(goal, st, like.Workspace)
}

// TryValue is Try with one variable's value for the changes.
func (s *Space) TryValue(goal Goal, variable *config.Block, v *value.Value, workspace string) *Counterexample {
	whole := s.slotOf(variable)
	if whole == nil {
		return nil
	}
	return s.tryState(goal, &state{space: s, parent: s.start, slot: whole, option: option{constant: v}}, workspace)
}

func (s *Space) tryState(goal Goal, st *state, workspace string) *Counterexample {
	if s.workspace != nil {
		st = &state{space: s, parent: st, slot: s.workspace, option: option{constant: value.StringOf(workspace)}}
	}
	if holds, _ := (&search{Goal: goal, space: s}).replay(st); !holds {
		return nil
	}
	return st.counterexample()
}

type search struct {
	Goal
	space *Space
	// limit is the step after which no waiting state is taken up, and end that at which the search is cut off.
	limit, end int
	// waiting has the states to look at, those with the fewest changes first.
	waiting []*state
	// hidden is set once the goal was found behind another finding, and so waits for that one's fix.
	hidden      bool
	unsatisfied bool
}

// run follows each waiting state's first options to their end, and puts the other options behind it.
func (q *search) run() *state {
	steps := q.space.program.Context.Budget
	for q.waiting = []*state{q.space.start}; len(q.waiting) > 0 && steps.Spent() <= q.limit; {
		st := q.waiting[0]
		for q.waiting[0], q.waiting = nil, q.waiting[1:]; st != nil; {
			if steps.Spend(stateCost); steps.Spent() > q.end {
				q.waiting = append(q.waiting, st)
				return nil
			}
			holds, next := q.look(st)
			if st.release(); holds {
				return st
			}
			st = q.branch(st, next)
		}
	}
	return nil
}

// look reports whether a state makes a counterexample. If not, it returns the input to choose next, or nil at a dead end.
func (q *search) look(st *state) (bool, value.FreeInput) {
	q.space.current = st
	defer func() { q.space.current = q.space.start }()
	if st.isRefused() {
		return false, nil
	}
	shown, next := q.Probe(st.openPlan())
	if shown == nil {
		return false, next
	}
	for {
		lessons := q.space.lessons
		holds, hindrance := q.replay(st)
		if hindrance == nil {
			return holds, nil
		}
		q.hidden = q.hidden || hindrance.reported
		if whole := q.space.slots[hindrance.block.Config]; whole != nil && whole.current == nil && st.chosen(whole) == nil {
			q.unsatisfied = q.unsatisfied || hindrance.block.Module.Call == nil
		}
		if q.space.learnValidationOf(hindrance.block) {
			q.waiting = append(q.waiting, q.space.start) // what is chosen already has new options
		}
		if next = hindrance.freeInputIn(st.openPlan()); lessons == q.space.lessons {
			return false, next
		}
	}
}

func (q *search) branch(st *state, next value.FreeInput) *state {
	if next == nil {
		return nil
	}
	wanted := next.(*freeInput)
	s := st.toChoose(wanted.slot)
	if st.chosen(s) != nil {
		return nil
	}
	options := st.options(s)
	if wanted.isInFileName {
		options = slices.DeleteFunc(options, s.isMadeUpName)
	}
	for _, o := range options[1:] {
		q.waiting = append(q.waiting, st.with(s, o))
	}
	return st.with(s, options[0])
}

// isRefused reports whether the latest choice makes its variable's validation fail.
func (st *state) isRefused() bool {
	if st.parent == nil || st.slot.variable == nil || len(st.slot.variable.Preconditions) == 0 {
		return false
	}
	faults := st.openPlan().Top.Block(st.slot.variable).Faults(plan.PreconditionsPart)
	return slices.ContainsFunc(faults, func(fault eval.Fault) bool { return fault.Sure() })
}

// replay reports whether the state, completed, makes a counterexample. If not, it
// returns the error that stands in the way, where one does.
func (q *search) replay(st *state) (bool, *obstacle) {
	w := st.counterexample()
	shown, _ := q.Probe(w.Plan)
	if shown == nil || st.repeatsAnItem() || q.Accept != nil && !q.Accept(w) {
		return false, nil
	}
	hindrance := q.space.earlierError(*shown)
	if hindrance == nil {
		hindrance = refusal(w.Plan, func(*plan.Block) bool { return true })
	}
	return hindrance == nil, hindrance
}

// minimise gives up each change that the counterexample does not need.
func (q *search) minimise(st *state) *state {
	changed := st.counterexample().Changed
	var tried []*config.Block
	for at := st; at.parent != nil; at = at.parent {
		variable := at.slot.variable
		if slices.Contains(tried, variable) || variable != nil && changed[variable.Name] == nil {
			continue
		}
		tried = append(tried, variable)
		smaller := st.without(variable)
		if holds, _ := q.replay(smaller); holds {
			st = smaller
		}
	}
	return st.detached()
}
