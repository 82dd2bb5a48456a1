package snapshot

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/google/go-github/v60/github"
)

const (
	maxEntries = 1_000_000
	// maxTrees bounds the calls for a tree that GitHub will not list at once.
	maxTrees = 1000
)

// entry is a file, link or folder. It is its own fs.FileInfo and fs.DirEntry.
type entry struct {
	name string
	hash string
	mode fs.FileMode
	size int64
	// children are sorted by name, and valid only where listed is set.
	children []entry
	listed   bool
}

func (e entry) Name() string               { return e.name }
func (e entry) Size() int64                { return e.size }
func (e entry) Mode() fs.FileMode          { return e.mode }
func (e entry) Type() fs.FileMode          { return e.mode.Type() }
func (e entry) IsDir() bool                { return e.mode.IsDir() }
func (e entry) ModTime() time.Time         { return time.Time{} }
func (e entry) Sys() any                   { return nil }
func (e entry) Info() (fs.FileInfo, error) { return e, nil }

func (s *Snapshot) root() entry { return entry{name: ".", hash: s.commit, mode: fs.ModeDir | 0o755} }

func (s *Snapshot) find(name string) (entry, error) {
	if !fs.ValidPath(name) {
		return entry{}, fs.ErrInvalid
	}
	at := s.root()
	if name == "." {
		return at, nil
	}
	for part := range strings.SplitSeq(name, "/") {
		children, err := s.children(at)
		if err != nil {
			return entry{}, err
		}
		i, found := slices.BinarySearchFunc(children, part, func(e entry, name string) int { return strings.Compare(e.name, name) })
		if !found {
			return entry{}, fs.ErrNotExist
		}
		at = children[i]
	}
	return at, nil
}

// children lists a folder. Anything else has none.
func (s *Snapshot) children(folder entry) ([]entry, error) {
	if folder.listed || !folder.IsDir() {
		return folder.children, nil
	}
	s.mu.Lock()
	children, known := s.trees[folder.hash]
	tooLarge := s.listed > maxEntries || len(s.trees) >= maxTrees
	s.mu.Unlock()
	switch {
	case known:
		return children, nil
	case tooLarge:
		limit := fmt.Sprintf("%d files and folders, listed in at most %d requests", maxEntries, maxTrees)
		return nil, s.fail(&LimitError{What: "the repository", Limit: limit})
	}
	tree, err := s.source.Cache.load(s.ctx, s.key(folder.hash), func() (object, error) { return s.fetchTree(folder.hash) })
	if err != nil {
		return nil, s.fail(fmt.Errorf("listing files: %w", err))
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, known := s.trees[folder.hash]; !known {
		s.trees[folder.hash] = tree.entries
		s.listed += int(tree.size / objectOverhead)
	}
	return tree.entries, nil
}

// fetchTree gets everything below a folder, or only its top where GitHub cuts the list short.
func (s *Snapshot) fetchTree(hash string) (object, error) {
	for _, recursive := range []bool{true, false} {
		tree, _, err := s.source.Client.Git.GetTree(s.ctx, s.source.Owner, s.source.Name, hash, recursive)
		if err != nil {
			return object{}, err
		}
		if !tree.GetTruncated() {
			return object{entries: nest(tree.Entries, recursive), size: int64(len(tree.Entries)+1) * objectOverhead}, nil
		}
	}
	return object{}, &LimitError{What: "a folder", Limit: "100000 files that GitHub lists"}
}

// nest turns a list of paths into the entries of the top folder.
func nest(rows []*github.TreeEntry, recursive bool) []entry {
	byFolder := map[string][]entry{}
	for _, row := range rows {
		folder, name := path.Split(row.GetPath())
		if name == "." || !fs.ValidPath(name) {
			continue
		}
		e := entry{name: strings.Clone(name), hash: row.GetSHA(), mode: 0o644, size: int64(row.GetSize())}
		switch row.GetMode() {
		case "040000":
			e.mode, e.listed = fs.ModeDir|0o755, recursive
		case "160000":
			e.mode, e.listed = fs.ModeDir|0o755, true
		case "120000":
			e.mode = fs.ModeSymlink | 0o777
		case "100755":
			e.mode = 0o755
		}
		byFolder[folder] = append(byFolder[folder], e)
	}
	for folder, entries := range byFolder {
		slices.SortFunc(entries, func(a, b entry) int { return strings.Compare(a.name, b.name) })
		for i, e := range entries {
			if e.listed {
				entries[i].children = byFolder[folder+e.name+"/"]
			}
		}
	}
	return byFolder[""]
}

// walk visits the files and links below a folder until visit returns false.
func (s *Snapshot) walk(name string, at entry, visit func(name string, file entry) bool) (more bool, err error) {
	if !at.IsDir() {
		return visit(name, at), nil
	}
	children, err := s.children(at)
	for _, child := range children {
		if more, err := s.walk(path.Join(name, child.name), child, visit); !more || err != nil {
			return false, err
		}
	}
	return true, err
}

// Contains reports whether any file or link has a path that matches.
func (s *Snapshot) Contains(matches func(name string) bool) (bool, error) {
	more, err := s.walk(".", s.root(), func(name string, _ entry) bool { return !matches(name) })
	return err == nil && !more, err
}
