package callers

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"tfsteady/analyzer"
	"tfsteady/analyzer/finding"
)

// hit is a caller's finding, with the level that it has for the module.
type hit struct {
	finding.Finding
	upgrade *upgrade
	// edit is the module's line that brings it.
	edit finding.Place
}

// hitsOf returns the worst first. Notices are left out: they are advice for whoever owns the caller.
func (c Change) hitsOf(upgrades []*upgrade) (hits []*hit) {
	edits := &editedLines{Change: c, byFile: map[string][]int{}}
	for _, u := range upgrades {
		for _, f := range u.report.Findings {
			if f.Level == finding.Notice {
				continue
			}
			if !u.follows {
				f.Level = finding.Warning
			}
			f.Message = plain(strings.Replace(f.Message, f.InModule.Aside(), "", 1))
			f = edits.withRemovalsInHead(f)
			hits = append(hits, &hit{Finding: f, upgrade: u, edit: edits.behind(f, u.folders)})
		}
	}
	slices.SortStableFunc(hits, func(a, b *hit) int { return finding.WorseFirst(a.Level, b.Level) })
	return hits
}

// withSettings applies the module's own settings and tfsteady:ignore comments.
func (c Change) withSettings(ctx context.Context, hits []*hit, report *finding.Report) ([]*hit, error) {
	if len(hits) == 0 {
		return nil, nil
	}
	options := c.Options
	options.Inquiry, options.State, options.States = &analyzer.Inquiry{}, nil, nil
	for _, h := range hits {
		for _, at := range h.places() {
			if !slices.Contains(options.Inquiry.IgnoresIn, at.File) {
				options.Inquiry.IgnoresIn = append(options.Inquiry.IgnoresIn, at.File)
			}
		}
	}
	asked, err := c.Child.Analyze(ctx, c.Base, c.Head, options)
	if err != nil {
		return nil, fmt.Errorf("reading the module's settings: %w", err)
	}
	if asked.Answers == nil {
		return hits, nil // past a limit, which the module's own report says
	}
	return slices.DeleteFunc(hits, func(h *hit) bool {
		if level := asked.Answers.Levels[h.Rule]; level != "" {
			h.Level = level
		}
		return h.Level == finding.Never || h.isIgnored(asked.Answers.Ignores, report)
	}), nil
}

// places are where in the module's head the finding is, and is caused.
func (h *hit) places() []finding.Place {
	return append(placesInHead(h.Finding), h.edit)
}

// isIgnored lists the finding in the report if it is.
func (h *hit) isIgnored(comments []finding.IgnoreComment, report *finding.Report) bool {
	for _, comment := range comments {
		covers := func(at finding.Place) bool {
			return at.File == comment.File && comment.From <= at.EndLine && at.Line <= comment.To
		}
		if !slices.Contains(comment.Rules, h.Rule) || !slices.ContainsFunc(h.places(), covers) {
			continue
		}
		ignored := finding.Ignored{Rule: h.Rule, Address: h.block(), File: h.edit.File, Line: h.edit.Line, Reason: comment.Reason}
		if !slices.Contains(report.Ignored, ignored) {
			report.Ignored = append(report.Ignored, ignored)
		}
		return true
	}
	return false
}

// block is the finding's address without the calls above it, which differ from caller to caller.
func (h *hit) block() string {
	parts := strings.Split(h.Address, ".")
	for len(parts) > 2 && parts[0] == "module" {
		parts = parts[2:]
	}
	return strings.Join(parts, ".")
}
