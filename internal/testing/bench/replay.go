//go:build unix

package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// replayed is what the check of one commit against its parent cost.
type replayed struct {
	commit       string
	floor, check usage
	isCutShort   bool
}

func (r replayed) ratio() float64 { return float64(r.check.cpu) / float64(r.floor.cpu) }

// replay compares the check of each of a clone's last commits with the floor of that commit's tree.
func (b *bench) replay(clones []string) error {
	if len(clones) == 0 {
		return errors.New("replay takes clones, each as DIR or DIR@REVISION")
	}
	b.header("Repository", "Commits", "Median floor", "Median CPU", "Median ÷ floor", "Worst ÷ floor", "Over 10", "Cut short", "Peak", "Worst commit")
	var all []replayed
	for _, given := range clones {
		clone, revision, _ := strings.Cut(given, "@")
		commits, err := b.replayClone(clone, cmp.Or(revision, "HEAD"))
		if err != nil {
			return err
		}
		b.replayRow(clone, commits)
		all = append(all, commits...)
	}
	if len(clones) > 1 {
		b.replayRow("All", all)
	}
	return nil
}

func (b *bench) replayClone(clone, revision string) (all []replayed, err error) {
	log, err := gitOutput(clone, "", "rev-list", "--first-parent", "--min-parents=1", "--max-count="+strconv.Itoa(b.last),
		"--end-of-options", revision, "--", "*.tf", "*.tfvars", "*terragrunt.hcl")
	if err != nil {
		return nil, err
	} else if len(log) == 0 {
		return nil, fmt.Errorf("no commit of %s changes Terraform code", clone)
	}
	dir := filepath.Join(b.scratch, "replay")
	defer os.RemoveAll(dir)
	base, head := &export{clone: clone, dir: filepath.Join(dir, "base")}, &export{clone: clone, dir: filepath.Join(dir, "head")}
	for commit := range strings.FieldsSeq(string(log)) {
		if err := errors.Join(base.show(commit+"^"), head.show(commit)); err != nil {
			return nil, err
		}
		floor, err := floorOf(head.dir)
		if err != nil {
			return nil, err
		}
		check := b.checkOf("--base", base.dir, head.dir)
		if err := b.measure(floor, check); err != nil {
			return nil, fmt.Errorf("%s: %w", commit, err)
		}
		work, err := check.work()
		if err != nil {
			return nil, err
		}
		all = append(all, replayed{commit, floor.usage, check.usage, strings.HasSuffix(work, cutShortMark)})
	}
	return all, nil
}

func (b *bench) replayRow(name string, commits []replayed) {
	var overTen, cutShort int
	var peak int64
	for _, r := range commits {
		if peak = max(peak, r.check.peak); r.ratio() > 10 {
			overTen++
		}
		if r.isCutShort {
			cutShort++
		}
	}
	worst := slices.MaxFunc(commits, func(a, b replayed) int { return cmp.Compare(a.ratio(), b.ratio()) })
	b.row(name, strconv.Itoa(len(commits)),
		seconds(median(commits, func(r replayed) time.Duration { return r.floor.cpu })), seconds(median(commits, func(r replayed) time.Duration { return r.check.cpu })),
		fmt.Sprintf("%.3g", median(commits, replayed.ratio)), fmt.Sprintf("%.3g", worst.ratio()),
		strconv.Itoa(overTen), strconv.Itoa(cutShort), mebibytes(peak), worst.commit[:10])
}
