package contract

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/analysis/inputsearch"
	"tfsteady/analyzer/internal/analysis/rootplan"
	"tfsteady/analyzer/internal/base/budget"
	"tfsteady/analyzer/internal/lang/eval"
	"tfsteady/analyzer/internal/lang/syntax"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
)

const (
	// fromCaller names the values that a caller knows only after apply.
	fromCaller = "caller"
	// mostLate bounds the values tried for one variable.
	mostLate = 12
)

// Need is an input that a block's keys depend on, and did not at base.
type Need struct {
	Variable *config.Block
	Block    *plan.Block
}

// Needs returns the inputs that the change makes needed at plan time.
func Needs(s *rootplan.Plans, allowance *budget.Allowance) []Need {
	if s.Base == nil {
		return nil
	}
	var needs []Need
	environment := s.Environments[0]
	for _, keys := range reachedKeys(s, environment) {
		block := keys.Block
		if allowance.IsSpent() || s.FollowsUnreadInBase(keys) {
			continue
		}
		for before := range keys.Before() {
			variable := before.Block.Config
			if variable.Kind != config.Variable || before.Block.Module.Call != nil || s.Base.Node.Module.ByAddress[variable.Address] == nil {
				continue
			}
			target := s.Index.Variable(variable).Type
			if slices.ContainsFunc(append(lateValues(target), lateAttributes(keys, before.Block, target)...), func(late *value.Value) bool {
				return !allowance.IsSpent() && isNewlyNeeded(environment, Need{Variable: variable, Block: block}, late, target.Convert(late), allowance)
			}) {
				needs = append(needs, Need{Variable: variable, Block: block})
			}
		}
	}
	return needs
}

// reachedKeys returns the keys that an edit reaches. Those that are edited themselves are the likeliest to need more, and come first.
func reachedKeys(s *rootplan.Plans, environment *rootplan.Environment) []plan.Vertex {
	var edited, following []plan.Vertex
	environment.WalkReached(environment.Space().Open(), func(block *plan.Block) {
		switch keys := (plan.Vertex{Block: block, Part: plan.KeysPart}); {
		case block.Config.Repetition() == nil || !s.FollowsEdit(keys):
		case s.IsEdited(keys):
			edited = append(edited, keys)
		default:
			following = append(following, keys)
		}
	})
	return append(edited, following...)
}

// lateValues returns what a caller might pass from new resources: values of a
// type in each of which one string is known only after apply.
func lateValues(target *value.Target) (values []*value.Value) {
	late := value.Leaf(cty.String, value.AfterApply, fromCaller, "a caller's value", hcl.Range{})
	switch {
	case target.Kind == value.String:
		return []*value.Value{late}
	case target == value.Anything:
		return []*value.Value{late, mapOf(late), value.TupleOf([]*value.Value{late, inputsearch.Filler(nil, 1)})}
	case target.Element != nil:
		for _, item := range lateValues(target.Element) {
			if target.Kind == value.Map {
				values = append(values, mapOf(item))
			} else {
				values = append(values, value.TupleOf([]*value.Value{item, inputsearch.Filler(target.Element, 1)}))
			}
		}
	case target.Kind == value.Object:
		for _, part := range target.Parts {
			for _, item := range lateValues(part.Target) {
				attributes := inputsearch.RequiredAttributes(target, 0)
				attributes[part.Name] = item
				values = append(values, value.ObjectOf(attributes))
			}
		}
	}
	return values[:min(len(values), mostLate)]
}

// lateAttributes is lateValues for a variable with no declared type, under the attributes that the keys read of it.
func lateAttributes(keys plan.Vertex, variable *plan.Block, target *value.Target) (values []*value.Value) {
	if target != value.Anything {
		return nil
	}
	var names []string
	keys.IsOrFollows(func(step plan.Vertex) bool {
		for _, part := range step.Parts() {
			for _, ref := range part.Refs {
				if name := syntax.StepName(ref.Rest, 0); ref.Target == variable.Config && name != "" && !slices.Contains(names, name) {
					names = append(names, name)
				}
			}
		}
		return false
	})
	for _, name := range names {
		for _, late := range lateValues(target) {
			values = append(values, value.ObjectOf(map[string]*value.Value{name: late}))
		}
	}
	return values[:min(len(values), mostLate)]
}

func mapOf(item *value.Value) *value.Value {
	return value.ObjectOf(map[string]*value.Value{"example": item})
}

func isNewlyNeeded(environment *rootplan.Environment, need Need, late, converted *value.Value, allowance *budget.Allowance) bool {
	if converted == nil {
		return false
	}
	block, variable := need.Block, need.Variable
	found, _ := environment.SpaceWith(variable, converted).Find(inputsearch.Goal{
		Probe: func(p *plan.Plan) (*plan.Vertex, value.FreeInput) {
			var next value.FreeInput
			for _, same := range p.Top.Find(block.Path()) {
				for _, fault := range same.Faults(plan.KeysPart) {
					if fault.Sure() && waitsForCaller(fault) {
						return &plan.Vertex{Block: same, Part: plan.KeysPart}, nil
					} else if next == nil {
						next = fault.FreeInput
					}
				}
			}
			return nil, next
		},
		Accept: func(w *inputsearch.Counterexample) bool {
			w.Changed[variable.Name] = late
			return plansAtBase(environment.BaseWith(w), block)
		},
	}, allowance)
	return found != nil
}

func waitsForCaller(fault eval.Fault) bool {
	return fault.Kind == eval.UnknownKeys && fault.Subject.Chain()[0].Op == fromCaller
}

// plansAtBase reports whether base could take the late value.
func plansAtBase(base *plan.Plan, block *plan.Block) bool {
	plans := base != nil
	if plans {
		base.Top.Walk(false, func(old *plan.Block) {
			failsAnyway := old.Config.Address == block.Config.Address && len(old.Expansion().Faults) > 0
			plans = plans && !failsAnyway && !slices.ContainsFunc(old.Expansion().Faults, waitsForCaller)
		})
	}
	return plans
}
