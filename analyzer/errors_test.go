package analyzer_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"tfsteady/analyzer"
)

// TestErrorsAreExplained runs the archives in testdata/errors, whose "want" has each error as a reviewer reads it.
func TestErrorsAreExplained(t *testing.T) {
	eachArchive(t, "errors", func(t *testing.T, name string) {
		base, head, want := readArchive(t, name)
		report := analyse(t, base, head, analyzer.Options{})
		var got []string
		for _, f := range report.Findings {
			got = append(got, fmt.Sprintf("%s %s %s:%d", f.Level, f.Rule, f.File, f.Line), "  "+f.Message)
			for _, cause := range f.Causes {
				got = append(got, fmt.Sprintf("  %s:%d %s", cause.File, cause.Line, cause.Message))
			}
		}
		for _, skip := range report.Skipped {
			got = append(got, fmt.Sprintf("skip %s:%d blocking=%t", skip.File, skip.Line, skip.Blocking), "  "+skip.Reason)
		}
		if !slices.Equal(got, want) {
			t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
		}
		if strings.Contains(fmt.Sprint(report.Findings, report.Skipped), "SECRET") {
			t.Error("a secret is shown")
		}
	})
}
