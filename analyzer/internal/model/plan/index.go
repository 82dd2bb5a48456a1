package plan

import (
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/lang/eval"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/refs"
)

// Index remembers what can be said of modules without evaluating them. It is safe for concurrent use.
type Index struct {
	modules   sync.Map // *config.Module to func() *Outline
	variables sync.Map // *config.Block to *Variable
	memo      eval.Memo
}

// Outline is the references in one module.
type Outline struct {
	// Kinds lists the kinds of block that the module has.
	Kinds []config.Kind
	// Misused has the references that Terraform rejects before it evaluates anything.
	Misused       []Use
	TestedForNull map[*config.Block]bool

	blocks   map[*config.Block][]Piece
	closures sync.Map // hclsyntax.Expression to []*config.Block
}

// Use is a reference, with the block that holds it.
type Use struct {
	User *config.Block
	Ref  refs.Ref
}

// Piece is one part of a block, with what it refers to.
type Piece struct {
	Part string
	refs.Facts
	// Inert is set where the part only passes a value on, and so cannot fail.
	Inert bool
}

// Of returns a module's outline.
func (x *Index) Of(module *config.Module) *Outline {
	build, found := x.modules.Load(module)
	if !found {
		build, _ = x.modules.LoadOrStore(module, sync.OnceValue(func() *Outline { return outline(module) }))
	}
	return build.(func() *Outline)()
}

// Variable is a variable's declaration as values.
type Variable struct {
	Type *value.Target
	// Default is nil for a required variable. Unset stands for a value that nothing in the repository gives.
	Default, Unset *value.Value
}

// Variable returns what a variable accepts.
func (x *Index) Variable(block *config.Block) *Variable {
	if known, found := x.variables.Load(block); found {
		return known.(*Variable)
	}
	v := &Variable{Type: value.TargetOf(block.Input.Type, block.Input.Defaults)}
	if block.Input.Default != cty.NilVal {
		if v.Default = v.Type.Convert(value.Constant(block.Input.Default)); v.Default == nil {
			v.Default = eval.FailedAt(block.Header, "a default that does not fit its type")
		}
	}
	v.Unset = value.Outside(value.Variable, block.Name, v.Type.Type, block.Address+", which no file sets", block.Header)
	v.Unset.Gap.NotNull = true
	known, _ := x.variables.LoadOrStore(block, v)
	return known.(*Variable)
}

func outline(module *config.Module) *Outline {
	o := &Outline{TestedForNull: map[*config.Block]bool{}, blocks: make(map[*config.Block][]Piece, len(module.Blocks))}
	for _, block := range module.Blocks {
		if !slices.Contains(o.Kinds, block.Kind) {
			o.Kinds = append(o.Kinds, block.Kind)
		}
		parts := Parts(block)
		pieces := make([]Piece, len(parts))
		for i, part := range parts {
			piece := &pieces[i]
			piece.Part, piece.Inert = part, !strings.HasPrefix(part, "#") || part == ValuePart
			Expressions(block, part, func(expr hclsyntax.Expression) {
				start := len(piece.Refs)
				piece.Scan(module, expr)
				piece.Inert = piece.Inert && isInert(expr, piece.Refs[start:])
			})
			o.noteMisuses(block, piece.Refs)
			for _, tested := range piece.TestedForNull {
				o.TestedForNull[tested] = true
			}
		}
		for _, expr := range block.DependsOn {
			o.noteMisuses(block, slices.DeleteFunc(refs.In(module, expr), func(ref refs.Ref) bool { return ref.Target.Repetition() != nil }))
		}
		for _, body := range block.Provisioners {
			body.Expressions("", func(expr hclsyntax.Expression) { o.noteMisuses(block, refs.In(module, expr)) })
		}
		if len(pieces) > 0 {
			o.blocks[block] = pieces
		}
	}
	return o
}

func (o *Outline) noteMisuses(user *config.Block, found []refs.Ref) {
	for _, ref := range found {
		if ref.IsMisuse() {
			o.Misused = append(o.Misused, Use{User: user, Ref: ref})
		}
	}
}

func isLiteral(expr hclsyntax.Expression) bool {
	template, isTemplate := expr.(*hclsyntax.TemplateExpr)
	_, isLiteral := expr.(*hclsyntax.LiteralValueExpr)
	return isLiteral || isTemplate && template.IsStringLiteral()
}

// isInert reports whether an expression only passes a value on.
func isInert(expr hclsyntax.Expression, found []refs.Ref) bool {
	reference, isReference := expr.(*hclsyntax.ScopeTraversalExpr)
	switch {
	case !isReference:
		return isLiteral(expr)
	case len(found) == 0:
		return len(reference.Traversal) <= 2
	}
	target := found[0].Target
	named := target.Kind == config.Variable || target.Kind == config.Local
	return len(found[0].Rest) == 0 || len(found[0].Rest) == 1 && !named && target.Repetition() == nil && found[0].Output() != ""
}

// Closure returns the declarations that an expression of the module names, directly or through locals.
func (b *Block) Closure(expr hclsyntax.Expression) []*config.Block {
	closures := &b.outline().closures
	found, isKnown := closures.Load(expr)
	if !isKnown {
		found, _ = closures.LoadOrStore(expr, refs.Closure(b.Module.Node.Module, expr))
	}
	return found.([]*config.Block)
}

// Pieces returns the parts of a block.
func (o *Outline) Pieces(block *config.Block) []Piece { return o.blocks[block] }

// Refs returns the references in one part of a block, or with "" in all of them.
func (o *Outline) Refs(block *config.Block, part string) []refs.Ref {
	var found []refs.Ref
	for _, piece := range o.blocks[block] {
		if part == "" || piece.Part == part {
			found = append(found, piece.Refs...)
		}
	}
	return found
}

// Expressions visits the expressions in one part of a block.
func Expressions(block *config.Block, part string, visit func(hclsyntax.Expression)) {
	switch part {
	case KeysPart:
		visit(block.Repetition().Expr)
	case ValuePart:
		if block.Value != nil {
			visit(block.Value.Expr)
		}
	case PreconditionsPart, PostconditionsPart:
		all := block.Preconditions
		if part == PostconditionsPart {
			all = block.Postconditions
		}
		for _, condition := range all {
			if visit(condition.Test); condition.Message != nil {
				visit(condition.Message)
			}
		}
	default:
		block.Body.Expressions(part, visit)
	}
}
