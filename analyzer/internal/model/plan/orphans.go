package plan

import (
	"slices"

	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/config"
)

// ChangeOf says what the plan does with a managed object of its prior state.
func (p *Plan) ChangeOf(object *Object) *Change {
	switch instance, sure := p.Top.Instance(object.At); {
	case instance != nil:
		return instance.Change()
	case !sure:
		return unsure
	}
	return p.orphaned(object)
}

var (
	destroyed = &Change{Action: Destroyed, Changes: value.Yes}
	removed   = &Change{Action: Destroyed, Changes: value.Yes, Removed: true}
	forgotten = &Change{Action: Forgotten, Removed: true}
)

// orphaned is for an object that surely has no instance.
func (p *Plan) orphaned(object *Object) *Change {
	switch removal := p.Removal(object.At); {
	case removal == nil:
		return destroyed
	case removal.Destroy == nil && p.Context.Engine.OpenTofu, removal.Destroy != nil && !*removal.Destroy:
		return forgotten
	}
	return removed
}

// MayDestroy returns the objects whose blocks' keys the plan leaves undecided, and the prior blocks with undecided keys whose addresses are gone.
func (p *Plan) MayDestroy() (found []*Object) {
	for _, object := range p.Prior.Objects {
		if instance, sure := p.Top.Instance(object.At); instance == nil && !sure {
			found = append(found, object)
		}
	}
	for _, block := range p.Prior.Open {
		if declared, sure := address.Declared(p.Root, block.At); declared == nil && sure && p.Removal(block.At) == nil {
			found = append(found, block)
		}
	}
	return found
}

// Removal returns the removed block that speaks for an address, or nil.
func (p *Plan) Removal(at address.Address) *config.Removal {
	removals := p.removals.get(nil, p.findRemovals)
	for length := 1; length <= len(at) && len(removals) > 0; length++ {
		if removal := removals[at[:length].Static()]; removal != nil {
			return removal
		}
	}
	return nil
}

func (p *Plan) findRemovals() map[string]*config.Removal {
	removals := map[string]*config.Removal{}
	address.Walk(p.Root, func(node *config.Node, path address.Address) {
		for _, block := range node.Module.Removals {
			if block.From == nil {
				continue
			}
			if from, err := address.Parse(block.From.Expr); err == nil {
				removals[slices.Concat(path, from).Static()] = block
			}
		}
	})
	return removals
}

// Protected returns the objects, by the static addresses of their blocks, that the plan
// would destroy or replace although they have prevent_destroy. Each stops the plan.
func (p *Plan) Protected() map[string][]*Object {
	if p.Prior == nil {
		return nil
	}
	return p.protected.get(nil, func() map[string][]*Object {
		protected := map[string][]*Object{}
		for _, object := range p.Prior.Objects {
			if declared, _ := address.Declared(p.Root, object.At); declared == nil || declared.PreventDestroy == nil || object.Data {
				continue
			}
			if action := p.ChangeOf(object).Action; action == Destroyed || action == Replaced {
				protected[object.At.Static()] = append(protected[object.At.Static()], object)
			}
		}
		return protected
	})
}
