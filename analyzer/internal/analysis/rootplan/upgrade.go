package rootplan

import (
	"slices"

	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
)

// This file is about the calls of a root that stay as they are while their module changes. One that no
// longer fits must be edited first. It is planned with any value in each variable that the edit may set.

// upgrade is one such call.
type upgrade struct {
	// path leads to the called module.
	path address.Address
	call *config.Block
	// after is nil where the change leaves no module there.
	before, after *config.Module
	// unsupported are the call's arguments whose variables are gone.
	unsupported []*config.Attribute
	// successors are the variables, by address, that may take their places.
	successors map[string]bool
}

// findUpgrades returns the outermost calls whose modules differ.
func findUpgrades(path address.Address, before, after *config.Node) (found []*upgrade) {
	if before.Module.Content != after.Module.Content {
		return nil
	}
	for _, call := range after.Module.Calls() {
		was, is, inner := before.Children[call.Name], after.Children[call.Name], path.Child(call.Address, address.Key{})
		switch {
		case was != nil && after.Missing[call.Name].IsAbsent:
			found = append(found, &upgrade{path: inner, call: call, before: was.Module})
		case was == nil || is == nil:
		case was.Module.Content == is.Module.Content:
			found = append(found, findUpgrades(inner, was, is)...)
		default:
			u := &upgrade{path: inner, call: call, before: was.Module, after: is.Module}
			u.unsupported = slices.DeleteFunc(slices.Clone(call.Body.Attributes), func(argument *config.Attribute) bool { return u.removed("var."+argument.Name) == nil })
			u.successors = u.findSuccessors()
			found = append(found, u)
		}
	}
	return found
}

// inner returns the calls at any depth in the module whose own modules differ too.
func (u *upgrade) inner(before, after *config.Node) (found []*upgrade) {
	for _, call := range after.Module.Calls() {
		if was, is := before.Children[call.Name], after.Children[call.Name]; was != nil && is != nil {
			next := &upgrade{path: u.path.Child(call.Address, address.Key{}), call: call, before: was.Module, after: is.Module}
			if was.Module.Content != is.Module.Content {
				found = append(found, next)
			}
			found = append(found, next.inner(was, is)...)
		}
	}
	return found
}

// removed returns a declaration that only base has, or nil.
func (u *upgrade) removed(name string) *config.Block {
	if u.after.ByAddress[name] != nil {
		return nil
	}
	return u.before.ByAddress[name]
}

// lacks reports whether the call does not set a variable that the change makes required.
func (u *upgrade) lacks(variable *config.Block) bool {
	isRequired := func(block *config.Block) bool {
		return block != nil && block.Kind == config.Variable && block.Value == nil
	}
	return isRequired(variable) && !isRequired(u.before.ByAddress[variable.Address]) && u.call.Body.Attribute(variable.Name) == nil
}

// isUnfit reports whether only base's variable takes what an instance of the call passes.
func (u *upgrade) isUnfit(call *plan.Instance, variable *config.Block) bool {
	old := u.before.ByAddress[variable.Address]
	if old == nil || u.call.Body.Attribute(variable.Name) == nil {
		return false
	}
	passed, index := call.Part(variable.Name).Value, call.Block.Module.Plan.Index
	takes := func(declared *config.Block) bool {
		return index.Variable(declared).Type.Convert(passed) != nil && (passed.Kind != value.Null || declared.Input.Nullable || declared.Value != nil)
	}
	return !takes(variable) && takes(old)
}

// planUpgrades finds the calls, and has head leave open what is still to be set in them.
func (s *Plans) planUpgrades() {
	s.upgrades, s.upgradeOf = findUpgrades(nil, s.Base.Node, s.Head.Node), map[*config.Block]*upgrade{}
	for _, u := range s.upgrades {
		s.upgradeOf[u.call] = u
	}
	s.head.IsLeftOpen = s.isLeftOpen
}

func (s *Plans) isLeftOpen(call *plan.Instance, variable *config.Block) bool {
	u := s.upgradeOf[call.Block.Config]
	return u != nil && (u.successors[variable.Address] || u.lacks(variable) || u.isUnfit(call, variable))
}

// UpgradedAbove returns the outermost module that changes on the way to an address in a plan of head, or nil.
func (s *Plans) UpgradedAbove(head *plan.Plan, at address.Address) *plan.Module {
	module := head.Top
	if s.Base.Node.Module.Content != module.Node.Module.Content { // it is the source of a Terragrunt unit
		return module
	}
	for _, step := range at[:len(at)-1] {
		call, _ := module.Instance(address.Address{step})
		if call == nil || call.Called() == nil {
			break
		}
		if module = call.Called(); s.upgradeOf[call.Block.Config] != nil {
			return module
		}
	}
	return nil
}

// HasOpenInputs reports whether a module of head is given values that its call has yet to be edited for.
func (s *Plans) HasOpenInputs(module *plan.Module) bool {
	return module.Call != nil && slices.ContainsFunc(module.Node.Module.Blocks, func(declared *config.Block) bool {
		return declared.Kind == config.Variable && s.isLeftOpen(module.Call, declared)
	})
}
