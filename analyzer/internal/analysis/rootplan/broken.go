package rootplan

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfsteady/analyzer/internal/base/tree"
	"tfsteady/analyzer/internal/lang/eval"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
	"tfsteady/analyzer/internal/model/refs"
)

// NewCycle returns a cycle of references that the change brings, or nil.
func (s *Plans) NewCycle() []plan.Vertex {
	cycle := s.head.Cycle()
	if cycle == nil || s.base != nil && s.base.Cycle() != nil {
		return nil
	}
	return cycle
}

// BrokenKeys returns each count and for_each that the change leaves with no value,
// through an error that is not about instances and that Terraform surely stops at.
func (s *Plans) BrokenKeys() []*Error {
	broken := s.OwnErrors(Sought{
		Parts: func(_ *plan.Block, part plan.Part) bool { return part.Name == plan.KeysPart || part.HasDynamic },
		Is:    func(site Site) bool { return site.Fault.Kind == eval.BrokenKeys },
	})
	return slices.DeleteFunc(broken, func(e *Error) bool { return e.Hidden || !e.isSure() || e.hasOldCause() })
}

// isSure leaves out the errors that may come from what the repository does not hold.
func (e *Error) isSure() bool {
	t, cause := e.Environment, eval.CauseOf(e.Fault.Subject)
	switch {
	case cause.Document.Filename != "":
		return true
	case e.Certainty != Sure, t.IsLackOfStandIn(cause):
		return false
	case cause.Undeclared && !t.plans.declaredAll(e.Site, cause.Expr.Range()):
		return false
	}
	return t.holdsWithoutPlaceholders(e.Site)
}

// RestsOnPlaceholder reports whether the error needs a value that a real run may replace.
func (e *Error) RestsOnPlaceholder() bool { return !e.Environment.holdsWithoutPlaceholders(e.Site) }

// IsLackOfStandIn reports whether a fault asks a value of the settings for a name, which the real one may well have.
func (t *Environment) IsLackOfStandIn(fault *eval.Fault) bool {
	isLack := fault.Kind == eval.NoSuchKey || fault.Kind == eval.NoSuchAttribute
	return isLack && fault.Key.Kind == value.String && t.Supplies(fault.Subject)
}

// holdsWithoutPlaceholders reports whether a fault rests on nothing that a real run may replace.
func (t *Environment) holdsWithoutPlaceholders(site Site) bool {
	if t.plans.FollowsAbsentFile(site.Vertex()) {
		return false
	}
	inputs := t.Scenarios[0].Fresh.Inputs
	if t.Workspace == "" {
		inputs.Workspace = plan.AnyWorkspace()
	}
	// Where they gave base no keys, defaults may be placeholders, and var files from other folders may be another root's.
	if own := inputs.Variable; !t.wasDecided(site.Block) {
		inputs.Variable = func(variable *config.Block) *value.Value {
			file := t.Values[variable.Name].Range.Filename
			isFar := slices.Contains(t.VarFiles, file) && !tree.Within(file, t.plans.Head.Dir)
			if given := own(variable); given != nil && !isFar {
				return given
			}
			return t.plans.unset(variable)
		}
	}
	same, _ := site.in(t.plans.head.Fresh(inputs))
	return same != nil
}

func (t *Environment) wasDecided(block *plan.Block) bool {
	return block.Config.Kind.HasInstances() && slices.ContainsFunc(t.Scenarios, func(scenario *Scenario) bool {
		return scenario.Base != nil && slices.ContainsFunc(scenario.Base.Top.Find(block.Path()), func(old *plan.Block) bool {
			return len(old.Expansion().Instances) > 0
		})
	})
}

// hasOldCause reports whether base has the error too, though these keys did not read it.
func (e *Error) hasOldCause() bool {
	cause := eval.CauseOf(e.Fault.Subject)
	for before := range e.Vertex().Before() {
		for _, part := range before.Parts() {
			if slices.ContainsFunc(before.Block.Faults(part.Name), func(fault eval.Fault) bool { return fault.Expr == cause.Expr }) {
				return e.Environment.existedEverywhere(Site{Block: before.Block, Part: part.Name, Fault: *cause})
			}
		}
	}
	return false
}

// FollowsAbsentFile reports whether a step, or one that it waits for, looks for a file or folder that is not committed.
// What the code makes of its absence need not be what a real run sees.
func (s *Plans) FollowsAbsentFile(step plan.Vertex) bool {
	return step.IsOrFollows(func(step plan.Vertex) bool {
		return slices.ContainsFunc(step.Block.Reads(), func(name string) bool { return !step.Block.Module.Plan.HasPath(name) })
	})
}

// declaredAll reports whether base's copy of the module at a range declares all
// that it names. One that does not, and any that Terragrunt runs, may be completed by files that are generated.
func (s *Plans) declaredAll(site Site, at hcl.Range) bool {
	if s.Base == nil || s.Head.Source.Filename != "" {
		return false
	}
	_, calls := site.HolderOf(at)
	node := address.NodeAt(s.Base.Node, calls)
	if node == nil {
		return false
	}
	all := true
	for _, block := range node.Module.Blocks {
		block.Expressions(func(expr hclsyntax.Expression) {
			for _, traversal := range expr.Variables() {
				if target, _ := refs.Resolve(node.Module, traversal); target == nil && slices.Contains([]string{"var", "local", "module", "data"}, traversal.RootName()) {
					all = false
				}
			}
		})
	}
	return all
}
