// Package verify finds the fixes of an analysis. It offers a drafted patch only
// once each root that loads an edited file has been analysed again, and is no
// worse for it. The patches in one root are tried together, so that a proof
// costs about one more plan of each root, however many findings it has.
package verify

import (
	"context"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/analysis/rootplan"
	"tfsteady/analyzer/internal/analysis/rules"
	"tfsteady/analyzer/internal/base/budget"
	"tfsteady/analyzer/internal/base/tree"
	"tfsteady/analyzer/internal/repo/layout"
)

// Job is the analysis whose findings are to be mended.
type Job struct {
	Head *tree.Tree
	// Roots are those that were reviewed.
	Roots []*Baseline
	// Others returns the roots that an edit to a file would reach, but for those that are known.
	Others func(file string, isKnown func(dir string) bool) []*Baseline
	// NewPass plans a root of Head, or of an edited copy.
	NewPass func(layout.Change, *tree.Tree, *budget.Budget, *rootplan.Focus) *rules.Pass
	// Steps bounds the work that all the proofs take together.
	Steps *budget.Pool
	// Progress learns how many findings have been dealt with.
	Progress func(done int)
}

// Baseline is a root as it is before any fix.
type Baseline struct {
	Target layout.Change
	// Applied is set where a base or a state says what exists.
	Applied bool
	Results []*rules.Result
	Skips   []finding.Skip
	// Budget is the root's own. Pass is made if it is nil and needed.
	Budget *budget.Budget
	Pass   *rules.Pass

	verifier *verifier
	// tasks are those that have had a patch for a file of the root.
	tasks []*task
	// resultsAt has Results by their block.
	resultsAt map[blockPlace][]*rules.Result
}

// Finding is one mistake, with the result that each root has for it.
type Finding struct {
	finding.Finding
	// Members are by level, worst first. The first speaks for all.
	Members []Member
	// Untried is set where the steps ran out before its patches were proved or refused.
	Untried bool

	isMended bool
}

// Member is a result in its root.
type Member struct {
	*rules.Result
	In *Baseline
}

// Mend sets the Fix of each finding that has one which holds, or else adds to its Remedy why there is none.
// It returns a bug of ours if one cost any fix.
func (j Job) Mend(ctx context.Context, findings []*Finding) *budget.Stop {
	f := &fixer{verifier: newVerifier(ctx, j), findings: findings}
	f.guard(func() {
		f.fixAddresses(rules.AddMoves, rules.KeyByItem)
		f.fixErrors()
		f.fixAddresses(rules.KeyBeforeShift)
		f.publish()
	})
	return f.bug
}
