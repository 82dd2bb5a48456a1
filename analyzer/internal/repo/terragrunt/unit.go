// Package terragrunt works out what a Terragrunt unit hands to Terraform,
// from the tree alone. It runs nothing.
package terragrunt

import (
	"maps"
	"path"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/base/tree"
)

// FileName is the file that makes a folder a unit, unless others include it.
const FileName = "terragrunt.hcl"

// Unit is one terragrunt.hcl with its includes merged in. Paths are relative to the tree's top.
type Unit struct {
	// Dir is the unit's folder. Terragrunt copies its files, tfvars and .tf
	// alike, over those of the source.
	Dir    string
	Source Source
	// Skip is set where `skip` or `exclude` surely keeps the unit from being planned.
	Skip bool

	// Inputs reach Terraform as TF_VAR_ variables, so every tfvars file wins
	// over them. A null input is null, whatever the variable's default.
	Inputs map[string]Input
	// VarFiles are the existing files that extra_arguments gives to plan, in order.
	VarFiles []string
	// Vars are the -var arguments that no later var file overrides. They win over all else.
	Vars map[string]Input
	// Open is set where a variable may get a value that is not listed here.
	Open bool

	// Generated has the Terraform files and tfvars that `generate` writes
	// beside the module's own, sorted by name.
	Generated []Generated

	// Includes are the files that the unit includes.
	Includes []string
	// Read has every file on which the result rests, also those that were
	// looked for and are missing. Listed has the folders of which that holds
	// for any file below. Both are sorted.
	Read, Listed []string
}

// Source says where the unit's module is. One of Dir, Remote and Problem is set.
type Source struct {
	// Dir is a folder in the tree, which need not exist. Without a source it is the unit's.
	Dir string
	// Guessed is set where Dir is one of several sources, between which only a run can choose.
	Guessed bool
	// Remote and Version are as a module call would spell them.
	Remote, Version string
	// Problem says why the module cannot be told.
	Problem string
	// Range is the source's expression, else the start of the unit's file.
	Range hcl.Range
}

// Input is a value for a variable. Its unknown parts are known to Terraform and not to us.
type Input struct {
	// Value has no marks, and only tuples and objects for collections. See Received.
	Value cty.Value
	Range hcl.Range
}

// Generated is a file that a generate block writes.
type Generated struct {
	// Name is relative to the module's folder.
	Name string
	// Content is nil where it cannot be worked out. Where only some arguments
	// cannot, they are left out or, if they may be any expression, opaque.
	Content []byte
	// Overwrite is set where it takes the place of the module's file of that name.
	Overwrite bool
	// Range is where the contents are written.
	Range hcl.Range
}

// Load evaluates the unit in the file at name. It fails only where that file,
// or one that it includes, cannot be read or parsed: a syntax error is hcl.Diagnostics.
func Load(files *tree.Tree, name string) (*Unit, error) {
	name = path.Clean(name)
	l := newLoader(files, path.Dir(name))
	top, err := l.open(name, l.unitDir, nil)
	if err != nil {
		return nil, err
	}
	merged := top.merged()
	unit := &Unit{Dir: l.unitDir, Skip: merged.skip != nil && *merged.skip, Vars: map[string]Input{}}
	for _, in := range top.includes() {
		if in.err != nil {
			return nil, in.err
		}
		if in.file != nil {
			unit.Includes = append(unit.Includes, in.file.name)
		}
	}
	unit.Source = l.source(merged, name)
	unit.Inputs, unit.Open = merged.inputs.passed(), merged.inputs.open
	unit.addGenerated(merged.generate)
	l.addArguments(unit, merged.arguments)
	unit.Read, unit.Listed = slices.Sorted(maps.Keys(l.read)), slices.Sorted(maps.Keys(l.listed))
	return unit, nil
}
