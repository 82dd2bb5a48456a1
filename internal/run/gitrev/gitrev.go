// Package gitrev works out how a checkout differs from a git revision, without
// writing anything or letting the repository make git run a program.
package gitrev

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"tfsteady/internal/run/overlay"
)

// Difference is what has happened in a folder since a commit, committed or not.
//
// What git ignores, such as a local terraform.tfvars, or stores through a filter
// is taken to have been as it is now.
type Difference struct {
	// Undo turns the folder into what it was.
	Undo overlay.Patch
	// Changed has the files that were added, edited or deleted. It is sorted, and never nil.
	Changed []string
}

// IsRevision reports whether git, in dir, knows a commit by this name.
func IsRevision(ctx context.Context, dir, name string) bool {
	if !mayBeInWorkTree(dir) {
		return false
	}
	_, err := checkout(dir).commit(ctx, name)
	return err == nil
}

// mayBeInWorkTree saves starting git where no folder from dir upward has a repository.
func mayBeInWorkTree(dir string) bool {
	for ; ; dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); !errors.Is(err, fs.ErrNotExist) {
			return true
		} else if dir == filepath.Dir(dir) {
			return !filepath.IsAbs(dir)
		}
	}
}

// Prefix returns the way from the top of its work tree to dir, with "/". It is "."
// for a folder that is in no work tree, or that git ignores.
func Prefix(ctx context.Context, dir string) string {
	if !mayBeInWorkTree(dir) {
		return "."
	}
	prefix, err := checkout(dir).git(ctx, "", "rev-parse", "--show-prefix")
	if err != nil {
		return "."
	}
	if _, err := checkout(dir).git(ctx, "", "check-ignore", "--quiet", "."); err == nil {
		return "."
	}
	return path.Clean(strings.TrimSuffix(string(prefix), "\n"))
}

// MergeBase compares dir, which may lie anywhere in a work tree, with the merge
// base of a revision and HEAD. Before the first commit, HEAD is empty.
func MergeBase(ctx context.Context, dir, revision string) (*Difference, error) {
	commit, err := checkout(dir).mergeBase(ctx, revision)
	if err != nil {
		return nil, err
	}
	return compare(ctx, checkout(dir), commit)
}

func compare(ctx context.Context, c checkout, commit string) (*Difference, error) {
	objects, err := c.objects(ctx, commit)
	if err != nil {
		return nil, err
	}
	d := &Difference{Undo: overlay.Patch{}, Changed: []string{}}
	if err := d.undoAdditions(ctx, c, objects); err != nil {
		return nil, err
	}
	if err := d.undoEdits(ctx, c, commit, objects); err != nil {
		return nil, err
	}
	for _, o := range objects {
		if o.mode == modeSubmodule {
			if err := d.undoSubmodule(ctx, c, o); err != nil {
				return nil, err
			}
		}
	}
	slices.Sort(d.Changed)
	d.Changed = slices.Compact(d.Changed)
	return d, nil
}

// undoAdditions removes each new file, or the topmost new folder above it.
func (d *Difference) undoAdditions(ctx context.Context, c checkout, objects []object) error {
	present, err := c.records(ctx, "", "ls-files", "-z", "--cached", "--others", "--exclude-standard",
		"--exclude=.terraform", "--exclude=.terragrunt-cache")
	files, folders := map[string]bool{}, map[string]bool{".": true}
	for _, o := range objects {
		files[o.name] = true
		for dir := path.Dir(o.name); !folders[dir]; dir = path.Dir(dir) {
			folders[dir] = true
		}
	}
	for _, name := range present {
		if name = strings.TrimSuffix(name, "/"); files[name] || name == "." {
			continue
		}
		d.Changed = append(d.Changed, name)
		for !folders[path.Dir(name)] {
			name = path.Dir(name)
		}
		d.Undo[name] = overlay.Entry{Removed: true}
	}
	return err
}

// undoEdits brings back the files that were edited or deleted.
func (d *Difference) undoEdits(ctx context.Context, c checkout, commit string, objects []object) error {
	root, err := os.OpenRoot(string(c))
	if err != nil {
		return err
	}
	defer root.Close()
	files := slices.DeleteFunc(slices.Clone(objects), func(o object) bool { return o.mode == modeSubmodule })
	same := unedited(ctx, root, slices.DeleteFunc(slices.Clone(files), func(o object) bool { return d.Undo.Hides(o.name) }))
	edited := slices.DeleteFunc(files, func(o object) bool { return same[o.name] })
	filtered, err := c.filtered(ctx, commit, edited)
	if err != nil {
		return err
	}
	edited = slices.DeleteFunc(edited, func(o object) bool { return filtered[o.name] })
	contents, err := c.contents(ctx, edited)
	for i, content := range contents {
		d.Changed = append(d.Changed, edited[i].name)
		d.Undo[edited[i].name] = overlay.Entry{Content: content, Link: edited[i].mode == modeLink}
	}
	return err
}

// undoSubmodule takes a submodule back to its old commit. One that is not
// checked out, or lacks that commit, is left as it is.
func (d *Difference) undoSubmodule(ctx context.Context, c checkout, submodule object) error {
	dir := filepath.Join(string(c), filepath.FromSlash(submodule.name))
	if info, err := os.Lstat(dir); err != nil || !info.IsDir() || !filepath.IsLocal(submodule.name) {
		return nil
	}
	if _, err := os.Lstat(filepath.Join(dir, ".git")); err != nil {
		return nil
	}
	if _, err := checkout(dir).git(ctx, "", "cat-file", "-e", submodule.id); err != nil {
		return nil
	}
	inner, err := compare(ctx, checkout(dir), submodule.id)
	if err != nil {
		return err
	}
	for _, name := range inner.Changed {
		d.Changed = append(d.Changed, path.Join(submodule.name, name))
	}
	for name, entry := range inner.Undo {
		d.Undo[path.Join(submodule.name, name)] = entry
	}
	return nil
}
