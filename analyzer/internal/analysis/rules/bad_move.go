package rules

import (
	"slices"
	"sync"

	"github.com/hashicorp/hcl/v2"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/analysis/movecheck"
	"tfsteady/analyzer/internal/analysis/rootplan"
	"tfsteady/analyzer/internal/lang/eval"
	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/plan"
	"tfsteady/internal/english"
)

var _ = define(Rule{ID: finding.BadMove, Level: finding.Failure, Searches: true, Run: func(p *Pass) []*Result {
	results := slices.DeleteFunc(slices.Clone(p.rejectedMoves()), func(result *Result) bool { return len(result.Environments) == 0 })
	return oneForEachCause(append(results, p.movesRejectedWithOtherInputs()...))
}})

// HasOldRejectedMove reports whether Terraform rejects a moved or removed block in base too.
func (p *Pass) HasOldRejectedMove() bool {
	return slices.ContainsFunc(p.rejectedMoves(), func(result *Result) bool { return len(result.Environments) == 0 })
}

// rejectedMoves returns the moved and removed blocks that Terraform rejects at
// head. Those that the change does not bring have no environments.
func (p *Pass) rejectedMoves() []*Result {
	if p.badMoves != nil {
		return *p.badMoves
	}
	var results []*Result
	byPlace := map[hcl.Range]*Result{}
	for _, scenario := range p.Scenarios() {
		rejections, existed := movecheck.Check(scenario.Head), map[string]bool{}
		if scenario.Base != nil && len(rejections) > 0 {
			for _, old := range movecheck.Check(scenario.Base) {
				existed[old.Problem] = true
			}
		}
		failsAnyway := sync.OnceValue(func() bool { return p.bringsAnotherFailure(scenario) })
		for _, rejection := range rejections {
			if byPlace[rejection.At] == nil {
				byPlace[rejection.At] = p.rejectionResult(scenario, rejection)
				results, byPlace[rejection.At].Hidden = append(results, byPlace[rejection.At]), true
			}
			result, isHidden := byPlace[rejection.At], rejection.After != nil && p.isNeverExpanded(rejection.After) && failsAnyway()
			if result.Hidden && !isHidden {
				result.Environments = nil
			}
			if result.Hidden = result.Hidden && isHidden; result.Hidden == isHidden && !existed[rejection.Problem] {
				result.Environments = WithEnvironments(result.Environments, scenario.Describe())
			}
		}
	}
	p.badMoves = &results
	return results
}

// isNeverExpanded reports whether another error keeps Terraform from a block's instances. It expands a block for all instances of its module at once.
func (p *Pass) isNeverExpanded(block *plan.Block) bool {
	return slices.ContainsFunc(block.Module.Plan.Top.Find(block.Path()), func(same *plan.Block) bool {
		return p.stopsBefore(same) || slices.ContainsFunc(same.Faults(plan.KeysPart), func(fault eval.Fault) bool { return fault.Sure() && fault.Matters() })
	})
}

// bringsAnotherFailure tells an error that is reported from one that base has too, as it does where its defaults are placeholders.
func (p *Pass) bringsAnotherFailure(scenario *rootplan.Scenario) bool {
	isFailure := func(e *rootplan.Error) bool { return e.Certainty == rootplan.Sure && !e.Hidden }
	return len(p.allMisuses()) > 0 || len(scenario.Judged().Protected()) > 0 ||
		slices.ContainsFunc(p.Errors(), isFailure) || slices.ContainsFunc(p.itemErrors(), isFailure)
}

func (p *Pass) rejectionResult(scenario *rootplan.Scenario, rejection movecheck.Rejection) *Result {
	level := finding.Failure
	node := address.NodeAt(p.Head.Node, rejection.Module)
	if node.Unpinned || scenario.Environment.Guessed && rejection.NeedsInputs {
		level = finding.Warning
	}
	result := p.newResult(level, rejection.Module, rejection.At, rejection.Problem+`, so Terraform stops with "`+rejection.Summary+`".`)
	result.Address, result.Remedy = rejection.Address, rejection.Remedy
	result.Identity = p.rejectionIdentity(rejection)
	p.addCause(result, rejection.Module, rejection.Other, rejection.OtherNote)
	return result
}

func (p *Pass) rejectionIdentity(rejection movecheck.Rejection) string {
	module := address.NodeAt(p.Head.Node, rejection.Module).Module
	return module.Dir + " " + rejection.Summary + " " + codeIdentity(module, rejection.At)
}

// oneForEachCause joins the results that one other block causes, as when many moves start at a block that is still declared.
func oneForEachCause(results []*Result) (joined []*Result) {
	type cause struct {
		finding.Cause
		level    finding.Level
		isHidden bool
	}
	first, others := map[cause]*Result{}, map[*Result]int{}
	for _, result := range results {
		if len(result.Causes) == 0 {
			joined = append(joined, result)
			continue
		}
		key := cause{result.Causes[0], result.Level, result.Hidden}
		kept := first[key]
		if kept == nil {
			first[key] = new(*result)
			joined = append(joined, first[key])
			continue
		}
		others[kept]++
		kept.Environments = WithEnvironments(kept.Environments, result.Environments...)
		if result.File == kept.File && result.Line > kept.Line && result.EndLine < kept.Line+widest {
			kept.EndLine = max(kept.EndLine, result.EndLine)
		}
	}
	for result, n := range others {
		result.Message += " The same holds for " + english.Count(n, "other moved block") + "."
	}
	return joined
}
