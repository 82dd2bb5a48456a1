package rules_test

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"tfsteady/analyzer"
	"tfsteady/analyzer/finding"
	"tfsteady/docs/rules"
	"tfsteady/internal/testing/testenv"
)

// code maps file names to their text.
type code map[string]string

func (c code) tree() fs.FS {
	if c == nil {
		return nil
	}
	tree := fstest.MapFS{}
	for name, text := range c {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return tree
}

// change is head, and the base that is applied before it, if any.
type change struct{ base, head code }

// page is what the code blocks of a rule's page say.
type page struct {
	faulty, fixed, shown change
	options              analyzer.Options
	// caller, if set, is a root in another repository, and the change is to the module that it calls.
	caller string
	// command is run on shown, and prints each of the quotes.
	command, quotes []string
}

var codeBlock = regexp.MustCompile("(?s)```(\\w+)\n(.*?)```")

func blocks(t *testing.T, id, heading string) [][]string {
	t.Helper()
	text, _ := rules.Page(id)
	_, section, ok := strings.Cut(text, "\n## "+heading+"\n")
	if !ok {
		t.Fatalf("the page has no section %q", heading)
	}
	section, _, _ = strings.Cut(section, "\n## ")
	return codeBlock.FindAllStringSubmatch(section, -1)
}

func sides(diff string) (before, after string) {
	for line := range strings.Lines(diff) {
		text := line[min(1, len(line)-1):]
		if line[0] != '+' {
			before += text
		}
		if line[0] != '-' {
			after += text
		}
	}
	return before, after
}

func patch(t *testing.T, c code, diff string) code {
	t.Helper()
	before, after := sides(diff)
	if strings.Count(c["main.tf"], before) != 1 {
		t.Fatalf("this diff does not fit the example:\n%s", diff)
	}
	return code{"main.tf": strings.Replace(c["main.tf"], before, after, 1)}
}

func read(t *testing.T, id string) (p page) {
	t.Helper()
	example := blocks(t, id, "Example")[0]
	p.faulty.head = code{"main.tf": example[2]}
	if example[1] == "diff" {
		before, after := sides(example[2])
		p.faulty = change{code{"main.tf": before}, code{"main.tf": after}}
	}
	p.fixed = change{p.faulty.base, patch(t, p.faulty.head, blocks(t, id, "Fix")[0][2])}
	for _, block := range blocks(t, id, "Example")[1:] {
		if caller, found := strings.CutPrefix(block[2], "# In a caller's repository\n"); found {
			p.caller = caller
		}
		if settings, found := strings.CutPrefix(block[2], "# .tfsteady.hcl\n"); found {
			p.options.Settings = &analyzer.File{Name: ".tfsteady.hcl", Content: []byte(settings)}
		}
	}
	p.shown = change{p.faulty.base, maps.Clone(p.faulty.head)}
	for _, block := range blocks(t, id, "What Terraform does") {
		first, rest, _ := strings.Cut(block[2], "\n")
		switch block[1] {
		case "diff":
			p.shown = change{p.shown.head, patch(t, p.shown.head, block[2])}
		case "hcl":
			p.shown.base, p.shown.head[strings.TrimPrefix(first, "# ")] = nil, rest
		case "console":
			p.command, p.quotes = strings.Fields(first)[2:], slices.Collect(strings.Lines(rest))
		}
	}
	return p
}

const moduleSource = "github.com/acme/queues"

// Module implements analyzer.ModuleSource.
func (c code) Module(context.Context, string, string) (analyzer.RemoteModule, error) {
	return analyzer.RemoteModule{Package: c.tree(), Dir: ".", ID: fmt.Sprintf("%x", sha256.Sum256([]byte(c["main.tf"]))), Pinned: true}, nil
}

func (p page) analyze(ctx context.Context, c change, options analyzer.Options) (*finding.Report, error) {
	if p.caller != "" {
		options.BaseModules, options.Modules = c.base, c.head
		c = change{code{"main.tf": p.caller}, code{"main.tf": p.caller}}
	}
	return analyzer.Analyze(ctx, c.base.tree(), c.head.tree(), options)
}

// asRoot returns the change as Terraform can plan it without a network.
func (p page) asRoot(c change) change {
	if p.caller == "" {
		return c
	}
	root := strings.Replace(p.caller, moduleSource, "./module", 1)
	return change{code{"main.tf": root, "module/main.tf": c.base["main.tf"]}, code{"main.tf": root, "module/main.tf": c.head["main.tf"]}}
}

func TestEveryRuleHasItsPage(t *testing.T) {
	names, _ := filepath.Glob("*.md")
	if len(names) != len(finding.Rules()) {
		t.Errorf("%d pages for %d rules", len(names), len(finding.Rules()))
	}
	for _, id := range finding.Rules() {
		if summary := rules.Summary(id); !strings.HasSuffix(summary, ".") || strings.Contains(summary, "`") {
			t.Errorf("%s: the summary is %q", id, summary)
		}
		blocks(t, id, "Why")
		blocks(t, id, "When it stays silent")
	}
}

func TestExampleIsReportedAndItsFixIsNot(t *testing.T) {
	for _, id := range finding.Rules() {
		t.Run(id, func(t *testing.T) {
			p := read(t, id)
			found := func(c change) (ids []string) {
				report, err := p.analyze(t.Context(), c, p.options)
				if err != nil || len(report.Skipped) > 0 && (p.caller == "" || len(report.Findings) == 0) {
					t.Fatalf("got %+v, %v", report, err)
				}
				for _, f := range report.Findings {
					ids = append(ids, f.Rule)
				}
				return ids
			}
			if got := found(p.faulty); !slices.Equal(got, []string{id}) {
				t.Errorf("the example gives %v", got)
			}
			if got := found(p.fixed); len(got) > 0 {
				t.Errorf("the fixed example gives %v", got)
			}
		})
	}
}

func TestSettingsGiveAnyRuleAnyLevel(t *testing.T) {
	for _, id := range finding.Rules() {
		p, header := read(t, id), fmt.Sprintf("rule %q {", id)
		example, block := p.faulty, header+"\n}"
		if p.options.Settings != nil {
			block = string(p.options.Settings.Content)
		}
		for _, level := range []finding.Level{finding.Failure, finding.Warning, finding.Notice} {
			settings := &analyzer.File{Name: ".tfsteady.hcl", Content: []byte(strings.Replace(block, header, fmt.Sprintf("%s\nlevel = %q", header, level), 1))}
			report, err := p.analyze(t.Context(), example, analyzer.Options{DefaultSettings: settings})
			if err != nil || len(report.Findings) != 1 || report.Findings[0].Level != level || report.Fails(report.FailOn) != (level == finding.Failure) {
				t.Errorf("%s as a %s gives %+v, %v", id, level, report, err)
			}
		}
	}
}

func TestTerraformSaysWhatIsQuoted(t *testing.T) {
	testenv.Need(t, "terraform")
	for _, id := range finding.Rules() {
		t.Run(id, func(t *testing.T) {
			t.Parallel()
			p := read(t, id)
			output, _ := plan(t, p.asRoot(p.shown), p.command)
			for _, quote := range p.quotes {
				if quote != "...\n" && !strings.Contains(output, quote) {
					t.Errorf("Terraform does not say %q, but:\n%s", quote, output)
				}
			}
			// The callers that a page shows must work with the fix too.
			fixed := change{p.fixed.base, maps.Clone(p.shown.head)}
			maps.Copy(fixed.head, p.fixed.head)
			if output, err := plan(t, p.asRoot(fixed), p.command); err != nil || regexp.MustCompile(`[1-9] to (change|destroy)`).MatchString(output) {
				t.Errorf("the fixed example gives %v:\n%s", err, output)
			}
		})
	}
}

// plan applies base, and runs a page's command on head. The examples need no provider.
func plan(t *testing.T, c change, args []string) (string, error) {
	t.Helper()
	dir := t.TempDir()
	terraform := func(files code, args ...string) (string, error) {
		for name := range files {
			_ = os.Remove(filepath.Join(dir, name))
		}
		if err := os.CopyFS(dir, files.tree()); err != nil {
			t.Fatal(err)
		}
		command := exec.Command("terraform", append(args, "-no-color")...)
		command.Dir, command.Env = dir, append(os.Environ(), "CHECKPOINT_DISABLE=1")
		output, err := command.CombinedOutput()
		return string(output), err
	}
	if c.base["module/main.tf"] != "" {
		if output, err := terraform(c.base, "get"); err != nil {
			t.Fatalf("get: %v\n%s", err, output)
		}
	}
	if c.base != nil {
		if output, err := terraform(c.base, "apply", "-auto-approve"); err != nil {
			t.Fatalf("base: %v\n%s", err, output)
		}
	}
	if !strings.HasPrefix(args[0], "-chdir") {
		return terraform(c.head, args...)
	}
	if output, err := terraform(c.head, args[0], "get"); err != nil {
		t.Fatalf("get: %v\n%s", err, output)
	}
	return terraform(code{"main.tf": c.head["main.tf"]}, args...)
}
