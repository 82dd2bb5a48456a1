package pairing

import (
	"slices"

	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
)

// PossibleRename is a block whose instances, whatever they are, get new addresses.
type PossibleRename struct {
	// Block is at head, and Old is at base. They differ in name or in their kind of key.
	Block, Old *plan.Block
}

// blockSearch looks for renames among blocks, whatever instances they have.
type blockSearch struct {
	head, base *plan.Plan
	digests    *value.Digester
	readers    readers
	// declared has the blocks that the change declares, by what they are made from.
	declared map[value.Digest][]*plan.Block
	claimed  map[*config.Block]bool
}

// Latents compares two plans in which every input is unknown.
func Latents(head, base *plan.Plan) []PossibleRename {
	s := &blockSearch{head: head, base: base, digests: value.NewDigester(nil), readers: readers{}, claimed: map[*config.Block]bool{}}
	var latents []PossibleRename
	var gone []*plan.Block
	for _, old := range s.editedBlocks() {
		if same := head.Top.Find(old.Path()); len(same) > 0 {
			if block := firstWithInstances(same); block != nil && s.losesAddresses(old, block) {
				latents = append(latents, PossibleRename{Block: block, Old: old})
			}
		} else if block := s.heirOf(old); block != nil {
			latents, s.claimed[block.Config] = append(latents, PossibleRename{Block: block, Old: old}), true
		} else {
			gone = append(gone, old)
		}
	}
	return append(latents, s.mistyped(gone)...)
}

// editedBlocks returns the blocks of base that may have instances, are edited or gone, and that no moved or removed block speaks for.
func (s *blockSearch) editedBlocks() (edited []*plan.Block) {
	moves, spokenFor := address.Moves(s.head.Root), map[string]bool{}
	for _, move := range moves {
		from := slices.Concat(move.Module, move.From)
		for length := len(move.Module) + 1; length <= len(from) && leadsSomewhere(move, moves, s.head.Root); length++ {
			spokenFor[from[:length].Static()] = true
		}
	}
	address.Walk(s.base.Root, func(before *config.Node, path address.Address) {
		now := address.NodeAt(s.head.Root, path)
		if now == nil || now.Module == before.Module {
			return
		}
		for _, old := range before.Module.Blocks {
			if old.Kind != config.Managed && old.Kind != config.Call || now.Module.ByAddress[old.Address] == old {
				continue
			}
			at := path.Child(old.Address, address.Key{})
			if same := now.Module.ByAddress[old.Address]; same != nil && address.KindOfKeys(same) == address.KindOfKeys(old) || spokenFor[at.Static()] || s.head.Removal(at) != nil {
				continue
			}
			if block := firstWithInstances(s.base.Top.Find(at)); block != nil {
				edited = append(edited, block)
			}
		}
	})
	return edited
}

// leadsSomewhere reports whether head declares a move's target, or moves it on.
func leadsSomewhere(move address.Move, moves []address.Move, head *config.Node) bool {
	to := slices.Concat(move.Module, move.To)
	declared, sure := address.Declared(head, to)
	return declared != nil || !sure || slices.ContainsFunc(moves, func(next address.Move) bool { return to.Within(slices.Concat(next.Module, next.From)) })
}

// heirOf returns a new block, in or below an old one's module, that is made as that was.
func (s *blockSearch) heirOf(old *plan.Block) *plan.Block {
	if s.declared == nil {
		s.declared = map[value.Digest][]*plan.Block{}
		s.head.Top.Walk(true, func(block *plan.Block) {
			if kind := block.Config.Kind; (kind == config.Managed || kind == config.Call) && s.isNew(block) {
				content := block.Expansion().Evaluated()[0].Content(s.digests)
				s.declared[content] = append(s.declared[content], block)
			}
		})
	}
	sample := old.Expansion().Evaluated()[0]
	for _, block := range s.declared[sample.Content(s.digests)] {
		s.head.Context.Budget.Spend(1)
		if s.claimed[block.Config] || !block.Module.Path().Within(old.Module.Path()) || !mayBecome(old, block) {
			continue
		}
		if !isUnnamed(sample) || old.Config.Address == block.Config.Address || s.readers.carryOver(old, block, func(*plan.Instance) string { return "" }) {
			return block
		}
	}
	return nil
}

func (s *blockSearch) isNew(block *plan.Block) bool {
	existed, _ := address.Declared(s.base.Root, block.Path())
	return existed == nil && len(block.Expansion().Evaluated()) > 0
}

// mistyped pairs blocks that go with the targets of the moved blocks that were meant for them.
func (s *blockSearch) mistyped(gone []*plan.Block) (latents []PossibleRename) {
	if len(gone) == 0 {
		return nil
	}
	for _, move := range mistypedMoves(s.head.Root, s.base.Root) {
		target := firstWithInstances(s.head.Top.Find(slices.Concat(move.Module, move.To)))
		if target == nil || s.claimed[target.Config] || !s.isNew(target) {
			continue
		}
		s.head.Context.Budget.Spend(len(gone))
		candidates := slices.DeleteFunc(slices.Clone(gone), func(old *plan.Block) bool {
			return !old.Module.Path().Within(move.Module) || !mayBecome(old, target)
		})
		meant := nearest(candidates, slices.Concat(move.Module, move.From).Static(), func(old *plan.Block) string { return old.Path().Static() })
		if len(meant) == 1 {
			latents, s.claimed[target.Config] = append(latents, PossibleRename{Block: target, Old: meant[0]}), true
		}
	}
	return latents
}

func firstWithInstances(blocks []*plan.Block) *plan.Block {
	for _, block := range blocks {
		if len(block.Expansion().Evaluated()) > 0 {
			return block
		}
	}
	return nil
}

// losesAddresses reports whether no implicit move covers a block's new kind of key, and its instances are still the same things.
func (s *blockSearch) losesAddresses(old, now *plan.Block) bool {
	if !sharesProviders(old, now) || mayHaveSeveral(old) && !mayHaveSeveral(now) && !sameArguments(old, now, s.digests) {
		return false
	}
	movesItself := now.Config.Kind == config.Managed || s.head.Context.Engine.MovesModulesItself()
	return old.Config.ForEach != nil || now.Config.ForEach != nil || !movesItself
}

func mayHaveSeveral(block *plan.Block) bool {
	expansion := block.Expansion()
	if expansion.Decided() || block.Config.Enabled != nil {
		return len(expansion.Instances) > 1
	}
	_, most := expansion.Open.Bounds()
	return most > 1
}
