// Package terragrunt works out what a Terragrunt unit hands to Terraform, from
// the tree alone: it expands stacks, merges includes and evaluates inputs. It runs nothing.
package terragrunt

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/base/budget"
	"tfsteady/analyzer/internal/lang/value"
)

// The files that make a folder a unit, unless others include it, and a stack.
const (
	FileName      = "terragrunt.hcl"
	StackFileName = "terragrunt.stack.hcl"
)

// Unit is one terragrunt.hcl with its includes merged in, for one set of environment
// variables. Paths are relative to the tree's top.
type Unit struct {
	// Dir is the unit's folder, which the tree lacks if a stack generates it. FilesDir has
	// the files that Terragrunt copies over those of the source, tfvars and .tf alike.
	Dir, FilesDir string
	File          string
	// Problem is set where the unit, or a file that it includes, cannot be read.
	Problem *finding.Skip
	// Unread names the included files that are not in the tree.
	Unread []finding.Skip
	// Failures has the errors in its expressions, and in the files that they read.
	Failures map[Failure]finding.Skip

	// Env has the environment variables that are taken as set.
	Env map[string]string

	Source Source
	// Skip is set where `skip` or `exclude` surely keeps the unit from being planned.
	Skip bool
	// OpenTofu is set where terraform_binary names it.
	OpenTofu bool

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

	// Includes are the files that the unit includes, and Dependencies the units whose outputs it reads.
	Includes, Dependencies []string
	// Read has every file on which the result rests, also those that were
	// looked for and are missing. Listed has the folders of which that holds
	// for any file below. Both are sorted.
	Read, Listed []string

	namesFiles map[string]*value.Value
}

// Source says where the unit's module is. One of Dir, Remote and Problem is set.
type Source struct {
	// Dir is a folder in the tree, which need not exist. Without a source it is the unit's FilesDir.
	Dir string
	// Guessed is set where a run may take another source, or another revision of the unit.
	Guessed bool
	// Remote and Version are as a module call would spell them.
	Remote, Version string
	// Problem says why the module cannot be told.
	Problem string
	// Range is the source's expression, else the start of the unit's file.
	Range hcl.Range

	// written is the source as it evaluates.
	written *value.Value
}

// Input is a value for a variable. Its unknown parts are known to Terraform and not to us.
type Input struct {
	// Value has no marks, and only tuples and objects for collections. See Received.
	Value *value.Value
	Range hcl.Range
}

// Run is what surrounds a run of Terragrunt.
type Run struct {
	// Env has the environment variables that are known.
	Env map[string]string
	// Outputs returns those of the unit in a folder, or nil where they are not known. It may be nil.
	Outputs func(dir string) Outputs
}

// Load evaluates the unit in a folder.
func (r *Repository) Load(dir string, run Run) *Unit { return r.evaluate(path.Clean(dir), run).unit() }

// Same reports whether two units are known to hand the same to Terraform, apart from what is in their files.
func (u *Unit) Same(other *Unit) bool {
	digester := value.NewDigester(nil)
	same := func(a, b Input) bool { return digester.Of(a.Value) == digester.Of(b.Value) }
	source := func(s Source) Input { return Input{Value: cmp.Or(s.written, value.Nil)} }
	return u.Inputs != nil && other.Inputs != nil && u.Skip == other.Skip && u.Open == other.Open &&
		same(source(u.Source), source(other.Source)) && u.Source.Version == other.Source.Version &&
		maps.EqualFunc(u.Inputs, other.Inputs, same) && maps.EqualFunc(u.Vars, other.Vars, same) && slices.Equal(u.VarFiles, other.VarFiles) &&
		slices.EqualFunc(u.Generated, other.Generated, Generated.Same)
}

func (e *evaluation) unit() *Unit {
	unit := &Unit{Dir: e.unitDir, FilesDir: e.inTree(e.unitDir), File: e.inTree(path.Join(e.unitDir, FileName)), Env: e.run.Env}
	if !e.exists(unit.File) && e.exists(unit.File+".json") {
		unit.File += ".json"
	}
	if stop := budget.Guard(func() { unit.Problem = e.fill(unit) }); stop != nil {
		unit.Problem = stopped(stop, unit.File, Name(unit.Dir))
		unit.Problem.Unit = unit.Dir
	}
	unit.Read, unit.Listed = slices.Sorted(maps.Keys(e.read)), slices.Sorted(maps.Keys(e.listed))
	unit.Dependencies, unit.namesFiles, unit.Failures = slices.Sorted(maps.Keys(e.dependencies)), e.namesFiles, e.failures
	if e.components[unit.Dir] != nil && len(e.packages) > 0 {
		e.bringHome(unit)
	}
	return unit
}

func stopped(stop *budget.Stop, file, what string) *finding.Skip {
	reason := fmt.Sprintf("%s is not analysed: %v", what, stop.Err)
	return &finding.Skip{
		File: file, Line: 1, Reason: reason, Blocking: !stop.Internal, Unchecked: stop.Internal,
		Internal: stop.Internal, PastLimit: !stop.Internal,
	}
}

// Name returns what a message calls the unit in a folder.
func Name(dir string) string { return "the Terragrunt unit " + dir }

func (e *evaluation) fill(unit *Unit) *finding.Skip {
	if generated := e.components[e.unitDir]; generated != nil {
		if e.noteOrigin(generated); generated.problem != nil {
			unit.Inputs, unit.Source.written = e.passed(generated.handed(e)), generated.writtenSource
			return generated.problem
		}
		unit.Skip = generated.block != nil && generated.owner(e).argument(generated.block.Body, "enabled").AsText() == "false"
	}
	top, problem := e.open(path.Join(e.unitDir, path.Base(unit.File)), e.unitDir, nil)
	if top == nil {
		return cmp.Or(problem, &finding.Skip{File: unit.File, Line: 1, Unit: unit.Dir, Reason: Name(unit.Dir) + " is not analysed: its file cannot be read", Unchecked: true})
	}
	for _, in := range top.parts() {
		switch {
		case in.problem != nil:
			return in.problem
		case in.file != nil:
			unit.Includes = append(unit.Includes, in.file.name)
		default:
			unit.Unread = append(unit.Unread, finding.Skip{File: in.at.Filename, Line: in.at.Start.Line, Unchecked: true,
				Reason: "the included file is not in the repository, or only a run of Terragrunt can name it, so its inputs are not known"})
		}
	}
	merged := top.merged()
	unit.Skip, unit.Source = unit.Skip || merged.skip != nil && *merged.skip, e.source(merged, unit)
	unit.Inputs, unit.Vars, unit.Open = e.passed(merged.inputs), map[string]Input{}, merged.inputs.rest != nil
	unit.OpenTofu = strings.HasSuffix(strings.TrimSuffix(merged.binary, ".exe"), "tofu")
	unit.addGenerated(merged.generate, e.Repository)
	e.addArguments(unit, merged.arguments)
	return nil
}
