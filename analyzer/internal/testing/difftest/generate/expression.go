package generate

import (
	"fmt"
	"path"
	"regexp"
)

// grammar makes expressions for count and for_each. Its leaves are values that
// are known, applied, known only after apply, or sensitive.
var grammar = map[string][]string{
	"count": {
		"<number>", "<number>", "<number>", "<bool> ? 1 : 0", "<bool> ? 1 : 0", "<bool> ? 1 : 0", "<bool> ? 1 : 0",
		"<bool> ? 1 : 1", "<bool> ? <number> : 0", "<number> - 2", "<number> / 2", "tostring(<number>)", "<bool>", "<bool> ? 1 : null",
	},
	"for_each": {
		"<map>", "<map>", "<map>", "<map>", "toset(<list>)", "toset(<list>)", "toset(<list>)", `setunion(<list>, ["z"])`,
		"<bool> ? toset(<list>) : toset([])", "<bool> ? { on = true } : {}",
		"<list>", "<list>", `<bool> ? ["a"] : []`, "<bool> ? { on = true } : null", "toset([<number>, 443])", "toset([<string>, null])",
		"toset(range(<number>))", `{ for s in <list> : "all" => s }`, `{ for s in <list> : "all" => s... }`,
	},
	"number": {"length(<list>)", "length(<list>)", "length(<map>)", "length(toset(<list>))", "try(length(<list>), 0)", "min(2, length(<string>))", "max(length(<list>), 1)"},
	"bool": {
		"(<string> != null)", `(<string> != "")`, `(<string> == "x")`, "(length(<list>) > 0)", "(length(<string>) > 0)", "(<map> != null)",
		`startswith(<string>, "p-")`, `contains(<list>, "a")`, `contains(keys(<map>), "a")`, `can(<map>["a"])`, `can(regex("^p-", <string>))`,
		"(<bool> && <bool>)", "(<bool> || <bool>)", "!<bool>", "alltrue([<bool>, <bool>])", "anytrue([<bool>, <bool>])",
	},
	"string": {
		`"p-${<string>}"`, `"${<string>}-s"`, `format("p-%s", <string>)`, "lower(<string>)", "trimspace(<string>)", "md5(<string>)", "base64encode(<string>)",
		`coalesce(<string>, "x")`, `try(<string>, "x")`, `join("-", <list>)`, "jsonencode(<map>)", `lookup(<map>, "a", "x")`, `try(<map>["b"], "x")`,
		`element(concat(<list>, ["x"]), 0)`, "(<bool> ? <string> : <string>)", `replace(<string>, "-", "_")`,
	},
	"list": {
		"[<string>]", `["a", <string>]`, "concat(<list>, <list>)", "compact(<list>)", "distinct(<list>)", "sort(<list>)", "reverse(<list>)", "tolist(<list>)",
		"flatten([<list>, [<string>]])", `coalescelist(<list>, ["x"])`, "try(<list>, [])", "keys(<map>)", "values(<map>)", `split(",", <string>)`,
		`formatlist("p-%s", <list>)`, "[for s in <list> : upper(s)]", `[for s in <list> : s if s != ""]`, "(<bool> ? <list> : [])", "flatten(chunklist(<list>, 2))",
		`[for p in setproduct(<list>, ["a", "b"]) : join("/", p)]`,
	},
	"map": {
		"{ a = <string>, b = \"x\" }", "{ (<string>) = \"x\" }", "merge(<map>, <map>)", "tomap(<map>)", "try(<map>, {})", "jsondecode(jsonencode(<map>))",
		"{ for i, s in <list> : i => s }", "{ for s in <list> : s => s }", "{ for k, s in <map> : upper(k) => s }", "{ for k, s in <map> : k => s if s != null }",
		`{ for k, s in <map> : k => s if k != "a" }`, `zipmap(["a", "b"], [<string>, "x"])`, `lookup({ p = <map> }, "p", {})`, "(<bool> ? <map> : {})",
		`merge([for s in ["a", "b"] : { (s) = <string> }]...)`,
	},
}

var (
	symbol      = regexp.MustCompile(`<[a-z]+>`)
	constraints = map[string]string{"string": "string", "bool": "bool", "number": "number", "list": "list(string)", "map": "map(string)"}
)

// addComputedKeys adds a block whose count or for_each is any expression.
func (g *generator) addComputedKeys() bool {
	m := pick(g, g.modules[0], pick(g, g.modules...))
	argument := pick(g, "count", "for_each", "for_each")
	value := g.production(m, argument, 1+g.rng.IntN(3))
	if g.chance(25) {
		value = m.local(g.name("computed"), fixed(value))
	}
	b := g.newBlock(m, repetition{argument: argument, value: value, instances: func() []instance { return nil }})
	b.pinned = true
	return true
}

func (g *generator) production(m *module, kind string, depth int) string {
	return symbol.ReplaceAllStringFunc(pick(g, grammar[kind]...), func(s string) string {
		return g.expression(m, s[1:len(s)-1], depth-1)
	})
}

// expression returns a value of a kind, at times by way of a local or a module.
func (g *generator) expression(m *module, kind string, depth int) string {
	if m.call != nil && g.chance(40) {
		return m.input(g.name("given"), pick(g, constraints[kind], "any"), g.expression(m.call.module, kind, depth))
	}
	var value string
	switch {
	case depth > 0 || kind == "number" || kind == "bool" && g.chance(70):
		value = g.production(m, kind, depth)
	case kind == "bool":
		value = g.condition(m).expr
	case kind == "string":
		value = g.stringLeaf(m)
	default:
		value = g.collectionLeaf(m, kind)
	}
	switch n := g.rng.IntN(100); {
	case n < 12 || len(value) > 70:
		return m.local(g.name("step"), fixed(value))
	case n < 16:
		return g.relay(m, kind, value)
	}
	return value
}

// relay passes a value through a module that hands it back.
func (g *generator) relay(m *module, kind, value string) string {
	name := g.name("relay")
	dir := path.Join("modules", name)
	m.write("main.tf", "module %q {\nsource = \"./%s\"\nvalue = %s\n}", name, dir, value)
	m.write(dir+"/main.tf", "variable \"value\" {\ntype = %s\n}\n\noutput \"value\" {\nvalue = var.value\n}", pick(g, constraints[kind], "any"))
	return "module." + name + ".value"
}

// origin returns a new block for an expression to read.
func (g *generator) origin(m *module, r repetition) *block {
	b := g.newBlock(m, r)
	b.layout, b.pinned = scalarInput, true
	return b
}

func (g *generator) stringLeaf(m *module) string {
	switch n := g.rng.IntN(100); {
	case n < 12:
		return pick(g, `"a"`, `"p-known"`, `"a,b"`)
	case n < 24:
		name := g.name("token")
		m.write("variables.tf", "variable %q {\ntype = string\ndefault = \"p-hidden\"\nsensitive = true\n}", name)
		return pick(g, "var."+name, "var."+name, "var."+name, "nonsensitive(var."+name+")", `sensitive("b")`)
	case n < 27:
		return "timestamp()"
	case n < 45:
		if b := g.anyBlock(func(b *block) bool { return b.module == m && !b.repeated() }); b != nil {
			b.pinned = true
			b.revision += pick(g, 0, 1)
			return b.expression() + ".id"
		}
	case n < 70 && g.providers:
		return g.dataSource(m)
	}
	b := g.origin(m, single())
	if b.kind == "terraform_data" {
		return b.expression() + pick(g, ".id", ".id", ".id", ".output", ".input")
	}
	return b.expression() + ".id"
}

// dataSource is read during the plan or during the apply.
func (g *generator) dataSource(m *module) string {
	name, wait := g.name("lookup"), ""
	if g.chance(60) {
		wait = fmt.Sprintf("depends_on = [%s]\n", g.origin(m, single()).address())
	}
	m.write("data.tf", "data \"null_data_source\" %q {\ninputs = { a = \"p-read\" }\n%s}", name, wait)
	return "data.null_data_source." + name + `.outputs["a"]`
}

func (g *generator) collectionLeaf(m *module, kind string) string {
	var list, object string
	switch n := g.rng.IntN(100); {
	case n < 10:
		list, object = `["a", "b"]`, `{ a = "x", b = "y" }`
	case n < 30:
		s := g.stringLeaf(m)
		list, object = "["+s+`, "b"]`, "{ a = "+s+`, b = "y" }`
	case n < 55:
		if b := g.anyBlock(func(b *block) bool { return b.module == m && b.repeated() && b.repetition.argument != "enabled" }); b != nil {
			b.pinned = true
			list, object = "[for r in "+b.expression()+" : r.id]", "{ for k, r in "+b.expression()+" : k => r.id }"
			break
		}
		fallthrough
	default:
		r := repetition{argument: "count", value: pick(g, "2", "2", "2", "1", "0"), item: "count.index", instances: func() []instance { return nil }}
		all := g.origin(m, r).expression()
		list, object = "("+all+"[*].id)", "{ for k, r in "+all+" : k => r.id }"
	}
	if kind == "list" {
		return list
	}
	return object
}
