package plan

import (
	"slices"

	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/refs"
)

// ConcernsInstances reports whether a part of the block could have a fault that is
// about instances. Most cannot, and are evaluated only if another needs them.
func (b *Block) ConcernsInstances(part Part) bool {
	switch {
	case part.Name == KeysPart, part.HasDynamic:
		return true
	case part.Inert:
		return b.handlesInstances(part) && b.Requires(part.Name)
	}
	return part.BuildsKeys || part.FeedsKeys || b.handlesInstances(part)
}

func (b *Block) handlesInstances(part Part) bool {
	if part.UsesEach && part.Name != KeysPart && b.Config.ForEach != nil && b.handlesInstances(b.Parts()[0]) {
		return true
	}
	return slices.ContainsFunc(part.Refs, func(ref refs.Ref) bool {
		if ref.Target.Kind.IsResource() && ref.Target.Repetition() == nil {
			return len(ref.Rest) == 0 || ref.IsMisuse() || ref.Target.Type == "terraform_data"
		}
		return b.Module.Block(ref.Target).carriesInstances()
	})
}

// carriesInstances reports whether the block's value could be made from the instances of a resource or call.
func (b *Block) carriesInstances() bool {
	return b.carrying.get(false, func() bool {
		holder, part := b, ValuePart
		switch call := b.Module.Call; {
		case b.Config.Kind == config.Variable && call == nil:
			return false
		case b.Config.Kind == config.Variable:
			holder, part = call.Block, b.Config.Name
		case b.Config.Kind != config.Local:
			return true
		}
		return slices.ContainsFunc(holder.Parts(), func(held Part) bool { return held.Name == part && holder.handlesInstances(held) })
	})
}
