package generate

import (
	"embed"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/txtar"
)

// A pattern is an archive whose comment is code with <choices>, and whose files
// list the options of each, one to a line. A base takes none that starts with "? ",
// as those may fail. In all of it "; " is a line end, "@" makes a name unique, GATE
// is a condition, NAMES a list of strings, and PREFIX tells a module's calls apart.
//
//go:embed patterns
var patternFiles embed.FS

type pattern struct {
	name, code string
	choices    map[string]options
}

type options struct{ working, all []string }

var patterns = sync.OnceValue(func() (all []pattern) {
	names, _ := fs.Glob(patternFiles, "patterns/*.txtar") // the glob is well formed
	for _, name := range names {
		text, _ := patternFiles.ReadFile(name) // it was just listed
		archive := txtar.Parse(text)
		p := pattern{strings.TrimSuffix(path.Base(name), ".txtar"), string(archive.Comment), map[string]options{}}
		for _, file := range archive.Files {
			var o options
			for line := range strings.Lines(string(file.Data)) {
				option, mayFail := strings.CutPrefix(strings.TrimSpace(line), "? ")
				if o.all = append(o.all, option); !mayFail {
					o.working = append(o.working, option)
				}
			}
			p.choices[file.Name] = o
		}
		all = append(all, p)
	}
	return all
})

// passage is a pattern in a module, with an option for each choice that it has come to.
type passage struct {
	pattern
	module *module
	chosen map[string]string
	// made lists the choices that the code now has, in order.
	made        []string
	suffix      string
	gate, names string
	text        string
}

func (g *generator) addPassage(mayFail bool) *passage {
	p := &passage{pattern: pick(g, patterns()...), module: pick(g, g.modules[0], pick(g, g.modules...)), chosen: map[string]string{}}
	if p.name == "import" {
		if p.module = g.modules[0]; g.library || !g.dialect.Removed {
			return g.addPassage(mayFail)
		}
	}
	p.suffix = "_" + g.name("a", "b", "c")
	g.write(p, mayFail)
	p.module.declare(pick(g, "main.tf", "extras.tf"), func() string { return p.text })
	g.passages = append(g.passages, p)
	return p
}

// write spells a passage, and makes the choices that are still open.
func (g *generator) write(p *passage, mayFail bool) {
	text := strings.TrimSpace(p.code)
	for p.made = nil; symbol.MatchString(text); {
		text = symbol.ReplaceAllStringFunc(text, func(s string) string {
			name := s[1 : len(s)-1]
			if p.chosen[name] == "" && mayFail {
				p.chosen[name] = pick(g, p.choices[name].all...)
			} else if p.chosen[name] == "" {
				p.chosen[name] = pick(g, p.choices[name].working...)
			}
			p.made = append(p.made, name)
			return p.chosen[name]
		})
	}
	if p.gate == "" && strings.Contains(text, "GATE") {
		p.gate = g.condition(p.module).expr
	}
	if p.names == "" && strings.Contains(text, "NAMES") {
		v := g.view(p.module)
		for v.shape != nameList {
			v = g.derive(p.module, v)
		}
		p.names = v.expr
	}
	prefix := ""
	if p.module.call != nil {
		prefix = "${var.prefix}-"
	}
	p.text = strings.NewReplacer("; ", "\n", "@", p.suffix, "GATE", p.gate, "NAMES", p.names, "PREFIX", prefix).Replace(text)
}

func (g *generator) addPattern() bool {
	g.note = g.addPassage(true).name
	return true
}

// changePattern takes other options for one or two choices.
func (g *generator) changePattern() bool {
	if len(g.passages) == 0 {
		return false
	}
	p := pick(g, g.passages...)
	for range pick(g, 1, 1, 2) {
		name := pick(g, p.made...)
		if others := slices.DeleteFunc(slices.Clone(p.choices[name].all), func(o string) bool { return o == p.chosen[name] }); len(others) > 0 {
			p.chosen[name] = pick(g, others...)
			g.write(p, true)
		}
	}
	g.note = p.name
	return true
}
