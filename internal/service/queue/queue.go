// Package queue keeps jobs durably in River and runs them: each delivery once,
// each pull request in one place at a time, and fairly between installations.
package queue

import (
	"context"
	"database/sql"
	"fmt"
	"log/slog"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"tfsteady/internal/github/job"
	"tfsteady/internal/service/database"
)

const (
	// jobTimeout only backs up the shorter deadline that a handler sets itself.
	jobTimeout = 15 * time.Minute
	// drainTimeout ends before the 30 seconds that Kubernetes waits by default.
	drainTimeout = 20 * time.Second
	// retention outlasts the 7 days in which GitHub can redeliver, so that a
	// finished job still marks its delivery as seen.
	retention = 8 * 24 * time.Hour
	// maxAttempts makes for about a day of retries.
	maxAttempts = 150
)

// Config says what the queue runs.
type Config struct {
	// Workers is the number of jobs that this process runs at once.
	Workers int
	// Handle runs a job. An error brings a retry, unless it is [job.ErrHopeless].
	Handle func(context.Context, job.Job, job.Attempt) error
	// Sweep runs on one replica every few minutes. It is given the start of the
	// last sweep that succeeded, or the zero time.
	Sweep func(ctx context.Context, last time.Time) error
	Log   *slog.Logger
}

// Queue is safe for concurrent use.
type Queue struct {
	db     *database.DB
	client *river.Client[*sql.Tx]
	log    *slog.Logger
	shares *shares
	inbox  inbox
}

// delivery is the stored form of a job. A change to job.Job that older
// releases would misread needs a new kind.
type delivery struct{ job.Job }

func (delivery) Kind() string { return "delivery_v1" }

// New returns a queue that takes jobs at once, and runs them during [Queue.Run].
func New(db *database.DB, config Config) (*Queue, error) {
	q := &Queue{db: db, log: config.Log, shares: newShares(config.Workers)}
	workers := river.NewWorkers()
	river.AddWorker(workers, &worker{queue: q, handle: config.Handle})
	river.AddWorker(workers, &backgroundWorker{queue: q, handle: config.Handle})
	river.AddWorker(workers, &sweeper{queue: q, sweep: config.Sweep})
	var err error
	q.client, err = river.NewClient(db.River, &river.Config{
		Queues:                      map[string]river.QueueConfig{river.QueueDefault: {MaxWorkers: config.Workers}, backgroundQueue: {MaxWorkers: 1}, sweepQueue: {MaxWorkers: 1}},
		Workers:                     workers,
		PeriodicJobs:                []*river.PeriodicJob{periodicSweep()},
		Logger:                      slog.New(warnings{config.Log.Handler()}),
		FetchPollInterval:           500 * time.Millisecond,
		PollOnly:                    !db.Shared, // River wakes the workers of its own process without polling
		JobTimeout:                  jobTimeout,
		SoftStopTimeout:             drainTimeout,
		MaxAttempts:                 maxAttempts,
		CompletedJobRetentionPeriod: retention,
		CancelledJobRetentionPeriod: retention,
		DiscardedJobRetentionPeriod: retention,
	})
	return q, err
}

// Run works until ctx ends, and then drains: running jobs get some time to
// finish, and the rest go back into the queue.
func (q *Queue) Run(ctx context.Context) error {
	if q.db.Shared {
		go q.rescueOrphans(ctx)
	} else if err := q.reclaim(ctx); err != nil {
		return fmt.Errorf("taking over the last run's jobs: %w", err)
	}
	if err := q.client.Start(ctx); err != nil {
		return fmt.Errorf("starting the queue: %w", err)
	}
	<-q.client.Stopped()
	return nil
}

// reclaim frees what a killed process held. Only one process at a time has an
// SQLite store, so nothing in it is really running.
func (q *Queue) reclaim(ctx context.Context) error {
	_, err := q.db.ExecContext(ctx, `UPDATE river_job SET state = 'available' WHERE state = 'running'; DELETE FROM river_leader`)
	return err
}

// Backlog returns how many deliveries are unfinished, on all replicas, and when
// the oldest came.
func (q *Queue) Backlog(ctx context.Context) (depth int, oldest time.Time, err error) {
	var first sql.NullInt64
	err = q.db.QueryRowContext(ctx, `
		SELECT count(*), min(id) FROM river_job
		WHERE state IN ('available', 'running', 'retryable', 'scheduled') AND queue = $1`, river.QueueDefault).Scan(&depth, &first)
	if err != nil || !first.Valid {
		return 0, time.Time{}, err
	}
	var row *rivertype.JobRow
	if row, err = q.client.JobGet(ctx, first.Int64); err != nil {
		return 0, time.Time{}, err
	}
	return depth, row.CreatedAt, nil
}

// warnings drops River's routine lines, which repeat what the handlers log.
type warnings struct{ slog.Handler }

func (w warnings) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && w.Handler.Enabled(ctx, level)
}
