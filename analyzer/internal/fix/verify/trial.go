package verify

import (
	"slices"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/analysis/rootplan"
	"tfsteady/analyzer/internal/analysis/rules"
	"tfsteady/analyzer/internal/base/budget"
	"tfsteady/analyzer/internal/base/tree"
	"tfsteady/analyzer/internal/fix"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
	"tfsteady/analyzer/internal/repo/layout"
)

// trial is one root with a patch applied.
type trial struct {
	offer
	baseline      *Baseline
	before, after *rules.Pass
	// reach is nil where the patch may reach any block.
	reach map[blockPlace]bool
}

func (b *Baseline) verify(o offer, edited *tree.Tree) (problems []problem) {
	v, target := b.verifier, b.Target
	head, _ := target.Head.Reload(edited) // what no longer parses shows as a missing module
	if head == nil || countMissing(head) != countMissing(target.Head) || len(head.Environments) < len(target.Head.Environments) {
		return []problem{{}}
	}
	head.Environments, head.Workspaces, target.Head = target.Head.Environments, target.Head.Workspaces, head
	t := &trial{offer: o, baseline: b}
	stop := v.guard(func() {
		t.before, t.after = b.root().Pass, v.NewPass(target, edited, budget.New(v.ctx, v.Steps-v.spent), t.focus())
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
	if !t.patch.Has(fix.Moves | fix.Rekeys) {
		t.reach = reachOf(t.patch, t.before)
	}
	// The search for inputs costs the most, so it comes last.
	if problems := t.valueProblems(); len(problems) > 0 {
		return problems
	}
	t.after.Search()
	if problems := t.findingProblems(); len(problems) > 0 {
		return problems
	}
	return t.fateProblems()
}

func (t *trial) focus() *rootplan.Focus {
	if t.mends(func(r *rules.Result) bool { return r.Error != nil && r.Error.UpTo != nil }) {
		return nil
	}
	return &rootplan.Focus{Blocks: t.reaches, Sites: t.isWorthSearching}
}

// isWorthSearching passes over a fault that is known already and was not to be mended, and a search that was given up.
func (t *trial) isWorthSearching(site rootplan.Site) bool {
	place, at := placeOfBlock(site.Block), site.Fault.Expr.Range()
	if t.mends(func(r *rules.Result) bool { return placeOf(r) == place }) {
		return true
	}
	isKnown := slices.ContainsFunc(t.baseline.Results, func(old *rules.Result) bool {
		return old.Error != nil && old.Level != finding.Notice && placeOf(old) == place && old.Error.Text() == site.Text()
	})
	return !isKnown && !slices.ContainsFunc(t.baseline.Skips, func(skip finding.Skip) bool { return skip.File == at.Filename && skip.Line == at.Start.Line })
}

func (t *trial) reaches(block *plan.Block) bool {
	return t.reach == nil || t.reach[placeOfBlock(block)]
}

// mends reports whether the patch is for any result of some kind.
func (o offer) mends(isKind func(*rules.Result) bool) bool {
	return slices.ContainsFunc(o.findings, func(g *Finding) bool {
		return slices.ContainsFunc(g.Members, func(m Member) bool { return isKind(m.Result) })
	})
}

// findingProblems wants the patch's faults gone, and no failure or warning that is new or worse.
func (t *trial) findingProblems() []problem {
	editsKeys := t.mends(func(r *rules.Result) bool {
		return r.FixKind == rules.KeyBeforeShift || r.FixKind == rules.StaticKeys || r.FixKind == rules.ConvertKeys
	})
	results := t.after.Run(func(rule rules.Rule) bool {
		return t.baseline.verifier.Enabled(rule.ID) && (rule.Level != finding.Notice || rule.Fix == rules.KeyBeforeShift && editsKeys)
	})
	var problems []problem
	for _, result := range results {
		p := problem{block: placeOf(result), stays: t.findingOf(result)}
		if p.stays == nil && (result.Level == finding.Notice && !t.keysByPosition(result) || t.existedBefore(result) || t.isUnreachedError(result)) {
			continue
		}
		if p.stays == nil && result.FixKind == rules.AddMoves && !t.patch.Has(fix.Moves) {
			p.uncovered = &fix.Evidence{Result: result, In: fix.Root{Pass: t.after, Applied: t.baseline.Applied}}
		}
		problems = append(problems, p)
	}
	for _, skip := range t.after.Skips {
		if !slices.ContainsFunc(t.baseline.Skips, func(old finding.Skip) bool { return old.Reason == skip.Reason }) {
			problems = append(problems, problem{})
		}
	}
	return problems
}

// keysByPosition reports whether a patch trades an error for keys that will shift.
func (t *trial) keysByPosition(result *rules.Result) bool {
	if result.FixKind != rules.KeyBeforeShift || t.patch.Has(fix.KeepsPosition) {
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

// findingOf returns the fault that the patch was to mend, if a result is still that one.
func (t *trial) findingOf(result *rules.Result) *Finding {
	for _, g := range t.findings {
		for _, m := range g.Members {
			if m.In == t.baseline && m.Identity == result.Identity && m.Address == result.Address && !t.hasTwinOutside(m) {
				return g
			}
		}
	}
	return nil
}

// hasTwinOutside reports whether the same mistake stands again in the same argument, where this patch leaves it.
func (t *trial) hasTwinOutside(m Member) bool {
	return !m.FixKind.ChangesAddresses() && t.patch.Touches(m.At) && slices.ContainsFunc(t.baseline.Results, func(other *rules.Result) bool {
		return other.Identity == m.Identity && other.Address == m.Address && other.At != m.At && !t.patch.Touches(other.At)
	})
}

// existedBefore reports whether the root had a result before, hidden or not, and no milder.
func (t *trial) existedBefore(result *rules.Result) bool {
	return slices.ContainsFunc(t.baseline.Results, func(old *rules.Result) bool {
		isRespelled := t.patch.Has(fix.Rekeys) && old.Error != nil && result.Error != nil && t.patch.Touches(old.At)
		return old.Address == result.Address && old.Level.AtLeast(result.Level) && (old.Identity == result.Identity || isRespelled)
	})
}
