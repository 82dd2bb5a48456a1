package terragrunt

import (
	"path"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/lang/syntax"
	"tfsteady/analyzer/internal/lang/value"
)

// Outputs are those of a unit once it is applied.
type Outputs interface {
	Names() []string
	// Value is nil for an output that is not known to be in the state.
	Value(name string) *value.Value
}

// UnknownOutput returns an output of the unit in a folder, or the part of one at some keys.
func UnknownOutput(dir, name string, ty cty.Type, at hcl.Range, keys ...*value.Value) *value.Value {
	return value.Outside(value.Dependency, dir+"."+name, ty, "the output "+name+" of "+Name(dir), at, keys...)
}

// dependency resolves a reference to `dependency`. It asks for no more outputs than the reference names.
func (f *file) dependency(traversal hcl.Traversal) (*value.Value, int) {
	name, at := syntax.StepName(traversal, 1), traversal.SourceRange()
	switch {
	case name == "":
		return f.allDependencies(), 1
	case len(traversal) == 2:
		return f.wholeDependency(name, at), 2
	case syntax.StepName(traversal, 2) != "outputs":
		return opaque("dependency."+name, at), 2
	}
	v, steps := f.outputs(name, traversal[3:], at)
	return v, 3 + steps
}

func (f *file) wholeDependency(name string, at hcl.Range) *value.Value {
	outputs, _ := f.outputs(name, nil, at)
	return value.ObjectOf(map[string]*value.Value{"outputs": outputs})
}

func (f *file) allDependencies() *value.Value {
	all := map[string]*value.Value{}
	for block := range blocks(f.body, "dependency") {
		all[label(block)] = f.wholeDependency(label(block), block.DefRange())
	}
	return value.ObjectOf(all)
}

// outputs takes mock_outputs only where Terragrunt never looks for the real ones.
func (f *file) outputs(name string, rest hcl.Traversal, at hcl.Range) (*value.Value, int) {
	if f.resolving[name] {
		return opaque("dependency."+name, at), 0
	}
	put(&f.resolving, name, true)
	defer delete(f.resolving, name)
	argument := func(key string) (*file, *value.Value) { return f.mergedArgument("dependency", name, key) }
	owner, written := argument("config_path")
	_, skipped := argument("skip_outputs")
	_, enabled := argument("enabled")
	if isTrue(skipped) || enabled.AsText() == "false" {
		if _, mocks := argument("mock_outputs"); mocks.Kind != value.Null {
			return mocks, 0
		}
	}
	text, known := asString(written)
	dir, inTree := locate(owner.dir, text)
	if !known || !inTree || !skipped.IsKnown() || !enabled.IsKnown() {
		return opaque("dependency."+name, at, written), 0
	}
	// Mocks that are merged into the state's outputs add names, and with deep_map_only keys at any depth.
	_, strategy := argument("mock_outputs_merge_strategy_with_state")
	if _, merges := argument("mock_outputs_merge_with_state"); strategy.Text == "deep_map_only" || len(rest) == 0 && (isTrue(merges) || strategy.Text == "shallow") {
		return value.Outside(value.Dependency, dir, cty.DynamicPseudoType, "the outputs of "+Name(dir)+", merged with their mocks", at), 0
	}
	if path.Base(dir) == FileName {
		dir = path.Dir(dir)
	}
	if enabled.AsText() != "false" && !isTrue(skipped) {
		f.noteIfNoUnit(dir, at)
	}
	_, mocks := argument("mock_outputs")
	isMocked := mocks.Kind == value.Unknown || slices.Contains(mocks.Keys, syntax.StepName(rest, 0))
	return f.outputsIn(dir, rest, isMocked, at)
}

// outputsIn reads a unit's outputs or, by the names of its units, a stack's.
// One that the unit does not declare is an error, unless a mock may stand in.
func (e *evaluation) outputsIn(dir string, rest hcl.Traversal, isMocked bool, at hcl.Range) (*value.Value, int) {
	name := syntax.StepName(rest, 0)
	if member := e.member(dir, name); member != "" {
		v, steps := e.outputsIn(member, rest[1:], isMocked, at)
		return v, steps + 1
	}
	e.dependencies[dir] = true
	var outputs Outputs
	if e.run.Outputs != nil {
		outputs = e.run.Outputs(dir)
	}
	one := func(name string) *value.Value {
		if outputs != nil {
			if v := outputs.Value(name); v != nil {
				return v
			}
		}
		return UnknownOutput(dir, name, cty.DynamicPseudoType, at)
	}
	switch {
	case name != "" && outputs != nil && !isMocked && !slices.Contains(outputs.Names(), name):
		return value.ObjectOf(nil), 0
	case name != "":
		return one(name), 1
	case outputs == nil:
		return value.Outside(value.Dependency, dir, cty.DynamicPseudoType, "the outputs of "+Name(dir), at), 0
	}
	all := map[string]*value.Value{}
	for _, name := range outputs.Names() {
		all[name] = one(name)
	}
	return value.ObjectOf(all), 0
}
