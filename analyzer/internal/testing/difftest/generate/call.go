package generate

import (
	"cmp"
	"fmt"
	"path"
	"strings"
)

type argument struct{ name, typ, value string }

// addCall adds a call of a new module, whose output "id" makes it read like a resource.
func (g *generator) addCall(m *module) {
	r := single()
	if g.chance(55) {
		r = g.repetition(m)
	}
	earlier := filter(m.blocks, (*block).countsItems)
	call := g.newBlock(m, r)
	call.kind = "module"
	child := g.newModule(path.Join(m.dir, "modules", call.label), call)
	child.write("variables.tf", "variable \"prefix\" {\ntype = string\n}")
	anchor := g.newBlock(child, single())
	id := g.refer(anchor, "@.id")
	id.scalar = true
	child.declare("outputs.tf", func() string { return "output \"id\" {\nvalue = " + id.text() + "\n}" })
	g.fill(child, 1+g.rng.IntN(2))
	if len(earlier) > 0 && g.chance(35) {
		g.addIDReader(child, pick(g, earlier...))
	}
	if g.chance(15) {
		again := g.newBlock(m, single())
		again.kind, again.original = "module", call
	}
}

// addIDReader gives a child module an instance for each id of one of its caller's blocks.
func (g *generator) addIDReader(child *module, target *block) {
	target.pinned = true
	ids := child.input(g.name("parent_ids"), "list(string)", target.expression()+"[*].id")
	g.newBlock(child, repetition{
		argument: "count", value: "length(" + ids + ")", instances: target.repetition.instances,
		parent: fmt.Sprintf(pick(g, "%s[count.index]", "element(%s, count.index)"), ids),
	}).pinned = true
}

func (b *block) countsItems() bool {
	return b.repetition.argument == "count" && b.repetition.item != ""
}

// callArguments repeats the original's, with one more name in each list.
func (b *block) callArguments() []string {
	var lines []string
	for _, a := range cmp.Or(b.original, b).arguments {
		if b.original != nil && a.typ == nameList.constraint() && !strings.HasSuffix(a.value, ".id") {
			a.value = `concat(["first"], ` + a.value + ")"
		}
		lines = append(lines, a.name+" = "+a.value)
	}
	return lines
}
