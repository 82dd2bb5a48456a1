package driver

import (
	"cmp"
	"context"
	"slices"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/driver/stream"
	"tfsteady/analyzer/internal/fix/verify"
	"tfsteady/analyzer/internal/repo/layout"
)

// addFixes is the last phase. Whatever stops it, the findings stand.
func (j *Job) addFixes(ctx context.Context, reviews []*review) (err error) {
	job := verify.Job{Head: j.Head, Others: j.callers, NewPass: j.newPass, Enabled: j.Settings.Enabled, Steps: j.shares.Fixes()}
	for _, r := range reviews {
		job.Roots = append(job.Roots, &verify.Baseline{Target: r.target, Applied: j.isApplied(r.target), Results: r.results, Skips: r.sent.Skips})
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
	done := 0
	stop := job.Mend(ctx, findings, func(settled []*verify.Finding) {
		done += len(settled)
		err = cmp.Or(err, ctx.Err(), j.send(stream.Update{Fixes: &stream.Fixes{Done: done, Total: len(findings), Fixes: plainFixes(settled)}}))
	})
	if err = cmp.Or(err, ctx.Err()); err != nil || stop == nil {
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
			at, fixes = len(fixes), append(fixes, stream.Fix{Fix: f.Fix, Remedy: f.Remedy})
			places[f.Fix] = at
		}
		fixes[at].Fingerprints = append(fixes[at].Fingerprints, f.Fingerprint)
	}
	return fixes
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
