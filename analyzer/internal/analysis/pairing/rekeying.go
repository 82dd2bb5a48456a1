package pairing

import (
	"slices"

	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
)

// This file pairs instances within one block whose keys change.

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
	if rewritten && !isEdited && isOnlyNamedInstance(gone.old) && isOnlyNamedInstance(created) {
		return true
	}
	isNamesake := namesItsObject(created) && s.content(gone.old) == s.content(created) // as where the key only says where to look the item up
	if (!rewritten || isEdited) && !isNamesake && !s.hasSameItem(gone, created) {
		return false
	}
	return usesEach(now) && s.isUnlikeItsSiblings(gone.old)
}

func isOnlyNamedInstance(instance *plan.Instance) bool {
	return instance.Block.IsResource() && len(instance.Block.Expansion().Instances) == 1 && namesItsObject(instance)
}

// namesItsObject reports whether an instance's arguments do. A trigger alone does not.
func namesItsObject(instance *plan.Instance) bool {
	name, argument := nameIn(instance.Block.Config.Type, instance.Arguments())
	return name != nil && argument != "triggers_replace"
}

func usesEach(block *plan.Block) bool {
	return slices.ContainsFunc(block.Parts(), func(part plan.Part) bool { return part.UsesEach })
}

// hasSameItem reports whether a new instance is for the item that an orphan was for.
func (s *search) hasSameItem(gone *orphan, created *plan.Instance) bool {
	if gone.old == nil {
		return false
	}
	now := s.labelsOf(created)
	return slices.ContainsFunc(s.labelsOf(gone.old), func(label value.Digest) bool { return slices.Contains(now, label) })
}

// labelsOf returns digests that each tell an instance from the others of its block.
func (s *search) labelsOf(instance *plan.Instance) []value.Digest {
	var labels []value.Digest
	if instance.Key.Kind == address.StringKey && !instance.IsPositional() {
		labels = append(labels, value.DigestOf(instance.Key.Text))
	}
	for _, item := range itemsOf(instance) {
		if item.Value.Kind != value.Bool && item.Value.Kind != value.Null {
			labels = append(labels, s.digests.Of(item.Value), s.digests.Of(NameOf(item.Value)))
		}
		for _, pick := range item.Picks[:min(len(item.Picks), 1)] {
			if instance.Each() == nil {
				labels = append(labels, s.digests.Of(pick.Item))
			}
		}
	}
	return labels
}

// matchByItem settles an orphan whose block now makes its keys another way, and
// whose arguments changed too. It reports whether it did.
func (s *search) matchByItem(gone *orphan, sibling *plan.Instance) bool {
	block := sibling.Block
	isInReach := func(instance *plan.Instance) bool {
		return gone.old == nil || sharesProviderInstances(gone.old, instance)
	}
	if gone.old != nil && !sharesConfigurations(gone.old.Block, block) || !slices.ContainsFunc(block.Expansion().Instances, isInReach) {
		return false
	}
	wasPositional := gone.old != nil && gone.old.IsPositional() && !sibling.IsPositional()
	isSameKind := gone.at.Last().Key.Kind == sibling.Key.Kind
	if isSameKind && !wasPositional && (gone.old == nil || s.keysOf(gone.old.Block).spelling == s.keysOf(block).spelling) {
		return false
	}
	same := s.unclaimed(s.withSameItem(gone, block))
	if len(same) == 0 && !isSameKind {
		same = s.unclaimed(s.withSameParents(gone, block))
	}
	same = slices.DeleteFunc(same, func(instance *plan.Instance) bool { return !isInReach(instance) })
	wasAlone := gone.old != nil && len(gone.old.Block.Expansion().Instances) == 1
	switch {
	case len(same) == 1 && (!isSameKind || !s.hasOtherName(gone.old, same[0]) && (wasPositional || !s.wouldBeReplaced(gone.old, same[0]))):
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
	if s.byLabel[block] == nil {
		s.byLabel[block] = map[value.Digest][]*plan.Instance{}
		for _, instance := range block.Expansion().Instances {
			for _, label := range s.labelsOf(instance) {
				if s.before(instance) == nil && len(s.byLabel[block][label]) < fewEnough {
					s.byLabel[block][label] = append(s.byLabel[block][label], instance)
				}
			}
		}
	}
	for _, label := range s.labelsOf(gone.old) {
		for _, instance := range s.byLabel[block][label] {
			if !slices.Contains(same, instance) {
				same = append(same, instance)
			}
		}
	}
	return same
}

// withSameParents returns the instances of a block that point to the objects which an orphan, alone of its own block, pointed to.
func (s *search) withSameParents(gone *orphan, block *plan.Block) []*plan.Instance {
	if gone.old == nil || !block.IsResource() {
		return nil
	}
	parents := s.parentsOf(gone.old)
	if parents == 0 || len(s.indexByParents(gone.old.Block)[parents]) > 1 {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(s.indexByParents(block)[parents]), func(instance *plan.Instance) bool { return s.before(instance) != nil })
}

func (s *search) indexByParents(block *plan.Block) map[value.Digest][]*plan.Instance {
	if s.byParents[block] == nil {
		s.byParents[block] = map[value.Digest][]*plan.Instance{}
		for _, instance := range block.Expansion().Instances {
			if parents := s.parentsOf(instance); len(s.byParents[block][parents]) < fewEnough {
				s.byParents[block][parents] = append(s.byParents[block][parents], instance)
			}
		}
	}
	return s.byParents[block]
}

// parentsOf returns a digest of the objects whose ids an instance holds, in any order, or 0.
func (c *Change) parentsOf(instance *plan.Instance) (parents value.Digest) {
	for _, held := range c.asApplied(instance).Arguments().OutsideValues() {
		if parent := handleOf(held); parent != nil && parent.Block.Config.Kind == config.Managed {
			parents += c.digests.Of(parent.Value())
		}
	}
	return parents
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
