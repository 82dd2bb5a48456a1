// Package pairing says which instance of head is for the same thing as one that
// exists. From that follow shifts, where an item is at another index, and renames,
// where an object has lost its address. Where the repository does not decide a
// block's instances, they are possible ones, which hold for any that it may have.
package pairing

import (
	"slices"

	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
)

// Change is one plan over what exists. It is for one goroutine.
type Change struct {
	Head *plan.Plan
	// Base is nil where what exists comes from a real state alone.
	Base *plan.Plan
	// Added are the managed instances that are surely new.
	Added []*plan.Instance
	// Destroyed are the objects that surely have no instance, less those that a
	// removed block forgets. Moved are those with an instance at a new address.
	Destroyed, Moved []*plan.Object

	// orphaned are the destroyed objects that no removed block speaks for.
	orphaned []*plan.Object
	// within has the objects at or under each block and each module instance.
	within map[string][]*plan.Object
	// applied is head once it is applied. Base is seen so too, and more is known then.
	applied *plan.Plan
	// digests is the one test of whether a value of base and one of head are the same.
	digests *value.Digester

	sources    map[*plan.Instance]*plan.Object
	contents   map[*plan.Instance]value.Digest
	tallies    map[*plan.Block]map[value.Digest]int
	keyings    map[*config.Block]keying
	shifts     map[*plan.Block]*Shift
	allShifts  []*Shift
	orphans    map[string]*orphansOfType
	shortlists shortlists[*plan.Object]
	readers    readers
	renames    *[]*Rename
	blocks     *blockPairs
}

// Compare takes a plan that has a prior state.
func Compare(head, base *plan.Plan) *Change {
	c := &Change{
		Head: head, Base: base, within: map[string][]*plan.Object{}, sources: map[*plan.Instance]*plan.Object{},
		contents: map[*plan.Instance]value.Digest{}, tallies: map[*plan.Block]map[value.Digest]int{},
		keyings: map[*config.Block]keying{}, shifts: map[*plan.Block]*Shift{}, orphans: map[string]*orphansOfType{},
		shortlists: shortlists[*plan.Object]{}, readers: readers{},
	}
	c.applied, c.digests = head.Apply(head.Inputs), plan.NewDigester(c.objectOf)
	for _, object := range head.Prior.Objects {
		if !object.Data {
			c.place(object)
		}
	}
	head.Top.Walk(false, func(block *plan.Block) {
		if block.Config.Kind != config.Managed {
			return
		}
		for _, instance := range block.Expansion().Instances {
			if instance.Prior() == nil && instance.Change().Action == plan.Created {
				c.Added = append(c.Added, instance)
			}
		}
	})
	return c
}

func (c *Change) place(object *plan.Object) {
	for length := 1; length < len(object.At); length++ {
		name := object.At[:length].String()
		c.within[name] = append(c.within[name], object)
		call := blockOf(object.At[:length])
		c.within[call] = append(c.within[call], object)
	}
	block := object.At.WithKey(address.Key{}).String()
	c.within[block] = append(c.within[block], object)
	if instance, sure := c.Head.Top.Instance(object.At); instance != nil || !sure {
		if !slices.Equal(object.Was, object.At) {
			c.Moved = append(c.Moved, object)
		}
		return
	}
	change := c.Head.ChangeOf(object)
	if !change.Removed {
		c.orphaned = append(c.orphaned, object)
	}
	if change.Action == plan.Destroyed {
		c.Destroyed = append(c.Destroyed, object)
	}
}

// before returns the instance of base that a head instance takes the place of, or nil.
func (c *Change) before(instance *plan.Instance) *plan.Instance {
	if instance.Block.Config.Kind == config.Managed {
		if prior := instance.Prior(); prior != nil {
			return prior.Instance
		}
		return nil
	}
	path := instance.Path()
	for _, object := range c.within[path.String()] {
		if call := callAbove(object, len(path)); call != nil {
			return call
		}
	}
	return nil
}

// callAbove returns base's instance of the module call that, after the moves, is at a depth of the object's address.
func callAbove(object *plan.Object, depth int) *plan.Instance {
	instance := object.Instance
	for up := len(object.At) - depth; up > 0 && instance != nil; up-- {
		instance = instance.Block.Module.Call
	}
	return instance
}
