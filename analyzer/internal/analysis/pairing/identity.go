package pairing

import (
	"slices"
	"strings"

	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/plan"
)

// objectOf names an instance by the item that it is for, wherever that item
// was before. A block that follows a shifted or renamed one then compares
// equal to its old self.
func (c *Change) objectOf(instance *plan.Instance) value.Symbol {
	switch instance.Block.Module.Plan {
	case c.applied:
		if planned, _ := c.Head.Top.Instance(instance.Path()); planned != nil {
			return c.objectOf(planned)
		}
	case c.Head:
		if object := c.source(instance); object != nil {
			return value.Symbol{Kind: value.Existing, Name: object.Was.String()}
		}
	default:
		return value.Symbol{Kind: value.Existing, Name: instance.Address()}
	}
	if instance.IsSample() { // its keys are not known on either side
		return value.Symbol{Kind: value.Existing, Name: instance.Address()}
	}
	return value.Symbol{Kind: value.Planned, Name: instance.Address()}
}

// content returns the digest of what an instance is made from. Base is seen
// once applied, so head's instance is too: more is known of it then.
func (c *Change) content(instance *plan.Instance) value.Digest {
	digest, found := c.contents[instance]
	if found {
		return digest
	}
	seen := instance
	if instance.Block.Module.Plan == c.Head {
		if applied, _ := c.applied.Top.Instance(instance.Path()); applied != nil {
			seen = applied
		}
	}
	c.contents[instance] = seen.Content(c.items)
	return c.contents[instance]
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
		if object := shift.arrived[instance]; object != nil {
			return object
		}
		if _, taken := shift.left[instance.Key]; taken {
			return nil
		}
	}
	if prior := instance.Prior(); prior != nil {
		return prior
	}
	twins := slices.DeleteFunc(slices.Clone(c.twinLists.of(c.orphansLike(instance), instance.Path(), placeOf)), func(twin *plan.Object) bool {
		gone := &orphan{at: twin.At, objects: []*plan.Object{twin}, old: twin.Instance}
		return twin.Instance != nil && !sharesProviders(twin.Instance.Block, instance.Block) ||
			isSameBlock(gone, instance) && !(&search{Change: c}).mayBeRenamed(gone, instance)
	})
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

// orphansLike returns the orphaned objects with the same type and arguments as a new instance.
func (c *Change) orphansLike(instance *plan.Instance) []*plan.Object {
	resourceType := instance.Block.Config.Type
	if c.fromState() {
		var alike []*plan.Object
		for _, object := range c.orphaned {
			if typeOf(object) == resourceType && c.matchesStored(instance, object) {
				alike = append(alike, object)
			}
		}
		return alike
	}
	byContent, found := c.twins[resourceType]
	if !found {
		byContent = map[value.Digest][]*plan.Object{}
		for _, object := range c.orphaned {
			if typeOf(object) == resourceType {
				content := c.content(object.Instance)
				byContent[content] = append(byContent[content], object)
			}
		}
		c.twins[resourceType] = byContent
	}
	if len(byContent) == 0 {
		return nil
	}
	return byContent[c.content(instance)]
}

// isTwin reports whether an instance is made from what an object was.
func (c *Change) isTwin(instance *plan.Instance, object *plan.Object) bool {
	if object.Instance == nil {
		return instance.Block.Config.Type == typeOf(object) && c.matchesStored(instance, object)
	}
	return c.content(instance) == c.content(object.Instance)
}

func placeOf(object *plan.Object) address.Address { return object.At }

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
