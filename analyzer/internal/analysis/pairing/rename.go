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
}

// Pair is a resource or module instance, and the new one that is made in its place.
type Pair struct {
	// From is where the moved blocks that there are leave it.
	From    address.Address
	To      *plan.Instance
	Objects []*plan.Object
}

// leaver is a resource or module instance that head lacks.
type leaver struct {
	at      address.Address
	objects []*plan.Object
	// old is base's instance, or nil.
	old *plan.Instance
}

// pairing is the search for renames.
type pairing struct {
	*Change
	renames  []*Rename
	settled  map[*plan.Object]bool
	claimed  map[*plan.Instance]bool
	arrivals shortlists[*plan.Instance]
	byMark   map[*plan.Block]map[value.Digest][]*plan.Instance
}

// Renames returns the blocks whose instances exist under other addresses.
func (c *Change) Renames() []*Rename {
	if (len(c.orphans) == 0 || len(c.Added) == 0) && len(c.Moved) == 0 {
		return nil
	}
	p := &pairing{
		Change: c, settled: map[*plan.Object]bool{}, claimed: map[*plan.Instance]bool{},
		arrivals: shortlists[*plan.Instance]{}, byMark: map[*plan.Block]map[value.Digest][]*plan.Instance{},
	}
	for _, shift := range c.Shifts() {
		for _, slot := range shift.Slots {
			p.claimed[slot.Now] = true
			for _, object := range slot.Objects {
				p.settled[object] = true
			}
		}
	}
	for deeper := 0; p.pairModules(deeper); deeper++ {
		p.Head.Context.Budget.Spend(len(p.orphans))
	}
	p.pairResources()
	p.findMisplaced()
	return p.renames
}

func (p *pairing) renameOf(block *plan.Block) *Rename {
	at := slices.IndexFunc(p.renames, func(r *Rename) bool { return r.Block == block })
	if at < 0 {
		at, p.renames = len(p.renames), append(p.renames, &Rename{Block: block})
	}
	return p.renames[at]
}

func (p *pairing) pair(gone *leaver, to *plan.Instance) {
	rename := p.renameOf(to.Block)
	rename.Pairs = append(rename.Pairs, Pair{From: gone.at, To: to, Objects: gone.objects})
	p.claimed[to] = true
	for _, object := range gone.objects {
		// What the new module lacks may have been renamed as well.
		twin, _ := p.Head.Top.Instance(slices.Concat(to.Path(), object.At[len(gone.at):]))
		if p.settled[object] = twin != nil; twin != nil {
			p.claimed[twin] = true
		}
	}
}

func (p *pairing) leaveUnpaired(gone *leaver, block *plan.Block) {
	rename := p.renameOf(block)
	rename.Unpaired = append(rename.Unpaired, gone.objects...)
	for _, object := range gone.objects {
		p.settled[object] = true
	}
}

func (p *pairing) pairResources() {
	var leavers []*leaver
	for _, orphan := range p.orphans {
		if !p.settled[orphan] {
			leavers = append(leavers, &leaver{at: orphan.At, objects: []*plan.Object{orphan}, old: orphan.Instance})
		}
	}
	// Orphans that are alike share one list of arrivals, kept under the first of them.
	alike := map[*plan.Object][]*plan.Instance{}
	for _, instance := range p.Added {
		if p.claimed[instance] {
			continue
		}
		for _, orphan := range p.orphansLike(instance) {
			if alike[orphan] = append(alike[orphan], instance); !p.fromState() {
				break
			}
		}
	}
	p.match(leavers, p.Added, func(gone *leaver) []*plan.Instance {
		if twins := p.twins[typeOf(gone.objects[0])]; twins != nil {
			return alike[twins[p.content(gone.old)][0]]
		}
		return alike[gone.objects[0]]
	})
}

// match pairs leavers first with arrivals that are made alike, then within blocks whose kind of key changed.
func (p *pairing) match(leavers []*leaver, arrivals []*plan.Instance, alike func(*leaver) []*plan.Instance) {
	choices := map[*leaver][]*plan.Instance{}
	wanted := map[*plan.Instance]int{}
	for _, gone := range leavers {
		choices[gone] = p.likeliest(gone, alike(gone))
		if len(choices[gone]) == 1 {
			wanted[choices[gone][0]]++
		}
	}
	var rest []*leaver
	for _, gone := range leavers {
		if found := choices[gone]; len(found) == 1 && wanted[found[0]] == 1 {
			p.pair(gone, found[0])
		} else {
			rest = append(rest, gone)
		}
	}
	byBlock := map[string][]*plan.Instance{}
	for _, arrival := range arrivals {
		name := arrival.Block.Path().String()
		byBlock[name] = append(byBlock[name], arrival)
	}
	for _, gone := range rest {
		free := p.unclaimed(choices[gone])
		block := gone.at.WithKey(address.Key{}).String()
		for len(byBlock[block]) > 0 && p.claimed[byBlock[block][0]] {
			byBlock[block] = byBlock[block][1:]
		}
		if len(byBlock[block]) > 0 && p.matchByItem(gone, byBlock[block][0]) {
			continue
		}
		if len(free) == 0 {
			free = p.meantByMove(gone, arrivals)
		}
		if len(free) > 0 {
			p.leaveUnpaired(gone, free[0].Block)
		}
	}
}

func (p *pairing) unclaimed(instances []*plan.Instance) []*plan.Instance {
	return slices.DeleteFunc(slices.Clone(instances), func(instance *plan.Instance) bool { return p.claimed[instance] })
}

// meantByMove returns the new instances that a moved block may have been meant
// for, where it takes an object to an address that head does not have.
func (p *pairing) meantByMove(gone *leaver, arrivals []*plan.Instance) []*plan.Instance {
	object := gone.objects[0]
	if len(object.Moves) == 0 || gone.at.Last().IsModule() != object.Moves[len(object.Moves)-1].To.Last().IsModule() {
		return nil
	}
	if declared, _ := address.Declared(p.Head.Root, gone.at); declared != nil && object.Moves[len(object.Moves)-1].IsWhole() {
		return nil
	}
	return slices.DeleteFunc(p.unclaimed(p.arrivals.of(arrivals, gone.at, (*plan.Instance).Path)), func(arrival *plan.Instance) bool {
		isCall := arrival.Block.Config.Kind == config.Call
		return !isCall && arrival.Block.Config.Type != typeOf(object) || !isSameBlock(gone, arrival) && !p.comes(arrival)
	})
}
