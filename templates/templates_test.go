package templates_test

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"tfsteady/analyzer/finding"
	"tfsteady/templates"
)

var update = flag.Bool("update", false, "rewrite the files in testdata")

func findings(t *testing.T, output templates.Output, report *finding.Report) string {
	t.Helper()
	var out strings.Builder
	if err := output.Findings(&out, report); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func instances(t *testing.T, format string, report *finding.Report) string {
	t.Helper()
	var out strings.Builder
	if err := (templates.Output{Format: format}).Instances(&out, report); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func titled(title, text string) string { return title + "\n\n" + text }

func TestGolden(t *testing.T) {
	report := sampleReport()
	comment := pull.Comment(shift, templates.Placement{CanAccept: true})
	for name, got := range map[string]string{
		"check.txt":      findings(t, templates.Output{Format: "text", Head: head, Dir: "infra"}, report),
		"workflow.txt":   findings(t, templates.Output{Format: "github", Head: head, Dir: "infra"}, report),
		"check.md":       findings(t, templates.Output{Format: "markdown", Head: head}, &finding.Report{Findings: report.Findings}),
		"instances.txt":  instances(t, "text", report),
		"annotation.txt": titled(templates.Annotation(shift)),
		"diff.md":        comment,
		"suggestion.md":  pull.Comment(absent, templates.Placement{Suggestion: &absent.Fix.Edits[0].Text}),
		"review.md":      pull.ReviewBody(report.Findings[:2], report.Findings[2:]),
		"fixed.md":       templates.Fixed("<!-- marker -->\n"+templates.Accepted(comment, "ada"), commit),
		"summary.md":     titled(pull.Summary(report, []templates.Acceptance{{Finding: shift, By: "ada"}}, "The branch has moved on.")),
	} {
		file, got := filepath.Join("testdata", name), strings.TrimSpace(got)+"\n"
		if *update {
			if err := os.WriteFile(file, []byte(got), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if want, _ := os.ReadFile(file); string(want) != got {
			t.Errorf("%s differs; if that is meant, run the test with -update\n%s", name, udiff.Unified("want", "got", string(want), got))
		}
	}
}

func TestVerdicts(t *testing.T) {
	elsewhere := absent
	elsewhere.Line++
	analysed, blocked := finding.Coverage{Roots: 1}, []finding.Skip{{Reason: "syntax", Blocking: true}}
	unread := []finding.Skip{{Reason: "module.net is not analysed: the registry answered 503", Unchecked: true}}
	destroying := []finding.Plan{{Destroyed: []string{"a.b"}}, {Destroyed: []string{"a.b"}}}
	for _, c := range []struct {
		report         finding.Report
		title, summary string
	}{
		{finding.Report{}, "No Terraform is affected", "passes"},
		{finding.Report{Coverage: analysed}, "No findings", "passes"},
		{finding.Report{Coverage: analysed, Plans: []finding.Plan{{}}}, "No findings; 0 destroyed, 0 replaced", "passes"},
		{finding.Report{Coverage: analysed, Plans: destroying}, "2 destroyed, 0 replaced; no findings", "passes"},
		{finding.Report{Skipped: unread}, "Partly checked (module.net is not analysed): no findings in the rest", "is partial"},
		{finding.Report{Skipped: unread, FailOnIncomplete: true}, "Partly checked (module.net is not analysed): no findings in the rest", "fails"},
		{finding.Report{Skipped: unread, Findings: []finding.Finding{shift}}, "1 failure, not fully analysed", "fails"},
		{finding.Report{Skipped: blocked}, "Not fully analysed", "fails"},
		{finding.Report{Skipped: blocked, FailOn: finding.Never}, "Not fully analysed", "is advisory"},
		{finding.Report{Findings: []finding.Finding{absent, elsewhere}}, "2 warnings", "passes"},
		{finding.Report{Findings: []finding.Finding{absent}, FailOn: finding.Warning}, "1 warning", "fails"},
	} {
		if title, summary := pull.Summary(&c.report, nil); title != c.title || !strings.Contains(summary, "The check "+c.summary) {
			t.Errorf("got %q and %q, want %q and %q", title, summary, c.title, c.summary)
		}
	}
}

func TestRootPastALimitIsNotSaidToHaveNoBlocks(t *testing.T) {
	report := &finding.Report{Coverage: finding.Coverage{Roots: 1}, Skipped: []finding.Skip{{Reason: "past a limit", Blocking: true}}}
	if text := findings(t, templates.Output{Format: "text"}, report); strings.Contains(text, "no count or for_each") {
		t.Errorf("got %s", text)
	}
}

func TestManyLikeSkipsAreFolded(t *testing.T) {
	report := &finding.Report{Skipped: []finding.Skip{{Reason: "a template is missing"}}}
	for _, name := range strings.Split("abcdefghij", "") {
		report.Skipped = append(report.Skipped, finding.Skip{Reason: "module." + name + ": it is not downloaded"})
	}
	text := findings(t, templates.Output{Format: "text"}, report)
	if !strings.Contains(text, "a template") || strings.Count(text, "not downloaded") != 3 || !strings.Contains(text, "7 more for the same reason") {
		t.Errorf("got %s", text)
	}
	if _, summary := pull.Summary(report, nil); !strings.Contains(summary, "<summary>11 parts") || !strings.Contains(summary, "module.j") {
		t.Errorf("got %s", summary)
	}
}

func TestColorOnlyAddsEscapes(t *testing.T) {
	colored := findings(t, templates.Output{Format: "text", Head: head, Color: true}, sampleReport())
	stripped := regexp.MustCompile("\x1b\\[[0-9;]+m").ReplaceAllString(colored, "")
	if want := findings(t, templates.Output{Format: "text", Head: head}, sampleReport()); stripped != want || colored == want {
		t.Errorf("got %q", colored)
	}
}

func TestJSONHasNoNullLists(t *testing.T) {
	bare := &finding.Report{
		Findings: []finding.Finding{{}, {Environments: []finding.Environment{{}}}},
		Plans:    []finding.Plan{{}},
	}
	for _, report := range []*finding.Report{{}, bare} {
		for _, got := range []string{findings(t, templates.Output{Format: "json"}, report), instances(t, "json", report)} {
			if strings.Contains(got, "null") || !json.Valid([]byte(got)) {
				t.Errorf("got %s", got)
			}
		}
	}
	if bare.Findings[1].Environments[0].VarFiles != nil {
		t.Error("the report was changed")
	}
}

func TestEveryFormatSaysFirstHowManyInstancesGo(t *testing.T) {
	report := &finding.Report{Coverage: finding.Coverage{Roots: 1}, Plans: []finding.Plan{{Destroyed: make([]string, 351)}}}
	for format, lines := range map[string]int{"text": 1, "github": 1, "markdown": 1, "json": 3} {
		written := strings.SplitN(findings(t, templates.Output{Format: format}, report), "\n", lines+1)
		if start := strings.Join(written[:lines], "\n"); !strings.Contains(start, "351") {
			t.Errorf("%s begins with %q", format, start)
		}
	}
	if sarif := findings(t, templates.Output{Format: "sarif"}, report); !strings.Contains(sarif, "destroys 351 instances") {
		t.Error("SARIF does not say what goes")
	}
}
