// Package review keeps the App's comments on a pull request in line with the
// findings of its newest commit: it places new ones, updates those that stand,
// and retires the rest. It deletes nothing.
//
// All that it knows of earlier commits is in the comments themselves, so a
// second call, after a crash or a lost answer, posts nothing twice.
package review

import (
	"context"
	"fmt"

	"github.com/google/go-github/v60/github"

	"tfsteady/analyzer/finding"
	"tfsteady/internal/github/githubapp"
	"tfsteady/templates"
)

// Pull is a pull request.
type Pull struct {
	Client      *githubapp.Installation
	Owner, Name string
	Number      int
}

// Result is the analysis of one commit.
type Result struct {
	Commit string
	// Report's findings leave out the accepted ones.
	Report   *finding.Report
	Accepted []templates.Acceptance
	Text     templates.PullRequest
	// ReadErr returns the first read of Text.Head that failed for no fault of the file.
	ReadErr func() error
}

// ComparedFiles is where GitHub cuts short the files of a comparison.
const ComparedFiles = 300

// Publish posts at most one review. compared are the files of the comparison
// of the commit with its base, or nil. Nothing is written once the commit has been
// superseded or the pull request closed.
func (p Pull) Publish(ctx context.Context, result Result, compared []*github.CommitFile) error {
	threads, err := p.threads(ctx)
	if err != nil {
		return fmt.Errorf("listing review threads: %w", err)
	}
	if (compared == nil || len(compared) >= ComparedFiles) && len(result.Report.Findings) > 0 {
		if compared, err = p.files(ctx); err != nil {
			return fmt.Errorf("listing the changed files: %w", err)
		}
	}
	patches := map[string]string{}
	for _, file := range compared {
		patches[file.GetFilename()] = file.GetPatch()
	}
	plan := makePlan(result, parseDiff(patches), threads)
	if err := result.ReadErr(); err != nil || len(plan.edits)+len(plan.comments) == 0 {
		return err
	}
	now, err := p.Client.Pull(ctx, p.Owner, p.Name, p.Number)
	if err != nil || !now.OpenAt(result.Commit) {
		return err
	}
	// Edits come first, so that a stale suggestion never stands beside its successor.
	for _, e := range plan.edits {
		if err := p.edit(ctx, e); err != nil {
			return fmt.Errorf("updating a review comment: %w", err)
		}
	}
	if err := p.post(ctx, result, plan); err != nil {
		return fmt.Errorf("posting the review: %w", err)
	}
	return nil
}

func (p Pull) files(ctx context.Context) ([]*github.CommitFile, error) {
	return githubapp.Pages(func(page github.ListOptions) ([]*github.CommitFile, *github.Response, error) {
		return p.Client.PullRequests.ListFiles(ctx, p.Owner, p.Name, p.Number, &page)
	})
}

// edit writes the comment last, because its marker says that the step is done.
func (p Pull) edit(ctx context.Context, e edit) error {
	t := e.thread
	if t.canResolve && !t.resolvedByPerson() && t.resolved != e.marker.resolved {
		if err := p.setResolved(ctx, t, e.marker.resolved); err != nil {
			return err
		}
	}
	_, _, err := p.Client.PullRequests.EditComment(ctx, p.Owner, p.Name, t.commentID, &github.PullRequestComment{Body: new(e.marker.on(e.text))})
	return err
}

func (p Pull) post(ctx context.Context, result Result, plan plan) error {
	if len(plan.comments) == 0 {
		return nil
	}
	request := &github.PullRequestReviewRequest{CommitID: &result.Commit, Event: new("COMMENT")}
	var commented []finding.Finding
	for _, c := range plan.comments {
		draft := &github.DraftReviewComment{Path: &c.at.path, Line: &c.at.last, Side: new("RIGHT"), Body: new(c.marker.on(c.text))}
		if c.at.lines() > 1 {
			draft.StartLine, draft.StartSide = &c.at.first, new("RIGHT")
		}
		request.Comments = append(request.Comments, draft)
		commented = append(commented, c.findings...)
	}
	request.Body = new(result.Text.ReviewBody(commented, plan.uncommented))
	_, _, err := p.Client.PullRequests.CreateReview(ctx, p.Owner, p.Name, p.Number, request)
	return err
}
