package analyzer_test

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"tfsteady/analyzer"
	"tfsteady/analyzer/finding"
)

type label struct {
	Rule, Address, File string
	Level               finding.Level
	Line                int
}

func (l label) matches(f finding.Finding) bool {
	if l.Rule != f.Rule || l.Level != f.Level {
		return false
	}
	return l.Address == f.Address || l.File == f.File && f.Line <= l.Line && l.Line <= f.EndLine
}

type labelled struct {
	Name       string
	Expect     []label
	Fix        bool
	base, head fs.FS
}

func labelledCases(t testing.TB) []labelled {
	specs, err := filepath.Glob("testdata/cases/*/case.json")
	if err != nil || len(specs) == 0 {
		t.Fatal("no cases", err)
	}
	var cases []labelled
	for _, spec := range specs {
		dir := filepath.Dir(spec)
		c := labelled{Name: filepath.Base(dir), head: os.DirFS(filepath.Join(dir, "head"))}
		content, err := os.ReadFile(spec)
		if err == nil {
			err = json.Unmarshal(content, &c)
		}
		if err != nil {
			t.Fatal(err)
		}
		if _, err := os.Stat(filepath.Join(dir, "base")); err == nil {
			c.base = os.DirFS(filepath.Join(dir, "base"))
		}
		cases = append(cases, c)
	}
	return cases
}

func analyse(t testing.TB, base, head fs.FS, options analyzer.Options) *finding.Report {
	t.Helper()
	report, err := analyzer.Analyze(t.Context(), base, head, options)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func TestLabelledCases(t *testing.T) {
	for _, c := range labelledCases(t) {
		t.Run(c.Name, func(t *testing.T) {
			found := analyse(t, c.base, c.head, analyzer.Options{}).Findings
			for _, want := range c.Expect {
				if !slices.ContainsFunc(found, want.matches) {
					t.Errorf("missed %+v", want)
				}
			}
			for _, f := range found {
				if f.Level != finding.Notice && !slices.ContainsFunc(c.Expect, func(l label) bool { return l.matches(f) }) {
					t.Errorf("false alarm at %s:%d: %s", f.File, f.Line, f.Message)
				}
			}
			if c.Fix && !slices.ContainsFunc(found, func(f finding.Finding) bool { return f.Fix != nil }) {
				t.Error("no fix is offered")
			}
		})
	}
}

// resaved returns a tree with its Terraform files changed as an editor might.
func resaved(t *testing.T, files fs.FS, save func([]byte) []byte) fs.FS {
	if files == nil {
		return nil
	}
	out := fstest.MapFS{}
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(files, name)
		if strings.HasSuffix(name, ".tf") || strings.HasSuffix(name, ".tfvars") {
			content = save(bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n")))
		}
		out[name] = &fstest.MapFile{Data: content}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return out
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	windows := func(content []byte) []byte {
		content = bytes.ReplaceAll(bytes.TrimRight(content, "\n"), []byte("\n  "), []byte("\n\t"))
		return append([]byte("\uFEFF"), bytes.ReplaceAll(content, []byte("\n"), []byte("\r\n"))...)
	}
	verdict := func(report *finding.Report) (all []any) {
		for _, f := range report.Findings {
			all = append(all, f.Rule, f.Level, f.File, f.Line, f.EndLine, f.Message, f.Fingerprint, f.Fix != nil)
		}
		return all
	}
	for _, c := range labelledCases(t) {
		clean := analyse(t, c.base, c.head, analyzer.Options{})
		saved := analyse(t, resaved(t, c.base, windows), resaved(t, c.head, windows), analyzer.Options{})
		if !reflect.DeepEqual(verdict(clean), verdict(saved)) {
			t.Errorf("%s:\nclean %v\nsaved %v", c.Name, verdict(clean), verdict(saved))
		}
	}
}

func TestFingerprintsSurviveMovedLines(t *testing.T) {
	pushDown := func(content []byte) []byte { return append([]byte("# A header.\n\n"), content...) }
	for _, c := range labelledCases(t) {
		before := analyse(t, c.base, c.head, analyzer.Options{}).Findings
		after := analyse(t, c.base, resaved(t, c.head, pushDown), analyzer.Options{}).Findings
		if !slices.EqualFunc(before, after, func(a, b finding.Finding) bool { return a.Fingerprint == b.Fingerprint }) {
			t.Errorf("%s: the fingerprints changed", c.Name)
		}
	}
}

func TestAnyNumberOfThreadsGivesOneReport(t *testing.T) {
	everyCase := os.DirFS("testdata/cases")
	one := analyse(t, nil, everyCase, analyzer.Options{Threads: 1})
	many := analyse(t, nil, everyCase, analyzer.Options{Threads: 8})
	if len(one.Findings) == 0 || !reflect.DeepEqual(one, many) {
		t.Errorf("the reports differ, with %d and %d findings", len(one.Findings), len(many.Findings))
	}
}
