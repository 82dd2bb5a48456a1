package checks

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"slices"

	"github.com/google/go-github/v60/github"

	"tfsteady/analyzer/finding"
	"tfsteady/internal/github/accepted"
	"tfsteady/internal/github/job"
	"tfsteady/internal/github/review"
	"tfsteady/templates"
)

// verdict is all that a completed check run shows.
type verdict struct {
	conclusion, title, summary string
	// own is the conclusion for this subject alone, where another's is worse.
	own string
	// partial is set where the change reaches code that could not be read.
	partial     bool
	annotations []*github.CheckRunAnnotation
	buttons     []*github.CheckRunAction
}

// counted keeps a partial check apart from a fault of ours, on which operators alert.
func (v verdict) counted() string {
	if own := cmp.Or(v.own, v.conclusion); own != neutral || !v.partial {
		return own
	}
	return "partial"
}

func (v verdict) output(annotations []*github.CheckRunAnnotation) *github.CheckRunOutput {
	return &github.CheckRunOutput{Title: &v.title, Summary: &v.summary, Annotations: annotations}
}

var (
	fixButton    = &github.CheckRunAction{Identifier: string(job.Fix), Label: "Commit fixes", Description: "Commit the fixes to this branch"}
	acceptButton = &github.CheckRunAction{Identifier: string(job.Accept), Label: "Accept", Description: "Destroying these instances is intended"}
)

// present sets the accepted findings apart, and works out what can be offered for the rest.
func (t *task) present(ctx context.Context, found *analysis) (review.Result, error) {
	report := *found.report
	result := review.Result{Commit: t.job.Head, Report: &report, ReadErr: found.head.Err, Text: templates.PullRequest{
		Head: found.head, BlobURL: t.job.Repo.URL + "/blob/" + t.job.Head, MergeBase: found.mergeBase,
	}}
	if slices.ContainsFunc(report.Findings, accepted.Eligible) {
		set, err := t.Accepted.Of(ctx, t.job.Repo.ID, t.job.Pull)
		if err != nil {
			return result, fmt.Errorf("reading what was accepted: %w", err)
		}
		report.Findings = nil
		for _, f := range found.report.Findings {
			if login := set.By(f); login != "" {
				result.Accepted = append(result.Accepted, templates.Acceptance{Finding: f, By: login})
			} else {
				report.Findings = append(report.Findings, f)
			}
		}
	}
	if t.pull == nil || t.obsolete() != "" || !slices.ContainsFunc(report.Findings, hasFix) {
		return result, nil
	}
	obstacle, err := t.obstacleToCommit(ctx)
	result.Text.CanCommit = obstacle == ""
	return result, err
}

func hasFix(f finding.Finding) bool { return f.Fix != nil }

// verdictOf puts notes at the top of the summary.
func (t *task) verdictOf(result review.Result, notes ...string) verdict {
	report := result.Report
	v := verdict{conclusion: success, partial: !report.Complete(), annotations: annotations(report, result.Text.Head)}
	v.title, v.summary = result.Text.Summary(report, result.Accepted, notes...)
	if report.Fails(report.FailOn) {
		v.conclusion = failure
	} else if v.partial {
		v.conclusion = neutral
	}
	if result.Text.CanCommit {
		v.buttons = append(v.buttons, fixButton)
	}
	if t.pull != nil && t.obsolete() == "" && slices.ContainsFunc(report.Findings, accepted.Eligible) {
		v.buttons = append(v.buttons, acceptButton)
	}
	return v
}

// annotations marks each finding, and the code that keeps the check from passing because it
// could not be analysed. Their order is the same on every attempt.
func annotations(report *finding.Report, head fs.FS) []*github.CheckRunAnnotation {
	var all []*github.CheckRunAnnotation
	add := func(level finding.Level, file string, first, last int, title, message string) {
		first = max(first, 1)
		all = append(all, &github.CheckRunAnnotation{
			AnnotationLevel: new(string(level)), Path: &file, StartLine: &first, EndLine: new(max(first, last)),
			Title: &title, Message: &message,
		})
	}
	for _, f := range report.Findings {
		title, message := templates.Annotation(f)
		add(f.Level, f.File, f.Line, f.EndLine, title, message)
	}
	for _, skip := range report.Skipped {
		if info, err := fs.Lstat(head, skip.File); err != nil || info.IsDir() {
			continue
		}
		switch title, message := templates.SkipAnnotation(skip); {
		case skip.Blocking || skip.Unchecked && report.FailOnIncomplete:
			add(finding.Failure, skip.File, skip.Line, skip.Line, title, message)
		case skip.Unchecked:
			add(finding.Notice, skip.File, skip.Line, skip.Line, title, message)
		}
	}
	return all
}
