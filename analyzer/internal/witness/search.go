package witness

import (
	"slices"

	"tfsteady/analyzer/internal/config"
	"tfsteady/analyzer/internal/eval"
	"tfsteady/analyzer/internal/plan"
	"tfsteady/analyzer/internal/value"
)

// MostSteps is the number of states that one search may look at.
const MostSteps = 2000

// replayCost is the steps that a replay counts for, as it evaluates far more.
const replayCost = 40

// Goal is what a search looks for.
type Goal struct {
	// Probe returns the step of the plan that shows the goal. Failing that it
	// returns an input that could make it show, or nil where none can.
	Probe func(*plan.Plan) (*plan.Vertex, value.Hole)
	// Accept, if set, may turn a witness down, and the search goes on.
	Accept func(*Witness) bool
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
)

// Find returns the least change of inputs that it finds to show a goal, or nil.
func (s *Space) Find(goal Goal) (*Witness, Outcome) {
	// Searches in a row are often about one block, and share their first choices.
	if s.kept >= mostKept {
		s.kept, s.start.next = 0, nil
	}
	q := &search{Goal: goal, space: s}
	switch st := q.explore(s.start); {
	case st != nil:
		return q.minimise(st).witness(), Found
	case q.hidden:
		return nil, Hidden
	case q.steps > MostSteps:
		return nil, OutOfSteps
	}
	return nil, Absent
}

// Try returns a witness with the same changes as one from another space, or nil if they do not show the goal here.
func (s *Space) Try(goal Goal, like *Witness) *Witness {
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
	if s.workspace != nil {
		st = &state{space: s, parent: st, slot: s.workspace, option: option{constant: value.StringOf(like.Workspace)}}
	}
	if holds, _ := (&search{Goal: goal, space: s}).replay(st); !holds {
		return nil
	}
	return st.witness()
}

type search struct {
	Goal
	space *Space
	steps int
	// hidden is set once the goal was found behind another finding, and so waits for that one's fix.
	hidden bool
}

func (q *search) explore(st *state) *state {
	if q.steps++; q.steps > MostSteps {
		return nil
	}
	shown, next := q.Probe(st.openPlan())
	if shown != nil {
		lessons := q.space.lessons
		holds, hindrance := q.replay(st)
		if hindrance != nil {
			q.hidden = q.hidden || hindrance.reported
			if next = hindrance.holeIn(st.openPlan()); lessons != q.space.lessons {
				return q.explore(st)
			}
		}
		if holds {
			return st
		}
	}
	if next == nil {
		return nil
	}
	return q.branch(st, st.toChoose(next.(*hole).slot))
}

func (q *search) branch(st *state, s *slot) *state {
	if st.chosen(s) != nil {
		return nil
	}
	for _, o := range st.options(s) {
		child := st.with(s, o)
		if child.isRefused(s.variable) {
			continue
		}
		if found := q.explore(child); found != nil || q.steps > MostSteps {
			return found
		}
	}
	return nil
}

// isRefused reports whether a variable's validation already fails.
func (st *state) isRefused(variable *config.Block) bool {
	if variable == nil || len(variable.Preconditions) == 0 {
		return false
	}
	faults := st.openPlan().Top.Block(variable).Faults(plan.PreconditionsPart)
	return slices.ContainsFunc(faults, func(fault eval.Fault) bool { return fault.Sure() })
}

// replay reports whether the state, completed, makes a witness. If not, it
// returns the error that stands in the way, where one does.
func (q *search) replay(st *state) (bool, *obstacle) {
	w := st.witness()
	shown, _ := q.Probe(w.Plan)
	if shown == nil || st.repeatsAnItem() || q.Accept != nil && !q.Accept(w) {
		return false, nil
	}
	q.steps += replayCost
	hindrance := q.space.earlierError(*shown)
	if hindrance == nil {
		hindrance = refusal(w.Plan)
	}
	return hindrance == nil, hindrance
}

// minimise gives up each change that the witness does not need.
func (q *search) minimise(st *state) *state {
	changed := st.witness().Changed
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
	return st
}
