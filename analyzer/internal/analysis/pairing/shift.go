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
		return sure && c.Head.ChangeOf(object).Action != plan.Forgotten
	}
	change := instance.Change()
	return change.Action == plan.Replaced || change.Rewritten != value.No
}
