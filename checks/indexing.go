package checks

import (
	"context"
	"errors"
	"fmt"
	"time"

	"tfsteady/internal/github/githubapp"
	"tfsteady/internal/github/job"
	"tfsteady/internal/run/modules"
	"tfsteady/internal/service/index"
)

const (
	// indexingTurn is how long one installation is indexed before another has its turn.
	indexingTurn = time.Minute
	// maxIndexFailures is the number of attempts after which a repository is left out.
	maxIndexFailures = 3
)

func (t *task) indexAccess() index.Access {
	return index.Access{
		Installation: t.job.Installation, Source: t.source(), Host: modules.WebHost(t.client.BaseURL.String()),
		Child: t.child(), Indexed: t.Metrics.Indexed,
	}
}

// index runs a background job. It uses only the calls that checks can spare.
func (t *task) index(ctx context.Context) error {
	err := t.updateIndex(ctx)
	if errors.Is(err, githubapp.ErrUninstalled) {
		return t.Index.Forget(ctx, t.indexAccess())
	}
	return err
}

func (t *task) updateIndex(ctx context.Context) error {
	if exists, err := t.Index.Exists(ctx, t.job.Installation); err != nil || !exists && t.job.Action == job.Reindex {
		return err // it is built when a check first needs it
	}
	view, outdated, err := t.outdated(ctx)
	if err != nil {
		return err
	}
	turnEnds := time.Now().Add(indexingTurn)
	failed, err := view.Refresh(ctx, outdated, func() error {
		if time.Now().After(turnEnds) {
			return &job.Postponed{Until: time.Now(), Reason: "giving other installations their turn"}
		}
		return t.client.Spare()
	})
	if _, waits := errors.AsType[*job.Postponed](err); err != nil && (waits || ctx.Err() != nil || t.attempt.Failures < maxIndexFailures) {
		return err
	}
	for _, r := range failed {
		t.log.Warn("a repository is left out of the index for an hour, or until its next push", "left_out", r.FullName(), "error", err)
		if err := view.GiveUp(ctx, r); err != nil {
			return err
		}
	}
	if view.Find(t.job.Repo.ID) == nil {
		return nil
	}
	return t.renewCheck(ctx)
}

// outdated returns the repositories that the job has to read.
func (t *task) outdated(ctx context.Context) (*index.View, []*index.Repository, error) {
	if t.job.Action == job.Reindex && t.job.Repo.Name != "" {
		if err := t.client.Spare(); err != nil {
			return nil, nil, err
		}
		view, err := t.Index.OpenOne(ctx, t.indexAccess(), t.job.Repo.Owner, t.job.Repo.Name)
		if err != nil {
			return nil, nil, err
		}
		return view, view.Repositories, nil
	}
	// This does not wait for spare calls: it deletes what is kept of a removed repository.
	view, err := t.Index.Open(ctx, t.indexAccess())
	if err != nil {
		return nil, nil, err
	}
	return view, stale(view.Repositories), nil
}

// renewCheck runs again a check that was concluded before the index was complete.
func (t *task) renewCheck(ctx context.Context) error {
	if t.job.Head == "" || t.job.InMergeQueue() {
		return nil
	}
	pull, err := t.client.Pull(ctx, t.job.Repo.Owner, t.job.Repo.Name, t.job.Pull)
	if err != nil || !pull.OpenAt(t.job.Head) {
		return err
	}
	rerun := t.job
	rerun.Action = job.Rerun
	rerun.Delivery += ".rerun"
	if err := t.Enqueue(ctx, rerun); err != nil {
		return fmt.Errorf("queueing a re-run: %w", err)
	}
	return nil
}
