package address

import (
	"cmp"
	"slices"
	"strings"

	"tfsteady/analyzer/internal/model/config"
)

// Move is a well-formed moved block. It holds in every instance of its module.
type Move struct {
	// Module is the path of the module that holds the block, without keys.
	Module   Address
	From, To Address
	Block    *config.Move
}

// Start is From as the root sees it.
func (m Move) Start() Address { return slices.Concat(m.Module, m.From) }

// End is To as the root sees it.
func (m Move) End() Address { return slices.Concat(m.Module, m.To) }

// IsWhole reports whether the move takes all the instances of a block, and keeps their keys.
func (m Move) IsWhole() bool { return m.From.Last().Key.Kind == NoKey && m.To.Last().Key.Kind == NoKey }

// Moves returns the well-formed moved blocks in a tree of modules, the most specific first.
func Moves(root *config.Node) []Move {
	var moves []Move
	Walk(root, func(node *config.Node, path Address) {
		for _, block := range node.Module.Moves {
			if move, ok := NewMove(path, block); ok {
				moves = append(moves, move)
			}
		}
	})
	rank := func(m Move) int {
		depth := 2 * (len(m.Module) + len(m.From))
		if !m.IsWhole() {
			depth++
		}
		return -depth
	}
	slices.SortStableFunc(moves, func(a, b Move) int { return cmp.Compare(rank(a), rank(b)) })
	return moves
}

// NewMove reads a moved block of the module at path.
func NewMove(path Address, block *config.Move) (Move, bool) {
	if block.From == nil || block.To == nil {
		return Move{}, false
	}
	from, _ := Parse(block.From.Expr)
	to, _ := Parse(block.To.Expr)
	ok := from != nil && to != nil && from.Last().IsModule() == to.Last().IsModule()
	return Move{Module: path, From: from, To: to, Block: block}, ok
}

// Walk visits every module under root, once for each path of calls that leads to it.
func Walk(root *config.Node, visit func(node *config.Node, path Address)) {
	walk(root, nil, visit)
}

func walk(node *config.Node, path Address, visit func(*config.Node, Address)) {
	visit(node, path)
	for _, call := range node.Module.Calls() {
		if child := node.Children[call.Name]; child != nil {
			walk(child, path.Child(call.Address, Key{}), visit)
		}
	}
}

// Declared returns the block that an address names under root, or nil. It is
// not sure where a module on the way is missing.
func Declared(root *config.Node, a Address) (block *config.Block, sure bool) {
	node := root
	for _, step := range a {
		if node == nil {
			return nil, false
		}
		if block = node.Module.ByAddress[step.Name]; block == nil {
			return nil, true
		}
		node = node.Children[block.Name]
	}
	return block, true
}

// KindOfKeys returns how a block tells its instances apart.
func KindOfKeys(block *config.Block) KeyKind {
	switch {
	case block.Count != nil:
		return IntKey
	case block.ForEach != nil:
		return StringKey
	}
	return NoKey
}

// NodeAt returns the module at a path of calls under root, or nil.
func NodeAt(root *config.Node, path Address) *config.Node {
	for _, step := range path {
		if root = root.Children[strings.TrimPrefix(step.Name, "module.")]; root == nil {
			break
		}
	}
	return root
}

// Within reports whether an address lies in the module at a path, whatever the keys.
func (a Address) Within(path Address) bool {
	return len(a) >= len(path) && slices.EqualFunc(a[:len(path)], path, func(x, y Step) bool { return x.Name == y.Name })
}

// Apply returns where the move takes an address, or nil if it does not select it.
func (m Move) Apply(a Address) Address {
	depth, length := len(m.Module), len(m.From)
	if len(a) < depth+length || a[depth+length-1].Name != m.From.Last().Name || !a.Within(m.Module) {
		return nil
	}
	selected := a[depth : depth+length]
	if !slices.Equal(selected[:length-1], m.From[:length-1]) {
		return nil
	}
	to := m.To
	if m.IsWhole() {
		to = to.WithKey(selected.Last().Key)
	} else if selected.Last().Key != m.From.Last().Key {
		return nil
	}
	return slices.Concat(a[:depth], to, a[depth+length:])
}

// Names reports whether either end of the move is the block at a, or one of its instances.
func (m Move) Names(a Address) bool {
	if !a.Within(m.Module) {
		return false
	}
	rest := a[len(m.Module):]
	return slices.ContainsFunc([]Address{m.From, m.To}, func(end Address) bool {
		return len(end) == len(rest) && end.Last().Name == rest.Last().Name && slices.Equal(end[:len(end)-1], rest[:len(rest)-1])
	})
}
