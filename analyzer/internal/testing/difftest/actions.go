package difftest

import (
	"cmp"
	"maps"
	"slices"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/testing/difftest/oracle"
)

const unchanged = "leave alone"

// compareActions compares what happens to each instance that stays. To be
// unsure is no fault, but only what is foreseen counts as predicted.
func (c *comparison) compareActions(predicted finding.Plan, plan oracle.Answer, unjudged func(string) bool) {
	ours, theirs := map[string]string{}, map[string]string{}
	for _, address := range predicted.Updated {
		ours[address] = "update"
	}
	for _, replaced := range predicted.Replaced {
		ours[replaced.Address] = "replace"
	}
	for _, change := range plan.Changes {
		if change.Imported {
			delete(ours, change.Address)
		} else if change.Action == "update" || change.Action == "replace" {
			theirs[change.Address] = change.Action
		}
	}
	all := maps.Clone(ours)
	maps.Copy(all, theirs)
	for _, address := range slices.Sorted(maps.Keys(all)) {
		we, they := cmp.Or(ours[address], unchanged), cmp.Or(theirs[address], unchanged)
		isOpen := we == unchanged && (unjudged(address) || slices.Contains(predicted.Unsure, address))
		if isOpen && len(c.Outside) > 0 {
			c.Tally[ActionsOutside]++
			continue
		}
		if they != unchanged {
			c.Tally[Actions]++
		}
		switch {
		case we == they:
			c.Tally[ActionsPredicted]++
		case isOpen:
			c.disagree(UnsureAction, they, "in %v the plan would %s %s, and we cannot tell", predicted.Environment, they, address)
		default:
			c.disagree(WrongAction, we+" for "+they, "in %v the plan would %s %s, and we would %s it", predicted.Environment, they, address, we)
		}
	}
}

// checkReplacement wants each instance that a finding names replaced in one of its environments.
func (c *comparison) checkReplacement(f finding.Finding) verdict {
	var replaced []string
	for _, e := range f.Environments {
		plan := c.plan(c.Head, environmentOf(e))
		if len(plan.Errors) > 0 {
			return hidden
		}
		for _, change := range plan.Changes {
			if change.Action == "replace" {
				replaced = append(replaced, change.Previous)
			}
		}
	}
	if spared := without(f.Instances, replaced); len(spared) > 0 {
		c.disagree(WrongAction, f.Rule, "we say %s; the plan does not replace %v", describe(f), spared)
		return refuted
	}
	return confirmed
}
