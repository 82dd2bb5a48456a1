package layout

import (
	"path"
	"slices"

	"tfsteady/analyzer/internal/base/tree"
	"tfsteady/analyzer/internal/base/tree/memo"
	"tfsteady/analyzer/internal/model/config"
)

// reach is what a set of changed paths can touch. Head's calls alone decide: if
// none of the folders that they lead to has changed, base has the same.
type reach struct {
	before, after *revision
	// paths has what changed, with the links that lead there.
	paths tree.Changed
	// code has the folders in which a file of code changed, and modules adds all that may call them.
	code, modules map[string]bool
	// inputs has the folders in which a tfvars file changed, and readers those
	// that may read a changed file with a function.
	inputs, readers map[string]bool
	// names has the base names of the changed paths.
	names []string
	// vanished has the folders that held a module only in base.
	vanished              []string
	varFiles, engineFiles bool
	// folderLinks is set where a changed path may lead to files of any name.
	folderLinks bool
	// outputs says of each unit whether the change gives it other outputs.
	outputs         memo.Map[string, bool]
	changedVarFiles memo.Map[*revision, []*varFile]
}

func newReach(before, after *revision, changed []string) *reach {
	targets := tree.NewChanged(after.tree, changed)
	changed = slices.Concat(changed, slices.DeleteFunc(slices.Clone(after.links), func(link string) bool { return !targets.Has(link) }))
	r := &reach{before: before, after: after, paths: tree.NewChanged(after.tree, changed), code: map[string]bool{}, inputs: map[string]bool{}}
	graph := after.graph()
	var edited, readers []string
	otherFiles := false
	for _, name := range changed {
		edited = append(edited, graph.readers[name]...)
		base := path.Base(name)
		r.names = append(r.names, base)
		r.folderLinks = r.folderLinks || before.isFolderLink(name) || after.isFolderLink(name)
		switch {
		case config.IsFileName(base):
			edited, r.code[path.Dir(name)] = append(edited, path.Dir(name)), true
		case isVarFile(base):
			r.varFiles, r.inputs[path.Dir(name)] = true, r.inputs[path.Dir(name)] || config.IsAutoLoaded(base)
		default:
			r.engineFiles, otherFiles = r.engineFiles || isEngineFile(base), otherFiles || base != lockFile
		}
	}
	anyCode := len(edited) > 0
	for dir, outline := range graph.folders {
		if outline.variableSources && anyCode {
			edited = append(edited, dir)
		}
		if outline.ReadsFiles && otherFiles || outline.NamesVarFiles && r.varFiles || outline.ListsCode && anyCode {
			readers = append(readers, dir)
		}
	}
	r.modules, r.readers = graph.above(edited...), graph.above(readers...)
	r.vanished = slices.DeleteFunc(slices.Clone(before.moduleDirs), func(dir string) bool { return holds(after.moduleDirs, dir) })
	return r
}

func (r *reach) hasAny(names []string) bool { return slices.ContainsFunc(names, r.paths.Has) }

func (r *reach) affects(dir string) bool {
	u := r.after.unit(dir)
	return r.modules[dir] || r.inputs[dir] || r.affectsInputs(dir) || u != nil && r.affectsUnit(u) ||
		r.engineFiles && r.before.chooseEngine(dir) != r.after.chooseEngine(dir)
}

func (r *reach) mayRead(dir string) bool {
	u := r.after.unit(dir)
	return r.readers[dir] || u != nil && slices.ContainsFunc(r.after.plannedDirs(u), func(source string) bool { return r.readers[r.after.callee(".", source)] })
}

func (r *reach) affectsInputs(dir string) bool {
	if stack := r.after.declaredIn(dir); stack != dir && r.affectsInputs(stack) {
		return true
	}
	declared := r.after.settings.Root(dir)
	if !declared.Equal(r.before.settings.Root(dir)) {
		return true
	}
	var files []string
	for _, file := range r.after.options.VarFiles {
		files = append(files, file.Name)
	}
	for _, environment := range declared.Environments {
		for _, name := range environment.VarFiles {
			files = append(files, path.Join(dir, name))
		}
	}
	return r.hasAny(files) ||
		r.varFiles && len(r.after.options.VarFiles) == 0 && (r.givesChangedFile(r.before, dir) || r.givesChangedFile(r.after, dir))
}

// givesChangedFile reports whether a revision pairs a changed tfvars file with a root.
func (r *reach) givesChangedFile(s *revision, dir string) bool {
	changed := r.changedVarFiles.Get(s, func() []*varFile {
		return slices.DeleteFunc(slices.Clone(s.pairer().files), func(file *varFile) bool { return !r.paths.Has(file.name) })
	})
	return s.pairer().gives(changed, dir)
}

func (r *reach) affectsUnit(u *unit) bool {
	for _, dir := range append(r.after.plannedDirs(u), u.runs[0].FilesDir) {
		if source := r.after.callee(".", dir); r.modules[source] || r.inputs[source] || r.paths.Has(dir) {
			return true
		}
	}
	if r.hasAny(u.files()) || slices.ContainsFunc(u.gather(func(r run) []string { return r.Listed }), r.paths.HasWithin) {
		return true
	}
	return len(u.dependencies()) > 0 && r.after.followsDependencies(u) && slices.ContainsFunc(u.dependencies(), r.changesOutputs)
}
