package queue

import (
	"context"
	"time"

	"github.com/riverqueue/river"

	"tfsteady/internal/github/job"
)

// backgroundQueue has one worker of its own, so no check ever waits behind indexing.
const backgroundQueue = "background"

// indexing is the stored form of a background job.
type indexing struct{ job.Job }

func (indexing) Kind() string { return "indexing_v1" }

type backgroundWorker struct {
	river.WorkerDefaults[indexing]
	queue  *Queue
	handle func(context.Context, job.Job, job.Attempt) error
}

func (w *backgroundWorker) Work(ctx context.Context, stored *river.Job[indexing]) error {
	const whileLeased = 5 * time.Second
	ctx, release, err := w.queue.leaseAll(ctx, stored.Args.Keys(), stored.ID)
	if err != nil {
		return river.JobSnooze(whileLeased)
	}
	defer release()
	return forRiver(w.handle(ctx, stored.Args.Job, attemptOf(stored.JobRow)))
}

func (w *backgroundWorker) NextRetry(stored *river.Job[indexing]) time.Time {
	return nextRetry(stored.JobRow)
}
