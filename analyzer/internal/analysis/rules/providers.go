package rules

import (
	"slices"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/analysis/rootplan"
	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
)

// This file has the errors of OpenTofu's for_each on providers.

// misnamedProviders returns the references to a provider that lack a key or, with keyed, have one too many.
func (p *Pass) misnamedProviders(keyed bool) (results []*Result) {
	isWrong := func(module *config.Module, ref config.ProviderRef) bool {
		provider := module.ByAddress[ref.Address]
		return provider != nil && (ref.Key != nil) == keyed && (provider.ForEach == nil) == keyed
	}
	if !p.Head.Engine.OpenTofu {
		return nil
	}
	address.Walk(p.Head.Node, func(node *config.Node, path address.Address) {
		for _, block := range node.Module.Blocks {
			at := slices.IndexFunc(block.ProviderRefs, func(ref config.ProviderRef) bool { return isWrong(node.Module, ref) })
			if at < 0 || p.hadInBase(path, block, isWrong) {
				continue
			}
			ref, account := block.ProviderRefs[at], explanation{summary: "Invalid resource provider configuration"}
			if block.Kind == config.Call {
				account.summary = "Invalid module provider configuration"
			}
			account.problem = ref.Address + " has for_each, and is named here without a key"
			account.remedy = "Pick one of its instances by adding a key in brackets, such as [each.key]."
			if keyed {
				account.problem, account.remedy = ref.Address+" has no for_each, and is given a key here", "Drop the key."
			}
			result := p.newResult(finding.Failure, path, ref.Expr.Range(), account.afterIn("OpenTofu", "Every plan fails at "+block.Address))
			result.Address, result.Remedy = path.Child(block.Address, address.Key{}).Static(), account.remedy
			result.Identity = blockIdentity(node.Module, block) + " " + ref.Address
			results = append(results, result)
		}
	})
	return results
}

func (p *Pass) hadInBase(path address.Address, block *config.Block, isWrong func(*config.Module, config.ProviderRef) bool) bool {
	if p.Base == nil {
		return false
	}
	old, _ := address.Declared(p.Base.Node, path.Child(block.Address, address.Key{}))
	return old != nil && slices.ContainsFunc(old.ProviderRefs, func(ref config.ProviderRef) bool { return isWrong(address.NodeAt(p.Base.Node, path).Module, ref) })
}

// absentProviders returns the provider instances that the plan needs and head does not declare.
func (p *Pass) absentProviders() []*Result {
	if !p.Head.Engine.OpenTofu || !hasProviderKeys(p.Head.Node) {
		return nil
	}
	var results gathered
	for _, scenario := range p.Scenarios() {
		absentBefore := map[string]bool{}
		if scenario.Base != nil {
			for _, used := range absentIn(scenario.Base) {
				absentBefore[used.Picker.Path().Static()] = true
			}
		}
		for _, used := range absentIn(scenario.Head) {
			if !absentBefore[used.Picker.Path().Static()] {
				results.add(p.absentProvider(scenario, used), scenario)
			}
		}
		p.addRemovedProviders(&results, scenario)
	}
	return results
}

func hasProviderKeys(root *config.Node) (has bool) {
	address.Walk(root, func(node *config.Node, _ address.Address) {
		has = has || slices.ContainsFunc(node.Module.Blocks, func(block *config.Block) bool { return block.Kind == config.Provider && block.ForEach != nil })
	})
	return has
}

func absentIn(planned *plan.Plan) (absent []*plan.ProviderInstance) {
	planned.Top.Walk(false, func(block *plan.Block) {
		if !block.IsResource() {
			return
		}
		for _, instance := range block.Expansion().Instances {
			if used := instance.ProviderInstance(); used != nil && used.Provider.Lacks(used.Key) {
				absent = append(absent, used)
				return
			}
		}
	})
	return absent
}

func (p *Pass) absentProvider(scenario *rootplan.Scenario, used *plan.ProviderInstance) *Result {
	picker, name := used.Picker, used.Provider.Config.Address
	account := explanation{problem: "it uses " + name + used.Key.String() + ", but " + name + " has " + keysOf(used.Provider), summary: "Provider instance not present"}
	result := p.newResult(providerLevel(scenario, picker), picker.Module.Path(), used.Ref.Expr.Range(), account.afterIn("OpenTofu", "The plan fails at "+picker.Config.Address))
	result.Address, result.Identity = picker.Path().Static(), blockIdentity(picker.Module.Node.Module, picker.Config)+" "+name
	result.Remedy = "Add that key to the for_each of " + name + ", or correct the key."
	p.addCause(result, used.Provider.Module.Path(), used.Provider.Config.ForEach.Range, "for_each gives "+name+" "+instanceCount(used.Provider))
	return result
}

// addRemovedProviders adds the provider instances that go in the same change as objects that only they can destroy.
func (p *Pass) addRemovedProviders(results *gathered, scenario *rootplan.Scenario) {
	if scenario.Head.Prior == nil || p.Head.NeverApplied() {
		return
	}
	for _, object := range scenario.Head.Prior.Objects {
		if object.Instance == nil {
			continue
		}
		used := object.Instance.ProviderInstance()
		if used == nil || scenario.Head.ChangeOf(object).Action != plan.Destroyed {
			continue
		}
		provider, _ := scenario.Head.Top.At(used.Provider.Path())
		if provider == nil || provider.Config.ForEach == nil || !provider.Lacks(used.Key) {
			continue
		}
		name := provider.Config.Address
		account := explanation{problem: "this change also removes " + name + used.Key.String() + ", the provider instance that must destroy it", summary: "Provider instance not present"}
		result := p.blockResult(providerLevel(scenario, provider), provider, account.afterIn("OpenTofu", "The plan cannot destroy "+object.Was.String()))
		result.Instances = []string{object.Was.String()}
		result.Remedy = "Keep the key in the for_each of " + name + " until this change is applied, and remove it in a later one. That needs separate collections for the provider and its resources."
		p.addEdits(result, scenario.Environment, plan.VertexOf(provider, plan.KeysPart))
		results.add(result, scenario)
	}
}

// providerLevel takes a root that reads the workspace as unsure, as not every workspace need exist.
func providerLevel(scenario *rootplan.Scenario, block *plan.Block) finding.Level {
	if len(scenario.Environment.Scenarios) > 1 {
		return finding.Warning
	}
	return harmLevel(scenario, block)
}
