package callers

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"tfsteady/analyzer"
	"tfsteady/analyzer/finding"
	"tfsteady/internal/run/isolate"
	"tfsteady/internal/run/modules"
)

func TestMain(m *testing.M) {
	isolate.RunIfChild()
	os.Exit(m.Run())
}

const counted = `variable "names" {
  type = list(string)
}

resource "terraform_data" "queue" {
  count            = length(var.names)
  triggers_replace = var.names[count.index]
}

output "queues" {
  value = terraform_data.queue
}
`

var (
	sorted  = edited("= var.names[", "= sort(var.names)[")
	renamed = edited(`"queue"`, `"inbox"`, ".queue", ".inbox")
	keyed   = edited("count            = length(", "for_each         = toset(", "var.names[count.index]", "each.key")
)

func edited(oldAndNew ...string) string { return strings.NewReplacer(oldAndNew...).Replace(counted) }

// tree takes the text of main.tf, and then more names and contents in turn.
func tree(main string, more ...string) fstest.MapFS {
	files := fstest.MapFS{"main.tf": {Data: []byte(main)}}
	for file := range slices.Chunk(more, 2) {
		files[file[0]] = &fstest.MapFile{Data: []byte(file[1])}
	}
	return files
}

func call(name, ref, names string) string {
	return fmt.Sprintf("module %q {\n  source = \"github.com/acme/queues?ref=%s\"\n  names  = %s\n}\n", name, ref, names)
}

const backend = "terraform {\n  backend \"local\" {}\n}\n"

func change(base, head fstest.MapFS) Change {
	return Change{
		Base: base, Head: head, Branch: "main", DefaultBranch: "main",
		IsNamedBy: func(_ context.Context, source modules.Source) bool { return source.Path == "acme/queues" },
	}
}

// judge names the callers a, b and so on.
func judge(t *testing.T, c Change, roots ...string) *finding.Report {
	t.Helper()
	own, err := analyzer.Analyze(t.Context(), c.Base, c.Head, c.Options)
	if err != nil {
		t.Fatal(err)
	}
	var repositories []Repository
	for i, root := range roots {
		repositories = append(repositories, Repository{Name: string(rune('a' + i)), Files: tree(backend + root)})
	}
	report, err := c.Judge(t.Context(), own, repositories)
	if err != nil {
		t.Fatal(err)
	}
	report.Findings = slices.DeleteFunc(report.Findings, func(f finding.Finding) bool { return f.Level == finding.Notice })
	return report
}

func describe(report *finding.Report) string {
	var all []string
	for _, f := range report.Findings {
		text := fmt.Sprintf("%s %s %s:%d", f.Level, f.Rule, f.File, f.Line)
		for _, hit := range f.Callers {
			text += fmt.Sprintf(" %s@%s", hit.Repository, hit.Version)
			if hit.Moves != "" {
				text += "+moves"
			}
		}
		if f.Fix != nil {
			text += " fix"
		}
		all = append(all, text)
	}
	return strings.Join(all, "; ")
}

func TestJudge(t *testing.T) {
	shifts, stays := call("m", "main", `["b", "a"]`), call("m", "main", `["a", "b"]`)
	off := []string{".tfsteady.hcl", "rule \"index-shift\" {\n  enabled = false\n}\n"}
	fromFile := counted + "locals {\n  ids = jsondecode(file(\"${path.module}/ids.json\"))\n}\n"
	withDefault := strings.NewReplacer("list(string)", "list(string)\n  default = [\"a\", \"b\"]").Replace
	for name, c := range map[string]struct {
		base, head fstest.MapFS
		callers    []string
		want       string
	}{
		"only the harmed are named":  {tree(counted), tree(sorted), []string{stays, shifts, ""}, "failure index-shift main.tf:7 b@main"},
		"a pinned caller is warned":  {tree(counted), tree(sorted), []string{call("m", "v1", `["b", "a"]`)}, "warning index-shift main.tf:7 a@v1"},
		"each pin has its own level": {tree(counted), tree(sorted), []string{stays + call("old", "v1", `["b", "a"]`)}, "warning index-shift main.tf:7 a@v1"},
		"CRLF":                       {tree(strings.ReplaceAll(counted, "\n", "\r\n")), tree(strings.ReplaceAll(sorted, "\n", "\r\n")), []string{shifts}, "failure index-shift main.tf:7 a@main"},
		"a comment alone":            {tree(counted), tree("# Queues.\n" + counted), []string{shifts}, ""},
		"the module can hold a move": {tree(counted), tree(renamed), []string{shifts, stays}, "failure address-change main.tf:6 a@main b@main fix"},
		"a move that only the callers show": {
			tree(counted), tree(strings.NewReplacer("length(var.names)", "length(distinct(var.names))", "var.names[count.index]", "lower(var.names[count.index])").Replace(renamed)),
			[]string{shifts, stays}, "failure address-change main.tf:6 a@main b@main fix",
		},
		"moves depend on the callers": {tree(counted), tree(keyed), []string{shifts, stays}, "failure address-change main.tf:6 a@main+moves b@main+moves"},
		"moves that suit only the default": {
			tree(withDefault(counted)), tree(withDefault(keyed)), []string{shifts}, "failure address-change main.tf:7 a@main+moves",
		},
		"an error on a first apply of the caller": {
			tree(counted), tree(edited("value = terraform_data.queue", "value = terraform_data.queue[*].id")),
			[]string{stays + "resource \"terraform_data\" \"alarm\" {\n  for_each = { for q in module.m.queues : try(q.triggers_replace, q) => 1 }\n}\n"},
			"warning unknown-keys main.tf:11 a@main",
		},
		"an error behind a file of the module": {
			tree(fromFile, "ids.json", "[1]"), tree(strings.Replace(fromFile, "= var.names[count.index]", "= local.ids[count.index]", 1), "ids.json", "[1]"),
			[]string{stays}, "failure bad-item main.tf:7 a@main",
		},
		"an ignore comment in the module": {
			tree(counted), tree(strings.Replace(sorted, "resource", "# tfsteady:ignore index-shift a major release\nresource", 1)), []string{shifts}, "",
		},
		"a rule that the base switches off": {tree(counted, off...), tree(sorted, off...), []string{shifts}, ""},
		"a change cannot excuse itself":     {tree(counted), tree(sorted, off...), []string{shifts}, "failure index-shift main.tf:7 a@main"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if report := judge(t, change(c.base, c.head), c.callers...); describe(report) != c.want || !report.Complete() {
				t.Errorf("got %q, want %q; skipped: %+v", describe(report), c.want, report.Skipped)
			}
		})
	}
}

func TestFingerprintOutlastsAChangeOfCallers(t *testing.T) {
	one := judge(t, change(tree(counted), tree(sorted)), call("m", "main", `["b", "a"]`))
	other := judge(t, change(tree(counted), tree("\n"+sorted)), "", call("mail", "v1", `["z", "y"]`))
	if one.Findings[0].Fingerprint != other.Findings[0].Fingerprint {
		t.Errorf("%+v and %+v", one.Findings, other.Findings)
	}
}

func TestCallerThatIsNotCheckedIsNoPass(t *testing.T) {
	late, gone := change(tree(counted), tree(sorted)), change(tree(counted, "sub/main.tf", counted), tree(counted))
	late.Deadline = time.Now()
	root := strings.Replace(call("m", "main", `["b", "a"]`), "?ref", "//sub?ref", 1)
	for name, c := range map[string]Change{"out of time": late, "its folder is deleted": gone} {
		if report := judge(t, c, root); report.Complete() || len(report.Callers) != 1 || report.Callers[0].NotChecked == "" {
			t.Errorf("%s: %+v", name, report)
		}
	}
}

func TestOnlyACallerThatFollowsTheBranchCanBeBroken(t *testing.T) {
	for _, head := range []string{counted + "variable \"region\" {}\n", edited("list(string)", "list(number)")} {
		for ref, fails := range map[string]bool{"main": true, "v1": false} {
			if report := judge(t, change(tree(counted), tree(head)), call("m", ref, `["a"]`)); report.Fails(finding.Failure) != fails || report.Complete() {
				t.Errorf("at %s: %+v", ref, report)
			}
		}
	}
}

// releases has the module's code by ref.
type releases map[string]string

func (r releases) Module(_ context.Context, written, version string) (analyzer.RemoteModule, error) {
	source, _ := modules.Parse(written, version)
	return analyzer.RemoteModule{Package: tree(r[source.Version]), Dir: ".", ID: source.Version, Pinned: true}, nil
}

func TestCallerIsOfferedTheSameMovesWhenItUpgrades(t *testing.T) {
	before, after := call("m", "v1", `["b", "a"]`), call("m", "v2", `["b", "a"]`)
	promised := judge(t, change(tree(counted), tree(keyed)), before).Findings[0].Callers[0].Moves
	upgrade, err := analyzer.Analyze(t.Context(), tree(backend+before), tree(backend+after), analyzer.Options{Modules: releases{"v1": counted, "v2": keyed}})
	if err != nil || len(upgrade.Findings) != 1 || upgrade.Findings[0].Fix == nil {
		t.Fatalf("%+v, %v", upgrade, err)
	}
	fixed, _ := finding.Apply([]byte(backend+after), upgrade.Findings[0].Fix.Edits)
	if !strings.Contains(promised, `to   = module.m.terraform_data.queue["b"]`) || !strings.Contains(string(fixed), promised) {
		t.Errorf("promised:\n%s\noffered:\n%s", promised, fixed)
	}
}
