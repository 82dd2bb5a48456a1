package pairing

import (
	"slices"

	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
)

// Rename is a block of head that makes anew what the plan destroys elsewhere.
type Rename struct {
	Block *plan.Block
	Pairs []Pair
	// Unpaired are harmed objects whose new address we cannot tell. With any, no fix is safe.
	Unpaired []*plan.Object
	// Misplaced are objects that a moved block leads to an instance of the block that is for another item.
	Misplaced []Pair
	// Ousted are destroyed objects whose own instance a moved block gives to another object. They are Unpaired too.
	Ousted []Pair
	// IsUnsure is set where the names are equal, and we cannot tell whether the provider would keep the objects once they are moved.
	IsUnsure bool
	// RestsOnKeys is set where only keys, as in a moved block that has a wrong one, link the objects to new instances that are unlike them.
	RestsOnKeys bool
}

// Harmed returns all the objects that the rename destroys, those without a new address first.
func (r *Rename) Harmed() []*plan.Object {
	harmed := slices.Clone(r.Unpaired)
	for _, pair := range r.Pairs {
		harmed = append(harmed, pair.Objects...)
	}
	return harmed
}

// Pair is a resource or module instance, and the new one that is made in its place.
type Pair struct {
	// From is where the moved blocks that there are leave it.
	From    address.Address
	To      *plan.Instance
	Objects []*plan.Object
}

// orphan is a resource or module instance that head lacks.
type orphan struct {
	at      address.Address
	objects []*plan.Object
	// old is base's instance, or nil.
	old       *plan.Instance
	isSettled bool
}

// search looks for the renames in one Change.
type search struct {
	*Change
	found     []*Rename
	renameAt  map[*plan.Block]*Rename
	carried   map[[2]*plan.Block]bool
	settled   map[*plan.Object]bool
	claimed   map[*plan.Instance]bool
	creations shortlists[*plan.Instance]
	byLabel   map[*plan.Block]map[value.Digest][]*plan.Instance
	byParents map[*plan.Block]map[value.Digest][]*plan.Instance
}

// Renames returns the blocks whose instances exist under other addresses.
func (c *Change) Renames() []*Rename {
	if c.renames == nil {
		c.renames = new(c.findRenames())
	}
	return *c.renames
}

func (c *Change) findRenames() []*Rename {
	if (len(c.orphaned) == 0 || len(c.Added) == 0) && len(c.Moved) == 0 {
		return nil
	}
	s := &search{
		Change: c, renameAt: map[*plan.Block]*Rename{}, carried: map[[2]*plan.Block]bool{},
		settled: map[*plan.Object]bool{}, claimed: map[*plan.Instance]bool{},
		creations: shortlists[*plan.Instance]{}, byLabel: map[*plan.Block]map[value.Digest][]*plan.Instance{},
		byParents: map[*plan.Block]map[value.Digest][]*plan.Instance{},
	}
	for _, shift := range c.Shifts() {
		for _, slot := range shift.Slots {
			s.claimed[slot.Now] = true
			for _, object := range slot.Objects {
				s.settled[object] = true
			}
		}
	}
	for deeper := 0; s.pairModules(deeper); deeper++ {
		s.Head.Context.Budget.Spend(len(s.orphaned))
	}
	s.pairResources()
	s.findMisplaced()
	for _, rename := range s.found {
		rename.RestsOnKeys = len(rename.Misplaced) == 0 && s.restsOnKeys(rename)
	}
	return s.found
}

func (s *search) renameOf(block *plan.Block) *Rename {
	if s.renameAt[block] == nil {
		s.renameAt[block] = &Rename{Block: block}
		s.found = append(s.found, s.renameAt[block])
	}
	return s.renameAt[block]
}

func (s *search) pair(gone *orphan, to *plan.Instance) {
	rename := s.renameOf(to.Block)
	rename.Pairs = append(rename.Pairs, Pair{From: gone.at, To: to, Objects: gone.objects})
	s.claimed[to], gone.isSettled = true, true
	for _, object := range gone.objects {
		// What the new module lacks may have been renamed as well.
		now, _ := s.Head.Top.Instance(slices.Concat(to.Path(), object.At[len(gone.at):]))
		if s.settled[object] = now != nil; now != nil {
			s.claimed[now] = true
		}
	}
}

func (s *search) leaveUnpaired(gone *orphan, block *plan.Block) {
	rename := s.renameOf(block)
	rename.Unpaired, gone.isSettled = append(rename.Unpaired, gone.objects...), true
	for _, object := range gone.objects {
		s.settled[object] = true
	}
}

func (s *search) pairResources() {
	var orphans []*orphan
	for _, object := range s.orphaned {
		if !s.settled[object] {
			orphans = append(orphans, &orphan{at: object.At, objects: []*plan.Object{object}, old: object.Instance})
		}
	}
	// Orphans with equal arguments share one list of creations.
	byContent, byObject := map[value.Digest][]*plan.Instance{}, map[*plan.Object][]*plan.Instance{}
	for _, instance := range s.Added {
		if s.claimed[instance] {
			continue
		}
		alike, isExact := s.orphansLike(instance)
		if len(alike) > 0 && isExact && !s.fromState() {
			byContent[s.content(instance)] = append(byContent[s.content(instance)], instance)
			continue
		}
		for _, object := range alike {
			byObject[object] = append(byObject[object], instance)
		}
	}
	s.match(orphans, s.Added, func(gone *orphan) []*plan.Instance {
		if gone.old != nil && len(byContent) > 0 && len(byContent[s.content(gone.old)]) > 0 {
			return byContent[s.content(gone.old)]
		}
		return byObject[gone.objects[0]]
	})
	s.pairUnsure(slices.DeleteFunc(orphans, func(gone *orphan) bool { return gone.isSettled }))
}

// pairUnsure pairs what is left by name alone.
func (s *search) pairUnsure(orphans []*orphan) {
	byObject := map[*plan.Object][]*plan.Instance{}
	for _, instance := range s.unclaimed(s.Added) {
		for _, object := range s.namesakes(instance, value.Maybe) {
			byObject[object] = append(byObject[object], instance)
		}
	}
	sure := len(s.found)
	orphans = slices.DeleteFunc(orphans, func(gone *orphan) bool { return byObject[gone.objects[0]] == nil })
	s.match(orphans, nil, func(gone *orphan) []*plan.Instance { return byObject[gone.objects[0]] })
	for _, rename := range s.found[sure:] {
		rename.IsUnsure = true
	}
}

// match pairs orphans first with creations that are made alike, then as mistyped
// moved blocks were meant, and last within blocks whose kind of key changed.
func (s *search) match(orphans []*orphan, creations []*plan.Instance, alike func(*orphan) []*plan.Instance) {
	choices := map[*orphan][]*plan.Instance{}
	wanted := map[*plan.Instance][]*orphan{}
	for _, gone := range orphans {
		if choices[gone] = s.likeliest(gone, alike(gone)); len(choices[gone]) == 1 {
			wanted[choices[gone][0]] = append(wanted[choices[gone][0]], gone)
		}
	}
	for _, gone := range orphans {
		if found := choices[gone]; len(found) == 1 && wanted[found[0]][0] == gone {
			if source := s.likeliestSource(wanted[found[0]], found[0]); source != nil {
				s.pair(source, found[0])
			}
		}
	}
	isSettled := func(gone *orphan) bool { return gone.isSettled }
	rest := slices.DeleteFunc(slices.Clone(orphans), isSettled)
	s.matchMistyped(rest)
	rest = slices.DeleteFunc(rest, isSettled)
	byBlock := map[string][]*plan.Instance{}
	for _, created := range creations {
		name := created.Block.Path().String()
		byBlock[name] = append(byBlock[name], created)
	}
	for _, gone := range rest {
		free := s.unclaimed(choices[gone])
		block := gone.at.WithKey(address.Key{}).String()
		for len(byBlock[block]) > 0 && s.claimed[byBlock[block][0]] {
			byBlock[block] = byBlock[block][1:]
		}
		if len(byBlock[block]) > 0 && s.matchByItem(gone, byBlock[block][0]) {
			continue
		}
		if len(free) == 1 && len(wanted[free[0]]) > 1 && len(alike(gone)) == 1 {
			continue // several become one
		}
		if len(free) == 0 {
			free = s.meantByMove(gone, creations)
		}
		if len(free) > 0 {
			s.leaveUnpaired(gone, free[0].Block)
		}
	}
}

func (s *search) unclaimed(instances []*plan.Instance) []*plan.Instance {
	return slices.DeleteFunc(slices.Clone(instances), func(instance *plan.Instance) bool { return s.claimed[instance] })
}

// meantByMove returns the new instances that a moved block may have been meant
// for, where it takes an object to an address that head does not have.
func (s *search) meantByMove(gone *orphan, creations []*plan.Instance) []*plan.Instance {
	object := gone.objects[0]
	if len(object.Moves) == 0 || gone.at.Last().IsModule() != object.Moves[len(object.Moves)-1].To.Last().IsModule() {
		return nil
	}
	move := object.Moves[len(object.Moves)-1]
	declared, _ := address.Declared(s.Head.Root, gone.at)
	if declared != nil && move.IsWhole() {
		return nil
	}
	// Where the block is there, or the move only changes a key, it is the key that is wrong.
	namesItsBlock := declared != nil || move.From.Static() == move.To.Static()
	meant := slices.DeleteFunc(slices.Clone(s.creations.of(creations, gone.at, (*plan.Instance).Path)), func(created *plan.Instance) bool {
		isCall := created.Block.Config.Kind == config.Call
		return gone.old != nil && !sharesProviderInstances(gone.old, created) ||
			!isCall && created.Block.Config.Type != typeOf(object) || !isSameBlock(gone, created) && (namesItsBlock || !s.comes(created))
	})
	return s.unclaimed(nearest(meant, gone.at.Static(), func(created *plan.Instance) string { return created.Path().Static() }))
}
