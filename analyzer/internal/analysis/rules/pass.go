package rules

import (
	"slices"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/analysis/pairing"
	"tfsteady/analyzer/internal/analysis/rootplan"
	"tfsteady/analyzer/internal/model/plan"
)

// Pass is one root under review. It is for one goroutine.
type Pass struct {
	*rootplan.Survey

	changes  map[*rootplan.Scenario]*pairing.Change
	changed  map[*rootplan.Scenario][]*plan.Instance
	misuses  *[]Misuse
	badMoves *[]*Result
	// found has the latest results of each rule that has run, and running is the rule that runs now.
	found   map[string][]*Result
	running string
}

// NewPass starts a review.
func NewPass(s *rootplan.Survey) *Pass {
	return &Pass{
		Survey: s, changed: map[*rootplan.Scenario][]*plan.Instance{},
		changes: map[*rootplan.Scenario]*pairing.Change{}, found: map[string][]*Result{},
	}
}

// Change returns what a scenario's plan does to what exists, or nil where nothing does.
func (p *Pass) Change(scenario *rootplan.Scenario) *pairing.Change {
	if p.changes[scenario] == nil && scenario.Head.Prior != nil {
		p.changes[scenario] = pairing.Compare(scenario.Judged(), scenario.Base)
	}
	return p.changes[scenario]
}

// Run applies the rules that are wanted, and returns the latest results of every rule that has run on the pass.
func (p *Pass) Run(wanted func(Rule) bool) []*Result {
	var results []*Result
	for _, rule := range All() {
		if wanted(rule) {
			p.found[rule.ID] = p.apply(rule)
		}
		results = append(results, p.found[rule.ID]...)
	}
	return results
}

func (p *Pass) apply(rule Rule) []*Result {
	p.running = rule.ID
	results := rule.Run(p)
	for i, result := range results {
		result = new(*result) // a rule may return what it has kept
		result.Rule, result.Root, result.FixKind = rule.ID, p.Head.Dir, rule.Fix
		result.Identity = rule.ID + " " + result.Identity
		if result.Level == "" || result.Level.AtLeast(rule.Level) {
			result.Level = rule.Level
		}
		if result.Environments == nil {
			result.Environments = p.everyEnvironment()
		}
		results[i] = result
	}
	return results
}

// Earlier returns copies of the results of the rules that are listed before the one that runs.
func (p *Pass) Earlier() []Result {
	var results []Result
	ids := finding.Rules()
	for _, id := range ids[:slices.Index(ids, p.running)] {
		for _, result := range p.found[id] {
			results = append(results, *result)
		}
	}
	return results
}

func (p *Pass) everyEnvironment() []finding.Environment {
	var all []finding.Environment
	for _, setting := range p.Settings {
		all = append(all, setting.Scenarios[0].Describe())
	}
	return all
}
