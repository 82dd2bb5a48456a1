package pairing

import (
	"maps"
	"slices"
	"strings"

	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
)

// sharesProviders reports whether two resources, or two module calls, use the same provider
// configurations. Under another one the same arguments make another object, which no move can reach.
func sharesProviders(old, now *plan.Block) bool {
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

// sharesProviderInstances is sharesProviders for two instances, which may pick different instances of one configuration.
func sharesProviderInstances(old, now *plan.Instance) bool {
	picksAnother := func(name string) bool {
		before, after := old.ProviderInstanceFor(name), now.ProviderInstanceFor(name)
		return before != nil && after != nil && before.Key != after.Key &&
			!sameArguments(before.Provider.Expansion().Get(before.Key), after.Provider.Expansion().Get(after.Key))
	}
	names := []string{now.Block.Config.Provider}
	if now.Block.Config.Kind == config.Call {
		names = slices.Collect(maps.Keys(now.Block.Config.Providers))
	}
	return sharesProviders(old.Block, now.Block) && !slices.ContainsFunc(names, picksAnother)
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
