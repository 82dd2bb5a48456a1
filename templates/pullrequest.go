package templates

import (
	"io/fs"
	"slices"
	"strings"
	"unicode/utf8"

	"tfsteady/analyzer/finding"
)

// GitHub's limits, in bytes. maxBody leaves the caller 1,000 for a marker.
const (
	maxBody       = 65_535 - 1_000
	maxTitle      = 255
	maxSuggestion = 40_000
	maxJobSummary = 1_000_000
)

// PullRequest writes the App's Markdown for one commit. Each text leaves 1,000
// bytes of GitHub's limit unused.
type PullRequest struct {
	// Head is the analysed tree, for diffs and to tell which files can be linked.
	Head fs.FS
	// BlobURL is https://HOST/OWNER/REPO/blob/COMMIT.
	BlobURL string
	// MergeBase goes into the command that applies a fix.
	MergeBase string
	// CanCommit says that the check run has the "Commit fixes" button.
	CanCommit bool
}

// Placement is what a comment can offer where it stands.
type Placement struct {
	// Suggestion replaces the comment's lines. If it is nil, or GitHub could not
	// carry it unchanged, the fix is shown as a diff.
	Suggestion *string
	// CanAccept says that the check run's "Accept" button covers the finding.
	CanAccept bool
	// Alike are more findings of the same cause, which share the comment.
	Alike []finding.Finding
}

// Acceptance is a finding that somebody accepted on this pull request.
type Acceptance struct {
	Finding finding.Finding
	By      string
}

func (p PullRequest) site() site {
	return site{head: p.Head, blobURL: p.BlobURL, mergeBase: p.MergeBase, canCommit: p.CanCommit}
}

// Comment is the review comment on one finding.
func (p PullRequest) Comment(f finding.Finding, placement Placement) string {
	return fit(maxBody, commentRows, func(rows int) string {
		view := p.site().finding(f, rows)
		view.CanAccept = placement.CanAccept
		if placement.Suggestion != nil {
			view.Suggestion = suggestion(*placement.Suggestion)
		}
		return render("comment", entryView{view, p.site().findings(placement.Alike, rows)})
	})
}

// suggestion returns the block that commits exactly text, or "" if there is none.
func suggestion(text string) string {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	if len(text) > maxSuggestion || !utf8.ValidString(text) || strings.ContainsAny(text, "\r\x00") ||
		strings.Contains(text, strings.Repeat("`", maxFence)) {
		return ""
	}
	return fence("suggestion", text)
}

// ReviewBody heads a review. Others are the new findings that get no comment.
// It is never rewritten, so it quotes nothing of a caller, which may withdraw its consent.
func (p PullRequest) ReviewBody(commented, others []finding.Finding) string {
	return fit(maxBody, commentRows, func(rows int) string {
		return render("review", struct {
			Tally  string
			Others list[findingView]
		}{tally(slices.Concat(commented, others)), p.site().findings(others, rows)})
	})
}

// Summary is the output of a completed check run. The report's findings do not
// include the accepted ones, and notes are plain sentences that go on top.
func (p PullRequest) Summary(report *finding.Report, accepted []Acceptance, notes ...string) (title, summary string) {
	summary = fit(maxBody, summaryRows, func(rows int) string {
		view := p.site().report(report, rows)
		view.Accepted, view.Notes = first(accepted, rows), first(notes, rows).Items
		title = clip(view.Title(), maxTitle)
		return render("summary", view)
	})
	return title, summary
}

// Unfinished is the output of a check run that ends for a fault of ours or
// GitHub's. The reason is plain text.
func Unfinished(reason string) (title, summary string) {
	return "Not analysed", render("unfinished", reason)
}

// Annotation is the plain text that marks a finding's lines.
func Annotation(f finding.Finding) (title, message string) {
	return site{}.annotation(f)
}

func (s site) annotation(f finding.Finding) (title, message string) {
	message = fit(maxBody, commentRows, func(rows int) string { return render("annotation", s.finding(f, rows)) })
	return clip(oneLine(f.Rule+": "+f.Address), maxTitle), message
}

// SkipAnnotation is the plain text that marks what was not analysed.
func SkipAnnotation(skip finding.Skip) (title, message string) {
	return "Not analysed", oneLine(skip.Reason)
}

// Fixed is the new body of a comment whose finding is gone at a commit.
func Fixed(body, commit string) string { return retire("fixed", body, commit) }

// Accepted is the new body of a comment whose finding somebody accepted.
func Accepted(body, login string) string { return retire("accepted", body, login) }

// Replaced is the new body of a comment that a newer one stands in for.
func Replaced(body string) string { return retire("replaced", body, "") }

// retire keeps only the headline of a comment, so no suggestion is left to commit.
func retire(name, body, detail string) string {
	data := struct{ Headline, Detail string }{Detail: detail}
	for line := range strings.Lines(body) {
		line = strings.TrimSpace(strings.TrimPrefix(line, "> "))
		if isHeadline(line) && len(line) < maxBody/2 {
			data.Headline = line
			break
		}
	}
	return render(name, data)
}

func isHeadline(line string) bool {
	for _, level := range levels {
		if strings.HasPrefix(line, icon(level)+" **"+capital(level)) {
			return true
		}
	}
	return false
}

// fit renders with ever shorter lists until the text is within limit. Cutting
// the text itself could leave a code span open. With no rows it always fits.
func fit(limit, rows int, render func(rows int) string) string {
	for ; ; rows /= 2 {
		if text := render(rows); len(text) <= limit || rows == 0 {
			return text
		}
	}
}
