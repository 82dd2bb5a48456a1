package rewrite

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"tfsteady/analyzer/finding"
	"tfsteady/internal/run/overlay"
)

type files map[string]string

func folder(t *testing.T, content files) *os.Root {
	t.Helper()
	tree := fstest.MapFS{}
	for name, text := range content {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	dir := filepath.Join(t.TempDir(), "tree")
	if err := os.CopyFS(dir, tree); err != nil {
		t.Fatal(err)
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { root.Close() })
	return root
}

// read returns the plain files of a tree.
func read(tree fs.FS) files {
	found := files{}
	_ = fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, _ error) error {
		if entry.Type().IsRegular() {
			content, _ := fs.ReadFile(tree, name)
			found[name] = string(content)
		}
		return nil
	})
	return found
}

func expect(t *testing.T, root *os.Root, want files) {
	t.Helper()
	if got := read(root.FS()); !maps.Equal(got, want) {
		t.Errorf("the folder has %q, want %q", got, want)
	}
}

func fixing(id string, edits ...finding.Edit) finding.Finding {
	return finding.Finding{Fingerprint: id, Level: finding.Failure, Fix: &finding.Fix{Summary: id, Edits: edits}}
}

func line(file string, n int, text string) finding.Edit {
	return finding.Edit{File: file, Line: n, EndLine: n, Text: text}
}

// run fixes root, with judge for an analyzer.
func run(root *os.Root, judge func(files) []finding.Finding) (Result, error) {
	analyze := func(patch overlay.Patch) (*finding.Report, error) {
		return &finding.Report{Findings: judge(read(overlay.New(root.FS(), patch)))}, nil
	}
	report, _ := analyze(nil)
	return Fix(root, report, analyze)
}

// once reports the findings until anything has changed.
func once(findings ...finding.Finding) func(files) []finding.Finding {
	var start files
	return func(now files) []finding.Finding {
		if start == nil {
			start = now
		}
		if maps.Equal(start, now) {
			return findings
		}
		return nil
	}
}

// capitals wants each a and b in a.tf to be a capital, with one fix for each.
func capitals(tree files) (found []finding.Finding) {
	for i, text := range strings.SplitAfter(tree["a.tf"], "\n") {
		for _, letter := range []string{"a", "b"} {
			if strings.Contains(text, letter) {
				found = append(found, fixing(letter, line("a.tf", i+1, strings.ReplaceAll(text, letter, strings.ToUpper(letter)))))
			}
		}
	}
	return found
}

func TestOverlappingFixesTakeTurnsAndTwiceEqualsOnce(t *testing.T) {
	root := folder(t, files{"a.tf": "a b\r\nc\r\nb"})
	for _, fixes := range []int{3, 0} {
		result, err := run(root, capitals)
		if err != nil || len(result.Fixed) != fixes || len(result.Files) != min(fixes, 1) || len(result.Report.Findings) > 0 {
			t.Errorf("got %+v, %v", result, err)
		}
		expect(t, root, files{"a.tf": "A B\r\nc\r\nB"})
	}
}

func TestEqualFixesCountOnce(t *testing.T) {
	root := folder(t, files{"m/a.tf": "one\n"})
	edits := []finding.Edit{{File: "m/a.tf", Line: 2, EndLine: 1, Text: "two\n"}, {File: "m/moved.tf", Line: 1, Text: "moved\n"}}
	if result, err := run(root, once(fixing("x", edits...), fixing("y", edits...))); err != nil || len(result.Fixed) != 1 {
		t.Errorf("got %+v, %v", result, err)
	}
	expect(t, root, files{"m/a.tf": "one\ntwo\n", "m/moved.tf": "moved\n"})
}

func TestFixesThatHoldOnlyAloneAreNotCombined(t *testing.T) {
	root := folder(t, files{"a.tf": "a\nb\n"})
	_, err := run(root, func(tree files) []finding.Finding {
		switch tree["a.tf"] {
		case "a\nb\n":
			return capitals(tree)
		case "A\nB\n":
			return []finding.Finding{{Fingerprint: "clash", Level: finding.Failure}}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	expect(t, root, files{"a.tf": "A\nb\n"})
}

func TestManyRootsThatEachHideAFindingAreAllFixed(t *testing.T) {
	start, want := files{}, files{}
	for i := range 2 * maxRounds {
		name := strings.Repeat("r", i+1)
		start[name], want[name] = "a\nb\nc\n", "A\nB\nC\n"
	}
	root := folder(t, start)
	_, err := run(root, func(tree files) (found []finding.Finding) {
		for name, text := range tree {
			for i, letter := range []string{"a", "b", "c"} {
				if strings.Contains(text, letter) && (letter != "c" || !strings.ContainsAny(text, "ab")) {
					f := fixing(name+letter, line(name, i+1, strings.ToUpper(letter)+"\n"))
					f.Root, f.Environments = name, []finding.Environment{{Root: name}}
					found = append(found, f)
				}
			}
		}
		return found
	})
	if err != nil {
		t.Fatal(err)
	}
	expect(t, root, want)
}

func TestEndlessFixesEnd(t *testing.T) {
	root := folder(t, files{"a.tf": ""})
	result, err := run(root, func(files) []finding.Finding {
		return []finding.Finding{fixing("x", finding.Edit{File: "a.tf", Line: 1, Text: "x\n"})}
	})
	if err != nil || len(result.Fixed) != maxRounds || len(result.Report.Findings) != 1 {
		t.Errorf("got %d fixes, %v", len(result.Fixed), err)
	}
}

func TestNothingIsWrittenThatWasNotAnalysed(t *testing.T) {
	for name, analyze := range map[string]Analyze{
		"interrupted": func(overlay.Patch) (*finding.Report, error) { return nil, errors.New("interrupted") },
		"blocked": func(overlay.Patch) (*finding.Report, error) {
			return &finding.Report{Skipped: []finding.Skip{{Blocking: true}}}, nil
		},
	} {
		t.Run(name, func(t *testing.T) {
			start := files{"a.tf": "a\nb\n"}
			root := folder(t, start)
			if result, _ := Fix(root, &finding.Report{Findings: capitals(start)}, analyze); len(result.Fixed) > 0 {
				t.Errorf("got %+v", result)
			}
			expect(t, root, start)
		})
	}
}

func TestModeAndLinksAreKept(t *testing.T) {
	root := folder(t, files{"shared/a.tf": "a\n"})
	if err := errors.Join(root.Chmod("shared/a.tf", 0o640), root.Symlink("shared/a.tf", "link.tf")); err != nil {
		t.Fatal(err)
	}
	if _, err := run(root, once(fixing("x", line("link.tf", 1, "A\n")), fixing("y", line("shared/a.tf", 1, "A\n")))); err != nil {
		t.Fatal(err)
	}
	expect(t, root, files{"shared/a.tf": "A\n"})
	if info, err := root.Stat("link.tf"); err != nil || info.Mode() != 0o640 {
		t.Errorf("got %v, %v", info, err)
	}
}

func TestNoWriteLeavesTheCode(t *testing.T) {
	start := files{"a.tf": "a\n", ".terraform/modules/m/main.tf": "a\n"}
	root := folder(t, start)
	outside := filepath.Join(filepath.Dir(root.Name()), "outside.tf")
	if err := errors.Join(os.WriteFile(outside, []byte("a\n"), 0o644), root.Symlink("../outside.tf", "out.tf"), root.Symlink("..", "up")); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"../outside.tf", outside, "out.tf", "up/outside.tf", "up/new.tf", ".terraform/modules/m/main.tf"} {
		if _, err := run(root, once(fixing("x", line("a.tf", 1, "A\n"), line(name, 1, "A\n")))); err == nil {
			t.Errorf("%s was accepted", name)
		}
	}
	expect(t, root, start)
	if content, _ := os.ReadFile(outside); string(content) != "a\n" {
		t.Errorf("the file outside has %q", content)
	}
}

func TestEditMadeMeanwhileIsKept(t *testing.T) {
	root := folder(t, files{"a.tf": "a\n", "b.tf": "b\n"})
	report := &finding.Report{Findings: []finding.Finding{fixing("x", line("a.tf", 1, "A\n"), line("b.tf", 1, "B\n"))}}
	_, err := Fix(root, report, func(overlay.Patch) (*finding.Report, error) {
		return &finding.Report{}, root.WriteFile("b.tf", []byte("typed\n"), 0o644)
	})
	if err == nil || !strings.Contains(err.Error(), "b.tf") {
		t.Errorf("got %v", err)
	}
	expect(t, root, files{"a.tf": "a\n", "b.tf": "typed\n"})
}

func TestFailedReplacementIsUndone(t *testing.T) {
	start := files{"a.tf": "a\n", "c.tf": "c\n"}
	root := folder(t, start)
	d, err := newDraft(root.FS()).apply([]finding.Finding{fixing("x", line("a.tf", 1, "A\n"), finding.Edit{File: "b.tf", Line: 1, Text: "B\n"}, line("c.tf", 1, "C\n"))})
	if err != nil {
		t.Fatal(err)
	}
	staged := map[string]string{"c.tf": "vanished"}
	for _, name := range []string{"a.tf", "b.tf"} {
		if staged[name], err = stage(root, name, d.files[name].Content); err != nil {
			t.Fatal(err)
		}
	}
	if err := (writer{root, d}).replace(staged); err == nil {
		t.Error("no error")
	}
	expect(t, root, start)
}

func TestDraftFixesAnyTreeInMemory(t *testing.T) {
	tree := fstest.MapFS{"a.tf": {Data: []byte("a b\n")}}
	_, patch, err := Draft(tree, &finding.Report{Findings: capitals(read(tree))}, func(patch overlay.Patch) (*finding.Report, error) {
		return &finding.Report{Findings: capitals(read(overlay.New(tree, patch)))}, nil
	})
	if err != nil || len(patch) != 1 || string(patch["a.tf"].Content) != "A B\n" || read(tree)["a.tf"] != "a b\n" {
		t.Errorf("got %v, %v", patch, err)
	}
}
