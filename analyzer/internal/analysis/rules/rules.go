// Package rules turns a survey of one root into findings. Each rule is one file and one value.
package rules

import (
	"github.com/hashicorp/hcl/v2"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/analysis/pairing"
	"tfsteady/analyzer/internal/analysis/rootplan"
	"tfsteady/analyzer/internal/model/plan"
)

// Rule is one kind of fault.
type Rule struct {
	ID  string
	Run func(*Pass) []*Result
}

// All lists the rules.
var All = []Rule{
	unknownKeys, invalidKeys, missingIndex, absentInstance, keyMismatch,
	indexShift, addressChange, badMove, positionalKeys, planContract,
}

// Pass is one root under review. It is for one goroutine.
type Pass struct {
	*rootplan.Survey

	changes  map[*rootplan.Scenario]*pairing.Change
	misuses  *[]Misuse
	badMoves *[]*Result
}

// NewPass starts a review.
func NewPass(s *rootplan.Survey) *Pass {
	return &Pass{Survey: s, changes: map[*rootplan.Scenario]*pairing.Change{}}
}

// Change returns what a scenario's plan does to what exists, or nil where nothing does.
func (p *Pass) Change(scenario *rootplan.Scenario) *pairing.Change {
	if p.changes[scenario] == nil && scenario.Head.Prior != nil {
		p.changes[scenario] = pairing.Compare(scenario.Head, scenario.Base)
	}
	return p.changes[scenario]
}

// Result is a finding with the evidence behind it, of which a fix is made.
type Result struct {
	finding.Finding
	// At is where the fault is, also where that is in a remote module.
	At hcl.Range
	// Identity is the same for one fault in any root, and wherever its lines move.
	Identity string
	// Hidden is set where Terraform stops at another error first.
	Hidden bool

	// Block is the block at stake. It is nil for a Misuse and for bad-move.
	Block *plan.Block
	// The evidence. Shifts and Renames have an entry for each scenario and module instance that shows the fault.
	Error   *rootplan.Error
	Misuse  *Misuse
	Shifts  []*pairing.Shift
	Renames []*pairing.Rename
	Latent  *pairing.Latent
}

// Run applies the rules that are enabled.
func (p *Pass) Run(enabled func(rule string) bool) []*Result {
	var results []*Result
	for _, rule := range All {
		if !enabled(rule.ID) {
			continue
		}
		for _, result := range rule.Run(p) {
			result.Rule, result.Root = rule.ID, p.Head.Dir
			result.Identity = rule.ID + " " + result.Identity
			if result.Environments == nil {
				result.Environments = p.everyEnvironment()
			}
			results = append(results, result)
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
