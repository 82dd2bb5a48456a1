// Package modules supplies the analyzer with modules from git repositories and
// registries: for the command from a cache on disk, and for the App from
// GitHub and the registries that its operator allows.
package modules

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"sync"
	"time"

	"tfsteady/analyzer"
)

// The limits on one analysis and on one package.
const (
	maxPackages     = 500
	maxPackageBytes = 128 << 20
	fetchTimeout    = 2 * time.Minute
)

var (
	errTooMany  = fmt.Errorf("the repository calls more than %d remote packages", maxPackages)
	errTooLarge = fmt.Errorf("the package is larger than %d MiB", maxPackageBytes>>20)
)

// loader gets a package. The Dir that it gives is where the address leads, before any subfolder.
type loader func(context.Context, address) (analyzer.RemoteModule, error)

// source resolves each package once, so that base and head see the same
// commit of a branch. It serves one analysis.
type source struct {
	load loader

	mu       sync.Mutex
	packages map[address]func() (analyzer.RemoteModule, error)
}

func newSource(load loader) *source {
	return &source{load: load, packages: map[address]func() (analyzer.RemoteModule, error){}}
}

func (s *source) Module(ctx context.Context, written, version string) (analyzer.RemoteModule, error) {
	at, subdir, err := parseSource(written, version)
	if err != nil {
		return analyzer.RemoteModule{}, err
	}
	module, err := s.once(ctx, at)()
	if err != nil {
		return analyzer.RemoteModule{}, err
	}
	if module.Dir, err = findFolder(module.Package, path.Join(".", module.Dir, subdir)); err != nil {
		return analyzer.RemoteModule{}, err
	}
	return module, nil
}

func (s *source) once(ctx context.Context, at address) func() (analyzer.RemoteModule, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.packages[at] == nil {
		if len(s.packages) >= maxPackages {
			return func() (analyzer.RemoteModule, error) { return analyzer.RemoteModule{}, errTooMany }
		}
		s.packages[at] = sync.OnceValues(func() (analyzer.RemoteModule, error) { return s.load(ctx, at) })
	}
	return s.packages[at]
}

// findFolder expands the * that stands for an archive's one top folder.
func findFolder(files fs.FS, dir string) (string, error) {
	if !fs.ValidPath(dir) {
		return "", errors.New("the subfolder leads out of its package")
	}
	top, rest, _ := strings.Cut(dir, "/")
	if !strings.Contains(top, "*") {
		return dir, nil
	}
	matches, err := fs.Glob(files, top)
	if err != nil || len(matches) != 1 {
		return "", errors.New("the subfolder's pattern does not match exactly one folder")
	}
	return path.Join(matches[0], rest), nil
}
