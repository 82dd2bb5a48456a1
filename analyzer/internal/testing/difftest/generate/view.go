package generate

import (
	"slices"
	"strings"
)

// view is an expression over a source, and the items that it yields today.
type view struct {
	expr   string
	shape  shape
	source *source
	items  func() []item
}

// derivation makes one view of another, which stands at "@".
type derivation struct {
	from, to shape
	template string
	apply    func([]item) []item
}

var derivations = []derivation{
	{nameList, nameList, `sort(@)`, sorted},
	{nameList, nameList, `distinct(@)`, slices.Clone[[]item]},
	{nameList, nameList, `compact(@)`, slices.Clone[[]item]},
	{nameList, nameList, `flatten([@])`, slices.Clone[[]item]},
	{nameList, nameList, `compact(split(",", join(",", @)))`, slices.Clone[[]item]},
	{nameList, nameList, `reverse(@)`, reversed},
	{nameList, nameList, `concat(@, ["shared"])`, func(all []item) []item { return append(slices.Clone(all), item{name: "shared"}) }},
	{nameList, nameList, `concat(["main"], @)`, func(all []item) []item { return append([]item{{name: "main"}}, all...) }},
	{nameList, nameList, `slice(@, 0, min(3, length(@)))`, func(all []item) []item { return all[:min(3, len(all))] }},
	{nameList, nameList, `[for n in @ : upper(n)]`, renamed(strings.ToUpper)},
	{nameList, nameList, `[for n in @ : replace(n, "-", "_")]`, renamed(strings.NewReplacer("-", "_").Replace)},
	{nameList, nameList, `formatlist("%s.example.com", @)`, renamed(func(n string) string { return n + ".example.com" })},
	{nameList, nameList, `[for n in @ : n if !startswith(n, "a")]`, only(func(i item) bool { return i.name[0] != 'a' })},
	{nameList, nameSet, `toset(@)`, sorted},
	{nameSet, nameList, `tolist(@)`, sorted},
	{nameSet, nameList, `[for n in @ : n]`, sorted},
	{nameSet, nameSet, `setsubtract(@, ["db"])`, only(func(i item) bool { return i.name != "db" })},
	{recordList, nameList, `[for r in @ : r.name]`, slices.Clone[[]item]},
	{recordList, nameList, `tolist(@[*].name)`, slices.Clone[[]item]},
	{recordList, recordList, `[for r in @ : r if r.public]`, only(func(i item) bool { return i.public })},
	{recordList, recordList, `[for r in @ : merge(r, { size = r.size * 2 })]`, slices.Clone[[]item]},
	{recordList, recordList, `flatten([for r in @ : [for z in ["a", "b"] : merge(r, { name = "${r.name}-${z}" })]])`, perZone},
	{recordMap, nameList, `keys(@)`, sorted},
	{recordMap, recordMap, `{ for k, r in @ : k => r if r.size < 3 }`, only(func(i item) bool { return i.size < 3 })},
	{recordMap, recordList, `[for k, r in @ : merge(r, { name = k })]`, sorted},
}

// view returns a collection that the module can read.
func (g *generator) view(m *module) view {
	if len(m.views) > 0 && g.chance(45) {
		return pick(g, m.views...)
	}
	var v view
	if m.call != nil && g.chance(80) {
		v = g.view(m.call.module)
		v.expr = m.input(g.name("members", "entries", "targets"), v.shape.constraint(), v.expr)
	} else {
		v = g.newSource(m)
	}
	for g.chance(28) {
		v = g.derive(m, v)
	}
	m.views = append(m.views, v)
	return v
}

func (g *generator) derive(m *module, v view) view {
	d := pick(g, filter(derivations, func(d derivation) bool { return d.from == v.shape })...)
	expr := strings.ReplaceAll(d.template, "@", v.expr)
	if len(expr) > 30 || g.chance(50) {
		expr = m.local(g.name("selected", "wanted", "active"), fixed(expr))
	}
	return view{expr, d.to, v.source, func() []item { return inOrder(d.to, d.apply(v.items())) }}
}

// inOrder gives the order in which Terraform walks a collection.
func inOrder(s shape, items []item) []item {
	if s == nameSet || s == recordMap {
		return sorted(items)
	}
	return items
}

func sorted(items []item) []item {
	return slices.SortedFunc(slices.Values(items), func(a, b item) int { return strings.Compare(a.name, b.name) })
}

func reversed(items []item) []item {
	items = slices.Clone(items)
	slices.Reverse(items)
	return items
}

func only(keep func(item) bool) func([]item) []item {
	return func(items []item) []item { return filter(items, keep) }
}

func renamed(rename func(string) string) func([]item) []item {
	return func(items []item) []item {
		items = slices.Clone(items)
		for i := range items {
			items[i].name = rename(items[i].name)
		}
		return items
	}
}

func perZone(items []item) []item {
	var all []item
	for _, i := range items {
		for _, zone := range []string{"-a", "-b"} {
			all = append(all, item{name: i.name + zone, size: i.size, public: i.public})
		}
	}
	return all
}
