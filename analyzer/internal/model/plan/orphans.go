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

// orphaned is for an object that surely has no instance.
func (p *Plan) orphaned(object *Object) *Change {
	for _, removal := range p.removals.get(nil, p.findRemovals) {
		switch destroy := removal.block.Destroy; {
		case !object.At.Within(removal.from):
		case destroy == nil && p.Context.Engine.OpenTofu, destroy != nil && !*destroy:
			return &Change{Action: Forgotten, Removed: true}
		default:
			return &Change{Action: Destroyed, Changes: value.Yes, Removed: true}
		}
	}
	return &Change{Action: Destroyed, Changes: value.Yes}
}

type removal struct {
	from  address.Address
	block *config.Removal
}

func (p *Plan) findRemovals() []removal {
	var removals []removal
	address.Walk(p.Root, func(node *config.Node, path address.Address) {
		for _, block := range node.Module.Removals {
			if block.From == nil {
				continue
			}
			if from, err := address.Parse(block.From.Expr); err == nil {
				removals = append(removals, removal{from: slices.Concat(path, from), block: block})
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
