// Package contract finds where a library stops keeping what its callers' plans
// rely on: that an output has a known shape, and that an input may come after apply.
package contract

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/config"
	"tfsteady/analyzer/internal/eval"
	"tfsteady/analyzer/internal/plan"
	"tfsteady/analyzer/internal/survey"
	"tfsteady/analyzer/internal/value"
	"tfsteady/analyzer/internal/witness"
)

// Loss is an output whose length or keys a first plan does not know.
type Loss struct {
	Output *plan.Block
	// Witness is nil where the defaults show it.
	Witness *witness.Witness
}

// Losses returns the outputs that had a known shape at base, or are new and hide one behind try.
func Losses(s *survey.Survey) []Loss {
	setting := s.Settings[0]
	own := setting.Scenarios[0]
	var losses []Loss
	for _, declared := range s.Head.Node.Module.Blocks {
		if declared.Kind != config.Output || declared.Value == nil {
			continue
		}
		output := own.Fresh.Top.Block(declared)
		if s.Base != nil && s.Edited(plan.Vertex{Block: output}) == nil {
			continue
		}
		if isLost(output, own.BaseFresh) {
			losses = append(losses, Loss{Output: output})
			continue
		}
		if s.Base == nil {
			continue
		}
		found, _ := setting.Space().Find(witness.Goal{
			Probe:  func(p *plan.Plan) (*plan.Vertex, value.Hole) { return probeOutput(p.Top.Block(declared)) },
			Accept: func(w *witness.Witness) bool { return isLost(w.Plan.Top.Block(declared), setting.BaseWith(w)) },
		})
		if found != nil {
			losses = append(losses, Loss{Output: found.Plan.Top.Block(declared), Witness: found})
		}
	}
	return losses
}

func probeOutput(output *plan.Block) (*plan.Vertex, value.Hole) {
	switch v := output.Value(); {
	case v.Shape().IsPrimitive():
	case v.Is(value.AfterApply) && isMadeFromCollection(v):
		return &plan.Vertex{Block: output}, nil
	case v.Is(value.Doubtful) && !v.Gap.Counted:
		return nil, v.Gap.Hole
	}
	return nil, nil
}

// isMadeFromCollection tells a shape that was lost from a single attribute that never had one.
func isMadeFromCollection(v *value.Value) bool {
	return slices.ContainsFunc(v.Chain(), func(step *value.Gap) bool {
		return step.Op == "for" || slices.ContainsFunc(step.Operands, func(operand *value.Value) bool { return len(operand.Items) > 0 })
	})
}

func isLost(output *plan.Block, base *plan.Plan) bool {
	if shown, _ := probeOutput(output); shown == nil {
		return false
	}
	if base != nil {
		if old := base.Root.Module.ByAddress[output.Config.Address]; old != nil {
			before := base.Top.Block(old).Value()
			low, high := before.Bounds()
			return (before.Kind.IsSequence() || before.Kind.IsMapping()) && low == high
		}
	}
	return slices.ContainsFunc(output.Value().Chain(), func(step *value.Gap) bool { return step.Op == "try" && len(step.Operands[0].Items) > 0 })
}

// Need is an input that a block's keys depend on, and did not at base.
type Need struct {
	Variable *config.Block
	Block    *plan.Block
}

// Needs returns the inputs that the change makes needed at plan time.
func Needs(s *survey.Survey) []Need {
	if s.Base == nil {
		return nil
	}
	var needs []Need
	setting := s.Settings[0]
	setting.Space().Open().Top.Walk(true, func(block *plan.Block) {
		keys := plan.Vertex{Block: block, Part: plan.KeysPart}
		if block.Config.Repetition() == nil || s.Edited(keys) == nil {
			return
		}
		for before := range keys.Before() {
			variable := before.Block.Config
			if variable.Kind != config.Variable || before.Block.Module.Call != nil || s.Base.Node.Module.ByAddress[variable.Address] == nil {
				continue
			}
			if late := lateValue(variable); late != nil && isNewlyNeeded(setting, block, variable, late) {
				needs = append(needs, Need{Variable: variable, Block: block})
			}
		}
	})
	return needs
}

// lateValue returns what a caller might pass from a new resource, or nil for a type that callers write out.
func lateValue(variable *config.Block) *value.Value {
	text := value.Leaf(cty.String, value.AfterApply, "caller", "a caller's value", variable.Header)
	switch ty := variable.Input.Type; {
	case ty == cty.String, ty == cty.DynamicPseudoType && variable.Input.Default.Type() == cty.String:
		return text
	case ty.Equals(cty.List(cty.String)):
		return value.ListOf(cty.String, []*value.Value{text})
	case ty.Equals(cty.Map(cty.String)):
		return value.SortedObject([]string{"example"}, []*value.Value{text}).AsMap(cty.String)
	}
	return nil
}

func isNewlyNeeded(setting *survey.Setting, block *plan.Block, variable *config.Block, late *value.Value) bool {
	found, _ := setting.SpaceWith(variable, late).Find(witness.Goal{
		Probe: func(p *plan.Plan) (*plan.Vertex, value.Hole) {
			var next value.Hole
			for _, same := range p.Top.Find(block.Path()) {
				for _, fault := range same.Faults(plan.KeysPart) {
					if fault.Sure() && waitsForCaller(fault) {
						return &plan.Vertex{Block: same, Part: plan.KeysPart}, nil
					} else if next == nil {
						next = fault.Hole
					}
				}
			}
			return nil, next
		},
		Accept: func(w *witness.Witness) bool {
			w.Changed[variable.Name] = late
			return !anyWaitsForCaller(setting.BaseWith(w))
		},
	})
	return found != nil
}

func waitsForCaller(fault eval.Fault) bool {
	return fault.Kind == eval.UnknownKeys && fault.Subject.Chain()[0].Op == "caller"
}

func anyWaitsForCaller(p *plan.Plan) (waits bool) {
	p.Top.Walk(false, func(block *plan.Block) {
		waits = waits || slices.ContainsFunc(block.Expansion().Faults, waitsForCaller)
	})
	return waits
}
