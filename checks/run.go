package checks

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/google/go-github/v60/github"

	"tfsteady/internal/github/githubapp"
	"tfsteady/internal/github/job"
)

// annotationsPerCall is GitHub's limit. Each call appends to those before.
const annotationsPerCall = 50

// run is one of the App's check runs.
type run struct {
	job.Reference
	id         int64
	conclusion string
	annotated  int
}

func (r *run) completed() bool { return r.conclusion != "" }

// ownConclusion leaves out what the run took from another pull request.
func (r *run) ownConclusion() string { return cmp.Or(r.Own, r.conclusion) }

// judged reports whether the run ended with a verdict on the whole change.
func (r *run) judged() bool { return r.ownConclusion() == success || r.ownConclusion() == failure }

func (t *task) listRuns(ctx context.Context) error {
	listed, err := githubapp.Pages(func(page github.ListOptions) ([]*github.CheckRun, *github.Response, error) {
		options := &github.ListCheckRunsOptions{CheckName: new(job.CheckName), AppID: &t.App.ID, Filter: new("all"), ListOptions: page}
		list, response, err := t.client.Checks.ListCheckRunsForRef(ctx, t.job.Repo.Owner, t.job.Repo.Name, t.job.Head, options)
		if err != nil {
			return nil, nil, err
		}
		return list.CheckRuns, response, nil
	})
	if err != nil {
		return fmt.Errorf("listing check runs: %w", err)
	}
	t.runs = nil
	for _, r := range listed {
		if reference, ok := job.ParseReference(r.GetExternalID()); ok {
			t.runs = append(t.runs, &run{reference, r.GetID(), r.GetConclusion(), r.GetOutput().GetAnnotationsCount()})
		}
	}
	slices.SortFunc(t.runs, func(a, b *run) int { return cmp.Compare(b.id, a.id) })
	return nil
}

// newestRun returns the run that counts for the job's subject, or nil.
func (t *task) newestRun() *run {
	return t.findRun(func(r *run) bool { return r.Subject == t.job.Subject })
}

// ownRun returns the run that an earlier attempt at this job created, or nil.
func (t *task) ownRun() *run {
	return t.findRun(func(r *run) bool { return r.Delivery == t.job.Delivery })
}

func (t *task) findRun(matches func(*run) bool) *run {
	if i := slices.IndexFunc(t.runs, matches); i >= 0 {
		return t.runs[i]
	}
	return nil
}

// owesNewRun reports whether the job still has to create a run, where the
// newest is nil or completed. A completed run cannot be opened again.
func (t *task) owesNewRun(newest *run) bool {
	switch t.job.Action {
	case job.Review:
		return newest == nil || !newest.judged() && t.ownRun() == nil || t.mergeBase != "" && newest.MergeBase != t.mergeBase
	case job.Rerun:
		return t.ownRun() == nil
	}
	return false
}

// openRun returns the run that this job's result belongs in. If that is
// completed, the result is there already.
func (t *task) openRun(ctx context.Context) (*run, error) {
	switch newest := t.newestRun(); {
	case newest == nil:
	case newest.MergeBase != t.mergeBase:
		if err := t.withdraw(ctx, baseChanged); err != nil {
			return nil, err
		}
	case !newest.completed() && newest != t.runs[0]:
		// Another pull request's run has come since, and would hide this one.
		if err := t.withdraw(ctx, superseded); err != nil {
			return nil, err
		}
	case !newest.completed() || !t.owesNewRun(newest):
		return newest, nil
	}
	return t.createRun(ctx)
}

func (t *task) createRun(ctx context.Context) (*run, error) {
	reference := job.Reference{Subject: t.job.Subject, MergeBase: t.mergeBase, Delivery: t.job.Delivery}
	created, _, err := t.client.Checks.CreateCheckRun(ctx, t.job.Repo.Owner, t.job.Repo.Name, github.CreateCheckRunOptions{
		Name: job.CheckName, HeadSHA: t.job.Head, ExternalID: new(reference.String()), DetailsURL: t.detailsURL(),
		Status: new("in_progress"), StartedAt: &github.Timestamp{Time: time.Now()},
	})
	if err != nil {
		return nil, fmt.Errorf("creating the check run: %w", err)
	}
	return &run{Reference: reference, id: created.GetID()}, nil
}

// detailsURL leads to the annotations. Left out, it is the App's home page, which is the service.
func (t *task) detailsURL() *string {
	switch {
	case t.job.Repo.URL == "":
		return nil
	case t.pull == nil:
		return new(t.job.Repo.URL + "/commit/" + t.job.Head)
	}
	return new(fmt.Sprintf("%s/pull/%d/files", t.job.Repo.URL, t.job.Pull))
}

// conclude sends the annotations that the run lacks, and completes it with the last of them.
func (t *task) conclude(ctx context.Context, r *run, v verdict) error {
	v, err := t.worstOnCommit(ctx, v)
	if err != nil {
		return err
	}
	reference := r.Reference
	reference.Own = v.own
	rest := v.annotations[min(r.annotated, len(v.annotations)):]
	for ; len(rest) > annotationsPerCall; rest = rest[annotationsPerCall:] {
		if err := t.updateRun(ctx, r, github.UpdateCheckRunOptions{Output: v.output(rest[:annotationsPerCall])}); err != nil {
			return err
		}
	}
	err = t.updateRun(ctx, r, github.UpdateCheckRunOptions{
		ExternalID: new(reference.String()), Status: new("completed"), Conclusion: &v.conclusion, Output: v.output(rest), Actions: v.buttons,
	})
	if err == nil {
		t.Metrics.Check(v.counted(), t.attempt.Received)
		t.log.Info("check concluded", "conclusion", v.conclusion, "annotations", len(v.annotations))
	}
	return err
}

func (t *task) updateRun(ctx context.Context, r *run, options github.UpdateCheckRunOptions) error {
	options.Name = job.CheckName // go-github sends it even when empty
	if _, _, err := t.client.Checks.UpdateCheckRun(ctx, t.job.Repo.Owner, t.job.Repo.Name, r.id, options); err != nil {
		return fmt.Errorf("updating the check run: %w", err)
	}
	return nil
}
