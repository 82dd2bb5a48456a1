package verify

import (
	"slices"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/analysis/rootplan"
	"tfsteady/analyzer/internal/analysis/rules"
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
	// own has the root's results that the patch is to mend, by their block.
	own map[blockPlace][]target
	// reach has the blocks that the patch is to mend, and all that it can make a difference to.
	reach map[blockPlace]bool
}

// target is a result that a patch is to mend.
type target struct {
	*rules.Result
	of *Finding
}

// verify returns what is wrong with an offer in the root.
func (b *Baseline) verify(o offer) (problems []problem) {
	v, change := b.verifier, b.Target
	t := &trial{offer: o, baseline: b, own: map[blockPlace][]target{}}
	for _, g := range o.findings {
		for _, m := range g.Members {
			if m.In == b {
				t.own[placeOf(m.Result)] = append(t.own[placeOf(m.Result)], target{m.Result, g})
			}
		}
	}
	if t.isOnlyExample() {
		return nil
	} else if v.isSpent() {
		return []problem{{}}
	}
	edited := v.with(o.patch)
	if edited == nil {
		return []problem{{}}
	}
	head, _ := change.Head.Reload(edited.files) // what no longer parses shows as a missing module
	if head == nil || countMissing(head) != countMissing(change.Head) || len(head.Environments) < len(change.Head.Environments) ||
		addsUndeclared(change.Head.Node, head.Node) {
		return []problem{{}}
	}
	head.Environments, head.Workspaces, change.Head = change.Head.Environments, change.Head.Workspaces, head
	stop := v.note(v.Steps.Phase(b.Budget, func() {
		b.Budget.Spend(stepsPerBlock * len(head.Node.Module.Blocks))
		t.reach = placesIn(edited.edits.Reach(b.Target.Head, head, head.Environments[0]), head)
		for place := range t.own {
			t.reach[place] = true
		}
		t.before, t.after = b.root().Pass, v.NewPass(change, edited.files, b.Budget, t.focus())
		problems = t.run()
	}))
	if stop != nil {
		b.Pass = nil // it may have been stopped half-way
		return []problem{{}}
	}
	return problems
}

// isOnlyExample reports whether the root is an example in which nothing fails that
// the patch mends. Such a patch changes nothing in a plan that works, and the
// root that the example shows is searched with every input.
func (t *trial) isOnlyExample() bool {
	b := t.baseline
	isElsewhere := func(r *rules.Result) bool {
		return r.Error == nil || r.FixKind != rules.GuardInstance && r.FixKind != rules.MatchKey
	}
	return b.Target.Head.Example && !b.Applied && len(t.own) == 0 && !t.mends(isElsewhere) &&
		!slices.ContainsFunc(b.Target.Head.Node.Nodes(), func(node *config.Node) bool {
			return !b.verifier.standalone[node.Module] && slices.ContainsFunc(t.patch.Files(), func(file string) bool { return node.Module.Sources[file] != nil })
		})
}

func countMissing(root *layout.Root) (n int) {
	for _, node := range root.Node.Nodes() {
		n += len(node.Missing)
	}
	return n
}

func (t *trial) run() []problem {
	// The search for inputs costs the most, so it comes last.
	if problems := t.valueProblems(); len(problems) > 0 {
		return problems
	}
	t.after = t.after.Searched()
	if problems := t.findingProblems(); len(problems) > 0 {
		return problems
	}
	return t.actionProblems()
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
	known := slices.DeleteFunc(slices.Clone(t.baseline.resultsAt[place]), func(old *rules.Result) bool {
		return old.Error == nil || old.Level == finding.Notice || old.Error.Text() != site.Text()
	})
	if slices.ContainsFunc(t.findings, func(g *Finding) bool { return placeOf(g.Members[0].Result) == place }) {
		return len(known) == 0 || slices.ContainsFunc(known, t.mendsTheLikeOf)
	}
	return len(known) == 0 && !slices.ContainsFunc(t.baseline.Skips, func(skip finding.Skip) bool { return skip.File == at.Filename && skip.Line == at.Start.Line })
}

func (t *trial) mendsTheLikeOf(old *rules.Result) bool {
	return t.mends(func(r *rules.Result) bool { return r.Identity == old.Identity })
}

func (t *trial) reaches(block *plan.Block) bool {
	return t.reach[placeOfBlock(block)]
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
		return !t.after.IsAdvice(rule) || rule.Fix == rules.KeyBeforeShift && editsKeys
	})
	var problems []problem
	for _, result := range results {
		p := problem{block: placeOf(result), stays: t.findingOf(result)}
		if p.stays == nil && (result.Level == finding.Notice && result.Shown == finding.Notice && !t.keysByPosition(result) || t.existedBefore(result) || t.isUnreachedError(result)) {
			continue
		}
		if p.stays == nil && result.FixKind == rules.AddMoves && !t.patch.Has(fix.Moves) {
			p.uncovered = &fix.Evidence{Result: result, In: fix.Root{Pass: t.after, Applied: t.baseline.Applied}}
		}
		problems = append(problems, p)
	}
	return slices.Concat(problems, t.searchProblems(), t.widenedWarnings())
}

// widenedWarnings blames a patch that takes instances from a block which a warning that stays is about. More inputs could then fail there.
func (t *trial) widenedWarnings() (problems []problem) {
	if !t.patch.Has(fix.Resizes) {
		return nil
	}
	isResized := func(step plan.Vertex) bool {
		keys := step.Block.Config.Repetition()
		return keys != nil && t.own[placeOfBlock(step.Block)] != nil && t.patch.Touches(keys.Range)
	}
	for _, old := range t.baseline.Results {
		if old.Error == nil || old.Level != finding.Warning || old.Error.Source() == nil || t.own[placeOf(old)] != nil {
			continue
		}
		keys := plan.VertexOf(old.Error.Source(), plan.KeysPart)
		for _, step := range append(slices.Collect(keys.Before()), keys) {
			if isResized(step) {
				problems = append(problems, problem{block: placeOfBlock(step.Block)})
			}
		}
	}
	return problems
}

// searchProblems are the searches that are given up only with the patch, so that a finding may be missing.
func (t *trial) searchProblems() (problems []problem) {
	known := map[string]int{}
	for _, skip := range t.baseline.Skips {
		known[skip.Reason]++
	}
	for _, skip := range t.after.Skips {
		if known[skip.Reason]--; known[skip.Reason] >= 0 {
			continue
		}
		var p problem // with few steps left, it is the fault of all the searches before it
		if block := t.after.TooHard[skip]; block != nil {
			p = problem{block: placeOfBlock(block), isTooHard: true}
		}
		problems = append(problems, p)
	}
	if t.after.SkippedSearches {
		problems = append(problems, problem{})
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
	for _, m := range t.own[placeOf(result)] {
		if m.Identity == result.Identity && m.Address == result.Address && !t.hasTwinOutside(m.Result) {
			return m.of
		}
	}
	return nil
}

// hasTwinOutside reports whether the same mistake stands again in the same argument, where this patch leaves it.
func (t *trial) hasTwinOutside(m *rules.Result) bool {
	return isError(m) && t.patch.Touches(m.At) && slices.ContainsFunc(t.baseline.resultsAt[placeOf(m)], func(other *rules.Result) bool {
		return other.Identity == m.Identity && other.Address == m.Address && other.At != m.At && !t.patch.Touches(other.At)
	})
}

// existedBefore reports whether the root had a result before, hidden or not, and no milder.
func (t *trial) existedBefore(result *rules.Result) bool {
	return slices.ContainsFunc(t.baseline.resultsAt[placeOf(result)], func(old *rules.Result) bool {
		isRespelled := t.patch.Has(fix.Rekeys) && old.Error != nil && result.Error != nil && t.patch.Touches(old.At)
		if isRespelled && old.Hidden && old.Level == finding.Failure {
			return false // nobody has seen it yet, so it would seem to come from the patch
		}
		return old.Address == result.Address && old.Level.AtLeast(result.Level) && (old.Identity == result.Identity || isRespelled)
	})
}
