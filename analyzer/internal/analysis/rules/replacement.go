package rules

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/analysis/rootplan"
	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/plan"
	"tfsteady/internal/english"
)

// link is one instance on the way from an edit to a replacement, with the reason for which it changes.
type link struct {
	instance *plan.Instance
	diff     plan.Diff
}

// chainTo returns the existing instances whose changes lead to one's, the first cause first.
func chainTo(instance *plan.Instance) (chain []link) {
	seen := map[*plan.Instance]bool{}
	for instance != nil && instance.Prior() != nil && !seen[instance] && len(instance.Change().Reasons()) > 0 {
		diff := mainReason(instance.Change().Reasons())
		seen[instance], chain, instance = true, append(chain, link{instance, diff}), diff.Cause()
	}
	slices.Reverse(chain)
	return chain
}

// IsPerpetual reports whether every plan of base replaces a replaced instance too, as for a name from uuid().
func IsPerpetual(instance *plan.Instance) bool { return chainTo(instance)[0].diff.IsPerpetual() }

// replacementResult returns a result about a replaced instance, on the line whose edit leads to that.
func (p *Pass) replacementResult(scenario *rootplan.Scenario, level finding.Level, instance *plan.Instance, message string) *Result {
	chain := chainTo(instance)
	first := chain[0]
	result := p.tracedResult(level, instance.Block, scenario.TraceDiff(first.instance, first.diff), first.diff.Step.Block.Module.Path(), rangeOf(first.diff), message)
	for _, step := range chain {
		action := "changes"
		if change := step.instance.Change(); change.Action != plan.Unsure {
			action = "is " + change.Action.String()
		}
		p.addCause(result, step.diff.Step.Block.Module.Path(), rangeOf(step.diff), step.instance.Address()+" "+action+", because "+p.describeDiff(step.instance, step.diff))
	}
	return result
}

func rangeOf(diff plan.Diff) hcl.Range {
	declared := diff.Step.Block.Config
	if diff.Path == plan.TriggeredPath {
		return declared.ReplaceTriggeredBy[0].Range()
	} else if at := declared.PartRange(diff.Step.Part); at != declared.Range {
		return at
	}
	return declared.Header
}

// tracedResult returns a result about a block, at the edit that a trace starts with, or without one at a range.
func (p *Pass) tracedResult(level finding.Level, block *plan.Block, trace *rootplan.Trace, path address.Address, at hcl.Range, message string) *Result {
	if trace != nil {
		path, at = trace.Edit.Module, trace.Edit.At
	}
	result := p.newResult(level, path, at, message)
	result.Block, result.Address, result.Calls = block, block.Path().Static(), block.Module.Path()
	result.Identity = blockIdentity(block.Module.Node.Module, block.Config)
	if trace != nil {
		p.addCause(result, path, at, "this change edits "+trace.Edit.What)
		for _, named := range trace.Through {
			p.addCause(result, named.Module.Path(), named.Config.Header, "it passes through "+named.Config.Address)
		}
	}
	return result
}

// waysToKeep says how to spare a replaced instance.
func waysToKeep(instance *plan.Instance) string {
	first := chainTo(instance)[0]
	var names []string
	for _, diff := range instance.Change().Reasons() {
		if diff.Step.Block != instance.Block || diff.Step.Part == "" || first.instance != instance {
			names = nil
			break
		}
		names = append(names, diff.Step.Part)
	}
	switch {
	case first.diff.Path == plan.TaintedPath:
		return "To keep the instance, run terraform untaint on " + first.instance.Address() + "."
	case names == nil:
		return "To keep the instance, undo the edit that changes " + first.instance.Address() + "."
	}
	return "To keep the instance, undo the edit, or leave the new value to new instances with ignore_changes = [" +
		strings.Join(slices.Compact(names), ", ") + "] in the lifecycle of " + instance.Block.Config.Address + "."
}

// andOthers names n instances by the first.
func andOthers(first string, n int) string {
	if n == 1 {
		return first
	}
	return first + " and " + english.Count(n-1, "other instance")
}
