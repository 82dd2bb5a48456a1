//go:build unix

package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

const growth = 10

// dimension is one way in which a repository can be large.
type dimension struct {
	name    string
	perSize int // how many of it for each unit of -size
	head    func(n int) files
	base    func(n int) files // nil for a whole-tree check
}

var dimensions = []dimension{
	{"roots", 1, manyRoots, nil},
	{"instances", 40, manyInstances, nil},
	{"instances that shift", 5, func(n int) files { return countedList(1, n) }, func(n int) files { return countedList(0, n) }},
	{"module calls", 2, manyCalls, nil},
	{"chained locals", 10, chainedLocals, nil},
	{"blocks that shift", 1, countedBlocks(`"a", `), countedBlocks("")},
	{"roots of an edited module", 1, renamed(manyRoots), manyRoots},
	{"Terragrunt units of an edited module", 1, renamed(manyUnits), manyUnits},
}

// scale shows how the cost of a check grows in each dimension. The net ratios
// leave out what a check of size 1 costs, since start-up flatters the others.
func (b *bench) scale(dirs []string) error {
	if len(dirs) > 0 {
		return errors.New("scale takes no folder")
	}
	b.header("Ten times the", "Sizes", "CPU", "Ratio", "Net", "Peak", "Ratio", "Net", "Work at the larger size")
	for _, d := range dimensions {
		if err := b.scaleRow(d); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) scaleRow(d dimension) error {
	n := b.size * d.perSize
	var checks []*subject
	for _, size := range []int{1, n, n * growth} {
		check, err := b.generatedCheck(d, size)
		if err != nil {
			return err
		}
		checks = append(checks, check)
	}
	if err := b.measure(checks...); err != nil {
		return err
	}
	work, err := checks[2].work()
	if err != nil {
		return err
	}
	least, small, large := checks[0].usage, checks[1].usage, checks[2].usage
	b.row(d.name, fmt.Sprintf("%d → %d", n, n*growth),
		seconds(small.cpu)+" → "+seconds(large.cpu), ratio(large.cpu, small.cpu), netRatio(large.cpu, small.cpu, least.cpu),
		mebibytes(small.peak)+" → "+mebibytes(large.peak), ratio(large.peak, small.peak), netRatio(large.peak, small.peak, least.peak),
		work)
	return nil
}

func (b *bench) generatedCheck(d dimension, n int) (*subject, error) {
	dir, err := os.MkdirTemp(b.scratch, "scale")
	if err != nil {
		return nil, err
	}
	head, base := filepath.Join(dir, "head"), filepath.Join(dir, "base")
	if d.base == nil {
		return b.checkOf(head), d.head(n).write(head)
	}
	return b.checkOf("--base", base, head), errors.Join(d.head(n).write(head), d.base(n).write(base))
}
