package rules

import (
	"slices"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/analysis/movecheck"
	"tfsteady/analyzer/internal/analysis/rootplan"
	"tfsteady/analyzer/internal/model/address"
)

var _ = define(Rule{ID: finding.BadMove, Level: finding.Failure, Run: func(p *Pass) []*Result {
	return slices.DeleteFunc(slices.Clone(p.rejectedMoves()), func(result *Result) bool { return len(result.Environments) == 0 })
}})

// rejectedMoves returns the moved and removed blocks that Terraform rejects at
// head. Those that the change does not bring have no environments.
func (p *Pass) rejectedMoves() []*Result {
	if p.badMoves != nil {
		return *p.badMoves
	}
	var results []*Result
	for _, scenario := range p.Scenarios() {
		rejections := movecheck.Check(scenario.Head)
		var stood []movecheck.Rejection
		if scenario.Base != nil && len(rejections) > 0 {
			stood = movecheck.Check(scenario.Base)
		}
		for _, rejection := range rejections {
			at := slices.IndexFunc(results, func(result *Result) bool { return result.At == rejection.At })
			if at < 0 {
				at, results = len(results), append(results, p.rejectionResult(scenario, rejection))
			}
			if !slices.ContainsFunc(stood, func(old movecheck.Rejection) bool { return old.Problem == rejection.Problem }) {
				results[at].Environments = append(results[at].Environments, scenario.Describe())
			}
		}
	}
	p.badMoves = &results
	return results
}

func (p *Pass) rejectionResult(scenario *rootplan.Scenario, rejection movecheck.Rejection) *Result {
	level := finding.Failure
	node := address.NodeAt(p.Head.Node, rejection.Module)
	if node.Unpinned || scenario.Setting.Environment.Guessed && rejection.NeedsInputs {
		level = finding.Warning
	}
	result := p.newResult(level, rejection.Module, rejection.At, rejection.Problem+`, so Terraform stops with "`+rejection.Summary+`".`)
	result.Address, result.Remedy = rejection.Address, rejection.Remedy
	result.Identity = node.Module.Dir + " " + rejection.Summary + " " + quote(node.Module, rejection.At)
	p.addCause(result, rejection.Module, rejection.Other, rejection.OtherNote)
	return result
}
