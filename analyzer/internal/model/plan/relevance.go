package plan

import (
	"slices"

	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/refs"
)

// ConcernsInstances reports whether a part of the block could have a fault that is
// about instances. Most cannot, and are evaluated only if another needs them.
func (b *Block) ConcernsInstances(piece Piece) bool {
	switch {
	case piece.Part == KeysPart, piece.HasDynamic:
		return true
	case piece.Inert:
		return b.handlesInstances(piece) && b.Requires(piece.Part)
	}
	return piece.BuildsKeys || b.handlesInstances(piece)
}

func (b *Block) handlesInstances(piece Piece) bool {
	if piece.UsesEach && piece.Part != KeysPart && b.Config.ForEach != nil && b.handlesInstances(b.Pieces()[0]) {
		return true
	}
	return slices.ContainsFunc(piece.Refs, func(ref refs.Ref) bool {
		if ref.Target.Kind <= config.Ephemeral && ref.Target.Repetition() == nil {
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
		return slices.ContainsFunc(holder.Pieces(), func(piece Piece) bool { return piece.Part == part && holder.handlesInstances(piece) })
	})
}
