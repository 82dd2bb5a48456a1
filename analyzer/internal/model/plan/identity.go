package plan

import (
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
	return value.NewDigester(func(source value.Source) value.Symbol {
		switch instance := source.(*Instance); {
		case instance.Block.Config.Kind == config.Managed:
			return objectOf(instance)
		case instance.Called() != nil:
			return value.Symbol{Arguments: instance.Value().Expanded()}
		}
		return source.Symbol()
	})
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
