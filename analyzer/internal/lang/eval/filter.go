package eval

import (
	"iter"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfsteady/analyzer/internal/lang/value"
)

// leastIndexed is the size from which a collection is worth an index.
const leastIndexed = 32

// filterIndex has the positions of a collection's items, by the string that a filter compares.
type filterIndex struct {
	collection *value.Value
	// positions is nil unless that is a plain string in every item.
	positions map[string][]int
}

// candidates yields the positions of the items that a for expression must visit.
func (e *Evaluator) candidates(collection *value.Value, expr *hclsyntax.ForExpr) iter.Seq[int] {
	return func(yield func(int) bool) {
		if positions, isIndexed := e.passing(collection, expr); isIndexed {
			slices.Values(positions)(yield)
			return
		}
		for i := range collection.Items {
			if !yield(i) {
				return
			}
		}
	}
}

// passing returns the positions of the items that a filter such as `item.team == each.key`
// lets through, or false where each must be tried. It spares every instance of a block a walk of the whole collection.
func (e *Evaluator) passing(collection *value.Value, expr *hclsyntax.ForExpr) ([]int, bool) {
	comparison, _ := expr.CondExpr.(*hclsyntax.BinaryOpExpr)
	if len(collection.Items) < leastIndexed || !isPlain(collection) || comparison == nil || comparison.Op != hclsyntax.OpEqual {
		return nil, false
	}
	own, _ := comparison.LHS.(*hclsyntax.ScopeTraversalExpr)
	other, _ := comparison.RHS.(*hclsyntax.ScopeTraversalExpr)
	if own == nil || other == nil {
		return nil, false
	} else if own.Traversal.RootName() != expr.ValVar {
		own, other = other, own
	}
	if name := other.Traversal.RootName(); own.Traversal.RootName() != expr.ValVar || name == expr.ValVar || name == expr.KeyVar {
		return nil, false
	}
	index := e.filters[expr]
	if index.collection != collection {
		e.Budget.Spend(len(collection.Items))
		if index = (filterIndex{collection, positionsBy(collection, own.Traversal[1:])}); e.filters == nil {
			e.filters = map[*hclsyntax.ForExpr]filterIndex{}
		}
		e.filters[expr] = index
	}
	if index.positions == nil {
		return nil, false
	}
	wanted := e.Value(other)
	return index.positions[wanted.Text], isPlain(wanted) && wanted.Kind == value.String
}

func positionsBy(collection *value.Value, steps hcl.Traversal) map[string][]int {
	positions := map[string][]int{}
	for i, v := range collection.Items {
		for _, step := range steps {
			attribute, isAttribute := step.(hcl.TraverseAttr)
			if !isAttribute || !isPlain(v) || !v.Kind.IsMapping() {
				return nil
			}
			v = v.Get(attribute.Name)
		}
		if !isPlain(v) || v.Kind != value.String {
			return nil
		}
		positions[v.Text] = append(positions[v.Text], i)
	}
	return positions
}

// isPlain reports whether a value is there, and passes no secrecy on to what it is compared with.
func isPlain(v *value.Value) bool { return v != nil && v.Marks&value.Secret == 0 }
