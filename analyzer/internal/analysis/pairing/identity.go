package pairing

import (
	"cmp"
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
	if instance.Block.Module.Plan == c.applied {
		instance = seenIn(c.Head, instance)
	}
	switch in := instance.Block.Module.Plan; {
	case in == c.Head && instance.IsSample():
		if old := c.oldInstance(instance); old != nil {
			return value.Symbol{Kind: value.Existing, Name: old.Address()}
		}
	case in == c.Head:
		if object := c.source(instance); object != nil {
			return value.Symbol{Kind: value.Existing, Name: object.Was.String()}
		}
	case in != c.applied:
		return value.Symbol{Kind: value.Existing, Name: instance.Address()}
	}
	if instance.IsSample() && c.Base == nil { // a real state may have it
		return value.Symbol{Kind: value.Existing, Name: instance.Address()}
	}
	return value.Symbol{Kind: value.Planned, Name: instance.Address()}
}

// seenIn returns an instance as another plan of the same code has it, or itself where that lacks it.
func seenIn(other *plan.Plan, instance *plan.Instance) *plan.Instance {
	block := blockIn(other, instance.Block)
	if block == instance.Block {
		return instance
	}
	return cmp.Or(block.Expansion().Get(instance.Key), block.Expansion().Sample, instance)
}

func blockIn(other *plan.Plan, block *plan.Block) *plan.Block {
	if block.Module.Call == nil {
		return other.Top.Block(block.Config)
	}
	return seenIn(other, block.Module.Call).Called().Block(block.Config)
}

// asApplied returns an instance in the form in which base and head are compared.
func (c *Change) asApplied(instance *plan.Instance) *plan.Instance {
	if instance.Block.Module.Plan == c.Head {
		return seenIn(c.applied, instance)
	}
	return instance
}

// content returns the digest of what an instance is made from.
func (c *Change) content(instance *plan.Instance) value.Digest {
	digest, found := c.contents[instance]
	if !found {
		digest = c.asApplied(instance).Content(c.digests)
		c.contents[instance] = digest
	}
	return digest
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
	alike, _ := c.orphansLike(instance)
	alike = slices.DeleteFunc(slices.Clone(c.shortlists.of(alike, instance.Path(), placeOf)), func(object *plan.Object) bool {
		gone := &orphan{at: object.At, objects: []*plan.Object{object}, old: object.Instance}
		return object.Instance != nil && !sharesProviderInstances(object.Instance, instance) ||
			isSameBlock(gone, instance) && !(&search{Change: c}).mayBeRenamed(gone, instance)
	})
	if len(alike) == 0 {
		return nil
	}
	alike = preferring(alike, func(object *plan.Object) bool { return object.At.Last().Key == instance.Key })
	return preferring(alike, func(object *plan.Object) bool { return object.At.Last() == instance.Path().Last() })[0]
}

// orphansOfType has the orphaned objects of one type, by what they are made from and by their names.
type orphansOfType struct {
	all               []*plan.Object
	byContent, byName map[value.Digest][]*plan.Object
}

func (c *Change) orphansOf(resourceType string) *orphansOfType {
	if known := c.orphans[resourceType]; known != nil {
		return known
	}
	found := &orphansOfType{byContent: map[value.Digest][]*plan.Object{}}
	for _, object := range c.orphaned {
		if typeOf(object) != resourceType {
			continue
		}
		if found.all = append(found.all, object); object.Instance != nil {
			content := c.content(object.Instance)
			found.byContent[content] = append(found.byContent[content], object)
		}
	}
	found.byName = c.indexByName(found.all)
	c.orphans[resourceType] = found
	return found
}

// orphansLike returns the orphaned objects that a new instance would make again: those
// with its arguments, or else those with its name that a moved block would save.
func (c *Change) orphansLike(instance *plan.Instance) (alike []*plan.Object, isExact bool) {
	orphans := c.orphansOf(instance.Block.Config.Type)
	switch {
	case len(orphans.all) == 0:
		return nil, false
	case c.fromState():
		alike = slices.DeleteFunc(slices.Clone(orphans.all), func(object *plan.Object) bool { return !c.matchesStored(instance, object) })
	default:
		alike = orphans.byContent[c.content(instance)]
	}
	if len(alike) > 0 {
		return alike, true
	}
	return c.namesakes(instance, value.Yes), false
}

// hasSameContent reports whether an instance is made from what an object was.
func (c *Change) hasSameContent(instance *plan.Instance, object *plan.Object) bool {
	if object.Instance == nil {
		return instance.Block.Config.Type == typeOf(object) && c.matchesStored(instance, object)
	}
	return c.content(instance) == c.content(object.Instance)
}

func placeOf(object *plan.Object) address.Address { return object.At }

func typeOf(object *plan.Object) string {
	resourceType, _, _ := strings.Cut(object.At.Last().Name, ".")
	return resourceType
}
