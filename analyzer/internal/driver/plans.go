package driver

import (
	"slices"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/analysis/rootplan"
	"tfsteady/analyzer/internal/analysis/rules"
	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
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
		switch compared := pass.Change(scenario); {
		case pass.HasOldRejectedMove(): // base was never applied as it stands, so nobody can say what exists
		case compared != nil:
			summary.Added = sorted(compared.Added, (*plan.Instance).Path)
			summary.Destroyed = sorted(compared.Destroyed, oldAddress)
			for _, object := range slices.SortedFunc(slices.Values(compared.Moved), byOldAddress) {
				summary.Moved = append(summary.Moved, finding.Move{From: object.Was.String(), To: object.At.String()})
			}
			if j.ListInstances || !pass.Head.NeverApplied() {
				addChanged(&summary, pass, scenario)
				if pass.IsCaller { // its row must not read as if nothing were lost
					summary.Unsure = append(summary.Unsure, sorted(scenario.Head.MayDestroy(), oldAddress)...)
				}
			} else {
				summary.Destroyed = nil
			}
		case j.Base != nil:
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
			if pass.IsCaller && rules.IsPerpetual(instance) {
				continue // its row says what the upgrade does
			}
			summary.Replaced = append(summary.Replaced, finding.Replacement{
				Address: instance.Address(), ForcedBy: change.ForcedBy(), Cause: pass.WhyReplaced(instance), CreateBeforeDestroy: instance.Block.CreatesFirst(),
			})
		default:
			summary.Unsure = append(summary.Unsure, instance.Address())
		}
	}
}

func oldAddress(object *plan.Object) address.Address { return object.Was }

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
		if listed[block.At.WithKey(address.Key{}).String()] {
			continue
		}
		// What is destroyed goes by its address before the moves.
		for _, at := range []address.Address{block.At, block.Was} {
			if name := at.WithKey(address.Key{}).String(); !listed[name] {
				listed[name], undecided = true, append(undecided, name)
			}
		}
	}
	return undecided
}
