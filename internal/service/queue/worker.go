package queue

import (
	"context"
	"errors"
	"math"
	"time"

	"github.com/riverqueue/river"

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
	for _, key := range j.Keys() {
		leased, release, err := w.queue.lease(ctx, key, stored.ID)
		if err != nil {
			// Another replica has the commit or the pull request, or the database is away.
			return river.JobSnooze(shares.nextTurn(j.Installation, time.Now()))
		}
		defer release()
		ctx = leased
	}
	failures := len(stored.Errors)
	return forRiver(w.handle(ctx, j, job.Attempt{
		Received: stored.CreatedAt,
		Failures: failures,
		Crashes:  stored.Attempt - 1 - failures,
	}))
}

// NextRetry waits 2, 6, 18, 54 seconds and so on, up to ten minutes.
func (w *worker) NextRetry(stored *river.Job[delivery]) time.Time {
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
