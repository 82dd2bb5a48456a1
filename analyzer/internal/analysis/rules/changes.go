package rules

import (
	"slices"
	"strings"

	"tfsteady/analyzer/internal/analysis/rootplan"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
)

// Changed returns the managed instances that the change updates or replaces in a scenario, or may, in the order of the code.
func (p *Pass) Changed(scenario *rootplan.Scenario) []*plan.Instance {
	changed, isKnown := p.changed[scenario]
	if isKnown || scenario.Head.Prior == nil {
		return changed
	}
	scenario.WalkReached(func(block *plan.Block) {
		if block.Config.Kind != config.Managed {
			return
		}
		for _, instance := range block.Expansion().Instances {
			if change := instance.Change(); change.Action != plan.Created && change.Changes != value.No {
				changed = append(changed, instance)
			}
		}
	})
	p.changed[scenario] = changed
	return changed
}

// judgeOfChange finds harm to existing instances in one scenario.
type judgeOfChange func(*rootplan.Scenario) []*Result

func (p *Pass) inEachScenario(judge judgeOfChange) []*Result {
	var results gathered
	p.judgeEachScenario(judge, results.add)
	return results
}

// judgeEachScenario hands on the results of each scenario in which something exists. A finding is told
// from its first result, so of an environment's workspaces one goes first in which base can be applied.
func (p *Pass) judgeEachScenario(judge judgeOfChange, add func(*Result, *rootplan.Scenario)) {
	for _, environment := range p.Environments {
		var harmed []*rootplan.Scenario
		results := map[*rootplan.Scenario][]*Result{}
		for _, scenario := range environment.Scenarios {
			if scenario.Head.Prior == nil {
				continue
			}
			if results[scenario] = judge(scenario); len(results[scenario]) > 0 {
				harmed = append(harmed, scenario)
			}
		}
		if len(harmed) > 1 {
			first := max(0, slices.IndexFunc(harmed, func(scenario *rootplan.Scenario) bool { return !scenario.BaseFails() }))
			harmed = slices.Concat(harmed[first:], harmed[:first])
		}
		for _, scenario := range harmed {
			for _, result := range results[scenario] {
				add(result, scenario)
			}
		}
	}
}

// WhyReplaced says in a clause what forces the replacement of an instance. It shows no secret.
func (p *Pass) WhyReplaced(instance *plan.Instance) string {
	return p.describeDiff(instance, mainReason(instance.Change().Reasons()))
}

// mainReason prefers an edit to what follows from another instance, and that to what differs in every plan.
func mainReason(diffs []plan.Diff) plan.Diff {
	rank := func(diff plan.Diff) int {
		switch {
		case diff.IsPerpetual():
			return 2
		case diff.Cause() != nil:
			return 1
		}
		return 0
	}
	return slices.MinFunc(diffs, func(a, b plan.Diff) int { return rank(a) - rank(b) })
}

func (p *Pass) describeDiff(instance *plan.Instance, diff plan.Diff) string {
	switch cause := diff.Cause(); {
	case diff.Path == plan.TaintedPath:
		return "it is tainted"
	case diff.Path == plan.TriggeredPath:
		return "its replace_triggered_by names " + cause.Address() + ", which is " + cause.Change().Action.String()
	case cause != nil && cause.Change().Action == plan.Unsure:
		return diff.Path + " is known only after apply, as " + cause.Address() + " changes"
	case cause != nil:
		return diff.Path + " is known only after apply, as " + cause.Address() + " is " + cause.Change().Action.String()
	case diff.After.MayWait() && diff.After.Worst().Is(value.AfterApply):
		return diff.Path + " is known only after apply"
	}
	before, after := p.showArgument(instance, diff, diff.Before), p.showArgument(instance, diff, diff.After)
	switch {
	case diff.Before.Kind == value.Null && after != "":
		return diff.Path + " is set to " + after
	case diff.Before.Kind == value.Null:
		return diff.Path + " is set"
	case diff.After.Kind == value.Null:
		return diff.Path + " is no longer set"
	case before == "" || after == "" || before == after:
		return diff.Path + " changes"
	}
	return diff.Path + " changes from " + before + " to " + after
}

// showArgument returns a value whole, or "" where it is long, secret or not known.
func (p *Pass) showArgument(instance *plan.Instance, diff plan.Diff, v *value.Value) string {
	secrets := p.Secrets(instance, instance.Prior().Instance)
	if !v.IsKnown() || instance.Block.IsSensitive(diff.Path) || secrets.AreIn(v) || (diff.Before.DeepMarks()|diff.After.DeepMarks())&value.Secret != 0 {
		return ""
	}
	if text := v.Describe(); !strings.Contains(text, "…") && !secrets.AreQuotedIn(text) {
		return text
	}
	return ""
}
