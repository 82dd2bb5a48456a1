package verify

import (
	"slices"

	"tfsteady/analyzer/internal/analysis/rules"
	"tfsteady/analyzer/internal/fix"
	"tfsteady/analyzer/internal/model/config"
)

// fixErrors mends the errors about references and keys.
func (f *fixer) fixErrors() {
	moves := slices.DeleteFunc(slices.Clone(f.proved), func(t *task) bool { return t.patch.Effects != fix.Moves })
	var tasks []*task
	var drafts [][]fix.Patch
	users := f.draftUsers()
	for _, g := range f.findings {
		if first := g.Members[0]; isError(first.Result) && first.FixKind != rules.NoFix {
			var patches []fix.Patch
			f.guard(func() { patches = fix.ForError(first.In.root(), first.Result, users) })
			tasks, drafts = append(tasks, f.newTask([]*Finding{g}, patches)), append(drafts, patches)
		}
	}
	f.settle(tasks)
	for i, t := range tasks {
		if g := t.findings[0]; !g.isMended {
			f.tryAfterMoves(g, drafts[i], moves)
		}
	}
}

// extendWithMoves offers the one patch of some tasks with moved blocks, where all
// that is wrong with it is that the keys which it mends are new addresses for what exists.
func (f *fixer) extendWithMoves(batch []*task) bool {
	o, _ := joined(batch) // they share one patch
	problems := f.verify(o)
	if !areUncovered(problems) {
		return false
	}
	evidence := make([]fix.Evidence, len(problems))
	for i, p := range problems {
		evidence[i] = *p.uncovered
	}
	moves, _ := f.addressPatches(evidence) // a refusal leaves no patches
	for _, next := range moves {
		if patch, fits := o.patch.Then(next); fits && len(f.verify(offer{patch, o.findings})) == 0 {
			for _, t := range batch {
				t.isOver = true
			}
			f.acceptAlone(&task{}, offer{patch, o.findings})
			return true
		}
	}
	return false
}

// tryAfterMoves is for a reference whose fix holds only once what it reads has been moved.
func (f *fixer) tryAfterMoves(g *Finding, patches []fix.Patch, moves []*task) {
	for _, t := range moves {
		if _, isInRoot := t.passed[g.Members[0].In]; !isInRoot || len(patches) == 0 || !t.leadsTo(g) {
			continue
		}
		for _, patch := range patches {
			joint, fits := joined([]*task{t, {offer: offer{patch, []*Finding{g}}}})
			if fits && len(f.verify(joint)) == 0 {
				f.proved = slices.DeleteFunc(f.proved, func(other *task) bool { return other == t })
				f.acceptAlone(t, joint)
				return
			}
		}
	}
}

// leadsTo reports whether a block that a task moves objects to can make a difference to a finding's.
func (t *task) leadsTo(g *Finding) bool {
	first := g.Members[0]
	return reachFrom(first.In.Target.Head, func(module *config.Module, block *config.Block) bool {
		return slices.ContainsFunc(t.findings, func(moved *Finding) bool { return placeOf(moved.Members[0].Result) == placeIn(module, block) })
	})[placeOf(first.Result)]
}
