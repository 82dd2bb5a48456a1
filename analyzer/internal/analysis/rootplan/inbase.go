package rootplan

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfsteady/analyzer/internal/analysis/edits"
	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
)

// existedIn reports whether a plan of base has the same fault, though the change
// may have edited it, renamed its block or moved it elsewhere.
func (s Site) existedIn(base *plan.Plan, plans *Plans) bool {
	if base == nil {
		return false
	}
	for _, block := range base.Top.Find(s.Block.Path()) {
		if !slices.ContainsFunc(block.Checked(), func(part plan.Part) bool { return part.Name == s.Part }) {
			continue
		}
		for _, fault := range faultsOf(block, s.Part, s.Fault.IfAny != nil) {
			if old := (Site{Block: block, Part: s.Part, Fault: fault}); fault.Sure() && (s.mayEqual(fault) && s.isAlike(old) || s.failsAs(old)) {
				return true
			}
		}
	}
	head := s.Block.Module.Plan.Root
	isTouched := func(block *plan.Block, part plan.Part) bool {
		return (part.Name == plan.KeysPart) == (s.Part == plan.KeysPart) && !isKeptIn(head, block)
	}
	sought := aboutInstances(isTouched)
	if !s.Fault.Matters() {
		sought = Sought{Parts: isTouched, Is: func(old Site) bool { return s.mayEqual(old.Fault) }}
	}
	sought.ifAny = s.Fault.IfAny != nil
	return slices.ContainsFunc(sought.in(base, plans.followersInBase(s.Source()), false), func(old Site) bool {
		return old.isGoneFrom(head) && s.isAlike(old) && (s.Source() != nil || s.Text() == old.Text() || s.takesOverFrom(old))
	})
}

// followersInBase returns where base can have a fault about a block of head. That is anywhere for nil, or for a block that may be renamed.
func (s *Plans) followersInBase(source *plan.Block) *edits.Reach {
	if source == nil {
		return edits.Everything
	}
	at := source.Path()
	if old, _ := address.Declared(s.Base.Node, at); old == nil {
		return edits.Everything
	}
	name := at.Static()
	if s.followers[name] == nil {
		s.followers[name] = edits.From(s.Base, edits.Start{Block: at, Part: config.OtherPart})
	}
	return s.followers[name]
}

// isKeptIn reports whether head has a block of base where it was, and as it was written.
func isKeptIn(head *config.Node, old *plan.Block) bool {
	node := address.NodeAt(head, old.Module.Path())
	if node == nil {
		return false
	}
	now := node.Module.ByAddress[old.Config.Address]
	return now != nil && node.Module.IsWrittenAs(now, old.Module.Node.Module.Content, old.Config)
}

// isAlike reports whether a fault of base is about the same block as this one, or about one that the change renames.
func (s Site) isAlike(old Site) bool {
	now, before := s.Source(), old.Source()
	if now == nil || before == nil {
		return now == before && s.Fault.Kind == old.Fault.Kind
	}
	return now.Path().Static() == before.Path().Static() || isRenamed(before, now)
}

// failsAs reports whether base fails in the same way at the same code, whichever block is to blame there.
func (s Site) failsAs(old Site) bool { return old.Fault.Kind == s.Fault.Kind && old.Text() == s.Text() }

// takesOverFrom reports whether the site's block is new, and of the type of old's, which goes.
func (s Site) takesOverFrom(old Site) bool { return isRenamed(old.Block, s.Block) }

func isRenamed(before, now *plan.Block) bool {
	still, _ := address.Declared(now.Module.Plan.Root, before.Path())
	existed, _ := address.Declared(before.Module.Plan.Root, now.Path())
	return still == nil && existed == nil && now.Config.Type == before.Config.Type
}

// isGoneFrom reports whether head no longer has a site of base where it was.
func (s Site) isGoneFrom(head *config.Node) bool {
	block, _ := address.Declared(head, s.Block.Path())
	if block == nil {
		return true
	}
	module := address.NodeAt(head, s.Block.Module.Path()).Module
	isGone := true
	block.PartExpressions(s.Part, func(expr hclsyntax.Expression) {
		isGone = isGone && !strings.Contains(unspaced(module.Text(expr.Range())), s.Text())
	})
	return isGone
}
