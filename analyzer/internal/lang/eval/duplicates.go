package eval

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfsteady/analyzer/internal/lang/value"
)

// This file tells where other inputs could make a for expression repeat a key.
// Inputs that merely happen to be equal are their author's concern, and no risk.

// undecidedKey is a key of a for expression, and the unknown value that decides whether or what it is.
type undecidedKey struct{ key, decider *value.Value }

// riskOfEqualKeys records that two of the keys are computed alike, and that inputs decide whether both are there.
func (e *Evaluator) riskOfEqualKeys(g *gathering) {
	if g.expr.Group || !slices.ContainsFunc(g.undecided, func(u undecidedKey) bool { return u.decider.Unknown.FreeInput != nil }) {
		return
	}
	digests := value.NewDigester(func(source value.Source) value.Symbol { return value.Symbol{Name: fmt.Sprintf("%p", source)} })
	taken := map[value.Digest]value.FreeInput{}
	for key := range g.groups {
		taken[value.DigestOf(key)] = nil
	}
	for _, u := range g.undecided {
		spellings := u.key.Alternatives(deepestFormula)
		for _, key := range spellings {
			if earlier, found := taken[digests.Of(key)]; found && cmp.Or(earlier, u.decider.Unknown.FreeInput) != nil {
				e.Faults = append(e.Faults, Fault{Kind: DuplicateKey, Expr: g.expr.KeyExpr, FreeInput: cmp.Or(earlier, u.decider.Unknown.FreeInput)})
				return
			}
		}
		for _, key := range spellings {
			taken[digests.Of(key)] = u.decider.Unknown.FreeInput
		}
	}
}

// riskOfEqualItems records that a collection which inputs decide could have two items with one key.
func (e *Evaluator) riskOfEqualItems(expr *hclsyntax.ForExpr, collection *value.Value) {
	if _, most := collection.Bounds(); expr.KeyExpr == nil || expr.Group || collection.Unknown.FreeInput == nil || most < 2 {
		return
	}
	names := expr.KeyExpr.Variables()
	uses := func(name string) bool {
		return slices.ContainsFunc(names, func(traversal hcl.Traversal) bool { return traversal.RootName() == name })
	}
	made := collection.Unknown.Defining()
	isDistinct := collection.Shape() == value.Set || made.Op == "keys" || made.Op == "distinct"
	if uses(expr.KeyVar) || uses(expr.ValVar) && made.Cause == nil || isDistinct && hcl.ExprAsKeyword(expr.KeyExpr) == expr.ValVar {
		return
	}
	e.Faults = append(e.Faults, Fault{Kind: DuplicateKey, Expr: expr.KeyExpr, FreeInput: collection.Unknown.FreeInput})
}
