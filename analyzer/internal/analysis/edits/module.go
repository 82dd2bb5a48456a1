package edits

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/refs"
)

// moduleEdits is how the content of a module differs between base and head.
type moduleEdits struct {
	// parts has the edited parts of head's blocks, and added the blocks that base lacks.
	parts map[*config.Block][]string
	added map[*config.Block]bool
	// removed has the blocks of base that head lacks, and loosened those that lose a condition.
	removed, loosened []*config.Block
	// moveEnds has the addresses in the moved and removed blocks that come or go.
	moveEnds []hclsyntax.Expression
	// providerSources is set where a provider's name stands for another provider.
	providerSources bool
}

var noEdits = &moduleEdits{}

func (s *Set) inModule(base, head *config.Module) *moduleEdits {
	if base.Content == head.Content {
		return noEdits
	}
	return s.modules.Get([2]*config.Content{base.Content, head.Content}, func() *moduleEdits { return compare(base.Content, head.Content) })
}

func (e *moduleEdits) isEmpty() bool {
	return len(e.parts)+len(e.added)+len(e.removed)+len(e.moveEnds) == 0 && !e.providerSources
}

func (e *moduleEdits) hasPart(block *config.Block, part string) bool {
	return e.added[block] || part == "" && len(e.parts[block]) > 0 || slices.Contains(e.parts[block], part)
}

func compare(base, head *config.Content) *moduleEdits {
	e := &moduleEdits{
		parts: map[*config.Block][]string{}, added: map[*config.Block]bool{},
		moveEnds: editedMoveEnds(base, head), providerSources: !maps.Equal(base.ProviderSources, head.ProviderSources),
	}
	for _, now := range head.Blocks {
		if before := base.ByAddress[now.Address]; before == nil {
			e.added[now] = true
		} else if head.IsWrittenAs(now, base, before) {
			continue
		} else if parts := editedParts(before, now); len(parts) > 0 {
			e.parts[now] = parts
		}
	}
	for _, before := range base.Blocks {
		now := head.ByAddress[before.Address]
		if now == nil {
			e.removed = append(e.removed, before)
		}
		if (now == nil || e.parts[now] != nil) && losesCondition(before, now) {
			e.loosened = append(e.loosened, before)
		}
	}
	return e
}

func editedParts(before, now *config.Block) (parts []string) {
	old, current := before.Digests(), now.Digests()
	for part, digest := range current {
		if old[part] != digest {
			parts = append(parts, part)
		}
		delete(old, part)
	}
	return slices.AppendSeq(parts, maps.Keys(old))
}

// losesCondition takes nil for a block that is gone.
func losesCondition(before, now *config.Block) bool {
	kept := map[config.Digest]bool{}
	if now != nil {
		for _, condition := range slices.Concat(now.Preconditions, now.Postconditions) {
			kept[config.DigestOf(condition.Test)] = true
		}
	}
	return slices.ContainsFunc(slices.Concat(before.Preconditions, before.Postconditions), func(condition *config.Condition) bool {
		return !kept[config.DigestOf(condition.Test)]
	})
}

// statement is a moved or removed block.
type statement struct {
	ends    config.Digest
	destroy string
}

func editedMoveEnds(base, head *config.Content) (edited []hclsyntax.Expression) {
	surplus, ends := map[statement]int{}, map[statement][]hclsyntax.Expression{}
	for content, weight := range map[*config.Content]int{base: -1, head: 1} {
		note := func(destroy string, exprs ...hclsyntax.Expression) {
			key := statement{config.DigestOf(exprs...), destroy}
			surplus[key], ends[key] = surplus[key]+weight, exprs
		}
		for _, move := range content.Moves {
			note("", move.From.Expr, move.To.Expr)
		}
		for _, removal := range content.Removals {
			note(destroyOf(removal), removal.From.Expr)
		}
	}
	for key, count := range surplus {
		if count != 0 {
			edited = append(edited, ends[key]...)
		}
	}
	return edited
}

func destroyOf(removal *config.Removal) string {
	switch {
	case removal.Destroy == nil:
		return "unsaid"
	case *removal.Destroy:
		return "destroy"
	}
	return "forget"
}

// relocated returns the parts whose value depends on where their module is, if that differs.
func relocated(base, head *config.Node) (parts []refs.Edge) {
	if base.Module.Dir == head.Module.Dir && base.Module.Prefix == head.Module.Prefix {
		return nil
	}
	graph := refs.Of(head.Module)
	for _, block := range head.Module.Blocks {
		for _, part := range graph.Parts(block) {
			if part.ReadsFiles || part.UsesPath {
				parts = append(parts, refs.Edge{From: block, Part: part.Name})
			}
		}
	}
	return parts
}

// Loosened returns the blocks of base that lose a validation or condition, so that head may take inputs that base refused.
func (s *Set) Loosened(base, head *config.Node) (blocks []address.Address) {
	var visit func(base, head *config.Node, path address.Address)
	visit = func(base, head *config.Node, path address.Address) {
		if base == nil || head == nil || !s.hasCode(base, head) {
			return
		}
		for _, block := range s.inModule(base.Module, head.Module).loosened {
			blocks = append(blocks, path.Child(block.Address, address.Key{}))
		}
		for _, call := range base.Module.Calls() {
			visit(base.Children[call.Name], head.Children[call.Name], path.Child(call.Address, address.Key{}))
		}
	}
	visit(base, head, nil)
	return blocks
}

// MovesInto reports whether a moved or removed block that comes or goes names a call, or something in it.
func (s *Set) MovesInto(base, head *config.Node, call address.Address) bool {
	for ; len(call) > 0 && base != nil && head != nil; call = call[1:] {
		for _, end := range s.inModule(base.Module, head.Module).moveEnds {
			if at, _ := address.Parse(end); len(at) >= len(call) && at[:len(call)].Static() == call.Static() {
				return true
			}
		}
		base, head = address.NodeAt(base, call[:1]), address.NodeAt(head, call[:1])
	}
	return false
}
