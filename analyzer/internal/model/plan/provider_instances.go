package plan

import (
	"slices"

	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/config"
)

// ProviderInstance is one instance of a provider configuration that has OpenTofu's for_each.
type ProviderInstance struct {
	Provider *Block
	Key      address.Key
	// Picker is the resource, or the module call above it, whose Ref picks the instance.
	Picker *Block
	Ref    config.ProviderRef
}

// ProviderInstance returns the one that a resource instance uses, or nil where its provider has no for_each or the key is not known.
func (i *Instance) ProviderInstance() *ProviderInstance {
	return i.ProviderInstanceFor(i.Block.Config.Provider)
}

// ProviderInstanceFor is ProviderInstance for the provider that a resource, or the module that a call loads, knows by a name.
func (i *Instance) ProviderInstanceFor(name string) *ProviderInstance {
	for at := i; at != nil; at = at.Block.Module.Call {
		module, refs := at.Block.Module, at.Block.Config.ProviderRefs
		found := slices.IndexFunc(refs, func(ref config.ProviderRef) bool { return ref.As == name })
		if found >= 0 {
			name = refs[found].Address
		}
		declared := module.Node.Module.ByAddress[name]
		if declared == nil {
			continue
		}
		if found < 0 || refs[found].Key == nil || declared.ForEach == nil {
			return nil
		}
		evaluator := module.Plan.evaluator(at)
		key := evaluator.Value(refs[found].Key)
		if !key.Kind.IsPrimitive() || key.Marks&value.Secret != 0 {
			return nil
		}
		return &ProviderInstance{Provider: module.Block(declared), Key: address.Name(key.AsText()), Picker: at.Block, Ref: refs[found]}
	}
	return nil
}

// Lacks reports whether a block surely has no instance with a key.
func (b *Block) Lacks(key address.Key) bool {
	return b.Expansion().Decided() && b.Expansion().Get(key) == nil
}
