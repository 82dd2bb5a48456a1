// Package driver schedules one analysis. It picks the roots, takes them all
// through each phase, the cheap one first, and streams what they show.
package driver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/analysis/edits"
	"tfsteady/analyzer/internal/analysis/pairing"
	"tfsteady/analyzer/internal/base/budget"
	"tfsteady/analyzer/internal/base/parallel"
	"tfsteady/analyzer/internal/base/tree"
	"tfsteady/analyzer/internal/base/tree/memo"
	"tfsteady/analyzer/internal/driver/stream"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
	"tfsteady/analyzer/internal/model/schema"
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
	States     []State
	// TopSettings gives those that apply without Layout.Dir. It may be nil where there is none.
	TopSettings func() *settings.Settings
	// Skips are those known before the run.
	Skips         []finding.Skip
	ListInstances bool
	// AllFixes lifts the bound on the work that goes into fixes.
	AllFixes bool
	// JudgesEverything also judges what the change does not reach, to test that skipping it loses nothing.
	JudgesEverything bool
	// Collector gets each update. So does Send, if it is set, from one goroutine at a time.
	Collector stream.Collector
	Send      func(stream.Update) error

	// change is nil without a base.
	change     *edits.Set
	sending    sync.Mutex
	comments   memo.Map[string, comments]
	mentionsUs memo.Map[string, bool]
	index      plan.Index
	departures pairing.Departures
	shares     budget.Run
}

// Run analyses the job. Only an ended context, a tree that cannot be read or a failure of Send is an error.
func (j *Job) Run(ctx context.Context) error {
	err := j.send(stream.Update{Settings: &stream.Settings{
		FailOn: j.Settings.FailOn, FailOnIncomplete: j.Settings.FailOnIncomplete, Loosened: j.Settings.Loosened, Dir: j.Settings.Dir,
	}})
	if err != nil {
		return err
	}
	reviews, err := j.start(ctx)
	if err != nil {
		return err
	}
	if err := j.everyReview(ctx, reviews, j.planRoot); err != nil {
		return err
	}
	for _, r := range reviews {
		j.departures.Add(r.departures)
	}
	if err := j.everyReview(ctx, reviews, j.searchRoot); err != nil {
		return err
	}
	if err := j.send(stream.Update{Skips: j.limitSkips()}); err != nil {
		return err
	}
	return j.addFixes(ctx, reviews)
}

// Answer takes the place of Run for an inquiry.
func (j *Job) Answer(answers *finding.Answers) error { return j.send(stream.Update{Answers: answers}) }

func (j *Job) start(ctx context.Context) ([]*review, error) {
	targets, err := j.targets()
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return nil, err
	}
	start, reviews := &stream.Start{}, make([]*review, len(targets))
	for i, target := range targets {
		start.Roots = append(start.Roots, target.Head.Dir)
		reviews[i] = &review{target: target, sent: stream.Root{Index: i}, steps: budget.New(ctx, budget.RootSteps)}
	}
	var mistakes []finding.Skip
	if !j.ListInstances {
		start.NewIgnores, mistakes = j.newComments()
	}
	return reviews, j.send(stream.Update{Start: start, Skips: slices.Concat(j.Skips, mistakes, j.limitSkips())})
}

// everyReview takes the roots that are not done through a phase, side by side.
func (j *Job) everyReview(ctx context.Context, reviews []*review, phase func(*review) stream.Root) error {
	running, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	parallel.Each(j.Layout.Threads, len(reviews), func(i int) {
		if reviews[i].sent.Done || running.Err() != nil {
			return
		}
		if root := phase(reviews[i]); ctx.Err() == nil {
			if err := j.send(stream.Update{Root: &root}); err != nil {
				stop(err)
			}
		}
	})
	return cmp.Or(ctx.Err(), context.Cause(running))
}

// send holds back whatever may rest on a file that could not be read.
func (j *Job) send(update stream.Update) error {
	if err := j.ReadError(); err != nil {
		return err
	}
	j.sending.Lock()
	defer j.sending.Unlock()
	if j.Collector.Add(update); j.Send == nil {
		return nil
	}
	return j.Send(update)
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
