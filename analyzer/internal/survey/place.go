package survey

import (
	"strings"

	"github.com/hashicorp/hcl/v2"

	"tfsteady/analyzer/internal/plan"
)

// IsRemote reports whether a range lies in a package outside the analysed tree.
func IsRemote(at hcl.Range) bool { return strings.Contains(at.Filename, "//") }

// Place returns a range in a block or, where that is in a remote module, the
// version or source of the call that brings the module in.
func Place(block *plan.Block, at hcl.Range) hcl.Range {
	for call := block.Module.Call; call != nil && IsRemote(at); call = call.Block.Module.Call {
		switch declared := call.Block.Config; {
		case declared.Version != nil:
			at = declared.Version.Range
		case declared.Source != nil:
			at = declared.Source.Range
		}
	}
	return at
}
