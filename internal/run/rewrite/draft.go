package rewrite

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"tfsteady/analyzer/finding"
	"tfsteady/internal/run/overlay"
)

// draft is a tree with some files replaced in memory. It never changes.
type draft struct {
	tree  fs.FS
	files overlay.Patch
	// originals has what the edited files held in the tree, and nothing for a new one.
	originals map[string][]byte
}

func newDraft(tree fs.FS) *draft { return &draft{tree, overlay.Patch{}, map[string][]byte{}} }

func (d *draft) edited() []string { return slices.Sorted(maps.Keys(d.files)) }

// apply returns the draft with the findings' fixes made.
func (d *draft) apply(findings []finding.Finding) (*draft, error) {
	edits := map[string][]finding.Edit{}
	for _, f := range findings {
		for _, edit := range f.Fix.Edits {
			target, ok := resolve(d.tree, edit.File)
			if !ok {
				return nil, fmt.Errorf("a fix would write %s, which is outside the code; nothing was changed", edit.File)
			}
			edit.File = target
			edits[target] = append(edits[target], edit)
		}
	}
	next := &draft{d.tree, maps.Clone(d.files), maps.Clone(d.originals)}
	current := overlay.New(d.tree, d.files)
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

// maxLinks is Linux's limit on the links in one path.
const maxLinks = 40

var toolFolders = []string{".git", ".terraform", ".terragrunt-cache"}

// resolve returns the file that name leads to, so that a link stays a link. It
// refuses one outside the tree, or in a folder that a tool keeps for itself.
func resolve(tree fs.FS, name string) (resolved string, ok bool) {
	resolved, links := ".", 0
	for rest := name; rest != ""; {
		var part string
		part, rest, _ = strings.Cut(rest, "/")
		next := path.Join(resolved, part)
		if !fs.ValidPath(next) || slices.Contains(toolFolders, strings.ToLower(part)) {
			return "", false
		}
		if info, err := fs.Lstat(tree, next); err != nil || info.Mode().Type() != fs.ModeSymlink {
			resolved = next
			continue
		}
		target, err := fs.ReadLink(tree, next)
		if links++; err != nil || links > maxLinks || path.IsAbs(target) || filepath.IsAbs(target) {
			return "", false
		}
		rest = filepath.ToSlash(target) + "/" + rest
	}
	return resolved, fs.ValidPath(name)
}
