package pairing

import (
	"slices"

	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
)

// Shift is a block in which items of base come back at other indexes.
type Shift struct {
	Block *plan.Block
	// Slots has every index that exists before or after, in order.
	Slots []Slot
	// Moves are the items that come back elsewhere.
	Moves []Displaced

	left    map[address.Key]struct{}
	arrived map[*plan.Instance]*plan.Object
}

// First returns the first slot whose item comes back elsewhere.
func (s *Shift) First() Slot {
	return s.Slots[slices.IndexFunc(s.Slots, func(slot Slot) bool { return slot.Next != nil && slot.Next != slot.Now })]
}

// Slot is one index of a shifted block.
type Slot struct {
	Key address.Key
	// Before and After are its items, or nil where it has no instance.
	Before, After *value.Value
	// Objects are what exists there: one for a resource, all within for a module call.
	Objects []*plan.Object
	// Now is its instance at head, or nil. Next is the instance that head has for Before, or nil.
	Now, Next *plan.Instance

	old *plan.Instance
}

// InstancesIn returns those of base and head. Where a slot lacks one, that is nil.
func InstancesIn(slots []Slot) (instances []*plan.Instance) {
	for _, slot := range slots {
		instances = append(instances, slot.old, slot.Now)
	}
	return instances
}

// Displaced is an item whose objects stay behind at its old index.
type Displaced struct {
	Objects []*plan.Object
	To      *plan.Instance
}

// Shifts returns the shifted blocks. A shifted module call stands for all within it. The result is shared.
func (c *Change) Shifts() []*Shift {
	if c.allShifts != nil {
		return c.allShifts
	}
	shifts := []*Shift{}
	c.Head.Top.Walk(false, func(block *plan.Block) {
		if call := block.Module.Call; call != nil && c.isInShift(call.Block) {
			return
		}
		if shift := c.shiftOf(block); shift != nil {
			shifts = append(shifts, shift)
		}
	})
	c.allShifts = slices.Clip(shifts)
	return c.allShifts
}

// isInShift reports whether a block, or a call above it, is shifted.
func (c *Change) isInShift(block *plan.Block) bool {
	return block.Module.Call != nil && c.isInShift(block.Module.Call.Block) || c.shiftOf(block) != nil
}

func (c *Change) shiftOf(block *plan.Block) *Shift {
	kind := block.Config.Kind
	if kind != config.Managed && kind != config.Call || block.Config.Repetition() == nil {
		return nil
	}
	shift, found := c.shifts[block]
	if !found {
		c.shifts[block] = nil
		shift = c.findShift(block)
		c.shifts[block] = shift
	}
	return shift
}

func (c *Change) findShift(block *plan.Block) *Shift {
	instances := block.Expansion().Instances
	if len(instances) == 0 || !instances[0].IsPositional() {
		return nil
	}
	slots := c.slots(block)
	// Keys that are all spelled anew are no shift. One that only has other numbers, as "2-web" and "1-web", is.
	unnumbered := map[string]bool{}
	for _, instance := range instances {
		unnumbered[withoutDigits(instance.Key.Text)] = true
	}
	if len(slots) < 2 || !slices.ContainsFunc(slots, func(slot Slot) bool {
		return len(slot.Objects) > 0 && (slot.Now != nil || slot.old != nil && unnumbered[withoutDigits(slot.Key.Text)] &&
			c.keysOf(slot.old.Block).spelling == c.keysOf(block).spelling)
	}) {
		return nil
	}
	if c.fromState() {
		return c.shiftInState(block, slots)
	}
	return c.shiftAmong(block, slots)
}

// shiftAmong follows the items of a block from slot to slot.
func (c *Change) shiftAmong(block *plan.Block, slots []Slot) *Shift {
	first := block.Expansion().Instances[0]
	items := map[*plan.Instance][]Item{}
	for _, slot := range slots {
		for _, instance := range []*plan.Instance{slot.Now, slot.old} {
			if instance != nil {
				items[instance] = c.comparableItems(instance)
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
		return slot.Next != nil && slot.Next != slot.Now && (slot.Now == nil || !slices.ContainsFunc(items[slot.old], isFromSameList) ||
			c.hasOtherName(slot.old, slot.Now) || !c.hasOtherName(slot.old, slot.Next))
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

// slots pairs a block's instances with what exists at keys of the same kind.
func (c *Change) slots(block *plan.Block) []Slot {
	instances, path := block.Expansion().Instances, block.Path()
	byKey := map[address.Key]*Slot{}
	for _, instance := range instances {
		byKey[instance.Key] = &Slot{Key: instance.Key, Now: instance}
	}
	objects := c.within[path.String()]
	if block.Config.Kind == config.Call {
		objects = c.within[blockOf(path)]
	}
	for _, object := range objects {
		key := object.At[len(path)-1].Key
		if key.Kind != instances[0].Key.Kind {
			continue
		}
		if byKey[key] == nil {
			byKey[key] = &Slot{Key: key}
		}
		byKey[key].Objects, byKey[key].old = append(byKey[key].Objects, object), callAbove(object, len(path))
	}
	return inOrder(byKey)
}

func inOrder(byKey map[address.Key]*Slot) []Slot {
	slots := make([]Slot, 0, len(byKey))
	for _, slot := range byKey {
		slots = append(slots, *slot)
	}
	slices.SortFunc(slots, func(a, b Slot) int { return address.CompareKeys(a.Key, b.Key) })
	return slots
}

// blockOf names all the instances of a module call, and not the one with no key.
func blockOf(call address.Address) string { return call.WithKey(address.Key{}).String() + "[*]" }

// followed returns the slots with their items, or nil where some instance has none.
func (c *Change) followed(slots []Slot, itemOf func(*plan.Instance) *value.Value) []Slot {
	slots = slices.Clone(slots)
	for i := range slots {
		slot := &slots[i]
		if slot.old != nil {
			slot.Before = itemOf(slot.old)
		}
		if slot.Now != nil {
			slot.After = itemOf(slot.Now)
		}
		if (slot.Before == nil) != (slot.old == nil) || (slot.After == nil) != (slot.Now == nil) {
			return nil
		}
		if slot.Before != nil && slot.Before.HasFailed() || slot.After != nil && slot.After.HasFailed() {
			return nil
		}
	}
	c.follow(slots, func(item *value.Value) *value.Value { return item })
	c.follow(slots, NameOf)
	return slots
}

// follow finds, for each item of base, the instance that has it now.
func (c *Change) follow(slots []Slot, identity func(*value.Value) *value.Value) {
	taken := map[*plan.Instance]bool{}
	for _, slot := range slots {
		taken[slot.Next] = true
	}
	waiting, arrived := map[value.Digest][]*Slot{}, map[value.Digest][]*plan.Instance{}
	for i := range slots {
		slot := &slots[i]
		var before, after value.Digest
		isWaiting, isFree := slot.Before != nil && slot.Next == nil, slot.Now != nil && !taken[slot.Now]
		if isWaiting {
			before = c.digests.Of(identity(slot.Before))
		}
		if isFree {
			after = c.digests.Of(identity(slot.After))
		}
		if isWaiting && isFree && before == after {
			slot.Next = slot.Now
			continue
		}
		if isWaiting {
			waiting[before] = append(waiting[before], slot)
		}
		if isFree {
			arrived[after] = append(arrived[after], slot.Now)
		}
	}
	for digest, group := range waiting {
		if len(group) == 1 && len(arrived[digest]) == 1 {
			group[0].Next = arrived[digest][0]
		}
	}
}

// harmful returns the shift if some displaced item's objects are changed or destroyed.
func (c *Change) harmful(block *plan.Block, slots []Slot) *Shift {
	shift := &Shift{Block: block, Slots: slots, left: map[address.Key]struct{}{}, arrived: map[*plan.Instance]*plan.Object{}}
	isHarmed := false
	for _, slot := range slots {
		if slot.Next != nil && slot.Next != slot.Now {
			shift.Moves = append(shift.Moves, Displaced{Objects: slot.Objects, To: slot.Next})
			if shift.left[slot.Key] = struct{}{}; len(slot.Objects) > 0 {
				shift.arrived[slot.Next] = slot.Objects[0]
			}
			isHarmed = isHarmed || c.isHarmed(slot)
		}
	}
	if !isHarmed {
		return nil
	}
	return shift
}

// isHarmed reports whether the plan changes or destroys what is at an index. Without objects it goes by the arguments.
func (c *Change) isHarmed(slot Slot) bool {
	if len(slot.Objects) > 0 {
		return slices.ContainsFunc(slot.Objects, c.IsChanged)
	}
	return slot.Now == nil || c.isRewritten(slot.old, slot.Now)
}

// isRewritten reports whether an instance gets other arguments than one of base had, and does not ignore them.
func (c *Change) isRewritten(old, now *plan.Instance) bool {
	if !now.Block.IsResource() {
		return c.content(old) != c.content(now)
	}
	return plan.Compare(&plan.Object{Instance: old}, c.asApplied(now), c.digests).Rewritten != value.No
}

// IsChanged reports whether the plan destroys an object, or gives it other arguments.
func (c *Change) IsChanged(object *plan.Object) bool {
	instance, sure := c.Head.Top.Instance(object.At)
	if instance == nil {
		return sure
	}
	change := instance.Change()
	return change.Action == plan.Replaced || change.Rewritten != value.No
}
