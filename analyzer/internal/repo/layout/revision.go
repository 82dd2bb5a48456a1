package layout

import (
	"path"
	"slices"
	"sync"

	"tfsteady/analyzer/internal/base/engine"
	"tfsteady/analyzer/internal/base/tree"
	"tfsteady/analyzer/internal/base/tree/memo"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
	"tfsteady/analyzer/internal/repo/settings"
	"tfsteady/analyzer/internal/repo/terragrunt"
)

// revision is what is known of one tree. Beyond the listing of its folders, each
// part is worked out when it is first needed.
type revision struct {
	folders
	tree     *tree.Tree
	peers    []*tree.Tree
	loader   *config.Loader
	resolver *config.Resolver
	settings *settings.Settings
	options  Options
	// Of two revisions that are compared, head's has base and base's has head.
	base, head *revision
	// changed is empty but in such a head.
	changed tree.Changed

	graph    func() *callGraph
	pairer   func() *pairer
	rootness memo.Map[string, bool]
	allowed  *memo.Map[string, []engine.Engine]
	callees  memo.Map[string, map[string]bool]
	tests    memo.Map[*config.Module, []stringTest]

	terragrunt func() *terragrunt.Repository
	unitDirs   func() []string
	units      func() *units
	loaded     memo.Map[string, *unit]
	depths     depths
	applied    memo.Map[outputsKey, applied]
	index      *plan.Index
}

func newRevision(t *tree.Tree, loader *config.Loader, set *settings.Settings, options Options, peers ...*tree.Tree) *revision {
	s := &revision{
		folders: listFolders(t, path.Clean(options.Dir)), tree: t, peers: peers, loader: loader, resolver: loader.Resolver(t, peers...),
		settings: set, options: options, allowed: new(memo.Map[string, []engine.Engine]), index: &plan.Index{},
	}
	s.graph, s.units, s.pairer = sync.OnceValue(s.outlineCalls), sync.OnceValue(s.loadUnits), sync.OnceValue(s.newPairer)
	s.terragrunt = sync.OnceValue(s.generateStacks)
	s.unitDirs = sync.OnceValue(s.listUnitDirs)
	return s
}

// over returns the revision for a tree that differs only within the files of modules.
func (s *revision) over(edited *tree.Tree) *revision {
	return &revision{
		folders: s.folders, tree: edited, peers: s.peers, loader: s.loader, resolver: s.loader.Resolver(edited, s.peers...),
		settings: s.settings, options: s.options, graph: s.graph, pairer: s.pairer, allowed: s.allowed,
		head: s.head, units: s.units, unitDirs: s.unitDirs, index: s.index,
		terragrunt: sync.OnceValue(func() *terragrunt.Repository { return s.terragrunt().Over(edited) }),
	}
}

// dir is the folder whose roots are wanted.
func (s *revision) dir() string { return path.Clean(s.options.Dir) }

// counts reports whether a caller has a say in whether a folder is a root.
func (s *revision) counts(caller, dir string) bool {
	return tree.Within(caller, s.dir()) || !tree.Within(dir, s.dir())
}

// candidates returns the folders that may be roots, and are wanted.
func (s *revision) candidates() []string {
	dirs := slices.Compact(slices.Sorted(slices.Values(slices.Concat(s.moduleDirs, s.unitDirs()))))
	return slices.DeleteFunc(dirs, func(dir string) bool { return !tree.Within(dir, s.dir()) })
}

func holds(sorted []string, name string) bool {
	_, found := slices.BinarySearch(sorted, name)
	return found
}

// module reads a folder before its engine is known, with any files for OpenTofu.
func (s *revision) module(dir string) *config.Module {
	return s.resolver.Module(dir, holds(s.tofuDirs, dir))
}
