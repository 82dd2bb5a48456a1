// Package overlay shows a tree with some files replaced, added or removed in
// memory: a checkout as it was at an earlier commit, or as it would be after a fix.
package overlay

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"testing/fstest"
)

// Patch maps names that are free of links to what stands there instead.
type Patch map[string]Entry

// Entry is a file, a link whose Content is its target, or the absence of a file or folder.
type Entry struct {
	Content       []byte
	Link, Removed bool
}

// Hides reports whether the patch replaces or removes name, or a folder above it.
func (p Patch) Hides(name string) bool {
	for ; name != "." && name != "/"; name = path.Dir(name) {
		if _, ok := p[name]; ok {
			return true
		}
	}
	return false
}

// FS is a patched tree. Like the analyzer, its users resolve links themselves,
// and list folders with ReadDir.
type FS struct {
	lower fs.FS
	patch Patch
	// upper has the patch's files by folder, because listing a MapFS reads all of it.
	upper map[string]fstest.MapFS
}

// New returns lower with patch applied. The patch must not change afterwards.
func New(lower fs.FS, patch Patch) *FS {
	upper := map[string]fstest.MapFS{}
	for name, entry := range patch {
		if entry.Removed || !fs.ValidPath(name) {
			continue
		}
		file := &fstest.MapFile{Data: entry.Content}
		if entry.Link {
			file.Mode = fs.ModeSymlink
		}
		for ; name != "."; name, file = path.Dir(name), (&fstest.MapFile{Mode: fs.ModeDir}) {
			dir := path.Dir(name)
			if upper[dir] == nil {
				upper[dir] = fstest.MapFS{}
			}
			upper[dir][name] = file
		}
	}
	return &FS{lower, patch, upper}
}

// holder returns the layer that decides what name is.
func (o *FS) holder(name string) fs.FS {
	if files := o.upper[path.Dir(name)]; files[name] != nil || o.patch.Hides(name) {
		return files
	}
	return o.lower
}

// Open implements fs.FS.
func (o *FS) Open(name string) (fs.File, error) { return o.holder(name).Open(name) }

// Lstat implements fs.ReadLinkFS.
func (o *FS) Lstat(name string) (fs.FileInfo, error) { return fs.Lstat(o.holder(name), name) }

// ReadLink implements fs.ReadLinkFS.
func (o *FS) ReadLink(name string) (string, error) { return fs.ReadLink(o.holder(name), name) }

// ReadDir implements fs.ReadDirFS.
func (o *FS) ReadDir(dir string) ([]fs.DirEntry, error) {
	entries, err := o.upper[dir].ReadDir(dir)
	if o.patch.Hides(dir) {
		return entries, err
	}
	below, err := fs.ReadDir(o.lower, dir)
	if err != nil && len(entries) == 0 {
		return nil, err
	}
	for _, entry := range below {
		name := path.Join(dir, entry.Name())
		if _, patched := o.patch[name]; !patched && o.upper[dir][name] == nil {
			entries = append(entries, entry)
		}
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, nil
}
