package checks

import (
	"context"
	"fmt"

	"tfsteady/internal/github/job"
)

// rerunSuite queues a re-run for each subject of the commit. The event names
// none for a fork, and each must wait for its own pull request's turn.
func (t *task) rerunSuite(ctx context.Context) error {
	subjects, err := t.subjects(ctx)
	if err != nil {
		return err
	}
	for subject := range subjects {
		rerun := t.job
		rerun.Action, rerun.Subject = job.Rerun, subject
		rerun.Delivery = fmt.Sprintf("%s.%d", t.job.Delivery, subject.Pull)
		if err := t.Enqueue(ctx, rerun); err != nil {
			return fmt.Errorf("queueing a re-run: %w", err)
		}
	}
	return nil
}

// subjects returns what the commit was checked for, or else the open pull requests that end in it.
func (t *task) subjects(ctx context.Context) (map[job.Subject]bool, error) {
	if err := t.listRuns(ctx); err != nil {
		return nil, err
	}
	subjects := map[job.Subject]bool{}
	for _, r := range t.runs {
		subjects[r.Subject] = true
	}
	if len(subjects) > 0 {
		return subjects, nil
	}
	pulls, err := t.client.OpenPulls(ctx, t.job.Repo.Owner, t.job.Repo.Name)
	if err != nil {
		return nil, fmt.Errorf("listing pull requests: %w", err)
	}
	for _, pull := range pulls {
		if pull.Head.SHA == t.job.Head {
			subjects[job.Subject{Pull: pull.Number}] = true
		}
	}
	return subjects, nil
}
