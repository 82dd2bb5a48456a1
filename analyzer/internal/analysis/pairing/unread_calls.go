package pairing

import (
	"slices"

	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/plan"
)

// This file pairs the instances of calls whose keys are known, and whose module could not be read.

// CallPair is an instance of such a call that head lacks, and a new one with the same arguments.
type CallPair struct {
	// From is where the moved blocks leave the old one. Last is the last of those, or nil.
	From    address.Address
	Last    *address.Move
	Old, To *plan.Instance
}

// needsKeys reports whether a move of the whole block, or of its only instance, would not do.
func (p CallPair) needsKeys() bool {
	isFirst := func(key address.Key) bool { return key == address.Key{} || key == address.Index(0) }
	from, to := p.From.Last().Key, p.To.Key
	return from != to && (!isFirst(from) || !isFirst(to))
}

// unreadCalls is where the instances of base's unread calls end up.
type unreadCalls struct {
	isKept map[string]bool
	// lost has those that head lacks, by their content.
	lost map[value.Digest][]CallPair
}

// isListed reports whether a block is an unread call that has one address for each of its known keys.
func isListed(block *plan.Block) bool {
	for call := block.Module.Call; call != nil; call = call.Block.Module.Call {
		if call.Block.Config.Repetition() != nil {
			return false
		}
	}
	return block.IsUnread() && block.Expansion().Decided()
}

func (c *Change) followUnreadCalls() *unreadCalls {
	b := c.pairs()
	if b.unread != nil {
		return b.unread
	}
	b.unread = &unreadCalls{isKept: map[string]bool{}, lost: map[value.Digest][]CallPair{}}
	moves := address.Moves(c.Head.Root)
	c.Base.Top.Walk(false, func(block *plan.Block) {
		if !isListed(block) {
			return
		}
		for _, old := range block.Expansion().Instances {
			c.Head.Context.Budget.Spend(1 + len(moves))
			at, last := follow(old.Path(), moves)
			isTakenApart := slices.ContainsFunc(moves, func(move address.Move) bool { return len(move.Start()) > len(at) && move.Start().Within(at) })
			if now, sure := c.Head.Top.Instance(at); now != nil && !c.isMisled(old, now, last) || !sure || isTakenApart || c.Head.Removal(at) != nil {
				b.unread.isKept[at.String()] = true
				continue
			}
			content := c.contentAtAnyVersion(old)
			b.unread.lost[content] = append(b.unread.lost[content], CallPair{From: at, Last: last, Old: old})
		}
	})
	return b.unread
}

// isMisled reports whether a moved block takes an instance to one that is for another of its block.
func (c *Change) isMisled(old, now *plan.Instance, last *address.Move) bool {
	if last == nil || last.IsWhole() {
		return false
	}
	content, siblings := c.contentAtAnyVersion(c.asApplied(now)), old.Block.Expansion().Instances
	if content == c.contentAtAnyVersion(old) {
		return false
	}
	c.Head.Context.Budget.Spend(len(siblings))
	return slices.ContainsFunc(siblings, func(other *plan.Instance) bool { return c.contentAtAnyVersion(other) == content })
}

// follow returns where some moves take an address, and the last one that does.
func follow(at address.Address, moves []address.Move) (_ address.Address, last *address.Move) {
	for left := slices.Clone(moves); ; {
		next := slices.IndexFunc(left, func(move address.Move) bool { return move.Apply(at) != nil })
		if next < 0 {
			return at, last
		}
		at, last = left[next].Apply(at), new(left[next])
		left = slices.Delete(left, next, next+1)
	}
}

// withCallPairs adds to the rename of an unread call, which may be nil, the keys that a move must name.
func (c *Change) withCallPairs(rename *PossibleRename, block *plan.Block) *PossibleRename {
	if !isListed(block) || rename != nil && rename.Stays {
		return rename
	}
	pairs, isComplete := c.callPairs(block)
	if len(pairs) == 0 || rename != nil && !slices.ContainsFunc(pairs, CallPair.needsKeys) {
		return rename
	}
	first := pairs[0]
	if rename == nil && nameOfInstance(c.asApplied(first.To)) == nil && !c.pairs().isMoved[first.Old.Block.Path().Static()] {
		return nil // it may have given way to another that is made alike
	}
	return &PossibleRename{Block: block, Old: first.Old.Block, IsAmbiguous: !isComplete, Pairs: pairs}
}

// callPairs is complete unless an instance that is left over could be one of those that go, with other arguments.
func (c *Change) callPairs(block *plan.Block) (pairs []CallPair, isComplete bool) {
	calls, old := c.followUnreadCalls(), c.continued(block)
	if len(calls.lost) == 0 || old != nil && !isListed(old) {
		return nil, false
	}
	created := map[value.Digest][]*plan.Instance{}
	var contents []value.Digest
	for _, now := range block.Expansion().Instances {
		if !calls.isKept[now.Address()] {
			content := c.contentAtAnyVersion(c.asApplied(now))
			created[content], contents = append(created[content], now), append(contents, content)
		}
	}
	for _, content := range contents {
		if lost := calls.lost[content]; len(lost) == 1 && len(created[content]) == 1 {
			pair := lost[0]
			if pair.To = created[content][0]; c.needsMove(pair) {
				pairs = append(pairs, pair)
			}
		}
	}
	candidates := 0
	for _, lost := range calls.lost {
		if packageOf(lost[0].Old.Block.Config) == packageOf(block.Config) {
			candidates += len(lost)
		}
	}
	return pairs, len(pairs) == len(contents) || len(pairs) == candidates
}

// needsMove leaves out a shift, and a move that Terraform makes by itself.
func (c *Change) needsMove(pair CallPair) bool {
	old, now := pair.Old, pair.To
	if pair.From.Static() == now.Path().Static() && pair.Last == nil {
		isImplied := !pair.needsKeys() && !c.losesAddresses(old.Block, now.Block)
		if isImplied || old.IsPositional() && now.IsPositional() {
			return false
		}
	}
	return sharesProviderInstances(old, now)
}
