package pairing

import (
	"slices"

	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
)

// This file knows a block again by what reads it.

// readers has, for each plan and each block in it, the instances whose arguments or value come from the block.
type readers map[*plan.Plan]map[*plan.Block][]*plan.Instance

func (r readers) of(block *plan.Block) []*plan.Instance {
	p := block.Module.Plan
	if r[p] == nil {
		r[p] = map[*plan.Block][]*plan.Instance{}
		p.Top.Walk(true, func(reader *plan.Block) {
			if !reader.IsObservable() {
				return
			}
			for _, instance := range reader.Expansion().Evaluated() {
				for source := range blocksBehind(instance) {
					r[p][source] = append(r[p][source], instance)
				}
			}
		})
	}
	return r[p][block]
}

func blocksBehind(reader *plan.Instance) map[*plan.Block]bool {
	blocks, seen := map[*plan.Block]bool{}, map[*value.Value]bool{}
	var visit func(*value.Value)
	visit = func(v *value.Value) {
		if v == nil || v.IsKnown() || seen[v] {
			return
		}
		seen[v] = true
		reader.Block.Module.Plan.Context.Budget.Spend(1)
		source, _ := v.Fields.(*plan.Instance)
		parts := v.Items
		if v.Kind == value.Unknown {
			source, _ = v.Unknown.Source.(*plan.Instance)
			parts = append(slices.Clip(v.Unknown.Operands), v.Unknown.Cause)
		}
		if source != nil {
			blocks[source.Block] = true
		} else if v.Origin != nil {
			blocks[v.Origin.Owner.(*plan.Block)] = true
		}
		for _, part := range parts {
			visit(part)
		}
	}
	visit(reader.Arguments())
	visit(reader.Part(plan.ValuePart).Value)
	return blocks
}

// carryOver reports whether something that read the old block reads the new one.
// formerly gives the address that a reader of the new one had.
func (r readers) carryOver(old, now *plan.Block, formerly func(*plan.Instance) string) bool {
	before := map[string]bool{}
	for _, reader := range r.of(old) {
		before[reader.Path().Static()] = true
	}
	return slices.ContainsFunc(r.of(now), func(reader *plan.Instance) bool { return before[reader.Path().Static()] || before[formerly(reader)] })
}

// keepsReaders reports whether something that read an orphan's block reads a created instance's.
func (s *search) keepsReaders(gone *orphan, created *plan.Instance) bool {
	if gone.old == nil {
		return false
	}
	blocks := [2]*plan.Block{gone.old.Block, created.Block}
	kept, found := s.carried[blocks]
	if !found {
		kept = s.readers.carryOver(gone.old.Block, created.Block, func(reader *plan.Instance) string {
			if reader.Block.Config.Kind != config.Managed || s.source(reader) == nil {
				return ""
			}
			return s.source(reader).Was.Static()
		})
		s.carried[blocks] = kept
	}
	return kept
}
