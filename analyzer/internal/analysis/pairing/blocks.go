package pairing

import (
	"cmp"
	"slices"

	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
)

// blockPairs pairs whole blocks, for where the repository does not say which instances they have.
type blockPairs struct {
	// movedFrom has the new moved blocks that take a whole block, by their targets, and mistyped those that start nowhere.
	movedFrom, mistyped map[string]address.Move
	// isMoved has the blocks that a new moved block starts at or in.
	isMoved map[string]bool
	// gone are the blocks of base that head lacks, and that no moved or removed block speaks for.
	gone              []*plan.Block
	byContent, byName map[value.Digest][]*plan.Block

	old     map[*plan.Block]*plan.Block
	former  map[*plan.Block][]*plan.Block
	entries map[*plan.Block][]entry
	shifts  map[*plan.Block]*PossibleShift
	unread  *unreadCalls
}

func (c *Change) pairs() *blockPairs {
	if c.blocks != nil {
		return c.blocks
	}
	b := &blockPairs{
		movedFrom: map[string]address.Move{}, mistyped: map[string]address.Move{}, isMoved: map[string]bool{},
		old: map[*plan.Block]*plan.Block{}, former: map[*plan.Block][]*plan.Block{},
		entries: map[*plan.Block][]entry{}, shifts: map[*plan.Block]*PossibleShift{},
	}
	c.blocks = b
	for _, move := range mistypedMoves(c.Head.Root, c.Base.Root) {
		b.mistyped[move.End().Static()] = move
	}
	moves, starts := NewMoves(c.Head.Root, c.Base.Root), map[string]bool{}
	for _, move := range moves {
		starts[move.Start().Static()] = true
	}
	for _, move := range moves {
		from, to := move.Start(), move.End()
		if declared, sure := address.Declared(c.Head.Root, to); declared == nil && sure && !startsAtOrAbove(to, starts) {
			continue // it leads nowhere
		}
		for length := len(move.Module) + 1; length <= len(from); length++ {
			b.isMoved[from[:length].Static()] = true
		}
		if move.IsWhole() && b.mistyped[to.Static()].Block == nil {
			b.movedFrom[to.Static()] = move
		}
	}
	b.gone = c.goneBlocks()
	return b
}

func startsAtOrAbove(at address.Address, starts map[string]bool) bool {
	for length := range at {
		if starts[at[:length+1].Static()] {
			return true
		}
	}
	return false
}

func (c *Change) goneBlocks() (gone []*plan.Block) {
	address.Walk(c.Base.Root, func(before *config.Node, path address.Address) {
		now := address.NodeAt(c.Head.Root, path)
		if now != nil && now.Module == before.Module {
			return
		}
		for _, old := range before.Module.Blocks {
			if !hasObjects(old) || now != nil && now.Module.ByAddress[old.Address] != nil {
				continue
			}
			at := path.Child(old.Address, address.Key{})
			if _, sure := address.Declared(c.Head.Root, at); sure && !c.blocks.isMoved[at.Static()] && !c.isInMovedCall(path) && c.Head.Removal(at) == nil {
				gone = append(gone, slices.DeleteFunc(c.Base.Top.Find(at), func(block *plan.Block) bool { return firstOf(block) == nil })...)
			}
		}
	})
	return gone
}

// isInMovedCall reports whether a path of calls is gone from head, and a moved block starts on it.
func (c *Change) isInMovedCall(path address.Address) bool {
	return address.NodeAt(c.Head.Root, path) == nil && startsAtOrAbove(path, c.blocks.isMoved)
}

// hasObjects reports whether a kind of block has anything in the state that matters.
func hasObjects(declared *config.Block) bool {
	return declared.Kind == config.Managed || declared.Kind == config.Call
}

// firstOf returns a block's first instance or its sample, or nil.
func firstOf(block *plan.Block) *plan.Instance {
	if instances := block.Expansion().Evaluated(); len(instances) > 0 {
		return instances[0]
	}
	return nil
}

// isUndecided reports whether the repository does not say which instances a block has, or what they hold.
func isUndecided(block *plan.Block) bool {
	return firstOf(block) != nil && (firstOf(block).IsSample() || block.IsUnread())
}

// holdsAny reports whether a resource, or one under a call, has an instance or may, and passes a test.
func holdsAny(block *plan.Block, test func(*plan.Block) bool) (found bool) {
	if block.Config.Kind == config.Managed || block.IsUnread() {
		return firstOf(block) != nil && test(block)
	}
	for _, call := range block.Expansion().Evaluated() {
		call.Called().Walk(true, func(inner *plan.Block) {
			found = found || (inner.Config.Kind == config.Managed || inner.IsUnread()) && holdsAny(inner, test)
		})
		if found {
			break
		}
	}
	return found
}

// oldBlock returns the block of base that one of head carries on, under its own address or another, or nil.
func (c *Change) oldBlock(block *plan.Block) *plan.Block {
	b := c.pairs()
	old, found := b.old[block]
	if !found {
		b.old[block] = nil
		if old = c.continued(block); old == nil && len(c.formerBlocks(block)) > 0 {
			old = c.formerBlocks(block)[0]
		}
		b.old[block] = old
	}
	return old
}

// continued returns the block of base that has a block's address, or that moved blocks lead there, or nil.
func (c *Change) continued(block *plan.Block) *plan.Block {
	path, isNearby := block.Path(), true
	for range len(c.pairs().movedFrom) {
		move, isMoved := c.pairs().movedFrom[path.Static()]
		if !isMoved {
			break
		}
		path, isNearby = move.Start(), isNearby && len(move.From) == 1 && len(move.To) == 1
	}
	if !isNearby {
		if found := c.Base.Top.Find(path); len(found) == 1 {
			return found[0]
		}
		return nil
	}
	module := c.oldModule(block.Module)
	if module == nil || module.Node.Module.ByAddress[path.Last().Name] == nil {
		return nil
	}
	return module.Block(module.Node.Module.ByAddress[path.Last().Name])
}

func (c *Change) oldModule(module *plan.Module) *plan.Module {
	if module.Call == nil {
		return c.Base.Top
	} else if call := c.oldInstance(module.Call); call != nil {
		return call.Called()
	}
	return nil
}

// oldInstance returns the instance or sample of base that stands where one of head does, or nil.
func (c *Change) oldInstance(instance *plan.Instance) *plan.Instance {
	if c.Base == nil {
		return nil
	} else if old := c.before(instance); old != nil {
		return old
	}
	block := c.oldBlock(instance.Block)
	switch {
	case block == nil:
		return nil
	case block.Expansion().Sample == nil && instance.Block.Expansion().Sample == nil:
		return block.Expansion().Get(instance.Key)
	}
	return firstOf(block)
}

// entry is an instance of an applied plan, or a sample for one run of a for_each that is not decided.
type entry struct {
	value.Run
	instance *plan.Instance
}

func (c *Change) entriesOf(block *plan.Block) []entry {
	entries, found := c.pairs().entries[block]
	if found {
		return entries
	}
	expansion := block.Expansion()
	if block.Module.Plan == c.Head {
		expansion = blockIn(c.applied, block).Expansion()
	}
	if expansion.Sample != nil && block.Config.ForEach != nil {
		runs, _ := expansion.Keys.Runs()
		for _, run := range runs {
			run.Key = cmp.Or(run.Key, run.Item)
			entries = append(entries, entry{run, expansion.InstanceFor(run)})
		}
	} else {
		for _, instance := range expansion.Evaluated() {
			key := value.StringOf(instance.Key.Text)
			if instance.IsPositional() {
				key = key.Marked(value.Position)
			}
			entries = append(entries, entry{value.Run{Key: key, Item: instance.Each()}, instance})
		}
	}
	c.pairs().entries[block] = entries
	return entries
}
