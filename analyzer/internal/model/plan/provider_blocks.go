package plan

import (
	"cmp"
	"slices"
	"strings"

	"tfsteady/analyzer/internal/model/config"
)

// ProviderHome follows a provider's address up through the module calls. It
// returns the module that declares the configuration, else the root, and the address there.
func (m *Module) ProviderHome(name string) (*Module, string) {
	for ; m.Call != nil && m.Node.Module.ByAddress[name] == nil; m = m.Call.Block.Module {
		name = cmp.Or(m.Call.Block.Config.Providers[name], name)
	}
	return m, name
}

// providerBlock returns the configuration that a resource uses, or nil where the repository has none.
func (b *Block) providerBlock() *Block {
	if b.Config.Provider == "" {
		return nil
	}
	home, name := b.Module.ProviderHome(b.Config.Provider)
	if declared := home.Node.Module.ByAddress[name]; declared != nil {
		return home.Block(declared)
	}
	return nil
}

// IsEvaluated reports whether a plan evaluates the block: it passes over a provider that no resource uses.
func (b *Block) IsEvaluated() bool {
	return b.Config.Kind != config.Provider || usesProvider(b.Module.Node, b.Config.Address)
}

func usesProvider(node *config.Node, name string) bool {
	return slices.ContainsFunc(node.Module.Blocks, func(block *config.Block) bool {
		child := node.Children[block.Name]
		if block.Kind != config.Call || child == nil {
			return block.Provider == name
		}
		for inner, outer := range block.Providers {
			if outer == name && usesProvider(child, inner) {
				return true
			}
		}
		isDefault := strings.Count(name, ".") == 1
		return isDefault && len(block.Providers) == 0 && usesProvider(child, name)
	})
}
