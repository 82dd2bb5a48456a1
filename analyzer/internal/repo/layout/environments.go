package layout

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"tfsteady/analyzer/finding"
)

// DefaultName names the environment of a root that has no others, and the one that Options.VarFiles make.
const DefaultName = "default"

// environments returns those of the flags, else of the settings, else those that
// discover finds, if it is not nil. Their Values are not filled in.
func (s *revision) environments(dir string, discover func() []Environment) (environments []Environment, skips []finding.Skip) {
	if len(s.options.VarFiles) == 0 {
		if environments, skips = s.declaredEnvironments(dir); len(environments) == 0 && discover != nil {
			environments = discover()
		}
	}
	if !slices.ContainsFunc(environments, func(e Environment) bool { return !e.Guessed || e.Name == DefaultName }) {
		environments = slices.Insert(environments, 0, Environment{Name: DefaultName})
	}
	common := s.settings.Root(dir).Supplied
	for i := range environments {
		e := &environments[i]
		e.supplied = common.With(e.supplied)
		e.Env = e.supplied.Environ()
		e.Workspace = cmp.Or(e.Workspace, e.Env["TF_WORKSPACE"])
	}
	return environments, skips
}

func (s *revision) declaredEnvironments(dir string) (environments []Environment, skips []finding.Skip) {
	for _, declared := range s.settings.Root(dir).Environments {
		environment := Environment{Name: declared.Name, Workspace: declared.Workspace, supplied: declared.Supplied}
		for _, name := range declared.VarFiles {
			if !path.IsAbs(name) {
				name = path.Join(dir, name)
			}
			environment.VarFiles = append(environment.VarFiles, name)
		}
		if i := slices.IndexFunc(environment.VarFiles, func(name string) bool { return !s.tree.Exists(name) }); i >= 0 {
			skips = append(skips, finding.Skip{File: declared.File, Line: declared.Line, Unchecked: true, Reason: fmt.Sprintf(
				"the environment %q of %s is not analysed: %s is not in the repository", declared.Name, dir, environment.VarFiles[i])})
			continue
		}
		environments = append(environments, environment)
	}
	return environments, skips
}
