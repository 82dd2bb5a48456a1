package generate

import (
	"fmt"
	"slices"
	"strings"
)

// condition is a boolean expression that needs no brackets, and its value today.
type condition struct {
	expr  string
	holds func() bool
}

// settingKind is a sort of variable, with the values that it is given and the
// ways in which code tests it.
type settingKind struct {
	names      []string
	typ        string
	values     []string
	validation string
	tests      []settingTest
}

// settingTest holds for the listed positions in values.
type settingTest struct {
	template string
	holdsAt  []int
}

var boolSetting = settingKind{
	names: []string{"create", "enabled", "public", "with_backup", "monitored"}, typ: "bool", values: []string{"true", "false"},
	tests: []settingTest{{"@", []int{0}}, {"@", []int{0}}, {"(@ == true)", []int{0}}, {"!@", []int{1}}},
}

var settingKinds = []settingKind{
	boolSetting, boolSetting, boolSetting,
	{
		names: []string{"mode", "tier"}, typ: "string", values: []string{`"dedicated"`, `"shared"`, `"off"`},
		validation: `contains(["dedicated", "shared", "off"], @)`,
		tests: []settingTest{
			{`(@ == "dedicated")`, []int{0}}, {`(@ != "off")`, []int{0, 1}},
			{`contains(["dedicated", "shared"], @)`, []int{0, 1}}, {`(upper(@) != "SHARED")`, []int{0, 2}},
		},
	},
	{
		names: []string{"domain", "key_id"}, typ: "string", values: []string{`"example"`, `""`, `null`},
		tests: []settingTest{{`(@ != null)`, []int{0, 1}}, {`(@ != "")`, []int{0, 2}}, {`(try(length(@), 0) > 0)`, []int{0}}},
	},
	{
		names: []string{"retention", "capacity"}, typ: "number", values: []string{"3", "1", "0"}, validation: "@ >= 0 && @ <= 5",
		tests: []settingTest{{"(@ > 0)", []int{0, 1}}, {"(@ >= 2)", []int{0}}, {"(@ != 0)", []int{0, 1}}},
	},
	{
		names: []string{"logging", "features"}, typ: "object({ enabled = optional(bool, true), target = optional(string) })",
		values: []string{`{ target = "audit" }`, "{}", "{ enabled = false }"},
		tests:  []settingTest{{"@.enabled", []int{0, 1}}, {"(@.target != null)", []int{0}}},
	},
}

// setting is a root variable with one of its kind's values.
type setting struct {
	name     string
	kind     settingKind
	at       int
	assigned bool // in tfvars, as well as or instead of a default
}

func (s *setting) value() string { return s.kind.values[s.at] }

func (g *generator) newSetting(kind settingKind) *setting {
	s := &setting{name: g.name(kind.names...), kind: kind, assigned: g.chance(35) && !g.library}
	if g.chance(25) {
		s.at = g.rng.IntN(len(kind.values))
	}
	required, fallback := s.assigned && g.chance(50), pick(g, kind.values...)
	g.settings = append(g.settings, s)
	g.modules[0].declare("variables.tf", func() string {
		text := fmt.Sprintf("variable %q {\ntype = %s\n", s.name, kind.typ)
		if !s.assigned {
			text += "default = " + s.value() + "\n"
		} else if !required {
			text += "default = " + fallback + "\n"
		}
		if kind.validation != "" {
			text += validation(strings.ReplaceAll(kind.validation, "@", "var."+s.name))
		}
		return text + "}"
	})
	return s
}

// condition returns a condition that the module can read.
func (g *generator) condition(m *module) condition {
	if len(m.conditions) > 0 && g.chance(25) {
		return pick(g, m.conditions...)
	}
	c := g.simpleCondition(m)
	if g.chance(25) {
		c = g.combine(c, g.simpleCondition(m))
	}
	if len(c.expr) > 45 || g.chance(20) {
		c.expr = m.local(g.name("needed", "switched_on"), fixed(c.expr))
	}
	m.conditions = append(m.conditions, c)
	return c
}

func (g *generator) simpleCondition(m *module) condition {
	switch {
	case m.call != nil:
		c := g.condition(m.call.module)
		return condition{m.input(g.name("on", "managed"), "bool", c.expr), c.holds}
	case g.workspaces && g.chance(50):
		return pick(g,
			condition{`(terraform.workspace != "staging")`, func() bool { return true }},
			condition{`(terraform.workspace == "production")`, func() bool { return false }})
	case len(m.views) > 0 && g.chance(10):
		v := pick(g, m.views...)
		return condition{"(length(" + v.expr + ") > 1)", func() bool { return len(v.items()) > 1 }}
	}
	var s *setting
	if known := filter(g.settings, func(s *setting) bool { return s.kind.tests != nil }); len(known) > 0 && g.chance(35) {
		s = pick(g, known...)
	} else {
		s = g.newSetting(pick(g, settingKinds...))
	}
	test := pick(g, s.kind.tests...)
	return condition{strings.ReplaceAll(test.template, "@", "var."+s.name), func() bool { return slices.Contains(test.holdsAt, s.at) }}
}

func (g *generator) combine(a, b condition) condition {
	if g.chance(60) {
		return g.both(a, b)
	}
	format := pick(g, "(%s || %s)", "anytrue([%s, %s])", "(%s ? true : %s)")
	return condition{fmt.Sprintf(format, a.expr, b.expr), func() bool { return a.holds() || b.holds() }}
}

func (g *generator) both(a, b condition) condition {
	format := pick(g, "(%s && %s)", "(%s && %s)", "alltrue([%s, %s])", "!(!%s || !%s)")
	return condition{fmt.Sprintf(format, a.expr, b.expr), func() bool { return a.holds() && b.holds() }}
}
