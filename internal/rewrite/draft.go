package rewrite

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tfsteady/analyzer/finding"
	"tfsteady/internal/overlay"
)

// draft is a folder with some files replaced in memory. It never changes.
type draft struct {
	root *os.Root
	// realPath is the folder's absolute path, free of links.
	realPath string
	files    overlay.Patch
	// originals has what the edited files held on disk, and nothing for a new one.
	originals map[string][]byte
}

func newDraft(root *os.Root) (*draft, error) {
	absolute, err := filepath.Abs(root.Name())
	if err != nil {
		return nil, err
	}
	realPath, err := filepath.EvalSymlinks(absolute)
	return &draft{root, realPath, overlay.Patch{}, map[string][]byte{}}, err
}

func (d *draft) edited() []string { return slices.Sorted(maps.Keys(d.files)) }

// apply returns the draft with the findings' fixes made.
func (d *draft) apply(findings []finding.Finding) (*draft, error) {
	edits := map[string][]finding.Edit{}
	for _, f := range findings {
		for _, edit := range f.Fix.Edits {
			var err error
			if edit.File, err = d.resolve(edit.File); err != nil {
				return nil, err
			}
			edits[edit.File] = append(edits[edit.File], edit)
		}
	}
	next := &draft{d.root, d.realPath, maps.Clone(d.files), maps.Clone(d.originals)}
	current := overlay.New(d.root.FS(), d.files)
	for name := range edits {
		content, err := fs.ReadFile(current, name)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		if err == nil && !d.files.Hides(name) {
			next.originals[name] = content
		}
		if content, err = finding.Apply(content, edits[name]); err != nil {
			return nil, err
		}
		next.files[name] = overlay.Entry{Content: content}
	}
	return next, nil
}

// resolve returns the file that name leads to, so that a link stays a link.
func (d *draft) resolve(name string) (string, error) {
	full := filepath.Join(d.realPath, filepath.FromSlash(name))
	target, err := filepath.EvalSymlinks(full)
	if errors.Is(err, fs.ErrNotExist) {
		target, err = filepath.EvalSymlinks(filepath.Dir(full))
		target = filepath.Join(target, filepath.Base(full))
	}
	if err != nil {
		return "", err
	}
	relative, err := filepath.Rel(d.realPath, target)
	relative = filepath.ToSlash(relative)
	if err != nil || !fs.ValidPath(name) || !fs.ValidPath(relative) || slices.ContainsFunc(strings.Split(relative, "/"), isToolFolder) {
		return "", fmt.Errorf("a fix would write %s, which is outside the code; nothing was changed", name)
	}
	return relative, nil
}

func isToolFolder(name string) bool {
	return slices.Contains([]string{".git", ".terraform", ".terragrunt-cache"}, strings.ToLower(name))
}
