package layout

import (
	"maps"
	"slices"

	"tfsteady/analyzer/internal/model/config"
)

// NeverApplied reports whether the root is an example or a test with no
// backend. It has no objects, and stands in for callers that we cannot see.
func (r *Root) NeverApplied() bool { return r.Example && !r.Backend }

// Upgraded returns an example's own code calling the modules of another
// revision of it: what a caller has who takes the new release and edits nothing.
func (r *Root) Upgraded(head *Root) *config.Node {
	released := map[string]*config.Node{}
	for _, node := range head.Node.Nodes() {
		if !node.Remote && released[node.Module.Dir] == nil {
			released[node.Module.Dir] = node
		}
	}
	copies := map[*config.Node]*config.Node{}
	var upgrade func(*config.Node) *config.Node
	upgrade = func(own *config.Node) *config.Node {
		if copies[own] != nil {
			return copies[own]
		}
		upgraded := *own
		upgraded.Children, copies[own] = maps.Clone(own.Children), &upgraded
		for name, child := range own.Children {
			switch next := released[child.Module.Dir]; {
			case child.Remote:
			case IsExamplePath(child.Module.Dir):
				upgraded.Children[name] = upgrade(child)
			case next != nil && !renamesInput(own.Module.ByAddress["module."+name], child.Module, next.Module):
				upgraded.Children[name] = next
			}
		}
		return &upgraded
	}
	return upgrade(r.Node)
}

// renamesInput reports whether a module loses a variable that a call sets, and gains
// one. The caller must then be edited, and its old inputs show nothing true.
func renamesInput(call *config.Block, before, after *config.Module) bool {
	isLost := func(argument *config.Attribute) bool { return after.ByAddress["var."+argument.Name] == nil }
	isGained := func(block *config.Block) bool {
		return block.Kind == config.Variable && before.ByAddress[block.Address] == nil
	}
	return slices.ContainsFunc(call.Body.Attributes, isLost) && slices.ContainsFunc(after.Blocks, isGained)
}
