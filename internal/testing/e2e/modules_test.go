package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"

	"tfsteady/analyzer/finding"
	"tfsteady/internal/run/modules/moduletest"
	"tfsteady/internal/testing/fakegithub"
)

// release is a module whose one resource has this name.
func release(name string) fakegithub.Files {
	return fakegithub.Files{"modules/pool/main.tf": fmt.Sprintf("resource \"terraform_data\" %q {\n  count = 2\n  input = \"node\"\n}\n", name)}
}

// The lines of callers that name a release.
const gitLine, registryLine = 6, 11

// callers calls major version n of a module in git and of one in a registry.
func callers(repository string, registry *moduletest.Registry, n int) fakegithub.Files {
	return fakegithub.Files{"main.tf": fmt.Sprintf(`terraform {
  backend "local" {}
}

module "from_git" {
  source = "git::%s//modules/pool?ref=v%d"
}

module "from_registry" {
  source  = "%s//modules/pool"
  version = "%[2]d.0.0"
}
`, repository, n, registry.Source)}
}

func renamingRegistry(t *testing.T) *moduletest.Registry {
	if runtime.GOOS != "linux" {
		t.Skip("only on Linux does SSL_CERT_FILE make the binary trust the test's registry")
	}
	registry := moduletest.NewRegistry(t)
	registry.ReleaseFiles(t, "1.0.0", release("node"))
	registry.ReleaseFiles(t, "2.0.0", release("worker"))
	return registry
}

func TestAppFindsARenameInABumpedModule(t *testing.T) {
	registry := renamingRegistry(t)
	a := startApp(t, "TFSTEADY_REGISTRIES="+registry.Host, "SSL_CERT_FILE="+registry.CertificateFile(t))
	pool := a.Repo("acme/pool", release("node"))
	pool.Tag("v1")
	pool.Commit("main", release("worker"))
	pool.Tag("v2")

	repository := a.URL + "/acme/pool.git"
	_, pull := a.open(callers(repository, registry, 1), callers(repository, registry, 2))
	var got []string
	for _, annotation := range a.checked(pull, 1, "failure").Annotations {
		contains(t, annotation.GetTitle(), "address-change")
		got = append(got, fmt.Sprint(annotation.GetPath(), ":", annotation.GetStartLine()))
	}
	if want := fmt.Sprintf("[main.tf:%d main.tf:%d]", gitLine, registryLine); fmt.Sprint(got) != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

func TestAppSkipsModulesThatItMayNotRead(t *testing.T) {
	registry := renamingRegistry(t)
	a := startApp(t, "SSL_CERT_FILE="+registry.CertificateFile(t))
	a.Repo("acme/pool", release("node")).Tag("v1")

	head := callers(a.URL+"/acme/pool.git", registry, 1).With(fakegithub.Files{"own.tf": broken["main.tf"], "outputs.tf": broken["outputs.tf"]})
	pull := a.Repo("acme/public", optional).Publish().Pull(head)
	a.send(pull.Event("opened"))
	contains(t, strings.ReplaceAll(a.checked(pull, 1, "failure").Summary, `\`, ""), "missing-index", "may not read it", "TFSTEADY_REGISTRIES")
	if calls := a.Calls("/acme/pool/"); len(calls) > 0 || registry.Requests.Load() > 0 {
		t.Errorf("the App called %v, and the registry %d times", calls, registry.Requests.Load())
	}
}

func TestCommandFindsARenameInABumpedModule(t *testing.T) {
	t.Parallel()
	registry, git := renamingRegistry(t), moduletest.NewGit(t)
	git.Commit(release("node"))
	git.Run("tag", "v1")
	git.Commit(release("worker"))
	git.Run("tag", "v2")
	dir := t.TempDir()
	if err := os.CopyFS(dir, fstest.MapFS{
		"base/main.tf": {Data: []byte(callers(git.URL, registry, 1)["main.tf"])},
		"head/main.tf": {Data: []byte(callers(git.URL, registry, 2)["main.tf"])},
	}); err != nil {
		t.Fatal(err)
	}
	env := []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "SSL_CERT_FILE=" + registry.CertificateFile(t)}
	check := func(flags ...string) (report finding.Report) {
		command := exec.Command(binary, append([]string{"check", "--base=base", "--format=json", "--fail-on=never", "head"}, flags...)...)
		command.Dir, command.Env, command.Stderr = dir, env, t.Output()
		if output, err := command.Output(); err != nil || json.Unmarshal(output, &report) != nil {
			t.Fatalf("%v: %s", err, output)
		}
		return report
	}
	requests := func() int64 { return git.Requests.Load() + registry.Requests.Load() }

	if report := check(); len(report.Findings) > 0 || len(report.Skipped) != 2 || requests() > 0 {
		t.Errorf("without --fetch: %+v, after %d requests", report, requests())
	}
	fetched := check("--fetch")
	before := requests()
	for _, report := range []finding.Report{fetched, check()} {
		var got []string
		for _, f := range report.Findings {
			got = append(got, fmt.Sprint(f.Level, " ", f.Rule, " ", f.File, ":", f.Line))
		}
		if want := fmt.Sprintf("[failure address-change main.tf:%d failure address-change main.tf:%d]", gitLine, registryLine); fmt.Sprint(got) != want {
			t.Errorf("got %v, want %s", got, want)
		}
	}
	if requests() != before {
		t.Error("a run without --fetch used the network")
	}
}
