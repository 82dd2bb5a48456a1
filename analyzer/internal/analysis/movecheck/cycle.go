package movecheck

import (
	"slices"

	"tfsteady/analyzer/internal/model/address"
)

// firstInCycle returns the rejection of a move whose target leads back to its source.
func firstInCycle(moves []address.Move) *Rejection {
	// A move follows one that leads to its source, or to the whole block of its source.
	bySource, byBlock := map[string][]int{}, map[string][]int{}
	for i, move := range moves {
		from := slices.Concat(move.Module, move.From)
		bySource[from.String()] = append(bySource[from.String()], i)
		block := from.WithKey(address.Key{}).String()
		byBlock[block] = append(byBlock[block], i)
	}
	onPath, done := make([]bool, len(moves)), make([]bool, len(moves))
	var visit func(int) int
	visit = func(i int) int {
		if onPath[i] {
			return i
		} else if done[i] {
			return -1
		}
		onPath[i], done[i] = true, true
		defer func() { onPath[i] = false }()
		followers := bySource
		if moves[i].IsWhole() {
			followers = byBlock
		}
		for _, next := range followers[slices.Concat(moves[i].Module, moves[i].To).String()] {
			if next == i {
				continue
			}
			if start := visit(next); start >= 0 {
				return start
			}
		}
		return -1
	}
	for i := range moves {
		if start := visit(i); start >= 0 {
			return new(reject(moves[start], "The moved blocks from "+moves[start].From.String()+" lead back to it",
				"Cyclic dependency in move statements", "Delete the moved block that undoes another, or go through a new name."))
		}
	}
	return nil
}
