// Package edits says what a change edits, and what those edits can reach.
//
// A [Set] compares base and head part by part, blind to comments, spacing and
// descriptions. A [Reach] carries the edits of one root forward along the
// references. Neither evaluates anything, and both may show too much, never too
// little: what is outside a Reach plans at head as it does at base.
package edits

import (
	"path"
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
	// paths has the changed files and the folders above them, and read only those folders whose list of files differs.
	paths, read map[string]bool
	modules     memo.Map[[2]*config.Content, *moduleEdits]
	calls       memo.Map[[2]*config.Node, bool]
	lines       memo.Map[string, *fileLines]
	readers     sync.Map // environmentOf to []Start
}

// New returns the edits between two revisions, of which changed lists the paths that differ.
func New(base, head *tree.Tree, changed []string) *Set {
	s := &Set{base: base, head: head, paths: map[string]bool{}, read: map[string]bool{}}
	for _, name := range changed {
		addUpward(s.paths, name)
		if isFile(base, name) && isFile(head, name) {
			s.read[name] = true
		} else {
			addUpward(s.read, name)
		}
	}
	return s
}

func isFile(files *tree.Tree, name string) bool { return files.Exists(name) && !files.IsDir(name) }

func addUpward(paths map[string]bool, name string) {
	for ; !paths[name]; name = path.Dir(name) {
		paths[name] = true
	}
}

// HasPath reports whether the change edits a file or anything in a folder, also through a link.
func (s *Set) HasPath(name string) bool { return s.leadsTo(s.paths, name) }

// HasRead reports whether a file has other content, or a folder other files in or below it.
func (s *Set) HasRead(name string) bool { return s.leadsTo(s.read, name) }

func (s *Set) leadsTo(paths map[string]bool, name string) bool {
	return paths[name] || slices.ContainsFunc(s.head.Trail(name), func(step string) bool { return paths[step] })
}

// HasPart reports whether a part of a block of head, or with "" any part, is new or has other code than in base.
func (s *Set) HasPart(base, head *config.Module, block *config.Block, part string) bool {
	return s.inModule(base, head).hasPart(block, part)
}

// HasCode reports whether two revisions of a module differ, or any that they call.
func (s *Set) HasCode(base, head *config.Node) bool {
	return s.calls.Get([2]*config.Node{base, head}, func() bool {
		if !s.inModule(base.Module, head.Module).isEmpty() || len(relocated(base, head)) > 0 {
			return true
		}
		for _, call := range head.Module.Calls() {
			before, now := base.Children[call.Name], head.Children[call.Name]
			if s.HasUnread(base, head, call) || before != nil && now != nil && s.HasCode(before, now) {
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
