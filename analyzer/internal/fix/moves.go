package fix

import (
	"slices"
	"strings"

	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/config"
)

// mostMoves bounds the moved blocks in one fix, which somebody has to review.
const mostMoves = 1000

const errEnvironmentsDiffer Refusal = "No fix is offered, as environments or callers need different moves and a moved block holds for all of them."

// relocation is where an object must go. One with no target must not be moved.
type relocation struct {
	root     *config.Node
	from, to address.Address
}

// statement is a moved block that is still to be written, after an anchor in its module.
type statement struct {
	module   *config.Module
	anchor   *config.Block
	from, to address.Address
}

// shared returns how many module calls lead to both ends.
func (r relocation) shared() int {
	if r.to == nil {
		return len(r.from) - 1
	}
	n := 0
	for n < len(r.from)-1 && n < len(r.to)-1 && r.from[n] == r.to[n] {
		n++
	}
	return n
}

// placed returns the statement in the nearest module of our own that is so many calls above both ends.
func (r relocation) placed(up int) statement {
	depth := max(r.shared()-up, 0)
	node := address.NodeAt(r.root, r.from[:depth])
	for ; depth > 0 && (node == nil || node.Remote); node = address.NodeAt(r.root, r.from[:depth]) {
		depth--
	}
	s := statement{module: node.Module, from: r.from[depth:]}
	if r.to != nil {
		s.to, s.anchor = r.to[depth:], node.Module.ByAddress[r.to[depth].Name]
	}
	return s
}

// placements returns the ways to write the moves, the nearest to their blocks first.
// A module that serves callers with different needs leaves the moves to them.
func placements(relocations []relocation) [][]Change {
	deepest := 0
	for _, r := range relocations {
		deepest = max(deepest, r.shared())
	}
	var ways [][]Change
	for up := range deepest + 1 {
		if statements, agree := statementsFor(relocations, up); agree {
			ways = append(ways, written(statements))
		}
	}
	return slices.CompactFunc(ways, slices.Equal)
}

// statementsFor returns false where one address would have two targets, or two sources.
func statementsFor(relocations []relocation, up int) ([]statement, bool) {
	type end struct{ dir, address string }
	targets, sources := map[end]string{}, map[end]bool{}
	var statements []statement
	for _, r := range relocations {
		s := r.placed(up)
		from, to := end{s.module.Dir, s.from.String()}, end{s.module.Dir, s.to.String()}
		if target, found := targets[from]; found && target == to.address {
			continue
		} else if found || sources[to] || s.to != nil && s.anchor == nil {
			return nil, false
		}
		if targets[from] = to.address; s.to != nil && from != to {
			sources[to], statements = true, append(statements, s)
		}
	}
	return statements, true
}

// written returns one insertion for each anchor.
func written(statements []statement) []Change {
	var changes []Change
	for len(statements) > 0 {
		first := statements[0]
		isHere := func(s statement) bool { return s.anchor == first.anchor }
		here := slices.DeleteFunc(slices.Clone(statements), func(s statement) bool { return !isHere(s) })
		slices.SortFunc(here, func(a, b statement) int { return address.Compare(a.from, b.from) })
		blocks := make([]string, len(here))
		for i, s := range here {
			blocks[i] = "\nmoved {\n  from = " + s.from.String() + "\n  to   = " + s.to.String() + "\n}"
		}
		changes = append(changes, source{first.module}.belowLine(first.anchor.Range, strings.Join(blocks, "\n")))
		statements = slices.DeleteFunc(statements, isHere)
	}
	return changes
}
