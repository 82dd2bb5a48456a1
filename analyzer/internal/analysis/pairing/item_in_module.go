package pairing

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfsteady/analyzer/internal/lang/eval"
	"tfsteady/analyzer/internal/lang/syntax"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
)

// TakesItemInModule reports whether a call passes its position to a module that takes an item from a list by it.
func TakesItemInModule(call *plan.Instance) bool { return len(itemsInModule(call)) > 0 }

// itemsOf is Items, also for a call that passes its position on and leaves it to the module to take the item.
func itemsOf(instance *plan.Instance) []Item {
	if items := Items(instance); items != nil {
		return items
	}
	return itemsInModule(instance)
}

func itemsInModule(call *plan.Instance) []Item {
	if call.Called() == nil || call.Block.Config.Repetition() == nil {
		return nil
	}
	picks := picksInModule(call, func(argument *config.Attribute) bool {
		return call.Part(argument.Name).Value.DeepMarks()&(value.OwnKey|value.Position) == value.OwnKey|value.Position
	})
	// Of parallel lists, the one that sets the count says which thing an instance is for.
	digests, counted := value.NewDigester(nil), map[value.Digest]bool{}
	for _, declared := range call.Block.Closure(call.Block.Config.Repetition().Expr) {
		if len(picks) > 1 && (declared.Kind == config.Local || declared.Kind == config.Variable) {
			counted[digests.Of(call.Block.Module.Block(declared).Value())] = true
		}
	}
	if own := slices.DeleteFunc(slices.Clone(picks), func(pick eval.Pick) bool { return len(counted) == 0 || !counted[digests.Of(pick.Of)] }); len(own) > 0 {
		picks = own
	}
	if len(picks) == 0 {
		return nil
	}
	return []Item{{Value: combined(picks), Picks: picks}}
}

// picksInModule returns what a called module, and those below it, take from lists by the arguments that hold a position.
func picksInModule(call *plan.Instance, holdsPosition func(*config.Attribute) bool) (picks []eval.Pick) {
	module := call.Called()
	var positions []*config.Block
	for _, argument := range call.Block.Config.Body.Attributes {
		if variable := module.Node.Module.ByAddress["var."+argument.Name]; variable != nil && holdsPosition(argument) {
			positions = append(positions, variable)
		}
	}
	if len(positions) == 0 {
		return nil
	}
	module.Plan.Context.Budget.Spend(len(module.Node.Module.Blocks))
	for _, declared := range module.Node.Module.Blocks {
		block := module.Block(declared)
		readsPosition := func(expr hclsyntax.Expression) bool {
			return slices.ContainsFunc(block.Closure(expr), func(read *config.Block) bool { return slices.Contains(positions, read) })
		}
		if declared.Kind == config.Call && declared.Repetition() == nil && module.Node.Children[declared.Name] != nil {
			picks = append(picks, picksInModule(block.Expansion().Instances[0], func(argument *config.Attribute) bool { return readsPosition(argument.Expr) })...)
		}
		declared.Expressions(func(expr hclsyntax.Expression) {
			syntax.Visit(expr, func(node hclsyntax.Node) {
				from, key := indexing(node)
				if from == nil || !readsPosition(key) {
					return
				}
				pick := eval.Pick{Expr: node.(hclsyntax.Expression), From: from, Of: block.Evaluate(from), Key: block.Evaluate(key)}
				if pick.Item = block.Evaluate(pick.Expr); pick.Key.Marks&value.Position != 0 && !pick.Of.Shape().IsMapping() && !pick.Item.HasFailed() {
					picks = append(picks, pick)
				}
			})
		})
	}
	return picks
}
