package verify

import (
	"slices"
	"strconv"
	"strings"

	"tfsteady/analyzer/internal/analysis/rules"
	"tfsteady/analyzer/internal/fix"
)

// fixer finds the fixes of one analysis. It is for one goroutine, so that its limit always falls at the same place.
type fixer struct {
	*verifier
	findings []*Finding
	// offers are those that hold alone, the most pressing first.
	offers []*offer
	// trials counts the analyses that have proved offers.
	trials int
}

// offer is a patch and the faults that it mends.
type offer struct {
	patch    fix.Patch
	findings []*Finding
	// trial is the same for offers that were proved together.
	trial int
}

// task is the search for the fix of one error.
type task struct {
	finding *Finding
	// patches are the candidates that are left.
	patches []fix.Patch
}

func (f *fixer) isMended(g *Finding) bool {
	return slices.ContainsFunc(f.offers, func(o *offer) bool { return slices.Contains(o.findings, g) })
}

// fixErrors tries together the errors whose fixes reach the same roots.
func (f *fixer) fixErrors() {
	var order []string
	var all []task
	batches := map[string][]*task{}
	for _, g := range f.findings {
		if g.Members[0].FixKind.ChangesAddresses() || g.Members[0].FixKind == rules.NoFix || f.isMended(g) {
			continue
		}
		t := &task{finding: g, patches: f.candidates(g)}
		if len(t.patches) == 0 {
			continue
		}
		name := f.batchName(t)
		if batches[name] == nil {
			order = append(order, name)
		}
		batches[name], all = append(batches[name], t), append(all, *t)
	}
	for _, name := range order {
		f.settle(batches[name])
	}
	for _, t := range all {
		if !f.isMended(t.finding) {
			f.tryAfterMoves(t)
		}
	}
}

func (f *fixer) candidates(g *Finding) (patches []fix.Patch) {
	first := g.Members[0]
	f.guard(func() { patches = fix.ForError(first.In.root(), first.Result) })
	return slices.DeleteFunc(patches, func(patch fix.Patch) bool {
		_, applies := patch.Apply(f.Head)
		return !applies
	})
}

func (f *fixer) batchName(t *task) string {
	names := []string{strconv.FormatBool(t.finding.Members[0].Misuse != nil)}
	for _, b := range f.rootsOf(t.patches[0]) {
		names = append(names, b.Target.Head.Dir)
	}
	return strings.Join(names, "\x00")
}

// settle tries the next candidate of every task in one analysis. A task that is
// to blame for a problem goes on to its next, and where none is, each half is tried apart.
func (f *fixer) settle(tasks []*task) {
	for len(tasks) > 0 && !f.isSpent() {
		joint, batch := firstThatFit(tasks)
		problems := f.verify(joint)
		blamed := f.blame(batch, problems)
		switch {
		case len(problems) == 0:
			f.accept(batch)
		case len(distinct(batch)) == 1:
			if blamed = batch; f.extendWithMoves(joint, problems) {
				blamed = nil
			} else if mended := f.mendedOf(batch, problems); len(mended) > 0 {
				f.accept(mended)
				blamed = slices.DeleteFunc(slices.Clone(batch), func(t *task) bool { return slices.Contains(mended, t) })
				tasks = slices.DeleteFunc(tasks, func(t *task) bool { return slices.Contains(mended, t) })
			}
		case len(blamed) == 0:
			f.settle(slices.Clone(batch[:len(batch)/2]))
			f.settle(slices.Clone(batch[len(batch)/2:]))
		}
		for _, t := range blamed {
			t.patches = t.patches[1:]
		}
		tasks = slices.DeleteFunc(tasks, func(t *task) bool { return len(t.patches) == 0 || len(blamed) == 0 && slices.Contains(batch, t) })
	}
}

// mendedOf returns the tasks that one patch does mend, where all that is wrong is that others stay.
func (f *fixer) mendedOf(batch []*task, problems []problem) []*task {
	if slices.ContainsFunc(problems, func(p problem) bool { return p.stays == nil }) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(batch), func(t *task) bool {
		return slices.ContainsFunc(problems, func(p problem) bool { return p.stays == t.finding })
	})
}

func (f *fixer) accept(batch []*task) {
	f.trials++
	for _, t := range batch {
		f.offers = append(f.offers, &offer{patch: t.patches[0], findings: []*Finding{t.finding}, trial: f.trials})
	}
}

// firstThatFit returns the tasks whose candidates edit other bytes than those before them.
func firstThatFit(tasks []*task) (joint offer, batch []*task) {
	var patches []fix.Patch
	for _, t := range tasks {
		if patch, fits := fix.Join(append(patches, t.patches[0])...); fits {
			patches, batch = append(patches, t.patches[0]), append(batch, t)
			joint.patch, joint.findings = patch, append(joint.findings, t.finding)
		}
	}
	return joint, batch
}

func distinct(tasks []*task) (patches []fix.Patch) {
	for _, t := range tasks {
		if !slices.ContainsFunc(patches, func(p fix.Patch) bool { return slices.Equal(p.Changes, t.patches[0].Changes) }) {
			patches = append(patches, t.patches[0])
		}
	}
	return patches
}

// blame returns the tasks whose error stays, and those that alone edit or reach a block with a new problem.
func (f *fixer) blame(batch []*task, problems []problem) []*task {
	var blamed []*task
	reached := map[*task]map[blockPlace]bool{}
	reaches := func(t *task, place blockPlace) bool {
		if reached[t] == nil {
			reached[t] = reachOf(t.patches[0], t.finding.Members[0].In.root().Pass)
		}
		return reached[t][place]
	}
	for _, p := range problems {
		suspects := slices.DeleteFunc(slices.Clone(batch), func(t *task) bool {
			return p.stays != nil && p.stays != t.finding || p.block != placeOf(t.finding.Members[0].Result)
		})
		if len(suspects) == 0 && p.stays == nil {
			suspects = slices.DeleteFunc(slices.Clone(batch), func(t *task) bool { return !reaches(t, p.block) })
		}
		if p.uncovered == nil && len(distinct(suspects)) == 1 {
			blamed = append(blamed, slices.DeleteFunc(suspects, func(t *task) bool { return slices.Contains(blamed, t) })...)
		}
	}
	return blamed
}
