// Package contract finds where a library stops keeping what its callers' plans
// rely on: that an output has a known shape, and that an input may come after apply.
package contract

import (
	"slices"

	"tfsteady/analyzer/internal/analysis/inputsearch"
	"tfsteady/analyzer/internal/analysis/rootplan"
	"tfsteady/analyzer/internal/base/budget"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
)

// Loss is an output whose length or keys, or those of one of its attributes, a first plan does not know.
type Loss struct {
	Output *plan.Block
	// Unknown is the value that stands in the way.
	Unknown *value.Value
	// Counterexample is nil where the defaults show it.
	Counterexample *inputsearch.Counterexample
}

// Losses returns the outputs that had a known shape at base, or are new and hide one behind try.
func Losses(s *rootplan.Plans, allowance *budget.Allowance) []Loss {
	environment := s.Environments[0]
	own := environment.Scenarios[0]
	var losses []Loss
	for _, declared := range s.Head.Node.Module.Blocks {
		if declared.Kind != config.Output || declared.Value == nil {
			continue
		}
		output := own.Fresh.Top.Block(declared)
		if step := (plan.Vertex{Block: output}); s.Base != nil && (!s.FollowsEdit(step) || s.FollowsUnreadInBase(step)) {
			continue
		}
		loss := Loss{Output: output, Unknown: lostIn(output, own.BaseFresh)}
		if loss.Unknown == nil && s.Base != nil {
			loss = search(environment, declared, allowance)
		}
		if loss.Unknown != nil {
			losses = append(losses, loss)
		}
	}
	return losses
}

func search(environment *rootplan.Environment, declared *config.Block, allowance *budget.Allowance) (loss Loss) {
	loss.Counterexample, _ = environment.Space().Find(inputsearch.Goal{
		Probe: func(p *plan.Plan) (*plan.Vertex, value.FreeInput) {
			output := p.Top.Block(declared)
			switch v := output.Value(); {
			case shapeless(v) != nil:
				return &plan.Vertex{Block: output}, nil
			case v.Is(value.Doubtful) && !v.Shape().IsPrimitive() && (!v.Unknown.Counted || v.Shape() == value.Set):
				return nil, v.Unknown.FreeInput
			}
			return nil, nil
		},
		Accept: func(w *inputsearch.Counterexample) bool {
			return lostIn(w.Plan.Top.Block(declared), environment.BaseWith(w)) != nil
		},
	}, allowance)
	if loss.Counterexample != nil {
		loss.Output = loss.Counterexample.Plan.Top.Block(declared)
		loss.Unknown = lostIn(loss.Output, environment.BaseWith(loss.Counterexample))
	}
	return loss
}

// shapeless returns the value that keeps a caller from looping over v, or nil.
func shapeless(v *value.Value) *value.Value {
	switch {
	case v.Is(value.AfterApply) && !v.Shape().IsPrimitive():
		return v
	case v.Kind == value.Set && v.MayWait() && !v.HasInstances():
		if worst := v.Worst(); worst.Is(value.AfterApply) {
			return worst
		}
	}
	return nil
}

func lostIn(output *plan.Block, base *plan.Plan) *value.Value {
	now := output.Value()
	if base != nil {
		if old := base.Root.Module.ByAddress[output.Config.Address]; old != nil {
			return lost(base.Top.Block(old).Value(), now)
		}
	}
	hidesItems := func(step *value.UnknownInfo) bool { return step.Op == "try" && len(step.Operands[0].Items) > 0 }
	if now.Is(value.AfterApply) && slices.ContainsFunc(now.Chain(), hidesItems) {
		return now
	}
	return nil
}

func lost(before, now *value.Value) *value.Value {
	if !before.Kind.IsSequence() && !before.Kind.IsMapping() || shapeless(before) != nil {
		return nil
	}
	if unknown := shapeless(now); unknown != nil {
		return unknown
	}
	for i, key := range now.Keys {
		if old := before.Get(key); old != nil {
			if unknown := lost(old, now.Items[i]); unknown != nil {
				return unknown
			}
		}
	}
	return nil
}
