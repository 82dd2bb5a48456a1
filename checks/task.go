package checks

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"github.com/google/go-github/v60/github"

	"tfsteady/internal/github/githubapp"
	"tfsteady/internal/github/job"
	"tfsteady/internal/github/review"
	"tfsteady/templates"
)

// task is one attempt at a job, with what it has learnt from GitHub so far.
type task struct {
	*Runner
	job     job.Job
	attempt job.Attempt
	client  *githubapp.Installation
	log     *slog.Logger

	// runs are the App's check runs on the commit, newest first.
	runs []*run
	// pull is nil for a merge group.
	pull      *githubapp.Pull
	mergeBase string
	// compared is nil where GitHub would not compare the commits.
	compared []*github.CommitFile
}

// check concludes the commit's check, and then publishes its review. In that
// order, no trouble with comments can hold up a merge.
func (t *task) check(ctx context.Context) error {
	if err := t.look(ctx); err != nil {
		return err
	}
	if reason := t.obsolete(); reason != "" && t.job.Action == job.Review {
		return t.withdraw(ctx, reason)
	}
	if err := t.compare(ctx); err != nil {
		return err
	}
	current, err := t.openRun(ctx)
	if err != nil {
		return err
	}
	found, err := t.analyze(ctx, t.mergeBase)
	if err != nil {
		return err
	}
	return t.publish(ctx, current, found)
}

// look reads the commit's check runs, and the pull request as it is now:
// deliveries come late and out of order.
func (t *task) look(ctx context.Context) (err error) {
	if err := t.listRuns(ctx); err != nil || t.job.InMergeQueue() {
		return err
	}
	if t.pull, err = t.client.Pull(ctx, t.job.Repo.Owner, t.job.Repo.Name, t.job.Pull); err != nil {
		return fmt.Errorf("reading the pull request: %w", err)
	}
	// The API can lag behind a delivery. If it stays behind, the push was undone.
	if t.pull.Head.SHA == t.job.Before && t.job.Before != t.job.Head && t.attempt.Failures < 3 {
		return errors.New("the pull request does not show the pushed commit yet")
	}
	return nil
}

// Why a run is out of date.
const (
	pullClosed  = "the pull request is closed"
	branchMoved = "the branch has moved on to another commit"
	baseChanged = "the base of the pull request has changed"
	superseded  = "a newer run has taken its place"
)

// obsolete says why nobody waits for this commit's check any more, or "".
func (t *task) obsolete() string {
	switch {
	case t.pull == nil:
		return ""
	case t.pull.State != "open":
		return pullClosed
	case t.pull.Head.SHA != t.job.Head:
		return branchMoved
	}
	return ""
}

// withdraw concludes the run that an earlier attempt left open, if there is one.
func (t *task) withdraw(ctx context.Context, reason string) error {
	current := t.newestRun()
	if current == nil || current.completed() {
		return nil
	}
	title, summary := templates.Unfinished(reason + ".")
	return t.conclude(ctx, current, verdict{conclusion: "cancelled", title: title, summary: summary})
}

func (t *task) publish(ctx context.Context, current *run, found *analysis) error {
	result, err := t.present(ctx, found)
	if err != nil {
		return err
	}
	if !current.completed() {
		if err := t.conclude(ctx, current, t.verdictOf(result)); err != nil {
			return err
		}
	}
	if t.pull == nil || t.obsolete() != "" || len(result.Report.Findings) == 0 && t.pull.ReviewComments == 0 {
		return nil
	}
	pull := review.Pull{Client: t.client, Owner: t.job.Repo.Owner, Name: t.job.Repo.Name, Number: t.job.Pull}
	return pull.Publish(ctx, result, t.compared)
}
