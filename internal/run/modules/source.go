package modules

import (
	"io/fs"
	"net/url"
	"path"
	"slices"
	"strings"

	"tfsteady/analyzer"
	"tfsteady/internal/sourceaddr"
)

// Source is what a module call names, in a form that can be compared: names are
// in lower case, and hold no credentials.
type Source struct {
	// Host and Path name a git repository. One on this machine has no Host, and its Path keeps its case.
	Host, Path string
	// Registry is HOST/NAMESPACE/NAME/SYSTEM for a module in a registry.
	Registry string
	// Version is the ref or the constraint, if there is one.
	Version string

	subdir string
}

// Parse returns false for a source that is neither in git nor in a registry.
func Parse(source, version string) (Source, bool) {
	if local, ok := parseLocalGit(source); ok {
		return local, true
	}
	at, subdir, err := parseSource(source, version)
	found := Source{Version: at.selector, subdir: subdir}
	switch {
	case err == nil && at.kind == gitKind:
		found.Host, found.Path = at.repository()
		found.Path = strings.ToLower(found.Path)
	case err == nil && at.kind == registryKind:
		found.Registry = strings.ToLower(at.location)
		if name, ok := strings.CutPrefix(found.Registry, openTofuRegistry+"/"); ok {
			found.Registry = terraformRegistry + "/" + name // both list the same repositories
		}
	default:
		return Source{}, false
	}
	return found, true
}

func parseLocalGit(source string) (Source, bool) {
	source, isGit := strings.CutPrefix(source, "git::")
	location, subdir, rawQuery := sourceaddr.Split(source)
	query, err := url.ParseQuery(rawQuery)
	u, invalid := url.Parse(location)
	if !isGit || err != nil || invalid != nil || u.Scheme != "file" && (u.Scheme != "" || !path.IsAbs(u.Path)) {
		return Source{}, false
	}
	return Source{Path: path.Clean(strings.TrimSuffix(u.Path, ".git")), Version: query.Get("ref"), subdir: subdir}, true
}

// SamePackage reports whether two sources name one repository, or one module in a registry.
func (s Source) SamePackage(other Source) bool {
	return s.Host == other.Host && s.Path == other.Path && s.Registry == other.Registry
}

// Repository splits the path of a repository on GitHub.
func (s Source) Repository() (owner, name string, ok bool) {
	parts := repositoryPath.FindStringSubmatch(s.Path)
	if parts == nil {
		return "", "", false
	}
	return parts[1], parts[2], true
}

// In returns the module that the source names, as it is in another copy of its package.
func (s Source) In(files fs.FS, id string) (analyzer.RemoteModule, error) {
	dir, err := findFolder(files, path.Join(".", s.subdir))
	return analyzer.RemoteModule{Package: files, Dir: dir, ID: id}, err
}

var codeEndings = []string{".tf", ".tf.json", ".tofu", ".tofu.json", ".hcl", ".hcl.json"}

// IsCode reports whether a file may be part of a module or of a Terragrunt unit.
func IsCode(name string) bool {
	return slices.ContainsFunc(codeEndings, func(ending string) bool { return strings.HasSuffix(name, ending) })
}
