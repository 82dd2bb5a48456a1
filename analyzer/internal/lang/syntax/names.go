package syntax

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

// FunctionName returns the name of a built-in function without the namespace that a call may give.
func FunctionName(called string) string { return strings.TrimPrefix(called, "core::") }

// IsFileFunction reports whether a built-in function reads files, or renders a template that may.
func IsFileFunction(name string) bool {
	name = FunctionName(name)
	return strings.HasPrefix(name, "file") || name == "templatefile" || name == "templatestring"
}

// StepName returns the name that a step of a reference takes, or "".
func StepName(traversal hcl.Traversal, index int) string {
	if index >= len(traversal) {
		return ""
	}
	switch step := traversal[index].(type) {
	case hcl.TraverseRoot:
		return step.Name
	case hcl.TraverseAttr:
		return step.Name
	case hcl.TraverseIndex:
		if step.Key.Type() == cty.String && step.Key.IsKnown() && !step.Key.IsNull() {
			return step.Key.AsString()
		}
	}
	return ""
}
