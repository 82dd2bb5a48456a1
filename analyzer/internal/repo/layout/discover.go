package layout

import (
	"fmt"
	"io/fs"
	"path"
	"slices"

	goversion "github.com/hashicorp/go-version"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/base/parallel"
	"tfsteady/analyzer/internal/base/tree"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/repo/settings"
)

// Options override the settings and what is discovered, for every root.
type Options struct {
	// Dir is the folder whose roots are wanted, or "" for the top. It is read as if
	// nothing outside called into it.
	Dir string
	// VarFiles make the only environment. A base revision reads its own copy of
	// one whose name is a path in the tree.
	VarFiles []settings.File
	// Engine is "terraform" or "opentofu", and Version is X.Y.Z.
	Engine, Version string
	// Always has the roots that [Affected] returns whatever the change is.
	Always []string
	// Threads is the number of folders read at once; 0 means one for each CPU.
	Threads int
}

// Check reports an option that cannot be used.
func (o Options) Check() error {
	if !fs.ValidPath(path.Clean(o.Dir)) {
		return fmt.Errorf("the folder %q is outside the tree", o.Dir)
	}
	if o.Engine != "" && o.Engine != terraformName && o.Engine != openTofuName {
		return fmt.Errorf("the engine must be %q or %q, and not %q", terraformName, openTofuName, o.Engine)
	}
	if _, err := goversion.NewVersion(o.Version); o.Version != "" && err != nil {
		return fmt.Errorf("the version must be like 1.11.5, and not %q", o.Version)
	}
	for _, file := range o.VarFiles {
		if problem := config.ParseValues(file.Name, file.Content).Problem; problem != nil {
			return fmt.Errorf("%s:%d: %s", problem.File, problem.Line, problem.Reason)
		}
	}
	return nil
}

// Discover returns every root of a tree by Dir, and what could not be read.
// A root that cannot be parsed is left out, with a Blocking skip.
func Discover(t *tree.Tree, loader *config.Loader, set *settings.Settings, options Options) ([]*Root, []finding.Skip) {
	s := newRevision(t, loader, set, options)
	dirs := s.candidates()
	roots := make([]*Root, len(dirs))
	skips := make([][]finding.Skip, len(dirs))
	s.inParallel(len(dirs), func(i int) {
		if s.isRoot(dirs[i]) {
			roots[i], skips[i] = s.root(dirs[i])
			skips[i] = s.weigh(dirs[i], skips[i])
		}
	})
	return slices.DeleteFunc(roots, func(r *Root) bool { return r == nil }), s.tidy(slices.Concat(skips...))
}

// HasTerraform reports whether there is a module or a Terragrunt file in or below Dir, excluded or not.
func (o Options) HasTerraform(t *tree.Tree) bool {
	var found folders
	found.visit(t, path.Clean(o.Dir))
	return len(found.moduleDirs)+len(found.unitFileDirs)+len(found.stackDirs) > 0
}

// Reload reads the root again from a tree in which files have been edited, with
// the same environments. It returns nil where the root no longer parses.
func (r *Root) Reload(edited *tree.Tree) (*Root, []finding.Skip) {
	s := r.revision.over(edited)
	root, skips := s.root(r.Dir)
	return root, s.tidy(skips)
}

func (s *revision) inParallel(count int, do func(i int)) { parallel.Each(s.options.Threads, count, do) }
