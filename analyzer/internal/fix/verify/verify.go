package verify

import (
	"context"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"tfsteady/analyzer/internal/analysis/edits"
	"tfsteady/analyzer/internal/analysis/rules"
	"tfsteady/analyzer/internal/base/budget"
	"tfsteady/analyzer/internal/base/tree"
	"tfsteady/analyzer/internal/fix"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
)

// stepsPerByte is what parsing an edited file again counts for, and stepsPerBlock setting up a root.
const stepsPerByte, stepsPerBlock = 1, 10

// verifier analyses edited trees again.
type verifier struct {
	Job
	ctx context.Context
	// standalone has the modules that a root other than an example uses.
	standalone map[*config.Module]bool
	// usersOf has the known roots that load each file. It has them all for the files in asked.
	usersOf      map[string][]*Baseline
	known, asked map[string]bool
	// extents has the top-level blocks of those files.
	extents map[string][]hcl.Range
	// latest is kept, as the next root often needs the same patch.
	latest *patched
	// bug is the first panic that was no limit.
	bug *budget.Stop
}

// patched is head with a patch made, and what that edits.
type patched struct {
	patch fix.Patch
	files *tree.Tree
	edits *edits.Set
}

// blockPlace names a declaration in any revision of the tree.
type blockPlace struct{ dir, address string }

// offer is a patch and the findings that it mends.
type offer struct {
	patch    fix.Patch
	findings []*Finding
}

// problem is a reason not to offer a patch.
type problem struct {
	// block is zero where no one block has the problem.
	block blockPlace
	// stays is a finding that the patch was to mend. uncovered is an address change that it brings.
	stays     *Finding
	uncovered *fix.Evidence
	// isTooHard is set where a search in the block cannot be finished, which any patch that reaches it may cause.
	isTooHard bool
}

func newVerifier(ctx context.Context, job Job) *verifier {
	v := &verifier{
		Job: job, ctx: ctx, standalone: map[*config.Module]bool{},
		usersOf: map[string][]*Baseline{}, known: map[string]bool{}, asked: map[string]bool{}, extents: map[string][]hcl.Range{},
	}
	for _, b := range job.Roots {
		v.add(b)
	}
	return v
}

func (v *verifier) add(b *Baseline) {
	b.verifier, b.resultsAt, v.known[b.Target.Head.Dir] = v, map[blockPlace][]*rules.Result{}, true
	for _, result := range b.Results {
		b.resultsAt[placeOf(result)] = append(b.resultsAt[placeOf(result)], result)
	}
	for _, node := range b.Target.Head.Node.Nodes() {
		v.standalone[node.Module] = v.standalone[node.Module] || !b.Target.Head.Example
		for file, extents := range node.Module.Extents {
			v.extents[file] = extents
			if users := v.usersOf[file]; len(users) == 0 || users[len(users)-1] != b {
				v.usersOf[file] = append(users, b)
			}
		}
	}
}

// guard is [budget.Guard] for work whose end costs only a fix.
func (v *verifier) guard(work func()) *budget.Stop { return v.note(budget.Guard(work)) }

func (v *verifier) note(stop *budget.Stop) *budget.Stop {
	if stop != nil && stop.Internal && v.bug == nil {
		v.bug = stop
	}
	return stop
}

func (v *verifier) isSpent() bool { return v.Steps.IsSpent() || v.ctx.Err() != nil }

func (b *Baseline) root() fix.Root {
	if v := b.verifier; b.Pass == nil {
		b.Pass = v.NewPass(b.Target, v.Head, b.Budget, nil)
	}
	return fix.Root{Pass: b.Pass, Applied: b.Applied}
}

// users returns every root that loads a file, also one that the change does not reach.
func (v *verifier) users(file string) []*Baseline {
	if !v.asked[file] {
		v.asked[file] = true
		for _, other := range v.Others(file, func(dir string) bool { return v.known[dir] }) {
			v.add(other)
		}
	}
	return v.usersOf[file]
}

// draftUsers is users in the form that drafts take.
func (v *verifier) draftUsers() fix.Users {
	roots := map[string][]fix.Root{}
	return func(file string) []fix.Root {
		for _, b := range v.users(file)[len(roots[file]):] {
			roots[file] = append(roots[file], b.root())
		}
		return roots[file]
	}
}

func (v *verifier) rootsOf(patch fix.Patch) (all []*Baseline) {
	seen := map[*Baseline]bool{}
	for _, file := range patch.Files() {
		for _, b := range v.users(file) {
			if !seen[b] {
				seen[b], all = true, append(all, b)
			}
		}
	}
	return all
}

// verify returns what is wrong with an offer, in the first root where more is than a missing move.
func (v *verifier) verify(o offer) (uncovered []problem) {
	if !v.reachesAll(o) {
		return []problem{{}}
	}
	for _, b := range v.rootsOf(o.patch) {
		problems := b.verify(o)
		if !areUncovered(problems) {
			return problems
		}
		uncovered = append(uncovered, problems...)
	}
	return uncovered
}

func areUncovered(problems []problem) bool {
	return !slices.ContainsFunc(problems, func(p problem) bool { return p.uncovered == nil })
}

// reachesAll reports whether a patch edits a file of each root that has one of its findings.
func (v *verifier) reachesAll(o offer) bool {
	reached := map[*Baseline]bool{}
	for _, b := range v.rootsOf(o.patch) {
		reached[b] = true
	}
	return !slices.ContainsFunc(o.findings, func(g *Finding) bool {
		return slices.ContainsFunc(g.Members, func(m Member) bool { return !reached[m.In] })
	})
}

// with returns head with a patch made, or nil if it does not apply.
func (v *verifier) with(patch fix.Patch) *patched {
	if v.latest != nil && slices.Equal(patch.Changes, v.latest.patch.Changes) {
		return v.latest
	}
	files, applies := patch.Apply(v.Head)
	if !applies {
		return nil
	}
	for _, content := range files {
		v.Steps.Spend(stepsPerByte * len(content))
	}
	edited := v.Head.With(files)
	v.latest = &patched{patch, edited, edits.New(v.Head, edited, patch.Files())}
	return v.latest
}

func placeOf(result *rules.Result) blockPlace {
	switch {
	case result.Misuse != nil:
		return placeIn(result.Misuse.Node.Module, result.Misuse.User)
	case result.Block != nil:
		return placeOfBlock(result.Block)
	}
	return blockPlace{}
}

func placeOfBlock(block *plan.Block) blockPlace {
	return placeIn(block.Module.Node.Module, block.Config)
}

func placeIn(module *config.Module, block *config.Block) blockPlace {
	return blockPlace{dir: module.Prefix + module.Dir, address: block.Address}
}
