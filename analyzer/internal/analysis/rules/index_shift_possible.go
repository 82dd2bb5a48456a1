package rules

import (
	"cmp"
	"slices"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/analysis/pairing"
	"tfsteady/analyzer/internal/analysis/rootplan"
	"tfsteady/analyzer/internal/model/plan"
)

// This file has the part of index-shift that is about instances which the repository cannot show.

func (p *Pass) possibleShifts(sure []*Result) []*Result {
	if !p.judgesPossible() {
		return nil
	}
	return p.possibleResults(sure, func(scenario *rootplan.Scenario, _ bool) (results []*Result) {
		for _, shift := range p.Change(scenario).PossibleShifts(scenario.Reaches) {
			results = append(results, p.possibleShiftResult(scenario, shift))
		}
		return results
	})
}

func (p *Pass) possibleShiftResult(scenario *rootplan.Scenario, shift *pairing.PossibleShift) *Result {
	block := shift.Block
	secrets := p.Secrets(slices.Concat(pairing.InstancesIn(shift.Slots), block.Expansion().Evaluated()[:1])...)
	direction := "lower"
	if shift.IsLater {
		direction = "higher"
	}
	var reason string
	switch {
	case shift.Follows != nil:
		reason = "they follow those of " + shift.Follows.Path().Static() + ", whose items move to other indexes"
	case shift.Run.Over != nil:
		reason = "the items of " + cmp.Or(nameItem(secrets, shift.Run.Over), "a list from outside the repository") + " move to " + direction + " indexes"
	default:
		reason = cmp.Or(nameItem(secrets, shift.Run.Item), "an item") + " moves to a " + direction + " index"
	}
	doubt := p.whyUndecided(block)
	if block.IsResource() && block.Expansion().Decided() && !block.Module.IsSample() {
		doubt = "That holds unless a list from outside the repository is empty."
	}
	result := p.blockResult(finding.Warning, block, "Terraform will rewrite or replace instances of "+block.Path().Static()+", because "+reason+". "+doubt)
	result.HasNoFix, result.Remedy, result.Finding.Shifts = true, keepTheOrder(block), shiftRows(secrets, shift.Slots, nil)
	p.addEdits(result, scenario.Environment, plan.Vertex{Block: block})
	return result
}
