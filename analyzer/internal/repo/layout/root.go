// Package layout finds the roots of a tree and the environments that each is planned in.
package layout

import (
	"github.com/hashicorp/hcl/v2"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/base/engine"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/repo/settings"
	"tfsteady/analyzer/internal/repo/terragrunt"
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
	// Example is set under a folder of examples, tests or wrappers. With a backend, "test" is a stage.
	Example bool
	// Engine is the version in use, and Oldest the oldest that the root allows.
	Engine, Oldest engine.Engine
	// Environments has at least one entry.
	Environments []Environment
	// HasUnplanned is set where a unit runs the same module in an environment that is left out.
	HasUnplanned bool
	// Workspaces are the names that the code compares terraform.workspace
	// with, and one other. It is empty where no module reads the workspace.
	Workspaces []string
	// Generated maps the name of each file that Terragrunt writes, and that the
	// tree does not hold, to where its contents are given.
	Generated map[string]hcl.Range
	// Source is where a Terragrunt unit names its module.
	Source hcl.Range

	revision *revision
	failures map[terragrunt.Failure]finding.Skip
}

// Environment is one set of inputs for a root.
type Environment struct {
	// Name pairs environments between base and head.
	Name string
	// VarFiles are the files that plan must be given, in order: not those that it loads by itself.
	VarFiles []string
	// Workspace is "" unless the settings or the layout name one.
	Workspace string
	// Env has the environment variables that the settings or the layout name.
	Env map[string]string
	// Values has the winning value of each variable that anything sets.
	Values map[string]Value
	// Guessed is set where the files may belong to another root.
	Guessed bool
	// Open is set where inputs come from somewhere that cannot be read, so
	// that any variable outside Values may differ from its default.
	Open bool

	supplied settings.Supplied
}
