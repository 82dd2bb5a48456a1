package generate

import (
	"cmp"
	"fmt"
	"path"
	"strings"
)

// block is a resource or a module call. Its arguments say which object each
// instance is: "name" and "parent" identify it, and the rest describe it.
type block struct {
	module     *module
	kind       string // a resource type, or "module"
	name       string
	label      string // the object's own name, which a rename leaves alone
	file       string
	repetition repetition
	leader     *block     // the block whose instances this one goes with
	link       *reference // another block that each instance reads
	layout     layout
	revision   int
	commented  bool
	pinned     bool   // text that does not follow edits names it
	wrapper    string // a module that holds only this resource
	lifecycle  string
	arguments  []argument // of a module call
	original   *block     // the first call of the same module
}

// layout says which arguments of a terraform_data carry its attributes, and so
// whether a change updates or replaces it.
type layout int

const (
	inputOnly layout = iota
	triggersOnly
	inputAndTrigger
	scalarInput
	layouts
)

func (g *generator) newBlock(m *module, r repetition) *block {
	name := g.name("bucket", "queue", "subnet", "role", "server", "record", "topic", "volume", "gateway", "alarm", "user", "cache")
	b := &block{
		module: m, kind: "terraform_data", name: name, label: name, repetition: r,
		file: pick(g, "main.tf", "main.tf", "more.tf"), layout: layout(g.rng.IntN(int(layouts))), commented: g.chance(20),
	}
	if g.providers {
		b.kind = pick(g, "terraform_data", "null_resource", "random_id")
	}
	m.blocks = append(m.blocks, b)
	return b
}

const preventDestroy = "prevent_destroy = true"

func (g *generator) addBlock(m *module, r repetition) *block {
	b := g.newBlock(m, r)
	if earlier := m.blocks[:len(m.blocks)-1]; len(earlier) > 0 && g.chance(25) {
		target := pick(g, earlier...)
		b.link = g.refer(target, g.workingReference(target))
	}
	if g.chance(15) {
		b.lifecycle = pick(g, "create_before_destroy = true", "ignore_changes = all", preventDestroy,
			"precondition {\ncondition = path.module != \"\"\nerror_message = \"Never.\"\n}")
	}
	if b.wrappable() && g.chance(6) {
		b.wrapper = g.name("unit", "component")
	}
	return b
}

func (g *generator) addFollower(leader *block) *block {
	b := g.newBlock(leader.module, g.following(leader))
	b.leader = leader
	return b
}

func (b *block) repeated() bool { return b.repetition.argument != "" }

func (b *block) wrappable() bool {
	return b.module.call == nil && b.kind != "module" && b.leader == nil && b.repetition.item != "count.index" && b.lifecycle == ""
}

func (b *block) address() string { return b.addressAs(b.name) }

func (b *block) addressAs(name string) string {
	if b.wrapper != "" {
		return "module." + b.wrapper + "." + b.kind + "." + name
	}
	return b.kind + "." + name
}

// expression reads the whole block from the module that it belongs to.
func (b *block) expression() string {
	if b.wrapper != "" {
		return "module." + b.wrapper + ".this"
	}
	return b.address()
}

func (b *block) render(t tree) {
	link, r := b.link.text(), b.repetition
	if b.wrapper == "" {
		t.add(path.Join(b.module.dir, b.file), b.text(r.collection.expr, r.gate.expr, link))
		return
	}
	dir := "modules/" + b.wrapper
	call := fmt.Sprintf("module %q {\nsource = \"./%s\"\n", b.wrapper, dir)
	pass := func(name, typ, value string) string {
		if value == "" {
			return ""
		}
		call += name + " = " + value + "\n"
		t.add(dir+"/variables.tf", fmt.Sprintf("variable %q {\ntype = %s\n}", name, typ))
		return "var." + name
	}
	items := pass("items", r.collection.shape.constraint(), r.collection.expr)
	t.add(dir+"/main.tf", b.text(items, pass("create", "bool", r.gate.expr), pass("link", "any", link)))
	t.add(dir+"/outputs.tf", fmt.Sprintf("output \"this\" {\nvalue = %s.%s\n}", b.kind, b.name))
	t.add(b.file, call+"}")
}

func (b *block) text(collection, gate, link string) string {
	var lines []string
	if b.commented {
		lines = append(lines, "# The "+b.label+" is shared by the whole team.")
	}
	if b.kind == "module" {
		lines = append(lines, fmt.Sprintf("module %q {\nsource = \"./modules/%s\"", b.name, cmp.Or(b.original, b).label))
	} else {
		lines = append(lines, fmt.Sprintf("resource %q %q {", b.kind, b.name))
	}
	r := b.repetition
	if r.argument == "count" || r.argument == "for_each" {
		lines = append(lines, r.argument+" = "+r.value+"\n")
	}
	lines = append(lines, b.body(link)...)
	lifecycle := strings.TrimSpace(b.lifecycle + "\n" + r.trigger)
	if r.argument == "enabled" {
		lifecycle = strings.TrimSpace("enabled = " + r.value + "\n" + lifecycle)
	}
	if lifecycle != "" {
		lines = append(lines, "\nlifecycle {\n"+lifecycle+"\n}")
	}
	leader := ""
	if b.leader != nil {
		leader = b.leader.expression()
	}
	return strings.NewReplacer("ITEMS", collection, "GATE", gate, "LEADER", leader).Replace(strings.Join(lines, "\n") + "\n}")
}

func (b *block) objectName() string {
	name := b.label
	if b.module.call != nil {
		name = "${var.prefix}-" + name
	}
	if b.repetition.item != "" {
		name += "-${" + b.repetition.item + "}"
	}
	return `"` + name + `"`
}

func (b *block) body(link string) []string {
	name := b.objectName()
	if b.kind == "module" {
		return append([]string{"prefix = " + name}, b.callArguments()...)
	}
	if link != "" && b.kind != "terraform_data" {
		link = "jsonencode(" + link + ")"
	}
	attributes := []string{"name = " + name}
	for _, a := range [][2]string{{"parent", b.repetition.parent}, {"size", b.repetition.size}, {"link", link}} {
		if a[1] != "" {
			attributes = append(attributes, a[0]+" = "+a[1])
		}
	}
	if b.revision > 0 {
		attributes = append(attributes, fmt.Sprintf("revision = %d", b.revision))
	}
	object := "{\n" + strings.Join(attributes, "\n") + "\n}"
	switch {
	case b.kind == "null_resource":
		return []string{"triggers = " + object}
	case b.kind == "random_id":
		return []string{"byte_length = 8", "keepers = " + object}
	case b.layout == triggersOnly:
		return []string{"triggers_replace = " + object}
	case b.layout == inputAndTrigger:
		return []string{"triggers_replace = [" + name + "]", "input = " + object}
	case b.layout == scalarInput && len(attributes) == 1:
		return []string{"input = " + name}
	}
	return []string{"input = " + object}
}
