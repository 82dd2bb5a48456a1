package pairing

import (
	"slices"
	"strconv"

	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
)

// likeliest narrows the new instances that are made like a leaver down to those that may be it.
func (p *pairing) likeliest(gone *leaver, alike []*plan.Instance) []*plan.Instance {
	candidates := slices.DeleteFunc(p.unclaimed(p.arrivals.of(alike, gone.at, (*plan.Instance).Path)), func(arrival *plan.Instance) bool { return !p.mayBeRenamed(gone, arrival) })
	last := gone.at.Last()
	for _, isLikelier := range []func(*plan.Instance) bool{
		func(arrival *plan.Instance) bool { return isSameBlock(gone, arrival) },
		func(arrival *plan.Instance) bool {
			return slices.Equal(gone.at[:len(gone.at)-1], arrival.Block.Module.Path())
		},
		func(arrival *plan.Instance) bool { return arrival.Block.Config.Address == last.Name },
		func(arrival *plan.Instance) bool { return slices.Equal(keysOf(gone.at), keysOf(arrival.Path())) },
		func(arrival *plan.Instance) bool { return p.hasSameItem(gone, arrival) },
		func(arrival *plan.Instance) bool { return arrival.Key == last.Key },
		func(arrival *plan.Instance) bool { return isRespelled(last.Key, arrival.Key) },
	} {
		if len(candidates) > 1 && slices.ContainsFunc(candidates, isLikelier) {
			candidates = slices.DeleteFunc(candidates, func(arrival *plan.Instance) bool { return !isLikelier(arrival) })
		}
	}
	return candidates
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

func isSameBlock(gone *leaver, arrival *plan.Instance) bool {
	block := arrival.Block.Path()
	was := gone.objects[0].Was
	return slices.Equal(gone.at.WithKey(address.Key{}), block) ||
		len(was) == len(gone.objects[0].At) && slices.Equal(was[:len(gone.at)].WithKey(address.Key{}), block)
}

// mayBeRenamed tells a rename from one thing being removed and a like one added.
func (p *pairing) mayBeRenamed(gone *leaver, arrival *plan.Instance) bool {
	wasMoved := slices.ContainsFunc(gone.objects[0].Moves, func(move address.Move) bool {
		return !move.IsWhole() && move.To.Last().IsModule() == gone.at.Last().IsModule()
	})
	if isSameBlock(gone, arrival) {
		return wasMoved || gone.at.Last().Key.Kind != arrival.Key.Kind || p.isRekeyed(gone, arrival)
	}
	if len(gone.objects[0].Moves) > 0 && gone.at.Static() == arrival.Path().Static() {
		missing := p.firstMissing(gone.at) - 1 // a move into a keyed call that leaves the key out
		return gone.at[missing].Key.Kind != arrival.Path()[missing].Key.Kind
	}
	declared, sure := address.Declared(p.Head.Root, gone.at)
	goes, comes := declared == nil || wasMoved, p.comes(arrival)
	switch {
	case !sure || p.isOtherUseOfModule(gone, arrival):
		return false
	case goes && !comes: // folded into a block that was there
		return isMadeForItsKey(arrival) && p.outermostNewCall(arrival) == nil
	case comes && !goes: // split off a block that stays
		return gone.old != nil && isMadeForItsKey(gone.old) && p.firstMissing(gone.at) == len(gone.at)
	}
	return goes
}

// isMadeForItsKey reports whether an instance's arguments depend on which one it is.
func isMadeForItsKey(instance *plan.Instance) bool {
	return usesEach(instance.Block) || instance.Block.Config.Count != nil && len(Items(instance)) > 0
}

// comes reports whether the change declares an instance's block.
func (p *pairing) comes(arrival *plan.Instance) bool {
	if p.Base == nil {
		return len(p.within[arrival.Block.Path().String()]) == 0
	}
	declared, _ := address.Declared(p.Base.Root, arrival.Path())
	return declared == nil
}

// isOtherUseOfModule reports whether two resources are the same part of two
// calls of one module, which were found not to be the same call.
func (p *pairing) isOtherUseOfModule(gone *leaver, arrival *plan.Instance) bool {
	if gone.old == nil || gone.old.Block.Config.Kind == config.Call || gone.old.Block.Config.Address != arrival.Block.Config.Address {
		return false
	}
	before, now := gone.old.Block.Module, arrival.Block.Module
	return before.Call != nil && now.Call != nil && before.Node.Module.Dir == now.Node.Module.Dir &&
		p.firstMissing(gone.at) < len(gone.at) && p.outermostNewCall(arrival) != nil && len(gone.at) == len(arrival.Path())
}

// isRekeyed tells a key that is spelled anew from one key being dropped and
// another added. Equal arguments say nothing where every instance has them.
func (p *pairing) isRekeyed(gone *leaver, arrival *plan.Instance) bool {
	if arrival.Key.Kind != address.StringKey {
		return false
	}
	if gone.old == nil {
		return usesEach(arrival.Block)
	}
	before, now := gone.old.Block, arrival.Block
	rewritten := p.keysOf(before).code != p.keysOf(now).code
	if isRespelled(gone.at.Last().Key, arrival.Key) && (rewritten || squashed(gone.at.Last().Key.Text) == squashed(arrival.Key.Text)) {
		return true
	}
	if each := gone.old.Each(); rewritten && each != nil && each.Kind.IsMapping() && p.hasSameItem(gone, arrival) {
		return true
	}
	if !rewritten && !p.hasSameItem(gone, arrival) {
		return false
	}
	return usesEach(now) && p.isUnlikeItsSiblings(gone.old)
}

func usesEach(block *plan.Block) bool {
	return slices.ContainsFunc(block.Pieces(), func(piece plan.Piece) bool { return piece.UsesEach })
}

// hasSameItem reports whether a new instance is for the item that a leaver was for.
func (p *pairing) hasSameItem(gone *leaver, arrival *plan.Instance) bool {
	if gone.old == nil {
		return false
	}
	now := p.marksOf(arrival)
	return slices.ContainsFunc(p.marksOf(gone.old), func(mark value.Digest) bool { return slices.Contains(now, mark) })
}

// marksOf returns digests that each tell an instance from the others of its block.
func (p *pairing) marksOf(instance *plan.Instance) []value.Digest {
	var marks []value.Digest
	if instance.Key.Kind == address.StringKey && !instance.IsPositional() {
		marks = append(marks, value.DigestOf(instance.Key.Text))
	}
	for _, item := range Items(instance) {
		if item.Value.Kind != value.Bool && item.Value.Kind != value.Null {
			marks = append(marks, p.items.Of(item.Value), p.items.Of(nameOf(item.Value)))
		}
		for _, pick := range item.Picks[:min(len(item.Picks), 1)] {
			if instance.Each() == nil {
				marks = append(marks, p.items.Of(pick.Item))
			}
		}
	}
	return marks
}

// matchByItem settles a leaver whose block now makes its keys another way, and
// whose arguments changed too. It reports whether it did.
func (p *pairing) matchByItem(gone *leaver, sibling *plan.Instance) bool {
	block := sibling.Block
	wasPositional := gone.old != nil && gone.old.IsPositional() && !sibling.IsPositional()
	isSameKind := gone.at.Last().Key.Kind == sibling.Key.Kind && !wasPositional
	if isSameKind && (gone.old == nil || p.keysOf(gone.old.Block).spelling == p.keysOf(block).spelling) {
		return false
	}
	same := p.unclaimed(p.withSameItem(gone, block))
	wasAlone := gone.old != nil && len(gone.old.Block.Expansion().Instances) == 1
	switch {
	case len(same) == 1 && (!isSameKind || !p.wouldBeReplaced(gone.old, same[0])):
		p.pair(gone, same[0])
	case isSameKind:
		return false
	case wasAlone && len(block.Expansion().Instances) == 1:
		p.pair(gone, block.Expansion().Instances[0])
	case len(same) == 0 && gone.old != nil && len(Items(gone.old)) > 0 && p.hasFollowed(block):
		// Other items were found again and this one was not: it is dropped on purpose.
		return false
	default:
		p.leaveUnpaired(gone, block)
	}
	return true
}

// hasFollowed reports whether any of a block's instances has an object, or is paired with one.
func (p *pairing) hasFollowed(block *plan.Block) bool {
	return slices.ContainsFunc(block.Expansion().Instances, func(instance *plan.Instance) bool {
		return p.claimed[instance] || p.before(instance) != nil
	})
}

// withSameItem returns the new instances of a block that are for a leaver's item.
func (p *pairing) withSameItem(gone *leaver, block *plan.Block) (same []*plan.Instance) {
	if gone.old == nil {
		return nil
	}
	if p.byMark[block] == nil {
		p.byMark[block] = map[value.Digest][]*plan.Instance{}
		for _, instance := range block.Expansion().Instances {
			for _, mark := range p.marksOf(instance) {
				if p.before(instance) == nil && len(p.byMark[block][mark]) < fewEnough {
					p.byMark[block][mark] = append(p.byMark[block][mark], instance)
				}
			}
		}
	}
	for _, mark := range p.marksOf(gone.old) {
		for _, instance := range p.byMark[block][mark] {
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

// wouldBeReplaced reports whether a move could not save an object, as its new key is among its triggers.
func (c *Change) wouldBeReplaced(old, now *plan.Instance) bool {
	return now.Block.IsResource() && slices.ContainsFunc(plan.Triggers, func(name string) bool {
		return c.items.Of(old.Part(name).Value) != c.items.Of(now.Part(name).Value)
	})
}
