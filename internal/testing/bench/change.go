//go:build unix

package main

import (
	"cmp"
	"errors"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// addedBlock is the change. It has a count, so that no shortcut can tell that
// the root needs no analysis.
const addedBlock = `resource "terraform_data" "tfsteady_bench" {
  count = 2
}
`

var rootMark = regexp.MustCompile(`(?m)^\s*(backend|provider)\s+"`)

// change compares a check of a one-root change with the floor of the whole tree.
func (b *bench) change(dirs []string) error {
	b.header("Repository", "Lines", "Floor CPU", "tfsteady CPU", "÷ floor", "Wall", "Peak", "Work")
	return b.eachRepository(dirs, b.changeRow)
}

func (b *bench) changeRow(dir string) error {
	clone := filepath.Join(b.scratch, "copy", filepath.Base(dir))
	defer os.RemoveAll(clone)
	root, err := commitChange(dir, clone, b.root)
	if err != nil {
		return err
	}
	cells, work, err := b.againstFloor(clone, b.checkOf("--base=HEAD~1", clone))
	if err != nil {
		return err
	}
	b.row(append(cells, "`"+root+"`: "+work)...)
	return nil
}

// commitChange makes a repository in clone with two commits: the files of dir,
// which it only reads, and a new block in one root, which it returns.
func commitChange(dir, clone, root string) (string, error) {
	if err := os.MkdirAll(clone, 0o700); err != nil {
		return "", err
	}
	err := git(clone,
		[]string{"init"},
		[]string{"--git-dir", filepath.Join(clone, ".git"), "-C", dir, "--work-tree=.", "add", "."},
		[]string{"commit", "--message=Base"},
		[]string{"checkout", "--force"},
	)
	if err == nil && root == "" {
		root, err = medianRoot(clone)
	}
	if err != nil {
		return "", err
	}
	if err := os.WriteFile(filepath.Join(clone, root, "tfsteady_bench.tf"), []byte(addedBlock), 0o600); err != nil {
		return "", err
	}
	// Packed, as the objects of a clone are.
	return root, git(clone, []string{"add", "."}, []string{"commit", "--message=Change"}, []string{"gc"})
}

// git runs commands in dir, whatever the user's own settings and hooks are.
func git(dir string, commands ...[]string) error {
	for _, args := range commands {
		if _, err := gitOutput(dir, "", args...); err != nil {
			return err
		}
	}
	return nil
}

func gitOutput(dir, input string, args ...string) ([]byte, error) {
	cmd := exec.Command("git", append([]string{"-C", dir, "-c", "user.name=bench", "-c", "user.email=", "-c", "gc.auto=0"}, args...)...)
	cmd.Env, cmd.Stdin = []string{"GIT_CONFIG_NOSYSTEM=1", "GIT_NO_LAZY_FETCH=1"}, strings.NewReader(input)
	_, output, err := execute(cmd)
	return output, err
}

// medianRoot is, among the folders with a backend or provider block, the one
// with the median amount of code.
func medianRoot(dir string) (string, error) {
	size, roots := map[string]int{}, map[string]bool{}
	err := eachTerraformFile(dir, func(file string, source []byte) {
		size[path.Dir(file)] += len(source)
		if rootMark.Match(source) {
			roots[path.Dir(file)] = true
		}
	})
	if err != nil {
		return "", err
	}
	if len(roots) == 0 {
		return "", errors.New("no folder has a backend or provider block: name one with -root")
	}
	sorted := slices.SortedFunc(maps.Keys(roots), func(a, b string) int {
		return cmp.Or(cmp.Compare(size[a], size[b]), cmp.Compare(a, b))
	})
	return sorted[len(sorted)/2], nil
}
