// Package testengine says which version of Terraform or OpenTofu a test is compared with.
package testengine

import (
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"testing"

	"tfsteady/analyzer/internal/base/engine"
	"tfsteady/internal/testing/testenv"
)

var versionLine = regexp.MustCompile(`(?m)^(Terraform|OpenTofu) v(\d+)\.(\d+)`)

// Version returns the version of the terraform or tofu that is on the PATH, which it needs.
func Version(t testing.TB, program string) engine.Engine {
	t.Helper()
	command := exec.CommandContext(t.Context(), testenv.Need(t, program), "version")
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

// Need is [testenv.Need] for a test of what only one version is known to do.
func Need(t testing.TB, program string, want engine.Engine) {
	t.Helper()
	switch found := Version(t, program); {
	case found != want && os.Getenv("CI") == "true":
		t.Fatalf("needs %s, and %s is %s", want, program, found)
	case found != want:
		t.Skipf("compares with what %s does, and %s is %s", want, program, found)
	}
}
