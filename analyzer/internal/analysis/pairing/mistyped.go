package pairing

import (
	"slices"

	"github.com/agext/levenshtein"

	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
)

// NewMoves returns the moved blocks that head has and base has not.
func NewMoves(head, base *config.Node) []address.Move {
	name := func(m address.Move) [3]string { return [3]string{m.Module.String(), m.From.String(), m.To.String()} }
	existed := map[[3]string]bool{}
	for _, move := range address.Moves(base) {
		existed[name(move)] = true
	}
	return slices.DeleteFunc(address.Moves(head), func(move address.Move) bool { return existed[name(move)] })
}

// mistypedMoves returns the new moved blocks that start at a block which base does not declare, and which no other move leads to.
func mistypedMoves(head, base *config.Node) []address.Move {
	targets := map[string]bool{}
	for _, move := range address.Moves(head) {
		targets[move.End().Static()] = true
	}
	return slices.DeleteFunc(NewMoves(head, base), func(move address.Move) bool {
		from := move.Start()
		for length := range from {
			if targets[from[:length+1].Static()] {
				return true
			}
		}
		declared, sure := address.Declared(base, from)
		return declared != nil || !sure
	})
}

// nearest returns the candidates whose names are spelled most like a mistyped one.
func nearest[T any](candidates []T, mistyped string, nameOf func(T) string) (best []T) {
	least := 0
	for _, candidate := range candidates {
		switch distance := levenshtein.Distance(mistyped, nameOf(candidate), nil); {
		case best == nil || distance < least:
			best, least = []T{candidate}, distance
		case distance == least:
			best = append(best, candidate)
		}
	}
	return best
}

// matchMistyped settles the orphans that a new moved block was meant for, whatever their arguments.
func (s *search) matchMistyped(orphans []*orphan) {
	if s.Base == nil || len(orphans) == 0 {
		return
	}
	s.matchMistypedKeys(orphans)
	byBlock := map[string][]*orphan{}
	var blocks []*orphan
	for _, gone := range orphans {
		name := blockOf(gone.at)
		if gone.isSettled || gone.old == nil || len(gone.objects[0].Moves) > 0 {
			continue
		}
		if byBlock[name] = append(byBlock[name], gone); len(byBlock[name]) == 1 {
			blocks = append(blocks, gone)
		}
	}
	if len(blocks) == 0 {
		return
	}
	for _, move := range mistypedMoves(s.Head.Root, s.Base.Root) {
		for _, module := range s.Head.Top.Modules(move.Module) {
			target, _ := module.At(move.To)
			if target == nil || module.IsSample() {
				continue
			}
			s.Head.Context.Budget.Spend(len(blocks))
			isOwn := func(gone *orphan) bool { return slices.Equal(gone.at.WithKey(address.Key{}), target.Path()) }
			candidates := slices.DeleteFunc(slices.Clone(blocks), func(gone *orphan) bool {
				declared, _ := address.Declared(s.Head.Root, gone.at)
				return !isUnder(gone.at, module.Path()) || !mayBecome(gone.old.Block, target) || declared != nil && !isOwn(gone)
			})
			meant := nearest(candidates, move.Start().Static(), func(gone *orphan) string { return gone.at.Static() })
			if slices.ContainsFunc(meant, isOwn) {
				continue // it was to change the target's keys, which is judged as if there were no move
			}
			for _, block := range meant {
				s.followMove(move, byBlock[blockOf(block.at)], target, len(meant) == 1)
			}
		}
	}
}

// mostTypos is how far a mistyped key may be from the one that was meant.
const mostTypos = 2

// matchMistypedKeys is for a new moved block that names the right block, with a key that it never had.
// A key that is merely absent may be there in another environment, so it must be of the wrong kind or nearly right.
func (s *search) matchMistypedKeys(orphans []*orphan) {
	byBlock := map[string][]*orphan{}
	for _, gone := range orphans {
		if gone.old != nil && len(gone.objects[0].Moves) == 0 {
			byBlock[blockOf(gone.old.Path())] = append(byBlock[blockOf(gone.old.Path())], gone)
		}
	}
	for _, move := range NewMoves(s.Head.Root, s.Base.Root) {
		if move.IsWhole() {
			continue
		}
		for _, module := range s.Head.Top.Modules(move.Module) {
			from, key := slices.Concat(module.Path(), move.From), move.From.Last().Key
			created, _ := module.Instance(move.To)
			if old, _ := s.Base.Top.Instance(from); old != nil || created == nil || s.claimed[created] || s.before(created) != nil {
				continue
			}
			candidates := byBlock[blockOf(from)]
			s.Head.Context.Budget.Spend(len(candidates))
			meant := slices.DeleteFunc(slices.Clone(candidates), func(gone *orphan) bool {
				was := gone.old.Key
				isNear := was.Kind == address.StringKey && levenshtein.Distance(squashed(was.Text), squashed(keyText(key)), nil) <= min(mostTypos, len(was.Text)/3)
				isWrongKind := was.Kind != key.Kind && (len(candidates) == 1 || keyText(was) == keyText(key))
				return gone.isSettled || !mayBecome(gone.old.Block, created.Block) || !isNear && !isWrongKind
			})
			if len(meant) == 1 {
				s.pair(meant[0], created)
			}
		}
	}
}

func isUnder(at, module address.Address) bool {
	return len(at) > len(module) && slices.Equal(at[:len(module)], module)
}

// mayBecome reports whether a moved block could take the instances of one block to another.
func mayBecome(old, now *plan.Block) bool {
	before, after := old.Config, now.Config
	return before.Kind == after.Kind && before.Type == after.Type && sharesProviders(old, now)
}

// followMove takes the orphans of one block where a move would, had it named that block.
func (s *search) followMove(move address.Move, orphans []*orphan, target *plan.Block, isSure bool) {
	instances := target.Expansion().Instances
	for _, gone := range orphans {
		var created *plan.Instance
		switch key := gone.at.Last().Key; {
		case gone.isSettled:
		case !move.IsWhole() && (key == move.From.Last().Key || len(orphans) == 1):
			created = target.Expansion().Get(move.To.Last().Key)
		case move.IsWhole() && len(orphans) == 1 && len(instances) == 1:
			created = instances[0]
		case move.IsWhole():
			created = target.Expansion().Get(key)
		}
		switch {
		case created == nil || s.claimed[created] || s.before(created) != nil:
		case isSure:
			s.pair(gone, created)
		default:
			s.leaveUnpaired(gone, target)
		}
	}
}

// restsOnKeys reports whether the harmed objects are in the rename's own block, under its kind of key, and none of its
// instances could be one of them: each has another name, points to other objects, or would replace it all the same.
func (c *Change) restsOnKeys(rename *Rename) bool {
	instances := rename.Block.Expansion().Instances
	return !slices.ContainsFunc(rename.Harmed(), func(object *plan.Object) bool {
		old := object.Instance
		c.Head.Context.Budget.Spend(len(instances))
		return old == nil || object.Was.Static() != rename.Block.Path().Static() || slices.ContainsFunc(instances, func(now *plan.Instance) bool {
			return now.Key.Kind != object.At.Last().Key.Kind || c.hasSameContent(now, object) || c.before(now) == nil && c.mayBeEdited(old, now)
		})
	})
}

func (c *Change) mayBeEdited(old, now *plan.Instance) bool {
	before, after := c.parentsOf(old), c.parentsOf(now)
	return !c.hasOtherName(old, now) && (before == after || before == 0 || after == 0) && !c.wouldBeReplaced(old, c.asApplied(now))
}
