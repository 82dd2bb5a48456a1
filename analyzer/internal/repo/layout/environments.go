package layout

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/base/tree"
	"tfsteady/analyzer/internal/model/config"
)

// DefaultName names the environment of a root that has no others, and the one that Options.VarFiles make.
const DefaultName = "default"

// autoLoaded returns the files in a folder that plan loads by itself, by base name.
func (s *survey) autoLoaded(dir string) map[string]*config.Values {
	files := map[string]*config.Values{}
	entries, _ := s.tree.ReadDir(dir) // a folder that cannot be read has no module either
	for _, entry := range entries {
		if entry.Kind != tree.Folder && isAutoLoaded(entry.Name) {
			files[entry.Name] = s.loader.Values(s.tree, path.Join(dir, entry.Name))
		}
	}
	return files
}

// environments returns those of the flags, else of the settings, else of the
// layout. Each has the auto-loaded files first and then the common ones.
func (s *survey) environments(dir string, auto map[string]*config.Values, common ...string) ([]Environment, []finding.Skip) {
	var environments []Environment
	var skips []finding.Skip
	if len(s.options.VarFiles) == 0 {
		if environments, skips = s.declaredEnvironments(dir); len(environments) == 0 && s.units().byDir[dir] == nil {
			environments = group(dir, s.pairings()[dir])
		}
	}
	if !slices.ContainsFunc(environments, func(e Environment) bool { return !e.Guessed || e.Name == DefaultName }) {
		environments = slices.Insert(environments, 0, Environment{Name: DefaultName})
	}
	for i := range environments {
		e := &environments[i]
		e.Values, e.VarFiles = map[string]Value{}, slices.Concat(common, e.VarFiles)
		for _, name := range slices.SortedFunc(maps.Keys(auto), inLoadOrder) {
			skips = append(skips, e.apply(auto[name])...)
		}
		for _, name := range e.VarFiles {
			skips = append(skips, e.apply(s.loader.Values(s.tree, name))...)
		}
		for _, file := range s.options.VarFiles {
			e.VarFiles, skips = append(e.VarFiles, file.Name), append(skips, e.apply(config.ParseValues(file.Name, file.Content))...)
		}
	}
	return environments, skips
}

func inLoadOrder(a, b string) int {
	rank := func(name string) int { return strings.Count(name, ".auto.tfvars") }
	return cmp.Or(min(rank(a), 1)-min(rank(b), 1), cmp.Compare(a, b))
}

func (s *survey) declaredEnvironments(dir string) (environments []Environment, skips []finding.Skip) {
	for _, declared := range s.settings.Root(dir).Environments {
		environment := Environment{Name: declared.Name, Workspace: declared.Workspace}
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

// apply lays a file's values over the earlier ones. After a file that cannot be
// read, any of those may have been replaced.
func (e *Environment) apply(file *config.Values) []finding.Skip {
	if file.Problem == nil {
		encrypted := slices.ContainsFunc(file.Assignments, func(a config.Assignment) bool { return a.Name == "sops" })
		for _, assignment := range file.Assignments {
			value := Value{Value: assignment.Value, Range: assignment.Expr.Range()}
			if encrypted || hasPlaceholder(value.Value) {
				value.Value = cty.DynamicVal
			}
			if assignment.Problem != nil {
				value.problem = e.weigh(*assignment.Problem, file.Source)
			}
			e.Values[assignment.Name] = value
		}
		return nil
	}
	e.Open = true
	for name, value := range e.Values {
		e.Values[name] = Value{Value: cty.DynamicVal, Range: value.Range}
	}
	return []finding.Skip{*e.weigh(*file.Problem, file.Source)}
}

// weigh says what a problem in one of the environment's files does to the verdict.
func (e *Environment) weigh(skip finding.Skip, source []byte) *finding.Skip {
	switch {
	case bytes.HasPrefix(source, []byte("\x00GITCRYPT")) || bytes.HasPrefix(source, []byte("$ANSIBLE_VAULT")):
		skip.Blocking, skip.Reason = false, "the file is encrypted, so its values are not known"
	case isTemplate(source, skip) || !isSyntaxError(skip) && placeholder.Match(source):
		skip.Blocking, skip.Reason = false, "the file is a template that is filled in before plan, so its values are not known"
	case e.Guessed || source == nil: // such as a link to a secret that is not committed
		skip.Blocking = false
	}
	skip.Unchecked = !skip.Blocking && !e.Guessed
	return &skip
}

func hasPlaceholder(value cty.Value) bool {
	if value.Type() != cty.String || value.IsNull() || !value.IsKnown() {
		return false
	}
	text := strings.TrimSuffix(value.AsString(), "#")
	return text != "" && placeholder.FindString(text) == text
}
