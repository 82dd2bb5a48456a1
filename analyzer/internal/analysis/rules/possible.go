package rules

import (
	"slices"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/analysis/rootplan"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
)

// This file has what index-shift and address-change share where the repository does not say which instances exist.

func (p *Pass) judgesPossible() bool {
	return p.Base != nil && len(p.States) == 0 && !p.Head.NeverApplied()
}

// possibleResults judges each scenario, and then a library for the callers that we cannot see.
// It leaves out the blocks that have a result already.
func (p *Pass) possibleResults(sure []*Result, judge func(scenario *rootplan.Scenario, isForCallers bool) []*Result) []*Result {
	isReported := map[*config.Block]bool{}
	for _, result := range sure {
		isReported[result.Block.Config] = true
	}
	var results gathered
	for _, scenario := range p.Scenarios() {
		if scenario.Base == nil {
			continue
		}
		for _, result := range judge(scenario, false) {
			if !isReported[result.Block.Config] {
				results.add(result, scenario)
			}
		}
	}
	if !p.Head.Library || p.Head.Example || p.AnyCaller() == nil {
		return results
	}
	for _, result := range results {
		isReported[result.Block.Config] = true
	}
	return append(results, slices.DeleteFunc(judge(p.AnyCaller(), true), func(result *Result) bool {
		wasReported := isReported[result.Block.Config]
		isReported[result.Block.Config] = true
		return wasReported
	})...)
}

// inEachSelection judges what has no result yet with each value that selects an entry of a map, or a file.
func (p *Pass) inEachSelection(earlier []*Result, judge judgeOfChange) []*Result {
	if !p.judgesPossible() {
		return nil
	}
	var results gathered
	for _, own := range p.Scenarios() {
		for _, scenario := range own.Selections() {
			if !scenario.Selection.IsApplied {
				continue
			}
			found := slices.DeleteFunc(judge(scenario), func(result *Result) bool {
				return slices.ContainsFunc(earlier, func(other *Result) bool { return other.Identity == result.Identity })
			})
			if len(found) == 0 || own.StopsPlans(scenario) {
				continue
			}
			name := nameItem(p.Secrets(), scenario.Selection.Value)
			if name == "" || scenario.Selection.IsSecret {
				name = "a certain value"
			}
			for _, result := range found {
				result.Message += " This happens where " + scenario.Selection.Selector + " is " + name + "; the repository does not say what it is."
				result.Level, result.HasNoFix = finding.Warning, true // another value may need other moved blocks
				results.add(result, scenario)
			}
		}
	}
	return results
}

// whyUndecided says in a sentence why the instances of a block are not listed.
func (p *Pass) whyUndecided(block *plan.Block) string {
	if block.IsUnread() {
		return "The module could not be read, so what it holds is not known."
	}
	if p.Head.Library {
		return "Which instances exist is up to the module's callers."
	}
	for block.Expansion().Decided() && block.Module.Call != nil {
		block = block.Module.Call.Block
	}
	if keys := block.Expansion().Open; keys != nil && len(keys.OutsideValues()) > 0 {
		if name := nameItem(p.Secrets(), keys.OutsideValues()[0]); name != "" {
			return "Which instances exist depends on " + name + ", which the repository does not hold."
		}
	}
	return "The repository does not say which instances exist."
}
