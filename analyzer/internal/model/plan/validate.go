package plan

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/lang/eval"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/config"
)

// Validation returns the walk that Terraform makes before it plans. It visits
// every block of every module once, whatever their counts, and knows only
// constants and types. What fails there fails for all inputs.
func (p *Program) Validation() *Plan {
	plan := p.Fresh(Inputs{Workspace: notYet(cty.String)})
	plan.validating = true
	return plan
}

func notYet(ty cty.Type) *value.Value {
	return value.Leaf(ty, value.AfterApply, "validation", "", hcl.Range{})
}

// validationValue returns what a reference to a block gives in that walk, or nil for a local.
func (b *Block) validationValue() *value.Value {
	switch declared := b.Config; {
	case declared.Kind == config.Local:
		return nil
	case declared.Kind == config.Variable:
		return b.named(notYet(b.Module.Plan.Index.Variable(declared).Type.Type))
	case declared.Kind != config.Call || b.IsUnread():
	case declared.Count != nil:
		return notYet(cty.List(cty.DynamicPseudoType)).From(b.Origin())
	case declared.Repetition() == nil:
		return b.single().Value().From(b.Origin())
	}
	return notYet(cty.DynamicPseudoType)
}

// forValidation leaves one instance, and the faults that the walk is known to report.
func (x *expander) forValidation() {
	judgesTypes := !x.Engine.OpenTofu && x.Engine.AtLeast(1, 12)
	faults := x.Faults[:0]
	for _, fault := range x.Faults {
		if fault.Kind == eval.UnknownKeys || fault.Kind == eval.InvalidKeys && !fault.Subject.IsKnown() && (!judgesTypes || !isTyped(fault.Subject)) {
			continue
		}
		faults = append(faults, fault)
	}
	x.Faults, x.result.Open, x.result.Sample = faults, nil, nil
	unknown := notYet(cty.DynamicPseudoType)
	x.result.Instances = []*Instance{{Block: x.block, key: unknown, each: unknown}}
}

func isTyped(v *value.Value) bool {
	return !v.HasOurs() && (v.Kind != value.Unknown || v.Type() != cty.DynamicPseudoType)
}
