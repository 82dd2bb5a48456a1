package main

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tfsteady/analyzer/finding"
	"tfsteady/internal/testing/testenv"
)

// TestMain lets the test binary stand in for the real one: started with
// anything but the testing package's flags, it runs main.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && !strings.HasPrefix(os.Args[1], "-test.") {
		main()
	}
	os.Exit(m.Run())
}

const (
	optionalBucket = `variable "logging" {
  type    = bool
  default = true
}

resource "terraform_data" "bucket" {
  count = var.logging ? 1 : 0
}

output "bucket" {
  value = terraform_data.bucket[0].id
}
`
	twoUsers = `locals {
  users = ["bea", "carl"]
}

resource "terraform_data" "user" {
  count            = length(local.users)
  triggers_replace = local.users[count.index]
}
`
)

var threeUsers = strings.Replace(twoUsers, `["bea"`, `["ada", "bea"`, 1)

// workspace is a folder in which the command is run.
type workspace struct {
	t   *testing.T
	dir string
}

// newWorkspace takes names and contents in turn.
func newWorkspace(t *testing.T, files ...string) workspace {
	t.Parallel()
	w := workspace{t, t.TempDir()}
	w.write(files...)
	return w
}

func (w workspace) write(files ...string) {
	w.t.Helper()
	for file := range slices.Chunk(files, 2) {
		name := filepath.Join(w.dir, file[0])
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			w.t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(file[1]), 0o644); err != nil {
			w.t.Fatal(err)
		}
	}
}

func (w workspace) read(name string) string {
	content, _ := os.ReadFile(filepath.Join(w.dir, name))
	return string(content)
}

func (w workspace) command(args string) *exec.Cmd {
	self, _ := os.Executable()
	command := exec.Command(self, strings.Fields(args)...)
	command.Dir = w.dir
	command.Env = append(os.Environ(), "NO_COLOR=", "CLICOLOR_FORCE=", "XDG_CACHE_HOME="+w.t.TempDir())
	return command
}

// run checks the exit status, and that the output has each of the texts.
func (w workspace) run(args string, status int, texts ...string) (stdout string) {
	w.t.Helper()
	var out, errs bytes.Buffer
	command := w.command(args)
	command.Stdout, command.Stderr = &out, &errs
	_ = command.Run()
	all := out.String() + errs.String()
	if got := command.ProcessState.ExitCode(); got != status {
		w.t.Errorf("tfsteady %s exits %d, want %d:\n%s", args, got, status, all)
	}
	for _, text := range texts {
		if !strings.Contains(all, text) {
			w.t.Errorf("tfsteady %s does not say %q:\n%s", args, text, all)
		}
	}
	return out.String()
}

func (w workspace) report(args string, status int) (report finding.Report) {
	w.t.Helper()
	if out := w.run(args+" --format json", status); json.Unmarshal([]byte(out), &report) != nil {
		w.t.Fatalf("tfsteady %s prints %s", args, out)
	}
	return report
}

func (w workspace) git(args string) {
	w.t.Helper()
	testenv.Need(w.t, "git")
	command := exec.Command("git", strings.Fields("-c user.name=Test -c user.email=test@example.com "+args)...)
	command.Dir, command.Env = w.dir, append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull)
	if out, err := command.CombinedOutput(); err != nil {
		w.t.Fatalf("git %s: %v\n%s", args, err, out)
	}
}

func TestHelpVersionAndExplain(t *testing.T) {
	w := newWorkspace(t)
	w.run("--help", 0, "tfsteady check --base main")
	w.run("help check", 0, "--fail-on", "--var-file", "Examples")
	w.run("instances . -h", 0, "--state")
	w.run("version", 0, "tfsteady ")
	w.run("explain", 0, finding.Rules()...)
	w.run("explain", 0, "forced-replacement  The change", "index-shift         The change")
	w.run("explain index-shift", 0, "# index-shift", "must be replaced")
}

func TestMistakesAreNamed(t *testing.T) {
	w := newWorkspace(t, "main.tf", twoUsers, "empty/notes.txt", "")
	for args, want := range map[string]string{
		"chek":                          `did you mean "check"`,
		"explain index-shfit":           `did you mean "index-shift"`,
		"check --fromat json":           "unknown flag --fromat",
		"check --format xml":            "text, json, sarif, github, markdown",
		"instances --format sarif":      "text, json",
		"check --fail-on warnings":      `did you mean "warning"`,
		"check --engine tofu":           "terraform, opentofu",
		"check --terraform-version 1.5": "X.Y.Z",
		"check --base":                  "a value must follow --base",
		"check --base=":                 "--base is empty",
		"check --base nowhere":          "--base nowhere is no folder",
		"check --var-file x.tfvars":     "cannot read --var-file x.tfvars",
		"check . empty":                 "one folder",
		"check main.tf":                 "main.tf is a file",
		"check -- --fix":                "cannot open --fix",
		"check empty":                   "no Terraform files found in empty",
	} {
		if out := w.run(args, 2, want); out != "" {
			t.Errorf("tfsteady %s prints %q", args, out)
		}
	}
}

func TestThresholdDecidesTheStatus(t *testing.T) {
	w := newWorkspace(t, "main.tf", optionalBucket, "off.values", "logging = false\n", "strict.hcl", `fail_on = "warning"`)
	w.run("check", 0, "warning[absent-instance]", "logging = false")
	w.run("check . --fail-on warning", 1)
	w.run("check --config strict.hcl", 1)
	w.run("check --config strict.hcl --fail-on failure", 0)
	w.run("check -var-file=off.values", 1, "failure[absent-instance]")
	w.run("check --var-file off.values --fail-on never", 0, "failure[absent-instance]")
}

func TestPathsSuitTheFormat(t *testing.T) {
	w := newWorkspace(t, "infra/main.tf", optionalBucket)
	if found := w.report("check infra", 0).Findings; len(found) != 1 || found[0].File != "main.tf" || found[0].Line != 11 {
		t.Errorf("got %+v", found)
	}
	if out := w.run("check infra", 0, "infra/main.tf:11", "11 |   value = terraform_data.bucket[0].id"); strings.Contains(out, "\x1b") {
		t.Errorf("a pipe gets colours: %q", out)
	}
	w.run("check infra --format github", 0, "::warning file=infra/main.tf,line=11,")
	w.run("check infra --format sarif", 0, `"uri": "infra/main.tf"`)
	w.run("check infra --format markdown", 0, "`infra/main.tf:11`")
}

func TestSyntaxErrorIsNoPassAndHidesNothing(t *testing.T) {
	w := newWorkspace(t, "good/main.tf", optionalBucket, "bad/main.tf", "locals {\n  a = = 1\n}\n")
	w.run("check", 1, "not analysed: bad/main.tf:2", "warning[absent-instance]")
	w.run("instances", 1, "not analysed: bad/main.tf:2", "terraform_data.bucket[0]")
}

func TestCodePastALimitIsNoPass(t *testing.T) {
	w := newWorkspace(t, "main.tf", "locals {\n  a = "+strings.Repeat("[", 200_000)+"\n}\n")
	if skipped := w.report("check", 1).Skipped; len(skipped) != 1 || !skipped[0].Blocking || !strings.Contains(skipped[0].Reason, "limit") {
		t.Errorf("got %+v", skipped)
	}
}
