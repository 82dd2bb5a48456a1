package checks

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/google/go-github/v60/github"

	"tfsteady/analyzer/finding"
	"tfsteady/internal/github/accepted"
	"tfsteady/internal/github/githubapp"
	"tfsteady/internal/github/job"
)

// refusal is why a button does nothing, in words for whoever pressed it.
type refusal string

func (r refusal) Error() string { return string(r) }

// press acts on a button. It acts only on the findings that the pressed run
// showed, and writes a refusal into that run's summary.
func (t *task) press(ctx context.Context) error {
	if err := t.look(ctx); err != nil {
		return err
	}
	if t.ownRun() != nil {
		return t.check(ctx) // an earlier attempt got as far as the new run
	}
	pressed := t.findRun(func(r *run) bool { return r.id == t.job.Run })
	if pressed == nil {
		return nil
	}
	if err := t.compare(ctx); err != nil {
		return err
	}
	found, err := t.analyze(ctx, pressed.MergeBase)
	if err != nil {
		return err
	}
	button, act := acceptButton, t.accept
	if t.job.Action == job.Fix {
		button, act = fixButton, t.commitFixes
	}
	if err = t.requirePusher(ctx); err == nil {
		err = act(ctx, found)
	}
	if why, refused := errors.AsType[refusal](err); refused {
		t.log.Info("button refused", "sender", t.job.Sender, "reason", why)
		return t.note(ctx, pressed, found, fmt.Sprintf("The button “%s” did nothing for %s: %s.", button.Label, t.job.Sender, why))
	}
	return err
}

func (t *task) requirePusher(ctx context.Context) error {
	level, _, err := t.client.Repositories.GetPermissionLevel(ctx, t.job.Repo.Owner, t.job.Repo.Name, t.job.Sender)
	if err != nil && githubapp.Status(err) != http.StatusNotFound {
		return fmt.Errorf("reading the sender's permission: %w", err)
	}
	if permission := level.GetPermission(); permission != "write" && permission != "admin" {
		return refusal("it takes someone who may push to this repository")
	}
	return nil
}

// requireCurrent refuses an analysis that is no longer that of the pull request.
func (t *task) requireCurrent(found *analysis) error {
	if reason := t.obsolete(); reason != "" {
		return refusal(reason)
	}
	if found.mergeBase != t.mergeBase {
		return refusal(baseChanged)
	}
	return nil
}

func (t *task) note(ctx context.Context, r *run, found *analysis, note string) error {
	result, err := t.present(ctx, found)
	if err != nil {
		return err
	}
	v, err := t.worstOnCommit(ctx, t.verdictOf(result, note))
	if err != nil {
		return err
	}
	return t.updateRun(ctx, r, github.UpdateCheckRunOptions{Output: v.output(nil), Actions: v.buttons})
}

// accept records the acceptance and shows it in a new run: annotations cannot be taken back.
func (t *task) accept(ctx context.Context, found *analysis) error {
	if err := t.requireCurrent(found); err != nil {
		return err
	}
	result, err := t.present(ctx, found)
	if err != nil {
		return err
	}
	open := slices.DeleteFunc(slices.Clone(result.Report.Findings), func(f finding.Finding) bool { return !accepted.Eligible(f) })
	current := t.newestRun()
	if len(open) == 0 && current.id != t.job.Run {
		return nil // a second press
	}
	if err := t.Accepted.Add(ctx, t.job.Repo.ID, t.job.Pull, t.job.Sender, open); err != nil {
		return fmt.Errorf("storing the acceptance: %w", err)
	}
	t.log.Info("findings accepted", "sender", t.job.Sender, "findings", len(open))
	if err := t.withdraw(ctx, superseded); err != nil {
		return err
	}
	if current, err = t.createRun(ctx); err != nil {
		return err
	}
	return t.publish(ctx, current, found)
}
