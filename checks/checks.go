// Package checks takes one job from end to end: it reads the commits, runs the
// analysis, concludes the check run and publishes the review.
//
// A job can be cut off at any point and run again. Each step first looks at
// what is on GitHub already, so nothing is written twice.
package checks

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"time"

	"tfsteady/internal/github/accepted"
	"tfsteady/internal/github/githubapp"
	"tfsteady/internal/github/job"
	"tfsteady/internal/github/snapshot"
	"tfsteady/internal/run/isolate"
	"tfsteady/internal/run/modules"
	"tfsteady/internal/service/index"
	"tfsteady/internal/service/metrics"
)

// jobTimeout bounds one attempt, with all its downloads.
const jobTimeout = 10 * time.Minute

// Runner runs jobs. It is safe for concurrent use, but two jobs that share a
// key must not run at once.
type Runner struct {
	App      *githubapp.App
	Cache    *snapshot.Cache
	Accepted accepted.Store
	// Index is nil where no callers in other repositories are to be checked.
	Index  *index.Index
	Limits isolate.Limits
	// Registries are the only module registries that are asked.
	Registries []string
	// Enqueue stores a job that follows from another.
	Enqueue func(context.Context, job.Job) error
	Metrics *metrics.Metrics
	Log     *slog.Logger

	defaults defaultSettings
	releases modules.Releases
}

// Run makes one attempt at a job. After an error the job must be run again,
// unless that is a [job.ErrHopeless].
func (r *Runner) Run(ctx context.Context, j job.Job, attempt job.Attempt) error {
	t := &task{
		Runner: r, job: j, attempt: attempt, client: r.App.Installation(j.Installation),
		log: r.Log.With("delivery", j.Delivery, "action", j.Action, "repository", j.Repo.String(), "pull", j.Pull, "commit", j.Head),
	}
	started := time.Now()
	err := t.try(ctx)
	outcome, err := t.settle(ctx, err)
	r.Metrics.Attempt(string(outcome))
	log := t.log.With("outcome", outcome, "seconds", time.Since(started).Seconds())
	switch {
	case err == nil:
		log.Info("job ended")
	case outcome == postponed:
		log.Info("job ended", "reason", err)
	default:
		log.Warn("job ended", "error", err)
	}
	return err
}

func (t *task) try(ctx context.Context) (err error) {
	if t.attempt.Crashes >= maxCrashes {
		return errCrashLoop
	}
	ctx, cancel := context.WithTimeoutCause(ctx, jobTimeout, errTimeout)
	defer cancel()
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		} else if err != nil && errors.Is(context.Cause(ctx), errTimeout) {
			err = errTimeout
		}
	}()
	switch t.job.Action {
	case job.Index, job.Reindex:
		return t.index(ctx)
	case job.RerunSuite:
		return t.rerunSuite(ctx)
	case job.Fix, job.Accept:
		return t.press(ctx)
	}
	return t.check(ctx)
}
