package checks

import (
	"context"
	"fmt"
	"slices"

	"tfsteady/templates"
)

// The conclusions that are a verdict on a commit, from the mildest.
const (
	success = "success"
	neutral = "neutral"
	failure = "failure"
)

// severity is -1 for a run that is open or cancelled.
func severity(conclusion string) int {
	return slices.Index([]string{success, neutral, failure}, conclusion)
}

// worstOnCommit raises a verdict to the worst of the other open pull requests
// that end in the same commit. GitHub shows the newest run on all of them.
func (t *task) worstOnCommit(ctx context.Context, v verdict) (verdict, error) {
	if severity(v.conclusion) < 0 {
		return v, nil
	}
	worst, from := v.conclusion, 0
	seen := map[int]bool{t.job.Pull: true}
	for _, r := range t.runs {
		if seen[r.Pull] || r.InMergeQueue() || severity(r.ownConclusion()) < 0 {
			continue
		}
		if seen[r.Pull] = true; severity(r.ownConclusion()) <= severity(worst) {
			continue
		}
		other, err := t.client.Pull(ctx, t.job.Repo.Owner, t.job.Repo.Name, r.Pull)
		if err != nil {
			return v, fmt.Errorf("reading another pull request of the commit: %w", err)
		}
		if other.OpenAt(t.job.Head) {
			worst, from = r.ownConclusion(), r.Pull
		}
	}
	if from != 0 {
		v.own, v.conclusion = v.conclusion, worst
		v.title, v.summary = templates.SharedCommit(from, t.job.Pull, worst == failure, v.summary)
	}
	return v, nil
}
