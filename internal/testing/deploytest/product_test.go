package deploytest

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
)

const (
	versionFlag = "-X main.version="
	version     = "1.2.3-test"
)

var binaryDir string

func TestMain(m *testing.M) {
	var err error
	if binaryDir, err = os.MkdirTemp("", "deploytest"); err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(binaryDir)
	m.Run()
}

var build = sync.OnceValues(func() ([]byte, error) {
	return exec.Command("go", "build", "-ldflags", versionFlag+version, "-o", binaryDir, "tfsteady/cmd/tfsteady").CombinedOutput()
})

func binary(t *testing.T) string {
	t.Helper()
	if output, err := build(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return filepath.Join(binaryDir, "tfsteady")
}

func git(t *testing.T, dir string, args ...string) {
	t.Helper()
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	run(t, dir, "git", append([]string{"-c", "user.name=test", "-c", "user.email="}, args...)...)
}

// shiftedRepository has one commit, and an edit on top that shifts an index.
func shiftedRepository(t *testing.T) string {
	const config = `terraform {
  backend "local" {}
}

locals {
  names = [%s]
}

resource "terraform_data" "user" {
  count            = length(local.names)
  triggers_replace = local.names[count.index]
}
`
	repo := t.TempDir()
	write(t, repo, "my infra/main.tf", fmt.Sprintf(config, `"a", "b", "c"`))
	git(t, repo, "init", "--initial-branch=main")
	git(t, repo, "add", ".")
	git(t, repo, "commit", "--message=Base")
	write(t, repo, "my infra/main.tf", fmt.Sprintf(config, `"b", "c"`))
	return repo
}
