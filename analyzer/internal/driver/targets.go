package driver

import (
	"errors"
	"fmt"
	"slices"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/analysis/edits"
	"tfsteady/analyzer/internal/base/budget"
	"tfsteady/analyzer/internal/base/tree"
	"tfsteady/analyzer/internal/repo/layout"
)

// targets returns the roots to review, and fixes their shares of the steps.
func (j *Job) targets() ([]layout.Change, error) {
	var targets []layout.Change
	var skips []finding.Skip
	if j.Base != nil && j.Changed == nil {
		changed, err := tree.Diff(j.Base, j.Head)
		if limit, isLimit := errors.AsType[*tree.LimitError](err); isLimit {
			j.Skips = append(j.Skips, limitSkip(limit))
		} else if err != nil {
			return nil, fmt.Errorf("compare base and head: %w", err)
		}
		j.Changed = append([]string{}, changed...)
	}
	if j.Base != nil {
		j.change = edits.New(j.Base, j.Head, j.Changed)
		j.change.ReachesAll = j.JudgesEverything
	}
	if j.Base == nil || slices.ContainsFunc(j.States, func(s State) bool { return s.Root == "" }) {
		targets, skips = j.everyRoot()
		if err := j.findStateRoots(targets); err != nil {
			return nil, err
		}
	}
	if j.Base != nil {
		for _, stored := range j.States {
			j.Layout.Always = append(j.Layout.Always, stored.Root)
		}
		targets, skips = layout.Affected(j.Base, j.Head, j.Changed, j.Loader, j.Settings, j.Layout)
	}
	j.Skips, j.shares = append(j.Skips, skips...), budget.Run{Roots: len(targets), WholeTree: j.Base == nil && len(j.States) == 0, AllFixes: j.AllFixes}
	j.shares.Edited = j.countEdited(targets)
	return targets, j.placeStates(targets)
}

func (j *Job) everyRoot() ([]layout.Change, []finding.Skip) {
	roots, skips := layout.Discover(j.Head, j.Loader, j.Settings, j.Layout)
	targets := make([]layout.Change, len(roots))
	for i, root := range roots {
		targets[i] = layout.Change{Head: root}
	}
	return targets, skips
}

// countEdited leaves out examples, which search little.
func (j *Job) countEdited(targets []layout.Change) (count int) {
	for _, target := range targets {
		if !target.Head.Example && (j.change == nil || j.change.HasRoot(target.Base, target.Head)) {
			count++
		}
	}
	return count
}
