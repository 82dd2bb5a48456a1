package pairing

import (
	"slices"

	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
)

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
