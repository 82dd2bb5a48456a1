package pairing

import (
	"cmp"
	"slices"

	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
	"tfsteady/internal/english"
)

// Succession is a block of a changed module that may take the place of some whose addresses it no
// longer has. Their objects are surely destroyed, but the values that would pair them are not known.
type Succession struct {
	Block   *plan.Block
	Objects []*plan.Object
	// Forcing is set where an object surely has the new one's name, and this argument would replace it even if it were moved.
	Forcing string
}

// Upgrade is what Successions must be told of a root that stays as it is while a module changes.
type Upgrade struct {
	// ModuleAbove returns the changed module that holds an address, or nil.
	ModuleAbove func(*plan.Plan, address.Address) *plan.Module
	// HasOpenInputs tells the modules whose calls have yet to be edited.
	HasOpenInputs func(*plan.Module) bool
	HoldsData     func(*plan.Instance) bool
}

// Successions looks at the objects that no rename or shift explains.
func (c *Change) Successions(u Upgrade) (found []*Succession) {
	if c.Base == nil || len(c.orphaned) == 0 {
		return nil
	}
	explained, claimed := c.explained()
	successors, blocks := map[*plan.Block]*Succession{}, map[*plan.Module][]*plan.Block{}
	for _, object := range c.orphaned {
		module := u.ModuleAbove(c.Head, object.At)
		if explained[object] || object.Instance == nil || module == nil || FirstWithoutPlace(c.Head.Root, object.At) == 0 {
			continue
		}
		if blocks[module] == nil {
			module.Walk(true, func(block *plan.Block) { blocks[module] = append(blocks[module], block) })
		}
		succession, isKnown := successors[object.Instance.Block]
		if !isKnown {
			if block := c.successor(object, blocks[module], claimed, u.HasOpenInputs(module), u.HoldsData); block != nil {
				at := slices.IndexFunc(found, func(other *Succession) bool { return other.Block == block })
				if at < 0 {
					at, found = len(found), append(found, &Succession{Block: block})
				}
				succession = found[at]
				succession.Forcing = cmp.Or(succession.Forcing, c.forcing(object, block))
			}
			successors[object.Instance.Block] = succession
		}
		if succession != nil {
			succession.Objects = append(succession.Objects, object)
		}
	}
	return found
}

// explained returns the objects that a rename or shift accounts for, and the instances that take their places.
func (c *Change) explained() (objects map[*plan.Object]bool, instances map[*plan.Instance]bool) {
	objects, instances = map[*plan.Object]bool{}, map[*plan.Instance]bool{}
	add := func(instance *plan.Instance, harmed []*plan.Object) {
		instances[instance] = true
		for _, object := range harmed {
			objects[object] = true
		}
	}
	for _, shift := range c.Shifts() {
		for _, slot := range shift.Slots {
			add(slot.Now, slot.Objects)
		}
	}
	for _, rename := range c.Renames() {
		add(nil, rename.Unpaired)
		for _, pair := range rename.Pairs {
			add(pair.To, pair.Objects)
		}
	}
	return objects, instances
}

// FirstWithoutPlace returns the length of the shortest start of an address that a root lacks whatever
// its inputs are, as the block is gone or has another kind of key. It returns 0 where there is none.
func FirstWithoutPlace(root *config.Node, at address.Address) int {
	for i, step := range at {
		switch declared, sure := address.Declared(root, at[:i+1]); {
		case !sure:
			return 0
		case declared == nil || address.KindOfKeys(declared) != step.Key.Kind:
			return i + 1
		}
	}
	return 0
}

// successor returns the likeliest of the blocks that could make an object again, or nil.
func (c *Change) successor(object *plan.Object, blocks []*plan.Block, claimed map[*plan.Instance]bool, hasOpenInputs bool, holdsData func(*plan.Instance) bool) *plan.Block {
	old := object.Instance
	isSame := func(block *plan.Block) bool { return block.Path().Static() == object.At.Static() }
	isNamesake := func(block *plan.Block) bool { return block.Config.Address == old.Block.Config.Address }
	c.Head.Context.Budget.Spend(len(blocks))
	candidates := slices.DeleteFunc(slices.Clone(blocks), func(block *plan.Block) bool {
		if block.Config.Kind != config.Managed || block.Config.Type != old.Block.Config.Type || !sharesProviders(old.Block, block) {
			return true
		}
		if before := c.continued(block); before != nil && firstOf(before) != nil && !isSame(block) {
			return true // it has objects of its own to keep
		}
		instances := block.Expansion().Evaluated()
		return !slices.ContainsFunc(instances[:min(len(instances), fewEnough)], func(now *plan.Instance) bool {
			if now.Prior() != nil || claimed[now] {
				return false
			}
			if hasOpenInputs {
				return isSame(block) && now.IsSample() || c.hasSameName(old, now) || c.mayBeOneObject(object, now)
			}
			return c.hasSameName(old, now) && holdsData(now) || isNamesake(block) && c.differsOnlyInLookups(object, now)
		})
	})
	for _, isLikelier := range []func(*plan.Block) bool{
		isSame,
		func(block *plan.Block) bool { return c.oldBlock(block) == old.Block },
		isNamesake,
		func(block *plan.Block) bool { return slices.Equal(block.Module.Path(), old.Block.Module.Path()) },
		func(block *plan.Block) bool { return c.keepsBlockReaders(old.Block, block) },
		func(block *plan.Block) bool { return sharesWord(old.Block, block) },
	} {
		candidates = preferring(candidates, isLikelier)
	}
	if len(candidates) == 0 {
		return nil
	}
	return candidates[0]
}

func sharesWord(old, now *plan.Block) bool {
	return slices.ContainsFunc(english.Words(old.Config.Name), func(word string) bool { return slices.Contains(english.Words(now.Config.Name), word) })
}

func (c *Change) hasSameName(old, now *plan.Instance) bool {
	before, isNamed := c.nameDigest(old)
	after, _ := c.nameDigest(c.asApplied(now))
	return isNamed && before == after
}

func (c *Change) forcing(object *plan.Object, block *plan.Block) string {
	for _, now := range block.Expansion().Evaluated() {
		if !c.hasSameName(object.Instance, now) {
			continue
		}
		for _, diff := range plan.Compare(object, c.asApplied(now), c.digests).Diffs {
			if diff.Replaces == value.Yes {
				return diff.Path
			}
		}
	}
	return ""
}

// mayBeOneObject reports whether nothing that is known tells an instance from an object.
func (c *Change) mayBeOneObject(object *plan.Object, now *plan.Instance) bool {
	return !c.hasOtherName(object.Instance, now) && plan.Compare(object, c.asApplied(now), c.digests).Replaces != value.Yes
}

// differsOnlyInLookups reports whether all that differs is unknown, as where one side asks a data source for what the other is given.
func (c *Change) differsOnlyInLookups(object *plan.Object, now *plan.Instance) bool {
	now = c.asApplied(now)
	looksUp := func(instance *plan.Instance) bool {
		for block := range blocksBehind(instance) {
			if block.Config.Kind == config.Data {
				return true
			}
		}
		return false
	}
	return (looksUp(object.Instance) || looksUp(now)) && !slices.ContainsFunc(plan.Compare(object, now, c.digests).Diffs, func(diff plan.Diff) bool {
		return diff.Replaces == value.Yes || diff.Replaces != value.No && diff.Before.IsKnown() && diff.After.IsKnown()
	})
}
