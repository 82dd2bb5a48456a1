package driver

import (
	"fmt"
	"slices"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/analysis/rootplan"
	"tfsteady/analyzer/internal/analysis/rules"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/plan"
	"tfsteady/analyzer/internal/repo/layout"
)

// outcome is how a block fares over all scenarios and module instances.
type outcome struct {
	block *plan.Block
	// opaque is where we could not tell its keys, and failed where they are an error.
	opaque, failed *value.Value
	decided        bool
	// scenario is the one in which block is opaque.
	scenario *rootplan.Scenario
}

// coverage counts a block as decided where we could always tell its keys, or
// that they are an error, and they are not an error everywhere.
func coverage(pass *rules.Pass) finding.Coverage {
	var order []*outcome
	outcomes := map[string]*outcome{}
	for _, scenario := range pass.Scenarios() {
		if scenario.Environment.Open && slices.ContainsFunc(pass.Head.Environments, isReadable) {
			continue // it is a named skip
		}
		scenario.Head.Top.Walk(false, func(block *plan.Block) {
			if block.Config.Repetition() == nil {
				return
			}
			name := block.Path().Static()
			o := outcomes[name]
			if o == nil {
				o = &outcome{block: block}
				outcomes[name], order = o, append(order, o)
			}
			switch open := block.Expansion().Open; {
			case open == nil:
				o.decided = true
			case open.IsOurs() && !lacksOwnFile(scenario, open):
				o.opaque, o.block, o.scenario = open, block, scenario
			default:
				o.failed = open
			}
		})
	}
	counted := finding.Coverage{Blocks: len(order)}
	for _, o := range order {
		if o.decided && o.opaque == nil {
			counted.Decided++
			continue
		}
		at := pass.Place(o.block.Module.Path(), o.block.Config.Repetition().Range)
		counted.Undecided = append(counted.Undecided, finding.Undecided{
			Root: pass.Head.Dir, Address: o.block.Path().Static(), File: at.Filename, Line: at.Start.Line, Reason: o.reason(pass.Plans),
		})
		if o.opaque != nil && !pass.Head.Library && !pass.Head.NeverApplied() { // their inputs are their callers' to choose
			counted.Undecided[len(counted.Undecided)-1].Needs = needs(o.scenario, o.block)
		}
	}
	return counted
}

// lacksOwnFile reports whether keys wait for a file in a workspace that is only tried, and so most likely does not exist.
func lacksOwnFile(scenario *rootplan.Scenario, open *value.Value) bool {
	return len(scenario.Environment.Scenarios) > 1 && open.Chain()[0].Outside == value.File
}

func isReadable(environment layout.Environment) bool { return !environment.Open }

func (o *outcome) reason(s *rootplan.Plans) string {
	if o.opaque != nil {
		return "depends on " + o.opaque.Chain()[0].Note
	}
	first := o.failed.Chain()[0]
	reason := "depends on " + first.Note
	if at := s.Place(o.block.Module.Path(), first.Range()); at.Filename != "" {
		reason += fmt.Sprintf(" at %s:%d", at.Filename, at.Start.Line)
	}
	if len(s.Head.Workspaces) > 0 {
		reason += ", in each workspace that the code names; the settings can name others"
	}
	return reason
}
