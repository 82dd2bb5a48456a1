package verify

import (
	"context"
	"slices"

	"tfsteady/analyzer/internal/analysis/rules"
	"tfsteady/analyzer/internal/base/budget"
	"tfsteady/analyzer/internal/fix"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
)

const (
	// stepsPerByte is what parsing an edited file again counts for, and stepsPerBlock setting up a root.
	stepsPerByte, stepsPerBlock = 1, 10
)

// verifier analyses edited trees again.
type verifier struct {
	Job
	ctx context.Context
	// standalone has the modules that a root other than an example uses.
	standalone map[*config.Module]bool
	// usersOf has the roots that load each file that was asked for.
	usersOf map[string][]*Baseline
	// bug is the first panic that was no limit.
	bug   *budget.Stop
	spent int
}

// blockPlace names a declaration in any revision of the tree.
type blockPlace struct{ dir, address string }

// problem is a reason not to offer a patch.
type problem struct {
	// block is zero where no one block has the problem.
	block blockPlace
	// stays is a fault that the patch was to mend. uncovered is an address change that it brings.
	stays     *Finding
	uncovered *fix.Evidence
}

func newVerifier(ctx context.Context, job Job) *verifier {
	v := &verifier{Job: job, ctx: ctx, usersOf: map[string][]*Baseline{}, standalone: map[*config.Module]bool{}}
	for _, b := range job.Roots {
		b.verifier = v
		for _, node := range b.Target.Head.Node.Nodes() {
			v.standalone[node.Module] = v.standalone[node.Module] || !b.Target.Head.Example
		}
	}
	return v
}

// guard is [budget.Guard] for work whose end costs only a fix.
func (v *verifier) guard(work func()) *budget.Stop {
	stop := budget.Guard(work)
	if stop != nil && stop.Internal && v.bug == nil {
		v.bug = stop
	}
	return stop
}

func (v *verifier) isSpent() bool { return v.spent > v.Steps || v.ctx.Err() != nil }

func (b *Baseline) root() fix.Root {
	if v := b.verifier; b.pass == nil {
		b.pass = v.NewPass(b.Target, v.Head, budget.New(v.ctx, budget.RootSteps), nil)
	}
	return fix.Root{Pass: b.pass, Applied: b.Applied}
}

// users returns every root that loads a file, also one that the change does not reach.
func (v *verifier) users(file string) []*Baseline {
	if known, found := v.usersOf[file]; found {
		return known
	}
	for _, other := range v.Others(file) {
		if !slices.ContainsFunc(v.Roots, func(b *Baseline) bool { return b.Target.Head.Dir == other.Target.Head.Dir }) {
			other.verifier, v.Roots = v, append(v.Roots, other)
		}
	}
	v.usersOf[file] = slices.DeleteFunc(slices.Clone(v.Roots), func(b *Baseline) bool {
		return !slices.ContainsFunc(b.Target.Head.Node.Nodes(), func(node *config.Node) bool { return node.Module.Sources[file] != nil })
	})
	return v.usersOf[file]
}

func (v *verifier) rootsOf(patch fix.Patch) []*Baseline {
	var all []*Baseline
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
	others := v.rootsOf(b)
	return slices.ContainsFunc(v.rootsOf(a), func(one *Baseline) bool { return slices.Contains(others, one) })
}

// verify returns what is wrong with an offer, in the first root where anything is.
func (v *verifier) verify(o offer) []problem {
	files, applies := o.patch.Apply(v.Head)
	if !applies || v.isSpent() {
		return []problem{{}}
	}
	for _, content := range files {
		v.spent += stepsPerByte * len(content)
	}
	roots, edited := v.rootsOf(o.patch), v.Head.With(files)
	for _, g := range o.findings {
		for _, m := range g.Members {
			if !slices.Contains(roots, m.In) {
				return []problem{{stays: g, block: placeOf(m.Result)}}
			}
		}
	}
	var uncovered []problem
	for _, b := range roots {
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
func (b *Baseline) isOnlyExample(o offer) bool {
	isHere := func(g *Finding) bool {
		return slices.ContainsFunc(g.Members, func(m Member) bool { return m.In == b })
	}
	isElsewhere := func(r *rules.Result) bool {
		return r.Error == nil || r.FixKind != rules.GuardInstance && r.FixKind != rules.MatchKey
	}
	return b.Target.Head.Example && !b.Applied && !slices.ContainsFunc(o.findings, isHere) && !o.mends(isElsewhere) &&
		!slices.ContainsFunc(b.Target.Head.Node.Nodes(), func(node *config.Node) bool {
			return !b.verifier.standalone[node.Module] && slices.ContainsFunc(o.patch.Files(), func(file string) bool { return node.Module.Sources[file] != nil })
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
