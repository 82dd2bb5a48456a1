package refs

import (
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfsteady/analyzer/internal/model/config"
)

// Graph is the references between the blocks of one module. It may have cycles. It is safe for concurrent use.
type Graph struct {
	// Kinds lists the kinds of block that the module has.
	Kinds []config.Kind
	// Misused has the references that Terraform rejects before it evaluates anything.
	Misused       []Edge
	TestedForNull map[*config.Block]bool

	module                 *config.Module
	evaluated, unevaluated map[*config.Block][]Part
	readers                func() map[*config.Block][]Edge
	onCycles               func() []*config.Block
	closures               sync.Map // hclsyntax.Expression to []*config.Block
	outputs                sync.Map // *hcl.Traverser to Outputs
}

// Edge is a reference with the place that holds it. Its Part says of what kind
// it is: depends_on only orders blocks, where an argument takes a value.
type Edge struct {
	From *config.Block
	Part string
	Ref  Ref
}

// Part is one part of a block, with what it refers to.
type Part struct {
	Name string
	Facts
	// Inert is set where the part only passes a value on, and so cannot fail.
	Inert bool
	// HasDynamic is set where the part is or holds a dynamic block.
	HasDynamic bool
	// FeedsKeys is set on a local that a count, for_each or enabled reads, also through other locals.
	FeedsKeys bool
}

// Of returns a module's graph, which is built once for its content.
func Of(module *config.Module) *Graph {
	return module.Derived(func(content *config.Content) any { return newGraph(content) }).(*Graph)
}

func newGraph(content *config.Content) *Graph {
	g := &Graph{
		module: &config.Module{Content: content}, TestedForNull: map[*config.Block]bool{},
		evaluated: map[*config.Block][]Part{}, unevaluated: map[*config.Block][]Part{},
	}
	g.readers, g.onCycles = sync.OnceValue(g.reverse), sync.OnceValue(g.findCycles)
	var part Part
	for _, block := range content.Blocks {
		if !slices.Contains(g.Kinds, block.Kind) {
			g.Kinds = append(g.Kinds, block.Kind)
		}
		if block.IsPlainVariable() {
			continue
		}
		if names := block.EvaluatedParts(); len(names) > 0 {
			parts := make([]Part, len(names))
			for i, name := range names {
				g.scan(&parts[i], block, name)
				for _, tested := range parts[i].TestedForNull {
					g.TestedForNull[tested] = true
				}
			}
			g.evaluated[block] = parts
		}
		for _, name := range config.UnevaluatedParts {
			part = Part{}
			if g.scan(&part, block, name); len(part.Refs) > 0 {
				g.unevaluated[block] = append(g.unevaluated[block], part)
			}
		}
	}
	g.markFeeders()
	return g
}

func (g *Graph) markFeeders() {
	var start []Ref
	for _, block := range g.module.Blocks {
		if block.Repetition() != nil {
			start = append(start, g.Refs(block, config.KeysPart)...)
		}
	}
	for _, block := range g.follow(start, isLocal) {
		if parts := g.evaluated[block]; isLocal(block) && len(parts) > 0 {
			parts[0].FeedsKeys = true
		}
	}
}

func isLocal(block *config.Block) bool { return block.Kind == config.Local }

func (g *Graph) scan(part *Part, block *config.Block, name string) {
	part.ReadsFiles = block.LocalFile() != nil && name == block.LocalFile().Name
	part.HasDynamic = len(block.Body.Dynamic(name)) > 0
	part.Name, part.Inert = name, !part.HasDynamic && (!strings.HasPrefix(name, "#") || name == config.ValuePart)
	block.PartExpressions(name, func(expr hclsyntax.Expression) {
		start := len(part.Refs)
		part.Scan(g.module, expr)
		part.Inert = part.Inert && isInert(expr, part.Refs[start:])
	})
	for _, ref := range part.Refs {
		if ref.IsMisuse() && checksKeys(name, ref) {
			g.Misused = append(g.Misused, Edge{From: block, Part: name, Ref: ref})
		}
	}
}

// checksKeys reports whether Terraform holds a reference in a part to the target's kind of key.
func checksKeys(part string, ref Ref) bool {
	switch part {
	case config.DependsOnPart:
		return ref.Target.Repetition() == nil
	case config.ReplaceTriggeredByPart, config.SourcePart, config.TargetPart:
		return false
	}
	return true
}

// isInert reports whether an expression only passes a value on.
func isInert(expr hclsyntax.Expression, found []Ref) bool {
	switch expr := expr.(type) {
	case *hclsyntax.LiteralValueExpr:
		return true
	case *hclsyntax.TemplateExpr:
		return expr.IsStringLiteral()
	case *hclsyntax.ScopeTraversalExpr:
		if len(found) == 0 {
			return len(expr.Traversal) <= 2
		}
		ref := found[0]
		named := ref.Target.Kind == config.Variable || ref.Target.Kind == config.Local
		return len(ref.Rest) == 0 || len(ref.Rest) == 1 && !named && ref.Target.Repetition() == nil && ref.Output() != ""
	}
	return false
}

// Parts returns the parts of a block that a plan evaluates.
func (g *Graph) Parts(block *config.Block) []Part { return g.evaluated[block] }

// Checked returns its Parts, and replace_triggered_by, which gives no value and can fail all the same.
func (g *Graph) Checked(block *config.Block) []Part {
	parts := slices.Clip(g.evaluated[block])
	if len(block.ReplaceTriggeredBy) == 0 {
		return parts
	}
	for _, part := range g.unevaluated[block] {
		if part.Name == config.ReplaceTriggeredByPart {
			parts = append(parts, part)
		}
	}
	return parts
}

// Refs returns the references in one part of a block, or with "" in all its Parts.
func (g *Graph) Refs(block *config.Block, part string) []Ref {
	if part == "" {
		var found []Ref
		for _, each := range g.evaluated[block] {
			found = append(found, each.Refs...)
		}
		return found
	}
	for _, parts := range [...][]Part{g.evaluated[block], g.unevaluated[block]} {
		for i := range parts {
			if parts[i].Name == part {
				return slices.Clip(parts[i].Refs)
			}
		}
	}
	return nil
}

// Edges yields every reference in a block.
func (g *Graph) Edges(block *config.Block) func(yield func(Edge) bool) {
	return func(yield func(Edge) bool) {
		for _, parts := range [...][]Part{g.evaluated[block], g.unevaluated[block]} {
			for i := range parts {
				for _, ref := range parts[i].Refs {
					if !yield(Edge{From: block, Part: parts[i].Name, Ref: ref}) {
						return
					}
				}
			}
		}
	}
}

// Readers returns every reference to a block.
func (g *Graph) Readers(block *config.Block) []Edge { return g.readers()[block] }

func (g *Graph) reverse() map[*config.Block][]Edge {
	readers := map[*config.Block][]Edge{}
	for _, block := range g.module.Blocks {
		for edge := range g.Edges(block) {
			readers[edge.Ref.Target] = append(readers[edge.Ref.Target], edge)
		}
	}
	return readers
}

// Closure returns the declarations that an expression names, directly or
// through locals, each once and nearest first. The result is shared.
func (g *Graph) Closure(expr hclsyntax.Expression) []*config.Block {
	found, isKnown := g.closures.Load(expr)
	if !isKnown {
		found, _ = g.closures.LoadOrStore(expr, slices.Clip(g.follow(In(g.module, expr), isLocal)))
	}
	return found.([]*config.Block)
}

// ThroughLocals returns some blocks, and the locals that name them, directly or through other locals.
func (g *Graph) ThroughLocals(isStart func(*config.Block) bool) map[*config.Block]bool {
	found := map[*config.Block]bool{}
	pending := slices.DeleteFunc(slices.Clone(g.module.Blocks), func(block *config.Block) bool { return !isStart(block) })
	for ; len(pending) > 0; pending = pending[1:] {
		if found[pending[0]] {
			continue
		}
		found[pending[0]] = true
		for _, edge := range g.Readers(pending[0]) {
			if edge.From.Kind == config.Local {
				pending = append(pending, edge.From)
			}
		}
	}
	return found
}

// Reaches reports whether a block refers to another, directly or not.
func (g *Graph) Reaches(from, to *config.Block) bool {
	var start []Ref
	for edge := range g.Edges(from) {
		start = append(start, edge.Ref)
	}
	return slices.Contains(g.follow(start, func(*config.Block) bool { return true }), to)
}

// follow returns the targets of some references, and of those in the targets that it may pass through.
func (g *Graph) follow(start []Ref, passesThrough func(*config.Block) bool) []*config.Block {
	var found []*config.Block
	seen := map[*config.Block]bool{}
	add := func(ref Ref) {
		if !seen[ref.Target] {
			seen[ref.Target], found = true, append(found, ref.Target)
		}
	}
	for _, ref := range start {
		add(ref)
	}
	for i := 0; i < len(found); i++ {
		if passesThrough(found[i]) {
			for edge := range g.Edges(found[i]) {
				add(edge.Ref)
			}
		}
	}
	return found
}
