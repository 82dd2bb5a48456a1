package deploytest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestReleaseConfigurationIsValid(t *testing.T) {
	run(t, top, "goreleaser", "check")
}

// The linker says nothing when -X names a variable that does not exist.
func TestBuildsSetTheVersionThatIsPrinted(t *testing.T) {
	for _, file := range []string{".goreleaser.yaml", "Dockerfile"} {
		if !strings.Contains(read(t, top, file), versionFlag) {
			t.Errorf("%s lacks %s", file, versionFlag)
		}
	}
	if got := run(t, top, binary(t), "version"); !strings.Contains(got, version) {
		t.Errorf("version printed %q", got)
	}
}

// The hook that builds from source differs only in its language, and is left
// out because it would fetch every module again.
func TestPreCommitHookStopsAShift(t *testing.T) {
	t.Setenv("PRE_COMMIT_HOME", t.TempDir())
	run(t, top, "pre-commit", "validate-manifest", ".pre-commit-hooks.yaml")
	t.Setenv("PATH", filepath.Dir(binary(t))+string(os.PathListSeparator)+os.Getenv("PATH"))

	hooks := t.TempDir()
	write(t, hooks, ".pre-commit-hooks.yaml", read(t, top, ".pre-commit-hooks.yaml"))
	git(t, hooks, "init")
	git(t, hooks, "add", ".")
	git(t, hooks, "commit", "--message=Hooks")

	repo := shiftedRepository(t)
	git(t, repo, "add", ".")
	if stdout, stderr, status := attempt(t, repo, "pre-commit", "try-repo", hooks, "tfsteady-system"); status != 1 || !strings.Contains(stdout, "index-shift") {
		t.Errorf("status %d\n%s%s", status, stdout, stderr)
	}

	git(t, repo, "commit", "--message=Shift")
	write(t, repo, "my infra/prod.tfvars", "# harmless\n")
	git(t, repo, "add", ".")
	if stdout := run(t, repo, "pre-commit", "try-repo", hooks, "tfsteady-system"); !strings.Contains(stdout, "Passed") {
		t.Error(stdout)
	}
}
