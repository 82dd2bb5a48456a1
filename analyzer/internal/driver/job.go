// Package driver runs one analysis: it picks the roots, reviews them side by
// side, and makes one report of what they show.
package driver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/base/budget"
	"tfsteady/analyzer/internal/base/tree"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
	"tfsteady/analyzer/internal/model/schema"
	"tfsteady/analyzer/internal/model/state"
	"tfsteady/analyzer/internal/repo/layout"
	"tfsteady/analyzer/internal/repo/settings"
)

// Job is one analysis.
type Job struct {
	// Base is nil without one. Changed is worked out if it is nil.
	Base, Head *tree.Tree
	Changed    []string
	Layout     layout.Options
	Loader     *config.Loader
	Settings   *settings.Settings
	Schemas    *schema.Table
	State      *state.State
	// Skips are those known before the run.
	Skips         []finding.Skip
	ListInstances bool
	Progress      func(done, total int)

	index plan.Index
	// stateRoot is the folder of the root that State belongs to.
	stateRoot string
	shares    budget.Run
}

// Run analyses the job.
func (j *Job) Run(ctx context.Context) (*finding.Report, error) {
	targets, err := j.targets()
	if err != nil {
		return nil, err
	}
	reviews, err := j.reviewAll(ctx, targets)
	if err != nil {
		return nil, err
	}
	report := &finding.Report{Findings: []finding.Finding{}, FailOn: j.Settings.FailOn, Loosened: j.Settings.Loosened}
	skips := j.Skips
	for _, reviewed := range reviews {
		skips = append(skips, reviewed.skips...)
		reviewed.addTo(report)
	}
	if !j.ListInstances {
		ignores, mistakes := j.ignores(reviews)
		skips = append(skips, mistakes...)
		groups := j.withoutIgnored(merge(reviews), ignores, report)
		if err := j.addFixes(ctx, groups, reviews); err != nil {
			return nil, err
		}
		for _, group := range groups {
			group.Level = j.Settings.Level(group.Rule, group.Level)
			report.Findings = append(report.Findings, group.Finding)
		}
	}
	report.Skipped = tidy(append(skips, j.limitSkips()...))
	return report, nil
}

// ReadError returns a failure to read either tree, which must never pass for a missing file.
func (j *Job) ReadError() error {
	err := j.Head.Err()
	if j.Base != nil {
		err = errors.Join(err, j.Base.Err())
	}
	if err != nil {
		return fmt.Errorf("read the repository: %w", err)
	}
	return nil
}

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
	if j.Base != nil && j.State == nil {
		targets, skips = layout.Affected(j.Base, j.Head, j.Changed, j.Loader, j.Settings, j.Layout)
	} else {
		targets, skips = j.everyRoot()
	}
	j.Skips, j.shares = append(j.Skips, skips...), budget.Run{Roots: len(targets), WholeTree: j.Base == nil && j.State == nil}
	return targets, j.placeState(targets)
}

func (j *Job) everyRoot() ([]layout.Change, []finding.Skip) {
	roots, skips := layout.Discover(j.Head, j.Loader, j.Settings, j.Layout)
	before := map[string]*layout.Root{}
	if j.Base != nil {
		old, _ := layout.Discover(j.Base, j.Loader, j.Settings.OfBase(), j.Layout)
		for _, root := range old {
			before[root.Dir] = root
		}
	}
	targets := make([]layout.Change, len(roots))
	for i, root := range roots {
		targets[i] = layout.Change{Base: before[root.Dir], Head: root}
	}
	return targets, skips
}

func (j *Job) reviewAll(ctx context.Context, targets []layout.Change) ([]*review, error) {
	reviews := make([]*review, len(targets))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(cmp.Or(j.Layout.Threads, runtime.GOMAXPROCS(0)))
	var progress sync.Mutex
	done := 0
	for i, target := range targets {
		group.Go(func() (err error) {
			reviews[i], err = j.review(ctx, target, j.Head)
			progress.Lock()
			defer progress.Unlock()
			if done++; j.Progress != nil {
				j.Progress(done, len(targets))
			}
			return err
		})
	}
	return reviews, group.Wait()
}
