package deploytest

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"tfsteady/internal/testing/testenv"
)

const top = "../../.."

// attempt runs a program in dir, and returns its output and status.
func attempt(t *testing.T, dir, program string, args ...string) (stdout, stderr string, status int) {
	t.Helper()
	testenv.Need(t, program)
	var out, errs bytes.Buffer
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &out, &errs
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return out.String(), errs.String(), cmd.ProcessState.ExitCode()
}

func run(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	stdout, stderr, status := attempt(t, dir, program, args...)
	if status != 0 {
		t.Fatalf("%s %v: status %d\n%s%s", program, args, status, stdout, stderr)
	}
	return stdout
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func write(t *testing.T, dir, name, content string) {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func parse(t *testing.T, text string) (document any) {
	t.Helper()
	if err := yaml.Unmarshal([]byte(text), &document); err != nil {
		t.Fatalf("%v:\n%s", err, text)
	}
	return document
}

// at follows a dotted path. In a list, a step is an index or an element's name.
func at(node any, path string) any {
	for step := range strings.SplitSeq(path, ".") {
		object, _ := node.(map[string]any)
		list, _ := node.([]any)
		node = object[step]
		for i, element := range list {
			if strconv.Itoa(i) == step || at(element, "name") == step {
				node = element
			}
		}
	}
	return node
}

const absent = "<nil>"

func expect(t *testing.T, node any, want map[string]string) {
	t.Helper()
	for path, value := range want {
		if got := fmt.Sprint(at(node, path)); got != value {
			t.Errorf("%s is %s, want %s", path, got, value)
		}
	}
}
