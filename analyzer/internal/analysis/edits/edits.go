// Package edits says what a change edits, and what those edits can reach.
//
// A [Set] compares base and head part by part, blind to comments, spacing and
// descriptions. A [Reach] carries the edits of one root forward along the
// references. Neither evaluates anything, and both may show too much, never too
// little: what is outside a Reach plans at head as it does at base.
package edits

import (
	"slices"
	"sync"

	"tfsteady/analyzer/internal/base/tree"
	"tfsteady/analyzer/internal/base/tree/memo"
	"tfsteady/analyzer/internal/model/config"
)

// Set is the edits of one change. Each is worked out once. It is safe for concurrent use.
type Set struct {
	// ReachesAll makes every Reach hold everything, to test that skipping the rest loses nothing.
	ReachesAll bool

	base, head *tree.Tree
	// listed has those of the paths that change a folder's list of files.
	paths, listed tree.Changed
	modules       memo.Map[[2]*config.Content, *moduleEdits]
	blocks        memo.Map[[2]*config.Block, []string]
	calls         memo.Map[[2]*config.Node, bool]
	lines         memo.Map[string, *fileLines]
	readers       sync.Map // environmentOf to []Start
}

// New returns the edits between two revisions, of which changed lists the paths that differ.
func New(base, head *tree.Tree, changed []string) *Set {
	listed := slices.DeleteFunc(slices.Clone(changed), func(name string) bool { return isFile(base, name) && isFile(head, name) })
	return &Set{base: base, head: head, paths: tree.NewChanged(head, changed), listed: tree.NewChanged(head, listed)}
}

func isFile(files *tree.Tree, name string) bool { return files.Exists(name) && !files.IsDir(name) }

// HasPath reports whether the change edits a file or anything in a folder, also through a link.
func (s *Set) HasPath(name string) bool { return s.paths.HasWithin(name) }

// HasRead reports whether a file has other content, or a folder other files in or below it.
func (s *Set) HasRead(name string) bool { return s.paths.Has(name) || s.listed.HasWithin(name) }

// HasPart reports whether a part of a block of head, or with "" any part, is new or has other code than in base.
func (s *Set) HasPart(base, head *config.Module, block *config.Block, part string) bool {
	return s.inModule(base, head).hasPart(block, part)
}

// Differs is HasPart for any block of base, such as the one that head has renamed.
func (s *Set) Differs(before, now *config.Block, part string) bool {
	return slices.Contains(s.blocks.Get([2]*config.Block{before, now}, func() []string { return editedParts(before, now) }), part)
}

// hasCode reports whether two revisions of a module differ, or any that they call.
func (s *Set) hasCode(base, head *config.Node) bool {
	return s.calls.Get([2]*config.Node{base, head}, func() bool {
		if !s.inModule(base.Module, head.Module).isEmpty() || len(relocated(base, head)) > 0 {
			return true
		}
		for _, call := range head.Module.Calls() {
			before, now := base.Children[call.Name], head.Children[call.Name]
			if s.HasUnread(base, head, call) || before != nil && now != nil && s.hasCode(before, now) {
				return true
			}
		}
		return false
	})
}

// HasUnread reports whether a call's module may differ in a way that cannot be read:
// only one revision has it, or neither does and the change edits its folder.
func (s *Set) HasUnread(base, head *config.Node, call *config.Block) bool {
	before, now := base.Children[call.Name], head.Children[call.Name]
	if before != nil || now != nil {
		return before == nil || now == nil
	}
	return !head.Remote && config.IsLocalSource(call.SourceText) && s.HasPath(config.LocalPath(head.Module.Dir, call.SourceText))
}
