// Package testenv finds the other programs that the analyzer's tests run. The analyzer
// imports nothing outside itself, so it cannot share the service's.
package testenv

import (
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"testing"

	"tfsteady/analyzer/internal/base/engine"
)

// Need returns the path of a program. Without it the test is skipped, or fails
// where CI is true.
func Need(t testing.TB, program string) string {
	t.Helper()
	path, err := exec.LookPath(program)
	switch {
	case err != nil && os.Getenv("CI") == "true":
		t.Fatal(err)
	case err != nil:
		t.Skip(err)
	}
	return path
}

var versionLine = regexp.MustCompile(`(?m)^(Terraform|OpenTofu) v(\d+)\.(\d+)`)

// Engine returns the version of the terraform or tofu that is on the PATH, which it needs.
func Engine(t testing.TB, program string) engine.Engine {
	t.Helper()
	command := exec.CommandContext(t.Context(), Need(t, program), "version")
	command.Env = append(os.Environ(), "CHECKPOINT_DISABLE=1")
	output, err := command.Output()
	match := versionLine.FindStringSubmatch(string(output))
	if match == nil {
		t.Fatalf("%s gives no version: %q, %v", program, output, err)
	}
	major, _ := strconv.Atoi(match[2]) // these are digits
	minor, _ := strconv.Atoi(match[3])
	return engine.Engine{OpenTofu: match[1] == "OpenTofu", Major: major, Minor: minor}
}

// NeedEngine is Need for a test of what only one version is known to do.
func NeedEngine(t testing.TB, program string, want engine.Engine) {
	t.Helper()
	switch found := Engine(t, program); {
	case found != want && os.Getenv("CI") == "true":
		t.Fatalf("needs %s, and %s is %s", want, program, found)
	case found != want:
		t.Skipf("compares with what %s does, and %s is %s", want, program, found)
	}
}
