package eval

import (
	"github.com/hashicorp/hcl/v2"

	"tfsteady/analyzer/internal/lang/value"
)

// Call is a function call with its arguments evaluated, as [Context.Functions] is asked about it.
type Call struct {
	Name  string
	Args  []*value.Value
	Range hcl.Range
	// HasFallback is set within try and can.
	HasFallback bool

	invocation invocation
}

// IsBuiltin reports whether Terraform has the function.
func (c Call) IsBuiltin() bool { return c.invocation.isBuiltin(c.Name) }

// Builtin calls Terraform's function of the same name with other arguments.
func (c Call) Builtin(args ...*value.Value) *value.Value {
	c.invocation.args = args
	return c.invocation.builtin()
}

// Fail returns the result of a call that is an error.
func (c Call) Fail(detail string) *value.Value {
	return c.invocation.invalid(c.invocation.expr, detail)
}

func (c invocation) hooked() *value.Value {
	if c.Functions != nil {
		call := Call{Name: c.name, Args: c.args, Range: c.expr.Range(), HasFallback: c.attempts > 0, invocation: c}
		if result := c.Functions(call); result != nil {
			return result
		}
	}
	return c.builtin()
}
