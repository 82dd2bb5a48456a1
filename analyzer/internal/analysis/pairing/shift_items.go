package pairing

import (
	"cmp"
	"slices"

	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/plan"
)

// This file picks, of all that instances take by position, the item that says which is which.

// shiftAmong follows the items of a block from slot to slot.
func (c *Change) shiftAmong(block *plan.Block, slots []Slot) *Shift {
	first := block.Expansion().Instances[0]
	items, names := map[*plan.Instance][]Item{}, map[*value.Value]*value.Value{}
	for _, slot := range slots {
		for _, instance := range []*plan.Instance{slot.Now, slot.old} {
			if instance != nil {
				items[instance] = c.comparableItems(instance)
			}
			for _, item := range items[instance] {
				names[item.Value] = item.name()
			}
		}
	}
	if len(items[first]) > 1 {
		// Where the instances are all pairs of two lists, only the pair says which one is which.
		whole := c.followed(slots, func(instance *plan.Instance) *value.Value { return allOf(items[instance]) })
		if len(whole) > 0 && !slices.ContainsFunc(items[first], func(column Item) bool { return !c.repeats(slots, items, column.Source) }) {
			if shift := c.harmful(block, whole); shift != nil {
				return shift
			}
		}
	}
	explained := len(items[first]) == 0 && !readsCountedList(block)
	for _, column := range items[first] {
		followed := c.followed(slots, func(instance *plan.Instance) *value.Value { return itemFrom(items[instance], column.Source) })
		c.follow(followed, func(item *value.Value) *value.Value { return cmp.Or(names[item], item) })
		if shift := c.harmful(block, followed); shift != nil && !c.movesOnlySharedItems(followed) && !c.isSpreadAnew(followed, items, column) {
			return shift
		}
		explained = explained || !c.repeats(slots, items, column.Source) && slices.ContainsFunc(followed, func(slot Slot) bool {
			return slot.Next != nil || slot.Before != nil && slot.After != nil && slices.Equal(slot.Before.Keys, slot.After.Keys) && len(slot.After.Keys) > 0
		})
	}
	if explained {
		return nil
	}
	// The change rewrites how items are given, so only what is made of them can be compared.
	return c.harmful(block, c.followed(slots, func(instance *plan.Instance) *value.Value { return c.asApplied(instance).Arguments() }))
}

// comparableItems takes an item that the plan does not know, such as the id of a replaced instance, from the world after the apply.
func (c *Change) comparableItems(instance *plan.Instance) []Item {
	items := itemsOf(instance)
	if slices.ContainsFunc(items, func(item Item) bool { return item.Value.MayWait() }) {
		return itemsOf(c.asApplied(instance))
	}
	return items
}

// repeats reports whether two instances of head take the same item from a source.
func (c *Change) repeats(slots []Slot, items map[*plan.Instance][]Item, source string) bool {
	seen := map[value.Digest]bool{}
	for _, slot := range slots {
		if item := itemFrom(items[slot.Now], source); item != nil {
			if seen[c.digests.Of(item)] {
				return true
			}
			seen[c.digests.Of(item)] = true
		}
	}
	return false
}

// movesOnlySharedItems reports whether each displaced item is taken by several instances before and after,
// as a host is by its workers. Such an item does not say which instance is which.
func (c *Change) movesOnlySharedItems(slots []Slot) bool {
	before, after := map[value.Digest]int{}, map[value.Digest]int{}
	for _, slot := range slots {
		if slot.Before != nil {
			before[c.digests.Of(slot.Before)]++
		}
		if slot.After != nil {
			after[c.digests.Of(slot.After)]++
		}
	}
	return !slices.ContainsFunc(slots, func(slot Slot) bool {
		return slot.Next != nil && slot.Next != slot.Now && min(before[c.digests.Of(slot.Before)], after[c.digests.Of(slot.Before)]) < 2
	})
}

// isSpreadAnew reports whether instances that keep their own names share out in another way a list in which no item moves.
func (c *Change) isSpreadAnew(slots []Slot, items map[*plan.Instance][]Item, column Item) bool {
	isFromSameList := func(old Item) bool {
		return len(old.Picks) > 0 && len(column.Picks) > 0 && c.startAlike(old.Picks[0].Of, column.Picks[0].Of)
	}
	return !slices.ContainsFunc(slots, func(slot Slot) bool {
		return slot.Next != nil && slot.Next != slot.Now && (!slices.ContainsFunc(items[slot.old], isFromSameList) ||
			slot.Now != nil && c.hasOtherName(slot.old, slot.Now) || !c.hasOtherName(slot.old, slot.Next))
	})
}

// startAlike reports whether two lists are equal as far as the shorter goes.
func (c *Change) startAlike(a, b *value.Value) bool {
	n := min(len(a.Items), len(b.Items))
	return c.isSame(a, b) || n > 0 && slices.EqualFunc(a.Items[:n], b.Items[:n], c.isSame)
}

func allOf(items []Item) *value.Value {
	values := make([]*value.Value, len(items))
	for i, item := range items {
		values[i] = item.Value
	}
	return value.TupleOf(values)
}

func itemFrom(items []Item, source string) *value.Value {
	for _, item := range items {
		if item.Source == source || len(items) == 1 {
			return item.Value
		}
	}
	return nil
}
