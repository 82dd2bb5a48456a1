package plan

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/lang/syntax"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/refs"
)

// Module is one instance of a module.
type Module struct {
	Plan *Plan
	Node *config.Node
	// Call is nil for the root.
	Call *Instance

	blocks map[*config.Block]*Block
}

// Block returns a declaration as it stands in this instance of the module.
func (m *Module) Block(declared *config.Block) *Block {
	block := m.blocks[declared]
	if block == nil {
		if m.blocks == nil {
			m.blocks = map[*config.Block]*Block{}
		}
		block = &Block{Module: m, Config: declared}
		m.blocks[declared] = block
	}
	return block
}

// Path returns the module's address, which is empty for the root.
func (m *Module) Path() address.Address {
	if m.Call == nil {
		return nil
	}
	return m.Call.Path()
}

// IsSample reports whether the module stands for the instances of a call whose keys are not known.
func (m *Module) IsSample() bool { return m.Call != nil && m.Call.IsSample() }

// Walk visits the blocks of the module, and of every instance of the modules
// below it, but for plain variables. With samples it also enters calls whose keys are not known.
func (m *Module) Walk(samples bool, visit func(*Block)) {
	Walker{Samples: samples, Visits: func(_ *Module, block *config.Block) bool { return !block.IsPlainVariable() }}.Walk(m, visit)
}

// Walker is a [Module.Walk] over other blocks.
type Walker struct {
	Samples bool
	// Visits and Enters, where they are set, say which declarations to visit, and which calls to go into.
	Visits func(*Module, *config.Block) bool
	Enters func(call *Block) bool
}

// Walk starts at a module.
func (w Walker) Walk(m *Module, visit func(*Block)) {
	m.Plan.Context.Budget.Spend(len(m.Node.Module.Blocks))
	for _, declared := range m.Node.Module.Blocks {
		if w.Visits == nil || w.Visits(m, declared) {
			visit(m.Block(declared))
		}
		if declared.Kind != config.Call || m.Node.Children[declared.Name] == nil || w.Enters != nil && !w.Enters(m.Block(declared)) {
			continue
		}
		expansion := m.Block(declared).Expansion()
		instances := expansion.Instances
		if w.Samples {
			instances = expansion.Evaluated()
		}
		for _, instance := range instances {
			w.Walk(instance.Called(), visit)
		}
	}
}

// Modules returns every instance of the module at a path of calls, samples
// included. The path's keys are not looked at.
func (m *Module) Modules(path address.Address) []*Module {
	if len(path) == 0 {
		return []*Module{m}
	}
	declared := m.Node.Module.ByAddress[path[0].Name]
	if declared == nil {
		return nil
	}
	var found []*Module
	for _, instance := range m.Block(declared).Expansion().Evaluated() {
		if called := instance.Called(); called != nil {
			found = append(found, called.Modules(path[1:])...)
		}
	}
	return found
}

// Find returns the block at a path in each of its Modules.
func (m *Module) Find(path address.Address) []*Block {
	var found []*Block
	for _, module := range m.Modules(path[:len(path)-1]) {
		if declared := module.Node.Module.ByAddress[path.Last().Name]; declared != nil {
			found = append(found, module.Block(declared))
		}
	}
	return found
}

// At returns the block at an address, whose last key is not looked at. It is
// not sure where a call on the way is missing or has keys that are not known.
func (m *Module) At(at address.Address) (block *Block, sure bool) {
	declared := m.Node.Module.ByAddress[at[0].Name]
	if declared == nil {
		return nil, true
	}
	if len(at) == 1 {
		return m.Block(declared), true
	}
	expansion := m.Block(declared).Expansion()
	call := expansion.Get(at[0].Key)
	if call == nil || call.Called() == nil {
		return nil, call == nil && m.Block(declared).isSureOf(at[0].Key)
	}
	return call.Called().At(at[1:])
}

// Instance returns the instance at an address, or nil. It is not sure where keys on the way are not known.
func (m *Module) Instance(at address.Address) (instance *Instance, sure bool) {
	block, sure := m.At(at)
	if block == nil {
		return nil, sure
	}
	return block.Expansion().Get(at.Last().Key), block.isSureOf(at.Last().Key)
}

// isSureOf reports whether we can tell if the block has a key. No count gives a name, or an index past its bound, and no for_each a number.
func (b *Block) isSureOf(key address.Key) bool {
	if x := b.Expansion(); x.Sample != nil && b.Config.Count != nil && key.Kind == address.IntKey {
		_, most := x.Open.Bounds()
		return float64(key.Int) >= most
	}
	return b.Expansion().Decided() || b.Expansion().Sample != nil && key.Kind != address.NoKey && key.Kind != address.KindOfKeys(b.Config)
}

// Reference implements eval.Scope.
func (m *Module) Reference(traversal hcl.Traversal) (*value.Value, int) {
	switch root := traversal.RootName(); {
	case config.IsWorkspace(traversal), root == "terraform" && syntax.StepName(traversal, 1) == "env":
		m.Plan.varying++
		return m.Plan.Inputs.Workspace, 2
	case root == "path" && syntax.StepName(traversal, 1) == "module":
		return m.Plan.pathOf(m.Node.Module), 2
	case root == "path" && syntax.StepName(traversal, 1) == "root":
		return value.StringOf("."), 2
	case (root == "path" || root == "terraform" || root == "tofu") && len(traversal) > 1:
		name := root + "." + syntax.StepName(traversal, 1)
		return value.Leaf(cty.DynamicPseudoType, value.Opaque, name, name+", which depends on the run", traversal.SourceRange()), 2
	}
	declared, steps := refs.Resolve(m.Node.Module, traversal)
	if declared == nil {
		return nil, 0
	}
	block := m.Block(declared)
	v := block.Value()
	if !block.isConstant {
		m.Plan.varying++
	}
	return v, steps
}
