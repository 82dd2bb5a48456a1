package queue

import (
	"context"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"
)

const (
	sweepQueue    = "sweep"
	sweepInterval = 2 * time.Minute
)

type sweep struct{}

func (sweep) Kind() string { return "sweep_v1" }

var unfinished = []rivertype.JobState{
	rivertype.JobStateAvailable, rivertype.JobStatePending, rivertype.JobStateRetryable,
	rivertype.JobStateRunning, rivertype.JobStateScheduled,
}

func periodicSweep() *river.PeriodicJob {
	return river.NewPeriodicJob(river.PeriodicInterval(sweepInterval), func() (river.JobArgs, *river.InsertOpts) {
		return sweep{}, &river.InsertOpts{Queue: sweepQueue, MaxAttempts: 3, UniqueOpts: river.UniqueOpts{ByState: unfinished}}
	}, &river.PeriodicJobOpts{RunOnStart: true})
}

type sweeper struct {
	river.WorkerDefaults[sweep]
	queue *Queue
	sweep func(ctx context.Context, last time.Time) error
}

func (s *sweeper) Work(ctx context.Context, stored *river.Job[sweep]) error {
	ctx, release, err := s.queue.lease(ctx, sweepQueue, stored.ID)
	if err != nil {
		return err
	}
	defer release()
	done, err := s.queue.client.JobList(ctx, river.NewJobListParams().Kinds(sweep{}.Kind()).
		States(rivertype.JobStateCompleted).OrderBy(river.JobListOrderByID, river.SortOrderDesc).First(1))
	if err != nil {
		return err
	}
	var last time.Time
	if len(done.Jobs) > 0 {
		last = *done.Jobs[0].AttemptedAt
	}
	return forRiver(s.sweep(ctx, last))
}
