package queue

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"tfsteady/internal/github/job"
	"tfsteady/internal/service/database"
)

func newQueue(t *testing.T, workers int, handle func(context.Context, job.Job, job.Attempt) error) *Queue {
	t.Parallel()
	db, err := database.OpenSQLite(t.Context(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	q, err := New(db, Config{Workers: workers, Handle: handle, Sweep: func(context.Context, time.Time) error { return nil }, Log: slog.New(slog.DiscardHandler)})
	if err != nil {
		t.Fatal(err)
	}
	return q
}

func add(t *testing.T, q *Queue, delivery string, installation int64, pull int) {
	j := job.Job{Delivery: delivery, Installation: installation, Repo: job.Repo{ID: installation}, Subject: job.Subject{Pull: pull}}
	if err := q.Enqueue(t.Context(), j); err != nil {
		t.Error(err)
	}
}

func runUntilEmpty(t *testing.T, q *Queue) {
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer stop()
	go func() {
		for tick(ctx, 20*time.Millisecond) {
			if depth, _, err := q.Backlog(ctx); depth == 0 && err == nil {
				stop()
			}
		}
	}()
	if err := q.Run(ctx); err != nil && ctx.Err() == nil || errors.Is(ctx.Err(), context.DeadlineExceeded) {
		t.Fatalf("the queue did not empty: %v", err)
	}
}

func TestEachDeliveryRunsOnceAndAloneOnItsPullRequest(t *testing.T) {
	var running, ran atomic.Int32
	q := newQueue(t, 8, func(context.Context, job.Job, job.Attempt) error {
		if running.Add(1) > 1 {
			t.Error("two jobs had the pull request at once")
		}
		time.Sleep(10 * time.Millisecond)
		running.Add(-1)
		ran.Add(1)
		return nil
	})
	for range 2 { // the second time they are all done
		var senders sync.WaitGroup
		for n := range 20 {
			senders.Go(func() { add(t, q, fmt.Sprint(n%5), 1, 7) })
		}
		senders.Wait()
		runUntilEmpty(t, q)
	}
	if ran.Load() != 5 {
		t.Errorf("%d jobs ran", ran.Load())
	}
}

func TestQuietInstallationOvertakesABacklog(t *testing.T) {
	var order []string
	q := newQueue(t, 1, func(_ context.Context, j job.Job, _ job.Attempt) error {
		order = append(order, j.Delivery)
		return nil
	})
	for n := range 30 {
		add(t, q, fmt.Sprint(n), 1, n+1)
	}
	add(t, q, "quiet", 2, 1)
	if depth, oldest, err := q.Backlog(t.Context()); depth != 31 || time.Since(oldest).Abs() > time.Minute {
		t.Errorf("backlog: %d since %s, %v", depth, oldest, err)
	}
	runUntilEmpty(t, q)
	if place := slices.Index(order, "quiet"); place < 0 || place > 6 {
		t.Errorf("order: %q", order)
	}
}

func TestWaitingIsNoFailureAndAHopelessJobEnds(t *testing.T) {
	results := []error{&job.Postponed{Until: time.Now()}, errors.New("a fault"), job.ErrHopeless}
	var past []string
	q := newQueue(t, 1, func(_ context.Context, _ job.Job, attempt job.Attempt) error {
		past = append(past, fmt.Sprint(attempt.Failures, attempt.Crashes))
		return results[len(past)-1]
	})
	add(t, q, "d", 1, 1)
	// As a killed process leaves it.
	if _, err := q.db.Exec(`UPDATE river_job SET state = 'running', attempt = 1`); err != nil {
		t.Fatal(err)
	}
	runUntilEmpty(t, q)
	if want := []string{"0 1", "0 1", "1 1"}; !slices.Equal(past, want) {
		t.Errorf("failures and crashes: %q, want %q", past, want)
	}
}

func TestBackgroundJobHoldsUpNoCheckAndCanBeAskedForAgain(t *testing.T) {
	started, checked := make(chan struct{}), make(chan struct{})
	indexing := job.Job{Delivery: "index", Action: job.Index, Installation: 1}
	var q *Queue
	var runs atomic.Int32
	q = newQueue(t, 1, func(ctx context.Context, j job.Job, _ job.Attempt) error {
		switch {
		case j.InBackground() && runs.Add(1) == 1:
			close(started)
			<-checked
		case !j.InBackground():
			<-started
			close(checked)
			for runs.Load() < 2 && tick(ctx, 20*time.Millisecond) {
				if err := q.Enqueue(ctx, indexing); err != nil {
					return err
				}
			}
		}
		return nil
	})
	if err := q.Enqueue(t.Context(), indexing); err != nil {
		t.Fatal(err)
	}
	add(t, q, "check", 1, 1)
	runUntilEmpty(t, q)
}
