package templates_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"tfsteady/analyzer/finding"
	"tfsteady/templates"
)

func written(t *testing.T, format string, report *finding.Report) string {
	t.Helper()
	if format == "summary" {
		title, summary := templates.PullRequest{Head: fstest.MapFS{}}.Summary(report, nil)
		return title + "\n" + summary
	}
	var out strings.Builder
	if err := (templates.Output{Format: format, Head: fstest.MapFS{}}).Findings(&out, report); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestOneCauseIsOneEntry(t *testing.T) {
	at := func(line, causeLine int) finding.Finding {
		return finding.Finding{
			Rule: finding.MissingIndex, Level: finding.Failure, Message: "It fails.", File: "main.tf", Line: line, EndLine: line,
			Causes: []finding.Cause{{File: "main.tf", Line: causeLine, Message: "it has count"}},
		}
	}
	milder, ofAnotherRule := at(11, 1), at(11, 1)
	milder.Level, ofAnotherRule.Rule = finding.Warning, finding.AbsentInstance
	for name, c := range map[string]struct {
		second finding.Finding
		tally  string
	}{
		"the same origin": {at(11, 1), "1 failure"},
		"the same line":   {at(10, 2), "1 failure"},
		"neither":         {at(11, 2), "2 failures"},
		"another rule":    {ofAnotherRule, "2 failures"},
		"another level":   {milder, "1 failure, 1 warning"},
	} {
		for format, entry := range map[string]string{"text": "failure[", "markdown": "### ❌", "summary": "| ❌ |"} {
			text := written(t, format, &finding.Report{Findings: []finding.Finding{at(10, 1), c.second}})
			if !strings.Contains(text, c.tally) || strings.Count(text, entry) != int(c.tally[0]-'0') || c.second.Line == 11 && !strings.Contains(text, "main.tf:11") {
				t.Errorf("%s, as %s:\n%s", name, format, text)
			}
		}
	}
}

func TestEnvironmentIsListedOnce(t *testing.T) {
	f := finding.Finding{Rule: finding.UnknownKeys, Level: finding.Failure, File: "main.tf", Line: 1, EndLine: 1}
	for _, workspace := range []string{"live", "default", "live"} {
		f.Environments = append(f.Environments, finding.Environment{Root: "network", Name: "default", Workspace: workspace})
	}
	for format, want := range map[string]string{"text": "network, in workspaces live, default\n", "markdown": "`network`, in workspaces `live`, `default`\n"} {
		if text := written(t, format, &finding.Report{Findings: []finding.Finding{f}}); !strings.Contains(text, want) || strings.Count(text, "network") != 1 {
			t.Errorf("%s:\n%s", format, text)
		}
	}
}

func TestOldCommentThatHidesAFindingIsNamed(t *testing.T) {
	for _, isOld := range []bool{true, false} {
		ignored := finding.Ignored{Rule: finding.IndexShift, Address: "a.b", File: "main.tf", Line: 9, CommentFile: "shared/main.tf", CommentLine: 3, PredatesChange: isOld}
		for _, format := range []string{"text", "markdown", "summary"} {
			text := written(t, format, &finding.Report{Ignored: []finding.Ignored{ignored}})
			if strings.Contains(text, "not part of this change") != isOld || strings.Contains(text, "shared/main.tf:3") != isOld {
				t.Errorf("%s:\n%s", format, text)
			}
		}
	}
}

func TestUntriedFixesAreCounted(t *testing.T) {
	for _, format := range []string{"text", "markdown", "summary"} {
		if text := written(t, format, &finding.Report{UntriedFixes: 3}); !strings.Contains(text, "No fix was tried for 3 findings") {
			t.Errorf("%s:\n%s", format, text)
		}
	}
}
