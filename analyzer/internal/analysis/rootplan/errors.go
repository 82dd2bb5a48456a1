package rootplan

import (
	"cmp"
	"slices"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/analysis/edits"
	"tfsteady/analyzer/internal/analysis/inputsearch"
	"tfsteady/analyzer/internal/base/budget"
	"tfsteady/analyzer/internal/base/engine"
	"tfsteady/analyzer/internal/lang/eval"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/config"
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

// ownErrors is what the repository's own inputs show.
type ownErrors struct {
	// planned are the errors of the plans, and all adds those of the validation.
	planned, all []*Error
	// keysDiffer is set where an older version would make other keys.
	keysDiffer bool
}

// Errors returns the errors about instances that the repository's own inputs show.
func (s *Plans) Errors() []*Error { return s.ownErrors().all }

func (s *Plans) ownErrors() *ownErrors {
	if s.own != nil {
		return s.own
	}
	own := &ownErrors{}
	if s.older != nil {
		// The keys go first, as what the rest leans on seldom calls for a second plan.
		for _, scenario := range s.Scenarios() {
			sitesIn(scenario.Fresh, scenario.Environment.judged(), false, onlyKeys)
		}
		own.keysDiffer = s.older.Unknowns
	}
	own.planned = s.withOwnInputs(s.Focus.limit(everyPart))
	own.all = s.withInvalid(copies(own.planned))
	s.own = own
	return own
}

// SearchedErrors is Errors with those that other inputs or older versions show. It is the costly part of a review.
func (s *Plans) SearchedErrors() []*Error {
	if s.searched == nil {
		own := s.ownErrors()
		found := s.withInvalid(s.withOtherInputs(copies(own.planned), s.Focus.limit(everyPart), s.Focus.hasSite))
		s.searched = new(s.withOlder(found, own.keysDiffer))
	}
	return *s.searched
}

// copies is for a step that edits errors in place.
func copies(errors []*Error) (copied []*Error) {
	for _, e := range errors {
		copied = append(copied, new(*e))
	}
	return copied
}

func everyPart(*plan.Block, plan.Part) bool { return true }

func onlyKeys(_ *plan.Block, part plan.Part) bool { return part.Name == plan.KeysPart }

// leansOnState reports whether a part can fail in a new workspace alone: keys on what is unknown, and triggers on what does not exist.
func leansOnState(_ *plan.Block, part plan.Part) bool {
	return part.Name == plan.KeysPart || part.Name == config.ReplaceTriggeredByPart
}

// withOtherInputs adds the errors that other inputs show.
func (s *Plans) withOtherInputs(errors []*Error, parts func(*plan.Block, plan.Part) bool, worthSearching func(Site) bool) []*Error {
	var open [][]Site
	for _, environment := range s.Environments {
		open = append(open, environment.risks(parts))
	}
	allowance := budget.ForErrors(s.SearchSteps)
	settled := map[siteKey]*inputsearch.Counterexample{}
	for i, environment := range s.Environments {
		for _, risk := range open[i] {
			if !worthSearching(risk) || !environment.isWorthSearching(risk, errors) {
				continue
			}
			found, isSettled := settled[risk.key()]
			switch {
			case found != nil:
				found = environment.Space().Try(environment.goal(risk), found)
			case isSettled:
			case allowance.IsSpent() && isLongShot(risk):
			case allowance.IsSpent():
				s.giveUpAll()
			default:
				found = environment.search(risk, settled, allowance)
			}
			if found != nil {
				site, _ := risk.in(found.Plan)
				environment.add(&errors, &Error{Site: *site, Certainty: Possible, Counterexample: found}, found.Workspace)
			}
		}
		if environment.space != nil {
			environment.space.Forget()
		}
	}
	return errors
}

// withOwnInputs returns the errors that the plans with the repository's own inputs show.
func (s *Plans) withOwnInputs(parts func(*plan.Block, plan.Part) bool) (errors []*Error) {
	for _, scenario := range s.Scenarios() {
		t := scenario.Environment
		t.gatherShown(&errors, scenario, aboutInstances(parts))
		if scenario.Head == scenario.Fresh {
			continue
		}
		for _, site := range sitesIn(scenario.Fresh, t.judged(), false, leansOnState) {
			if now, _ := site.in(scenario.Head); now == nil && !site.existedIn(scenario.BaseFresh, s) {
				t.add(&errors, &Error{Site: site, Certainty: Possible, FirstApply: true, Hidden: isHidden(site)}, scenario.Workspace)
			}
		}
	}
	return errors
}

// OwnErrors returns the errors of another kind that the change brings with the repository's own inputs.
func (s *Plans) OwnErrors(sought Sought) (found []*Error) {
	isInvalid := slices.ContainsFunc(s.Errors(), func(e *Error) bool { return e.Always })
	sought.Parts = s.Focus.limit(sought.Parts)
	for _, scenario := range s.Scenarios() {
		scenario.Environment.gatherShown(&found, scenario, sought)
	}
	for _, e := range found {
		e.Hidden = e.Hidden || isInvalid
	}
	return found
}

func (t *Environment) gatherShown(found *[]*Error, scenario *Scenario, sought Sought) {
	sought.ifAny = true
	for _, site := range sought.in(scenario.Head, t.judged(), false) {
		if site.Fault.IfAny != nil && !t.holdsForAnyItem(site) {
			continue
		}
		// A root whose defaults cannot plan is given other values, but a library's defaults are meant to be used.
		isDefault := site.Fault.IsNullInKeys() && !t.holdsWithoutPlaceholders(site)
		if isDefault && (!t.plans.Head.Library || t.plans.Head.Example) {
			continue
		}
		certainty := Possible
		if !isDefault && site.Fault.IfAny == nil && t.failsEverywhere(site) {
			certainty = Sure
		}
		if !site.existedIn(scenario.Base, t.plans) || certainty == Sure && !t.existedEverywhere(site) {
			if certainty == Sure && scenario.runsWithOtherValues() && !t.holdsWithoutDefaults(site) {
				certainty = Possible
			}
			t.add(found, &Error{Site: site, Certainty: certainty, Hidden: isHidden(site)}, scenario.Workspace)
		}
	}
}

// holdsForAnyItem reports whether a fault that needs an item from outside the repository is worth a warning. What switches
// a block off, or empties a value, may well empty that collection too. So the fault must not rest on that, or on any variable.
func (t *Environment) holdsForAnyItem(site Site) bool {
	fault := site.Fault
	if fault.Kind == eval.UnknownKeys {
		return true
	}
	if source := site.Source(); source != nil && source.Expansion().Decided() && len(source.Expansion().Instances) == 0 {
		return false
	} else if fault.Matters() && fault.IfAny.IsUpToVariables() { // a search finds inputs that show it
		return false
	}
	inputs := site.Block.Module.Plan.Inputs
	inputs.Variable = t.plans.unset
	same, _ := site.in(t.plans.head.Fresh(inputs))
	return same != nil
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

// runsWithOtherValues reports whether real runs replace some defaults, and we cannot tell which: they get values
// from outside the repository, and with the defaults base has an error already, which the change leaves.
func (c *Scenario) runsWithOtherValues() bool {
	if c.isOverridden == nil {
		t := c.Environment
		isLeftToTheRun := func(block *config.Block) bool {
			return block.Kind == config.Variable && block.Value == nil && c.Fresh.Inputs.Variable(block) == nil
		}
		isOld := func(site Site) bool {
			return !site.Fault.IsNullInKeys() && site.existedIn(c.Base, t.plans) && !t.holdsWithoutDefaults(site)
		}
		c.isOverridden = new(c.Base != nil && !t.plans.Head.Library && slices.ContainsFunc(t.plans.Head.Node.Module.Blocks, isLeftToTheRun) &&
			slices.ContainsFunc(sitesIn(c.Head, edits.Everything, false, everyPart), isOld))
	}
	return *c.isOverridden
}

// RestsOnDefault reports whether the error needs the default of one of the root's variables.
func (e *Error) RestsOnDefault() bool { return !e.Environment.holdsWithoutDefaults(e.Site) }

func (t *Environment) holdsWithoutDefaults(site Site) bool {
	own := site.Block.Module.Plan.Inputs
	inputs := own
	inputs.Variable = func(variable *config.Block) *value.Value {
		return cmp.Or(own.Variable(variable), t.plans.unset(variable))
	}
	same, _ := site.in(t.plans.head.Fresh(inputs))
	return same != nil
}

func (t *Environment) existedEverywhere(site Site) bool {
	return !slices.ContainsFunc(t.Scenarios, func(scenario *Scenario) bool { return !site.existedIn(scenario.Base, t.plans) })
}

// failsSooner reports whether keys that may be unknown have a sure error in the environment, which no fix for the unknown would mend.
func (t *Environment) failsSooner(site Site, found []*Error) bool {
	isHere := func(environment finding.Environment) bool { return environment.Name == t.Name }
	return site.Fault.Kind == eval.UnknownKeys && slices.ContainsFunc(found, func(other *Error) bool {
		return other.Certainty == Sure && !other.Hidden && other.Part == site.Part && other.Fault.Kind != eval.UnknownKeys &&
			other.key().address == site.key().address && slices.ContainsFunc(other.Environments, isHere)
	})
}

// add records an error. Of two at one site it keeps the worse, with the environments of both.
func (t *Environment) add(found *[]*Error, e *Error, workspace string) {
	s := t.plans
	if e.Certainty != Sure && (s.FollowsUnreadInBase(e.Vertex()) || t.failsSooner(e.Site, *found)) {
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
