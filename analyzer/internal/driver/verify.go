package driver

import (
	"context"
	"slices"

	"tfsteady/analyzer/internal/analysis/rules"
	"tfsteady/analyzer/internal/fix"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
	"tfsteady/analyzer/internal/repo/layout"
)

const (
	// changeSteps bounds the work that all the fixes of one change take together. A whole
	// tree may have any number of old faults, and gets treeSteps and stepsPerRoot.
	changeSteps, treeSteps, stepsPerRoot = 5_000_000, 400_000, 5_000
	// stepsPerByte is what parsing an edited file again counts for, and stepsPerBlock setting up a root.
	stepsPerByte, stepsPerBlock = 1, 10
)

// verifier analyses edited trees again.
type verifier struct {
	ctx     context.Context
	job     *Job
	benches []*bench
	// usersOf has the roots that load each file that was asked for.
	usersOf      map[string][]*bench
	spent, limit int
}

// bench is a root as it is before any fix.
type bench struct {
	*review
	verifier *verifier
	pass     *rules.Pass
}

// blockPlace names a declaration in any revision of the tree.
type blockPlace struct{ dir, address string }

// problem is a reason not to offer a patch.
type problem struct {
	// block is zero where no one block has the problem.
	block blockPlace
	// stays is a fault that the patch was to mend. uncovered is an address change that it brings.
	stays     *group
	uncovered *fix.Evidence
}

func newVerifier(ctx context.Context, job *Job, reviews []*review) *verifier {
	v := &verifier{ctx: ctx, job: job, usersOf: map[string][]*bench{}, limit: changeSteps}
	if job.Base == nil && job.State == nil {
		v.limit = treeSteps + stepsPerRoot*len(reviews)
	}
	for _, reviewed := range reviews {
		v.benches = append(v.benches, &bench{review: reviewed, verifier: v})
	}
	return v
}

func (v *verifier) isSpent() bool { return v.spent > v.limit || v.ctx.Err() != nil }

func (v *verifier) benchOf(reviewed *review) *bench {
	return v.benches[slices.IndexFunc(v.benches, func(b *bench) bool { return b.review == reviewed })]
}

func (b *bench) isApplied() bool {
	job := b.verifier.job
	return job.Base != nil || job.State != nil && job.stateRoot == b.target.Head.Dir
}

func (b *bench) root() fix.Root {
	if v := b.verifier; b.pass == nil {
		b.pass = v.job.newPass(v.ctx, b.target, v.job.Head, nil)
	}
	return fix.Root{Pass: b.pass, Applied: b.isApplied()}
}

// users returns every root that loads a file, also one that the change does not reach.
func (v *verifier) users(file string) []*bench {
	if known, found := v.usersOf[file]; found {
		return known
	}
	if job := v.job; job.Base != nil && job.State == nil && !slices.Contains(job.Changed, file) {
		targets, _ := layout.Affected(job.Base, job.Head, []string{file}, job.Loader, job.Settings, job.Layout) // what cannot be read has no plan to spoil
		for _, target := range targets {
			if !slices.ContainsFunc(v.benches, func(b *bench) bool { return b.target.Head.Dir == target.Head.Dir }) {
				v.benches = append(v.benches, &bench{review: &review{target: target}, verifier: v})
			}
		}
	}
	v.usersOf[file] = slices.DeleteFunc(slices.Clone(v.benches), func(b *bench) bool {
		return !slices.ContainsFunc(b.target.Head.Node.Nodes(), func(node *config.Node) bool { return node.Module.Sources[file] != nil })
	})
	return v.usersOf[file]
}

func (v *verifier) benchesOf(patch fix.Patch) []*bench {
	var all []*bench
	for _, file := range patch.Files() {
		for _, b := range v.users(file) {
			if !slices.Contains(all, b) {
				all = append(all, b)
			}
		}
	}
	return all
}

func (v *verifier) shareRoot(a, b fix.Patch) bool {
	others := v.benchesOf(b)
	return slices.ContainsFunc(v.benchesOf(a), func(one *bench) bool { return slices.Contains(others, one) })
}

// verify returns what is wrong with an offer, in the first root where anything is.
func (v *verifier) verify(o offer) []problem {
	files, applies := o.patch.Apply(v.job.Head)
	if !applies || v.isSpent() {
		return []problem{{}}
	}
	for _, content := range files {
		v.spent += stepsPerByte * len(content)
	}
	benches, edited := v.benchesOf(o.patch), v.job.Head.With(files)
	for _, g := range o.groups {
		for _, m := range g.members {
			if !slices.Contains(benches, v.benchOf(m.review)) {
				return []problem{{stays: g, block: placeOf(m.Result)}}
			}
		}
	}
	var uncovered []problem
	for _, b := range benches {
		if b.isOnlyExample(o) {
			continue
		} else if v.isSpent() {
			return []problem{{}}
		}
		problems := b.verify(o, edited)
		if slices.ContainsFunc(problems, func(p problem) bool { return p.uncovered == nil }) {
			return problems
		}
		uncovered = append(uncovered, problems...)
	}
	return uncovered
}

// isOnlyExample reports whether a root is an example in which nothing fails that
// the patch mends. Such a patch changes nothing in a plan that works, and the
// root that the example shows is searched with every input.
func (b *bench) isOnlyExample(o offer) bool {
	isHere := func(g *group) bool {
		return slices.ContainsFunc(g.members, func(m member) bool { return m.review == b.review })
	}
	isElsewhere := func(r *rules.Result) bool {
		return r.Error == nil || r.FixKind != rules.GuardInstance && r.FixKind != rules.MatchKey
	}
	return b.target.Head.Example && !b.isApplied() && !slices.ContainsFunc(o.groups, isHere) && !o.mends(isElsewhere) &&
		!slices.ContainsFunc(b.target.Head.Node.Nodes(), func(node *config.Node) bool {
			return !b.verifier.job.standalone[node.Module] && slices.ContainsFunc(o.patch.Files(), func(file string) bool { return node.Module.Sources[file] != nil })
		})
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
