package layout

import (
	"maps"
	"path"
	"regexp"
	"slices"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/config"
	"tfsteady/analyzer/internal/settings"
	"tfsteady/analyzer/internal/tree"
)

// Change is a root that a change may affect.
type Change struct {
	// Base is nil for a new root, and where BaseBroken says that the root is
	// there and cannot be analysed. Environments are paired by Name.
	Base, Head *Root
	BaseBroken bool
	// MayRead is set where the root's code and inputs are the same, and only a
	// file function could show it a changed file.
	MayRead bool
}

// Affected returns the roots of head that the changed paths can reach, by Dir,
// and what could not be read in them. It parses only those, and what it takes
// to tell that they are roots.
func Affected(base, head *tree.Tree, changed []string, loader *config.Loader, set *settings.Settings, options Options) ([]Change, []finding.Skip) {
	after := newSurvey(head, loader, set, options, base)
	before := newSurvey(base, loader, set.OfBase(), baseOptions(base, head, options), head)
	reach := newReach(before, after, changed)
	dirs := after.candidates()
	changes := make([]Change, len(dirs))
	skips := make([][]finding.Skip, len(dirs))
	after.inParallel(len(dirs), func(i int) {
		dir := dirs[i]
		direct := reach.affects(dir)
		if !direct && !reach.mayRead(dir) || !after.isRoot(dir) {
			return
		}
		root, rootSkips := after.root(dir)
		if direct {
			skips[i] = rootSkips
		}
		if root != nil && (direct || slices.ContainsFunc(root.Node.Nodes(), readsFiles)) {
			changes[i] = reach.withBase(root)
			changes[i].MayRead = !direct
		}
	})
	return slices.DeleteFunc(changes, func(c Change) bool { return c.Head == nil }), after.tidy(slices.Concat(skips...))
}

func readsFiles(node *config.Node) bool { return node.Module.ReadsFiles }

func baseOptions(base, head *tree.Tree, options Options) Options {
	options.VarFiles = slices.Clone(options.VarFiles)
	for i, file := range options.VarFiles {
		if content, err := base.ReadFile(file.Name); err == nil && head.Exists(file.Name) {
			options.VarFiles[i].Content = content
		}
	}
	return options
}

// reach is what a set of changed paths can touch. Head's calls alone decide: if
// none of the folders that they lead to has changed, base has the same.
type reach struct {
	before, after *survey
	// paths has what changed, with the links that lead there.
	paths map[string]bool
	// modules has the folders whose code, or that of a module below them, changed.
	modules map[string]bool
	// inputs has the folders in which a tfvars file changed, and readers those
	// that may read a changed file with a function.
	inputs, readers map[string]bool
	// vanished has the folders that held a module only in base.
	vanished              []string
	varFiles, engineFiles bool
}

func newReach(before, after *survey, changed []string) *reach {
	r := &reach{before: before, after: after, paths: map[string]bool{}, inputs: map[string]bool{}}
	for _, name := range changed {
		r.paths[name] = true
	}
	for _, link := range after.links {
		if r.anyChanged(after.tree.Trail(link)) {
			r.paths[link] = true
		}
	}
	graph := after.graph()
	var edited, readers []string
	otherFiles := false
	for name := range r.paths {
		edited = append(edited, graph.readers[name]...)
		switch base := path.Base(name); {
		case config.IsFileName(base):
			edited = append(edited, path.Dir(name))
		case isVarFile(base):
			r.varFiles, r.inputs[path.Dir(name)] = true, r.inputs[path.Dir(name)] || isAutoLoaded(base)
		default:
			r.engineFiles, otherFiles = r.engineFiles || isEngineFile(base), otherFiles || base != lockFile
		}
	}
	anyCode := len(edited) > 0
	for dir, outline := range graph.folders {
		if outline.variableSources && anyCode {
			edited = append(edited, dir)
		}
		if outline.ReadsFiles && otherFiles || outline.NamesVarFiles && r.varFiles {
			readers = append(readers, dir)
		}
	}
	r.modules, r.readers = graph.above(edited...), graph.above(readers...)
	r.vanished = slices.DeleteFunc(slices.Clone(before.moduleDirs), func(dir string) bool { return holds(after.moduleDirs, dir) })
	return r
}

func (r *reach) anyChanged(names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return r.paths[name] })
}

// anyLeadsToChange also looks through links in hidden folders, and at links to folders.
func (r *reach) anyLeadsToChange(names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return r.paths[name] || r.anyChanged(r.after.tree.Trail(name)) })
}

func (r *reach) affects(dir string) bool {
	u := r.after.units().byDir[dir]
	return r.modules[dir] || r.inputs[dir] || r.affectsInputs(dir) || u != nil && r.affectsUnit(dir, u) ||
		r.engineFiles && r.before.chooseEngine(dir) != r.after.chooseEngine(dir)
}

func (r *reach) mayRead(dir string) bool {
	u := r.after.units().byDir[dir]
	return r.readers[dir] || u != nil && u.Unit != nil && u.Source.Dir != "" && r.readers[r.after.callee(".", u.Source.Dir)]
}

func (r *reach) affectsInputs(dir string) bool {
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
	if r.varFiles && len(r.after.options.VarFiles) == 0 {
		for _, pair := range slices.Concat(r.before.pairings()[dir], r.after.pairings()[dir]) {
			files = append(files, pair.name)
		}
	}
	return r.anyLeadsToChange(files)
}

func (r *reach) affectsUnit(dir string, u *unit) bool {
	if u.Unit == nil {
		was := r.before.units().byDir[dir]
		return r.paths[u.file] || r.paths[u.problem.File] || was == nil || was.problem != u.problem
	}
	if source := r.after.callee(".", u.Source.Dir); u.Source.Dir != "" && (r.modules[source] || r.inputs[source]) {
		return true
	}
	return r.anyLeadsToChange(slices.Concat(u.Read, u.VarFiles, []string{u.Source.Dir})) ||
		slices.ContainsFunc(u.Listed, func(listed string) bool {
			return slices.ContainsFunc(slices.Collect(maps.Keys(r.paths)), func(name string) bool { return within(name, listed) })
		})
}

// withBase reads the same folder in base, even if it was only a called module there.
func (r *reach) withBase(head *Root) Change {
	change, dir := Change{Head: head}, head.Dir
	if !holds(r.before.moduleDirs, dir) && r.before.units().byDir[dir] == nil {
		if dir = r.movedFrom(head); dir == "" {
			return change
		}
	}
	var skips []finding.Skip
	change.Base, skips = r.before.root(dir)
	change.BaseBroken = change.Base == nil && len(skips) > 0
	if change.Base != nil {
		alignNames(change.Base.Environments, head.Environments)
	}
	return change
}

// movedFrom returns the folder that a root had in base, or "". The state tells:
// a backend block that names it is the same in both.
func (r *reach) movedFrom(head *Root) string {
	backend := head.Node.Module.BackendText
	if !namesState.MatchString(backend) || r.after.units().byDir[head.Dir] != nil {
		return ""
	}
	matches := slices.DeleteFunc(slices.Clone(r.vanished), func(dir string) bool {
		module := r.before.resolver.Module(dir, head.Engine.OpenTofu)
		return module == nil || module.BackendText != backend
	})
	if len(matches) != 1 {
		return ""
	}
	return matches[0]
}

var namesState = regexp.MustCompile(`\b(key|prefix|name|address)"? ?[=:]`)

// alignNames gives an environment of base the name that head has for the same
// files, as a name also depends on the files around it.
func alignNames(base, head []Environment) {
	for i, environment := range base {
		if len(environment.VarFiles) == 0 || slices.ContainsFunc(head, named(environment.Name)) {
			continue
		}
		own := environment.VarFiles[len(environment.VarFiles)-1]
		heirs := slices.DeleteFunc(slices.Clone(head), func(e Environment) bool { return !slices.Contains(e.VarFiles, own) })
		if len(heirs) == 1 && !slices.ContainsFunc(base, named(heirs[0].Name)) {
			base[i].Name = heirs[0].Name
		}
	}
}

func named(name string) func(Environment) bool {
	return func(e Environment) bool { return e.Name == name }
}
