package verify

import (
	"tfsteady/analyzer/internal/analysis/edits"
	"tfsteady/analyzer/internal/fix"
	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/repo/layout"
)

// reachOf returns the blocks whose value or instances a patch may change.
func reachOf(patch fix.Patch, root *layout.Root) map[blockPlace]bool {
	return reachFrom(root, func(_ *config.Module, block *config.Block) bool {
		return patch.Touches(block.Range) || block.Repetition() != nil && patch.Touches(block.Repetition().Range)
	})
}

// reachFrom returns some blocks and all that depend on them, by places that hold in an edited tree too.
func reachFrom(root *layout.Root, isStart func(*config.Module, *config.Block) bool) map[blockPlace]bool {
	var starts []edits.Start
	address.Walk(root.Node, func(node *config.Node, path address.Address) {
		for _, block := range node.Module.Blocks {
			if isStart(node.Module, block) {
				starts = append(starts, edits.Start{Block: path.Child(block.Address, address.Key{}), Part: config.OtherPart})
			}
		}
	})
	reach, places := edits.From(root, starts...), map[blockPlace]bool{}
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
