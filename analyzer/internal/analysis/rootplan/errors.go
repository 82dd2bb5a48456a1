package rootplan

import (
	"slices"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/analysis/inputsearch"
	"tfsteady/analyzer/internal/base/budget"
	"tfsteady/analyzer/internal/base/engine"
	"tfsteady/analyzer/internal/model/plan"
)

// Certainty says whether the plan of the change will show an error. What to make of that is up to the rules.
type Certainty uint8

// The certainties, in rising order.
const (
	// Former is for an error that only older versions give.
	Former Certainty = iota
	// Possible needs other inputs, a new workspace, or a module that is not pinned to stay as it is.
	Possible
	// Sure holds with the repository's own inputs, or with any.
	Sure
)

// Error is an error that Terraform gives, and that the change brings.
type Error struct {
	Site
	Certainty Certainty
	// Environments has those that show it. The first does so with Counterexample, if there is one.
	Environments   []finding.Environment
	Environment    *Environment
	Counterexample *inputsearch.Counterexample
	// FirstApply is set where only a new workspace shows it.
	FirstApply bool
	// Always is set where Terraform gives it before it plans, whatever the inputs are.
	Always bool
	// Hidden is set where Terraform stops at another error first.
	Hidden bool
	// UpTo is set where only versions up to this one show it.
	UpTo *engine.Engine
}

// Errors returns the errors about instances that the repository's own inputs show
// and, once [Plans.Search] has run, those that other inputs or older versions do.
func (s *Plans) Errors() []*Error {
	if s.hasErrors {
		return s.errors
	}
	s.hasErrors = true
	if s.older != nil {
		// The keys go first, so that only what they lean on is noted by now.
		for _, scenario := range s.Scenarios() {
			sitesIn(scenario.Fresh, scenario.Environment.judged(), false, onlyKeys)
		}
		s.keysDiffer = s.older.Unknowns
	}
	for _, environment := range s.Environments {
		environment.gatherOwn(s.Focus.hasPart)
	}
	// Later steps edit the errors in place, and results keep these.
	for _, e := range s.errors {
		s.own = append(s.own, new(*e))
	}
	s.gatherInvalid()
	return s.errors
}

// Search tries other inputs and older versions. It is the costly part of a review, and is done once.
func (s *Plans) Search() {
	s.Errors()
	s.errors = s.own
	s.gatherOther(s.Focus.hasPart, s.Focus.hasSite)
	s.gatherInvalid()
	if s.older != nil {
		s.gatherOlder(s.keysDiffer, s.older)
	}
}

func everyPart(*plan.Block, plan.Part) bool { return true }

func onlyKeys(_ *plan.Block, part plan.Part) bool { return part.Name == plan.KeysPart }

// gatherOther adds the errors that other inputs show.
func (s *Plans) gatherOther(parts func(*plan.Block, plan.Part) bool, worthSearching func(Site) bool) {
	var open [][]Site
	for _, environment := range s.Environments {
		open = append(open, environment.risks(parts))
	}
	defer s.pauseOlder()()
	allowance := budget.ForErrors(s.SearchSteps)
	settled := map[siteKey]*inputsearch.Counterexample{}
	for i, environment := range s.Environments {
		for _, risk := range open[i] {
			if !worthSearching(risk) || !environment.isWorthSearching(risk) {
				continue
			}
			found, isSettled := settled[risk.key()]
			switch {
			case found != nil:
				environment.confirm(risk, environment.Space().Try(environment.goal(risk), found))
			case isSettled:
			case allowance.IsSpent() && isLongShot(risk):
			case allowance.IsSpent():
				s.giveUpAll()
			default:
				environment.search(risk, settled, allowance)
			}
		}
		if environment.space != nil {
			environment.space.Forget()
		}
	}
}

// gatherOwn adds the errors that the repository's own inputs show.
func (t *Environment) gatherOwn(parts func(*plan.Block, plan.Part) bool) {
	for _, scenario := range t.Scenarios {
		t.gatherShown(&t.plans.errors, scenario, aboutInstances(parts))
		if scenario.Head == scenario.Fresh {
			continue
		}
		// Only what is unknown differs between the two plans, and only keys can fail on that.
		for _, site := range sitesIn(scenario.Fresh, t.judged(), false, onlyKeys) {
			if now, _ := site.in(scenario.Head); now == nil && !site.existedIn(scenario.BaseFresh) {
				t.add(&t.plans.errors, &Error{Site: site, Certainty: Possible, FirstApply: true, Hidden: isHidden(site)}, scenario.Workspace)
			}
		}
	}
}

// OwnErrors returns the errors of another kind that the change brings with the repository's own inputs.
func (s *Plans) OwnErrors(sought Sought) (found []*Error) {
	s.Errors()
	parts := sought.Parts
	sought.Parts = func(block *plan.Block, part plan.Part) bool {
		return parts(block, part) && s.Focus.hasPart(block, part)
	}
	for _, scenario := range s.Scenarios() {
		scenario.Environment.gatherShown(&found, scenario, sought)
	}
	for _, e := range found {
		e.Hidden = e.Hidden || slices.ContainsFunc(s.errors, func(other *Error) bool { return other.Always })
	}
	return found
}

func (t *Environment) gatherShown(found *[]*Error, scenario *Scenario, sought Sought) {
	for _, site := range sought.in(scenario.Head, t.judged(), false) {
		certainty := Possible
		if t.failsEverywhere(site) {
			certainty = Sure
		}
		if !site.existedIn(scenario.Base) || certainty == Sure && !t.existedEverywhere(site) {
			t.add(found, &Error{Site: site, Certainty: certainty, Hidden: isHidden(site)}, scenario.Workspace)
		}
	}
}

func (t *Environment) failsEverywhere(site Site) bool {
	for _, scenario := range t.Scenarios {
		if same, _ := site.in(scenario.Head); same == nil && !site.isOutOfReach(scenario.Head) {
			return false
		}
	}
	if !t.Guessed {
		return true
	}
	// Files that may belong to another root prove nothing, so the fault must hold without them.
	unpaired := t.Scenarios[0].Fresh.Inputs
	unpaired.Variable = t.plans.unset
	same, _ := site.in(t.plans.head.Fresh(unpaired))
	return same != nil
}

func (t *Environment) existedEverywhere(site Site) bool {
	return !slices.ContainsFunc(t.Scenarios, func(scenario *Scenario) bool { return !site.existedIn(scenario.Base) })
}

// add records an error. Of two at one site it keeps the worse, with the environments of both.
func (t *Environment) add(found *[]*Error, e *Error, workspace string) {
	s := t.plans
	if e.Certainty != Sure && s.FollowsUnreadInBase(e.Vertex()) {
		return
	}
	e.Environment, e.Environments = t, []finding.Environment{t.Describe(workspace)}
	for node := e.Block.Module; node.Call != nil && e.Certainty == Sure; node = node.Call.Block.Module {
		if node.Node.Unpinned {
			e.Certainty = Possible
		}
	}
	known := *found
	at := slices.IndexFunc(known, func(other *Error) bool { return other.key() == e.key() })
	if at < 0 {
		*found = append(known, e)
		return
	}
	kept, other := known[at], e
	if e.Always && !kept.Always {
		// A plan that shows the same fault knows more about it, which a fix can use.
		e.Site, e.Environment, e.Counterexample, known[at] = kept.Site, kept.Environment, kept.Counterexample, e
		return
	}
	if kept.Hidden && !e.Hidden || kept.Hidden == e.Hidden && kept.Certainty < e.Certainty {
		kept, other = e, kept
	}
	if other.Certainty == kept.Certainty && other.Hidden == kept.Hidden {
		kept.Environments = append(kept.Environments, other.Environments...)
	}
	known[at] = kept
}
