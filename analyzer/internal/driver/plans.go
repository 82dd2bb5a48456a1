package driver

import (
	"fmt"
	"slices"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/analysis/rootplan"
	"tfsteady/analyzer/internal/analysis/rules"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
	"tfsteady/analyzer/internal/repo/layout"
)

// plans says what each scenario of a root would have and do.
func (j *Job) plans(pass *rules.Pass) []finding.Plan {
	var plans []finding.Plan
	for _, scenario := range pass.Scenarios() {
		summary := finding.Plan{Environment: scenario.Describe(), Engine: pass.Head.Engine.String()}
		if j.ListInstances {
			summary.Instances, summary.Undecided = listInstances(scenario.Head, config.Managed, config.Data)
			summary.Undecided = withUnlisted(summary.Undecided, scenario.Head.Prior)
		}
		if compared := pass.Change(scenario); compared != nil {
			summary.Added = sorted(compared.Added, (*plan.Instance).Path)
			summary.Destroyed = sorted(compared.Destroyed, func(object *plan.Object) address.Address { return object.Was })
			for _, object := range slices.SortedFunc(slices.Values(compared.Moved), byOldAddress) {
				summary.Moved = append(summary.Moved, finding.Move{From: object.Was.String(), To: object.At.String()})
			}
			if j.ListInstances || !pass.Head.NeverApplied() {
				addChanged(&summary, pass, scenario)
			} else {
				summary.Destroyed = nil
			}
		} else if j.Base != nil {
			summary.Added, _ = listInstances(scenario.Head, config.Managed)
		}
		plans = append(plans, summary)
	}
	return plans
}

func addChanged(summary *finding.Plan, pass *rules.Pass, scenario *rootplan.Scenario) {
	byAddress := func(a, b *plan.Instance) int { return address.Compare(a.Path(), b.Path()) }
	for _, instance := range slices.SortedFunc(slices.Values(pass.Changed(scenario)), byAddress) {
		switch change := instance.Change(); change.Action {
		case plan.Updated:
			summary.Updated = append(summary.Updated, instance.Address())
		case plan.Replaced:
			summary.Replaced = append(summary.Replaced, finding.Replacement{
				Address: instance.Address(), ForcedBy: change.ForcedBy(), Cause: pass.WhyReplaced(instance), CreateBeforeDestroy: instance.Block.CreatesFirst(),
			})
		default:
			summary.Unsure = append(summary.Unsure, instance.Address())
		}
	}
}

func byOldAddress(a, b *plan.Object) int { return address.Compare(a.Was, b.Was) }

func sorted[T any](items []T, addressOf func(T) address.Address) []string {
	paths := make([]address.Address, len(items))
	for i, item := range items {
		paths[i] = addressOf(item)
	}
	slices.SortFunc(paths, address.Compare)
	var names []string
	for _, path := range paths {
		names = append(names, path.String())
	}
	return names
}

func listInstances(p *plan.Plan, kinds ...config.Kind) (instances, undecided []string) {
	var known []*plan.Instance
	var open []*plan.Block
	p.Top.Walk(false, func(block *plan.Block) {
		isCall := block.Config.Kind == config.Call
		if !isCall && !slices.Contains(kinds, block.Config.Kind) {
			return
		}
		expansion := block.Expansion()
		if !expansion.Decided() || isCall && len(expansion.Instances) > 0 && expansion.Instances[0].Called() == nil {
			open = append(open, block)
		} else if !isCall {
			known = append(known, expansion.Instances...)
		}
	})
	return sorted(known, (*plan.Instance).Path), sorted(open, (*plan.Block).Path)
}

// withUnlisted adds the blocks of base whose instances we cannot list, as the plan may destroy them.
func withUnlisted(undecided []string, prior *plan.State) []string {
	if prior == nil {
		return undecided
	}
	listed := map[string]bool{}
	for _, name := range undecided {
		listed[name] = true
	}
	for _, block := range prior.Open {
		if name := block.At.WithKey(address.Key{}).String(); !listed[name] {
			listed[name], undecided = true, append(undecided, name)
		}
	}
	return undecided
}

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
		if scenario.Setting.Environment.Open && slices.ContainsFunc(pass.Head.Environments, isReadable) {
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
			Root: pass.Head.Dir, Address: o.block.Path().Static(), File: at.Filename, Line: at.Start.Line, Reason: o.reason(pass.Survey),
		})
		if o.opaque != nil && !pass.Head.Library && !pass.Head.NeverApplied() { // their inputs are their callers' to choose
			counted.Undecided[len(counted.Undecided)-1].Needs = needs(o.scenario, o.block)
		}
	}
	return counted
}

// lacksOwnFile reports whether keys wait for a file in a workspace that is only tried, and so most likely does not exist.
func lacksOwnFile(scenario *rootplan.Scenario, open *value.Value) bool {
	return len(scenario.Setting.Scenarios) > 1 && open.Chain()[0].Outside == value.File
}

func isReadable(environment layout.Environment) bool { return !environment.Open }

func (o *outcome) reason(s *rootplan.Survey) string {
	if o.opaque != nil {
		return "depends on " + o.opaque.Chain()[0].Note
	}
	first := o.failed.Chain()[0]
	reason := "depends on " + first.Note
	if at := s.Place(o.block.Module.Path(), first.Range); at.Filename != "" {
		reason += fmt.Sprintf(" at %s:%d", at.Filename, at.Start.Line)
	}
	if len(s.Head.Workspaces) > 0 {
		reason += ", in each workspace that the code names; the settings can name others"
	}
	return reason
}
