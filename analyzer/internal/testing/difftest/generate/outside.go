package generate

import (
	"fmt"
	"slices"
	"strings"

	"tfsteady/analyzer/internal/testing/difftest/oracle"
)

// itemNames are all that an item can be called.
var itemNames = []string{"api", "auth", "billing", "cron", "db", "edge", "eu-west", "jobs", "mail", "node10", "node9", "search", "web", "zürich"}

func (s *source) isOutside() bool { return s.home >= inUnsetVariable }

// registrySource is the address of the module that holds an outside source.
func (s *source) registrySource() string { return "acme/" + s.name + "/null" }

// readOutside declares where a source comes from, and returns the expression that reads it.
func (s *source) readOutside() string {
	m := s.module
	read := func() string { return "var." + s.name }
	switch s.home {
	case inUnsetVariable:
		m.declare("variables.tf", s.variable)
	case inUncommittedFile:
		read = fixed(`jsondecode(file("${path.root}/private/` + s.name + `.json"))`)
	case inRemoteState:
		m.write("data.tf", "data \"terraform_remote_state\" %q {\nbackend = \"local\"\nconfig = { path = \"private/%[1]s.tfstate\" }\n}", s.name)
		read = fixed("data.terraform_remote_state." + s.name + ".outputs.items")
	default:
		s.call = s.name
		m.declare("main.tf", func() string {
			return fmt.Sprintf("module %q {\nsource = %q\n}", s.call, s.registrySource())
		})
		read = func() string { return "module." + s.call + ".items" }
	}
	return m.local(s.name, func() string {
		lists := []string{read()}
		if len(s.before) > 0 {
			lists = slices.Insert(lists, 0, s.literal(s.before))
		}
		if len(s.after) > 0 {
			lists = append(lists, s.literal(s.after))
		}
		if len(lists) == 1 {
			return lists[0]
		}
		return "concat(" + strings.Join(lists, ", ") + ")"
	})
}

// outside returns the files that the repository does not hold: as they are, then
// with one other item, with every item, with every item under a prefix, and with none.
func (g *generator) outside() []map[string]string {
	sources := filter(g.sources, (*source).isOutside)
	if len(sources) == 0 {
		return nil
	}
	var every []item
	for _, name := range slices.Concat(itemNames, []string{"main", "this"}) { // references ask for these too
		every = append(every, item{name: name, size: 1, public: true})
	}
	var worlds []map[string]string
	// An item may also be called what a key with a prefix is.
	prefixed := renamed(func(name string) string { return "app/" + name })(every)
	for n, items := range [][]item{nil, {{name: "other", size: 3}}, every, prefixed, {}} {
		t := tree{}
		for _, s := range sources {
			held := *s
			if n > 0 {
				held.items = items
			}
			held.renderOutside(t)
		}
		worlds = append(worlds, t.files())
	}
	return worlds
}

func (s *source) renderOutside(t tree) {
	switch s.home {
	case inUnsetVariable:
		t.add("private.auto.tfvars", s.name+" = "+s.literal(s.items))
	case inUncommittedFile:
		t.add("private/"+s.name+".json", s.json())
	case inRemoteState:
		t.add("private/"+s.name+".tfstate", `{"version": 4, "serial": 1, "outputs": {"items": {"type": ["list", "string"], "value": `+s.json()+`}}}`)
	default:
		t.add(oracle.ModuleDir(s.registrySource())+"/main.tf",
			fmt.Sprintf("resource \"terraform_data\" \"index\" {\ninput = %q\n}\n\noutput \"items\" {\nvalue = %s\n}", s.name, s.literal(s.items)))
	}
}

// editAroundOutside puts an item before or after a list from outside, or renames the call that gives one.
func (g *generator) editAroundOutside() bool {
	sources := filter(g.sources, func(s *source) bool { return s.isOutside() && s.shape == nameList })
	if len(sources) == 0 {
		return false
	}
	s := pick(g, sources...)
	switch own := (item{name: g.name("own", "local")}); {
	case s.call != "" && g.chance(50):
		old := s.call
		if s.call = g.name("catalog"); g.chance(40) {
			s.module.move("module."+old, "module."+s.call)
		}
	case g.chance(60):
		s.before = append(s.before, own)
	default:
		s.after = append(s.after, own)
	}
	return true
}
