package layout

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/config"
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

// openOverridden is for a root that is planned without var files only because all of them are guesses.
// Where there are several and each sets a variable, its default is likely a placeholder that no run uses.
func openOverridden(module *config.Module, environments []Environment) {
	bare := &environments[0]
	guesses := slices.DeleteFunc(slices.Clone(environments[1:]), func(e Environment) bool { return !e.Guessed || slices.ContainsFunc(e.VarFiles, isSample) })
	if len(bare.VarFiles) > 0 || len(guesses) < 2 {
		return
	}
	for _, variable := range module.Blocks {
		lacks := func(e Environment) bool { return e.Values[variable.Name].Value == nil }
		if variable.Kind == config.Variable && variable.Value != nil && lacks(*bare) && !slices.ContainsFunc(guesses, lacks) {
			bare.Values[variable.Name] = Value{Value: filledIn(variable.Name, variable.Header, value.Nil), Range: variable.Header}
		}
	}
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
