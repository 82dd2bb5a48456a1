package layout

import (
	"maps"
	"path"
	"slices"
	"strings"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/base/tree"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/repo/terragrunt"
)

// This file finds the Terragrunt units of a tree, and the environments that each is run in.

// units is what all the units of a tree show together.
type units struct {
	// dirs has their folders: not those of files that others include or copy.
	dirs map[string]bool
	// used has the folders that are the module of a unit which is analysed.
	used map[string]bool
	// read has the files that units read, and do not plan where they lie.
	read map[string]bool
}

// unit is evaluated without the outputs of its dependencies, which take their modules to work out.
type unit struct {
	dir string
	// runs has at least one entry.
	runs []run
	// skips names the environments that are left out.
	skips []finding.Skip
}

// run is a unit in one environment, whose Values are not filled in.
type run struct {
	*terragrunt.Unit
	environment Environment
}

// gather returns what each run has, together.
func (u *unit) gather(of func(run) []string) (all []string) {
	for _, run := range u.runs {
		all = append(all, of(run)...)
	}
	return all
}

func (u *unit) files() []string {
	return u.gather(func(r run) []string { return slices.Concat(r.Read, r.VarFiles) })
}

// sourceDirs returns the folders in the tree that it may plan.
func (u *unit) sourceDirs() []string {
	return u.gather(func(r run) []string {
		if r.Source.Dir == "" || r.Skip {
			return nil
		}
		return []string{r.Source.Dir}
	})
}

// plannedDirs adds to a unit's sourceDirs the folders that the files which it lays over its module may call.
func (s *revision) plannedDirs(u *unit) []string {
	return append(u.sourceDirs(), u.gather(func(r run) (dirs []string) {
		if r.Source.Dir == "" || r.Skip {
			return nil
		}
		sources := slices.Clone(s.graph().folder(r.FilesDir).Sources)
		for _, file := range r.Generated {
			sources = append(sources, file.Sources()...)
		}
		for _, source := range sources {
			dirs = append(dirs, config.LocalPath(r.Source.Dir, source))
		}
		return dirs
	})...)
}

// generateStacks gives a stack the environment variables on which all its environments agree.
func (s *revision) generateStacks() *terragrunt.Repository {
	stacks := terragrunt.Stacks{}
	for _, dir := range s.stackDirs {
		environments, _ := s.environments(dir, nil) // its units name what is wrong
		stacks[dir] = environments[0].Env
		for _, other := range environments[1:] {
			maps.DeleteFunc(stacks[dir], func(name, text string) bool { return other.Env[name] != text })
		}
	}
	return terragrunt.Open(s.tree, s.loader, stacks)
}

// declaredIn returns the folder whose settings give a root its environments: that of its stack, unless it has its own.
func (s *revision) declaredIn(dir string) string {
	if stack := s.terragrunt().StackOf(dir); stack != "" && !s.settings.Root(dir).HasInputs() {
		return stack
	}
	return dir
}

// listUnitDirs adds to the folders with a unit's file those that stacks generate.
func (s *revision) listUnitDirs() []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(s.unitFileDirs, s.terragrunt().UnitDirs()))))
}

// isUnit takes head's word where it can, so that base need not evaluate all its units.
func (s *revision) isUnit(dir string) bool {
	return holds(s.unitDirs(), dir) && (s.head != nil && s.head.isUnit(dir) || s.units().dirs[dir])
}

// unit is nil for a folder that is none.
func (s *revision) unit(dir string) *unit {
	if !s.isUnit(dir) {
		return nil
	}
	return s.loadUnit(dir)
}

func (s *revision) loadUnit(dir string) *unit {
	return s.loaded.Get(dir, func() *unit {
		environments, skips := s.environments(s.declaredIn(dir), nil)
		u := &unit{dir: dir, skips: skips}
		for _, environment := range environments {
			open := s.terragrunt().Load(dir, terragrunt.Run{Env: environment.Env})
			choices := s.terragrunt().Choices(open, mayNameEnvironment)
			if len(choices) == 0 || len(choices) > 1 && len(s.options.VarFiles) > 0 {
				choices = []terragrunt.Choice{{Unit: open}}
			}
			for _, choice := range choices {
				chosen := environment
				if chosen.Env, chosen.Guessed = choice.Env, choice.Guessed; len(choice.Values) > 0 && environment.Name == DefaultName {
					chosen.Name = strings.Join(choice.Values, "-")
				} else if len(choices) > 1 {
					chosen.Name += "-" + strings.Join(choice.Values, "-")
				}
				u.runs = append(u.runs, run{choice.Unit, chosen})
			}
		}
		return u
	})
}

func (s *revision) loadUnits() *units {
	dirs := s.unitDirs()
	s.inParallel(len(dirs), func(i int) { s.loadUnit(dirs[i]) })
	found := &units{dirs: map[string]bool{}, used: map[string]bool{}, read: map[string]bool{}}
	included, hasUnitBelow := map[string]bool{}, map[string]bool{}
	for _, dir := range dirs {
		for _, run := range s.loadUnit(dir).runs {
			for _, name := range run.Includes {
				included[name] = true
			}
			for _, name := range run.Read {
				found.read[name] = true
			}
		}
		for above := range upward(dir) {
			hasUnitBelow[above] = hasUnitBelow[above] || above != dir
		}
	}
	for _, dir := range dirs {
		u := s.loadUnit(dir)
		first := u.runs[0]
		isParent := first.Source.Dir == dir && !holds(s.moduleDirs, dir) && hasUnitBelow[dir]
		if included[first.File] && first.FilesDir == dir || isParent || s.terragrunt().IsSource(dir) {
			continue
		}
		found.dirs[dir] = true
		for _, source := range u.sourceDirs() {
			if !s.settings.Excludes(dir) && s.counts(dir, source) && (!IsExamplePath(dir) || IsExamplePath(source)) {
				found.used[s.callee(".", source)] = true
			}
		}
		// Its own Terraform files are laid over the module's, wherever a stack copies them.
		found.used[first.FilesDir] = found.used[first.FilesDir] || first.FilesDir != dir && s.counts(dir, first.FilesDir)
	}
	maps.DeleteFunc(found.used, func(_ string, used bool) bool { return !used })
	return found
}

// judge reports whether a module is analysed through units.
func (u *units) judge(dir string) bool { return u.used[dir] }

func (u *units) sourceDirs() []string { return slices.Collect(maps.Keys(u.used)) }

// holdsSnippets tells a folder of code that units read for `generate`. Files that
// they do not read may be alternatives, unless they declare something to plan.
func (s *revision) holdsSnippets(dir string) bool {
	read := s.units().read
	entries, _ := s.tree.ReadDir(dir) // it was listed before
	if !slices.ContainsFunc(entries, func(e tree.Entry) bool { return config.IsFileName(e.Name) && read[path.Join(dir, e.Name)] }) {
		return false
	}
	module := s.module(dir)
	return module == nil || !slices.ContainsFunc(module.Blocks, func(b *config.Block) bool {
		return (b.Kind == config.Managed || b.Kind == config.Call) && !read[b.Header.Filename]
	})
}
