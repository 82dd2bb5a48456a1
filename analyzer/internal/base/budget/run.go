package budget

import "math"

const (
	// RootSteps bounds the evaluation of one root, over all its environments and phases.
	RootSteps = 60_000_000

	// The searches for inputs in all roots share allSearchSteps, within these bounds for each.
	allSearchSteps, leastSearchSteps, mostSearchSteps = 30_000_000, 300_000, 10_000_000
	// keptSteps bounds the plans that wait in memory for their root's search.
	keptSteps = 3_000_000
	// changeSteps bounds the proofs of the fixes of one change. A whole tree may
	// have any number of old mistakes, and gets treeSteps and stepsPerRoot.
	changeSteps, treeSteps, stepsPerRoot = 5_000_000, 400_000, 5_000
)

// Run divides the steps of one analysis. The shares are fixed beforehand, so
// that no root's result depends on which other roots came first.
type Run struct {
	Roots int
	// WholeTree is set where there is no base or state.
	WholeTree bool
	// AllFixes leaves the proofs of fixes bounded only by the budget of each root.
	AllFixes bool
}

// Searches returns the steps after which a root starts no further search for inputs.
func (r Run) Searches() int {
	return min(max(allSearchSteps/max(r.Roots, 1), leastSearchSteps), mostSearchSteps)
}

// SearchPhase returns where the optional work on a root is stopped, given what its
// own plans took. That work also plans the root with open inputs, and on older versions.
func (r Run) SearchPhase(planned int) int { return 2*r.Searches() + 4*planned + 2_000_000 }

// Keeps reports whether plans that took so many steps may wait for their search. Others are made again.
func (r Run) Keeps(planned int) bool { return r.Roots == 1 || planned <= keptSteps/r.Roots }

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
