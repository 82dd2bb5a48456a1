package layout

import (
	"path"
	"slices"

	"tfsteady/analyzer/internal/base/tree"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/config"
)

// callGraph has the local calls between folders, from their outlines. It may
// hold calls that parsing would not find.
type callGraph struct {
	folders map[string]*folderOutline
	// callers has the folders that may call each one, and readers those that
	// reach each path through a link. Neither key need exist in the tree.
	callers, readers map[string][]string
}

type folderOutline struct {
	config.Outline
	callees, linked []string
	// variableSources is set where inputs decide what it calls.
	variableSources bool
}

func (g *callGraph) folder(dir string) *folderOutline {
	if outline := g.folders[dir]; outline != nil {
		return outline
	}
	return &folderOutline{}
}

// outlineCalls starts from the listed modules and follows calls, also into hidden folders.
func (s *revision) outlineCalls() *callGraph {
	g := &callGraph{folders: map[string]*folderOutline{}, callers: map[string][]string{}, readers: map[string][]string{}}
	pending := slices.DeleteFunc(slices.Concat(s.moduleDirs, s.units().sourceDirs()), s.settings.Excludes)
	for len(pending) > 0 {
		slices.Sort(pending)
		dirs := slices.DeleteFunc(slices.Compact(pending), func(dir string) bool { return g.folders[dir] != nil })
		outlines := make([]*folderOutline, len(dirs))
		s.inParallel(len(dirs), func(i int) { outlines[i] = s.outline(dirs[i]) })
		pending = nil
		for i, dir := range dirs {
			g.folders[dir] = outlines[i]
			for _, callee := range outlines[i].callees {
				g.callers[callee] = append(g.callers[callee], dir)
			}
			for _, name := range outlines[i].linked {
				g.readers[name] = append(g.readers[name], dir)
			}
			pending = append(pending, outlines[i].callees...)
		}
	}
	return g
}

func (s *revision) outline(dir string) *folderOutline {
	outline := &folderOutline{}
	entries, _ := s.tree.ReadDir(dir) // the loader names what cannot be read
	for _, entry := range entries {
		if entry.Kind == tree.Folder || !config.IsFileName(entry.Name) {
			continue
		}
		name := path.Join(dir, entry.Name)
		content, _ := s.tree.ReadFile(name)
		outline.Add(name, content)
		if entry.Kind == tree.Link {
			outline.linked = append(outline.linked, s.tree.Trail(name)...)
		}
	}
	if outline.Unsure {
		for _, openTofu := range slices.Compact([]bool{false, holds(s.tofuDirs, dir)}) {
			sources, variable := s.localSources(s.resolver.Module(dir, openTofu))
			outline.Sources, outline.variableSources = append(outline.Sources, sources...), outline.variableSources || variable
		}
	}
	for _, source := range outline.Sources {
		outline.callees = append(outline.callees, s.callee(dir, source))
		outline.linked = append(outline.linked, s.tree.Trail(config.LocalPath(dir, source))...)
	}
	slices.Sort(outline.callees)
	outline.callees = slices.Compact(outline.callees)
	return outline
}

func (s *revision) callee(dir, source string) string {
	name := config.LocalPath(dir, source)
	if resolved, err := s.tree.Resolve(name); err == nil {
		return resolved
	}
	return name
}

// localSources takes a source that uses variables at their defaults. The module may be nil.
func (s *revision) localSources(module *config.Module) (sources []string, variable bool) {
	if module == nil {
		return nil, false
	}
	defaults := config.Static{Module: module, Budgets: s.loader.Budgets, Input: func(string) *value.Value { return nil }}
	for _, call := range module.Calls() {
		source := call.SourceText
		if source == "" {
			source, variable = defaults.Text(call.Source), true
		}
		if config.IsLocalSource(source) {
			sources = append(sources, source)
		}
	}
	return sources, variable
}

// closure returns the starts and all that next leads to from them.
func closure(next func(string) []string, starts ...string) map[string]bool {
	seen := map[string]bool{}
	for pending := slices.Clone(starts); len(pending) > 0; pending = pending[1:] {
		if dir := pending[0]; !seen[dir] {
			seen[dir] = true
			pending = append(pending, next(dir)...)
		}
	}
	return seen
}

// below returns dir and the folders that it may call, at any depth.
func (g *callGraph) below(dir string) map[string]bool {
	return closure(func(dir string) []string { return g.folder(dir).callees }, dir)
}

// above returns the folders and those that may call them, at any depth.
func (g *callGraph) above(dirs ...string) map[string]bool {
	return closure(func(dir string) []string { return g.callers[dir] }, dirs...)
}
