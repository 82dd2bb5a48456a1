package layout

import (
	"path"
	"slices"
	"strings"
	"sync"

	"tfsteady/analyzer/internal/base/engine"
	"tfsteady/analyzer/internal/base/tree"
	"tfsteady/analyzer/internal/base/tree/memo"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
	"tfsteady/analyzer/internal/repo/settings"
	"tfsteady/analyzer/internal/repo/terragrunt"
)

// survey is what is known of one tree. Beyond the listing of its folders, each
// part is worked out when it is first needed.
type survey struct {
	folders
	tree     *tree.Tree
	peers    []*tree.Tree
	loader   *config.Loader
	resolver *config.Resolver
	settings *settings.Settings
	options  Options
	// Of two surveys that are compared, head's has base and base's has head.
	base, head *survey

	graph    func() *callGraph
	pairings func() map[string][]pairing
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

func newSurvey(t *tree.Tree, loader *config.Loader, set *settings.Settings, options Options, peers ...*tree.Tree) *survey {
	s := &survey{
		folders: listFolders(t, path.Clean(options.Dir)), tree: t, peers: peers, loader: loader, resolver: loader.Resolver(t, peers...),
		settings: set, options: options, allowed: new(memo.Map[string, []engine.Engine]), index: &plan.Index{},
	}
	s.graph, s.units, s.pairings = sync.OnceValue(s.outlineCalls), sync.OnceValue(s.loadUnits), sync.OnceValue(s.pairVarFiles)
	s.terragrunt = sync.OnceValue(s.generateStacks)
	s.unitDirs = sync.OnceValue(s.listUnitDirs)
	return s
}

// over returns the survey of a tree that differs only within the files of modules.
func (s *survey) over(edited *tree.Tree) *survey {
	return &survey{
		folders: s.folders, tree: edited, peers: s.peers, loader: s.loader, resolver: s.loader.Resolver(edited, s.peers...),
		settings: s.settings, options: s.options, graph: s.graph, pairings: s.pairings, allowed: s.allowed,
		head: s.head, units: s.units, unitDirs: s.unitDirs, index: s.index,
		terragrunt: sync.OnceValue(func() *terragrunt.Repository { return s.terragrunt().Over(edited) }),
	}
}

// folders is what the names in a tree show. Each list is sorted.
type folders struct {
	moduleDirs, tofuDirs, unitFileDirs, stackDirs, varFiles, links []string
}

// listFolders enters wanted even if it is hidden.
func listFolders(t *tree.Tree, wanted string) folders {
	var f folders
	if f.visit(t, "."); slices.ContainsFunc(segments(wanted), isHidden) {
		f.visit(t, wanted)
	}
	for _, names := range [][]string{f.moduleDirs, f.tofuDirs, f.unitFileDirs, f.stackDirs, f.varFiles, f.links} {
		slices.Sort(names)
	}
	return f
}

// visit enters no link: what it leads to is found under its own name.
func (f *folders) visit(t *tree.Tree, dir string) {
	entries, _ := t.ReadDir(dir) // the tree keeps the fault or the limit
	isModule := false
	for _, entry := range entries {
		switch {
		case entry.Kind == tree.Folder:
			if !isHidden(entry.Name) {
				f.visit(t, path.Join(dir, entry.Name))
			}
		case config.IsFileName(entry.Name):
			isModule = true
			if config.IsTofuFileName(entry.Name) {
				f.tofuDirs = append(f.tofuDirs, dir)
			}
		case entry.Name == terragrunt.FileName || entry.Name == terragrunt.FileName+".json":
			f.unitFileDirs = append(f.unitFileDirs, dir)
		case entry.Name == terragrunt.StackFileName:
			f.stackDirs = append(f.stackDirs, dir)
		case isVarFile(entry.Name) && !isHidden(entry.Name):
			f.varFiles = append(f.varFiles, path.Join(dir, entry.Name))
		}
		if entry.Kind == tree.Link {
			f.links = append(f.links, path.Join(dir, entry.Name))
		}
	}
	if isModule {
		f.moduleDirs = append(f.moduleDirs, dir)
	}
}

func isHidden(name string) bool { return strings.HasPrefix(name, ".") || name == "node_modules" }

// dir is the folder whose roots are wanted.
func (s *survey) dir() string { return path.Clean(s.options.Dir) }

// counts reports whether a caller has a say in whether a folder is a root.
func (s *survey) counts(caller, dir string) bool {
	return within(caller, s.dir()) || !within(dir, s.dir())
}

// candidates returns the folders that may be roots, and are wanted.
func (s *survey) candidates() []string {
	dirs := slices.Compact(slices.Sorted(slices.Values(slices.Concat(s.moduleDirs, s.unitDirs()))))
	return slices.DeleteFunc(dirs, func(dir string) bool { return !within(dir, s.dir()) })
}

func holds(sorted []string, name string) bool {
	_, found := slices.BinarySearch(sorted, name)
	return found
}

// module reads a folder before its engine is known, with any files for OpenTofu.
func (s *survey) module(dir string) *config.Module {
	return s.resolver.Module(dir, holds(s.tofuDirs, dir))
}

func isVarFile(name string) bool {
	return strings.HasSuffix(name, ".tfvars") || strings.HasSuffix(name, ".tfvars.json")
}

var exampleFolders = []string{"examples", "test", "tests", "wrappers"}

func isExample(dir string) bool {
	return slices.ContainsFunc(segments(dir), func(name string) bool { return slices.Contains(exampleFolders, name) })
}

func isTemplatePath(name string) bool {
	return strings.Contains(name, "{{")
}

func segments(name string) []string {
	if name == "." {
		return nil
	}
	return strings.Split(name, "/")
}

// within reports whether name is dir or lies below it.
func within(name, dir string) bool {
	return dir == "." || name == dir || strings.HasPrefix(name, dir+"/")
}

// upward yields dir and each folder above it.
func upward(dir string) func(yield func(string) bool) {
	return func(yield func(string) bool) {
		for yield(dir) && dir != path.Dir(dir) {
			dir = path.Dir(dir)
		}
	}
}
