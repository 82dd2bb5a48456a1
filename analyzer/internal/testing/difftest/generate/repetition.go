package generate

import (
	"fmt"
	"strconv"
	"strings"
)

// repetition is a block's count, for_each or enabled, and what each instance
// reads. In its expressions ITEMS is the collection, GATE the condition, and
// LEADER the block that it goes with.
type repetition struct {
	argument, value    string
	item, size, parent string
	trigger            string // a replace_triggered_by argument
	collection         view
	gate               condition
	toggle             bool // there is at most one instance
	instances          func() []instance
}

// instance is a key, with its brackets, and the name of the item that it stands for.
type instance struct{ key, item string }

// spread is one way to make an instance of each item of a collection.
type spread struct {
	shape                       shape
	argument, value, item, size string
	key                         func(index int, name string) string
}

func byIndex(index int, _ string) string       { return strconv.Itoa(index) }
func byIndexText(index int, _ string) string   { return strconv.Quote(strconv.Itoa(index)) }
func byIndexAndName(i int, name string) string { return strconv.Quote(fmt.Sprint(i, "-", name)) }
func byName(_ int, name string) string         { return strconv.Quote(name) }
func byUpperName(_ int, name string) string    { return strconv.Quote(strings.ToUpper(name)) }
func byPrefixedName(_ int, name string) string { return strconv.Quote("app/" + name) }

var positionalSpreads = []spread{
	{nameList, "count", "length(ITEMS)", "ITEMS[count.index]", "", byIndex},
	{nameList, "count", "length(ITEMS)", "ITEMS[count.index]", "", byIndex},
	{nameList, "count", "length(ITEMS)", "ITEMS[count.index]", "length(ITEMS[count.index])", byIndex},
	{nameList, "count", "length(ITEMS)", "element(ITEMS, count.index)", "", byIndex},
	{nameList, "count", "length(ITEMS)", "element(ITEMS, count.index)", "", byIndex},
	{nameList, "count", "length(ITEMS)", "ITEMS[count.index]", `cidrsubnet("10.0.0.0/16", 8, count.index)`, byIndex},
	{nameList, "for_each", "{ for i, n in ITEMS : i => n }", "each.value", "", byIndexText},
	{nameList, "for_each", `{ for i, n in ITEMS : "${i}-${n}" => n }`, "each.value", "", byIndexAndName},
	{nameSet, "count", "length(ITEMS)", "tolist(ITEMS)[count.index]", "", byIndex},
	{nameSet, "count", "length(ITEMS)", "element(sort(ITEMS), count.index)", "", byIndex},
	{recordList, "count", "length(ITEMS)", "ITEMS[count.index].name", "ITEMS[count.index].size", byIndex},
	{recordList, "count", "length(ITEMS)", `ITEMS[count.index]["name"]`, `lookup(ITEMS[count.index], "size", 1)`, byIndex},
	{recordList, "count", "length(ITEMS)", "element(ITEMS, count.index).name", "element(ITEMS[*].size, count.index)", byIndex},
	{recordList, "for_each", "{ for i, r in ITEMS : tostring(i) => r }", "each.value.name", "each.value.size", byIndexText},
	{recordMap, "count", "length(ITEMS)", "keys(ITEMS)[count.index]", "values(ITEMS)[count.index].size", byIndex},
	{recordMap, "count", "length(keys(ITEMS))", "element(keys(ITEMS), count.index)", "ITEMS[element(keys(ITEMS), count.index)].size", byIndex},
}

var keyedSpreads = []spread{
	{nameList, "for_each", "toset(ITEMS)", "each.key", "", byName},
	{nameList, "for_each", "toset(ITEMS)", "each.value", "", byName},
	{nameList, "for_each", "zipmap(ITEMS, ITEMS)", "each.key", "", byName},
	{nameList, "for_each", "{ for n in ITEMS : n => n }", "each.value", "", byName},
	{nameList, "for_each", "{ for n in ITEMS : upper(n) => n }", "each.value", "", byUpperName},
	{nameList, "for_each", `{ for n in ITEMS : "app/${n}" => n }`, "each.value", "", byPrefixedName},
	{nameSet, "for_each", "ITEMS", "each.key", "", byName},
	{nameSet, "for_each", `{ for n in ITEMS : format("app/%s", n) => n }`, "each.value", "", byPrefixedName},
	{recordList, "for_each", "{ for r in ITEMS : r.name => r }", "each.key", "each.value.size", byName},
	{recordList, "for_each", "{ for r in ITEMS : upper(r.name) => r }", "each.value.name", "each.value.size", byUpperName},
	{recordMap, "for_each", "ITEMS", "each.key", "each.value.size", byName},
	{recordMap, "for_each", "toset(keys(ITEMS))", "each.key", "ITEMS[each.key].size", byName},
	{recordMap, "for_each", `{ for k, r in ITEMS : "app/${k}" => merge(r, { name = k }) }`, "each.value.name", "each.value.size", byPrefixedName},
}

func (g *generator) repetition(m *module) repetition {
	switch n := g.rng.IntN(100); {
	case n < 20:
		return single()
	case n < 50:
		return g.toggle(g.condition(m))
	case n < 57:
		return g.replicas(m)
	}
	r := g.overCollection(g.view(m), g.chance(45))
	if g.chance(15) {
		r = r.gated(g.condition(m))
	}
	return r
}

func single() repetition {
	return repetition{instances: func() []instance { return []instance{{}} }}
}

func (g *generator) toggle(gate condition) repetition {
	r := repetition{argument: "count", gate: gate, toggle: true}
	key := "[0]"
	switch {
	case g.dialect.Enabled && g.chance(25):
		r.argument, r.value, key = "enabled", "GATE", ""
	case g.chance(12):
		r.argument, r.value, key = "for_each", pick(g, `GATE ? { this = true } : {}`, `toset(GATE ? ["this"] : [])`), `["this"]`
	default:
		r.value = pick(g, "GATE ? 1 : 0", "GATE ? 1 : 0", "GATE ? 1 : 0", "!GATE ? 0 : 1", "length([for on in [GATE] : on if on])")
	}
	r.instances = func() []instance {
		if !gate.holds() {
			return nil
		}
		return []instance{{key: key}}
	}
	return r
}

func (g *generator) replicas(m *module) repetition {
	s := g.newSetting(settingKind{names: []string{"replicas", "nodes"}, typ: "number", values: []string{"2", "3", "1", "0"}, validation: pick(g, "", "@ >= 0")})
	count := "var." + s.name
	var down func(*module) string
	down = func(m *module) string {
		if m.call == nil {
			return count
		}
		return m.input(g.name("copies"), "number", down(m.call.module))
	}
	return repetition{
		argument: "count", value: fmt.Sprintf(pick(g, "%s", "%s", "min(%s, 4)", "max(0, %s)"), down(m)), item: "count.index",
		instances: func() []instance {
			var all []instance
			for i := range int(s.value()[0] - '0') {
				all = append(all, instance{fmt.Sprintf("[%d]", i), strconv.Itoa(i)})
			}
			return all
		},
	}
}

func (g *generator) overCollection(v view, positional bool) repetition {
	spreads := keyedSpreads
	if positional {
		spreads = positionalSpreads
	}
	s := pick(g, filter(spreads, func(s spread) bool { return s.shape == v.shape })...)
	return repetition{argument: s.argument, value: s.value, item: s.item, size: s.size, collection: v, instances: func() []instance {
		var all []instance
		for index, i := range v.items() {
			all = append(all, instance{"[" + s.key(index, i.name) + "]", i.name})
		}
		return all
	}}
}

// gated has the instances of a repetition over a collection only while gate holds.
func (r repetition) gated(gate condition) repetition {
	none := "{}"
	if r.argument == "count" {
		none = "0"
	} else if strings.HasPrefix(r.value, "toset") || r.value == "ITEMS" && r.collection.shape == nameSet {
		none = "toset([])"
	}
	r.value, r.gate = "GATE ? "+r.value+" : "+none, gate
	all := r.instances
	r.instances = func() []instance {
		if !gate.holds() {
			return nil
		}
		return all()
	}
	return r
}

// following has one instance for each of the leader's, which it reads.
func (g *generator) following(leader *block) repetition {
	r := leader.repetition
	r.size, r.trigger = "", ""
	switch {
	case r.argument == "" || r.argument == "enabled":
		r.parent = "LEADER.id"
	case r.argument == "count" && r.toggle:
		r.parent = pick(g, "LEADER[0].id", "LEADER[0].id", "LEADER[count.index].id", "one(LEADER[*].id)")
	case r.argument == "count":
		r.parent = pick(g, "LEADER[count.index].id", "LEADER[count.index].id", "element(LEADER[*].id, count.index)", "LEADER.*.id[count.index]")
		if g.chance(40) {
			r.value, r.item = "length(LEADER)", ""
		}
		if leader.kind != "module" && leader.wrapper == "" && g.chance(10) {
			r.trigger, leader.pinned = "replace_triggered_by = [LEADER[count.index].id]", true
		}
	case g.chance(40):
		r.value, r.item, r.parent = "LEADER", "", "each.value.id"
	default:
		r.parent = "LEADER[each.key].id"
	}
	return r
}
