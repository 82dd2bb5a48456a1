// Package tree reads one revision of a repository: within its bounds, within
// limits, and each file once.
//
// Names are relative to the top of the tree, use "/", and need not be clean.
// The slices that a Tree returns are shared and must not be changed.
package tree

import (
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
)

// Tree is safe for concurrent use.
type Tree struct {
	store *store
	// overlay holds files that stand in for the store's, by resolved name, and
	// added the entries that they bring to each folder.
	overlay map[string][]byte
	added   map[string][]Entry
}

// Entry is one name in a folder.
type Entry struct {
	Name string
	Kind Kind
	// listed is nil for what an overlay adds.
	listed fs.DirEntry
}

// Kind is what an Entry is.
type Kind uint8

// The kinds of entry. Other covers devices, pipes and sockets, which are never opened.
const (
	File Kind = iota
	Folder
	Link
	Other
)

// New returns the tree of files. Links are followed if it implements [fs.ReadLinkFS].
func New(files fs.FS) *Tree {
	return &Tree{store: &store{files: files, ledger: &ledger{}}}
}

// With returns a tree in which these files are replaced or added. It shares
// what t has read, and its limits and errors.
func (t *Tree) With(files map[string][]byte) *Tree {
	next := &Tree{store: t.store, overlay: map[string][]byte{}, added: map[string][]Entry{}}
	maps.Copy(next.overlay, t.overlay)
	for name, content := range files {
		if resolved, err := t.Resolve(name); err == nil {
			name = resolved
		}
		if name = path.Clean(name); fs.ValidPath(name) && name != "." {
			next.overlay[name] = content
		}
	}
	// A folder that gains nothing keeps the store's listing, which every lookup below it reads.
	stored := &Tree{store: t.store}
	for name := range next.overlay {
		for kind := File; name != "." && !stored.Exists(name); kind = Folder {
			dir := path.Dir(name)
			next.added[dir] = append(next.added[dir], Entry{Name: path.Base(name), Kind: kind})
			name = dir
		}
	}
	return next
}

// Sub returns the tree below a folder, without any overlay. Nothing in it can
// reach above that folder. It shares t's limits and errors.
func (t *Tree) Sub(dir string) (*Tree, error) {
	resolved, err := t.resolveKind(dir, Folder)
	if err != nil {
		return nil, err
	}
	files, err := fs.Sub(t.store.files, resolved)
	if err != nil {
		return nil, err
	}
	return &Tree{store: &store{files: files, ledger: t.store.ledger}}, nil
}

// ReadFile returns a file's bytes as saved.
func (t *Tree) ReadFile(name string) ([]byte, error) {
	resolved, err := t.resolveKind(name, File)
	if err != nil {
		return nil, err
	}
	if content, ok := t.overlay[resolved]; ok {
		return content, nil
	}
	return t.store.read(resolved)
}

// ReadDir returns a folder's entries, sorted by name.
func (t *Tree) ReadDir(name string) ([]Entry, error) {
	resolved, err := t.resolveKind(name, Folder)
	if err != nil {
		return nil, err
	}
	return t.list(resolved)
}

// Exists reports whether name leads to a file or folder in the tree.
func (t *Tree) Exists(name string) bool {
	_, _, err := t.Stat(name)
	return err == nil
}

// IsDir reports whether name leads to a folder in the tree.
func (t *Tree) IsDir(name string) bool {
	_, err := t.resolveKind(name, Folder)
	return err == nil
}

// Files returns the sorted names, relative to dir, of all files below it. It
// follows links that stay in the tree, except into a folder that it is already in.
func (t *Tree) Files(dir string) ([]string, error) {
	resolved, err := t.resolveKind(dir, Folder)
	if err != nil {
		return nil, err
	}
	walk := fileWalk{tree: t}
	if err := walk.folder([]string{resolved}, ""); err != nil {
		return nil, err
	}
	slices.Sort(walk.names)
	return walk.names, nil
}

type fileWalk struct {
	tree  *Tree
	names []string
	// steps is limited apart from the store, as links can multiply a few entries.
	steps int
}

func (w *fileWalk) folder(trail []string, prefix string) error {
	dir := trail[len(trail)-1]
	entries, err := w.tree.list(dir)
	if err != nil {
		return err
	}
	if w.steps += len(entries); w.steps > MaxEntries {
		return w.tree.store.ledger.exceed(trail[0], limitEntries)
	}
	for _, entry := range entries {
		name, kind := join(dir, entry.Name), entry.Kind
		if kind == Link {
			if name, kind, err = w.tree.Stat(name); err != nil {
				continue
			}
		}
		switch {
		case kind == File:
			w.names = append(w.names, prefix+entry.Name)
		case kind == Folder && entry.Name != ".git" && !slices.Contains(trail, name):
			if err := w.folder(append(trail, name), prefix+entry.Name+"/"); err != nil {
				return err
			}
		}
	}
	return nil
}

// list returns the entries of a resolved folder.
func (t *Tree) list(dir string) ([]Entry, error) {
	entries, err := t.store.list(dir)
	added := t.added[dir]
	if len(added) == 0 || err != nil && !errors.Is(err, fs.ErrNotExist) {
		return entries, err
	}
	entries = slices.Concat(entries, added)
	slices.SortStableFunc(entries, byName)
	return slices.CompactFunc(entries, func(a, b Entry) bool { return a.Name == b.Name }), nil
}

func byName(a, b Entry) int { return strings.Compare(a.Name, b.Name) }

func find(entries []Entry, name string) (Entry, bool) {
	i, ok := slices.BinarySearchFunc(entries, Entry{Name: name}, byName)
	if !ok {
		return Entry{}, false
	}
	return entries[i], true
}

// join is path.Join for parts that are clean.
func join(dir, name string) string {
	if dir == "." {
		return name
	}
	return dir + "/" + name
}
