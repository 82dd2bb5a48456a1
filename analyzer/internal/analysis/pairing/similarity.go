package pairing

import (
	"slices"
	"strconv"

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
	if gone.old != nil && !sharesProviderInstances(gone.old, created) {
		return false
	}
	wasMoved := slices.ContainsFunc(gone.objects[0].Moves, func(move address.Move) bool {
		return !move.IsWhole() && move.To.Last().IsModule() == gone.at.Last().IsModule()
	})
	if isSameBlock(gone, created) {
		return wasMoved || gone.at.Last().Key.Kind != created.Key.Kind || s.isRekeyed(gone, created)
	}
	if len(gone.objects[0].Moves) > 0 && gone.at.Static() == created.Path().Static() {
		missing := s.firstMissing(gone.at) - 1 // a move into a keyed call that leaves the key out, or takes all items to one key
		isInOtherCall := missing == len(gone.at)-1 && gone.at.Last().Key == created.Key && gone.old != nil && isMadeForItsKey(gone.old)
		return isInOtherCall || gone.at[missing].Key.Kind != created.Path()[missing].Key.Kind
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
