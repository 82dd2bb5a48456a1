package movecheck

import (
	"slices"

	"tfsteady/analyzer/internal/model/address"
)

// endpoint is one end of a moved block, from the root on.
type endpoint struct {
	move int
	at   address.Address
	// open is how many of the first steps stand for every instance of their call.
	open            int
	isWhole, isFrom bool
}

// meets reports whether two ends with the same names agree in the keys of their first steps.
func (e endpoint) meets(other endpoint, steps int) bool {
	for i := max(e.open, other.open); i < steps; i++ {
		if e.at[i].Key != other.at[i].Key {
			return false
		}
	}
	return true
}

// holds reports whether an end is a block or module instance with another end inside it.
func (e endpoint) holds(inner endpoint) bool {
	steps := len(e.at)
	if e.isWhole {
		return (len(inner.at) > steps || !inner.isWhole) && e.meets(inner, steps-1)
	}
	return len(inner.at) > steps && e.meets(inner, steps)
}

// order says which moves Terraform makes before which: a move before one that
// starts where it ends, a move inside a block or module before the move that takes
// that away, and after the move that brings it. Two that do both form a cycle.
type order struct {
	moves []address.Move
	// ends has the ends by their names, and sameKey by their last key too.
	ends    map[string][]endpoint
	sameKey map[place][]endpoint
	next    [][]int
}

type place struct {
	name    string
	key     address.Key
	isWhole bool
}

func placeOf(end endpoint) place { return place{end.at.Static(), end.at.Last().Key, end.isWhole} }

func orderOf(moves []address.Move) *order {
	o := &order{moves: moves, ends: map[string][]endpoint{}, sameKey: map[place][]endpoint{}, next: make([][]int, len(moves))}
	var all []endpoint
	for i, move := range moves {
		for side, at := range []address.Address{move.From, move.To} {
			end := endpoint{move: i, at: slices.Concat(move.Module, at), open: len(move.Module), isWhole: move.IsWhole(), isFrom: side == 0}
			place := placeOf(end)
			all, o.ends[place.name], o.sameKey[place] = append(all, end), append(o.ends[place.name], end), append(o.sameKey[place], end)
		}
	}
	for _, end := range all {
		o.link(end)
	}
	return o
}

func (o *order) link(end endpoint) {
	for _, other := range o.sameKey[placeOf(end)] {
		if !end.isFrom && other.isFrom && end.meets(other, len(end.at)) {
			o.add(end.move, other.move)
		}
	}
	for length := 1; length <= len(end.at); length++ {
		name := end.at[:length].Static()
		outers := o.ends[name]
		if length > end.open {
			outers = slices.Concat(o.sameKey[place{name: name, isWhole: true}], o.sameKey[place{name: name, key: end.at[length-1].Key}])
		}
		for _, outer := range outers {
			switch {
			case !outer.holds(end):
			case !outer.isFrom:
				o.add(outer.move, end.move)
			case end.open <= outer.open || !onlyRekeys(o.moves[outer.move]):
				o.add(end.move, outer.move)
			}
		}
	}
}

// onlyRekeys reports whether a move gives a module instance another key. The module's own moves come after it.
func onlyRekeys(move address.Move) bool {
	return move.From.Last().IsModule() && move.From.Static() == move.To.Static()
}

func (o *order) add(first, then int) {
	if first != then {
		o.next[first] = append(o.next[first], then)
	}
}

// cycle returns the moves of one cycle, or nil.
func (o *order) cycle() []int {
	var path []int
	onPath, done := make([]bool, len(o.moves)), make([]bool, len(o.moves))
	var visit func(int) []int
	visit = func(i int) []int {
		if onPath[i] {
			return path[slices.Index(path, i):]
		} else if done[i] {
			return nil
		}
		onPath[i], done[i], path = true, true, append(path, i)
		for _, next := range o.next[i] {
			if found := visit(next); found != nil {
				return found
			}
		}
		onPath[i], path = false, path[:len(path)-1]
		return nil
	}
	for i := range o.moves {
		if found := visit(i); found != nil {
			return found
		}
	}
	return nil
}

// firstInCycle returns the rejection of moves that Terraform cannot put in an order, or nil.
func firstInCycle(moves []address.Move) *Rejection {
	cycle := orderOf(moves).cycle()
	if cycle == nil {
		return nil
	}
	outer, inner := moves[cycle[0]], moves[cycle[1]]
	if isOutside(inner, outer) {
		outer, inner = inner, outer
	}
	rejection := reject(outer, "The moved blocks from "+outer.From.String()+" lead back to it",
		"Cyclic dependency in move statements", "Delete the moved block that undoes another, or go through a new name.")
	if from := inner.Start(); len(cycle) == 2 && isOutside(outer, inner) && len(inner.Module) == len(outer.Module) {
		if moved := outer.Apply(from); moved != nil && inner.End().Within(outer.End()) {
			rejection.Problem = "One moved block takes all of " + outer.From.String() + " to " + outer.To.String() + ", and another takes " + inner.From.String() + " there by itself"
			rejection.Remedy = "Start the second where the first ends, with from = " + moved[len(inner.Module):].String() + ", and any others like it too."
			if slices.Equal(moved[len(inner.Module):], inner.To) {
				rejection.Remedy = "Delete the second, as the first does its work."
			}
		}
	}
	rejection.Other, rejection.OtherNote = inner.Block.Header, "this moved block is in the cycle too"
	return &rejection
}

// isOutside reports whether one move names something larger than another does.
func isOutside(a, b address.Move) bool {
	depth, other := len(a.Module)+len(a.From), len(b.Module)+len(b.From)
	return depth < other || depth == other && a.IsWhole() && !b.IsWhole()
}
