package generate

import (
	"fmt"
	"path"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
)

// module is one folder. Its text is rendered late, so that it follows edits.
type module struct {
	dir          string
	call         *block // nil for the root
	blocks       []*block
	views        []view
	conditions   []condition
	locals       []func() string
	declarations []declaration
}

type declaration struct {
	file string
	text func() string
}

func (g *generator) newModule(dir string, call *block) *module {
	m := &module{dir: dir, call: call}
	g.modules = append(g.modules, m)
	return m
}

func (m *module) depth() int {
	if m.call == nil {
		return 0
	}
	return m.call.module.depth() + 1
}

func (m *module) declare(file string, text func() string) {
	m.declarations = append(m.declarations, declaration{file, text})
}

func (m *module) write(file, format string, args ...any) {
	m.declare(file, func() string { return fmt.Sprintf(format, args...) })
}

func (m *module) move(from, to string) {
	m.write("moved.tf", "moved {\nfrom = %s\nto = %s\n}", from, to)
}

// local declares a local value and returns the expression that reads it.
func (m *module) local(name string, value func() string) string {
	m.locals = append(m.locals, func() string { return name + " = " + value() })
	return "local." + name
}

// input hands a value of the caller to a child module.
func (m *module) input(name, typ, value string) string {
	m.call.arguments = append(m.call.arguments, argument{name, typ, value})
	m.write("variables.tf", "variable %q {\ntype = %s\n}", name, typ)
	return "var." + name
}

func fixed(text string) func() string { return func() string { return text } }

// tree collects the paragraphs of each file.
type tree map[string][]string

func (t tree) add(file, text string) {
	if text != "" {
		t[file] = append(t[file], text)
	}
}

func (g *generator) render() map[string]string {
	t := tree{}
	for _, m := range g.modules {
		m.render(t)
	}
	for _, s := range g.sources {
		g.renderSource(t, s)
	}
	for _, s := range g.settings {
		if s.assigned {
			g.assign(t, s.name, s.value(), s.value())
		}
	}
	if g.environments && t["dev.tfvars"] == nil {
		t.add("dev.tfvars", "# The defaults will do.")
		t.add("prod.tfvars", "# The defaults will do.")
	}
	files := t.files()
	if g.crlf {
		for file, text := range files {
			files[file] = strings.ReplaceAll(text, "\n", "\r\n")
		}
	}
	return files
}

func (t tree) files() map[string]string {
	files := map[string]string{}
	for file, paragraphs := range t {
		text := strings.Join(paragraphs, "\n\n") + "\n"
		if strings.HasPrefix(path.Ext(file), ".tf") {
			text = string(hclwrite.Format([]byte(text)))
		}
		files[file] = text
	}
	return files
}

func (m *module) render(t tree) {
	if len(m.locals) > 0 {
		var lines []string
		for _, line := range m.locals {
			lines = append(lines, line())
		}
		t.add(path.Join(m.dir, "main.tf"), "locals {\n"+strings.Join(lines, "\n")+"\n}")
	}
	for _, b := range m.blocks {
		b.render(t)
	}
	for _, d := range m.declarations {
		t.add(path.Join(m.dir, d.file), d.text())
	}
}

// assign sets a root variable in each environment.
func (g *generator) assign(t tree, name, dev, prod string) {
	if !g.environments {
		t.add("terraform.tfvars", name+" = "+prod)
		return
	}
	t.add("dev.tfvars", name+" = "+dev)
	t.add("prod.tfvars", name+" = "+prod)
}
