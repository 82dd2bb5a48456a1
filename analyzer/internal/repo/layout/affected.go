package layout

import (
	"bytes"
	"path"
	"regexp"
	"slices"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/base/tree"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/repo/settings"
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
	// ReadsNoChange is set where no file function can.
	ReadsNoChange bool
}

// Affected returns the roots of head that the changed paths can reach, by Dir,
// and what could not be read in them. It parses only those, and what it takes
// to tell that they are roots.
func Affected(base, head *tree.Tree, changed []string, loader *config.Loader, set *settings.Settings, options Options) ([]Change, []finding.Skip) {
	after := newRevision(head, loader, set, options, base)
	before := newRevision(base, loader, set.OfBase(), baseOptions(base, head, options), head)
	after.base, before.head = before, after
	reach := newReach(before, after, changed)
	after.changed = reach.paths
	dirs := after.candidates()
	changes := make([]Change, len(dirs))
	skips := make([][]finding.Skip, len(dirs))
	after.inParallel(len(dirs), func(i int) {
		dir := dirs[i]
		direct := reach.affects(dir) || slices.Contains(options.Always, dir) || loader.HasBaseRemote() && after.isRoot(dir) && reach.resolvesDifferently(dir)
		if !direct && !reach.mayRead(dir) || !after.isRoot(dir) {
			return
		}
		root, rootSkips := after.root(dir)
		if direct {
			skips[i] = reach.weigh(dir, root, rootSkips)
		}
		if reads := root != nil && reach.mayRead(dir) && reach.mayBeShown(root); reads || root != nil && direct {
			var unread []finding.Skip
			changes[i], unread = reach.withBase(root)
			changes[i].MayRead, changes[i].ReadsNoChange = !direct, !reads
			skips[i] = slices.Concat(skips[i], unread, changes[i].newFailures())
		}
	})
	skips = append(skips, reach.removed(changes))
	return slices.DeleteFunc(changes, func(c Change) bool { return c.Head == nil }), after.tidy(slices.Concat(skips...))
}

// removed names the roots with a state that only base has.
func (r *reach) removed(changes []Change) (skips []finding.Skip) {
	gone := slices.DeleteFunc(slices.Clone(r.before.unitDirs()), func(dir string) bool { return holds(r.after.unitDirs(), dir) })
	for _, dir := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(r.vanished, gone)))) {
		isMoved := slices.ContainsFunc(changes, func(c Change) bool { return c.Base != nil && c.Base.Dir == dir })
		if isMoved || !tree.Within(dir, r.after.dir()) || IsExamplePath(dir) || r.after.settings.Excludes(dir) || holds(r.after.moduleDirs, dir) || r.after.isUnit(dir) || r.after.isInUnreadStack(dir) {
			continue
		}
		if module := r.before.module(dir); r.before.isUnit(dir) || module != nil && module.Backend && r.before.isRoot(dir) {
			skips = append(skips, finding.Skip{File: dir, Reason: "the root is removed: no plan will destroy its objects, so destroy or move any that are left first"})
		}
	}
	return skips
}

// isInUnreadStack reports whether a folder lies where a stack that cannot be read would put its units.
func (s *revision) isInUnreadStack(dir string) bool {
	for above := range upward(dir) {
		if s.terragrunt().StackOf(above) != "" && holds(s.unitDirs(), above) && s.loadUnit(above).runs[0].Problem != nil {
			return true
		}
	}
	return false
}

// AlsoAffected returns the roots that [Affected] would have given too, had a file of
// Terraform code changed, but for those that are known. The receiver is any root that it gave.
func (r *Root) AlsoAffected(file string, isKnown func(dir string) bool) (changes []Change) {
	after := r.revision
	dirs := slices.DeleteFunc(after.candidates(), isKnown)
	if len(dirs) == 0 {
		return nil
	}
	reach := newReach(after.base, after, []string{file})
	for _, dir := range dirs {
		if !reach.affects(dir) || !after.isRoot(dir) {
			continue
		}
		if root, _ := after.root(dir); root != nil { // what cannot be read has no plan to spoil
			change, _ := reach.withBase(root)
			changes = append(changes, change)
		}
	}
	return changes
}

// resolvesDifferently reports whether a root gets other remote modules in base than in head.
func (r *reach) resolvesDifferently(dir string) bool {
	before, _ := r.before.root(dir)
	after, _ := r.after.root(dir)
	if before == nil || after == nil {
		return before != after
	}
	return !slices.EqualFunc(before.Node.Nodes(), after.Node.Nodes(), func(a, b *config.Node) bool {
		return a.Module.Prefix == b.Module.Prefix && a.Module.Dir == b.Module.Dir && len(a.Missing) == len(b.Missing)
	})
}

func baseOptions(base, head *tree.Tree, options Options) Options {
	options.VarFiles = slices.Clone(options.VarFiles)
	for i, file := range options.VarFiles {
		if content, err := base.ReadFile(file.Name); err == nil && head.Exists(file.Name) {
			options.VarFiles[i].Content = content
		}
	}
	return options
}

// withBase reads the same folder in base, even if it was only a called module there.
// It names a unit whose code only base cannot read.
func (r *reach) withBase(head *Root) (Change, []finding.Skip) {
	change, dir := Change{Head: head}, head.Dir
	if !holds(r.before.moduleDirs, dir) && !r.before.isUnit(dir) {
		if dir = r.movedFrom(head); dir == "" {
			return change, nil
		}
	}
	var skips []finding.Skip
	change.Base, skips = r.before.root(dir)
	isOfUnit := func(skip finding.Skip) bool { return skip.Unchecked && skip.Unit == dir }
	change.BaseBroken = change.Base == nil && len(skips) > 0
	if change.Base != nil {
		alignNames(change.Base.Environments, head.Environments)
	} else if at := slices.IndexFunc(skips, isOfUnit); at >= 0 && r.after.isUnit(dir) {
		return change, []finding.Skip{{File: r.after.unit(dir).runs[0].File, Line: 1, Reason: "before this change, " + skips[at].Reason, Unchecked: true}}
	}
	return change, nil
}

// movedFrom returns the folder that a root had in base, or "". The state tells:
// a backend block that names it is the same in both. Without one, every file must be.
func (r *reach) movedFrom(head *Root) string {
	backend := head.Node.Module.BackendText
	if r.after.isUnit(head.Dir) {
		return ""
	}
	matches := slices.DeleteFunc(slices.Clone(r.vanished), func(dir string) bool {
		module := r.before.resolver.Module(dir, head.Engine.OpenTofu)
		return module == nil || module.BackendText != backend || !namesState.MatchString(backend) && !hasSameFiles(module, head.Node.Module)
	})
	if len(matches) != 1 {
		return ""
	}
	return matches[0]
}

func hasSameFiles(a, b *config.Module) bool {
	for name, content := range a.Sources {
		if !bytes.Equal(content, b.Sources[path.Join(b.Dir, path.Base(name))]) {
			return false
		}
	}
	return len(a.Sources) == len(b.Sources)
}

var namesState = regexp.MustCompile(`\b(?:key|prefix|name|address)"? ?[=:] ?("[^"]*")?`)

// NamesOtherState reports whether the backends of two revisions of a root each name a state, and not the same. Base may be nil.
func (r *Root) NamesOtherState(base *Root) bool {
	stateOf := func(root *Root) (names []string) {
		for _, match := range namesState.FindAllStringSubmatch(root.Node.Module.BackendText, -1) {
			names = append(names, match[1])
		}
		return slices.Sorted(slices.Values(names))
	}
	if base == nil {
		return false
	}
	now, before := stateOf(r), stateOf(base)
	return len(now) > 0 && len(before) > 0 && !slices.Equal(now, before)
}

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
