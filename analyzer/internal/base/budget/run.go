package budget

import (
	"cmp"
	"math"
)

const (
	// RootSteps bounds the evaluation of one root, over all its environments and phases.
	RootSteps = 60_000_000

	// moduleSteps bounds the work on a module that its callers share. Past it, each does that work itself.
	moduleSteps = 300_000
	// keptSteps bounds the plans that wait in memory for their root's search.
	keptSteps = 3_000_000
	// changeSteps bounds the proofs of the fixes of one change. A whole tree may
	// have any number of old mistakes, and gets treeSteps and stepsPerRoot.
	changeSteps, treeSteps, stepsPerRoot = 5_000_000, 400_000, 5_000
)

// Run divides the steps of one analysis. The shares are fixed beforehand, so
// that no root's result depends on which other roots came first.
type Run struct {
	// Edited counts those of the Roots that are no examples, and whose code or inputs the change edits.
	Roots, Edited int
	// WholeTree is set where there is no base or state.
	WholeTree bool
	// AllFixes leaves the proofs of fixes bounded only by the budget of each root.
	AllFixes bool
}

// SearchPhase returns where the optional work on a root is stopped, given what its
// own plans took. That work also plans the root with open inputs, and on older versions.
func (r Run) SearchPhase(planned int) int { return 16*Searches(r.Roots) + 4*planned + 2_500_000 }

// Keeps reports whether plans that took so many steps may wait for their search. Others are made again.
func (r Run) Keeps(planned int) bool {
	return r.Roots == 1 || planned <= keptSteps/cmp.Or(r.Edited, r.Roots)
}

// Fixes returns the steps that the proofs of all fixes may take.
func (r Run) Fixes() *Pool {
	switch {
	case r.AllFixes:
		return &Pool{left: math.MaxInt}
	case r.WholeTree:
		return &Pool{left: treeSteps + stepsPerRoot*r.Roots}
	}
	return &Pool{left: changeSteps}
}

// Pool is steps that the work on several roots draws on. It is for one goroutine.
type Pool struct{ left int }

// Spend uses steps for work that belongs to no one root.
func (p *Pool) Spend(steps int) { p.left -= steps }

// IsSpent reports whether no steps are left.
func (p *Pool) IsSpent() bool { return p.left <= 0 }

// Phase is [Budget.Phase] with the steps that are left, which count against the root too.
func (p *Pool) Phase(root *Budget, work func()) *Stop {
	before := root.spent
	defer func() { p.left -= root.spent - before }()
	return root.Phase(p.left, work)
}
