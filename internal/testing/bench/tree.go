//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// tree compares whole-tree checks with the floor and tflint.
func (b *bench) tree(dirs []string) error {
	if _, err := exec.LookPath(b.tflint); b.tflint != "" && err != nil {
		return fmt.Errorf("%w; -tflint= leaves it out", err)
	}
	b.header("Repository", "Lines", "Floor CPU", "tfsteady CPU", "÷ floor", "Wall", "Peak", "tflint CPU", "tflint peak", "tfsteady ÷ tflint", "Work")
	return b.eachRepository(dirs, b.treeRow)
}

func (b *bench) treeRow(dir string) error {
	check := b.checkOf(dir)
	cells, work, err := b.againstFloor(dir, check)
	if err != nil {
		return err
	}
	if b.tflint == "" {
		b.row(append(cells, "-", "-", "-", work)...)
		return nil
	}
	lint, complete, err := b.lint(dir)
	if err != nil {
		return err
	}
	if !complete {
		work += "; tflint gave up on some folders"
	}
	b.row(append(cells, seconds(lint.cpu), mebibytes(lint.peak), ratio(check.usage.cpu, lint.cpu), work)...)
	return nil
}

// againstFloor measures check beside the floor of dir, and returns the cells
// from "Repository" to "Peak".
func (b *bench) againstFloor(dir string, check *subject) (cells []string, work string, err error) {
	floor, err := floorOf(dir)
	if err != nil {
		return nil, "", err
	}
	if err := b.measure(floor, check); err != nil {
		return nil, "", err
	}
	work, err = check.work()
	return []string{
		filepath.Base(dir), string(floor.output), seconds(floor.usage.cpu), seconds(check.usage.cpu),
		ratio(check.usage.cpu, floor.usage.cpu), seconds(check.usage.wall), mebibytes(check.usage.peak),
	}, work, err
}

// lint runs tflint with its bundled rules alone: a repository's own settings
// may name plugins, and tflint stops at once without them.
func (b *bench) lint(dir string) (cost usage, complete bool, err error) {
	const statusErrors = 1
	settings := filepath.Join(b.scratch, "tflint.hcl")
	if err := os.WriteFile(settings, nil, 0o600); err != nil {
		return usage{}, false, err
	}
	cmd := exec.Command(b.tflint, "--recursive", "--force", "--chdir", dir, "--config", settings)
	cost, _, err = execute(cmd, statusErrors)
	return cost, err == nil && cmd.ProcessState.Success(), err
}

// eachRepository visits dirs by their absolute paths, or a generated
// repository if there are none.
func (b *bench) eachRepository(dirs []string, visit func(dir string) error) error {
	if len(dirs) == 0 {
		dirs = []string{filepath.Join(b.scratch, "generated")}
		if err := manyRoots(b.size).write(dirs[0]); err != nil {
			return err
		}
	}
	for _, dir := range dirs {
		dir, err := filepath.Abs(dir)
		if err != nil {
			return err
		}
		if err := visit(dir); err != nil {
			return err
		}
	}
	return nil
}
