package checks

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"time"

	"tfsteady/internal/github/githubapp"
	"tfsteady/internal/github/job"
	"tfsteady/internal/run/isolate"
	"tfsteady/templates"
)

const (
	// patience is the number of failures, within about 80 seconds, after which a
	// check stops holding up merges.
	patience = 5
	// maxFailures ends a job whose check is concluded and whose review is not through.
	maxFailures = 12
	// maxCrashes ends a job that may itself be what kills the process.
	maxCrashes = 8
	// maxWait ends the check of a commit that needs more calls than any hour allows.
	maxWait = 3 * time.Hour
)

var (
	errTimeout   = fmt.Errorf("it took longer than %g minutes", jobTimeout.Minutes())
	errCrashLoop = errors.New("the service was stopped again and again while it worked on this commit")
)

// outcome is how an attempt ended.
type outcome string

const (
	done      outcome = "done"
	postponed outcome = "postponed"
	retried   outcome = "retried"
	abandoned outcome = "abandoned"
)

// settle decides what becomes of an attempt that ended with err. A job is given
// up only once its check is concluded, or can never be.
func (t *task) settle(ctx context.Context, err error) (outcome, error) {
	_, waits := errors.AsType[*job.Postponed](err)
	failures := t.attempt.Failures + 1
	switch {
	case err == nil:
		return done, nil
	case ctx.Err() != nil || waits && time.Since(t.attempt.Received) < maxWait:
		return postponed, err
	case errors.Is(err, githubapp.ErrUninstalled):
		return abandoned, fmt.Errorf("%w: %w", job.ErrHopeless, err)
	case failures < patience && !lasting(err) && !waits:
		return retried, err
	}
	concluded, fault := t.giveUp(ctx, err)
	switch {
	case waits && (fault != nil || !concluded):
		return postponed, err
	case fault != nil && !githubapp.Refused(fault):
		return retried, errors.Join(err, fault)
	case fault == nil && !concluded && failures < maxFailures && !lasting(err) && !githubapp.Refused(err):
		return retried, err
	}
	return abandoned, fmt.Errorf("%w: %w", job.ErrHopeless, errors.Join(err, fault))
}

// lasting reports whether another attempt would end the same way.
func lasting(err error) bool {
	_, crashed := errors.AsType[*isolate.CrashError](err)
	return crashed || errors.Is(err, errTimeout) || errors.Is(err, errCrashLoop) || errors.Is(err, errNoMergeBase)
}

// giveUp concludes the job's check as neutral. It never replaces a verdict that
// nobody asked to have again.
func (t *task) giveUp(ctx context.Context, cause error) (concluded bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	if t.job.Action == job.RerunSuite || t.job.InBackground() {
		return false, nil
	}
	if err := t.listRuns(ctx); err != nil {
		return false, err
	}
	current := t.newestRun()
	if current == nil || current.completed() {
		if !t.owesNewRun(current) {
			return false, nil
		}
		if current, err = t.createRun(ctx); err != nil {
			return false, err
		}
	}
	title, summary := templates.Unfinished(fmt.Sprintf("%s. The service's log has more under delivery %s.", explain(cause), t.job.Delivery))
	return true, t.conclude(ctx, current, verdict{conclusion: neutral, title: title, summary: summary})
}

// explain words an error for the pull request, without the service's own addresses.
func explain(err error) string {
	_, waited := errors.AsType[*job.Postponed](err)
	_, unreachable := errors.AsType[*url.Error](err)
	switch status := githubapp.Status(err); {
	case lasting(err):
		return err.Error()
	case status != 0:
		return fmt.Sprintf("GitHub kept answering with status %d", status)
	case waited:
		return "GitHub's rate limit held it up for hours"
	case unreachable:
		return "GitHub could not be reached"
	}
	return "the service ran into an error of its own"
}
