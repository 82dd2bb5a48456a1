package refs

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfsteady/analyzer/internal/lang/syntax"
	"tfsteady/analyzer/internal/model/config"
)

// Facts are what some expressions name and do.
type Facts struct {
	Refs []Ref
	// TestedForNull has the declarations that are compared with null.
	TestedForNull []*config.Block
	// BuildsKeys is set by a for expression that could repeat a key.
	BuildsKeys bool
	// ReadsFiles is set by a file function, and UsesEach by each.key or each.value.
	ReadsFiles, UsesEach bool
	// UsesPath is set by path.module and its like, and UsesCount by count.index.
	UsesPath, UsesCount bool
	// UsesWorkspace is set by terraform.workspace and its like.
	UsesWorkspace bool
	// Loops is set by a for expression, a splat or zipmap, and Selects by an index or an attribute of a variable or local.
	Loops, Selects bool
}

// Scan adds an expression's facts.
func (f *Facts) Scan(module *config.Module, expr hclsyntax.Expression) {
	(&scanner{Facts: f, module: module}).scan(expr)
}

// scanner walks an expression. hclsyntax.Walk would do, at several times the cost.
type scanner struct {
	*Facts
	module *config.Module
	bound  []string
}

func (s *scanner) scan(exprs ...hclsyntax.Expression) {
	for _, expr := range exprs {
		switch expr := expr.(type) {
		case *hclsyntax.ScopeTraversalExpr:
			s.reference(expr.Traversal)
		case *hclsyntax.RelativeTraversalExpr:
			s.scan(expr.Source)
		case *hclsyntax.IndexExpr:
			s.Selects = true
			s.scan(expr.Collection, expr.Key)
		case *hclsyntax.SplatExpr:
			s.Loops = true
			s.scan(expr.Source, expr.Each)
		case *hclsyntax.ParenthesesExpr:
			s.scan(expr.Expression)
		case *hclsyntax.TemplateWrapExpr:
			s.scan(expr.Wrapped)
		case *hclsyntax.TemplateExpr:
			s.scan(expr.Parts...)
		case *hclsyntax.TemplateJoinExpr:
			s.scan(expr.Tuple)
		case *hclsyntax.ConditionalExpr:
			s.scan(expr.Condition, expr.TrueResult, expr.FalseResult)
		case *hclsyntax.BinaryOpExpr:
			s.scan(expr.LHS, expr.RHS)
			s.nullTest(expr.LHS, expr.RHS)
		case *hclsyntax.UnaryOpExpr:
			s.scan(expr.Val)
		case *hclsyntax.TupleConsExpr:
			s.scan(expr.Exprs...)
		case *hclsyntax.ObjectConsExpr:
			for _, item := range expr.Items {
				s.scan(item.KeyExpr, item.ValueExpr)
			}
		case *hclsyntax.ObjectConsKeyExpr:
			s.scan(expr.Wrapped) // a bare name has one step, and so resolves to nothing
		case *hclsyntax.ForExpr:
			s.loop(expr)
		case *hclsyntax.FunctionCallExpr:
			s.ReadsFiles = s.ReadsFiles || syntax.IsFileFunction(expr.Name)
			s.Loops = s.Loops || expr.Name == "zipmap"
			s.scan(expr.Args...)
		}
	}
}

func (s *scanner) reference(traversal hcl.Traversal) {
	root := traversal.RootName()
	if len(traversal) < 2 || slices.Contains(s.bound, root) {
		return
	}
	s.UsesEach, s.UsesPath, s.UsesCount = s.UsesEach || root == "each", s.UsesPath || root == "path", s.UsesCount || root == "count"
	s.Selects = s.Selects || len(traversal) > 2 && (root == "var" || root == "local")
	s.UsesWorkspace = s.UsesWorkspace || config.IsWorkspace(traversal)
	if target, steps := Resolve(s.module, traversal); target != nil {
		s.Refs = append(s.Refs, Ref{Target: target, Traversal: traversal, Rest: traversal[steps:]})
	}
}

func (s *scanner) nullTest(left, right hclsyntax.Expression) {
	reference, isReference := left.(*hclsyntax.ScopeTraversalExpr)
	if literal, isLiteral := right.(*hclsyntax.LiteralValueExpr); isReference && isLiteral && literal.Val.IsNull() {
		if target, steps := Resolve(s.module, reference.Traversal); target != nil && steps == len(reference.Traversal) {
			s.TestedForNull = append(s.TestedForNull, target)
		}
	}
}

func (s *scanner) loop(expr *hclsyntax.ForExpr) {
	s.Loops = true
	s.scan(expr.CollExpr)
	if expr.KeyExpr != nil && !expr.Group {
		s.BuildsKeys = s.BuildsKeys || expr.KeyVar == "" || hcl.ExprAsKeyword(expr.KeyExpr) != expr.KeyVar
	}
	s.bound = append(s.bound, expr.KeyVar, expr.ValVar)
	s.scan(expr.KeyExpr, expr.ValExpr, expr.CondExpr)
	s.bound = s.bound[:len(s.bound)-2]
}
