package tree

import (
	"errors"
	"io/fs"
	"path"
	"strings"
)

// The errors of a name that is there and cannot be used. They are the
// repository's doing, so Err does not report them. What is missing is [fs.ErrNotExist].
var (
	ErrOutside   = errors.New("the path leads out of the repository")
	ErrLink      = errors.New("the symbolic link cannot be followed")
	ErrNotFile   = errors.New("not a regular file")
	ErrNotFolder = errors.New("not a folder")
)

// maxLinks is Linux's limit on the links in one path.
const maxLinks = 40

// Resolve returns the clean name, free of links, that name leads to.
func (t *Tree) Resolve(name string) (string, error) {
	resolved, _, err := t.Stat(name)
	return resolved, err
}

// Stat is Resolve, and also says what is there. The kind is never Link.
func (t *Tree) Stat(name string) (string, Kind, error) {
	return t.follow(name, nil)
}

// Trail returns every name that decides where name leads: the links on the
// way, and the last name reached, whether or not it exists.
func (t *Tree) Trail(name string) []string {
	var trail []string
	if resolved, _, err := t.follow(name, func(step string) { trail = append(trail, step) }); err == nil {
		trail = append(trail, resolved)
	}
	return trail
}

func (t *Tree) resolveKind(name string, want Kind) (string, error) {
	resolved, kind, err := t.Stat(name)
	switch {
	case err != nil:
		return "", err
	case kind == want:
		return resolved, nil
	case want == Folder:
		return "", refuse(name, ErrNotFolder)
	}
	return "", refuse(name, ErrNotFile)
}

// follow walks a name through the folders' listings, so that the file system
// is only ever given names without links. It tells visit, which may be nil, of
// each link and of a name that is missing.
func (t *Tree) follow(name string, visit func(string)) (string, Kind, error) {
	if absolute(name) {
		return "", Other, refuse(name, ErrOutside)
	}
	at, kind, links := ".", Folder, 0
	for rest := name; rest != ""; {
		var part string
		part, rest, _ = strings.Cut(rest, "/")
		switch {
		case kind != Folder:
			return "", Other, refuse(name, fs.ErrNotExist)
		case part == "" || part == ".":
			continue
		case part == ".." && at == ".":
			return "", Other, refuse(name, ErrOutside)
		case part == "..":
			at = path.Dir(at)
			continue
		}
		entries, err := t.list(at)
		if err != nil {
			return "", Other, err
		}
		entry, ok := find(entries, part)
		if visit != nil && (!ok || entry.Kind == Link) {
			visit(join(at, part))
		}
		if !ok {
			return "", Other, refuse(name, fs.ErrNotExist)
		}
		if entry.Kind != Link {
			at, kind = join(at, part), entry.Kind
			continue
		}
		if links++; links > maxLinks {
			return "", Other, refuse(name, ErrLink)
		}
		target, err := t.store.readLink(join(at, part))
		if err != nil {
			return "", Other, err
		}
		if absolute(target) {
			return "", Other, refuse(name, ErrOutside)
		}
		rest = target + "/" + rest
	}
	return at, kind, nil
}

// absolute covers Windows' forms too, so that a tree reads the same everywhere.
func absolute(name string) bool {
	return strings.HasPrefix(name, "/") || strings.HasPrefix(name, `\`) ||
		len(name) > 2 && name[1] == ':' && (name[2] == '/' || name[2] == '\\')
}

func refuse(name string, reason error) error {
	return &fs.PathError{Op: "read", Path: name, Err: reason}
}

// Within reports whether a clean name is dir or lies below it.
func Within(name, dir string) bool {
	return dir == "." || name == dir || strings.HasPrefix(name, dir+"/")
}
