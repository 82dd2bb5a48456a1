// Package verify finds the fixes of an analysis. It offers a drafted patch only
// once the edited tree has been analysed again, and is no worse for it.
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
	// Others returns more roots that an edit to a file would reach. It may repeat those that are known.
	Others func(file string) []*Baseline
	// NewPass plans a root of Head, or of an edited copy.
	NewPass func(layout.Change, *tree.Tree, *budget.Budget, *rootplan.Focus) *rules.Pass
	Enabled func(rule string) bool
	// Steps bounds the work that all the proofs take together.
	Steps int
}

// Baseline is a root as it is before any fix.
type Baseline struct {
	Target layout.Change
	// Applied is set where a base or a state says what exists.
	Applied bool
	Results []*rules.Result
	Skips   []finding.Skip

	verifier *verifier
	pass     *rules.Pass
}

// Finding is one mistake, with the result that each root has for it.
type Finding struct {
	finding.Finding
	// Members are by level, worst first. The first speaks for all.
	Members []Member
}

// Member is a result in its root.
type Member struct {
	*rules.Result
	In *Baseline
}

// Mend sets the Fix of each finding that has one which holds, or else adds to its Remedy why there is none.
// It passes each finding to settled once, and returns a bug of ours if one cost any fix.
func (j Job) Mend(ctx context.Context, findings []*Finding, settled func([]*Finding)) *budget.Stop {
	f := &fixer{verifier: newVerifier(ctx, j), findings: findings}
	f.guard(func() {
		f.fixAddresses()
		f.fixErrors()
		f.publish()
		settled(findings)
	})
	return f.bug
}
