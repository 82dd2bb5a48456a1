package generate

import (
	"slices"
	"strings"
)

type move struct{ from, to string }

// placement is where a block's instances are at one moment.
type placement struct {
	address   string
	instances []instance
}

func (b *block) placement() placement { return placement{b.address(), b.repetition.instances()} }

// movesTo returns the moves that keep every item that both placements have.
func (p placement) movesTo(next placement) []move {
	if p.address != next.address && slices.Equal(p.instances, next.instances) {
		return []move{{p.address, next.address}}
	}
	var moves []move
	for _, old := range p.instances {
		at := slices.IndexFunc(next.instances, func(i instance) bool { return i.item == old.item })
		if at >= 0 && p.address+old.key != next.address+next.instances[at].key {
			moves = append(moves, move{p.address + old.key, next.address + next.instances[at].key})
		}
	}
	return moves
}

// refactor makes a change to a module, then writes its moved blocks well, badly or not at all.
func (g *generator) refactor(m *module, change func()) {
	var before []placement
	for _, b := range m.blocks {
		before = append(before, b.placement())
	}
	change()
	var moves []move
	for i, old := range before {
		moves = append(moves, old.movesTo(m.blocks[i].placement())...)
	}
	if len(moves) == 0 {
		return
	}
	at := g.rng.IntN(len(moves))
	switch n := g.rng.IntN(100); {
	case n < 42:
		moves = nil
	case n < 50:
		moves = slices.Delete(moves, at, at+1)
	case n < 58:
		moves[at].to = mistype(moves[at].to)
	case n < 64:
		moves[at].from = mistype(moves[at].from)
	case n < 69:
		moves[at] = move{moves[at].to, moves[at].from}
	case n < 73:
		moves = append(moves, move{mistype(moves[at].from), moves[at].to})
	case n < 80:
		stop := mistype(moves[at].to)
		moves = append(moves, move{moves[at].from, stop})
		moves[at].from = stop
	}
	for _, each := range moves {
		m.move(each.from, each.to)
	}
}

func mistype(address string) string {
	if stem, ok := strings.CutSuffix(address, `"]`); ok {
		return stem + `s"]`
	}
	if stem, ok := strings.CutSuffix(address, "]"); ok {
		return strings.Replace(stem, "[", "[1", 1) + "]"
	}
	return address + "s"
}

func movable(b *block) bool { return !b.pinned }

func (g *generator) renameBlock() bool {
	b := g.anyBlock(movable)
	if b == nil {
		return false
	}
	g.refactor(b.module, func() {
		b.name = g.name("primary", "main", "default", "app")
		if g.chance(20) {
			b.file = "renamed.tf"
		}
		if !b.repeated() && g.chance(30) {
			g.repeat(b, g.toggle(g.condition(b.module)), true)
		}
	})
	return true
}

func (g *generator) moveAcrossModules() bool {
	b := g.anyBlock(func(b *block) bool { return movable(b) && b.wrapper != "" })
	if b == nil || g.chance(30) {
		b = g.anyBlock(func(b *block) bool { return movable(b) && b.wrappable() })
	}
	if b == nil {
		return false
	}
	g.refactor(b.module, func() {
		if b.wrapper == "" || g.chance(30) {
			b.wrapper = g.name("unit", "component")
		} else {
			b.wrapper = ""
		}
	})
	return true
}

func (g *generator) changeRepetition() bool {
	b := g.anyBlock(func(b *block) bool { return movable(b) && b.leader == nil })
	if b != nil {
		g.repeatAnew(b)
	}
	return b != nil
}

func (g *generator) repeatAnew(b *block) {
	var next repetition
	switch old := b.repetition; {
	case old.collection.expr != "":
		next = g.overCollection(old.collection, old.argument == "for_each" && g.chance(25))
		if old.gate.expr != "" {
			next = next.gated(old.gate)
		}
	case old.toggle && g.chance(40):
		next = single()
	case old.toggle && g.chance(50):
		next = g.toggle(g.both(old.gate, g.condition(b.module)))
	case old.toggle:
		next = g.toggle(old.gate)
	case g.chance(75):
		next = g.toggle(g.condition(b.module))
	default:
		next = g.overCollection(g.view(b.module), false)
	}
	g.refactor(b.module, func() { g.repeat(b, next, g.chance(60)) })
}

// repeat gives a block another repetition. A careful author brings all that
// reads the block up to date, and a careless one some of it.
func (g *generator) repeat(b *block, r repetition, careful bool) {
	b.repetition = r
	for _, ref := range g.references {
		if ref.target != b || !careful && g.chance(75) {
			continue
		}
		ref.template = g.safeReference(b)
		if ref.scalar {
			ref.template = "jsonencode(" + ref.template + ")"
		}
	}
	for _, follower := range b.followers() {
		if careful || g.chance(25) {
			g.repeat(follower, g.following(b), careful)
		}
	}
}

// addStrayMoves adds moved and removed blocks, and no change that calls for them.
func (g *generator) addStrayMoves() bool {
	b := g.anyBlock(always)
	m, here, gone, lost := b.module, b.address(), b.addressAs(g.name("old")), b.addressAs(g.name("older"))
	choices := [][]move{
		{{here, gone}},
		{{gone, here}},
		{{gone, here}, {lost, here}},
		{{gone, here}, {gone, lost}},
		{{gone, lost}, {lost, gone}},
		{{lost, gone}, {gone, here}},
		{{here, here}},
	}
	if instances := b.repetition.instances(); len(instances) > 1 {
		first, second := here+instances[0].key, here+instances[1].key
		choices = append(choices, []move{{second, first}}, []move{{first, mistype(first)}}, []move{{mistype(first), first}})
	}
	if g.dialect.Removed && g.chance(12) {
		m.write("moved.tf", "removed {\nfrom = %s\n\nlifecycle {\ndestroy = false\n}\n}", here)
		return true
	}
	for _, each := range pick(g, choices...) {
		m.move(each.from, each.to)
	}
	return true
}
