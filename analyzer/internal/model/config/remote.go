package config

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/url"
	"path"
	"regexp"
	"strings"

	goversion "github.com/hashicorp/go-version"

	"tfsteady/analyzer/internal/base/tree"
	"tfsteady/analyzer/internal/base/tree/memo"
	"tfsteady/internal/sourceaddr"
)

// fetcher asks a Remote once for each source and version.
type fetcher struct {
	remote  Remote
	results memo.Map[[2]string, fetchResult]
}

func (f *fetcher) fetch(source, version string) fetchResult {
	if f.remote == nil {
		return fetchResult{err: errNotFetched}
	}
	return f.results.Get([2]string{source, version}, func() fetchResult {
		found, err := f.remote(source, version)
		return fetchResult{found, err}
	})
}

type fetchResult struct {
	Package
	err error
}

var errNotFetched = errors.New("it is a remote module that is not installed in .terraform/modules and was not fetched")

// remote finds the package of a source that is not local, and the module's folder in it.
func (l *linker) remote(source, version string) (origin, string, error) {
	for _, candidate := range l.installed {
		if candidate.serves(source, version) {
			if found, dir, ok := l.open(candidate.at(source)); ok {
				found.unpinned = !isPinned(source, version)
				return found, dir, nil
			}
		}
	}
	fetched, err := l.Fetch(source, version)
	return origin{tree: fetched.Tree, prefix: fetched.ID + endOfPackage, unpinned: !fetched.Pinned}, path.Clean(fetched.Dir), err
}

// Fetched is a remote package, opened.
type Fetched struct {
	Package
	Tree *tree.Tree
}

// Fetch returns the package of a source that is not local.
func (r *Resolver) Fetch(source, version string) (Fetched, error) {
	fetched := r.fetcher.fetch(source, version)
	if fetched.err != nil {
		return Fetched{}, fetched.err
	}
	return Fetched{fetched.Package, r.loader.packages.Get(fetched.ID, func() *tree.Tree { return tree.New(fetched.Files) })}, nil
}

// installedModule is an entry of the manifest that `terraform init` writes.
type installedModule struct {
	Source, Version, Dir string

	tree *tree.Tree
	root string
}

const installFolder = ".terraform/modules/"

func (r *Resolver) installedIn(root string) []installedModule {
	if r.loader.HasBaseRemote() {
		return nil // what is installed would stand for both revisions
	}
	var installed []installedModule
	for _, t := range append([]*tree.Tree{r.own.tree}, r.peers...) {
		var manifest struct{ Modules []installedModule }
		content, err := t.ReadFile(path.Join(root, installFolder, "modules.json"))
		if err != nil || json.Unmarshal(content, &manifest) != nil {
			continue
		}
		for _, module := range manifest.Modules {
			if module.Source != "" && !IsLocalSource(module.Source) {
				module.tree, module.root = t, root
				installed = append(installed, module)
			}
		}
	}
	return installed
}

// serves reports whether the module's package is the one that a source names.
func (m installedModule) serves(source, constraint string) bool {
	if canonicalPackage(m.Source) != canonicalPackage(source) {
		return false
	}
	if constraint == "" {
		return true
	}
	allowed, err := goversion.NewConstraint(constraint)
	if err != nil {
		return false
	}
	installed, err := goversion.NewVersion(m.Version)
	return err == nil && allowed.Check(installed)
}

// at returns the module that a source names in the same package.
func (m installedModule) at(source string) installedModule {
	_, own, _ := sourceaddr.Split(m.Source)
	_, wanted, _ := sourceaddr.Split(source)
	m.Dir = path.Join(strings.TrimSuffix(LocalPath(".", m.Dir), path.Join("/", own)), wanted)
	return m
}

// open returns the installed package, which is the first folder below .terraform/modules.
func (l *linker) open(m installedModule) (origin, string, bool) {
	below, ok := strings.CutPrefix(LocalPath(".", m.Dir), installFolder)
	if !ok {
		return origin{}, "", false
	}
	name, dir, _ := strings.Cut(below, "/")
	folder := path.Join(m.root, installFolder, name)
	files := l.loader.installed.Get(installKey{m.tree, folder}, func() *tree.Tree {
		files, _ := m.tree.Sub(folder)
		return files
	})
	return origin{tree: files, prefix: folder + endOfPackage}, cmp.Or(dir, "."), files != nil && files.IsDir(dir)
}

type installKey struct {
	tree   *tree.Tree
	folder string
}

// canonicalPackage leaves out the folder, and undoes what the manifest adds to a source as it was written:
// the registry's host, and the expansion of git's short forms.
func canonicalPackage(source string) string {
	address, _, query := sourceaddr.Split(source)
	for _, prefix := range [...]string{"git::", "https://", "ssh://", "registry.terraform.io/", "registry.opentofu.org/"} {
		address = strings.TrimPrefix(address, prefix)
	}
	if rest, ok := strings.CutPrefix(address, "git@"); ok {
		address = strings.Replace(rest, ":", "/", 1)
	}
	address = strings.Replace(address+"/", ".git/", "/", 1)
	arguments, _ := url.ParseQuery(query)
	return path.Clean(address) + "?" + arguments.Encode()
}

var (
	exactVersion = regexp.MustCompile(`^\s*=?\s*v?\d+(\.\d+)*([-+][\w.+-]+)?\s*$`)
	// fixedRef is a commit, or what looks like the tag of a release.
	fixedRef = regexp.MustCompile(`[?&]ref=([0-9a-f]{7,64}|[^&]*\d+\.\d+\.\d+[^&]*|v?\d+\.\d+)(&|$)`)
)

func isPinned(source, version string) bool {
	return exactVersion.MatchString(version) || fixedRef.MatchString(source)
}
