package plan

import (
	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/refs"
)

// pending says whether the plan changes something in a block, and one instance that it does or may change.
type pending struct {
	changes value.Truth
	first   *Instance
}

func (p pending) or(other pending) pending {
	if other.changes > p.changes {
		return other
	}
	return p
}

// pendingChange reports whether the plan changes any instance of a resource, or anything in a called module.
func (b *Block) pendingChange() value.Truth { return b.pendingIn().changes }

func (b *Block) pendingIn() pending {
	return b.pending.get(pending{changes: value.Maybe}, func() pending {
		expansion := b.Expansion()
		var found pending
		if !expansion.Decided() {
			found.changes = value.Maybe
		}
		for _, instance := range expansion.Instances {
			found = found.or(instance.pendingIn())
		}
		if prior := b.Module.Plan.Prior; prior != nil && prior.Count(b.Path()) > len(expansion.Instances) {
			found = found.or(pending{changes: value.Maybe})
		}
		return found
	})
}

func (i *Instance) pendingIn() pending {
	switch kind := i.Block.Config.Kind; {
	case kind == config.Managed:
		return pending{i.Change().Changes, i}
	case kind != config.Call:
		return pending{}
	case i.Called() == nil:
		return pending{changes: value.Maybe}
	}
	var found pending
	for _, declared := range i.called.Node.Module.Blocks {
		if found.changes != value.Yes && (declared.Kind == config.Managed || declared.Kind == config.Call) {
			found = found.or(i.called.Block(declared).pendingIn())
		}
	}
	return found
}

// Wait is a pending change that puts off reading a data source.
type Wait struct {
	For *Block
	// DependsOn is the data source or module call whose depends_on names it, and nil where an argument does.
	DependsOn *Block
}

// Wait returns what surely puts off reading a data source whose arguments are known, or nil.
func (i *Instance) Wait() *Wait {
	i.waitsFor()
	return i.wait
}

// waitsFor returns the unknown value that puts off reading a data source until
// apply, or may. It returns nil where the plan reads it.
func (i *Instance) waitsFor() *value.Value {
	if i.Block.Module.Plan.Applied {
		return nil
	}
	return i.deferral.get(nil, func() *value.Value {
		var reasons []*value.Value
		await := func(wait Wait, waiter *config.Block) {
			if reasons = appendPending(reasons, wait.For, waiter); i.wait == nil && wait.For.pendingChange() == value.Yes {
				i.wait = &wait
			}
		}
		module := i.Block.Module
		for _, ref := range refs.Of(module.Node.Module).Refs(i.Block.Config, "") {
			if ref.Target.Kind == config.Managed {
				await(Wait{For: module.Block(ref.Target)}, i.Block.Config)
			}
		}
		for block := i.Block; ; block = block.Module.Call.Block {
			for _, expr := range block.Config.DependsOn {
				for _, ref := range refs.In(block.Module.Node.Module, expr) {
					await(Wait{For: block.Module.Block(ref.Target), DependsOn: block}, block.Config)
				}
			}
			if block.Module.Call == nil {
				break
			}
		}
		for _, reason := range reasons {
			i.mayBeReadAnew = i.mayBeReadAnew || reason.Unknown.Source != nil && reason.Unknown.Source.(*Instance).Prior() != nil || reason.Is(value.AfterApply)
		}
		if worst := i.Arguments().Worst(); worst != nil && !worst.Is(value.Opaque) {
			if reasons = append([]*value.Value{worst}, reasons...); worst.Is(value.AfterApply) {
				i.wait = nil
			}
		}
		return value.WorstOf(reasons...)
	})
}

func appendPending(reasons []*value.Value, awaited *Block, waiter *config.Block) []*value.Value {
	found, why := awaited.pendingIn(), value.AfterApply
	switch found.changes {
	case value.No:
		return reasons
	case value.Maybe:
		why = value.Doubtful
	}
	note := waiter.Address + " waits for " + awaited.Config.Address + ", which this plan changes"
	reason := value.Leaf(cty.DynamicPseudoType, why, "pending", note, waiter.Header)
	if found.first != nil {
		reason.Unknown.Source = found.first
	}
	if open := awaited.Expansion().Open; open != nil {
		reason.Unknown.FreeInput = open.Unknown.FreeInput
	}
	return append(reasons, reason)
}
