package analyzer_test

import (
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfsteady/analyzer"
	"tfsteady/analyzer/internal/base/budget"
)

var (
	mutations     = flag.Uint64("mutations", 300, "the number of mutated cases to analyse")
	firstMutation = flag.Uint64("mutation-seed", 0, "the seed of the first")
)

// TestMutatedCasesEnd wants a report for any graph of references. The cases are
// tiny, so one that runs into a limit is a walk that would not have ended.
func TestMutatedCasesEnd(t *testing.T) {
	var panics []string
	budget.OnPanic = func(site string) { panics = append(panics, site) }
	defer func() { budget.OnPanic = nil }()
	cases := everyChange(t)
	for seed := *firstMutation; seed < *firstMutation+*mutations; seed++ {
		m := &mutant{Rand: rand.New(rand.NewPCG(seed, 0))}
		original := cases[m.IntN(len(cases))]
		m.base, m.head = maps.Clone(original.base), maps.Clone(original.head)
		if m.base == nil && m.IntN(3) > 0 {
			m.base = maps.Clone(m.head)
		}
		for range 1 + m.IntN(4) {
			m.mutate()
		}
		// A loop that counts no steps cannot be stopped, only shown.
		watchdog := time.AfterFunc(2*time.Minute, func() { panic(fmt.Sprintf("seed %d hangs\n%s", seed, m)) })
		report, err := analyzer.Analyze(t.Context(), m.base.tree(), m.head.tree(), analyzer.Options{Threads: 1})
		watchdog.Stop()
		problems := panics
		if panics = nil; err == nil {
			for _, skip := range report.Skipped {
				if strings.Contains(skip.Reason, "past the limit") {
					problems = append(problems, skip.Reason)
				}
			}
		}
		if len(problems) > 0 {
			t.Errorf("seed %d, from %s: %q\n%s", seed, original.name, slices.Compact(problems), m)
		}
	}
}

type namedChange struct {
	name       string
	base, head revision
}

func everyChange(t *testing.T) (all []namedChange) {
	for _, c := range labelledCases(t) {
		all = append(all, namedChange{c.Name, revisionOf(t, c.base), revisionOf(t, c.head)})
	}
	archives, _ := filepath.Glob("testdata/rules/*.txtar")
	for _, name := range archives {
		base, head, _ := readArchive(t, name)
		all = append(all, namedChange{name, revisionOf(t, base), revisionOf(t, head)})
	}
	// Some cases are about the limits themselves.
	return slices.DeleteFunc(all, func(c namedChange) bool {
		report, err := analyzer.Analyze(t.Context(), c.base.tree(), c.head.tree(), analyzer.Options{Threads: 1})
		return err != nil || !report.Complete()
	})
}

// mutant is a change that is being spoilt.
type mutant struct {
	*rand.Rand
	base, head revision
}

func (m *mutant) String() string {
	var text strings.Builder
	for side, files := range []revision{m.base, m.head} {
		for _, name := range slices.Sorted(maps.Keys(files)) {
			fmt.Fprintf(&text, "-- %s/%s --\n%s\n", []string{"base", "head"}[side], name, files[name])
		}
	}
	return text.String()
}

// declared is a resource, module call or local, with the expressions that it holds.
type declared struct {
	file, address string
	whole         hcl.Range
	expressions   []hcl.Range
}

func (r revision) declarations() (all []declared) {
	for _, name := range slices.Sorted(maps.Keys(r)) {
		file, problems := hclsyntax.ParseConfig([]byte(r[name]), name, hcl.InitialPos)
		if path.Ext(name) != ".tf" || problems.HasErrors() {
			continue
		}
		for _, block := range file.Body.(*hclsyntax.Body).Blocks {
			words := map[string][]string{"variable": {"var"}, "resource": nil}
			prefix, isRespelled := words[block.Type]
			if !isRespelled {
				prefix = []string{block.Type}
			}
			d := declared{file: name, address: strings.Join(append(prefix, block.Labels...), "."), whole: block.Range()}
			for _, key := range slices.Sorted(maps.Keys(block.Body.Attributes)) {
				attribute := block.Body.Attributes[key]
				if block.Type == "locals" {
					all = append(all, declared{name, "local." + key, attribute.SrcRange, []hcl.Range{attribute.Expr.Range()}})
				} else if key != "source" && block.Type != "variable" {
					d.expressions = append(d.expressions, attribute.Expr.Range())
				}
			}
			all = append(all, d)
		}
	}
	return all
}

func oneOf[T any](m *mutant, choices ...T) T { return choices[m.IntN(len(choices))] }

func (m *mutant) mutate() {
	all := m.head.declarations()
	if len(all) == 0 {
		return
	}
	d := oneOf(m, all...)
	text := func(at hcl.Range) string { return string(at.SliceBytes([]byte(m.head[d.file]))) }
	whole := text(d.whole)
	beside := slices.DeleteFunc(all, func(other declared) bool { return path.Dir(other.file) != path.Dir(d.file) })
	// A block that reads this one is the likeliest to close a cycle.
	readers := slices.DeleteFunc(slices.Clone(beside), func(other declared) bool {
		return !strings.Contains(string(other.whole.SliceBytes([]byte(m.head[other.file]))), d.address)
	})
	other := oneOf(m, slices.Concat(beside, readers, readers, readers)...)
	reading := func(address string) string {
		if len(d.expressions) == 0 {
			return whole
		}
		at := oneOf(m, d.expressions...)
		form := oneOf(m, "@", "@.id", "@[0].id", "@[*].id", "length(@)", "try(@.id, $)", "[$, @.id][0]", "length(@) > 0 ? $ : $", "{ for k, v in @ : k => v.id }")
		start := at.Start.Byte - d.whole.Start.Byte
		return whole[:start] + strings.NewReplacer("@", address, "$", "("+text(at)+")").Replace(form) + whole[start+len(text(at)):]
	}
	switch m.IntN(9) {
	case 0, 1:
		m.edit(d.file, whole, "")
	case 2, 3, 4:
		m.edit(d.file, whole, reading(other.address))
	case 5:
		m.edit(d.file, `source = "`, `source = "`+oneOf(m, "./gone/", "git::https://example.com/modules.git//", "../../../../"))
		m.edit(d.file, whole, strings.Replace(whole, "{", oneOf(m, "{", "{{"), 1))
	case 6, 7:
		// This is legal: each input and output of a module is a step of its own.
		name := fmt.Sprint("unread", m.IntN(1000))
		m.edit(d.file, whole, reading("module."+name+".out"))
		m.edit(d.file, "", fmt.Sprintf("module %q {\nsource = \"acme/unread/aws\"\ninput = %s\n}\n", name, oneOf(m, d, other).address))
	case 8:
		m.edit(d.file, "", fmt.Sprintf("moved {\nfrom = %s%s\nto = %s%s\n}\n", d.address, oneOf(m, "", "[0]", "s"), other.address, oneOf(m, "", `["a"]`, "s")))
	}
}

// edit replaces a text in head, in base or in both.
func (m *mutant) edit(file, old, text string) {
	for _, side := range oneOf(m, []revision{m.head}, []revision{m.base}, []revision{m.base, m.head}, []revision{m.base, m.head}) {
		if content, found := side[file]; found {
			side[file] = strings.Replace(content, old, text, 1)
		}
	}
}

func revisionOf(t *testing.T, files fs.FS) revision {
	if files == nil {
		return nil
	}
	r := revision{}
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(files, name)
		r[name] = string(content)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return r
}
