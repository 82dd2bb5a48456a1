package verify

import (
	"slices"

	"tfsteady/analyzer/internal/analysis/rules"
	"tfsteady/analyzer/internal/fix"
)

// fixer finds the fixes of one analysis. It is for one goroutine, so that its limit always falls at the same place.
type fixer struct {
	*verifier
	findings []*Finding
	// proved are the tasks whose offer holds alone, the most pressing first.
	proved []*task
	// trials counts the analyses that have passed, and done the findings that were dealt with.
	trials, done int
}

// task is the search for one fix. Its offer has the candidate whose turn it is.
type task struct {
	offer
	// rest are the later candidates. The task is over once it is proved, or has none left.
	rest   []fix.Patch
	isOver bool
	// roots are those that load what the candidate edits. passed has, for each in
	// which it has held, the number of the trial. It has them all as keys.
	roots  []*Baseline
	passed map[*Baseline]int
	reach  map[*Baseline]map[blockPlace]bool
}

// kind is what patches must share to be tried together, as it decides what a trial lets pass.
type kind struct {
	effects           fix.Effect
	isError, isMisuse bool
}

func (t *task) kind() kind {
	first := t.findings[0].Members[0]
	if isError(first.Result) {
		return kind{effects: t.patch.Effects &^ fix.Resizes, isError: true, isMisuse: first.Misuse != nil}
	}
	return kind{effects: t.patch.Effects}
}

func (f *fixer) newTask(findings []*Finding, candidates []fix.Patch) *task {
	t := &task{offer: offer{findings: findings}, rest: candidates}
	f.advance(t)
	return t
}

// advance gives a task its next candidate that applies.
func (f *fixer) advance(t *task) {
	for len(t.rest) > 0 {
		t.patch, t.rest = t.rest[0], t.rest[1:]
		if t.patch.Applies(f.Head) && f.reachesAll(t.offer) {
			f.enrol(t)
			return
		}
	}
	t.isOver, t.roots, t.passed = true, nil, nil
}

// enrol makes a task known to the roots that its patch edits, as one that none has tried.
func (f *fixer) enrol(t *task) {
	t.roots, t.passed, t.reach = f.rootsOf(t.patch), map[*Baseline]int{}, map[*Baseline]map[blockPlace]bool{}
	for _, b := range t.roots {
		if t.passed[b] = 0; !slices.Contains(b.tasks, t) {
			b.tasks = append(b.tasks, t)
		}
	}
}

func (t *task) waitsFor(b *Baseline) bool {
	trial, isThere := t.passed[b]
	return !t.isOver && isThere && trial == 0
}

// settle proves the tasks in turn. Each trial takes along the later ones that
// wait for the same root, so that the first are done when the steps run out.
func (f *fixer) settle(tasks []*task) {
	for _, t := range tasks {
		for !t.isOver && !f.isSpent() {
			at := slices.IndexFunc(t.roots, t.waitsFor)
			if at < 0 {
				break
			}
			b := t.roots[at]
			others := slices.DeleteFunc(slices.Clone(b.tasks), func(other *task) bool { return other == t || !other.waitsFor(b) || other.kind() != t.kind() })
			f.try(b, keepWhile([]*task{t}, others, fit))
		}
		if !t.isOver && slices.ContainsFunc(t.roots, t.waitsFor) {
			t.isOver = true
			markUntried(t.findings)
		} else if !t.isOver {
			f.accept(t)
		}
		f.done += len(t.findings)
		f.Progress(f.done)
	}
}

func markUntried(findings []*Finding) {
	for _, g := range findings {
		g.Untried = true
	}
}

func (f *fixer) accept(t *task) {
	t.isOver, f.proved = true, append(f.proved, t)
	for _, g := range t.findings {
		g.isMended = true
	}
}

// acceptAlone is for an offer that was verified in all its roots, with no other.
func (f *fixer) acceptAlone(t *task, o offer) {
	t.offer = o
	f.enrol(t)
	f.trials++
	for _, b := range t.roots {
		t.passed[b] = f.trials
	}
	f.accept(t)
}

// try analyses a root with the candidates of some tasks. One that is to blame for
// a problem goes on to its next, and where none is, each half is tried apart.
func (f *fixer) try(b *Baseline, batch []*task) {
	joint, _ := joined(batch) // a batch is made of those that fit
	problems := b.verify(joint)
	if len(problems) == 0 {
		f.trials++
		for _, t := range batch {
			t.passed[b] = f.trials
		}
		return
	}
	if f.isSpent() {
		return
	}
	blamed := f.blame(b, batch, problems)
	switch {
	case len(blamed) > 0:
	case !shareOnePatch(batch):
		f.try(b, batch[:len(batch)/2])
		f.try(b, batch[len(batch)/2:])
	case !batch[0].kind().isError || !areUncovered(problems) || !f.extendWithMoves(batch):
		blamed = batch
	}
	for _, t := range blamed {
		f.advance(t)
	}
}

func shareOnePatch(tasks []*task) bool {
	return !slices.ContainsFunc(tasks, func(t *task) bool { return !slices.Equal(t.patch.Changes, tasks[0].patch.Changes) })
}

// blame returns the tasks whose finding stays, and those that alone edit or reach a block with a new problem.
func (f *fixer) blame(b *Baseline, batch []*task, problems []problem) (blamed []*task) {
	owner, owners := map[*Finding]*task{}, map[blockPlace][]*task{}
	for _, t := range batch {
		for _, g := range t.findings {
			place := placeOf(g.Members[0].Result)
			owner[g], owners[place] = t, append(owners[place], t)
		}
	}
	isBlamed := map[*task]bool{}
	for _, p := range problems {
		suspects := owners[p.block]
		if p.stays != nil {
			suspects = []*task{owner[p.stays]}
		} else if p.isTooHard || len(suspects) == 0 && p.block != (blockPlace{}) {
			suspects = slices.DeleteFunc(slices.Clone(batch), func(t *task) bool { return !t.reaches(b)[p.block] })
		}
		if p.uncovered == nil && shareOnePatch(suspects) {
			for _, t := range suspects {
				isBlamed[t] = true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(batch), func(t *task) bool { return !isBlamed[t] })
}

func (t *task) reaches(b *Baseline) map[blockPlace]bool {
	if t.reach[b] == nil {
		t.reach[b] = reachOf(t.patch, b.Target.Head)
	}
	return t.reach[b]
}

// joined returns the tasks' offers as one, or false if they edit the same bytes differently.
func joined(tasks []*task) (joint offer, fits bool) {
	patches := make([]fix.Patch, len(tasks))
	for i, t := range tasks {
		patches[i], joint.findings = t.patch, append(joint.findings, t.findings...)
	}
	joint.patch, fits = fix.Join(patches...)
	return joint, fits
}

func fit(tasks []*task) bool {
	_, fits := joined(tasks)
	return fits
}

// keepWhile adds to kept, in order, each of rest with which it still holds. It tries many at once.
func keepWhile(kept, rest []*task, holds func([]*task) bool) []*task {
	if all := slices.Concat(kept, rest); len(rest) == 0 || holds(all) {
		return all
	} else if len(rest) == 1 {
		return kept
	}
	return keepWhile(keepWhile(kept, rest[:len(rest)/2], holds), rest[len(rest)/2:], holds)
}

func isError(result *rules.Result) bool { return !result.FixKind.ChangesAddresses() }
