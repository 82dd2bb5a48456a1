package pairing

import (
	"slices"

	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/plan"
)

// Loss is a resource block whose instances the repository does not list, and the change takes them all.
type Loss struct {
	Old *plan.Block
	// ForcedBy has the arguments that replace them. With none, they are destroyed as their keys are of another kind.
	ForcedBy []string
	// MayBeEmpty is set, only beside ForcedBy, where the block need not have any.
	MayBeEmpty bool
}

// LossOf returns nil where a block may keep an instance.
func (c *Change) LossOf(block *plan.Block) *Loss {
	if c.Base == nil || block.Module.IsSample() {
		return nil
	}
	old := c.continued(block)
	if old == nil || old.Module.IsSample() || old.Path().String() != block.Path().String() || c.pairs().isMoved[block.Path().Static()] {
		return nil
	}
	before, after := old.Expansion(), block.Expansion()
	if !old.Config.HasKeys() && block.Config.ForEach != nil && after.Sample != nil {
		return &Loss{Old: old}
	} else if before.Sample == nil || !after.Decided() && after.Sample == nil {
		return nil
	}
	least, _ := before.Open.Bounds()
	mayBeEmpty, isRekeyed := least < 1 || old.Config.Enabled != nil, (old.Config.ForEach == nil) != (block.Config.ForEach == nil)
	switch {
	case isRekeyed && !mayBeEmpty:
		return &Loss{Old: old}
	case isRekeyed || after.Sample == nil || !c.isSame(before.Keys, after.Keys):
		return nil
	}
	change := plan.Compare(&plan.Object{Instance: before.Sample}, c.asApplied(after.Sample), c.digests)
	if change.Replaces != value.Yes || slices.ContainsFunc(change.Reasons(), plan.Diff.IsPerpetual) {
		return nil
	}
	return &Loss{Old: old, ForcedBy: change.ForcedBy(), MayBeEmpty: mayBeEmpty}
}
