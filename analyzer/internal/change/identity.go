package change

import (
	"strings"

	"tfsteady/analyzer/internal/config"
	"tfsteady/analyzer/internal/plan"
	"tfsteady/analyzer/internal/value"
)

// identify names an instance by the item that it is for, wherever that item
// stood before. A block that follows a shifted or renamed one then compares
// equal to its old self.
func (c *Change) identify(source any) value.Digest {
	instance := source.(*plan.Instance)
	switch {
	case instance.Block.Config.Kind != config.Managed:
		return instance.Content(c.items)
	case instance.Block.Module.Plan != c.Head:
		return value.DigestOf(instance.Address())
	}
	if object := c.source(instance); object != nil {
		return value.DigestOf(object.Was.String())
	}
	return value.DigestOf(instance.Address()).Mix(1)
}

// source returns the object that was made for the same item as a head instance, or nil.
func (c *Change) source(instance *plan.Instance) *plan.Object {
	object, found := c.sources[instance]
	if !found {
		c.sources[instance] = instance.Prior()
		object = c.findSource(instance)
		c.sources[instance] = object
	}
	return object
}

func (c *Change) findSource(instance *plan.Instance) *plan.Object {
	if shift := c.shiftOf(instance.Block); shift != nil {
		for _, move := range shift.Moves {
			if move.To == instance {
				return move.Objects[0]
			}
		}
		if _, taken := shift.left[instance.Key]; taken {
			return nil
		}
	}
	if prior := instance.Prior(); prior != nil {
		return prior
	}
	twins := c.orphansLike(instance)
	for _, twin := range twins {
		if twin.At.Last() == instance.Path().Last() || twin.At.Last().Key == instance.Key && len(twins) > 1 {
			return twin
		}
	}
	if len(twins) > 0 {
		return twins[0]
	}
	return nil
}

// orphansLike returns the orphans with the same type and arguments as a new instance.
func (c *Change) orphansLike(instance *plan.Instance) []*plan.Object {
	resourceType := instance.Block.Config.Type
	if c.fromState() {
		var alike []*plan.Object
		for _, orphan := range c.orphans {
			if typeOf(orphan) == resourceType && c.matchesStored(instance, orphan) {
				alike = append(alike, orphan)
			}
		}
		return alike
	}
	byContent, found := c.twins[resourceType]
	if !found {
		byContent = map[value.Digest][]*plan.Object{}
		for _, orphan := range c.orphans {
			if typeOf(orphan) == resourceType {
				content := orphan.Instance.Content(c.items)
				byContent[content] = append(byContent[content], orphan)
			}
		}
		c.twins[resourceType] = byContent
	}
	if len(byContent) == 0 {
		return nil
	}
	return byContent[instance.Content(c.items)]
}

func (c *Change) fromState() bool {
	objects := c.Head.Prior.Objects
	return len(objects) > 0 && objects[0].Instance == nil
}

func typeOf(object *plan.Object) string {
	resourceType, _, _ := strings.Cut(object.At.Last().Name, ".")
	return resourceType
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
		if c.items.Of(given) != c.items.Of(stored) {
			return false
		}
		matched = true
	}
	return matched
}
