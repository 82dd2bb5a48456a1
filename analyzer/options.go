package analyzer

import (
	"context"
	"io/fs"
)

// Options adjust an analysis. The zero value discovers everything.
type Options struct {
	// Dir, if set, is the only folder whose roots are analysed. They may read the
	// rest of the tree, and paths still start at its top. A fix that edits a file
	// outside it holds for the roots of the whole tree.
	Dir string
	// VarFiles replace the discovered environments of every root with one.
	VarFiles []File
	// Engine is "terraform" or "opentofu", and Version is X.Y.Z.
	Engine, Version string
	// Settings stand in for the tree's .tfsteady.hcl. DefaultSettings apply
	// where there are no others.
	Settings, DefaultSettings *File
	// State is `terraform show -json` of a state or saved plan.
	State *File
	// States are more of those, each for one root.
	States []RootState
	// Schemas are outputs of `terraform providers schema -json`.
	Schemas []File
	// Changed lists the paths that differ between base and head. If it is nil,
	// the trees are compared.
	Changed []string
	// ListInstances asks for every address in the report's plans, and for no findings.
	ListInstances bool
	// AllFixes tries a fix for every finding, however long that takes. Without it
	// the work is bounded, and the report counts the findings that it did not get to.
	AllFixes bool
	// Inquiry, if set, takes the place of the analysis.
	Inquiry *Inquiry
	// Threads is the number of roots analysed at once; 0 means one for each CPU.
	Threads int
	// Modules supplies remote modules. Without it they are read from
	// .terraform/modules or skipped.
	Modules ModuleSource `json:"-"`
	// BaseModules, if set, supplies base's remote modules, and Modules only head's.
	// A call that they resolve to different content is then an edit, also where the
	// trees are equal, and .terraform/modules is not read.
	BaseModules ModuleSource `json:"-"`
	// Progress is called after each root, from one goroutine at a time.
	Progress func(done, total int) `json:"-"`
	// Activity is called in the same way after each step of any phase, with a line to show for it.
	Activity func(string) `json:"-"`
}

// File is an input from outside the analysed trees.
type File struct {
	Name    string
	Content []byte
}

// RootState is what exists in one root.
type RootState struct {
	File
	// Root is the root's folder. Without it, it is the one that declares the most of the state's resources.
	Root string
	// Environment is needed where the root has several, unless the file is a saved plan.
	Environment string
}

// ModuleSource supplies the modules that a tree calls and does not hold.
type ModuleSource interface {
	// Module resolves the source and version arguments of a module call. The
	// text of its error is shown to users as the reason for a skip.
	Module(ctx context.Context, source, version string) (RemoteModule, error)
}

// RemoteModule is a module in a package outside the analysed tree.
type RemoteModule struct {
	// Package is the whole repository or archive, and Dir the module's folder in it.
	Package fs.FS `json:"-"`
	Dir     string
	// ID names the package's content: equal ids mean equal files.
	ID string
	// Pinned is set for a commit, a tag or an exact version.
	Pinned bool
}
