package driver

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/analysis/rules"
	"tfsteady/analyzer/internal/base/tree"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/repo/settings"
)

// comments are the tfsteady:ignore comments of one file of head.
type comments struct {
	all settings.IgnoreList
	// added are those that are part of the change.
	added    settings.IgnoreList
	mistakes []finding.Skip
}

func (j *Job) commentsIn(file string) comments {
	if !slices.Contains([]string{".tf", ".tofu", ".tfvars", ".hcl"}, path.Ext(file)) || config.IsRemote(file) {
		return comments{}
	}
	return j.comments.Get(file, func() (c comments) {
		content, _ := j.Head.ReadFile(file) // a generated or deleted file has no comments
		if c.all, c.mistakes = settings.FileIgnores(file, content); len(c.all) > 0 && j.Base != nil && j.change.HasPath(file) {
			old, _ := j.Base.ReadFile(file) // nor had a new one
			before, _ := settings.FileIgnores(file, old)
			c.added = added(before, c.all, old, content)
		}
		return c
	})
}

// added returns the comments of a file that base lacks. Of several with the same words, those over the same code pair up first.
func added(before, now settings.IgnoreList, old, content []byte) settings.IgnoreList {
	oldLines, lines := bytes.Split(old, []byte("\n")), bytes.Split(content, []byte("\n"))
	now = slices.Clone(now)
	for _, needsSameCode := range []bool{true, false} {
		now = slices.DeleteFunc(now, func(comment settings.Ignore) bool {
			at := slices.IndexFunc(before, func(other settings.Ignore) bool {
				return other.Reason == comment.Reason && slices.Equal(other.Rules, comment.Rules) &&
					(!needsSameCode || bytes.Equal(oldLines[other.From-1], lines[comment.From-1]))
			})
			if at >= 0 {
				before = slices.Delete(before, at, at+1)
			}
			return at >= 0
		})
	}
	return now
}

// newComments lists those that the change adds, so that reviewers see them though they accept nothing yet.
func (j *Job) newComments() (listed []finding.Ignored, mistakes []finding.Skip) {
	for _, file := range j.Changed {
		if j.Settings.Excludes(file) || !tree.Within(file, path.Clean(j.Layout.Dir)) {
			continue
		}
		found := j.commentsIn(file)
		mistakes = append(mistakes, found.mistakes...)
		for _, comment := range found.added {
			listed = append(listed, finding.Ignored{
				Rule: strings.Join(comment.Rules, ","), File: file, Line: comment.Line, Reason: comment.Reason, CommentFile: file, CommentLine: comment.Line,
			})
		}
	}
	return listed, mistakes
}

// commentsOf returns whether a root's own modules have any comments, and the mistakes in them.
func (j *Job) commentsOf(root *config.Node) (hasAny bool, mistakes []finding.Skip) {
	for _, node := range root.Nodes() {
		for file, content := range node.Module.Sources {
			if !node.Remote && j.mentionsUs.Get(file, func() bool { return bytes.Contains(content, []byte("tfsteady")) }) {
				found := j.commentsIn(file)
				hasAny, mistakes = hasAny || len(found.all) > 0, append(mistakes, found.mistakes...)
			}
		}
	}
	return hasAny, mistakes
}

// acceptance returns the comment that accepts a result where it is, or where it is caused. One that the change adds goes first.
func (j *Job) acceptance(result *rules.Result, causes []hcl.Range) (accepted *finding.Ignored) {
	for _, at := range append(result.Places(), causes...) {
		found := j.commentsIn(at.Filename)
		comment := found.added.Find(result.Rule, at.Filename, at.Start.Line, at.End.Line)
		isAdded := comment != nil
		if !isAdded && accepted == nil {
			comment = found.all.Find(result.Rule, at.Filename, at.Start.Line, at.End.Line)
		}
		if comment != nil {
			accepted = &finding.Ignored{
				Rule: result.Rule, Address: result.Address, File: result.File, Line: result.Line, Reason: comment.Reason,
				CommentFile: comment.File, CommentLine: comment.Line, PredatesChange: j.Base != nil && !isAdded,
			}
		}
		if isAdded {
			break
		}
	}
	return accepted
}
