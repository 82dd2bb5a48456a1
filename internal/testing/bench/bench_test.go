//go:build unix

package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"tfsteady/internal/testing/testenv"
)

// The command runs itself for the floor.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == "floor" {
		main()
		return
	}
	m.Run()
}

func written(t *testing.T, f files) string {
	t.Helper()
	dir := t.TempDir()
	if err := f.write(dir); err != nil {
		t.Fatal(err)
	}
	return dir
}

func output(t *testing.T, program string, args ...string) string {
	t.Helper()
	_, out, err := execute(exec.Command(program, args...))
	if err != nil {
		t.Fatal(err)
	}
	return string(out)
}

func table(t *testing.T, args ...string) string {
	t.Helper()
	var out strings.Builder
	if err := run(args, &out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestFloorReadsOnlyTerraformFiles(t *testing.T) {
	dir := written(t, files{"a.tf": "a = 1\n", "m/broken.tf": "{\n\n", "a.tfvars": "\n", ".terraform/modules/b.tf": "\n"})
	if got := table(t, "floor", dir); got != "3" {
		t.Errorf("%s lines, want 3", got)
	}
}

func TestPeakIncludesChildren(t *testing.T) {
	const block = 128 << 20
	// The exit keeps the shell from replacing itself with dd.
	cost, _, err := execute(exec.Command("sh", "-c", "dd if=/dev/zero of=/dev/null bs=134217728 count=1; exit"))
	if err != nil || cost.peak < block || cost.peak > 2*block {
		t.Errorf("peak %d, %v", cost.peak, err)
	}
}

func TestFailedCommandGivesNoFigure(t *testing.T) {
	b := bench{runs: 1}
	for want, args := range map[string][]string{
		"the cause":    {"sh", "-c", "echo the cause >&2; exit 2"},
		"no such file": {filepath.Join(t.TempDir(), "absent")},
	} {
		if err := b.measure(&subject{args: args}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: %v", args, err)
		}
	}
}

func TestCheckThatHitALimitIsMarked(t *testing.T) {
	check := subject{output: []byte(`{"skipped": [{"reason": "time", "blocking": true}]}`)}
	if work, err := check.work(); err != nil || !strings.Contains(work, "cut short") {
		t.Errorf("%q, %v", work, err)
	}
}

func TestChangeEditsOneRootOfACopy(t *testing.T) {
	dir := written(t, files{"small/a.tf": backend, "middle/a.tf": backend + "\n", "large/a.tf": backend + "\n\n", "module/a.tf": ""})
	if err := git(dir, []string{"init"}); err != nil {
		t.Fatal(err)
	}
	before := output(t, "git", "-C", dir, "status", "--porcelain", "-uall")

	clone := filepath.Join(t.TempDir(), "clone")
	if _, err := commitChange(dir, clone, ""); err != nil {
		t.Fatal(err)
	}
	if got := output(t, "git", "-C", clone, "diff", "--name-status", "HEAD~1"); got != "A\tmiddle/tfsteady_bench.tf\n" {
		t.Errorf("the change is:\n%s", got)
	}
	if after := output(t, "git", "-C", dir, "status", "--porcelain", "-uall"); after != before {
		t.Errorf("the original changed:\n%s", after)
	}
}

// committed returns a repository with one commit for each set of files.
func committed(t *testing.T, revisions ...files) string {
	t.Helper()
	testenv.Need(t, "git")
	clone := t.TempDir()
	err := git(clone, []string{"init"})
	for _, revision := range revisions {
		err = errors.Join(err, git(clone, []string{"rm", "-r", "--ignore-unmatch", "."}), revision.write(clone),
			git(clone, []string{"add", "."}, []string{"commit", "--message=Change"}))
	}
	if err != nil {
		t.Fatal(err)
	}
	return clone
}

func TestExportHoldsOnlyOneCommit(t *testing.T) {
	first, second := files{"a/b/c.tf": "1", "same.tf": "s", "edited.tf": "1"}, files{"a": "file", "same.tf": "s", "edited.tf": "22"}
	folder := export{clone: committed(t, first, second), dir: t.TempDir()}
	for i, revision := range []string{"HEAD^", "HEAD", "HEAD^"} {
		if err := folder.show(revision); err != nil {
			t.Fatal(err)
		}
		output(t, "diff", "-r", folder.dir, written(t, []files{first, second}[i%2]))
	}
}

func TestReplayTakesTheCommitsThatChangeCode(t *testing.T) {
	clone := committed(t, files{"a.tf": "1"}, files{"a.tf": "2"}, files{"a.tf": "2", "README": ""}, files{"a.tf": "3"})
	// It is cut short where head, its last argument, is the newest.
	check := filepath.Join(t.TempDir(), "check")
	script := `#!/bin/sh
grep -q 3 "$6/a.tf" && grep -q 2 "$5/a.tf" && echo '{"skipped": [{"blocking": true}]}' || echo '{}'
`
	if err := os.WriteFile(check, []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	rows := strings.Split(strings.TrimSpace(table(t, "-tfsteady", check, "-runs=1", "replay", clone)), "\n")
	if cells := strings.Split(rows[len(rows)-1], " | "); len(rows) != 3 || cells[1] != "2" || cells[7] != "1" {
		t.Errorf("want 2 commits, 1 cut short:\n%s", strings.Join(rows, "\n"))
	}
}

func TestTerraformPlansTheGeneratedRepositories(t *testing.T) {
	testenv.Need(t, "terraform")
	t.Setenv("CHECKPOINT_DISABLE", "1")
	for want, root := range map[string]string{
		"10 to add": filepath.Join(written(t, manyRoots(2)), "stacks/s1"),
		"20 to add": written(t, manyCalls(2)),
		"6 to add":  written(t, manyInstances(3)),
		"3 to add":  written(t, countedList(1, 3)),
		"1 to add":  written(t, chainedLocals(3)),
	} {
		output(t, "terraform", "-chdir="+root, "init")
		if plan := output(t, "terraform", "-chdir="+root, "plan", "-no-color"); !strings.Contains(plan, "Plan: "+want) {
			t.Errorf("want %s:\n%s", want, plan)
		}
	}
}

func TestEveryModeMeasuresTheRealBinary(t *testing.T) {
	testenv.Need(t, "tflint")
	binary := filepath.Join(t.TempDir(), "tfsteady")
	output(t, "go", "build", "-o", binary, "tfsteady/cmd/tfsteady")
	for mode, works := range map[string][]string{
		"tree":   {"| roots 1, decided 4/4, findings 0 |"},
		"change": {"| `stacks/s0`: roots 1, decided 5/5, findings 0 |"},
		"scale": {"| roots 10, decided 40/40, findings 0 |", "decided 2/2, findings 0", "decided 1/1, findings 1", "decided 80/80, findings 0", "decided 1/1, findings 0",
			"decided 10/10, findings 10", "roots 10, decided 40/40, findings 1", "roots 10, decided 30/30, findings 1"},
	} {
		rows := strings.Split(strings.TrimSpace(table(t, "-tfsteady", binary, "-size=1", "-runs=1", mode)), "\n")
		if len(rows) != 2+len(works) {
			t.Fatalf("%s: %q", mode, rows)
		}
		for i, work := range works {
			if row := rows[2+i]; !strings.Contains(row, work) || strings.Count(row, "|") != strings.Count(rows[1], "|") {
				t.Errorf("%s: want %s in\n%s\n%s", mode, work, rows[0], row)
			}
		}
	}
}
