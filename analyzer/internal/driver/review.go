package driver

import (
	"context"
	"fmt"

	"github.com/hashicorp/hcl/v2"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/analysis/rootplan"
	"tfsteady/analyzer/internal/analysis/rules"
	"tfsteady/analyzer/internal/base/budget"
	"tfsteady/analyzer/internal/base/tree"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
	"tfsteady/analyzer/internal/repo/layout"
)

const (
	// mostCalls bounds the paths of module calls in one root, which nesting can multiply.
	mostCalls = 50_000
)

// review is what one root shows.
type review struct {
	target layout.Change
	// unaffected is set where the change turns out not to reach the root.
	unaffected bool
	results    []*rules.Result
	skips      []finding.Skip
	plans      []finding.Plan
	coverage   finding.Coverage
}

func (r *review) addTo(report *finding.Report) {
	if r.unaffected {
		return
	}
	report.Plans = append(report.Plans, r.plans...)
	total := &report.Coverage
	total.Roots++
	total.Blocks += r.coverage.Blocks
	total.Decided += r.coverage.Decided
	total.Undecided = append(total.Undecided, r.coverage.Undecided...)
}

// review analyses one root of a tree. A limit gives a Blocking skip, and only an ended context an error.
func (j *Job) review(ctx context.Context, target layout.Change, head *tree.Tree) (*review, error) {
	r := &review{target: target}
	stop := guard(target, func() {
		pass := j.newPass(target, head, budget.New(ctx, budget.RootSteps), nil)
		if r.unaffected = target.MayRead && !readsChange(pass); r.unaffected {
			return
		}
		if !j.ListInstances {
			pass.Search()
			r.results = pass.Run(func(rule rules.Rule) bool { return j.Settings.Enabled(rule.ID) })
		}
		r.plans, r.coverage = j.plans(pass), coverage(pass)
		r.skips = append(pass.Skips, missingModules(pass.Survey)...)
	})
	if stop != nil {
		if stop.File == "" || rootplan.IsRemote(hcl.Range{Filename: stop.File}) || !head.Exists(stop.File) {
			stop.File, stop.Line = target.Head.Dir, 0
		}
		*r = review{target: target, skips: []finding.Skip{{
			File: stop.File, Line: stop.Line, Blocking: true, Reason: fmt.Sprintf("%s was not analysed: %v", rootplan.RootName(target.Head.Dir), stop.Err),
		}}}
	}
	return r, ctx.Err()
}

// guard runs work on a root, and returns the limit that stopped it, if one did.
func guard(target layout.Change, work func()) *budget.Stop {
	for _, root := range []*layout.Root{target.Head, target.Base} {
		if root != nil && countCalls(root.Node, map[*config.Node]int{}) > mostCalls {
			return &budget.Stop{Err: fmt.Errorf("past the limit of %d module calls in one root", mostCalls)}
		}
	}
	return budget.Guard(work)
}

func countCalls(node *config.Node, counted map[*config.Node]int) int {
	total, found := counted[node]
	if !found {
		for _, child := range node.Children {
			total = min(total+1+countCalls(child, counted), mostCalls+1)
		}
		counted[node] = total
	}
	return total
}

func (j *Job) newPass(target layout.Change, head *tree.Tree, steps *budget.Budget, focus *rootplan.Focus) *rules.Pass {
	subject := rootplan.Subject{
		Head: target.Head, Base: target.Base, BaseUnreadable: target.BaseBroken,
		HeadTree: head, BaseTree: j.Base, Changed: j.Changed, Focus: focus,
		SearchSteps: j.shares.Searches(),
		Schemas:     j.Schemas, Index: &j.index, Budget: steps,
	}
	if j.State != nil && target.Head.Dir == j.stateRoot {
		subject.State, subject.Variables = storedObjects(j.State), storedVariables(j.State)
	}
	return rules.NewPass(rootplan.New(subject))
}

// readsChange reports whether a root reads a changed file.
func readsChange(pass *rules.Pass) (reads bool) {
	for _, scenario := range pass.Scenarios() {
		scenario.Fresh.Top.Walk(true, func(block *plan.Block) { reads = reads || pass.ReadsChange(block) })
	}
	return reads
}
