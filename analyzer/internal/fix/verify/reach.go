package verify

import (
	"tfsteady/analyzer/internal/analysis/edits"
	"tfsteady/analyzer/internal/fix"
	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/repo/layout"
)

// reachOf returns the blocks that one patch of several may change, without making it.
func reachOf(patch fix.Patch, root *layout.Root) map[blockPlace]bool {
	return reachFrom(root, func(_ *config.Module, block *config.Block) bool {
		return patch.Touches(block.Range) || block.Repetition() != nil && patch.Touches(block.Repetition().Range)
	})
}

// reachFrom returns some blocks and all that depend on them.
func reachFrom(root *layout.Root, isStart func(*config.Module, *config.Block) bool) map[blockPlace]bool {
	var starts []edits.Start
	address.Walk(root.Node, func(node *config.Node, path address.Address) {
		for _, block := range node.Module.Blocks {
			if isStart(node.Module, block) {
				starts = append(starts, edits.Start{Block: path.Child(block.Address, address.Key{}), Part: config.OtherPart})
			}
		}
	})
	return placesIn(edits.From(root, starts...), root)
}

// placesIn names the blocks of a reach in a way that holds with a patch and without it.
func placesIn(reach *edits.Reach, root *layout.Root) map[blockPlace]bool {
	places := map[blockPlace]bool{}
	address.Walk(root.Node, func(node *config.Node, path address.Address) {
		if share := reach.At(root.Node, path); share != nil {
			for _, block := range node.Module.Blocks {
				if share.Has(block, "") {
					places[placeIn(node.Module, block)] = true
				}
			}
		}
	})
	return places
}
