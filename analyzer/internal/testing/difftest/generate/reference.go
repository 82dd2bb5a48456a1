package generate

import (
	"fmt"
	"strings"
)

// reference is an expression that reads a block, which stands at "@".
type reference struct {
	target   *block
	template string
	scalar   bool // its readers need one string
}

func (r *reference) text() string {
	if r == nil {
		return ""
	}
	return strings.ReplaceAll(r.template, "@", r.target.expression())
}

func (g *generator) refer(target *block, template string) *reference {
	r := &reference{target: target, template: template}
	g.references = append(g.references, r)
	return r
}

// use reads a block in an output, a local, a check or a new resource.
func (g *generator) use(target *block, template string) {
	m, r := target.module, g.refer(target, template)
	switch n := g.rng.IntN(100); {
	case n < 50:
		g.output(m, r.text)
	case n < 65:
		g.output(m, fixed(m.local(g.name("found", "resolved"), r.text)))
	case n < 70:
		m.local(g.name("unused"), r.text)
	case n < 74:
		name := g.name("healthy")
		m.declare("checks.tf", func() string {
			return fmt.Sprintf("check %q {\nassert {\ncondition = jsonencode(%s) != \"\"\nerror_message = \"Unhealthy.\"\n}\n}", name, r.text())
		})
	case n < 78:
		b := g.newBlock(m, single())
		b.link = r
		b.lifecycle = "precondition {\ncondition = " + g.preconditionOf(target) + "\nerror_message = \"It is needed.\"\n}"
	case n < 87:
		g.newBlock(m, g.toggle(g.condition(m))).link = r
	default:
		g.newBlock(m, single()).link = r
	}
}

// preconditionOf rules out the inputs that switch a block off, if today's do not.
func (g *generator) preconditionOf(b *block) string {
	if gate := b.repetition.gate; gate.expr != "" && gate.holds() {
		return gate.expr
	}
	return `path.module != ""`
}

func (g *generator) output(m *module, value func() string) {
	name := g.name("result", "endpoint", "summary")
	m.declare("outputs.tf", func() string {
		text := fmt.Sprintf("output %q {\nvalue = %s\n", name, value())
		if g.secrets && m.call == nil {
			text += "sensitive = true\n"
		}
		return text + "}"
	})
}

// workingReference works with today's values, though perhaps not with others.
func (g *generator) workingReference(b *block) string {
	if instances := b.repetition.instances(); b.repeated() && len(instances) > 0 && g.chance(35) {
		return g.hopefulReference(b, pick(g, instances...).key)
	}
	return g.safeReference(b)
}

// safeReference works whatever instances the block has.
func (g *generator) safeReference(b *block) string {
	r := b.repetition
	var templates []string
	switch {
	case r.argument == "":
		templates = []string{"@.id", "@.id", `"id:${@.id}"`, "@[*].id"}
	case r.argument == "enabled":
		templates = []string{"try(@.id, null)", "GATE ? @.id : null", `@ != null ? @.id : ""`}
	case r.argument == "for_each":
		templates = []string{
			"values(@)[*].id", "{ for k, r in @ : k => r.id }", "[for r in @ : r.id]", "length(@)", `try(@["api"].id, null)`,
			`contains(keys(@), "web") ? @["web"].id : null`, "[for k in keys(@) : @[k].id]",
		}
	case r.toggle:
		templates = []string{
			"one(@[*].id)", "try(@[0].id, null)", "GATE ? @[0].id : null", `!GATE ? "" : @[0].id`, `length(@) > 0 ? @[0].id : ""`,
			`join("", @[*].id)`, `element(concat(@.*.id, [""]), 0)`, `coalesce(one(@[*].id), "none")`, `"id:%{if GATE}${@[0].id}%{endif}"`,
			`can(@[0]) ? @[0].id : null`, `coalescelist(@[*].id, ["none"])[0]`,
		}
	default:
		templates = []string{"@[*].id", "@[*].id", "@.*.id", "[for r in @ : r.id]", "length(@)", `join(",", @[*].id)`, "try(@[0].id, null)"}
		if r.collection.expr != "" && r.collection.shape == nameList && r.gate.expr == "" {
			templates = append(templates, "zipmap(ITEMS, @[*].id)", `[for i, n in ITEMS : "${n}=${@[i].id}"]`)
		}
	}
	return strings.NewReplacer("GATE", r.gate.expr, "ITEMS", r.collection.expr).Replace(pick(g, templates...))
}

// hopefulReference takes it that the block has the key.
func (g *generator) hopefulReference(b *block, key string) string {
	r, direct := b.repetition, "@"+key+".id"
	if g.chance(25) {
		guard := g.condition(b.module)
		if r.gate.expr != "" && g.chance(60) {
			guard = g.combine(r.gate, guard)
		}
		return guard.expr + " ? " + direct + " : null"
	}
	templates := []string{direct, direct, direct, `"id:${` + direct + `}"`, `coalesce("set", ` + direct + ")", `lookup({ a = "b" }, "a", ` + direct + ")"}
	switch {
	case r.argument == "count" && r.toggle:
		templates = append(templates, "one(@).id", `"id:${one(@[*].id)}"`, "element(@[*].id, 0)", "@.0.id", `length(@) > 0 && @[0].id != ""`, "coalescelist(@[*].id, [])[0]")
	case r.argument == "count":
		templates = append(templates, "element(@[*].id, 4)", "@[length(@) - 1].id")
	case r.argument == "for_each":
		templates = append(templates, "lookup(@, "+strings.Trim(key, "[]")+").id", "[for k in "+key+" : @[k].id]")
	}
	return pick(g, templates...)
}

// carelessReference is written with no look at how the block is repeated.
func (g *generator) carelessReference(b *block) string {
	switch b.repetition.argument {
	case "count":
		return pick(g, "@.id", "@.id", "try(@.id, null)", "false ? @.id : null", `"id:${@.id}"`, "@[0].id", "@[1].id", "@[3].id", "one(@[*].id)", `@["0"].id`)
	case "for_each":
		return pick(g, "@.id", "@[*].id", "@[*].id", "try(@.id, null)", "@[0].id", `@["api"].id`, `@["main"].id`, `lookup(@, "web").id`, `[for k in ["db", "web"] : @[k].id]`)
	}
	return pick(g, "@[0].id", "@[0].id", `@["main"].id`, "try(@[0].id, null)", "one(@[*].id)", `[for k in ["db"] : @[k].id]`, "@.id")
}
