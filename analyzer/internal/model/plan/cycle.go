package plan

import (
	"slices"

	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/refs"
)

// Cycle returns steps of which each waits for the next, and the last for the first, or nil.
// Terraform then plans nothing, whatever the inputs are.
func (p *Program) Cycle() (cycle []Vertex) {
	seen := map[*config.Content]bool{}
	search := cycleSearch{places: map[Vertex]int{}}
	var top *Module
	address.Walk(p.Root, func(node *config.Node, path address.Address) {
		if cycle != nil || seen[node.Module.Content] {
			return
		}
		seen[node.Module.Content] = true
		for _, declared := range refs.Of(node.Module).OnCycles() {
			if top == nil {
				top = p.Validation().Top
			}
			for _, module := range top.Modules(path) {
				for _, start := range stepsOf(module.Block(declared)) {
					if cycle == nil {
						cycle = search.from(start)
					}
				}
			}
		}
	})
	return cycle
}

func stepsOf(block *Block) []Vertex {
	steps := []Vertex{VertexOf(block, KeysPart)}
	if block.Config.Kind == config.Call {
		for _, part := range block.Parts() {
			steps = append(steps, VertexOf(block, part.Name))
		}
	}
	return steps
}

type cycleSearch struct {
	path []Vertex
	// places has each step's place on the path, or -1 once it is known to lead to no cycle.
	places map[Vertex]int
}

func (s *cycleSearch) from(step Vertex) []Vertex {
	if place, found := s.places[step]; found && place >= 0 {
		return s.path[place:]
	} else if found {
		return nil
	}
	s.places[step], s.path = len(s.path), append(s.path, step)
	for _, next := range step.direct() {
		if !step.surelyWaitsFor(next) {
			continue
		}
		if cycle := s.from(next); cycle != nil {
			return cycle
		}
	}
	s.places[step], s.path = -1, s.path[:len(s.path)-1]
	return nil
}

// surelyWaitsFor leaves out the edges that not every version's graph has.
func (v Vertex) surelyWaitsFor(next Vertex) bool {
	declared := v.Block.Config
	switch {
	case next.Block.Config.Kind == config.Provider:
		return false
	case declared.Kind == config.Variable:
		return next.Block.Module != v.Block.Module // a validation is a step of its own
	case next == v && declared.Kind != config.Local:
		return slices.ContainsFunc(v.Block.graph().Refs(declared, KeysPart), func(ref refs.Ref) bool { return ref.Target == declared })
	}
	return true
}
