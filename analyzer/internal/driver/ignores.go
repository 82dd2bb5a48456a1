package driver

import (
	"slices"
	"strings"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/repo/settings"
)

// ignores returns the tfsteady:ignore comments in the modules that were reviewed, and the mistakes in them.
func (j *Job) ignores(reviews []*review) (all settings.IgnoreList, mistakes []finding.Skip) {
	seen := map[*config.Module]bool{}
	for _, reviewed := range reviews {
		for _, node := range reviewed.target.Head.Node.Nodes() {
			if reviewed.unaffected || node.Remote || seen[node.Module] {
				continue
			}
			seen[node.Module] = true
			found, wrong := settings.Ignores(node.Module)
			all, mistakes = append(all, found...), append(mistakes, wrong...)
		}
	}
	return all, mistakes
}

// withoutIgnored drops what is excluded or accepted, and lists the latter in the report.
func (j *Job) withoutIgnored(groups []*group, ignores settings.IgnoreList, report *finding.Report) []*group {
	type place struct {
		file string
		line int
	}
	listed := map[place]bool{}
	groups = slices.DeleteFunc(groups, func(g *group) bool {
		ignore := ignores.Find(g.Rule, g.File, g.Line, g.EndLine)
		if ignore != nil {
			listed[place{ignore.File, ignore.Line}] = true
			report.Ignored = append(report.Ignored, finding.Ignored{Rule: g.Rule, Address: g.Address, File: g.File, Line: g.Line, Reason: ignore.Reason})
		}
		return ignore != nil || j.Settings.Excludes(g.File)
	})
	for _, ignore := range ignores {
		if at := (place{ignore.File, ignore.Line}); !listed[at] && j.isNew(ignore) {
			listed[at] = true
			report.Ignored = append(report.Ignored, finding.Ignored{Rule: strings.Join(ignore.Rules, ","), File: ignore.File, Line: ignore.Line, Reason: ignore.Reason})
		}
	}
	return groups
}

// isNew reports whether the change adds a comment.
func (j *Job) isNew(ignore settings.Ignore) bool {
	if j.Base == nil || !slices.Contains(j.Changed, ignore.File) {
		return false
	}
	content, _ := j.Base.ReadFile(ignore.File) // a new file had no comments
	before, _ := settings.FileIgnores(ignore.File, content)
	return !slices.ContainsFunc(before, func(old settings.Ignore) bool {
		return old.Reason == ignore.Reason && slices.Equal(old.Rules, ignore.Rules)
	})
}
