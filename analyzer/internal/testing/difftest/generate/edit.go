package generate

import (
	"fmt"
	"slices"
	"strings"
)

// edits are what a pull request may do, with how often. One that finds nothing
// to work on returns false, and another is drawn.
var edits = []struct {
	name   string
	weight int
	apply  func(*generator) bool
}{
	{"edit a collection", 30, (*generator).editCollection},
	{"change a setting", 6, (*generator).changeSetting},
	{"change an argument", 2, (*generator).changeArgument},
	{"make a variable sensitive", 2, (*generator).makeSensitive},
	{"add blocks", 2, (*generator).addBlocks},
	{"remove a block", 3, (*generator).removeBlock},
	{"add a reference", 20, (*generator).addReference},
	{"pair two blocks", 7, (*generator).pairBlocks},
	{"add computed keys", 27, (*generator).addComputedKeys},
	{"rename a block", 10, (*generator).renameBlock},
	{"change a repetition", 15, (*generator).changeRepetition},
	{"move across modules", 4, (*generator).moveAcrossModules},
	{"add stray moves", 6, (*generator).addStrayMoves},
	{"read a parallel collection", 16, (*generator).readParallel},
	{"protect a block", 19, (*generator).protectBlock},
	{"add a pattern", 25, (*generator).addPattern},
	{"change a pattern", 70, (*generator).changePattern},
	{"edit around an outside value", 50, (*generator).editAroundOutside},
}

func (g *generator) edit() string {
	var lots []int
	for i, e := range edits {
		lots = append(lots, slices.Repeat([]int{i}, e.weight)...)
	}
	for {
		g.note = ""
		if e := edits[pick(g, lots...)]; e.apply(g) {
			return strings.TrimSuffix(e.name+": "+g.note, ": ")
		}
	}
}

// anyBlock returns a block that suits, or nil.
func (g *generator) anyBlock(suits func(*block) bool) *block {
	var all []*block
	for _, m := range g.modules {
		all = append(all, filter(m.blocks, suits)...)
	}
	if len(all) == 0 {
		return nil
	}
	return pick(g, all...)
}

func always(*block) bool { return true }

func (g *generator) editCollection() bool {
	return g.editItems(pick(g, g.sources[0], pick(g, g.sources...)))
}

func (g *generator) editItems(s *source) bool {
	if len(s.items) < 2 || s.isOutside() {
		return false
	}
	at, last := g.rng.IntN(len(s.items)), len(s.items)-1
	switch n := g.rng.IntN(100); {
	case n < 27:
		s.items = slices.Insert(s.items, at, g.newItem(s.items))
	case n < 57:
		s.items = slices.Delete(s.items, at, at+1)
	case n < 67:
		other := (at + 1 + g.rng.IntN(last)) % len(s.items)
		s.items[at], s.items[other] = s.items[other], s.items[at]
	case n < 73:
		s.items = append(s.items[1:], g.newItem(s.items))
	case n < 81:
		s.items = append(s.items, g.newItem(s.items))
	case n < 87:
		s.items[at].name = g.newItem(s.items).name
	case n < 92 && s.shape >= recordList:
		s.items[at].size, s.items[at].public = s.items[at].size%3+1, g.chance(50)
	case n < 96 && s.shape != recordMap:
		s.items = append(s.items, s.items[at])
	case !s.validated:
		s.items = nil
	default:
		return false
	}
	return true
}

func (g *generator) changeSetting() bool {
	if len(g.settings) == 0 {
		return false
	}
	s := pick(g, g.settings...)
	s.at = (s.at + 1 + g.rng.IntN(len(s.kind.values)-1)) % len(s.kind.values)
	return true
}

func (g *generator) changeArgument() bool {
	g.anyBlock(func(b *block) bool { return b.kind != "module" }).revision++
	return true
}

// readParallel has a block read, by its own key, a collection that may lack one of its keys.
func (g *generator) readParallel() bool {
	b := g.anyBlock(func(b *block) bool { return b.kind != "module" && b.wrapper == "" && len(b.repetition.instances()) > 1 })
	if b == nil {
		return false
	}
	instances := b.repetition.instances()
	if at := g.rng.IntN(len(instances)); g.chance(60) {
		instances = slices.Delete(instances, at, at+1)
	}
	literal, key := "[%s]", "count.index"
	if b.repetition.argument == "for_each" {
		literal, key = "{ %s }", "each.key"
	}
	var entries []string
	for n, i := range instances {
		entry := fmt.Sprintf("{ most = %d }", n+1)
		if key == "each.key" {
			entry = strings.Trim(i.key, "[]") + " = " + entry
		}
		entries = append(entries, entry)
	}
	quotas := b.module.local(g.name("quotas", "limits"), fixed(fmt.Sprintf(literal, strings.Join(entries, ", "))))
	read := pick(g, "%s[%s].most", "%s[%s].most", `%s[%s]["most"]`, `lookup(%s[%s], "most", 1)`, "try(%s[%s].most, 1)")
	b.repetition.size, b.pinned = fmt.Sprintf(read, quotas, key), true
	return true
}

// protectBlock gives a resource prevent_destroy, with an edit that may destroy or replace some of it.
func (g *generator) protectBlock() bool {
	b := g.anyBlock(func(b *block) bool {
		return b.kind != "module" && b.lifecycle == "" && len(b.repetition.instances()) > 0
	})
	if b == nil {
		return false
	}
	b.lifecycle = preventDestroy
	switch s := b.repetition.collection.source; {
	case s != nil && g.chance(50) && g.editItems(s):
	case movable(b) && b.leader == nil && g.chance(50):
		g.repeatAnew(b)
	case b.leader != nil:
		b.leader.revision++
	default:
		b.revision++
	}
	return true
}

func (g *generator) makeSensitive() bool {
	s := pick(g, g.sources...)
	if s.home > inTfvars {
		return false
	}
	s.sensitive, g.secrets = true, true
	return true
}

func (g *generator) addBlocks() bool {
	g.fill(pick(g, g.modules...), 1)
	return true
}

func (g *generator) removeBlock() bool {
	b := g.anyBlock(func(b *block) bool {
		return b.kind != "module" && !b.pinned && len(b.followers()) == 0 &&
			!slices.ContainsFunc(g.references, func(r *reference) bool { return r.target == b })
	})
	if b == nil || len(b.module.blocks) == 1 {
		return false
	}
	b.module.blocks = filter(b.module.blocks, func(other *block) bool { return other != b })
	if g.dialect.Removed && g.chance(50) {
		b.module.write("moved.tf", "removed {\nfrom = %s\n\nlifecycle {\ndestroy = %t\n}\n}", b.address(), g.chance(30))
	}
	return true
}

func (b *block) followers() []*block {
	return filter(b.module.blocks, func(other *block) bool { return other.leader == b })
}

func (g *generator) addReference() bool {
	b := g.anyBlock(func(b *block) bool { return b.repeated() || g.chance(40) })
	if b == nil {
		return false
	}
	if !b.repeated() || g.chance(60) {
		g.use(b, g.carelessReference(b))
		return true
	}
	key := map[string]string{"count": "[0]", "for_each": `["this"]`}[b.repetition.argument]
	if instances := b.repetition.instances(); len(instances) > 0 {
		key = pick(g, instances...).key
	}
	g.use(b, g.hopefulReference(b, key))
	return true
}

// pairBlocks adds a block that reads another by its own key, though the two
// are repeated over different things.
func (g *generator) pairBlocks() bool {
	leader := g.anyBlock((*block).repeated)
	if leader == nil {
		return false
	}
	m, led := leader.module, leader.repetition
	var r repetition
	switch {
	case led.toggle && g.chance(50):
		r = g.toggle(g.combine(led.gate, g.condition(m)))
	case led.toggle:
		r = g.toggle(g.condition(m))
	case led.collection.expr != "" && g.chance(60):
		r = g.overCollection(g.derive(m, led.collection), led.argument == "count")
	default:
		r = g.overCollection(g.view(m), led.argument == "count")
	}
	key := map[string]string{"count": "[count.index]", "for_each": "[each.key]", "enabled": "[0]"}[r.argument]
	if led.argument == "enabled" {
		key = ""
	}
	r.parent = fmt.Sprintf("LEADER%s.id", key)
	g.newBlock(m, r).leader = leader
	return true
}
