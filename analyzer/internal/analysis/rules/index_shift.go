package rules

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/analysis/pairing"
	"tfsteady/analyzer/internal/analysis/rootplan"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/plan"
	"tfsteady/internal/english"
)

// mostNamed is the most instances that a message lists.
const mostNamed = 3

var _ = define(Rule{ID: finding.IndexShift, Level: finding.Failure, Fix: KeyByItem, Run: func(p *Pass) []*Result {
	results := p.inEachScenario(p.shifts)
	results = append(results, p.possibleShifts(results)...)
	return append(results, p.inEachSelection(results, p.shifts)...)
}})

func (p *Pass) shifts(scenario *rootplan.Scenario) (results []*Result) {
	compared := p.Change(scenario)
	for _, shift := range compared.Shifts() {
		results = append(results, p.shiftResult(scenario, compared, shift))
	}
	for _, renumbering := range compared.Renumberings(p.Changed(scenario)) {
		results = append(results, p.renumberingResult(scenario, renumbering))
	}
	return results
}

func (p *Pass) shiftResult(scenario *rootplan.Scenario, compared *pairing.Change, shift *pairing.Shift) *Result {
	block, first := shift.Block, shift.First()
	secrets := p.Secrets(pairing.InstancesIn(shift.Slots)...)
	var hit []*plan.Object
	for _, slot := range shift.Slots {
		if slot.Next != slot.Now || slot.Now == nil {
			hit = append(hit, slot.Objects...)
		}
	}
	reason := cmp.Or(nameItem(secrets, first.Before), "an item") + " moves from index " + first.Key.String() + " to " + first.Next.Key.String()
	if others := len(shift.Moves) - 1; others > 0 {
		reason += ", and " + english.Count(others, "other item") + english.ByNumber(others, " moves", " move") + " too"
	}
	result := p.blockResult(harmLevel(scenario, block), block, "Terraform will "+actionsOn(compared, block, hit)+", because "+reason+".")
	result.Shifts, result.Finding.Shifts = []*pairing.Shift{shift}, shiftRows(secrets, shift.Slots, compared)
	result.Remedy = keepTheOrder(block) + " Where environments differ, move each one's state on its own."
	for _, move := range shift.Moves {
		harmed := slices.DeleteFunc(slices.Clone(move.Objects), func(object *plan.Object) bool { return !compared.IsChanged(object) })
		result.Instances = append(result.Instances, addresses(harmed)...)
	}
	p.addEdits(result, scenario.Environment, plan.VertexOf(block, plan.KeysPart))
	if items := pairing.Items(first.Next); len(items) > 0 && len(items[0].Picks) > 0 {
		at := items[0].Picks[0].Expr.Range()
		p.addCause(result, block.Module.Path(), at, codeOr(block.Module.Node.Module, at, "this expression")+" takes the item by its position")
	}
	return result
}

func keepTheOrder(block *plan.Block) string {
	way := "give " + block.Config.Address + " a for_each keyed by something that names the item"
	if block.Config.ForEach != nil {
		way = "key " + block.Config.Address + " by something that names the item"
	}
	return "Leave the existing items where they are and add new ones at the end, or " + way + ", with a moved block for each instance."
}

// harms are what a shift does to an object, the worst first. Unsure is a change of which we cannot tell the kind.
var harms = []struct {
	action     plan.Action
	verb, done string
}{
	{plan.Replaced, "replace", "replaced"},
	{plan.Destroyed, "destroy", "destroyed"},
	{plan.Unsure, "rewrite or replace", "rewritten or replaced"},
	{plan.Updated, "rewrite", "rewritten in place"},
}

func harmTo(compared *pairing.Change, object *plan.Object) plan.Action {
	change := compared.Head.ChangeOf(object)
	switch {
	case !compared.IsChanged(object):
		return plan.Unchanged
	case change.Action == plan.Unsure && change.Replaces == value.No:
		return plan.Updated
	}
	return change.Action
}

// actionsOn says what becomes of the objects of a block, as in "replace a.b[0] and [1], and destroy [2]".
func actionsOn(compared *pairing.Change, block *plan.Block, objects []*plan.Object) string {
	var clauses []string
	for _, harm := range harms {
		var keys []string
		for _, object := range objects {
			if harmTo(compared, object) == harm.action {
				keys = append(keys, object.At.Last().Key.String())
			}
		}
		name, what := block.Path().String(), strconv.Itoa(len(keys))
		switch isListed := block.IsResource() && len(keys) <= mostNamed; {
		case len(keys) == 0:
			continue
		case isListed && len(clauses) == 0:
			what = name + english.List(keys)
		case isListed:
			what = english.List(keys)
		case len(clauses) == 0 && block.IsResource():
			what = english.Count(len(keys), "instance") + " of " + name
		case len(clauses) == 0:
			what = english.Count(len(keys), "instance") + " in " + name
		}
		if harm.action == plan.Updated {
			what += " in place"
		}
		clauses = append(clauses, harm.verb+" "+what)
	}
	if last := len(clauses) - 1; last > 0 {
		return strings.Join(clauses[:last], ", ") + ", and " + clauses[last]
	}
	return strings.Join(clauses, "")
}

func (p *Pass) renumberingResult(scenario *rootplan.Scenario, renumbering *pairing.Renumbering) *Result {
	first, n := renumbering.Instances[0], len(renumbering.Instances)
	reason := first.Change().Reasons()[0]
	result := p.blockResult(harmLevel(scenario, renumbering.Block), renumbering.Block, "Terraform will replace "+andOthers(first.Address(), n)+
		", because "+english.ByNumber(n, "its item moves", "their items move")+" to another position in a list, from which "+reason.Path+" is taken. Here "+p.WhyReplaced(first)+".")
	for _, instance := range renumbering.Instances {
		result.Instances = append(result.Instances, instance.Prior().Was.String())
	}
	result.HasNoFix = true
	result.Remedy = "Leave the existing items where they are and add new ones at the end. Or write each item's present number beside its name, and use that in place of its position."
	p.addEdits(result, scenario.Environment, reason.Step)
	p.addCause(result, first.Block.Module.Path(), rangeOf(reason), reason.Path+" comes from the item's position, and forces replacement")
	return result
}
