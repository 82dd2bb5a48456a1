package rules

import (
	"maps"
	"slices"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/analysis/pairing"
	"tfsteady/analyzer/internal/analysis/rootplan"
	"tfsteady/analyzer/internal/model/plan"
	"tfsteady/analyzer/internal/repo/settings"
)

// Pass is one root under review. It is for one goroutine.
type Pass struct {
	*rootplan.Plans

	settings *settings.Settings
	// errors gives those that the rules judge.
	errors func() []*rootplan.Error
	// isSearched is set once other inputs may be tried.
	isSearched bool
	changes    map[*rootplan.Scenario]*pairing.Change
	changed    map[*rootplan.Scenario][]*plan.Instance
	misuses    *[]Misuse
	badMoves   *[]*Result
	// found has the latest results of each rule that has run, and running is the rule that runs now.
	found   map[string][]*Result
	running string
}

// NewPass starts a review.
func NewPass(s *rootplan.Plans, set *settings.Settings) *Pass {
	return &Pass{
		Plans: s, settings: set, errors: s.Errors, changed: map[*rootplan.Scenario][]*plan.Instance{},
		changes: map[*rootplan.Scenario]*pairing.Change{}, found: map[string][]*Result{},
	}
}

// Searched tries other inputs and older versions, and returns a pass that judges their errors too.
// It has the results of p so far.
func (p *Pass) Searched() *Pass {
	searched, errors := *p, p.SearchedErrors()
	searched.errors, searched.found = func() []*rootplan.Error { return errors }, maps.Clone(p.found)
	searched.isSearched = true
	return &searched
}

// Change returns what a scenario's plan does to what exists, or nil where nothing does.
func (p *Pass) Change(scenario *rootplan.Scenario) *pairing.Change {
	if p.changes[scenario] == nil && scenario.Head.Prior != nil {
		p.changes[scenario] = pairing.Compare(scenario.Judged(), scenario.Base)
	}
	return p.changes[scenario]
}

// Trim frees what only the comparison with base needs, for a pass that waits for its search.
func (p *Pass) Trim() {
	clear(p.changes)
	p.ForgetCallers()
}

// IsAdvice reports whether a rule gives only notices, also under the settings.
func (p *Pass) IsAdvice(rule Rule) bool {
	return rule.Level == finding.Notice && p.settings.Level(rule.ID, rule.Level) == finding.Notice
}

// Run applies the rules that are on and wanted, and returns [Pass.Results].
func (p *Pass) Run(wanted func(Rule) bool) []*Result {
	for _, rule := range All() {
		if p.settings.Enabled(rule.ID) && wanted(rule) {
			p.found[rule.ID] = p.apply(rule)
		}
	}
	return p.Results()
}

// Results returns the latest results of every rule that has run on the pass.
func (p *Pass) Results() (results []*Result) {
	for _, id := range finding.Rules() {
		results = append(results, p.found[id]...)
	}
	return results
}

// RunAcross is Run for the rules that compare roots, given what all the roots lose.
func (p *Pass) RunAcross(departures *pairing.Departures) []*Result {
	for _, rule := range All() {
		if p.settings.Enabled(rule.ID) && rule.RunAcross != nil {
			rule.Run = func(p *Pass) []*Result { return rule.RunAcross(p, departures) }
			p.found[rule.ID] = p.apply(rule)
		}
	}
	return p.Results()
}

func (p *Pass) apply(rule Rule) []*Result {
	p.running = rule.ID
	results := rule.Run(p)
	for i, result := range results {
		result = new(*result) // a rule may return what it has kept
		result.Rule, result.Root, result.FixKind = rule.ID, p.Head.Dir, rule.Fix
		if result.HasNoFix {
			result.FixKind = NoFix
		}
		result.Identity = rule.ID + " " + result.Identity
		if result.Level == "" || result.Level.AtLeast(rule.Level) {
			result.Level = rule.Level
		}
		result.Shown = p.settings.Level(rule.ID, result.Level)
		if result.Environments == nil {
			result.Environments = p.everyEnvironment()
		}
		results[i] = result
	}
	return results
}

// Earlier returns copies of the results of the rules that are listed before the one that runs, so that it
// need not say the same again. It leaves out those below a level that the settings give this rule.
func (p *Pass) Earlier() []Result {
	var results []Result
	ids, least := finding.Rules(), p.settings.Level(p.running, finding.Notice)
	for _, id := range ids[:slices.Index(ids, p.running)] {
		for _, result := range p.found[id] {
			if result.Shown.AtLeast(least) {
				results = append(results, *result)
			}
		}
	}
	return results
}

func (p *Pass) everyEnvironment() []finding.Environment {
	var all []finding.Environment
	for _, environment := range p.Environments {
		all = append(all, environment.Scenarios[0].Describe())
	}
	return all
}
