package layout

import (
	"maps"
	"slices"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/config"
)

// isRoot parses no more than the folder and the callers that it takes to tell.
func (s *revision) isRoot(dir string) bool {
	return s.rootness.Get(dir, func() bool {
		switch {
		case s.settings.Excludes(dir):
			return false
		case s.isUnit(dir):
			return true
		case !holds(s.moduleDirs, dir):
			return false
		case s.settings.Root(dir).Declared:
			return true
		case s.units().judge(dir): // a backend there is one that Terragrunt fills in
			return false
		case s.holdsSnippets(dir):
			return false
		}
		return s.isPlannedItself(dir) || !s.hasJudgedCaller(dir)
	})
}

func (s *revision) isPlannedItself(dir string) bool {
	if dir == "." || dir == s.dir() {
		return true
	}
	if outline := s.graph().folders[dir]; outline != nil && !outline.HasBackend {
		return false // and a module that only others call is not parsed for this
	}
	module := s.module(dir)
	return module != nil && module.Backend
}

// hasJudgedCaller reports whether dir is analysed through some caller. A caller
// that is excluded or hidden counts only for its own callers. One that cannot
// be parsed, or is an example, does not count, nor does a cycle that no root enters.
func (s *revision) hasJudgedCaller(dir string) bool {
	graph := s.graph()
	var below map[string]bool
	seen := map[string]bool{dir: true}
	for pending := []string{dir}; len(pending) > 0; pending = pending[1:] {
		for _, caller := range graph.callers[pending[0]] {
			if seen[caller] || IsExamplePath(caller) || !s.counts(caller, dir) || !s.calls(caller, pending[0]) {
				continue
			}
			if below == nil {
				below = graph.below(dir)
			}
			analysed := holds(s.moduleDirs, caller) && !s.settings.Excludes(caller)
			if s.units().judge(caller) || analysed && (!below[caller] || s.isPlannedItself(caller)) {
				return true
			}
			seen[caller], pending = true, append(pending, caller)
		}
	}
	return false
}

func (s *revision) calls(caller, dir string) bool {
	module := s.module(caller)
	if module == nil || len(module.Problems) > 0 {
		return false
	}
	return s.callees.Get(caller, func() map[string]bool {
		callees := map[string]bool{}
		sources, _ := s.localSources(module)
		for _, source := range sources {
			callees[s.callee(caller, source)] = true
		}
		return callees
	})[dir]
}

// root builds a folder as a root. It returns nil where there is nothing to plan, and says why.
func (s *revision) root(dir string) (*Root, []finding.Skip) {
	if unit := s.unit(dir); unit != nil {
		return s.unitRoot(unit)
	}
	environments, skips := s.environments(dir, func() []Environment { return group(dir, s.pairer().of(dir)) })
	auto := s.autoLoaded(dir)
	for i := range environments {
		skips = append(skips, s.loadValues(&environments[i], auto)...)
	}
	root := &Root{Dir: dir, Environments: environments}
	problems, err := s.link(root, config.Entry{Dir: dir})
	if err != nil {
		return nil, []finding.Skip{{File: dir, Reason: err.Error()}}
	}
	if skips = append(skips, problems...); len(root.Node.Module.Problems) > 0 {
		return nil, skips
	}
	module := root.Node.Module
	for i := range environments {
		environments[i].receive(module, nil, nil)
	}
	if root.Backend = module.Backend; root.Backend {
		openOverridden(module, environments)
	}
	root.Library = !isDeployed(module) && !s.hasVarFiles(dir, environments)
	return root, append(skips, s.finish(root)...)
}

func isDeployed(module *config.Module) bool {
	return module.Backend || slices.ContainsFunc(module.Blocks, func(b *config.Block) bool { return b.Kind == config.Provider })
}

func (s *revision) hasVarFiles(dir string, environments []Environment) bool {
	return len(s.autoLoaded(dir)) > 0 ||
		slices.ContainsFunc(environments, func(e Environment) bool { return len(e.VarFiles) > 0 && !e.Guessed })
}

// link sets the root's Node and engine, and returns what cannot be parsed in it.
func (s *revision) link(root *Root, entry config.Entry) (problems []finding.Skip, err error) {
	choice := s.chooseEngine(root.Dir)
	if entry.OpenTofu && s.options.Engine == "" && s.settings.Root(root.Dir).Engine == "" {
		choice.settled, choice.openTofu = true, true
	}
	dir := config.LocalPath(entry.Dir, entry.Source)
	entry.OpenTofu = choice.openTofu || s.hasTofuFiles(dir) && (!choice.settled || s.options.Engine == "" && s.resolver.Module(dir, false) == nil)
	entry.Input = func(name string) *value.Value { return commonValue(root.Environments, name) }
	if root.Node, err = s.resolver.Node(entry); err != nil {
		return nil, err
	}
	nodes := root.Node.Nodes()
	for _, node := range nodes {
		problems = slices.Concat(problems, node.Module.Problems, node.Problems)
	}
	// Without .tofu files, both engines load the same modules.
	choice.openTofu = entry.OpenTofu || !choice.settled && slices.ContainsFunc(nodes, needsOpenTofu)
	if root.Engine, root.Oldest = s.versions(choice, nodes); root.Engine.AtLeast(1, 7) {
		for _, node := range nodes {
			problems = append(problems, node.Module.Repeats...)
		}
	}
	return problems, nil
}

// hasTofuFiles looks in dir and in the modules that it may call.
func (s *revision) hasTofuFiles(dir string) bool {
	if len(s.tofuDirs) == 0 { // then a base's other folders need not be read
		return false
	}
	for below := range s.graph().below(dir) {
		if holds(s.tofuDirs, below) {
			return true
		}
	}
	return false
}

// finish does what plain roots and Terragrunt units have in common. It
// returns the values that are not valid, which matter only for a declared variable.
func (s *revision) finish(root *Root) (problems []finding.Skip) {
	root.revision = s
	for _, name := range segments(root.Dir) {
		root.Example = root.Example || IsExamplePath(name) && (name != "test" || !root.Backend)
	}
	for _, environment := range root.Environments {
		maps.DeleteFunc(environment.Values, func(name string, _ Value) bool { return root.Node.Module.ByAddress["var."+name] == nil })
		for _, given := range environment.Values {
			if given.problem != nil {
				problems = append(problems, *given.problem)
			}
		}
	}
	s.findWorkspaces(root)
	return problems
}
