package analyzer_test

import (
	"errors"
	"io/fs"
	"testing"
	"testing/fstest"

	"tfsteady/analyzer"
)

func FuzzAnalyze(f *testing.F) {
	for _, c := range labelledCases(f) {
		var base []byte
		if c.base != nil {
			base, _ = fs.ReadFile(c.base, "main.tf")
		}
		if head, err := fs.ReadFile(c.head, "main.tf"); err == nil {
			f.Add(base, head)
		}
	}
	f.Fuzz(func(t *testing.T, base, head []byte) {
		report, err := analyzer.Analyze(t.Context(), fstest.MapFS{"main.tf": {Data: base}}, fstest.MapFS{"main.tf": {Data: head}}, analyzer.Options{})
		if errors.Is(err, analyzer.ErrNoTerraform) {
			return
		} else if err != nil {
			t.Fatal(err)
		}
		for _, found := range report.Findings {
			if found.File != "main.tf" || found.Line < 1 || found.EndLine < found.Line || found.Message == "" {
				t.Errorf("malformed finding %+v", found)
			}
		}
	})
}
