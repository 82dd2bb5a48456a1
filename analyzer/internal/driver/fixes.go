package driver

import (
	"context"
	"slices"

	"tfsteady/analyzer/internal/base/budget"
	"tfsteady/analyzer/internal/fix/verify"
	"tfsteady/analyzer/internal/repo/layout"
)

func (j *Job) addFixes(ctx context.Context, groups []*group, reviews []*review) error {
	if len(groups) == 0 {
		return ctx.Err()
	}
	job := verify.Job{Head: j.Head, Others: j.callers, NewPass: j.newPass, Enabled: j.Settings.Enabled, Steps: j.shares.Fixes()}
	baselines := map[*review]*verify.Baseline{}
	for _, r := range reviews {
		baselines[r] = &verify.Baseline{Target: r.target, Applied: j.isApplied(r.target), Results: r.results, Skips: r.skips}
		job.Roots = append(job.Roots, baselines[r])
	}
	findings := make([]*verify.Finding, len(groups))
	for i, g := range groups {
		findings[i] = &verify.Finding{Finding: g.Finding}
		for _, m := range g.members {
			findings[i].Members = append(findings[i].Members, verify.Member{Result: m.Result, In: baselines[m.review]})
		}
	}
	budget.Guard(func() { job.Mend(ctx, findings) })
	for i, g := range groups {
		g.Finding = findings[i].Finding
	}
	return ctx.Err()
}

func (j *Job) isApplied(target layout.Change) bool {
	return j.Base != nil || j.State != nil && j.stateRoot == target.Head.Dir
}

// callers returns the roots that an edit to a file would reach, unless they have all been reviewed.
func (j *Job) callers(file string) (roots []*verify.Baseline) {
	if j.Base == nil || j.State != nil || slices.Contains(j.Changed, file) {
		return nil
	}
	targets, _ := layout.Affected(j.Base, j.Head, []string{file}, j.Loader, j.Settings, j.Layout) // what cannot be read has no plan to spoil
	for _, target := range targets {
		roots = append(roots, &verify.Baseline{Target: target, Applied: true})
	}
	return roots
}
