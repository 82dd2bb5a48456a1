package templates_test

import (
	"encoding/json"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"tfsteady/analyzer/finding"
	"tfsteady/templates"
)

type region struct{ StartLine, StartColumn, EndLine, EndColumn int }

type sarifResult struct {
	RuleID, Level       string
	RuleIndex           int
	PartialFingerprints map[string]string
	CodeFlows           []struct{ ThreadFlows []struct{ Locations []any } }
	Fixes               []struct {
		ArtifactChanges []struct {
			ArtifactLocation struct{ URI string }
			Replacements     []struct {
				DeletedRegion   region
				InsertedContent struct{ Text string }
			}
		}
	}
}

type sarifRun struct {
	Tool struct {
		Driver struct {
			Rules []struct {
				ID   string
				Help struct{ Markdown string }
			}
		}
	}
	Invocations []struct{ ExecutionSuccessful bool }
	Results     []sarifResult
	Properties  struct{ Complete bool }
}

func sampleRun(t *testing.T) sarifRun {
	t.Helper()
	var log struct{ Runs []sarifRun }
	if err := json.Unmarshal([]byte(findings(t, templates.Output{Format: "sarif", Head: head}, sampleReport())), &log); err != nil {
		t.Fatal(err)
	}
	return log.Runs[0]
}

func TestSARIFResults(t *testing.T) {
	run := sampleRun(t)
	for i, f := range sampleReport().Findings {
		got, level := run.Results[i], []string{"warning", "error", "note"}[i]
		if got.Level != level || got.RuleID != f.Rule || run.Tool.Driver.Rules[got.RuleIndex].ID != f.Rule || got.PartialFingerprints["tfsteady/v1"] != f.Fingerprint {
			t.Errorf("%s: got %+v", f.Rule, got)
		}
	}
	if steps := run.Results[1].CodeFlows[0].ThreadFlows[0].Locations; len(steps) != len(shift.Causes)+1 {
		t.Errorf("the flow has %d steps", len(steps))
	}
}

// The schema is OASIS's, for SARIF 2.1.0 with errata 01, less its white space.
func TestSARIFFollowsItsSchema(t *testing.T) {
	schema, err := jsonschema.NewCompiler().Compile("testdata/sarif-schema-2.1.0.json")
	if err != nil {
		t.Fatal(err)
	}
	for _, report := range []*finding.Report{sampleReport(), {}} {
		log, err := jsonschema.UnmarshalJSON(strings.NewReader(findings(t, templates.Output{Format: "sarif", Head: head}, report)))
		if err == nil {
			err = schema.Validate(log)
		}
		if err != nil {
			t.Error(err)
		}
	}
}

func TestSARIFSuitsCodeScanning(t *testing.T) {
	run := sampleRun(t)
	if !run.Invocations[0].ExecutionSuccessful || run.Properties.Complete {
		t.Error("a run that was stopped at a limit must keep its alerts, and say that it is not complete")
	}
	for i, f := range sampleReport().Findings {
		if got := run.Results[i].PartialFingerprints["primaryLocationLineHash"]; got != f.Fingerprint+":1" {
			t.Errorf("%s is matched by %q", f.Rule, got)
		}
	}
	for _, rule := range run.Tool.Driver.Rules {
		for _, link := range regexp.MustCompile(`\]\(([^)]*)\)`).FindAllStringSubmatch(rule.Help.Markdown, -1) {
			if !strings.HasPrefix(link[1], "https://") {
				t.Errorf("the help of %s links to %s", rule.ID, link[1])
			}
		}
	}
}

func TestSARIFFixesGiveTheSameFiles(t *testing.T) {
	for i, f := range []finding.Finding{absent, shift} {
		changes := sampleRun(t).Results[i].Fixes[0].ArtifactChanges
		for j, edit := range f.Fix.Edits {
			content := ""
			if file := head[edit.File]; file != nil {
				content = string(file.Data)
			}
			offset := func(line, column int) int {
				return len(strings.Join(strings.SplitAfter(content, "\n")[:line-1], "")) + column - 1
			}
			r := changes[j].Replacements[0].DeletedRegion
			got := content[:offset(r.StartLine, r.StartColumn)] + changes[j].Replacements[0].InsertedContent.Text + content[offset(r.EndLine, r.EndColumn):]
			want, _ := finding.Apply([]byte(content), []finding.Edit{edit})
			if name, _ := url.PathUnescape(changes[j].ArtifactLocation.URI); name != edit.File || got != string(want) {
				t.Errorf("%s becomes %q, want %s as %q", name, got, edit.File, want)
			}
		}
	}
}
