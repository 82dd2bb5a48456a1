package plan

import (
	"iter"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/refs"
)

// Vertex is a step of Terraform's walk: a whole block or, for a module call,
// its keys or one argument. Terraform skips a step when one before it fails.
type Vertex struct {
	Block *Block
	// Part is "" for a whole block.
	Part string
}

// VertexOf returns the step in which a part of a block is evaluated.
func VertexOf(block *Block, part string) Vertex {
	if block.Config.Kind == config.Call {
		return Vertex{Block: block, Part: part}
	}
	return Vertex{Block: block}
}

// Parts returns the parts that the step evaluates, without those that cannot fail.
func (v Vertex) Parts() []Part {
	var parts []Part
	for _, part := range v.Block.Parts() {
		if (v.Part == "" || v.Part == part.Name) && !part.Inert {
			parts = append(parts, part)
		}
	}
	return parts
}

// Part is one part of a block, with what it refers to.
type Part = refs.Part

func (b *Block) graph() *refs.Graph { return refs.Of(b.Module.Node.Module) }

// Parts returns the parts of the block.
func (b *Block) Parts() []Part { return b.graph().Parts(b.Config) }

// Checked returns the parts of the block that may have [Block.Faults].
func (b *Block) Checked() []Part { return b.graph().Checked(b.Config) }

// Closure returns the declarations that an expression of the module names, directly or through locals.
func (b *Block) Closure(expr hclsyntax.Expression) []*config.Block { return b.graph().Closure(expr) }

// Before yields every step that this one waits for, each once and nearest first.
func (v Vertex) Before() iter.Seq[Vertex] {
	return func(yield func(Vertex) bool) {
		queue, seen := []Vertex{v}, map[Vertex]bool{v: true}
		for i := 0; i < len(queue); i++ {
			for _, next := range queue[i].direct() {
				if seen[next] {
					continue
				}
				if seen[next], queue = true, append(queue, next); !yield(next) {
					return
				}
			}
		}
	}
}

// IsOrFollows reports whether this step, or any that it waits for, passes a test.
func (v Vertex) IsOrFollows(test func(Vertex) bool) bool {
	if test(v) {
		return true
	}
	for before := range v.Before() {
		if test(before) {
			return true
		}
	}
	return false
}

func (v Vertex) direct() []Vertex {
	block, module := v.Block, v.Block.Module
	module.Plan.Context.Budget.Spend(1)
	var before []Vertex
	for _, ref := range block.graph().Refs(block.Config, v.Part) {
		before = module.appendTarget(before, ref, false)
	}
	if v.Part != "" && v.Part != KeysPart {
		return append(before, Vertex{Block: block, Part: KeysPart})
	}
	for _, part := range [...]string{config.DependsOnPart, config.ReplaceTriggeredByPart} {
		for _, ref := range block.graph().Refs(block.Config, part) {
			before = module.appendTarget(before, ref, true)
		}
	}
	if provider := block.providerBlock(); provider != nil {
		before = append(before, Vertex{Block: provider})
	}
	if module.Call == nil {
		return before
	}
	if call := module.Call.Block; block.Config.Kind == config.Variable {
		before = append(before, Vertex{Block: call, Part: block.Config.Name})
	}
	return append(before, Vertex{Block: module.Call.Block, Part: KeysPart})
}

func (m *Module) appendTarget(before []Vertex, ref refs.Ref, everything bool) []Vertex {
	target := m.Block(ref.Target)
	if ref.Target.Kind != config.Call {
		return append(before, Vertex{Block: target})
	}
	before = append(before, Vertex{Block: target, Part: KeysPart})
	output := ref.Output()
	for _, instance := range target.Expansion().Evaluated() {
		called := instance.Called()
		if called == nil {
			break
		}
		if declared := called.Node.Module.ByAddress["output."+output]; declared != nil {
			before = append(before, Vertex{Block: called.Block(declared)})
			continue
		}
		for _, declared := range called.Node.Module.Blocks {
			if declared.Kind == config.Call && everything {
				before = called.appendTarget(before, refs.Ref{Target: declared}, true)
			} else if declared.Kind == config.Output || everything {
				before = append(before, Vertex{Block: called.Block(declared)})
			}
		}
	}
	return before
}
