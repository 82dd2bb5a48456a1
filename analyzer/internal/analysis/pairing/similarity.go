package pairing

import (
	"slices"
	"strconv"

	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
)

// likeliest narrows the new instances that are made like an orphan down to those that may be it.
func (s *search) likeliest(gone *orphan, alike []*plan.Instance) []*plan.Instance {
	candidates := slices.DeleteFunc(s.unclaimed(s.creations.of(alike, gone.at, (*plan.Instance).Path)), func(created *plan.Instance) bool {
		return !s.mayBeRenamed(gone, created) || s.isUnrelated(gone, created)
	})
	last := gone.at.Last()
	for _, isLikelier := range []func(*plan.Instance) bool{
		func(created *plan.Instance) bool { return isSameBlock(gone, created) },
		func(created *plan.Instance) bool {
			return slices.Equal(gone.at[:len(gone.at)-1], created.Block.Module.Path())
		},
		func(created *plan.Instance) bool { return created.Block.Config.Address == last.Name },
		func(created *plan.Instance) bool { return slices.Equal(keysOf(gone.at), keysOf(created.Path())) },
		func(created *plan.Instance) bool { return s.hasSameItem(gone, created) },
		func(created *plan.Instance) bool { return created.Key == last.Key },
		func(created *plan.Instance) bool { return isRespelled(last.Key, created.Key) },
		func(created *plan.Instance) bool { return s.keepsReaders(gone, created) },
	} {
		candidates = preferring(candidates, isLikelier)
	}
	return candidates
}

// preferring returns the candidates that pass a test, or all where none does.
func preferring[T any](candidates []T, test func(T) bool) []T {
	if len(candidates) < 2 || !slices.ContainsFunc(candidates, test) {
		return candidates
	}
	return slices.DeleteFunc(slices.Clone(candidates), func(candidate T) bool { return !test(candidate) })
}

// likeliestSource returns the one of the orphans that a created instance is, or nil where they have equal claims.
func (s *search) likeliestSource(orphans []*orphan, created *plan.Instance) *orphan {
	for _, isLikelier := range []func(*orphan) bool{
		func(gone *orphan) bool { return gone.at.Last().Key == created.Key },
		func(gone *orphan) bool { return isUnnamed(created) && s.keepsReaders(gone, created) },
	} {
		orphans = preferring(orphans, isLikelier)
	}
	if len(orphans) > 1 {
		return nil
	}
	return orphans[0]
}

func keysOf(at address.Address) []string {
	var keys []string
	for _, step := range at {
		if step.Key.Kind != address.NoKey {
			keys = append(keys, keyText(step.Key))
		}
	}
	return keys
}

func keyText(key address.Key) string {
	if key.Kind == address.IntKey {
		return strconv.Itoa(key.Int)
	}
	return key.Text
}

func isSameBlock(gone *orphan, created *plan.Instance) bool {
	block := created.Block.Path()
	was := gone.objects[0].Was
	return slices.Equal(gone.at.WithKey(address.Key{}), block) ||
		len(was) == len(gone.objects[0].At) && slices.Equal(was[:len(gone.at)].WithKey(address.Key{}), block)
}

// mayBeRenamed tells a rename from one thing being removed and a like one added.
func (s *search) mayBeRenamed(gone *orphan, created *plan.Instance) bool {
	if gone.old != nil && !sharesProviders(gone.old.Block, created.Block) {
		return false
	}
	wasMoved := slices.ContainsFunc(gone.objects[0].Moves, func(move address.Move) bool {
		return !move.IsWhole() && move.To.Last().IsModule() == gone.at.Last().IsModule()
	})
	if isSameBlock(gone, created) {
		return wasMoved || gone.at.Last().Key.Kind != created.Key.Kind || s.isRekeyed(gone, created)
	}
	if len(gone.objects[0].Moves) > 0 && gone.at.Static() == created.Path().Static() {
		missing := s.firstMissing(gone.at) - 1 // a move into a keyed call that leaves the key out
		return gone.at[missing].Key.Kind != created.Path()[missing].Key.Kind
	}
	declared, sure := address.Declared(s.Head.Root, gone.at)
	goes, comes := declared == nil || wasMoved, s.comes(created)
	switch {
	case !sure || s.isOtherUseOfModule(gone, created):
		return false
	case (!goes || !comes) && s.crosses(gone, created):
		return true
	case goes && !comes: // folded into a block that was there
		return isMadeForItsKey(created) && s.outermostNewCall(created) == nil
	case comes && !goes: // split off a block that stays
		return gone.old != nil && isMadeForItsKey(gone.old) && s.firstMissing(gone.at) == len(gone.at)
	}
	return goes
}

// crosses reports whether an instance leaves one block for another as a flag flips, also where the flag is on a call above it.
func (s *search) crosses(gone *orphan, created *plan.Instance) bool {
	if gone.old == nil {
		return false
	}
	isAlone := func(instance *plan.Instance) bool {
		return len(instance.Block.Expansion().Instances) == 1 && instance.Block.Config.ForEach == nil
	}
	if missing := s.firstMissing(gone.at); missing < len(gone.at) && !isAlone(callAbove(gone.objects[0], missing)) {
		return false
	}
	if call := s.outermostNewCall(created); call != nil && !isAlone(call) {
		return false
	}
	return (isAlone(gone.old) || isMadeForItsKey(gone.old)) && (isAlone(created) || isMadeForItsKey(created))
}

// isMadeForItsKey reports whether an instance's arguments depend on which one it is.
func isMadeForItsKey(instance *plan.Instance) bool {
	return usesEach(instance.Block) || instance.Block.Config.Count != nil && len(Items(instance)) > 0
}

// comes reports whether the change declares an instance's block.
func (s *search) comes(created *plan.Instance) bool {
	if s.Base == nil {
		return len(s.within[created.Block.Path().String()]) == 0
	}
	declared, _ := address.Declared(s.Base.Root, created.Path())
	return declared == nil
}

// isOtherUseOfModule reports whether two resources are the same part of two
// calls of one module, which were found not to be the same call.
func (s *search) isOtherUseOfModule(gone *orphan, created *plan.Instance) bool {
	if gone.old == nil || gone.old.Block.Config.Kind == config.Call || gone.old.Block.Config.Address != created.Block.Config.Address {
		return false
	}
	before, now := gone.old.Block.Module, created.Block.Module
	return before.Call != nil && now.Call != nil && before.Node.Module.Dir == now.Node.Module.Dir &&
		s.firstMissing(gone.at) < len(gone.at) && s.outermostNewCall(created) != nil && len(gone.at) == len(created.Path())
}

// isRekeyed tells a key that is spelled anew from one key being dropped and
// another added. Equal arguments say nothing where every instance has them.
func (s *search) isRekeyed(gone *orphan, created *plan.Instance) bool {
	if created.Key.Kind != address.StringKey {
		return false
	}
	if gone.old == nil {
		return usesEach(created.Block)
	}
	before, now := gone.old.Block, created.Block
	rewritten := s.keysOf(before).code != s.keysOf(now).code
	if isRespelled(gone.at.Last().Key, created.Key) && (rewritten || squashed(gone.at.Last().Key.Text) == squashed(created.Key.Text)) {
		return true
	}
	if each := gone.old.Each(); rewritten && each != nil && each.Kind.IsMapping() && s.hasSameItem(gone, created) {
		return true
	}
	isEdited := created.Block.IsResource() && s.content(gone.old) != s.content(created)
	if (!rewritten || isEdited) && !s.hasSameItem(gone, created) {
		return false
	}
	return usesEach(now) && s.isUnlikeItsSiblings(gone.old)
}

func usesEach(block *plan.Block) bool {
	return slices.ContainsFunc(block.Pieces(), func(piece plan.Piece) bool { return piece.UsesEach })
}

// hasSameItem reports whether a new instance is for the item that an orphan was for.
func (s *search) hasSameItem(gone *orphan, created *plan.Instance) bool {
	if gone.old == nil {
		return false
	}
	now := s.marksOf(created)
	return slices.ContainsFunc(s.marksOf(gone.old), func(mark value.Digest) bool { return slices.Contains(now, mark) })
}

// marksOf returns digests that each tell an instance from the others of its block.
func (s *search) marksOf(instance *plan.Instance) []value.Digest {
	var marks []value.Digest
	if instance.Key.Kind == address.StringKey && !instance.IsPositional() {
		marks = append(marks, value.DigestOf(instance.Key.Text))
	}
	for _, item := range itemsOf(instance) {
		if item.Value.Kind != value.Bool && item.Value.Kind != value.Null {
			marks = append(marks, s.digests.Of(item.Value), s.digests.Of(NameOf(item.Value)))
		}
		for _, pick := range item.Picks[:min(len(item.Picks), 1)] {
			if instance.Each() == nil {
				marks = append(marks, s.digests.Of(pick.Item))
			}
		}
	}
	return marks
}

// matchByItem settles an orphan whose block now makes its keys another way, and
// whose arguments changed too. It reports whether it did.
func (s *search) matchByItem(gone *orphan, sibling *plan.Instance) bool {
	block := sibling.Block
	if gone.old != nil && !sharesProviders(gone.old.Block, block) {
		return false
	}
	wasPositional := gone.old != nil && gone.old.IsPositional() && !sibling.IsPositional()
	isSameKind := gone.at.Last().Key.Kind == sibling.Key.Kind && !wasPositional
	if isSameKind && (gone.old == nil || s.keysOf(gone.old.Block).spelling == s.keysOf(block).spelling) {
		return false
	}
	same := s.unclaimed(s.withSameItem(gone, block))
	wasAlone := gone.old != nil && len(gone.old.Block.Expansion().Instances) == 1
	switch {
	case len(same) == 1 && (!isSameKind || !s.wouldBeReplaced(gone.old, same[0])):
		s.pair(gone, same[0])
	case isSameKind:
		return false
	case wasAlone && len(block.Expansion().Instances) == 1:
		s.pair(gone, block.Expansion().Instances[0])
	case len(same) == 0 && gone.old != nil && len(block.Expansion().Instances) == 1:
		// Several instances become one.
		return false
	case len(same) == 0 && gone.old != nil && len(Items(gone.old)) > 0 && s.hasFollowed(block):
		// Other items were found again and this one was not: it is dropped on purpose.
		return false
	default:
		s.leaveUnpaired(gone, block)
	}
	return true
}

// hasFollowed reports whether any of a block's instances has an object, or is paired with one.
func (s *search) hasFollowed(block *plan.Block) bool {
	return slices.ContainsFunc(block.Expansion().Instances, func(instance *plan.Instance) bool {
		return s.claimed[instance] || s.before(instance) != nil
	})
}

// withSameItem returns the new instances of a block that are for an orphan's item.
func (s *search) withSameItem(gone *orphan, block *plan.Block) (same []*plan.Instance) {
	if gone.old == nil {
		return nil
	}
	if s.byMark[block] == nil {
		s.byMark[block] = map[value.Digest][]*plan.Instance{}
		for _, instance := range block.Expansion().Instances {
			for _, mark := range s.marksOf(instance) {
				if s.before(instance) == nil && len(s.byMark[block][mark]) < fewEnough {
					s.byMark[block][mark] = append(s.byMark[block][mark], instance)
				}
			}
		}
	}
	for _, mark := range s.marksOf(gone.old) {
		for _, instance := range s.byMark[block][mark] {
			if !slices.Contains(same, instance) {
				same = append(same, instance)
			}
		}
	}
	return same
}

func (c *Change) isUnlikeItsSiblings(instance *plan.Instance) bool {
	if c.tallies[instance.Block] == nil {
		c.tallies[instance.Block] = map[value.Digest]int{}
		for _, sibling := range instance.Block.Expansion().Instances {
			c.tallies[instance.Block][c.content(sibling)]++
		}
	}
	return c.tallies[instance.Block][c.content(instance)] == 1
}

// wouldBeReplaced reports whether a move could not save an object, as an argument forces its replacement.
func (c *Change) wouldBeReplaced(old, now *plan.Instance) bool {
	return now.Block.IsResource() && plan.Compare(&plan.Object{Instance: old}, now, c.digests).Replaces == value.Yes
}
