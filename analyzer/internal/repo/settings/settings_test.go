package settings_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/base/tree"
	"tfsteady/analyzer/internal/repo/settings"
)

func treeWith(content string) *tree.Tree {
	if content == "" {
		return tree.New(fstest.MapFS{})
	}
	return tree.New(fstest.MapFS{settings.FileName: {Data: []byte(content)}})
}

const full = `
fail_on = "never"
exclude = ["examples/**", "./legacy/", "**/*.gen.tf"]
rule "positional-keys" { enabled = false }
root "stacks/*" {
  engine  = "opentofu"
  version = "1.11.5"
  environment "prod" {
    var_files = ["env/prod.tfvars"]
    workspace = "live"
  }
}
root "stacks/b" {
  version = "1.9.0"
  environment "prod" {}
}
root "**" { }
`

func TestLoad(t *testing.T) {
	for _, content := range []string{full, "\ufeff" + strings.ReplaceAll(full, "\n", "\r\n")} {
		s, skips := settings.Load(nil, treeWith(content), nil, nil)
		if skips != nil || s.FailOn != finding.Never || s.Enabled(finding.PositionalKeys) || !s.Enabled(finding.BadMove) || s.Loosened != nil {
			t.Fatalf("got %+v, %v", s, skips)
		}
		for name, want := range map[string]bool{
			"examples": true, "examples/a/main.tf": true, "legacy/x/main.tf": true, "a/b.gen.tf": true,
			".": false, "main.tf": false, "examples2/main.tf": false, "a/legacy": false,
		} {
			if s.Excludes(name) != want {
				t.Errorf("Excludes(%q) = %v", name, !want)
			}
		}
		prod := settings.Environment{Name: "prod", VarFiles: []string{"env/prod.tfvars"}, Workspace: "live"}
		for dir, want := range map[string]settings.Root{
			"stacks/a":   {Declared: true, Engine: "opentofu", Version: "1.11.5", Environments: []settings.Environment{prod}},
			"stacks/b":   {Declared: true, Engine: "opentofu", Version: "1.9.0", Environments: []settings.Environment{{Name: "prod"}}},
			"stacks/a/m": {},
		} {
			if got := s.Root(dir); !got.Equal(want) {
				t.Errorf("Root(%q) = %+v", dir, got)
			}
		}
	}
}

func TestFailOnIncompleteIsReadFromBase(t *testing.T) {
	strict, lax := treeWith("fail_on_incomplete = true"), treeWith("")
	if s, _ := settings.Load(strict, lax, nil, nil); !s.FailOnIncomplete || len(s.Loosened) != 1 {
		t.Errorf("switching it off: got %+v", s)
	}
	if s, _ := settings.Load(lax, strict, nil, nil); s.FailOnIncomplete || s.Loosened != nil {
		t.Errorf("switching it on: got %+v", s)
	}
}

func TestOnlyNewMistakesBlock(t *testing.T) {
	_, skips := settings.Load(treeWith("failon = 1"), treeWith("\nfailon = 1\nexclud = 1"), nil, nil)
	if len(skips) != 2 || skips[0].Blocking || !skips[1].Blocking {
		t.Errorf("got %+v", skips)
	}
}

func TestChangeCannotExcuseItself(t *testing.T) {
	s, _ := settings.Load(treeWith(`exclude = ["legacy"]`), treeWith(full), nil, nil)
	if s.FailOn != finding.Failure || s.Excludes("examples") || !s.Excludes("legacy") || !s.Enabled(finding.PositionalKeys) {
		t.Errorf("head's settings are in force: %+v", s)
	}
	want := []string{
		`fail_on becomes "never": the check will be advisory`, `"examples/**" will be excluded`, `"**/*.gen.tf" will be excluded`,
		"the rule positional-keys will be switched off",
	}
	if !slices.Equal(s.Loosened, want) {
		t.Errorf("Loosened = %q", s.Loosened)
	}
	if s.Root("stacks/a").Engine != "opentofu" || s.OfBase().Root("stacks/a").Engine != "" {
		t.Error("each revision must describe its own roots")
	}
	if s, _ := settings.Load(treeWith(full), treeWith(`fail_on = "notice"`), nil, nil); s.Loosened != nil {
		t.Errorf("tightening is listed: %q", s.Loosened)
	}
}

func TestOverrideAndFallback(t *testing.T) {
	warning := &settings.File{Name: "org.hcl", Content: []byte(`fail_on = "warning"`)}
	if s, _ := settings.Load(treeWith(full), treeWith(full), warning, nil); s.FailOn != finding.Warning {
		t.Errorf("override: %v", s.FailOn)
	}
	if s, _ := settings.Load(nil, treeWith(full), nil, warning); s.FailOn != finding.Never {
		t.Errorf("the fallback wins over the tree: %v", s.FailOn)
	}
	s, _ := settings.Load(treeWith(""), treeWith("# nothing"), nil, warning)
	if s.FailOn != finding.Warning || !slices.Equal(s.Loosened, []string{`fail_on goes from "warning" to "failure"`}) {
		t.Errorf("a new file drops the fallback at once: %+v", s)
	}
}

func TestMistakes(t *testing.T) {
	for content, want := range map[string]string{
		`failon = "never"`:                                     `1: unknown setting "failon"; the nearest valid one is "fail_on"`,
		"\nfail_on = \"warn\"":                                 `2: unknown value of fail_on "warn"; the nearest valid one is "warning"`,
		`fail_on = never`:                                      `1: fail_on must be a string in quotes`,
		`exclude = "a"`:                                        `1: exclude must be a list of strings`,
		`exclude = ["a["]`:                                     `1: "a[" is not a valid pattern`,
		`rule "index_shift" { enabled = false }`:               `1: unknown rule "index_shift"; the nearest valid one is "index-shift"`,
		`rule "bad-move" { enable = false }`:                   `1: unknown setting "enable"; the nearest valid one is "enabled"`,
		`rules "bad-move" {}`:                                  `1: unknown setting "rules"; the nearest valid one is "rule"`,
		`root "a" { env = { A = [] } }`:                        `1: env must be a map of strings`,
		`root "a" { inputs = ["a"] }`:                          `1: inputs must be a map of plain values`,
		`root "a" { inputs = { a = var.b } }`:                  `1: inputs must be a map of plain values`,
		`root {}`:                                              `1: root takes one name`,
		`root = {}`:                                            `1: root is a block`,
		`root "a" { engine = "tofu" }`:                         `1: unknown value of engine "tofu"; the nearest valid one is "opentofu"`,
		`root "a" { version = ">= 1" }`:                        `1: version must be one version`,
		"root \"a\" {\nenvironment \"p\" {\nvar_file=[]\n}\n}": `3: unknown setting "var_file"; the nearest valid one is "var_files"`,
		"root \"a\" {":                                         `1: syntax error: Unclosed configuration block`,
	} {
		_, skips := settings.Load(treeWith("also broken"), treeWith(content), nil, nil)
		if len(skips) != 1 || !skips[0].Blocking || !strings.HasPrefix(fmt.Sprintf("%s:%d: %s", skips[0].File, skips[0].Line, skips[0].Reason), ".tfsteady.hcl:"+want) {
			t.Errorf("%s: got %+v, want %s", content, skips, want)
		}
	}
}

func TestPatternFor(t *testing.T) {
	for roots, want := range map[string]string{
		"live/a": "a", "live": ".", "live/a[1]": `a\[1]`, "live/x/a live/x/b,c": `x/{a,b\,c}`, "live/a live/x/b": "{a,x/b}",
		"live/dev/db live/prod/db": "{dev,prod}/db", "live/x live/x/a": "x/**", "live live/a": "**", "live/x/a live/x/b live/x/c live/x/d live/x/e": "x/**",
	} {
		got := settings.PatternFor("live", strings.Fields(roots))
		s, _ := settings.LoadFor("live", nil, nil, &settings.File{Content: fmt.Appendf(nil, `root %q { env = { A = 1 } }`, got)}, nil)
		if got != want || slices.ContainsFunc(strings.Fields(roots), func(root string) bool { return s.Root(root).Environ()["A"] != "1" }) {
			t.Errorf("%s: got %s, want %s and that it matches", roots, got, want)
		}
	}
}

func FuzzSettings(f *testing.F) {
	f.Add(full, "stacks/a")
	f.Fuzz(func(t *testing.T, content, name string) {
		s, skips := settings.Load(nil, treeWith(content), nil, nil)
		s.Excludes(name)
		s.Root(name)
		if slices.ContainsFunc(skips, func(skip finding.Skip) bool { return skip.Line < 1 || !skip.Blocking }) {
			t.Errorf("skips = %+v", skips)
		}
	})
}

func TestTypesThatHoldData(t *testing.T) {
	for content, want := range map[string]struct{ types, mistakes int }{
		`rule "forced-replacement" { types = ["acme_disk", "mongodbatlas_*"] }`: {2, 0},
		`rule "forced-replacement" { types = ["acme_disk", "*_disk", ""] }`:     {1, 2},
		`rule "index-shift" { types = ["acme_disk"] }`:                          {0, 1},
	} {
		parsed, mistakes := settings.Load(nil, nil, &settings.File{Name: settings.FileName, Content: []byte(content)}, nil)
		if len(parsed.DataTypes) != want.types || len(mistakes) != want.mistakes {
			t.Errorf("%s gives %q and %v", content, parsed.DataTypes, mistakes)
		}
	}
}
