package templates_test

import (
	"strings"
	"testing"

	"tfsteady/analyzer/finding"
	"tfsteady/templates"
)

func TestCallersValuesStayText(t *testing.T) {
	const value = "a|b @all <b>\n```\n\x1b[2J"
	f := finding.Finding{Rule: finding.AddressChange, Level: finding.Failure, File: "main.tf", Line: 1, Callers: []finding.Hit{{
		Repository: value, Version: value, Address: value, Instances: []string{value}, MovesFile: value, Moves: "moved {\n  to = ```\x1b\n}\n",
		Environments: []finding.Environment{{Root: value, Name: value, Workspace: value}},
	}}}
	losses := []finding.Loss{{Environment: f.Callers[0].Environments[0], Address: value, Action: "replaced", Cause: "it is " + value}}
	report := &finding.Report{Findings: []finding.Finding{f}, Callers: []finding.Caller{{Repository: value, Version: value, NotChecked: value, OtherLosses: losses}}}
	texts := []string{templates.PullRequest{}.Comment(f, templates.Placement{}), written(t, "summary", report), written(t, "text", report)}
	for i, text := range texts {
		if strings.Contains(text, "\x1b") || strings.Contains(text, "<b>\n") || !strings.Contains(text, "@all") {
			t.Errorf("a value broke out of its line:\n%s", text)
		}
		for line := range strings.Lines(text) {
			if i < 2 && strings.HasPrefix(line, "|") && (strings.Contains(line, "a|b") || strings.Contains(line, " @all ") && !strings.Contains(line, "`")) {
				t.Errorf("a value broke out of its cell: %s", line)
			}
		}
	}
}

func TestReviewBodyQuotesNothingOfACaller(t *testing.T) {
	f := finding.Finding{
		Rule: finding.IndexShift, Level: finding.Failure, File: "main.tf", Line: 1,
		Message: "In acme/payroll, wages moves.", Callers: []finding.Hit{{Repository: "acme/payroll"}},
	}
	body := templates.PullRequest{}.ReviewBody(nil, []finding.Finding{f})
	if strings.Contains(body, "payroll") || !strings.Contains(body, "`index-shift` hits a caller") {
		t.Error(body)
	}
}
