package cli

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"tfsteady/analyzer/finding"
	"tfsteady/internal/run/gitrev"
)

// place is the folder to report on, and the tree around it that may be read.
type place struct {
	// given is the folder as the user names it.
	given string
	// top is the tree on disk, and dir the folder's name in it.
	top, dir string
	// baseTop is the top of a base that is a folder.
	baseTop string
}

// locate takes the tree up to the top of the folder's git repository. A base
// that is a folder limits that to the levels which both paths have in common.
//
// base is a folder only if it is no git revision. Otherwise a pull request
// could choose its own base by adding the folder origin/main.
func locate(ctx context.Context, folder, base string) (place, error) {
	top, err := onDisk(folder)
	if err != nil {
		return place{}, err
	}
	p := place{given: folder, top: top, dir: "."}
	prefix := gitrev.Prefix(ctx, top)
	if isFolder(base) && !gitrev.IsRevision(ctx, top, base) {
		if p.baseTop, err = onDisk(base); err != nil {
			return place{}, err
		}
		if inside := filepath.Join(p.baseTop, prefix); filepath.Base(p.baseTop) != path.Base(prefix) && isFolder(inside) {
			p.baseTop = inside // it is a copy of the whole repository
		}
	}
	for ; prefix != "." && (p.baseTop == "" || filepath.Base(p.baseTop) == path.Base(prefix)); prefix = path.Dir(prefix) {
		if p.top, p.dir = filepath.Dir(p.top), path.Join(path.Base(prefix), p.dir); p.baseTop != "" {
			p.baseTop = filepath.Dir(p.baseTop)
		}
	}
	return p, nil
}

func isFolder(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}

// onDisk returns a folder's absolute path, free of links.
func onDisk(folder string) (string, error) {
	here, err := os.Getwd()
	if err != nil {
		return "", err
	}
	if !filepath.IsAbs(folder) {
		folder = here + string(filepath.Separator) + folder // Join would take ".." before the links
	}
	return filepath.EvalSymlinks(folder)
}

// name returns a file as seen from the top of the tree. One outside it stays absolute, if it is.
func (p place) name(file string) string {
	folder, err := onDisk(filepath.Dir(file))
	if err != nil {
		return filepath.ToSlash(file)
	}
	relative, err := filepath.Rel(p.top, filepath.Join(folder, filepath.Base(file)))
	if err != nil || !filepath.IsLocal(relative) && filepath.IsAbs(file) {
		return filepath.ToSlash(file)
	}
	return filepath.ToSlash(relative)
}

// viewpoint is where paths start: the folder, or for people the current folder if the other is inside it.
func (p place) viewpoint(format string) viewpoint {
	folder := filepath.Join(p.top, p.dir)
	if here, err := onDisk("."); err == nil && format != "json" {
		if way, err := filepath.Rel(here, folder); err == nil && filepath.IsLocal(way) {
			return viewpoint{p.top, here}
		}
	}
	return viewpoint{p.top, folder}
}

// viewpoint names the files of the tree at top for a reader in another folder.
type viewpoint struct{ top, reader string }

// path leaves alone what is absolute, or in a remote package.
func (v viewpoint) path(name string) string {
	if name == "" || filepath.IsAbs(name) || strings.Contains(name, "//") {
		return name
	}
	way, _ := filepath.Rel(v.reader, filepath.Join(v.top, name)) // both are absolute, and one holds the other
	return filepath.ToSlash(way)
}

// report respells the paths in a report, in place.
func (v viewpoint) report(r *finding.Report) *finding.Report {
	paths := map[*string]bool{} // findings may share their parts
	addEnvironment := func(e *finding.Environment) {
		paths[&e.Root] = true
		for i := range e.VarFiles {
			paths[&e.VarFiles[i]] = true
		}
	}
	for i := range r.Findings {
		f := &r.Findings[i]
		paths[&f.File], paths[&f.Root] = true, true
		for j := range f.Environments {
			addEnvironment(&f.Environments[j])
		}
		for j := range f.Causes {
			paths[&f.Causes[j].File] = true
		}
		for j := 0; f.Fix != nil && j < len(f.Fix.Edits); j++ {
			paths[&f.Fix.Edits[j].File] = true
		}
	}
	for i := range r.Plans {
		addEnvironment(&r.Plans[i].Environment)
	}
	for i := range r.Skipped {
		paths[&r.Skipped[i].File] = true
	}
	for i := range r.Ignored {
		paths[&r.Ignored[i].File], paths[&r.Ignored[i].CommentFile] = true, true
	}
	for i := range r.Coverage.Undecided {
		paths[&r.Coverage.Undecided[i].File], paths[&r.Coverage.Undecided[i].Root] = true, true
	}
	for name := range paths {
		*name = v.path(*name)
	}
	return r
}

// seenFrom is a tree by the names that a viewpoint gives its files, which may begin with "..".
type seenFrom struct {
	tree fs.FS
	viewpoint
}

func (s seenFrom) Open(name string) (fs.File, error) {
	inTree, err := filepath.Rel(s.top, filepath.Join(s.reader, name))
	if err != nil {
		return nil, err
	}
	return s.tree.Open(filepath.ToSlash(inTree))
}
