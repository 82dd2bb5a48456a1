package inputsearch

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfsteady/analyzer/internal/lang/eval"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
)

// obstacle is an error that makes inputs invalid, or keeps a plan from getting to the goal.
type obstacle struct {
	block *plan.Block
	part  string
	expr  hclsyntax.Expression
	// reported is set for an error that gets a finding of its own.
	reported bool
}

// earlierError returns an error in a step that shown waits for.
func (s *Space) earlierError(shown plan.Vertex) *obstacle {
	for before := range shown.Before() {
		if found := malformedArgument(before.Block); found != nil {
			return found
		}
		for _, part := range before.Parts() {
			for _, fault := range before.Block.Faults(part.Name) {
				found := &obstacle{block: before.Block, part: part.Name, expr: fault.Expr, reported: fault.Matters()}
				// An error that the repository's own inputs have too is more likely ours: a file that is generated, say.
				switch {
				case fault.Kind == eval.BrokenKeys: // its cause is an earlier step
				case fault.Kind == eval.UnlikeBranches && showsAgain(shown, fault):
				case fault.Kind != eval.Invalid || !found.isIn(s.baseline):
					return found
				}
			}
		}
	}
	return nil
}

// showsAgain reports whether an earlier step's fault is the one that a step has.
func showsAgain(shown plan.Vertex, earlier eval.Fault) bool {
	return slices.ContainsFunc(shown.Parts(), func(part plan.Part) bool {
		return slices.ContainsFunc(shown.Block.Faults(part.Name), func(fault eval.Fault) bool { return fault.Expr == earlier.Expr })
	})
}

// malformedArgument returns an argument that providers are sure to refuse: a
// required one that is null or, as made-up inputs often lead to, an empty address range.
func malformedArgument(block *plan.Block) *obstacle {
	if !block.IsResource() || block.Schema() == nil {
		return nil
	}
	for _, attribute := range block.Config.Body.Attributes {
		isRange := strings.HasSuffix(attribute.Name, "cidr_block") || strings.HasSuffix(attribute.Name, "cidr_range")
		isRequired := block.Requires(attribute.Name)
		if !isRange && !isRequired {
			continue
		}
		for _, instance := range block.Expansion().Instances {
			given := instance.Part(attribute.Name).Value
			if isRequired && given.Kind == value.Null || isRange && given.Kind == value.String && !strings.Contains(given.Text, "/") {
				return &obstacle{block: block, part: attribute.Name, expr: attribute.Expr, reported: given.Origin != nil}
			}
		}
	}
	return nil
}

// IsRefusedBy reports whether another plan with the counterexample's inputs turns down one that the search chose.
func (w *Counterexample) IsRefusedBy(p *plan.Plan) bool {
	return refusal(p, func(block *plan.Block) bool {
		if block.Config.Kind != config.Variable || block.Module.Call != nil {
			return true
		}
		given := w.Plan.Root.Module.ByAddress[block.Config.Address]
		return w.Changed[block.Config.Name] == nil || w.Chose(given)
	}) != nil
}

// refusal returns a validation or condition that does not hold in any block of a plan that counts.
func refusal(p *plan.Plan, counts func(*plan.Block) bool) (found *obstacle) {
	hasConditions := func(_ *plan.Module, block *config.Block) bool {
		return len(block.Preconditions)+len(block.Postconditions) > 0
	}
	plan.Walker{Visits: hasConditions}.Walk(p.Top, func(block *plan.Block) {
		if found != nil || !counts(block) {
			return
		}
		for _, part := range []string{plan.PreconditionsPart, plan.PostconditionsPart} {
			for _, fault := range block.Faults(part) {
				if fault.Kind == eval.Refused || !fault.Matters() && !block.IsResource() {
					found = &obstacle{block: block, part: part, expr: fault.Expr}
				}
			}
		}
	})
	return found
}

func (o *obstacle) isIn(p *plan.Plan) bool {
	return slices.ContainsFunc(p.Top.Find(o.block.Path()), func(block *plan.Block) bool {
		return slices.ContainsFunc(block.Faults(o.part), func(fault eval.Fault) bool { return fault.Expr == o.expr })
	})
}

// freeInputIn returns an input that bears on the obstacle in a plan with open inputs, or nil.
func (o *obstacle) freeInputIn(open *plan.Plan) value.FreeInput {
	for _, block := range open.Top.Find(o.block.Path()) {
		for _, fault := range block.Faults(o.part) {
			if fault.Expr == o.expr {
				return fault.FreeInput
			}
		}
		expansion := block.Expansion()
		var values []*value.Value
		for _, instance := range expansion.Evaluated() {
			if o.part == plan.KeysPart {
				break
			}
			result := instance.Part(o.part)
			if at := slices.IndexFunc(result.Risks, func(risk eval.Risk) bool { return risk.Expr == o.expr }); at >= 0 {
				return result.Risks[at].FreeInput
			}
			values = append(values, result.Value)
		}
		if next := cmp.Or(value.FirstFreeInput(values...), block.OpenInput()); next != nil {
			return next
		}
	}
	return nil
}
