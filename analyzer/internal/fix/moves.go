package fix

import (
	"cmp"
	"slices"
	"strings"

	"tfsteady/analyzer/internal/analysis/rootplan"
	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/config"
)

// mostMoves bounds the moved blocks in one fix, which somebody has to review.
const mostMoves = 1000

const (
	errEnvironmentsDiffer Refusal = "No fix is offered, as environments or callers need different moves and a moved block holds for all of them."
	errUnseenCallers      Refusal = "No fix is offered, as callers in other repositories would each need moved blocks for their own items."
)

// relocation is where an object must go. One with no target must not be moved.
type relocation struct {
	in       Root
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
	node := address.NodeAt(r.in.Head.Node, r.from[:depth])
	for ; depth > 0 && (node == nil || node.Remote); node = address.NodeAt(r.in.Head.Node, r.from[:depth]) {
		depth--
	}
	s := statement{module: node.Module, from: r.from[depth:]}
	if r.to != nil {
		s.to, s.anchor = r.to[depth:], node.Module.ByAddress[r.to[depth].Name]
	}
	return s
}

// holdsForAnyCaller reports whether the inputs of the module at a depth have no say in the keys that a move names below it.
func (r relocation) holdsForAnyCaller(depth int) bool {
	isFixed := func(root *config.Node, at address.Address) bool {
		for i := depth; i < len(at); i++ {
			node := address.NodeAt(root, at[:i])
			if at[i].Key.Kind == address.NoKey || node == nil {
				continue
			}
			if block := node.Module.ByAddress[at[i].Name]; block != nil && !r.in.hasFixedKeys(node, block) {
				return false
			}
		}
		return true
	}
	to := r.to
	if r.from.Last().Key.Kind == address.NoKey && to.Last().Key == address.Index(0) {
		to = to.WithKey(address.Key{}) // Terraform itself takes a single instance for the first
	}
	return (r.in.Base == nil || isFixed(r.in.Base.Node, r.from)) && isFixed(r.in.Head.Node, to)
}

// savesEveryCaller reports whether a statement does for callers that we cannot see what it does for this one.
// One in an example saves nobody, as that is never applied.
func (r relocation) savesEveryCaller(s statement, users Users) bool {
	depth := len(r.from) - len(s.from)
	if s.anchor == nil || !users.hasUnseenCallers(s.anchor) {
		return true
	}
	return (depth > 0 || !r.in.Head.Example) && r.holdsForAnyCaller(depth)
}

// namesWorkspace reports whether a statement has a key that holds a workspace's name.
// It would send the objects of any other workspace to a key that they do not have.
func (r relocation) namesWorkspace(s statement) bool {
	if len(r.in.Head.Workspaces) == 0 || s.to == nil || slices.Equal(s.from, s.to) {
		return false
	}
	return slices.ContainsFunc(r.in.Scenarios(), func(scenario *rootplan.Scenario) bool {
		name := strings.ToLower(cmp.Or(scenario.Describe().Workspace, "default"))
		return slices.ContainsFunc(slices.Concat(s.from, s.to), func(step address.Step) bool { return strings.Contains(strings.ToLower(step.Key.Text), name) })
	})
}

// placements returns the ways to write the moves, the nearest to their blocks first.
// A module that serves callers with different needs leaves the moves to them. Its error is a Refusal.
func placements(relocations []relocation, users Users) ([][]Change, error) {
	deepest := 0
	for _, r := range relocations {
		deepest = max(deepest, r.shared())
	}
	var ways [][]Change
	refusal := errEnvironmentsDiffer
	for up := range deepest + 1 {
		if slices.ContainsFunc(relocations, func(r relocation) bool { return !r.savesEveryCaller(r.placed(up), users) }) {
			refusal = errUnseenCallers
		} else if slices.ContainsFunc(relocations, func(r relocation) bool { return r.namesWorkspace(r.placed(up)) }) {
			refusal = errEnvironmentsDiffer
		} else if statements, agree := statementsFor(relocations, up); agree {
			ways = append(ways, written(statements))
		}
	}
	if len(ways) == 0 {
		return nil, refusal
	}
	return slices.CompactFunc(ways, slices.Equal), nil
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
