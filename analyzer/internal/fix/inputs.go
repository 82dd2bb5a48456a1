package fix

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/lang/eval"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
	"tfsteady/analyzer/internal/model/refs"
)

// A fix must hold for every valid input, and today's values are only one.
// This file says what the code alone shows about the others.

// forAnyInput returns what an expression is on a first plan, whatever its module is given.
func (r Root) forAnyInput(node *config.Node, e expr) *value.Value {
	context := &eval.Context{Engine: r.Head.Engine, Budget: r.Budget}
	open := plan.NewProgram(node, context, r.Schemas, r.Index).Fresh(plan.Inputs{
		Variable:  func(variable *config.Block) *value.Value { return r.Index.Variable(variable).Unset },
		Workspace: plan.AnyWorkspace(),
	})
	evaluator := eval.Evaluator{Context: context, Scope: open.Top}
	return evaluator.Value(e)
}

// hasFixedKeys reports whether a block has the same keys for every input that gives it any.
func (r Root) hasFixedKeys(node *config.Node, block *config.Block) bool {
	s := source{node.Module}
	if block.Repetition() == nil || s.isSwitch(block) {
		return true
	}
	size := s.resolved(block.Repetition().Expr)
	if call := callOf(size, "toset"); call != nil {
		size = s.resolved(call.Args[0])
	}
	if g := s.conditionalOf(size); g != nil {
		size = g.size
	}
	keys := r.forAnyInput(node, size)
	return keys.IsKnown() || keys.Kind.IsMapping()
}

// servesOthers reports whether a root stands for callers that are not in the repository.
func (r Root) servesOthers() bool {
	root := r.Head
	if root.Example {
		return root.NeverApplied()
	}
	isRequired := func(b *config.Block) bool { return b.Kind == config.Variable && b.Input.Default == cty.NilVal }
	return root.Library && (slices.Contains(strings.Split(root.Dir, "/"), "modules") || slices.ContainsFunc(root.Node.Module.Blocks, isRequired))
}

// hasUnseenCallers reports whether the module of a block is a library, whose inputs we see only samples of.
func (users Users) hasUnseenCallers(block *config.Block) bool {
	return slices.ContainsFunc(users(block.Range.Filename), Root.servesOthers)
}

// inputsOf returns the variables that an expression reads, directly or through locals.
func (s source) inputsOf(e expr) []*config.Block {
	return slices.DeleteFunc(slices.Clone(refs.Closure(s.Module, e)), func(b *config.Block) bool { return b.Kind != config.Variable })
}

// readsType reports whether an expression reads a variable whose type is, or holds, one that matches.
func (s source) readsType(e expr, matches func(cty.Type) bool) bool {
	return slices.ContainsFunc(s.inputsOf(e), func(variable *config.Block) bool { return holdsType(variable.Input.Type, matches) })
}

// holdsType passes over the "any" of list(any) and map(any), whose items Terraform makes alike.
func holdsType(ty cty.Type, matches func(cty.Type) bool) bool {
	var inner []cty.Type
	switch {
	case matches(ty):
		return true
	case ty.IsCollectionType() && ty.ElementType() != cty.DynamicPseudoType:
		inner = append(inner, ty.ElementType())
	case ty.IsTupleType():
		inner = ty.TupleElementTypes()
	case ty.IsObjectType():
		for _, attribute := range ty.AttributeTypes() {
			inner = append(inner, attribute)
		}
	}
	return slices.ContainsFunc(inner, func(part cty.Type) bool { return holdsType(part, matches) })
}

// readsUntyped reports whether other inputs may give an expression another type, or items of unlike types.
func (s source) readsUntyped(e expr) bool {
	return s.readsType(e, func(ty cty.Type) bool { return ty == cty.DynamicPseudoType })
}

// mayLeaveOut reports whether an input that an expression reads need not give an attribute.
func (s source) mayLeaveOut(e expr, attribute string) bool {
	return s.readsType(e, func(ty cty.Type) bool {
		return ty.IsObjectType() && ty.HasAttribute(attribute) && ty.AttributeOptional(attribute)
	})
}
