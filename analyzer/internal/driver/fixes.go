package driver

import (
	"cmp"
	"context"
	"slices"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/base/budget"
	"tfsteady/analyzer/internal/driver/stream"
	"tfsteady/analyzer/internal/fix/verify"
	"tfsteady/analyzer/internal/repo/layout"
)

// addFixes is the last phase. Whatever stops it, the findings stand.
func (j *Job) addFixes(ctx context.Context, reviews []*review) (err error) {
	job := verify.Job{Head: j.Head, NewPass: j.newPass, Steps: j.shares.Fixes()}
	job.Others = func(file string, isKnown func(string) bool) []*verify.Baseline {
		return j.otherUsers(ctx, reviews[0].target.Head, file, isKnown)
	}
	for _, r := range reviews {
		job.Roots = append(job.Roots, &verify.Baseline{
			Target: r.target, Applied: j.isApplied(r.target), Results: r.results, Skips: r.sent.Skips, Budget: r.steps, Pass: r.pass,
		})
	}
	var findings []*verify.Finding
	for _, g := range j.Collector.Groups() {
		if slices.ContainsFunc(g.Members, func(m stream.Member) bool { return reviews[m.RootIndex].broken }) {
			continue
		}
		found := &verify.Finding{Finding: g.Finding}
		for _, m := range g.Members {
			found.Members = append(found.Members, verify.Member{Result: reviews[m.RootIndex].shown[m.Index], In: job.Roots[m.RootIndex]})
		}
		findings = append(findings, found)
	}
	if len(findings) == 0 {
		return nil
	}
	job.Progress = func(done int) {
		err = cmp.Or(err, j.send(stream.Update{Fixes: &stream.Fixes{Done: done, Total: len(findings)}}))
	}
	job.Progress(0)
	stop := job.Mend(ctx, findings)
	if err = cmp.Or(err, ctx.Err(), j.widenSharedFixes(ctx, findings)); err == nil {
		err = j.send(stream.Update{Fixes: &stream.Fixes{Done: len(findings), Total: len(findings), Fixes: plainFixes(findings)}})
	}
	if err != nil || stop == nil {
		return err
	}
	return j.send(stream.Update{Skips: []finding.Skip{cutOf(stop).NotFixed()}})
}

// plainFixes gives a fix that mends many findings only once.
func plainFixes(findings []*verify.Finding) (fixes []stream.Fix) {
	places := map[*finding.Fix]int{}
	for _, f := range findings {
		at, found := places[f.Fix]
		if !found || f.Fix == nil {
			at, fixes = len(fixes), append(fixes, stream.Fix{Fix: f.Fix, Remedy: f.Remedy, Untried: f.Untried})
			places[f.Fix] = at
		}
		fixes[at].Fingerprints = append(fixes[at].Fingerprints, f.Fingerprint)
	}
	return fixes
}

func (j *Job) isApplied(target layout.Change) bool {
	return j.Base != nil || len(j.statesOf(target.Head)) == len(target.Head.Environments)
}

// otherUsers returns the roots that an edit to a file would reach, and that the change does not.
func (j *Job) otherUsers(ctx context.Context, reviewed *layout.Root, file string, isKnown func(dir string) bool) (roots []*verify.Baseline) {
	if j.Base == nil || j.change.HasPath(file) {
		return nil
	}
	for _, target := range reviewed.AlsoAffected(file, isKnown) {
		roots = append(roots, &verify.Baseline{Target: target, Applied: true, Budget: budget.New(ctx, budget.RootSteps)})
	}
	return roots
}
