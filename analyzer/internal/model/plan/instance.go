package plan

import (
	"github.com/hashicorp/hcl/v2"

	"tfsteady/analyzer/internal/lang/syntax"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/config"
)

// Instance is one instance of a block. A block with no count or for_each has one.
type Instance struct {
	Block *Block
	Key   address.Key

	// key is count.index or each.key, and each is each.value.
	key, each *value.Value
	sample    bool
	isSure    bool // a sample that is there whatever the others are
	value     *value.Value
	called    *Module
	parts     []*Result
	fields    map[string]*value.Value
	prior     memo[*Object]
	change    memo[*Change]
	isDecided bool
	wait      *Wait
	deferral  memo[*value.Value]
	// mayBeReadAnew is set on a data source that waits for a change to an object, or may.
	mayBeReadAnew bool
}

// Path returns the instance's address.
func (i *Instance) Path() address.Address {
	return i.Block.Module.Path().Child(i.Block.Config.Address, i.Key)
}

// Address returns the instance's address as text.
func (i *Instance) Address() string { return i.Path().String() }

// IsSample reports whether the instance stands for several whose keys, or whose modules' keys, are not known.
func (i *Instance) IsSample() bool { return i.sample || i.Block.Module.IsSample() }

// Each returns each.value, or nil without for_each.
func (i *Instance) Each() *value.Value { return i.each }

// IsPositional reports whether the instance's key is a position in a list.
func (i *Instance) IsPositional() bool { return i.key != nil && i.key.Marks&value.Position != 0 }

// Called returns the module instance of a call, or nil where the module is missing.
func (i *Instance) Called() *Module {
	if caller := i.Block.Module; i.called == nil && i.Block.Config.Kind == config.Call {
		if node := caller.Node.Children[i.Block.Config.Name]; node != nil {
			i.called = &Module{Plan: caller.Plan, Node: node, Call: i}
		}
	}
	return i.called
}

// Value returns the instance as an object whose attributes are evaluated on demand.
func (i *Instance) Value() *value.Value {
	if i.value == nil {
		if i.value = value.InstanceOf(i); i.Block.Config.Kind == config.Ephemeral {
			i.value = i.value.Marked(value.Ephemeral)
		}
	}
	return i.value
}

// Reference implements eval.Scope.
func (i *Instance) Reference(traversal hcl.Traversal) (*value.Value, int) {
	declared := i.Block.Config
	switch root := traversal.RootName(); {
	case root == "self" && i.Block.IsResource():
		return i.Value(), 1
	case root == "count" && declared.Count != nil, root == "each" && declared.ForEach != nil && syntax.StepName(traversal, 1) == "key":
		return i.key, min(2, len(traversal))
	case root == "each" && declared.ForEach != nil:
		return i.each, min(2, len(traversal))
	}
	return i.Block.Module.Reference(traversal)
}

// guard returns the unknown value that decides whether the instance is there at all, or nil.
func (i *Instance) guard() *value.Value {
	if !i.sample || i.isSure {
		return nil
	}
	open := i.Block.Expansion().Open
	if least, _ := open.Bounds(); least >= 1 && open.Is(value.Opaque) && i.Block.Config.Enabled == nil {
		return nil
	}
	return open
}

// openForEaches counts the for_each arguments, its block's and those of the calls above it, for each of whose items it stands. Nil has none.
func (i *Instance) openForEaches() (n int) {
	for ; i != nil; i = i.Block.Module.Call {
		if i.sample && i.Block.Config.ForEach != nil {
			n++
		}
	}
	return n
}
