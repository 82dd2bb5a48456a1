package deploytest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"tfsteady/internal/testing/testenv"
)

// actionlint reads only the metadata of an action that a workflow uses, so the
// action's steps are also given to it as a workflow of their own.
func TestActionAndItsWorkflowLint(t *testing.T) {
	testenv.Need(t, "shellcheck")
	repo := t.TempDir()
	run(t, repo, "git", "init")
	if err := os.CopyFS(filepath.Join(repo, "action"), os.DirFS(top+"/deploy/action")); err != nil {
		t.Fatal(err)
	}
	example := strings.ReplaceAll(read(t, repo, "action/workflow.yml"), "OWNER/REPOSITORY/deploy/action@REF", "./action")
	write(t, repo, ".github/workflows/example.yml", example)
	write(t, repo, ".github/workflows/steps.yml", asWorkflow(t, parse(t, read(t, repo, "action/action.yml"))))
	run(t, repo, "actionlint")
	run(t, repo, "shellcheck", "action/check.sh")
}

func asWorkflow(t *testing.T, action any) string {
	type object = map[string]any
	inputs := object{}
	for name := range at(action, "inputs").(object) {
		inputs[name] = object{"type": "string"}
	}
	workflow, err := yaml.Marshal(object{
		"on":   object{"workflow_call": object{"inputs": inputs}},
		"jobs": object{"steps": object{"runs-on": "ubuntu-latest", "steps": at(action, "runs.steps")}},
	})
	if err != nil {
		t.Fatal(err)
	}
	return string(workflow)
}

// step runs the action's script in a checkout, with these variables on top of
// the defaults.
func step(t *testing.T, checkout string, variables ...string) (log, summary string, status int) {
	t.Helper()
	script, err := filepath.Abs(top + "/deploy/action/check.sh")
	if err != nil {
		t.Fatal(err)
	}
	temp := t.TempDir()
	write(t, temp, "summary", "")
	defaults := []string{"BINARY=" + binary(t), "FOLDER=.", "BASE=", "FAIL_ON=", "FETCH=false", "GITHUB_STEP_SUMMARY=" + temp + "/summary"}
	stdout, stderr, status := attempt(t, checkout, "env", append(append(defaults, variables...), "bash", script)...)
	return stdout + stderr, read(t, temp, "summary"), status
}

func TestActionAnnotatesAndSummarises(t *testing.T) {
	repo := shiftedRepository(t)
	git(t, repo, "commit", "--all", "--message=Shift")

	log, summary, status := step(t, repo, "BASE=HEAD~1", "FOLDER=my infra")
	if status != 1 || !strings.Contains(log, "::error file=my infra/main.tf,") || !strings.Contains(summary, "index-shift") {
		t.Errorf("status %d\n%s\n%s", status, log, summary)
	}
	for _, variables := range [][]string{{"BASE=HEAD~1", "FAIL_ON=never"}, {"BASE=HEAD", "FETCH=true"}, {}} {
		if log, summary, status := step(t, repo, variables...); status != 0 || summary == "" {
			t.Errorf("%v: status %d\n%s", variables, status, log)
		}
	}
}

func TestActionSaysHowToDeepenAShallowCheckout(t *testing.T) {
	repo, shallow := shiftedRepository(t), t.TempDir()
	git(t, repo, "commit", "--all", "--message=Shift")
	git(t, shallow, "clone", "--depth=1", "--no-local", repo, ".")
	if log, _, status := step(t, shallow, "BASE=origin/main"); status != 2 || !strings.Contains(log, "fetch-depth: 0") {
		t.Errorf("status %d\n%s", status, log)
	}
}
