package generate

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

type item struct {
	name     string
	size     int
	public   bool
	prodOnly bool
}

// shape is the type of a collection of items.
type shape int

const (
	nameList shape = iota
	nameSet
	recordList
	recordMap
)

func (s shape) constraint() string {
	const fields = "size = optional(number, 1)\npublic = optional(bool, false)\n}))"
	return [...]string{"list(string)", "set(string)", "list(object({\nname = string\n" + fields, "map(object({\n" + fields}[s]
}

// home is where a collection is written down.
type home int

const (
	inDefault home = iota
	inTfvars
	inLocal
	inJSON
	inYAML
	// These are outside the repository.
	inUnsetVariable
	inUncommittedFile
	inRemoteState
	inRegistryModule
)

// source is a collection that somebody keeps up to date by editing it.
type source struct {
	module    *module
	name      string
	shape     shape
	home      home
	items     []item
	oneLine   bool
	validated bool
	sensitive bool
	// The repository puts these items around a source from outside, and has this call of its module.
	before, after []item
	call          string
}

func (g *generator) newItem(others []item) item {
	for {
		name := pick(g, itemNames...)
		if !slices.ContainsFunc(others, func(other item) bool { return other.name == name }) {
			return item{name: name, size: 1 + g.rng.IntN(3), public: g.chance(70), prodOnly: g.chance(20)}
		}
	}
}

func (g *generator) newSource(m *module) view {
	s := &source{
		module: m, name: g.name("teams", "zones", "services", "apps", "sites", "tenants"),
		shape:   pick(g, nameList, nameList, nameList, nameList, nameSet, recordList, recordList, recordMap),
		home:    pick(g, inDefault, inDefault, inDefault, inTfvars, inTfvars, inTfvars, inLocal, inLocal, inJSON, inYAML),
		oneLine: g.chance(50), validated: g.chance(15),
	}
	if g.hides && g.chance(65) {
		s.home, s.validated = pick(g, inUnsetVariable, inUncommittedFile, inRemoteState, inRegistryModule), false
	}
	if m.call != nil && (s.home == inTfvars || s.home == inUnsetVariable) {
		s.home = inLocal
	} else if g.library && s.home == inTfvars {
		s.home = inDefault
	}
	if s.shape == nameSet && s.home > inTfvars || s.home == inRemoteState {
		s.shape = nameList
	}
	for range 2 + g.rng.IntN(3) {
		s.items = append(s.items, g.newItem(s.items))
	}
	g.sources = append(g.sources, s)
	v := view{shape: s.shape, source: s, items: func() []item { return inOrder(s.shape, slices.Concat(s.before, s.items, s.after)) }}
	switch s.home {
	case inLocal:
		v.expr = m.local(s.name, func() string { return s.literal(s.items) })
	case inJSON:
		v.expr = m.local(s.name, fixed(`jsondecode(file("${path.module}/`+s.name+`.json"))`))
	case inYAML:
		v.expr = m.local(s.name, fixed(`yamldecode(file("${path.module}/`+s.name+`.yaml"))`))
	case inDefault, inTfvars:
		v.expr = "var." + s.name
		m.declare("variables.tf", s.variable)
	default:
		v.expr = s.readOutside()
	}
	return v
}

func (s *source) variable() string {
	text := fmt.Sprintf("variable %q {\ntype = %s\n", s.name, s.shape.constraint())
	if s.home == inDefault {
		text += "default = " + s.literal(s.items) + "\n"
	}
	if s.sensitive {
		text += "sensitive = true\n"
	}
	if s.validated {
		text += validation("length(var." + s.name + ") > 0")
	}
	return text + "}"
}

func validation(condition string) string {
	return "\nvalidation {\ncondition = " + condition + "\nerror_message = \"The value is not allowed.\"\n}\n"
}

func (g *generator) renderSource(t tree, s *source) {
	file := path.Join(s.module.dir, s.name)
	switch s.home {
	case inTfvars:
		g.assign(t, s.name, s.literal(filter(s.items, func(i item) bool { return !i.prodOnly })), s.literal(s.items))
	case inJSON:
		t.add(file+".json", s.json())
	case inYAML:
		t.add(file+".yaml", s.yaml())
	}
}

// entries spells each item by the format for the source's shape. The formats
// take the name, and the item's other fields.
func (s *source) entries(items []item, name, record, entry string, fields func(item) string) []string {
	var all []string
	for _, i := range items {
		switch s.shape {
		case recordList:
			all = append(all, fmt.Sprintf(record, i.name, fields(i)))
		case recordMap:
			all = append(all, fmt.Sprintf(entry, i.name, fields(i)))
		default:
			all = append(all, fmt.Sprintf(name, i.name))
		}
	}
	return all
}

func (s *source) enclose(text string) string {
	if s.shape == recordMap {
		return "{" + text + "}"
	}
	return "[" + text + "]"
}

func (s *source) literal(items []item) string {
	entries := s.entries(items, "%q", "{ name = %q, %s }", "%q = { %s }", func(i item) string {
		if s.home <= inTfvars && !i.public {
			return fmt.Sprintf("size = %d", i.size)
		}
		return fmt.Sprintf("size = %d, public = %t", i.size, i.public)
	})
	if len(entries) == 0 || s.oneLine && s.shape <= nameSet {
		return s.enclose(strings.Join(entries, ", "))
	}
	return s.enclose("\n" + strings.Join(entries, ",\n") + ",\n")
}

func jsonFields(i item) string { return fmt.Sprintf(`"size": %d, "public": %t`, i.size, i.public) }

func (s *source) json() string {
	entries := s.entries(s.items, "  %q", `  {"name": %q, %s}`, "  %q: {%s}", jsonFields)
	return s.enclose("\n" + strings.Join(entries, ",\n") + "\n")
}

func (s *source) yaml() string {
	if len(s.items) == 0 {
		return s.enclose("")
	}
	return strings.Join(s.entries(s.items, "- %s", "- {name: %s, %s}", "%s: {%s}", jsonFields), "\n")
}
