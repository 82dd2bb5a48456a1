package analyzer_test

import (
	"flag"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"tfsteady/analyzer"
	"tfsteady/analyzer/finding"
)

var updateFixes = flag.Bool("update-fixes", false, "write the after folders in testdata/fixes")

// revision is the text of each file. A nil one is no base.
type revision map[string]string

// fixCase is a folder in testdata/fixes. Its after holds the files that the
// fixes change in before; twin and twin-base hold those that differ in a like
// change that must get no fix.
type fixCase struct {
	dir                                 string
	base, before, after, twin, twinBase revision
}

func eachFixCase(t *testing.T, test func(*testing.T, fixCase)) {
	dirs, err := filepath.Glob("testdata/fixes/*")
	if err != nil || len(dirs) == 0 {
		t.Fatal("no cases", err)
	}
	for _, dir := range dirs {
		t.Run(filepath.Base(dir), func(t *testing.T) {
			c := fixCase{dir: dir, base: revision(nil).with(t, dir, "base"), before: revision(nil).with(t, dir, "before")}
			c.after, c.twin, c.twinBase = c.before.with(t, dir, "after"), c.before.with(t, dir, "twin"), c.base.with(t, dir, "twin-base")
			test(t, c)
		})
	}
}

// with lays the files of a folder, if it is there, over a revision.
func (r revision) with(t *testing.T, dir, name string) revision {
	files := os.DirFS(filepath.Join(dir, name))
	if _, err := fs.Stat(files, "."); err != nil {
		return r
	}
	next := revision{}
	maps.Copy(next, r)
	maps.Copy(next, revisionOf(t, files))
	return next
}

func (r revision) tree() fs.FS {
	if r == nil {
		return nil
	}
	files := fstest.MapFS{}
	for name, text := range r {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return files
}

func (r revision) findings(t *testing.T, base revision) []finding.Finding {
	t.Helper()
	return analyse(t, base.tree(), r.tree(), analyzer.Options{}).Findings
}

// fixed fails where two fixes overlap.
func (r revision) fixed(t *testing.T, findings ...finding.Finding) revision {
	t.Helper()
	edits := map[string][]finding.Edit{}
	for _, f := range withFix(findings) {
		for _, edit := range f.Fix.Edits {
			edits[edit.File] = append(edits[edit.File], edit)
		}
	}
	next := maps.Clone(r)
	for name := range edits {
		content, err := finding.Apply([]byte(r[name]), edits[name])
		if err != nil {
			t.Fatal(err)
		}
		next[name] = string(content)
	}
	return next
}

func (r revision) mustEqual(t *testing.T, want revision) {
	t.Helper()
	for name, text := range r {
		if text != want[name] {
			t.Errorf("%s is\n%q\nwant\n%q", name, text, want[name])
		}
	}
}

func withFix(findings []finding.Finding) []finding.Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f finding.Finding) bool { return f.Fix == nil })
}

func TestFixes(t *testing.T) {
	eachFixCase(t, func(t *testing.T, c fixCase) {
		fixed := c.before.fixed(t, c.before.findings(t, c.base)...)
		if maps.Equal(fixed, c.before) {
			t.Fatal("no fix is offered")
		}
		if *updateFixes {
			writeAfter(t, c, fixed)
			return
		}
		fixed.mustEqual(t, c.after)
		for name, text := range fixed {
			if string(hclwrite.Format([]byte(text))) != text {
				t.Errorf("%s is not formatted", name)
			}
		}
		for _, f := range fixed.findings(t, c.base) {
			if f.Fix != nil || f.Level != finding.Notice {
				t.Errorf("after the fixes: %s", f.Message)
			}
		}
	})
}

func writeAfter(t *testing.T, c fixCase, fixed revision) {
	maps.DeleteFunc(fixed, func(name, text string) bool { return text == c.before[name] })
	dir := filepath.Join(c.dir, "after")
	if err := os.RemoveAll(dir); err != nil {
		t.Fatal(err)
	}
	if err := os.CopyFS(dir, fixed.tree()); err != nil {
		t.Fatal(err)
	}
}

func TestTwinsGetNoFix(t *testing.T) {
	eachFixCase(t, func(t *testing.T, c fixCase) {
		findings := c.twin.findings(t, c.twinBase)
		if len(findings) == 0 {
			t.Error("the twin has no finding")
		}
		for _, f := range findings {
			if f.Fix != nil {
				t.Errorf("%s gets %+v", f.Message, *f.Fix)
			} else if f.Remedy == "" {
				t.Errorf("%s has no remedy", f.Message)
			}
		}
	})
}

func TestEachFixHoldsAlone(t *testing.T) {
	eachFixCase(t, func(t *testing.T, c fixCase) {
		before := c.before.findings(t, c.base)
		for _, applied := range withFix(before) {
			for _, f := range c.before.fixed(t, applied).findings(t, c.base) {
				existed := slices.ContainsFunc(before, func(old finding.Finding) bool { return old.Fingerprint == f.Fingerprint })
				if f.Fingerprint == applied.Fingerprint || !existed && f.Level != finding.Notice {
					t.Errorf("after %q alone: %s", applied.Fix.Summary, f.Message)
				}
			}
		}
	})
}

func TestFixesKeepHowFilesAreSaved(t *testing.T) {
	for name, save := range map[string]func(string) string{
		"CRLF":            func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
		"byte order mark": func(text string) string { return "\uFEFF" + text },
		"no last newline": func(text string) string { return strings.TrimSuffix(text, "\n") },
	} {
		saved := func(r revision) revision {
			r = maps.Clone(r)
			for file, text := range r {
				r[file] = save(text)
			}
			return r
		}
		t.Run(name, func(t *testing.T) {
			eachFixCase(t, func(t *testing.T, c fixCase) {
				before := saved(c.before)
				before.fixed(t, before.findings(t, saved(c.base))...).mustEqual(t, saved(c.after))
			})
		})
	}
}

func TestAFixInOnePlaceIsOneEdit(t *testing.T) {
	eachFixCase(t, func(t *testing.T, c fixCase) {
		for _, f := range withFix(c.before.findings(t, c.base)) {
			if edits := f.Fix.Edits; len(edits) > 1 && edits[0].File == edits[len(edits)-1].File {
				t.Errorf("%q takes %d edits", f.Fix.Summary, len(edits))
			}
		}
	})
}

func TestNoNewAddressesWithoutABase(t *testing.T) {
	eachFixCase(t, func(t *testing.T, c fixCase) {
		for _, f := range withFix(c.before.findings(t, nil)) {
			if f.Rule == finding.PositionalKeys {
				t.Errorf("%s gets %q", f.Address, f.Fix.Summary)
			}
		}
	})
}

func TestAFixLeavesUnformattedCodeAlone(t *testing.T) {
	const code = "variable \"on\" { default = true }\nresource \"terraform_data\" \"x\" {\n\tcount=var.on?1:0\n}\noutput \"id\" {\n\tdescription=\"x\"\n\tvalue=%\n}\n"
	before := revision{"main.tf": strings.Replace(code, "%", "terraform_data.x[0].id", 1)}
	before.fixed(t, before.findings(t, nil)...).mustEqual(t, revision{"main.tf": strings.Replace(code, "%", "one(terraform_data.x[*].id)", 1)})
}

func TestAStateGivesTheFixThatItsBaseDoes(t *testing.T) {
	const dir = "testdata/fixes/shift-gated-followers"
	state, err := os.ReadFile(filepath.Join(dir, "state.json"))
	if err != nil {
		t.Fatal(err)
	}
	before := revision(nil).with(t, dir, "before")
	report := analyse(t, nil, before.tree(), analyzer.Options{State: &analyzer.File{Name: "state.json", Content: state}})
	before.fixed(t, report.Findings...).mustEqual(t, before.with(t, dir, "after"))
}
