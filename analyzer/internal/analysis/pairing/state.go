package pairing

import (
	"slices"

	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
)

// This file is for objects from a real state, which have attributes and no items.

func (c *Change) fromState() bool {
	objects := c.Head.Prior.Objects
	return len(objects) > 0 && objects[0].Instance == nil
}

// matchesStored reports whether a real object has every argument that we know of an instance, and there is one.
func (c *Change) matchesStored(instance *plan.Instance, object *plan.Object) bool {
	c.Head.Context.Budget.Spend(1)
	matched := false
	for _, attribute := range instance.Block.Config.Body.Attributes {
		given, stored := instance.Field(attribute.Name), object.Attributes.Get(attribute.Name)
		if !given.IsKnown() || given.Kind == value.Null || stored == nil {
			continue
		}
		if c.digests.Of(given) != c.digests.Of(stored) {
			return false
		}
		matched = true
	}
	return matched
}

func (c *Change) shiftInState(block *plan.Block, slots []Slot) *Shift {
	if block.Config.Kind != config.Managed {
		return nil
	}
	for i := range slots {
		slot := &slots[i]
		if slot.Now != nil {
			slot.After = slot.Now.Arguments()
		}
		if len(slot.Objects) == 0 {
			continue
		}
		slot.Before = storedArguments(block, slot.Objects[0])
		var matches []*plan.Instance
		for _, instance := range block.Expansion().Instances {
			if c.matchesStored(instance, slot.Objects[0]) {
				matches = append(matches, instance)
			}
		}
		if slices.Contains(matches, slot.Now) {
			slot.Next = slot.Now
		} else if len(matches) == 1 && (matches[0].Prior() == nil || !c.matchesStored(matches[0], matches[0].Prior())) {
			slot.Next = matches[0]
		}
	}
	return c.harmful(block, slots)
}

func storedArguments(block *plan.Block, object *plan.Object) *value.Value {
	arguments := map[string]*value.Value{}
	for _, attribute := range block.Config.Body.Attributes {
		if stored := object.Attributes.Get(attribute.Name); stored != nil {
			arguments[attribute.Name] = stored
		}
	}
	return value.ObjectOf(arguments)
}
