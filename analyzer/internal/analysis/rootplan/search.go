package rootplan

import (
	"fmt"
	"slices"
	"strings"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/analysis/inputsearch"
	"tfsteady/analyzer/internal/base/budget"
	"tfsteady/analyzer/internal/lang/eval"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/plan"
)

// search notes under settled what other environments need not search for again.
func (t *Environment) search(risk Site, settled map[siteKey]*inputsearch.Counterexample, allowance *budget.Allowance) *inputsearch.Counterexample {
	isAmple := allowance.IsAmple()
	found, outcome := t.Space().Find(t.goal(risk), allowance)
	if outcome != inputsearch.Absent {
		settled[risk.key()] = found
	}
	switch {
	case isLongShot(risk):
	case outcome == inputsearch.OutOfSteps:
		if skip := t.plans.giveUp(risk, "ran out of steps"); isAmple {
			t.plans.TooHard[skip] = risk.Block
		}
	case outcome == inputsearch.Unsatisfied:
		t.plans.giveUp(risk, "found no value that the validation of a required variable takes")
	}
	return found
}

// SearchForCallers runs some searches for what a library's callers might pass, and says so where they run out of steps.
// Each use has steps of its own, so that none depends on another.
func (s *Plans) SearchForCallers(searches func(*budget.Allowance)) {
	allowance := budget.ForCallers(s.SearchSteps)
	if searches(allowance); allowance.IsSpent() {
		s.noteSkip("the searches for what callers might pass to " + RootName(s.Head.Dir) + " ran out of steps, so some were not made")
	}
}

// risks returns the faults that other inputs might bring about.
func (t *Environment) risks(parts func(*plan.Block, plan.Part) bool) []Site {
	s, open := t.plans, t.OpenPlan()
	if open == nil {
		return nil
	}
	sites := sitesIn(open, t.searched(), true, func(block *plan.Block, part plan.Part) bool {
		return parts(block, part) && !s.LeavesToAnother(block.Module)
	})
	longShots := slices.DeleteFunc(slices.Clone(sites), func(risk Site) bool { return !isLongShot(risk) })
	return append(slices.DeleteFunc(sites, isLongShot), longShots...)
}

// isLongShot reports whether a risk is one that nearly all such code has, and that few inputs show if any do.
// It is searched last and briefly, and giving up on it is no news.
func isLongShot(risk Site) bool {
	return risk.Fault.Kind == eval.DuplicateKey || risk.Fault.IsNullInKeys() || risk.Fault.Kind == eval.InvalidKeys && risk.Part != plan.KeysPart
}

// LeavesToAnother reports whether a module instance is in the code that an example shows.
// That code's other inputs are tried where it is a root, or by its callers.
func (s *Plans) LeavesToAnother(module *plan.Module) bool {
	return s.Head.Example && module.Call != nil && !strings.HasPrefix(module.Node.Module.Dir, s.Head.Dir+"/")
}

func (t *Environment) isWorthSearching(risk Site, errors []*Error) bool {
	for _, known := range errors {
		isHere := func(environment finding.Environment) bool { return environment.Name == t.Name }
		if known.key() == risk.key() && !known.Hidden && (known.Certainty == Sure || slices.ContainsFunc(known.Environments, isHere)) {
			return false
		}
	}
	return true
}

// goal is inputs that make a risk an error at head, and not at base.
func (t *Environment) goal(risk Site) inputsearch.Goal {
	return inputsearch.Goal{
		Brief: isLongShot(risk),
		Probe: func(p *plan.Plan) (*plan.Vertex, value.FreeInput) {
			site, next := risk.in(p)
			if site == nil {
				return nil, next
			}
			return new(site.Vertex()), nil
		},
		Accept: func(w *inputsearch.Counterexample) bool {
			site, _ := risk.in(w.Plan)
			if site.Fault.Kind == eval.DuplicateKey && site.needsEqualInputs(w) {
				return false
			}
			return !t.predates(*site, w)
		},
	}
}

// Apart returns the site as [inputsearch.Counterexample.Apart] leaves it, or nil where the fault is gone.
func (s Site) Apart(w *inputsearch.Counterexample, text string) *Site {
	still, _ := s.in(w.Apart(text))
	return still
}

// needsEqualInputs reports whether a counterexample repeats a key only because some of its values are equal.
func (s Site) needsEqualInputs(w *inputsearch.Counterexample) bool {
	const mostKeys = 8
	for keys := []string{s.Fault.Key.Text}; len(keys) <= mostKeys; {
		still := s.Apart(w, strings.Join(keys, " "))
		if still == nil {
			return true
		} else if slices.Contains(keys, still.Fault.Key.Text) {
			return false
		}
		keys = append(keys, still.Fault.Key.Text)
	}
	return true
}

func (s *Plans) giveUp(risk Site, why string) finding.Skip {
	at := s.Place(risk.Block.Module.Path(), risk.Fault.Expr.Range())
	skip := finding.Skip{
		File: at.Filename, Line: at.Start.Line,
		Reason: fmt.Sprintf("the search for inputs that make %s fail %s", risk.Block.Path().Static(), why),
	}
	s.Skips = append(s.Skips, skip)
	return skip
}

func (s *Plans) giveUpAll() {
	s.SkippedSearches = true
	s.noteSkip("the searches for inputs that make " + RootName(s.Head.Dir) + " fail ran out of steps, so some were not made")
}

func (s *Plans) noteSkip(reason string) {
	if skip := (finding.Skip{File: s.Head.Dir, Reason: reason}); !slices.Contains(s.Skips, skip) {
		s.Skips = append(s.Skips, skip)
	}
}
