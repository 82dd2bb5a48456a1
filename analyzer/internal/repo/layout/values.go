package layout

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/base/tree"
	"tfsteady/analyzer/internal/lang/eval"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
	"tfsteady/analyzer/internal/repo/terragrunt"
)

// This file gives an environment's variables their values.

// Value is a variable's value in an environment, not yet converted to its
// type. Its unknown parts are known to Terraform and not to us.
type Value struct {
	Value *value.Value
	Range hcl.Range

	// problem is set where what is written is no value.
	problem *finding.Skip
}

// Same reports whether two values are surely equal, wherever they are written. Either may be the zero Value.
func (v Value) Same(other Value) bool {
	a, b := v.Value, other.Value
	switch {
	case a == nil || b == nil || a == b:
		return a == b
	case a.IsKnown() || b.IsKnown():
		return value.Equal(a, b, true) == value.Yes
	}
	digester := value.NewDigester(nil)
	return digester.Of(a) == digester.Of(b)
}

// Input returns what the environment gives a variable, in its type, or nil to leave it to its default.
func (e Environment) Input(variable *config.Block, index *plan.Index) *value.Value {
	given, isSet := e.Values[variable.Name]
	declared := index.Variable(variable)
	switch {
	case !isSet && e.Open:
		return declared.Unset.Changed(declared.Unset.Type(), func(info *value.UnknownInfo) {
			info.Note = variable.Address + ", which a file that cannot be read may set"
		})
	case !isSet:
		return nil
	}
	if v := declared.Type.Convert(given.Value); v != nil {
		return v
	}
	return eval.Rejected(given.Range, "a value that does not fit its type", "the value that is given for "+variable.Address+" does not fit its type")
}

// Supplied returns the settings' inputs that name no variable, but an attribute or an output.
func (e Environment) Supplied() map[string]*value.Value {
	found := map[string]*value.Value{}
	for name, given := range e.supplied.Inputs {
		if strings.Contains(name, ".") {
			found[name] = value.Constant(given.Value)
		}
	}
	return found
}

// autoLoaded returns the files in a folder that plan loads by itself, by base name.
func (s *revision) autoLoaded(dir string) map[string]*config.Values {
	files := map[string]*config.Values{}
	entries, _ := s.tree.ReadDir(dir) // a folder that cannot be read has no module either
	for _, entry := range entries {
		if entry.Kind != tree.Folder && config.IsAutoLoaded(entry.Name) {
			files[entry.Name] = s.loader.Values(s.tree, path.Join(dir, entry.Name))
		}
	}
	return files
}

// loadValues reads the auto-loaded files, then the environment's, then those of the flags.
func (s *revision) loadValues(e *Environment, auto map[string]*config.Values) (skips []finding.Skip) {
	e.Values = map[string]Value{}
	for _, name := range slices.SortedFunc(maps.Keys(auto), inLoadOrder) {
		skips = append(skips, e.apply(auto[name])...)
	}
	for _, name := range e.VarFiles {
		skips = append(skips, e.apply(s.loader.Values(s.tree, name))...)
	}
	for _, file := range s.options.VarFiles {
		e.VarFiles, skips = append(slices.Clip(e.VarFiles), file.Name), append(skips, e.apply(config.ParseValues(file.Name, file.Content))...)
	}
	return skips
}

func inLoadOrder(a, b string) int {
	rank := func(name string) int { return strings.Count(name, ".auto.tfvars") }
	return cmp.Or(min(rank(a), 1)-min(rank(b), 1), cmp.Compare(a, b))
}

// apply lays a file's values over the earlier ones. A file that cannot be read may replace
// any of those, unless it is encrypted or missing: secrets come beside what the repository holds.
func (e *Environment) apply(file *config.Values) []finding.Skip {
	if file.Problem == nil {
		encrypted := slices.ContainsFunc(file.Assignments, func(a config.Assignment) bool { return a.Name == "sops" })
		for _, assignment := range file.Assignments {
			given := Value{Value: value.Constant(assignment.Value), Range: assignment.Expr.Range()}
			if assignment.Problem != nil {
				given.problem = e.weigh(*assignment.Problem, file.Source)
			}
			if encrypted || given.problem != nil || isPlaceholder(given.Value.Text) {
				given.Value = filledIn(assignment.Name, given.Range, given.Value)
			}
			e.Values[assignment.Name] = given
		}
		return nil
	}
	if e.Open = true; file.Source != nil && !config.IsEncrypted(file.Source) {
		for name, given := range e.Values {
			e.Values[name] = Value{Value: filledIn(name, given.Range, given.Value), Range: given.Range}
		}
	}
	return []finding.Skip{*e.weigh(*file.Problem, file.Source)}
}

// filledIn is the value that a run has where the repository has something else written.
func filledIn(name string, at hcl.Range, written *value.Value) *value.Value {
	return value.Outside(value.Variable, name, cty.DynamicPseudoType, "var."+name+", whose value comes from outside the repository", at, written)
}

// weigh says what a problem in one of the environment's files does to the verdict.
func (e *Environment) weigh(skip finding.Skip, source []byte) *finding.Skip {
	switch {
	case config.IsEncrypted(source):
		skip.Blocking, skip.Reason = false, "the file is encrypted, so its values are not known"
	case isTemplate(source, skip) || !skip.Syntax && placeholder.Match(source):
		skip.Blocking, skip.Reason = false, "the file is a template that is filled in before plan, so its values are not known"
	case e.Guessed || source == nil: // such as a link to a secret that is not committed
		skip.Blocking = false
	}
	skip.Unchecked = !skip.Blocking && !e.Guessed
	return &skip
}

func isPlaceholder(text string) bool {
	text = strings.TrimSuffix(text, "#")
	return text != "" && placeholder.FindString(text) == text
}

// Supplies reports whether a value, in whatever type, is like a part of the settings' inputs: it has its keys, or its text.
func (e Environment) Supplies(v *value.Value) bool {
	var isIn func(part *value.Value) bool
	isIn = func(part *value.Value) bool {
		return part.Kind.IsMapping() && v.Kind.IsMapping() && slices.Equal(part.Keys, v.Keys) ||
			part.Kind.IsPrimitive() && v.Kind.IsPrimitive() && part.AsText() == v.AsText() || slices.ContainsFunc(part.Items, isIn)
	}
	for _, given := range e.supplied.Inputs {
		if isIn(value.Constant(given.Value)) {
			return true
		}
	}
	return false
}

// receive adds the values that no file holds. Terragrunt's -var arguments win over the files, and
// those over TF_VAR_, which wins over its inputs. The settings' inputs fill in what is then not known.
func (e *Environment) receive(module *config.Module, vars, inputs map[string]terragrunt.Input) {
	for _, block := range module.Blocks {
		if block.Kind != config.Variable {
			continue
		}
		input, given := vars[block.Name]
		if _, inFile := e.Values[block.Name]; !given && !inFile {
			if text, isSet := e.supplied.Env["TF_VAR_"+block.Name]; isSet {
				input, given = terragrunt.Input{Value: value.Constant(text.Value), Range: text.Range}, true
			} else {
				input, given = inputs[block.Name]
			}
		}
		declared := cty.NilType
		if block.Input.Typed {
			declared = block.Input.Type
		}
		if given {
			e.Values[block.Name] = Value{Value: input.Received(declared), Range: input.Range}
		}
		if supplied, ok := e.supplied.Inputs[block.Name]; ok {
			if held, isSet := e.Values[block.Name]; !isSet || !held.Value.IsKnown() {
				e.Values[block.Name] = Value{Value: value.Constant(supplied.Value), Range: supplied.Range, problem: held.problem}
			}
		}
	}
}

// commonValue returns what every environment gives a variable: nil if none sets it, and unknown if they differ.
func commonValue(environments []Environment, name string) *value.Value {
	first := environments[0].Values[name]
	for _, environment := range environments {
		if given, isSet := environment.Values[name]; !given.Same(first) || !isSet && environment.Open {
			return config.Unsettled
		}
	}
	return first.Value
}
