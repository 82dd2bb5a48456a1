package pairing

import (
	"slices"

	"tfsteady/analyzer/internal/lang/eval"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/plan"
)

// PossibleShift is a shift that holds for every value from outside the repository that is not empty.
type PossibleShift struct {
	Block *plan.Block
	// Run is an item, or the items of an outside collection, that come back at other indexes.
	Run value.Run
	// IsLater is set where those are higher than before.
	IsLater bool
	// Slots is set where the indexes are known, and only what exists at them is not.
	Slots []Slot
	// Follows is set, in place of Run, where the block takes the instances of another that shifts.
	Follows *plan.Block
}

// PossibleShifts returns the shifts that Shifts cannot see, among the blocks that isReached accepts.
func (c *Change) PossibleShifts(isReached func(*plan.Block) bool) (found []*PossibleShift) {
	if c.Base == nil {
		return nil
	}
	c.Head.Top.Walk(true, func(block *plan.Block) {
		if !hasObjects(block.Config) || block.Config.Repetition() == nil || !isReached(block) || c.isInShift(block) {
			return
		}
		for call := block.Module.Call; call != nil; call = call.Block.Module.Call {
			if c.possibleShiftOf(call.Block) != nil {
				return
			}
		}
		if shift := c.possibleShiftOf(block); shift != nil {
			found = append(found, shift)
		}
	})
	return found
}

func (c *Change) possibleShiftOf(block *plan.Block) *PossibleShift {
	if block.Config.Repetition() == nil || firstOf(block) == nil {
		return nil
	}
	shift, found := c.pairs().shifts[block]
	if !found {
		c.pairs().shifts[block] = nil
		shift = c.findPossibleShift(block)
		c.pairs().shifts[block] = shift
	}
	return shift
}

func (c *Change) findPossibleShift(block *plan.Block) (shift *PossibleShift) {
	old := c.continued(block)
	if old == nil || firstOf(old) == nil || address.KindOfKeys(old.Config) != address.KindOfKeys(block.Config) || c.pairs().isMoved[block.Path().Static()] {
		return nil
	}
	isDecided := old.Expansion().Decided() && block.Expansion().Decided()
	if isDecided && firstOf(block).IsPositional() && len(c.within[block.Path().String()])+len(c.within[blockOf(block.Path())]) == 0 {
		shift = c.shiftOfInstances(old, block)
	}
	switch {
	case shift != nil:
	case block.Config.Count != nil:
		shift = c.shiftOfPicks(old, block, isDecided)
	case block.Config.ForEach != nil && !isDecided && usesEach(block):
		shift = c.shiftOfKeys(old, block)
	}
	if shift == nil || !holdsAny(old, func(*plan.Block) bool { return true }) {
		return nil
	}
	shift.Block = block
	return shift
}

// shiftOfInstances is for a block whose keys are known, in a module that may not be there or that we cannot read.
func (c *Change) shiftOfInstances(old, block *plan.Block) *PossibleShift {
	byKey := map[address.Key]*Slot{}
	for _, instance := range block.Expansion().Instances {
		byKey[instance.Key] = &Slot{Key: instance.Key, Now: instance}
	}
	for _, instance := range old.Expansion().Instances {
		if byKey[instance.Key] == nil {
			byKey[instance.Key] = &Slot{Key: instance.Key}
		}
		byKey[instance.Key].old = instance
	}
	shift := c.shiftAmong(block, inOrder(byKey))
	if shift == nil {
		return nil
	}
	first := shift.First()
	return &PossibleShift{Run: value.Run{Item: first.Before}, IsLater: address.CompareKeys(first.Next.Key, first.Key) > 0, Slots: shift.Slots}
}

// shiftOfPicks compares the lists from which a block with count takes its items.
func (c *Change) shiftOfPicks(old, block *plan.Block, isDecided bool) *PossibleShift {
	if !mayHaveSeveral(old) && !mayHaveSeveral(block) {
		return nil
	}
	was, now := firstOf(old), c.asApplied(firstOf(block))
	before, after := itemsOf(was), itemsOf(now)
	for _, item := range after {
		at := slices.IndexFunc(before, func(other Item) bool { return other.Source == item.Source || len(before) == 1 })
		for n := 0; at >= 0 && n < min(len(before[at].Picks), len(item.Picks)); n++ {
			from, to := before[at].Picks[n], item.Picks[n]
			if isDecided && from.Of.Kind != value.Unknown && to.Of.Kind != value.Unknown || !c.isSameIndex(from.Key, to.Key) {
				continue
			}
			if shift := c.shiftOfList(from, to, item.Source != ""); shift != nil && c.isRewritten(was, now) {
				return shift
			} else if source := c.shiftedSource(to); source != nil {
				return &PossibleShift{Follows: source}
			}
		}
	}
	return nil
}

// isSameIndex reports whether two instances take the same place of their lists. The first of a known count takes 0.
func (c *Change) isSameIndex(a, b *value.Value) bool {
	isOwnIndex := func(key *value.Value) bool {
		if key.Kind == value.Unknown && key.Unknown.Defining().Op == "%" {
			key = key.Unknown.Defining().Operands[0]
		}
		return key.IsWhole() && key.Int == 0 || key.Kind == value.Unknown && key.Unknown.Defining().Op == "count.index"
	}
	return isOwnIndex(a) && isOwnIndex(b) || c.isSame(a, b)
}

// shiftedSource returns the block whose instances a pick takes, if that may shift.
func (c *Change) shiftedSource(pick eval.Pick) *plan.Block {
	if pick.Of.Origin == nil {
		return nil
	}
	source := blockIn(c.Head, pick.Of.Origin.Owner.(*plan.Block))
	if !hasObjects(source.Config) || c.possibleShiftOf(source) == nil {
		return nil
	}
	return source
}

// shiftOfList compares one list. Unless it sets the count, only its first item is sure to have an instance.
func (c *Change) shiftOfList(from, to eval.Pick, setsCount bool) *PossibleShift {
	before, after := from.Of.LeadingRuns(), to.Of.LeadingRuns()
	if len(before) == 0 || len(after) == 0 || !setsCount && c.idOf(before[0]) == c.idOf(after[0]) {
		return nil
	}
	return c.displaced(before, after)
}

// shiftOfKeys is for a for_each whose keys are positions. Its runs are in the order of the list behind them.
func (c *Change) shiftOfKeys(old, block *plan.Block) *PossibleShift {
	positional := func(block *plan.Block) (runs []value.Run) {
		for _, e := range c.entriesOf(block) {
			if c.mayBePosition(e) {
				runs = append(runs, e.Run)
			}
		}
		return runs
	}
	before := positional(old)
	if len(before) == 0 {
		return nil // Head's entries cost a second evaluation, as applied.
	}
	shift := c.displaced(before, positional(block))
	if shift == nil {
		return nil
	}
	was := before[slices.IndexFunc(before, func(run value.Run) bool { return c.idOf(run) == c.idOf(shift.Run) })]
	if (was.Key.Marks|shift.Run.Key.Marks)&value.Position == 0 || c.isSame(was.Key, shift.Run.Key) {
		return nil
	}
	return shift
}

// idOf says which items a run has.
func (c *Change) idOf(run value.Run) value.Digest {
	id := c.digests.Of(NameOf(run.Item))
	if run.Over != nil {
		id = id.Mix(c.digests.Of(run.Over))
	}
	return id
}

// lengthOf is equal for two runs that have equally many entries.
func (c *Change) lengthOf(run value.Run) value.Digest {
	length := c.digests.Of(value.TupleOf(run.If))
	if run.Over != nil {
		length = length.Mix(c.digests.Of(run.Over))
	}
	return length
}

// displaced returns the first run of both lists that surely starts at another index.
func (c *Change) displaced(before, after []value.Run) *PossibleShift {
	times, places := map[value.Digest][2]int{}, map[value.Digest]int{}
	for side, runs := range [][]value.Run{before, after} {
		for at, run := range runs {
			seen := times[c.idOf(run)]
			seen[side]++
			times[c.idOf(run)], places[c.idOf(run)] = seen, at
		}
	}
	tried := 0
	for at, run := range before {
		to := places[c.idOf(run)]
		if times[c.idOf(run)] != [2]int{1, 1} || at == to && (at == 0 || c.lengthOf(before[at-1]) == c.lengthOf(after[at-1])) {
			continue
		}
		if tried++; tried > fewEnough {
			break
		}
		if c.isLonger(after[:to], before[:at], after[to]) {
			return &PossibleShift{Run: after[to], IsLater: true}
		} else if c.isLonger(before[:at], after[:to], run) {
			return &PossibleShift{Run: after[to]}
		}
	}
	return nil
}

// isLonger reports whether some runs have more entries than others, wherever the run that follows them has one.
func (c *Change) isLonger(runs, others []value.Run, next value.Run) bool {
	c.Head.Context.Budget.Spend(len(runs) + len(others))
	lead, unmatched := 0, map[value.Digest]int{}
	for _, other := range others {
		if other.Over == nil && c.isThereWith(other, next) {
			lead--
		} else {
			unmatched[c.lengthOf(other)]++
		}
	}
	for _, run := range runs {
		if length := c.lengthOf(run); unmatched[length] > 0 {
			unmatched[length]--
		} else if c.isThereWith(run, next) {
			lead++
		}
	}
	for _, n := range unmatched {
		if n > 0 {
			return false
		}
	}
	return lead > 0
}

// isThereWith reports whether a run has an entry wherever another does. A condition on
// nothing but the run's own collection, as in try or compact, is part of its not being empty.
func (c *Change) isThereWith(run, other value.Run) bool {
	isAmong := func(all []*value.Value, v *value.Value) bool {
		return slices.ContainsFunc(all, func(one *value.Value) bool { return c.isSame(one, v) })
	}
	isAboutItself := func(condition *value.Value, of value.Run) bool {
		return of.Over != nil && !slices.ContainsFunc(condition.OutsideValues(), func(v *value.Value) bool { return !isAmong(of.Over.OutsideValues(), v) })
	}
	isAlternative := slices.ContainsFunc(other.If, func(condition *value.Value) bool { return !isAmong(run.If, condition) && isAboutItself(condition, run) })
	return !slices.ContainsFunc(run.If, func(condition *value.Value) bool {
		return !isAmong(other.If, condition) && (isAlternative || !isAboutItself(condition, run))
	})
}
