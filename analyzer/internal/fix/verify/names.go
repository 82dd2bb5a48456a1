package verify

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/refs"
)

// addsUndeclared reports whether a patch names something in a block that nothing declares.
// Terraform rejects that before it evaluates anything, so also within try and in a branch that is not taken.
func addsUndeclared(before, after *config.Node) (adds bool) {
	address.Walk(after, func(node *config.Node, calls address.Address) {
		if old := address.NodeAt(before, calls); !adds && old != nil && old.Module.Content != node.Module.Content {
			adds = addsUndeclaredIn(old.Module, node.Module)
		}
	})
	return adds
}

func addsUndeclaredIn(old, now *config.Module) bool {
	for _, block := range now.Blocks {
		was := old.ByAddress[block.Address]
		if was != nil && now.IsWrittenAs(block, old.Content, was) {
			continue
		}
		if slices.ContainsFunc(undeclared(now, block), func(name string) bool { return was == nil || !slices.Contains(undeclared(old, was), name) }) {
			return true
		}
	}
	return false
}

// undeclared returns the first names of a block's references that lead nowhere.
func undeclared(module *config.Module, block *config.Block) (names []string) {
	given := []string{"count", "each", "path", "self", "terraform", "tofu"}
	for _, dynamic := range block.Body.Dynamic("") {
		given = append(given, dynamic.Iterator)
	}
	block.Expressions(func(expr hclsyntax.Expression) {
		for _, traversal := range expr.Variables() {
			if target, _ := refs.Resolve(module, traversal); target == nil && !slices.Contains(given, traversal.RootName()) {
				names = append(names, traversal.RootName())
			}
		}
	})
	return names
}
