package rootplan

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/refs"
)

// findSuccessors returns the variables that a call may set in place of its unsupported arguments. Any new one may be
// meant. So may an old one that was read only beside theirs, as in coalesce(var.old, var.new), or that is now read where theirs were.
func (u *upgrade) findSuccessors() map[string]bool {
	if len(u.unsupported) == 0 {
		return nil
	}
	before, after := usesOfVariables(u.before), usesOfVariables(u.after)
	found := map[string]bool{}
	for _, variable := range u.after.Blocks {
		if variable.Kind != config.Variable || u.call.Body.Attribute(variable.Name) != nil {
			continue
		}
		was, is := before[variable.Address], after[variable.Address]
		found[variable.Address] = u.before.ByAddress[variable.Address] == nil || slices.ContainsFunc(u.unsupported, func(argument *config.Attribute) bool {
			gone := u.removed("var." + argument.Name)
			vacated := before[gone.Address]
			isBeside := len(was) > 0 && isSwitch(variable) == isSwitch(gone) && !slices.ContainsFunc(was, func(at use) bool { return !slices.Contains(vacated, at) })
			return isBeside || slices.ContainsFunc(vacated, func(at use) bool { return slices.Contains(is, at) && !slices.Contains(was, at) })
		})
	}
	return found
}

func isSwitch(variable *config.Block) bool { return variable.Input.Type == cty.Bool }

// use is a part of a resource or call.
type use struct{ block, part string }

// usesOfVariables returns where each variable is read, directly or through locals.
func usesOfVariables(module *config.Module) map[string][]use {
	graph, uses := refs.Of(module), map[string][]use{}
	for _, block := range module.Blocks {
		if !block.Kind.HasInstances() {
			continue
		}
		for _, part := range graph.Parts(block) {
			block.PartExpressions(part.Name, func(expr hclsyntax.Expression) {
				for _, read := range graph.Closure(expr) {
					if read.Kind == config.Variable {
						uses[read.Address] = append(uses[read.Address], use{block.Address, part.Name})
					}
				}
			})
		}
	}
	return uses
}
