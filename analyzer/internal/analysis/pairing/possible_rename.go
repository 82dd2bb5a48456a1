package pairing

import (
	"cmp"
	"slices"
	"strings"

	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
)

// PossibleRename is a block whose instances, whatever they are, get new addresses.
type PossibleRename struct {
	// Block is at head, and Old is at base. They differ in name, in their kind of key, or in how the keys are spelled.
	Block, Old *plan.Block
	// IsRenamed is set where no moved block leads from Old to Block, and their addresses differ.
	IsRenamed bool
	// IsAmbiguous is set where another block that goes or comes is made in the same way.
	IsAmbiguous bool
	// Stays is set where Old is still declared, and a flag switches it off. HasSeveral says that it may then lose more than one instance.
	Stays, HasSeveral bool
	// Before and After are one key, where the keys are spelled anew.
	Before, After *value.Value
	// Pairs is set, in place of all that says how, where the keys are known and only what the module holds is not.
	Pairs []CallPair
}

// PossibleRenames returns the renames that Renames cannot see, as the repository does not decide
// the instances on one side or both. It asks isReached before it compares a block's keys.
func (c *Change) PossibleRenames(isReached func(*plan.Block) bool) (found []*PossibleRename) {
	if c.Base == nil {
		return nil
	}
	isGoneUndecided := slices.ContainsFunc(c.pairs().gone, func(old *plan.Block) bool { return holdsAny(old, isUndecided) })
	byOld, isReported := map[*config.Block]*PossibleRename{}, map[*config.Block]bool{}
	c.Head.Top.Walk(true, func(block *plan.Block) {
		if !hasObjects(block.Config) || isReported[block.Config] || !isReached(block) || firstOf(block) == nil {
			return
		}
		rename := c.rekeyed(block)
		if rename == nil && (isGoneUndecided || isUndecided(block)) {
			rename = cmp.Or(c.renamed(block), c.switchedOver(block))
		}
		if rename = c.withCallPairs(rename, block); rename == nil || !holdsAny(rename.Old, func(*plan.Block) bool { return true }) {
			return
		}
		isReported[block.Config] = true
		if first := byOld[rename.Old.Config]; first != nil && rename.Pairs == nil && first.Old.Path().Static() == rename.Old.Path().Static() {
			first.IsAmbiguous = true
			return
		}
		found, byOld[rename.Old.Config] = append(found, rename), rename
	})
	return found
}

func (c *Change) renamed(block *plan.Block) *PossibleRename {
	former := c.formerBlocks(block)
	if len(former) == 0 || !isUndecided(block) && !holdsAny(former[0], isUndecided) {
		return nil
	}
	isOther := func(old *plan.Block) bool { return old.Config != former[0].Config }
	return &PossibleRename{Block: block, Old: former[0], IsRenamed: true, IsAmbiguous: slices.ContainsFunc(former, isOther)}
}

// switchedOver is for a block that a flag switches on as it switches off a like one beside it.
func (c *Change) switchedOver(block *plan.Block) *PossibleRename {
	if old := c.continued(block); !isUndecided(block) || old != nil && firstOf(old) != nil || c.oldModule(block.Module) == nil {
		return nil
	}
	before := c.oldModule(block.Module)
	c.Head.Context.Budget.Spend(len(before.Node.Module.Blocks))
	for _, declared := range before.Node.Module.Blocks {
		now := block.Module.Node.Module.ByAddress[declared.Address]
		if now == nil || now.Repetition() == nil || now.Kind != block.Config.Kind || now.Type != block.Config.Type {
			continue
		}
		old, off := before.Block(declared), block.Module.Block(now)
		if !off.Expansion().Decided() || firstOf(off) != nil || firstOf(old) == nil || c.pairs().isMoved[off.Path().Static()] {
			continue
		}
		hasSeveral := mayHaveSeveral(old) || mayHaveSeveral(block)
		if hasSeveral && !c.isSame(old.Expansion().Keys, block.Expansion().Keys) {
			continue
		}
		if sharesProviders(old, block) && !isUnnamed(firstOf(old)) && c.content(firstOf(old)) == c.content(firstOf(block)) {
			return &PossibleRename{Block: block, Old: old, IsRenamed: true, Stays: true, HasSeveral: hasSeveral}
		}
	}
	return nil
}

// formerBlocks returns the blocks that go and that a new block may have been.
func (c *Change) formerBlocks(block *plan.Block) []*plan.Block {
	b := c.pairs()
	former, found := b.former[block]
	if found || len(b.gone) == 0 {
		return former
	}
	b.former[block] = nil
	if existed, sure := address.Declared(c.Base.Root, block.Path()); existed != nil || !sure || firstOf(block) == nil || c.continued(block) != nil {
		return nil
	}
	for _, find := range []func(*plan.Block) []*plan.Block{c.madeAlike, c.meantByTypo, c.namedAlike, c.countedAlike} {
		if former = find(block); len(former) > 0 {
			break
		}
	}
	for _, isLikelier := range []func(*plan.Block) bool{
		func(old *plan.Block) bool { return old.Module == c.oldModule(block.Module) },
		func(old *plan.Block) bool { return old.Config.Address == block.Config.Address },
		func(old *plan.Block) bool { return c.keepsBlockReaders(old, block) },
	} {
		former = preferring(former, isLikelier)
	}
	b.former[block] = former
	return former
}

// someEntries returns enough of a block's entries to know it by.
func (c *Change) someEntries(block *plan.Block) []entry {
	entries := c.entriesOf(block)
	return entries[:min(len(entries), fewEnough)]
}

func (c *Change) indexGone() {
	b := c.pairs()
	if b.byContent != nil {
		return
	}
	b.byContent, b.byName = map[value.Digest][]*plan.Block{}, map[value.Digest][]*plan.Block{}
	add := func(index map[value.Digest][]*plan.Block, digest value.Digest, old *plan.Block) {
		if len(index[digest]) < fewEnough && !slices.Contains(index[digest], old) {
			index[digest] = append(index[digest], old)
		}
	}
	for _, old := range b.gone {
		for _, e := range c.someEntries(old) {
			add(b.byContent, c.contentAtAnyVersion(e.instance), old)
			if name, isNamed := c.nameDigest(e.instance); isNamed {
				add(b.byName, name, old)
			}
		}
	}
}

// contentAtAnyVersion is content, but for the revision in a module's source.
func (c *Change) contentAtAnyVersion(instance *plan.Instance) value.Digest {
	if declared := instance.Block.Config; declared.Kind == config.Call {
		return value.DigestOf(packageOf(declared)).Mix(c.digests.Of(instance.Arguments()))
	}
	return c.content(instance)
}

func packageOf(call *config.Block) string {
	source, _, _ := strings.Cut(call.SourceText, "?")
	return source
}

// candidates returns the blocks that go, are under the digest of one of a block's entries, and pass a test with it.
func (c *Change) candidates(block *plan.Block, indexed func(*plan.Instance) []*plan.Block, test func(old *plan.Block, now *plan.Instance) bool) (found []*plan.Block) {
	c.indexGone()
	for _, e := range c.someEntries(block) {
		for _, old := range indexed(e.instance) {
			if !slices.Contains(found, old) && c.mayHaveBeen(block, old) && test(old, e.instance) {
				found = append(found, old)
			}
		}
	}
	return found
}

// mayHaveBeen rules out a block of another instance of the same module, and the same part of another call.
func (c *Change) mayHaveBeen(block, old *plan.Block) bool {
	c.Head.Context.Budget.Spend(1)
	switch before, now := old.Module, block.Module; {
	case !mayBecome(old, block):
		return false
	case before.Path().Static() == now.Path().Static():
		return before == c.oldModule(now)
	default:
		return before.Call == nil || now.Call == nil || before.Node.Module.Dir != now.Node.Module.Dir || old.Config.Address != block.Config.Address
	}
}

func (c *Change) madeAlike(block *plan.Block) []*plan.Block {
	byContent := func(now *plan.Instance) []*plan.Block { return c.pairs().byContent[c.contentAtAnyVersion(now)] }
	return c.candidates(block, byContent, func(old *plan.Block, now *plan.Instance) bool {
		return !isUnnamed(now) || old.Config.Address == block.Config.Address || c.keepsBlockReaders(old, block)
	})
}

func (c *Change) keepsBlockReaders(old, now *plan.Block) bool {
	return c.readers.carryOver(old, now, func(reader *plan.Instance) string {
		if hasObjects(reader.Block.Config) && c.oldBlock(reader.Block) != nil {
			return c.oldBlock(reader.Block).Path().Static()
		}
		return ""
	})
}

// namedAlike is for a block whose other arguments change too. Of a module that we cannot read, its package and name are all there is to go by.
func (c *Change) namedAlike(block *plan.Block) []*plan.Block {
	byName := func(now *plan.Instance) []*plan.Block {
		name, _ := c.nameDigest(now)
		return c.pairs().byName[name]
	}
	return c.candidates(block, byName, func(old *plan.Block, now *plan.Instance) bool {
		if block.Config.Kind == config.Call {
			return packageOf(old.Config) == packageOf(block.Config) && c.sharesMostArguments(firstOf(old), now)
		}
		return slices.ContainsFunc(c.someEntries(old), func(e entry) bool { return c.isEditedNamesake(&plan.Object{Instance: e.instance}, now) })
	})
}

func (c *Change) sharesMostArguments(old, now *plan.Instance) bool {
	before, after, shared := old.Arguments(), now.Arguments(), 0
	for i, name := range before.Keys {
		if given := after.Get(name); given != nil && c.digests.Of(given) == c.digests.Of(before.Items[i]) {
			shared++
		}
	}
	return 2*shared >= len(before.Keys)
}

// countedAlike is for a block that also goes from count to for_each: given the old one's item, it makes the same.
func (c *Change) countedAlike(block *plan.Block) (found []*plan.Block) {
	expansion := blockIn(c.applied, block).Expansion()
	if block.Config.ForEach == nil || expansion.Sample == nil || len(c.pairs().gone) > fewEnough {
		return nil
	}
	for _, old := range c.pairs().gone {
		if old.Config.Count == nil || !c.mayHaveBeen(block, old) {
			continue
		}
		if slices.ContainsFunc(Items(firstOf(old)), func(item Item) bool {
			return c.content(expansion.InstanceFor(value.Run{Item: item.Picks[0].Item})) == c.content(firstOf(old))
		}) {
			found = append(found, old)
		}
	}
	return found
}

// meantByTypo returns the blocks that a moved block to this one was meant to start at, whatever their arguments.
func (c *Change) meantByTypo(block *plan.Block) []*plan.Block {
	move, isTarget := c.pairs().mistyped[block.Path().Static()]
	if !isTarget {
		return nil
	}
	candidates := slices.DeleteFunc(slices.Clone(c.pairs().gone), func(old *plan.Block) bool {
		return !old.Module.Path().Within(move.Module) || !c.mayHaveBeen(block, old)
	})
	return nearest(candidates, move.Start().Static(), func(old *plan.Block) string { return old.Path().Static() })
}
