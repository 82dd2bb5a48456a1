package plan

import (
	"maps"
	"slices"

	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/config"
)

// Symbol implements value.Source. A data source's answer also depends on whom
// it asks, and a module's outputs on its version.
func (i *Instance) Symbol() value.Symbol {
	declared := i.Block.Config
	symbol := value.Symbol{Name: declared.Type + declared.SourceText + " " + declared.VersionText, Arguments: i.Arguments()}
	if declared.Kind == config.Data {
		_, provider := i.Block.Module.ProviderHome(declared.Provider)
		symbol.Name += provider
	}
	return symbol
}

// Content returns the digest of what an instance is made from: its type or source, and its arguments.
func (i *Instance) Content(digests *value.Digester) value.Digest {
	declared := i.Block.Config
	return value.DigestOf(declared.Type + declared.SourceText).Mix(digests.Of(i.Arguments()))
}

// NewDigester returns a digester that asks objectOf which object a managed instance is.
// A called module is what its outputs are. Data sources and calls of unread modules have no object, so their own symbols stand for them.
func NewDigester(objectOf func(*Instance) value.Symbol) *value.Digester {
	return newDigester(objectOf, (*Instance).Symbol)
}

func newDigester(objectOf, answerOf func(*Instance) value.Symbol) *value.Digester {
	return value.NewDigester(func(source value.Source) value.Symbol {
		switch instance := source.(*Instance); {
		case instance.Block.Config.Kind == config.Managed:
			return objectOf(instance)
		case instance.Called() != nil:
			return value.Symbol{Arguments: instance.Value().Expanded()}
		default:
			return answerOf(instance)
		}
	})
}

// newExactDigester is for the question whether an instance changes, to which "may differ" is the safe answer.
func newExactDigester() *value.Digester {
	digester := newDigester((*Instance).object, (*Instance).answer)
	digester.Exact = true
	return digester
}

// answer is Symbol with what else decides the attributes of a data source or an unread module.
func (i *Instance) answer() value.Symbol {
	symbol, block := i.Symbol(), i.Block
	asked := []*value.Value{symbol.Arguments, orNull(i.localFile("content"))}
	if provider := block.providerBlock(); provider != nil {
		for _, name := range slices.Sorted(slices.Values(provider.Config.Body.Names())) {
			if name != tagging[providerName(block.Config)].setting {
				asked = append(asked, value.StringOf(name), block.providerSetting(name))
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(block.Config.Providers)) {
		if passed := block.Config.Providers[name]; passed != name {
			symbol.Name += " " + name + "=" + passed
		}
	}
	symbol.Arguments = value.TupleOf(asked)
	return symbol
}

// Digest returns a digest in which an unknown attribute stands for the real
// object that it belongs to, so that it can be compared with one from base.
func (p *Plan) Digest(v *value.Value) value.Digest { return p.objects.Of(v) }

// object names what the instance is once the plan is applied.
func (i *Instance) object() value.Symbol {
	if i.Block.Module.Plan.Prior != nil && (i.Change().isNew() || i.IsSample() && i.mayBeTriggered()) {
		return value.Symbol{Kind: value.Planned, Name: i.Address()}
	}
	if i.IsSample() { // it is compared with no object, and any edit of an argument may replace it
		return value.Symbol{Kind: value.Existing, Name: i.Address(), Arguments: i.Arguments()}
	}
	if prior := i.Prior(); prior != nil {
		return value.Symbol{Kind: value.Existing, Name: prior.Was.String()}
	}
	return value.Symbol{Kind: value.Existing, Name: i.Address()}
}
