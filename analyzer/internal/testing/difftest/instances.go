package difftest

import (
	"regexp"
	"slices"
	"strings"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/testing/difftest/oracle"
)

var dataAddress = regexp.MustCompile(`(^|\.)data\.`)

// checkInstances compares each predicted plan with the engine's, where that has no error.
func (c *comparison) checkInstances(plans []finding.Plan) {
	if len(plans) == 0 {
		c.disagree(WrongInstances, "no plan", "the report has no plan")
	}
	for _, predicted := range plans {
		c.ifRecorded(func() {
			env := environmentOf(predicted.Environment)
			base, plan := c.apply(c.Base, env), c.plan(c.Head, env)
			if predicted.Environment.Root == "." && len(base.Errors) == 0 && len(plan.Errors) == 0 {
				c.comparePlans(predicted, base.Objects, plan)
			}
		})
	}
}

// asPlan puts the engine's plan in the analyzer's terms.
func asPlan(had []oracle.Object, plan oracle.Answer) finding.Plan {
	var p finding.Plan
	for _, o := range had {
		p.Instances = append(p.Instances, o.Address)
	}
	var gone, come []string
	for _, change := range plan.Changes {
		switch {
		case change.Imported:
			come = append(come, change.Address)
		case change.Action == "create":
			p.Added, come = append(p.Added, change.Address), append(come, change.Address)
		case change.Action == "delete":
			p.Destroyed, gone = append(p.Destroyed, change.Previous), append(gone, change.Previous)
		case change.Action == "remove" || change.Action == "forget":
			gone = append(gone, change.Previous)
		case change.Previous != change.Address:
			p.Moved = append(p.Moved, finding.Move{From: change.Previous, To: change.Address})
			gone, come = append(gone, change.Previous), append(come, change.Address)
		}
	}
	p.Instances = append(without(p.Instances, gone), come...)
	return p
}

func (c *comparison) comparePlans(predicted finding.Plan, had []oracle.Object, plan oracle.Answer) {
	actual := asPlan(had, plan)
	c.Tally[Plans]++
	if len(predicted.Undecided) == 0 {
		c.Tally[PlansDecided]++
	}
	unjudged := func(address string) bool {
		return dataAddress.MatchString(address) || slices.ContainsFunc(predicted.Undecided, func(block string) bool {
			return strings.Contains(address+"[", block+"[") || strings.Contains(address, block+".")
		})
	}
	for _, set := range []struct {
		name         string
		ours, theirs []string
	}{
		{"instances", predicted.Instances, actual.Instances},
		{"added", predicted.Added, actual.Added},
		{"destroyed", predicted.Destroyed, actual.Destroyed},
		{"moved", moveTexts(predicted.Moved), moveTexts(actual.Moved)},
	} {
		extra := slices.DeleteFunc(without(set.ours, set.theirs), dataAddress.MatchString)
		missing := slices.DeleteFunc(without(set.theirs, set.ours), unjudged)
		if len(extra)+len(missing) > 0 {
			c.disagree(WrongInstances, set.name, "in %v only we have %v, and only the plan has %v", predicted.Environment, extra, missing)
			return
		}
	}
	c.compareActions(predicted, plan, unjudged)
}

func moveTexts(moves []finding.Move) []string {
	var texts []string
	for _, m := range moves {
		texts = append(texts, m.From+" -> "+m.To)
	}
	return texts
}
