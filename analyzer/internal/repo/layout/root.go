// Package layout finds the roots of a tree and the environments that each is planned in.
package layout

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/base/engine"
	"tfsteady/analyzer/internal/model/config"
)

// Root is a place where somebody runs plan.
type Root struct {
	// Dir is the root's folder. For a Terragrunt unit it differs from Node.Module.Dir.
	Dir  string
	Node *config.Node
	// Library is set where there is no backend, provider block or tfvars.
	Library bool
	// Backend is set for a backend, a cloud block or a Terragrunt unit.
	Backend bool
	// Example is set under examples, test, tests and wrappers. With a backend, "test" is a stage.
	Example bool
	// Engine is the version in use, and Oldest the oldest that the root allows.
	Engine, Oldest engine.Engine
	// Environments has at least one entry.
	Environments []Environment
	// Workspaces are the names that the code compares terraform.workspace
	// with, and one other. It is empty where no module reads the workspace.
	Workspaces []string
	// Generated maps the name of each file that Terragrunt writes, and that the
	// tree does not hold, to where its contents are given.
	Generated map[string]hcl.Range

	survey *survey
}

// Environment is one set of inputs for a root.
type Environment struct {
	// Name pairs environments between base and head.
	Name string
	// VarFiles are the files that plan must be given, in order: not those that it loads by itself.
	VarFiles []string
	// Workspace is "" unless the settings or the layout name one.
	Workspace string
	// Values has the winning value of each variable that a file sets, auto-loaded files included.
	Values map[string]Value
	// Guessed is set where the files may belong to another root.
	Guessed bool
	// Open is set where inputs come from somewhere that cannot be read, so
	// that any variable outside Values may differ from its default.
	Open bool
}

// Value is a variable's value in an environment, not yet converted to its
// type. Its unknown parts are known to Terraform and not to us.
type Value struct {
	Value cty.Value
	Range hcl.Range

	// problem is set where what is written is no value.
	problem *finding.Skip
}
