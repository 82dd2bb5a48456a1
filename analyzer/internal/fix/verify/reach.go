package verify

import (
	"tfsteady/analyzer/internal/fix"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/refs"
)

// reach is a walk from edited blocks to all that reads them.
type reach struct {
	nodes  []*config.Node
	places map[blockPlace]bool
	// read has the calls whose outputs are reached, which may be without anything that they are given.
	read map[*config.Block]bool
}

// reachOf returns the blocks whose value or instances a patch may change.
func reachOf(patch fix.Patch, root *config.Node) map[blockPlace]bool {
	edited := map[blockPlace]bool{}
	for _, node := range root.Nodes() {
		for _, block := range node.Module.Blocks {
			if patch.Touches(block.Range) || block.Repetition() != nil && patch.Touches(block.Repetition().Range) {
				edited[placeIn(node.Module, block)] = true
			}
		}
	}
	return reachFrom(root, edited)
}

// reachFrom returns some blocks and all that read them.
func reachFrom(root *config.Node, starts map[blockPlace]bool) map[blockPlace]bool {
	r := &reach{nodes: root.Nodes(), places: map[blockPlace]bool{}, read: map[*config.Block]bool{}}
	for _, node := range r.nodes {
		for _, block := range node.Module.Blocks {
			if starts[placeIn(node.Module, block)] {
				r.mark(node, block)
			}
		}
	}
	return r.places
}

func (r *reach) mark(node *config.Node, block *config.Block) {
	place := placeIn(node.Module, block)
	if r.places[place] {
		return
	}
	r.places[place] = true
	if child := node.Children[block.Name]; child != nil && block.Kind == config.Call {
		for _, inner := range child.Module.Blocks {
			r.mark(child, inner)
		}
	}
	if block.Kind != config.Output {
		r.markReaders(node, block)
		return
	}
	for _, caller := range r.nodes {
		for _, call := range caller.Module.Calls() {
			if child := caller.Children[call.Name]; child != nil && child.Module == node.Module {
				r.markReaders(caller, call)
			}
		}
	}
}

func (r *reach) markReaders(node *config.Node, target *config.Block) {
	if r.read[target] && target.Kind == config.Call {
		return
	}
	r.read[target] = true
	for _, edge := range refs.Of(node.Module).Readers(target) {
		r.mark(node, edge.From)
	}
}
