package queue

import (
	"context"
	"crypto/rand"
	"errors"
	"time"
)

// Replicas keep out of each other's pull requests with leases in a table. An
// advisory lock would end with its connection, unknown to the job that holds it.
const (
	leaseSeconds  = 20
	renewInterval = 3 * time.Second
	// holdLimit stops a job that cannot renew well before another can take its lease.
	holdLimit = 15 * time.Second
)

var errLeased = errors.New("another replica holds the lease")

// leaseAll takes all the keys or none.
func (q *Queue) leaseAll(ctx context.Context, keys []string, jobID int64) (leased context.Context, release func(), err error) {
	if len(keys) == 0 {
		return ctx, func() {}, nil
	}
	ctx, releaseFirst, err := q.lease(ctx, keys[0], jobID)
	if err != nil {
		return nil, nil, err
	}
	leased, releaseRest, err := q.leaseAll(ctx, keys[1:], jobID)
	if err != nil {
		releaseFirst()
		return nil, nil, err
	}
	return leased, func() { releaseRest(); releaseFirst() }, nil
}

// lease takes key for a job. The context ends if the lease cannot be kept.
func (q *Queue) lease(ctx context.Context, key string, jobID int64) (leased context.Context, release func(), err error) {
	if !q.db.Shared {
		return ctx, func() {}, nil
	}
	holder := rand.Text()
	if err := q.claim(ctx, key, jobID, holder); err != nil {
		return nil, nil, err
	}
	leased, cancel := context.WithCancel(ctx)
	renewing := make(chan struct{})
	go func() {
		defer close(renewing)
		expiry := time.AfterFunc(holdLimit-renewInterval, cancel)
		defer expiry.Stop()
		for tick(leased, renewInterval) {
			asked := time.Now()
			switch err := q.claim(leased, key, jobID, holder); {
			case err == nil:
				expiry.Reset(holdLimit - time.Since(asked))
			case errors.Is(err, errLeased):
				cancel()
			}
		}
	}()
	return leased, func() {
		cancel()
		<-renewing
		ctx, done := context.WithTimeout(context.WithoutCancel(ctx), renewInterval)
		defer done()
		// A lease that cannot be given back runs out.
		_, _ = q.db.ExecContext(ctx, `DELETE FROM tfsteady_lease WHERE subject = $1 AND holder = $2`, key, holder)
	}, nil
}

// claim takes a lease that is free, or renews holder's.
func (q *Queue) claim(ctx context.Context, key string, jobID int64, holder string) error {
	ctx, cancel := context.WithTimeout(ctx, renewInterval)
	defer cancel()
	result, err := q.db.ExecContext(ctx, `
		INSERT INTO tfsteady_lease AS lease (subject, job, holder, expires_at)
		VALUES ($1, $2, $3, now() + make_interval(secs => $4))
		ON CONFLICT (subject) DO UPDATE SET job = $2, holder = $3, expires_at = excluded.expires_at
		WHERE lease.holder = $3 OR lease.expires_at < now()`, key, jobID, holder, leaseSeconds)
	if err != nil {
		return err
	}
	if claimed, err := result.RowsAffected(); err != nil || claimed == 0 {
		return errors.Join(errLeased, err)
	}
	return nil
}

// rescueOrphans puts back the jobs of dead replicas: those that are running
// with no lease. River's own rescue waits for longer than any job may take.
func (q *Queue) rescueOrphans(ctx context.Context) {
	for tick(ctx, renewInterval) {
		_, err := q.db.ExecContext(ctx, `
			WITH expired AS (DELETE FROM tfsteady_lease WHERE expires_at < now())
			UPDATE river_job SET state = 'available'
			WHERE state = 'running' AND attempted_at < now() - make_interval(secs => $1)
			AND id NOT IN (SELECT job FROM tfsteady_lease WHERE expires_at >= now())`, leaseSeconds)
		if err != nil && ctx.Err() == nil {
			q.log.Warn("cannot look for the jobs of dead replicas", "error", err)
		}
	}
}

// tick waits, and reports whether ctx is still alive.
func tick(ctx context.Context, wait time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(wait):
		return true
	}
}
