package pairing

import (
	"maps"
	"slices"
	"strings"

	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
)

// sharesProviders reports whether two resources, or two module calls, may use the same providers.
// Under another one the same arguments make another object, which no move can reach.
func sharesProviders(old, now *plan.Block) bool {
	return sharesConfigurations(old, now) && mayPickAlike(now.Config, old.Expansion().Evaluated(), now.Expansion().Evaluated())
}

// sharesProviderInstances is sharesProviders for one instance of each.
func sharesProviderInstances(old, now *plan.Instance) bool {
	return sharesConfigurations(old.Block, now.Block) && mayPickAlike(now.Block.Config, []*plan.Instance{old}, []*plan.Instance{now})
}

func sharesConfigurations(old, now *plan.Block) bool {
	if old.Config.Kind != config.Call {
		return isSameProvider(old.Module, old.Config.Provider, now.Module, now.Config.Provider)
	}
	before, after := old.Config.Providers, now.Config.Providers
	for _, name := range slices.Concat(slices.Collect(maps.Keys(before)), slices.Collect(maps.Keys(after))) {
		from, to := passed(before, name), passed(after, name)
		if from != "" && to != "" && !isSameProvider(old.Module, from, now.Module, to) {
			return false
		}
	}
	return true
}

// mayPickAlike is false where old and new instances surely have no instance in common of a provider with for_each.
func mayPickAlike(declared *config.Block, old, now []*plan.Instance) bool {
	names := []string{declared.Provider}
	if declared.Kind == config.Call {
		names = slices.Collect(maps.Keys(declared.Providers))
	}
	return !slices.ContainsFunc(names, func(name string) bool { return areApart(picks(old, name), picks(now, name)) })
}

// picks returns the instances of a provider that some instances use, by key. It returns none unless all are known.
func picks(instances []*plan.Instance, name string) map[address.Key]*plan.Instance {
	found := map[address.Key]*plan.Instance{}
	for _, instance := range instances {
		pick := instance.ProviderInstanceFor(name)
		if pick == nil {
			return nil
		}
		found[pick.Key] = pick.Provider.Expansion().Get(pick.Key)
	}
	return found
}

func areApart(before, after map[address.Key]*plan.Instance) bool {
	keys := slices.SortedFunc(maps.Keys(after), address.CompareKeys) // in order, as comparing spends the budget
	for _, oldKey := range slices.SortedFunc(maps.Keys(before), address.CompareKeys) {
		for _, key := range keys {
			if oldKey == key || sameArguments(before[oldKey], after[key]) {
				return false
			}
		}
	}
	return len(before) > 0 && len(after) > 0
}

// passed returns the caller's configuration that a module knows by a name, or "". Only a default one is inherited.
func passed(providers map[string]string, name string) string {
	if providers[name] == "" && strings.Count(name, ".") == 1 {
		return name
	}
	return providers[name]
}

func isSameProvider(before *plan.Module, oldName string, after *plan.Module, name string) bool {
	oldHome, oldName := before.ProviderHome(oldName)
	home, name := after.ProviderHome(name)
	if oldName == name && oldHome.Path().Static() == home.Path().Static() {
		return true
	}
	// A configuration that is itself renamed or moved is still the same.
	old, now := oldHome.Node.Module.ByAddress[oldName], home.Node.Module.ByAddress[name]
	if old == nil || now == nil || len(after.Plan.Top.Find(oldHome.Block(old).Path())) > 0 {
		return false
	}
	had, has := oldHome.Block(old).Expansion().Evaluated(), home.Block(now).Expansion().Evaluated()
	return len(had) > 0 && len(has) > 0 && sameArguments(had[0], has[0])
}

// sameArguments compares two provider configurations. What they read is known by its description, as the pairing waits for this answer.
func sameArguments(old, now *plan.Instance) bool {
	digests := value.NewDigester(nil)
	essential := func(provider *plan.Instance) map[string]value.Digest {
		return essentialArguments(provider.Arguments(), digests, func(*value.Value) bool { return true })
	}
	return old != nil && now != nil && old.Block.Config.Type == now.Block.Config.Type && maps.Equal(essential(old), essential(now))
}
