package rules

import (
	"fmt"
	"slices"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/analysis/pairing"
	"tfsteady/analyzer/internal/analysis/rootplan"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/plan"
)

var _ = define(Rule{ID: finding.IndexShift, Level: finding.Failure, Fix: KeyByItem, Run: func(p *Pass) []*Result {
	var results gathered
	for _, scenario := range p.Scenarios() {
		compared := p.Change(scenario)
		if compared == nil {
			continue
		}
		for _, shift := range compared.Shifts() {
			results.add(p.shiftResult(scenario, compared, shift), scenario)
		}
	}
	return results
}})

func (p *Pass) shiftResult(scenario *rootplan.Scenario, compared *pairing.Change, shift *pairing.Shift) *Result {
	for _, slot := range shift.Slots {
		for _, instance := range []*plan.Instance{slot.Now, slot.Old()} {
			if instance != nil && instance.Block.IsResource() {
				p.NoteSecrets(instance)
			}
		}
	}
	name := shift.Block.Config.Address
	first := shift.Slots[slices.IndexFunc(shift.Slots, func(slot pairing.Slot) bool { return slot.Next != nil && slot.Next != slot.Now })]
	message := fmt.Sprintf("%s of %s %s to another index (%s goes from %s to %s), so Terraform will rewrite, replace or destroy instances that nobody meant to touch.",
		plural(len(shift.Moves), "item"), name, verb(len(shift.Moves), "moves", "move"), p.Show(first.Before), first.Key, first.Next.Key)
	result := p.blockResult(harmLevel(scenario, shift.Block), shift.Block, message)
	result.Shifts = []*pairing.Shift{shift}
	result.Remedy = "Keep the order and add new items at the end, or give " + name +
		" a for_each on a stable key with one moved block for each instance. Where environments differ, move each one's state on its own."
	for _, move := range shift.Moves {
		harmed := slices.DeleteFunc(slices.Clone(move.Objects), func(object *plan.Object) bool { return !compared.IsDisturbed(object) })
		result.Instances = append(result.Instances, addresses(harmed)...)
	}
	for _, slot := range shift.Slots {
		if slot.Next != slot.Now || slot.Now == nil {
			result.Finding.Shifts = append(result.Finding.Shifts, finding.Shift{Index: slot.Key.String(), Before: p.describe(slot.Before), After: p.describe(slot.After)})
		}
	}
	p.addEdits(result, scenario.Setting, plan.VertexOf(shift.Block, plan.KeysPart))
	if items := pairing.Items(first.Next); len(items) > 0 && len(items[0].Picks) > 0 {
		at := items[0].Picks[0].Expr.Range()
		p.addCause(result, shift.Block.Module.Path(), at, quote(shift.Block.Module.Node.Module, at)+" takes the item by its position")
	}
	return result
}

func (p *Pass) describe(item *value.Value) string {
	if item == nil {
		return ""
	}
	return p.Show(item)
}

func verb(n int, one, many string) string {
	if n == 1 {
		return one
	}
	return many
}
