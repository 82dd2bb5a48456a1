package refs

import "tfsteady/analyzer/internal/model/config"

// OnCycles returns a block of each cycle of references. It takes a module call
// as a whole, so Terraform may find no cycle there: an output need not read every input.
func (g *Graph) OnCycles() []*config.Block { return g.onCycles() }

func (g *Graph) findCycles() (found []*config.Block) {
	const entered, listed, left = 1, 2, 3
	state := make(map[*config.Block]uint8, len(g.module.Blocks))
	var visit func(*config.Block)
	visit = func(block *config.Block) {
		switch {
		case block.Kind == config.Variable: // a validation names its own variable
		case state[block] == entered:
			state[block], found = listed, append(found, block)
		case state[block] == 0:
			state[block] = entered
			for edge := range g.Edges(block) {
				visit(edge.Ref.Target)
			}
			state[block] = left
		}
	}
	for _, block := range g.module.Blocks {
		visit(block)
	}
	return found
}
