package pairing

import (
	"slices"

	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
)

// rekeyed returns the possible rename of a block that stays, and whose instances get other keys.
func (c *Change) rekeyed(block *plan.Block) *PossibleRename {
	old := c.continued(block)
	if old == nil || firstOf(old) == nil || c.pairs().isMoved[block.Path().Static()] || !sharesProviders(old, block) {
		return nil
	}
	if address.KindOfKeys(old.Config) != address.KindOfKeys(block.Config) {
		if (isUndecided(block) || holdsAny(old, isUndecided)) && c.losesAddresses(old, block) {
			return &PossibleRename{Block: block, Old: old}
		}
		return nil
	}
	if block.Config.ForEach == nil || !isUndecided(old) && !isUndecided(block) {
		return nil
	}
	return c.respelled(old, block)
}

// losesAddresses reports whether no implicit move covers a block's new kind of key, and its instances are still the same things.
func (c *Change) losesAddresses(old, now *plan.Block) bool {
	if mayHaveSeveral(old) && !mayHaveSeveral(now) && c.content(firstOf(old)) != c.content(firstOf(now)) {
		return false
	}
	_, isNamedByMove := c.pairs().movedFrom[now.Path().Static()]
	movesItself := !isNamedByMove && (now.Config.Kind == config.Managed || c.Head.Context.Engine.MovesModulesItself())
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

// respelled looks for an entry of a for_each that comes back under a key which is surely another.
func (c *Change) respelled(old, block *plan.Block) *PossibleRename {
	before, after := c.entriesOf(old), c.entriesOf(block)
	gone, come := c.withoutKeysOf(after, before), c.withoutKeysOf(before, after)
	for _, was := range gone {
		for _, now := range come {
			if c.isRespelling(was, now) {
				return &PossibleRename{Block: block, Old: old, Before: was.Key, After: now.Key}
			}
		}
	}
	return nil
}

// withoutKeysOf returns a few of the entries whose keys the others lack.
func (c *Change) withoutKeysOf(others, entries []entry) []entry {
	keys := map[value.Digest]bool{}
	for _, other := range others {
		keys[c.digests.Of(other.Key)] = true
	}
	entries = slices.DeleteFunc(slices.Clone(entries), func(e entry) bool { return keys[c.digests.Of(e.Key)] })
	return entries[:min(len(entries), fewEnough)]
}

func (c *Change) isRespelling(was, now entry) bool {
	wasPosition, isPosition := was.Key.Marks&value.Position != 0, now.Key.Marks&value.Position != 0
	if (wasPosition || isPosition) && c.mayBePosition(was) && c.mayBePosition(now) || !c.isSame(was.Over, now.Over) {
		return false
	}
	a, b := c.spellingOf(was.Key), c.spellingOf(now.Key)
	if wasPosition == isPosition && !a.Respells(b) && !b.Respells(a) {
		return false
	}
	// One entry for each outside item is for the same things. One that stands alone may have given way to another.
	isRewritten := c.keysOf(was.instance.Block).spelling != c.keysOf(now.instance.Block).spelling
	switch {
	case c.content(was.instance) == c.content(now.instance):
		isItemKept := usesEach(now.instance.Block) && c.isSame(was.Item, now.Item) && (now.Item.Kind.IsMapping() || isRespelled(address.Name(a.Known()), address.Name(b.Known())))
		return was.Over != nil || isRewritten || isItemKept
	case was.Over == nil && (!isRewritten || !c.isSame(was.Item, now.Item)):
		return false
	}
	return !c.wouldBeReplaced(was.instance, now.instance)
}

// mayBePosition also holds for the key of an outside collection that may be a list or a map.
func (c *Change) mayBePosition(e entry) bool {
	if e.Over == nil || e.Over.Shape() != value.Unknown {
		return e.Key.Marks&value.Position != 0
	}
	return e.Key.Marks&value.Position != 0 || c.spellingOf(e.Key).Count(e.Over.WholeRun().Key) > 0
}

func (c *Change) isSame(a, b *value.Value) bool {
	return a == b || a != nil && b != nil && c.digests.Of(a) == c.digests.Of(b)
}

func (c *Change) spellingOf(key *value.Value) value.Spelling { return c.digests.Spell(key.TextParts()) }
