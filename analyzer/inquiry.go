package analyzer

import (
	"slices"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/driver"
	"tfsteady/analyzer/internal/repo/layout"
	"tfsteady/analyzer/internal/repo/settings"
)

// Inquiry asks what a tree says of itself, and plans nothing. The report has
// only Answers. The settings are read as for an analysis, so with a base from there.
type Inquiry struct {
	// Calls has [Options.Modules] asked for each remote module that a root of head calls.
	Calls bool
	// IgnoresIn are the files of head whose tfsteady:ignore comments are wanted.
	IgnoresIn []string
}

func (q Inquiry) answer(job *driver.Job) *finding.Answers {
	inForce := job.Settings.OfBase()
	answers := &finding.Answers{ShareWith: inForce.ShareWith, PublishedAs: inForce.PublishedAs, Levels: map[string]finding.Level{}}
	for _, rule := range finding.Rules() {
		if !inForce.Enabled(rule) {
			answers.Levels[rule] = finding.Never
		} else if level := inForce.Level(rule, ""); level != "" {
			answers.Levels[rule] = level
		}
	}
	for _, name := range q.IgnoresIn {
		content, _ := job.Head.ReadFile(name) // a file that is gone has no comments
		comments, _ := settings.FileIgnores(name, content)
		for _, c := range comments {
			answers.Ignores = append(answers.Ignores, finding.IgnoreComment{Rules: c.Rules, Reason: c.Reason, File: c.File, From: c.From, To: c.To})
		}
	}
	if q.Calls {
		roots, _ := layout.Discover(job.Head, job.Loader, job.Settings, job.Layout)
		answers.HasBackend = slices.ContainsFunc(roots, func(root *layout.Root) bool { return root.Backend && !root.Example })
	}
	return answers
}
