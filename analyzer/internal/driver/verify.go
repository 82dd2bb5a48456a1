package driver

import (
	"context"
	"slices"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/config"
	"tfsteady/analyzer/internal/fix"
	"tfsteady/analyzer/internal/layout"
	"tfsteady/analyzer/internal/plan"
	"tfsteady/analyzer/internal/rules"
	"tfsteady/analyzer/internal/tree"
)

const (
	// fixSteps bounds the evaluation that all the fixes of an analysis take together.
	fixSteps = 20_000_000
	// stepsPerByte is what parsing an edited file again counts for, and stepsPerBlock setting up a root.
	stepsPerByte, stepsPerBlock = 4, 20
)

// verifier analyses edited trees again.
type verifier struct {
	ctx     context.Context
	job     *Job
	benches []*bench
	// usersOf has the roots that load each file that was asked for.
	usersOf map[string][]*bench
	spent   int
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
	v := &verifier{ctx: ctx, job: job, usersOf: map[string][]*bench{}}
	for _, reviewed := range reviews {
		v.benches = append(v.benches, &bench{review: reviewed, verifier: v})
	}
	return v
}

func (v *verifier) isSpent() bool { return v.spent > fixSteps || v.ctx.Err() != nil }

func (v *verifier) benchOf(reviewed *review) *bench {
	return v.benches[slices.IndexFunc(v.benches, func(b *bench) bool { return b.review == reviewed })]
}

func (b *bench) isApplied() bool {
	job := b.verifier.job
	return job.Base != nil || job.State != nil && job.stateRoot == b.target.Head.Dir
}

func (b *bench) root() fix.Root {
	if v := b.verifier; b.pass == nil {
		b.pass = v.job.newPass(v.ctx, b.target, v.job.Head)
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
		problems := b.verify(o, edited)
		if v.isSpent() || slices.ContainsFunc(problems, func(p problem) bool { return p.uncovered == nil }) {
			return append(problems, v.limitProblem()...)
		}
		uncovered = append(uncovered, problems...)
	}
	return uncovered
}

func (v *verifier) limitProblem() []problem {
	if v.isSpent() {
		return []problem{{}}
	}
	return nil
}

// trial is one root with a patch applied.
type trial struct {
	offer
	bench         *bench
	before, after *rules.Pass
	// reach is nil where the patch may reach any block.
	reach map[blockPlace]bool
}

func (b *bench) verify(o offer, edited *tree.Tree) (problems []problem) {
	v, target := b.verifier, b.target
	head, _ := target.Head.Reload(edited) // what no longer parses shows as a missing module
	if head == nil || countMissing(head) != countMissing(target.Head) || len(head.Environments) < len(target.Head.Environments) {
		return []problem{{}}
	}
	head.Environments, target.Head = target.Head.Environments, head
	t := &trial{offer: o, bench: b}
	stop := guard(target, func() {
		t.before, t.after = b.root().Pass, v.job.newPass(v.ctx, target, edited)
		v.spent -= t.before.Budget.Spent()
		problems = t.run()
	})
	if t.after != nil {
		v.spent += t.before.Budget.Spent() + t.after.Budget.Spent() + stepsPerBlock*len(head.Node.Module.Blocks)
	}
	if stop != nil {
		return []problem{{}}
	}
	return problems
}

func countMissing(root *layout.Root) (n int) {
	for _, node := range root.Node.Nodes() {
		n += len(node.Missing)
	}
	return n
}

func (t *trial) run() []problem {
	alone := map[string]bool{}
	for _, node := range t.before.Head.Node.Nodes() {
		alone[node.Module.Prefix+node.Module.Dir] = t.before.JudgedAlone(node.Module)
	}
	t.after.JudgedAlone = func(module *config.Module) bool { return alone[module.Prefix+module.Dir] }
	if !t.patch.Has(fix.Moves | fix.Rekeys) {
		t.reach = reachOf(t.patch, t.before)
	}
	if !t.mends(func(r *rules.Result) bool { return r.Error != nil && r.Error.UpTo != nil }) {
		t.after.Focus(t.reaches)
	}
	if problems := t.findingProblems(); len(problems) > 0 {
		return problems
	}
	return append(t.fateProblems(), t.valueProblems()...)
}

func (t *trial) reaches(block *plan.Block) bool {
	return t.reach == nil || t.reach[placeOfBlock(block)]
}

// mends reports whether the patch is for any result of some kind.
func (o offer) mends(isKind func(*rules.Result) bool) bool {
	return slices.ContainsFunc(o.groups, func(g *group) bool {
		return slices.ContainsFunc(g.members, func(m member) bool { return isKind(m.Result) })
	})
}

// findingProblems wants the patch's faults gone, and no failure or warning that is new or worse.
func (t *trial) findingProblems() []problem {
	results := t.after.Run(func(rule string) bool {
		switch {
		case !t.bench.verifier.job.Settings.Enabled(rule), rule == finding.PlanContract:
			return false
		case rule == finding.PositionalKeys:
			return t.mends(func(r *rules.Result) bool {
				return r.Rule == rule || r.Rule == finding.UnknownKeys || r.Rule == finding.InvalidKeys
			})
		}
		return true
	})
	var problems []problem
	for _, result := range results {
		p := problem{block: placeOf(result), stays: t.groupOf(result)}
		if p.stays == nil && (result.Level == finding.Notice && !t.keysByPosition(result) || t.stood(result) || t.isUnreachedError(result)) {
			continue
		}
		if p.stays == nil && result.Rule == finding.AddressChange && !t.patch.Has(fix.Moves) {
			p.uncovered = &fix.Evidence{Result: result, In: fix.Root{Pass: t.after, Applied: t.bench.isApplied()}}
		}
		problems = append(problems, p)
	}
	for _, skip := range t.after.Skips {
		if !slices.ContainsFunc(t.bench.skips, func(old finding.Skip) bool { return old.Reason == skip.Reason }) {
			problems = append(problems, problem{})
		}
	}
	return problems
}

// keysByPosition reports whether a patch trades an error for keys that will shift.
func (t *trial) keysByPosition(result *rules.Result) bool {
	if result.Rule != finding.PositionalKeys || t.patch.Has(fix.KeepsPosition) {
		return false
	}
	old := t.before.Head.Node.Nodes()
	return slices.ContainsFunc(old, func(node *config.Node) bool {
		block := node.Module.ByAddress[result.Block.Config.Address]
		return block != nil && placeIn(node.Module, block) == placeOf(result) && block.Repetition() != nil && t.patch.Touches(block.Repetition().Range)
	})
}

func (t *trial) isUnreachedError(result *rules.Result) bool {
	return result.Error != nil && !t.reaches(result.Block)
}

// groupOf returns the fault that the patch was to mend, if a result is still that one.
func (t *trial) groupOf(result *rules.Result) *group {
	for _, g := range t.groups {
		for _, m := range g.members {
			if m.review == t.bench.review && m.Identity == result.Identity && m.Address == result.Address && !t.hasTwinOutside(m) {
				return g
			}
		}
	}
	return nil
}

// hasTwinOutside reports whether the same mistake stands again in the same argument, where this patch leaves it.
func (t *trial) hasTwinOutside(m member) bool {
	return !fix.IsChurn(m.Rule) && t.patch.Touches(m.At) && slices.ContainsFunc(t.bench.results, func(other *rules.Result) bool {
		return other.Identity == m.Identity && other.Address == m.Address && other.At != m.At && !t.patch.Touches(other.At)
	})
}

// stood reports whether the root had a result before, hidden or not, and no milder.
func (t *trial) stood(result *rules.Result) bool {
	return slices.ContainsFunc(t.bench.results, func(old *rules.Result) bool {
		isRespelled := t.patch.Has(fix.Rekeys) && old.Error != nil && result.Error != nil && t.patch.Touches(old.At)
		return old.Address == result.Address && old.Level.AtLeast(result.Level) && (old.Identity == result.Identity || isRespelled)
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
