package analyzer_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"tfsteady/analyzer"
)

// TestReplacements runs the archives in testdata/replacements, whose "want" has each finding with its chain.
func TestReplacements(t *testing.T) {
	eachArchive(t, "replacements", func(t *testing.T, name string) {
		base, head, want := readArchive(t, name)
		var got []string
		for _, f := range analyse(t, base, head, analyzer.Options{}).Findings {
			got = append(got, fmt.Sprintf("%s %s %s:%d %s %s", f.Level, f.Rule, f.File, f.Line, f.Address, f.Instances))
			if f.Rule != "prevent-destroy" && f.Rule != "forced-replacement" {
				continue
			}
			got = append(got, "  "+f.Message)
			for _, cause := range f.Causes {
				got = append(got, fmt.Sprintf("  %s:%d %s", cause.File, cause.Line, cause.Message))
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
		}
	})
}
