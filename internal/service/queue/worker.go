package queue

import (
	"context"
	"errors"
	"math"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"tfsteady/internal/github/job"
)

// worker runs deliveries.
type worker struct {
	river.WorkerDefaults[delivery]
	queue  *Queue
	handle func(context.Context, job.Job, job.Attempt) error
}

func (w *worker) Work(ctx context.Context, stored *river.Job[delivery]) error {
	j, shares := stored.Args.Job, w.queue.shares
	if !shares.admit(j) {
		return river.JobSnooze(shares.nextTurn(j.Installation, time.Now()))
	}
	defer shares.leave(j)
	ctx, release, err := w.queue.leaseAll(ctx, j.Keys(), stored.ID)
	if err != nil {
		// Another replica has the commit or the pull request, or the database is away.
		return river.JobSnooze(shares.nextTurn(j.Installation, time.Now()))
	}
	defer release()
	return forRiver(w.handle(ctx, j, attemptOf(stored.JobRow)))
}

func (w *worker) NextRetry(stored *river.Job[delivery]) time.Time { return nextRetry(stored.JobRow) }

func attemptOf(stored *rivertype.JobRow) job.Attempt {
	failures := len(stored.Errors)
	return job.Attempt{Received: stored.CreatedAt, Failures: failures, Crashes: stored.Attempt - 1 - failures}
}

// nextRetry waits 2, 6, 18, 54 seconds and so on, up to ten minutes.
func nextRetry(stored *rivertype.JobRow) time.Time {
	seconds := min(2*math.Pow(3, float64(len(stored.Errors))), 600)
	return time.Now().Add(time.Duration(seconds) * time.Second)
}

func forRiver(err error) error {
	if errors.Is(err, job.ErrHopeless) {
		return river.JobCancel(err)
	}
	if postponed, ok := errors.AsType[*job.Postponed](err); ok {
		return river.JobSnooze(max(time.Until(postponed.Until), time.Second))
	}
	return err
}
