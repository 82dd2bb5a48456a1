package fix

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/refs"
)

// site is an expression in its place.
type site struct {
	source
	block *config.Block
	// path leads from the whole argument down to the expression.
	path []expr
}

func (s site) expr() expr { return s.path[len(s.path)-1] }

// parent returns nil for a whole argument.
func (s site) parent() expr {
	if len(s.path) < 2 {
		return nil
	}
	return s.path[len(s.path)-2]
}

func (s site) up() site {
	s.path = s.path[:len(s.path)-1]
	return s
}

// whole returns the argument that the site is in.
func (s site) whole() site {
	s.path = s.path[:1]
	return s
}

// chain returns the site with all the attributes, indexes and splats that follow it.
func (s site) chain() site {
	for s.parent() != nil && subjectOf(s.parent()) == s.expr() {
		s = s.up()
	}
	return s
}

// subjectOf returns what an attribute, index or splat is taken from, or nil.
func subjectOf(e expr) expr {
	switch e := e.(type) {
	case *hclsyntax.RelativeTraversalExpr:
		return e.Source
	case *hclsyntax.IndexExpr:
		return e.Collection
	case *hclsyntax.SplatExpr:
		return e.Source
	}
	return nil
}

// isSureWithin reports whether an error at the site is one of an expression around it, whatever the inputs are.
func (s site) isSureWithin(outer expr) bool {
	for ; s.expr() != outer && s.parent() != nil; s = s.up() {
		switch parent := s.parent().(type) {
		case *hclsyntax.ConditionalExpr:
			if parent.Condition != s.expr() {
				return false
			}
		case *hclsyntax.ForExpr:
			if parent.CollExpr != s.expr() {
				return false
			}
		case *hclsyntax.BinaryOpExpr:
			if parent.Op == hclsyntax.OpLogicalAnd || parent.Op == hclsyntax.OpLogicalOr {
				return false
			}
		case *hclsyntax.FunctionCallExpr:
			if callOf(parent, "try", "can") != nil {
				return false
			}
		}
	}
	return true
}

// isDirective reports whether an expression is a template's %{if} or %{for}.
func (s source) isDirective(e expr) bool { return strings.HasPrefix(s.text(e), "%{") }

// visitSites visits every expression in some whole ones, outermost first.
func (s source) visitSites(block *config.Block, whole expr, visit func(site)) {
	_ = hclsyntax.Walk(whole, &siteWalker{site: site{source: s, block: block}, visit: visit}) // the walker returns no diagnostics
}

type siteWalker struct {
	site
	visit func(site)
}

func (w *siteWalker) Enter(node hclsyntax.Node) hcl.Diagnostics {
	if e, ok := node.(expr); ok {
		w.path = append(w.path, e)
		w.visit(w.site)
	}
	return nil
}

func (w *siteWalker) Exit(node hclsyntax.Node) hcl.Diagnostics {
	if _, ok := node.(expr); ok {
		w.site = w.up()
	}
	return nil
}

// sitesOf returns every expression in a whole one.
func (s source) sitesOf(whole expr) []site {
	var found []site
	s.visitSites(nil, whole, func(at site) {
		at.path = slices.Clone(at.path)
		found = append(found, at)
	})
	return found
}

// sitesIn returns the expressions in a block that match.
func (s source) sitesIn(block *config.Block, matches func(expr) bool) []site {
	var found []site
	block.Expressions(func(whole expr) {
		s.visitSites(block, whole, func(at site) {
			if matches(at.expr()) {
				at.path = slices.Clone(at.path)
				found = append(found, at)
			}
		})
	})
	return found
}

// usesOf returns the references to a block in its module.
func (s source) usesOf(target *config.Block) []site {
	var found []site
	seen := map[*config.Block]bool{}
	for _, edge := range refs.Of(s.Module).Readers(target) {
		if block := edge.From; !seen[block] && block.Kind != config.Variable {
			seen[block] = true
			found = append(found, s.sitesIn(block, func(e expr) bool { return s.refOf(e).Target == target })...)
		}
	}
	return found
}

// refOf returns the zero Ref for anything but a reference to a declaration.
func (s source) refOf(e expr) refs.Ref {
	if reference, ok := e.(*hclsyntax.ScopeTraversalExpr); ok {
		if target, steps := refs.Resolve(s.Module, reference.Traversal); target != nil {
			return refs.Ref{Target: target, Traversal: reference.Traversal, Rest: reference.Traversal[steps:]}
		}
	}
	return refs.Ref{}
}

// nameRange returns the part of a reference that names its target.
func nameRange(ref refs.Ref) hcl.Range {
	return ref.Traversal[:len(ref.Traversal)-len(ref.Rest)].SourceRange()
}

// eachUses returns where a block reads each.key or each.value.
func (s source) eachUses(block *config.Block, name string) []site {
	return s.sitesIn(block, func(e expr) bool { return isNamed(e, "each", name) })
}

// renameEach replaces each.key or each.value throughout a block.
func (s source) renameEach(block *config.Block, name, text string) []Change {
	var changes []Change
	for _, use := range s.eachUses(block, name) {
		changes = append(changes, s.replace(use.expr().(*hclsyntax.ScopeTraversalExpr).Traversal[:2].SourceRange(), text))
	}
	return changes
}
