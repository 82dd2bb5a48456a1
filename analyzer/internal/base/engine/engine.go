// Package engine names the program and version that plan a root, and says
// which behaviour that version has.
package engine

import "fmt"

// Engine is Terraform or OpenTofu at one minor version.
type Engine struct {
	OpenTofu     bool
	Major, Minor int
}

// The newest versions whose behaviour was measured.
var (
	NewestTerraform = Engine{Major: 1, Minor: 15}
	NewestOpenTofu  = Engine{OpenTofu: true, Major: 1, Minor: 11}
)

// Name is "Terraform" or "OpenTofu".
func (e Engine) Name() string {
	if e.OpenTofu {
		return "OpenTofu"
	}
	return "Terraform"
}

func (e Engine) String() string {
	return fmt.Sprintf("%s %d.%d", e.Name(), e.Major, e.Minor)
}

// AtLeast compares the version alone.
func (e Engine) AtLeast(major, minor int) bool {
	return e.Major > major || e.Major == major && e.Minor >= minor
}

// MovesModulesItself reports whether a module call that gains or loses count keeps its instance, as a resource does.
func (e Engine) MovesModulesItself() bool { return e.OpenTofu && e.AtLeast(1, 11) }
