package layout

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"

	goversion "github.com/hashicorp/go-version"
	"golang.org/x/sync/errgroup"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/base/tree"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/repo/settings"
)

// Options override the settings and what is discovered, for every root.
type Options struct {
	// VarFiles make the only environment. A base revision reads its own copy of
	// one whose name is a path in the tree.
	VarFiles []settings.File
	// Engine is "terraform" or "opentofu", and Version is X.Y.Z.
	Engine, Version string
	// Threads is the number of folders read at once; 0 means one for each CPU.
	Threads int
}

// Check reports an option that cannot be used.
func (o Options) Check() error {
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
	s := newSurvey(t, loader, set, options)
	dirs := s.candidates()
	roots := make([]*Root, len(dirs))
	skips := make([][]finding.Skip, len(dirs))
	s.inParallel(len(dirs), func(i int) {
		if s.isRoot(dirs[i]) {
			roots[i], skips[i] = s.root(dirs[i])
		}
	})
	return slices.DeleteFunc(roots, func(r *Root) bool { return r == nil }), s.tidy(slices.Concat(skips...))
}

// HasTerraform reports whether a tree holds a module or a Terragrunt file, excluded or not.
func HasTerraform(t *tree.Tree) bool {
	found := listFolders(t)
	return len(found.moduleDirs)+len(found.unitDirs) > 0
}

// Reload reads the root again from a tree in which files have been edited, with
// the same environments. It returns nil where the root no longer parses.
func (r *Root) Reload(edited *tree.Tree) (*Root, []finding.Skip) {
	s := r.survey.over(edited)
	root, skips := s.root(r.Dir)
	return root, s.tidy(skips)
}

func (s *survey) inParallel(count int, do func(i int)) {
	var group errgroup.Group
	group.SetLimit(cmp.Or(max(s.options.Threads, 0), runtime.GOMAXPROCS(0)))
	for i := range count {
		group.Go(func() error { do(i); return nil })
	}
	_ = group.Wait() // nothing returns an error
}

// tidy sorts skips and drops repeats. A mistake in an excluded file or in a
// project template is still named, and no longer blocks.
func (s *survey) tidy(skips []finding.Skip) []finding.Skip {
	for i, skip := range skips {
		skips[i].Blocking = skip.Blocking && !s.settings.Excludes(skip.File) && !isTemplatePath(skip.File)
	}
	slices.SortStableFunc(skips, func(a, b finding.Skip) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, cmp.Compare(a.Reason, b.Reason))
	})
	return slices.Compact(skips)
}
