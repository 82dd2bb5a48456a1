package edits

import (
	"slices"

	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/repo/layout"
)

// Reach is what edits can reach in one module, as one path of calls leads to it. A nil Reach holds nothing.
type Reach struct {
	everything bool
	// parts has the parts that are edited, or refer to something that is reached.
	parts  map[*config.Block][]string
	called map[*config.Block]*Reach
}

// Everything is the reach where there is no base to compare with.
var Everything = &Reach{everything: true}

// OneModule has all of the top module, and none of those that it calls.
var OneModule = &Reach{everything: true}

// Start is a part of a block that counts as edited, for a reason that the code does not show.
type Start struct {
	Block address.Address
	Part  string
}

// Reach carries the edits of one of head's environments forward. Base may be nil.
func (s *Set) Reach(base, head *layout.Root, environment layout.Environment, more ...Start) *Reach {
	return s.reach(base, head, environment, more, false)
}

// ReachInFirstPlans is the part of [Set.Reach] that holds where nothing exists yet. There an
// edited argument replaces nothing, and so does not reach what reads only an id.
func (s *Set) ReachInFirstPlans(base, head *layout.Root, environment layout.Environment, more ...Start) *Reach {
	return s.reach(base, head, environment, more, true)
}

func (s *Set) reach(base, head *layout.Root, environment layout.Environment, more []Start, inFirstPlans bool) *Reach {
	before := InBase(base, head, environment)
	if s.ReachesAll || isRunDifferently(base, head, before, environment) {
		return Everything
	}
	for _, name := range Variables(*before, environment) {
		more = append(slices.Clip(more), Start{address.Address{{Name: "var." + name}}, config.ValuePart})
	}
	return s.spread(base, head, more, inFirstPlans)
}

// Called returns the reach in the module of a call.
func (r *Reach) Called(call *config.Block) *Reach {
	if r == nil || r.everything && r != OneModule {
		return r
	}
	return r.called[call]
}

// At returns the reach in the module at a path of calls from node, which is r's module.
func (r *Reach) At(node *config.Node, path address.Address) *Reach {
	for _, step := range path {
		call := node.Module.ByAddress[step.Name]
		r, node = r.Called(call), node.Children[call.Name]
	}
	return r
}

// Has reports whether a part of a block, or with "" any part, may have another value or error than in base.
func (r *Reach) Has(block *config.Block, part string) bool {
	if r == nil || r.everything {
		return r != nil
	}
	return slices.ContainsFunc(r.parts[block], func(reached string) bool {
		switch reached {
		case part, config.KeysPart, config.OtherPart:
			return true
		case config.PreconditionsPart: // they keep the arguments from being evaluated
			return part != config.KeysPart
		}
		// Conditions read the block itself.
		return part == "" || part == config.PostconditionsPart || part == config.PreconditionsPart && block.Kind == config.Variable
	})
}
