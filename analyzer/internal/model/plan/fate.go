package plan

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/lang/eval"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/refs"
)

// Fate is what a plan does with a managed instance.
type Fate uint8

// The fates.
const (
	Unsure Fate = iota
	New
	Replaced
	// Kept is left alone or updated in place.
	Kept
)

// Triggers are the arguments that are known to force replacement.
var Triggers = []string{"triggers_replace", "triggers", "keepers"}

// Prior returns the object that the instance has before the plan, or nil.
func (i *Instance) Prior() *Object {
	state := i.Block.Module.Plan.Prior
	if state == nil || i.IsSample() {
		return nil
	}
	return state.At(i.Path())
}

// Fate says what the plan does with a managed instance.
func (i *Instance) Fate() Fate { return i.fate.get(Unsure, i.decideFate) }

func (i *Instance) decideFate() Fate {
	plan := i.Block.Module.Plan
	switch {
	case plan.Applied:
		return Kept
	case i.Prior() != nil:
	case plan.imports(i.Block), plan.Prior != nil && (i.IsSample() || plan.Prior.MayHold(i.Path())):
		return Unsure
	default:
		return New
	}
	replaced := value.TruthOf(i.Prior().Tainted)
	for _, name := range Triggers {
		replaced = max(replaced, i.differs(name))
	}
	for _, expr := range i.Block.Config.ReplaceTriggeredBy {
		replaced = max(replaced, i.triggeredBy(expr))
	}
	return [...]Fate{value.No: Kept, value.Maybe: Unsure, value.Yes: Replaced}[replaced]
}

// imports reports whether an import block may bring in instances of a block.
func (p *Plan) imports(block *Block) bool {
	root := p.Root.Module
	if !slices.Contains(p.Index.Of(root).Kinds, config.Import) {
		return false
	}
	return root.ByAddress["import."+block.Path().Static()] != nil
}

// differs reports whether an argument changes on an instance that exists.
func (i *Instance) differs(name string) value.Truth {
	if i.ignores(name) {
		return value.No
	}
	now, prior := i.Part(name).Value, i.Prior()
	if prior.Instance == nil {
		return differsFromStored(now, prior.Attributes.Get(name))
	}
	before := prior.Instance.Part(name).Value
	if now.MayWait() {
		if worst := now.Worst(); worst != nil && worst.Is(value.AfterApply) {
			return value.Yes
		}
	}
	switch {
	case i.Block.Module.Plan.Digest(now) == prior.Instance.Block.Module.Plan.Digest(before):
		return value.No
	case now.HasFailed() || before.HasFailed():
		return value.Maybe
	case now.IsKnown() && before.IsKnown(), now.Kind == before.Kind && value.Equal(now, before, true) == value.No:
		return value.Yes
	}
	return value.Maybe
}

func differsFromStored(now, stored *value.Value) value.Truth {
	if stored == nil {
		stored = value.Nil
	}
	digests := value.NewDigester(nil)
	switch worst := now.Worst(); {
	case worst != nil && worst.Is(value.AfterApply):
		return value.Yes
	case !now.IsKnown():
		return value.Maybe
	case digests.Of(now) == digests.Of(stored):
		return value.No
	case now.Kind == value.Null || now.Kind == value.Tuple && stored.Kind != value.Tuple:
		// A provider fills in what the code leaves out, also inside nested blocks.
		return value.Maybe
	}
	return value.Yes
}

// change reports whether the plan creates, updates or replaces a managed instance.
func (i *Instance) change() value.Truth {
	switch i.Fate() {
	case New, Replaced:
		return value.Yes
	case Unsure:
		return value.Maybe
	}
	if i.Block.Module.Plan.Applied {
		return value.No
	}
	return i.Rewritten()
}

// Rewritten reports whether an instance that exists gets other arguments.
func (i *Instance) Rewritten() value.Truth {
	names := Arguments(i.Block.Config.Body)
	if before := i.Prior().Instance; before != nil {
		names = append(names, Arguments(before.Block.Config.Body)...)
	}
	changed := value.No
	for _, name := range names {
		changed = max(changed, i.differs(name))
	}
	return changed
}

// Disturbed reports whether the plan updates or replaces an instance that exists.
func (i *Instance) Disturbed() value.Truth {
	if i.Prior() == nil {
		return value.No
	}
	return i.change()
}

func (i *Instance) triggeredBy(expr hclsyntax.Expression) value.Truth {
	evaluator := eval.Evaluator{Context: i.Block.Module.Plan.Context, Scope: i}
	target := evaluator.Value(expr)
	triggered := value.No
	for _, item := range append([]*value.Value{target}, target.Items...) {
		if instance, ok := item.Fields.(*Instance); ok {
			triggered = max(triggered, instance.Disturbed())
		}
	}
	if target.HasInstances() {
		return triggered
	}
	if target.Is(value.AfterApply) {
		if source, ok := target.Gap.Source.(*Instance); ok && source.Prior() != nil {
			return value.Yes
		}
	}
	if before := i.Prior().Instance; before != nil {
		old := before.Block.Module.Plan
		evaluator = eval.Evaluator{Context: old.Context, Scope: before}
		if old.Digest(evaluator.Value(expr)) == i.Block.Module.Plan.Digest(target) {
			return value.No
		}
	}
	for _, ref := range refs.In(i.Block.Module.Node.Module, expr) {
		triggered = max(triggered, min(i.Block.Module.Block(ref.Target).pendingChange(), value.Maybe))
	}
	return triggered
}

// pendingChange reports whether the plan changes any instance of a resource, or anything in a called module.
func (b *Block) pendingChange() value.Truth {
	return b.pending.get(value.Maybe, func() value.Truth {
		expansion := b.Expansion()
		pending := value.No
		if !expansion.Decided() {
			pending = value.Maybe
		}
		for _, instance := range expansion.Instances {
			pending = max(pending, instance.pendingChange())
		}
		if prior := b.Module.Plan.Prior; pending == value.No && prior != nil && prior.Count(b.Path()) > len(expansion.Instances) {
			return value.Maybe
		}
		return pending
	})
}

func (i *Instance) pendingChange() value.Truth {
	switch kind := i.Block.Config.Kind; {
	case kind == config.Managed:
		return i.change()
	case kind != config.Call:
		return value.No
	case i.Called() == nil:
		return value.Maybe
	}
	pending := value.No
	for _, declared := range i.called.Node.Module.Blocks {
		if pending != value.Yes && (declared.Kind == config.Managed || declared.Kind == config.Call) {
			pending = max(pending, i.called.Block(declared).pendingChange())
		}
	}
	return pending
}

// waitsFor returns the unknown value that puts off reading a data source until
// apply, or may. It returns nil where the plan reads it.
func (i *Instance) waitsFor() *value.Value {
	if i.Block.Module.Plan.Applied {
		return nil
	}
	return i.deferral.get(nil, func() *value.Value {
		var reasons []*value.Value
		if worst := i.Arguments().Worst(); worst != nil && !worst.Is(value.Opaque) {
			reasons = append(reasons, worst)
		}
		module := i.Block.Module
		for _, ref := range module.Plan.Index.Of(module.Node.Module).Refs(i.Block.Config, "") {
			if ref.Target.Kind == config.Managed {
				reasons = appendPending(reasons, module.Block(ref.Target), i.Block.Config)
			}
		}
		for block := i.Block; ; block = block.Module.Call.Block {
			for _, expr := range block.Config.DependsOn {
				for _, ref := range refs.In(block.Module.Node.Module, expr) {
					reasons = appendPending(reasons, block.Module.Block(ref.Target), block.Config)
				}
			}
			if block.Module.Call == nil {
				return value.WorstOf(reasons...)
			}
		}
	})
}

func appendPending(reasons []*value.Value, awaited *Block, waiter *config.Block) []*value.Value {
	why := value.AfterApply
	switch awaited.pendingChange() {
	case value.No:
		return reasons
	case value.Maybe:
		why = value.Doubtful
	}
	note := waiter.Address + " waits for " + awaited.Config.Address + ", which this plan changes"
	reason := value.Leaf(cty.DynamicPseudoType, why, "pending", note, waiter.Header)
	if open := awaited.Expansion().Open; open != nil {
		reason.Gap.Hole = open.Gap.Hole
	}
	return append(reasons, reason)
}
