package plan

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/base/budget"
	"tfsteady/analyzer/internal/base/engine"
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

// aloneKey is a module as one version validates it.
type aloneKey struct {
	node   *config.Node
	engine engine.Engine
}

// ValidatesAlone reports whether the validation of one of the program's modules surely passes, whoever calls it:
// nothing that a caller gives is known in that walk. Passes judges that walk once for all programs.
func (p *Program) ValidatesAlone(node *config.Node, passes func(*Plan) bool) bool {
	return p.Index.valid.Get(aloneKey{node, p.Context.Engine}, func() (isValid bool) {
		alone := NewProgram(node, &eval.Context{Engine: p.Context.Engine, Budget: p.Context.Budget.ForModule()}, p.Schemas, p.Index)
		alone.Context.Secrets = true // a caller may declare some
		budget.Guard(func() { isValid = passes(alone.Validation()) })
		// A file that is not beside the module may be beside a root.
		return isValid && !alone.packages.lacksFile
	})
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
	case declared.Kind == config.Managed && !declared.HasKeys() && b.Module.Plan.validatesTypes():
		return b.single().Value().From(b.Origin())
	case declared.Kind != config.Call || b.IsUnread():
	case declared.Count != nil:
		return notYet(cty.List(cty.DynamicPseudoType)).From(b.Origin())
	case declared.Repetition() == nil:
		return b.single().Value().From(b.Origin())
	}
	return notYet(cty.DynamicPseudoType)
}

func (p *Plan) validatesTypes() bool {
	return !p.Context.Engine.OpenTofu && p.Context.Engine.AtLeast(1, 12)
}

// forValidation leaves one instance, and the faults that the walk is known to report.
func (x *expander) forValidation() {
	judgesTypes := x.block.Module.Plan.validatesTypes()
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
	isEitherList := v.Shape() == value.List && v.Kind == value.Unknown && v.Unknown.Defining().Op == "either" && !v.Unknown.Vague
	return !v.HasOurs() && (v.Kind != value.Unknown || v.Type() != cty.DynamicPseudoType || isEitherList)
}
