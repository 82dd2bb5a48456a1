package verify

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/fix"
)

// printed is the edits of some tasks that are one fix.
type printed struct {
	tasks []*task
	edits []finding.Edit
}

// publish gives the findings fixes that do not overlap, and that hold together as they do alone.
func (f *fixer) publish() {
	printer := &fix.Printer{Files: f.Head, Extents: func(file string) []hcl.Range { return f.extents[file] }}
	all := withoutCollisions(printer, f.holdingTogether())
	for _, p := range all {
		single := printer.AsOne(p.edits)
		if len(single) < len(p.edits) && !slices.ContainsFunc(all, func(other *printed) bool { return other != p && fix.Collide(single, other.edits) }) {
			p.edits = single
		}
		joint, _ := joined(p.tasks) // they did fit when they were printed
		proved := &finding.Fix{Summary: joint.patch.Summary, Edits: p.edits}
		for _, g := range joint.findings {
			g.Fix, g.Remedy, g.Untried = proved, "", false
		}
	}
}

// holdingTogether drops each task that spoils one before it in any root.
func (f *fixer) holdingTogether() []*task {
	var roots []*Baseline
	tasksIn := map[*Baseline][]*task{}
	for _, t := range f.proved {
		for _, b := range t.roots {
			if tasksIn[b] = append(tasksIn[b], t); len(tasksIn[b]) == 1 {
				roots = append(roots, b)
			}
		}
	}
	isDropped := map[*task]bool{}
	for _, b := range roots {
		here := slices.DeleteFunc(tasksIn[b], func(t *task) bool { return isDropped[t] })
		if len(here) < 2 {
			continue
		}
		for _, t := range here {
			isDropped[t] = true
		}
		for _, t := range keepWhile(here[:1], here[1:], b.holdTogether) {
			isDropped[t] = false
		}
		for _, t := range here {
			if isDropped[t] && f.isSpent() {
				markUntried(t.findings)
			}
		}
	}
	return slices.DeleteFunc(f.proved, func(t *task) bool { return isDropped[t] })
}

// holdTogether needs no trial for tasks that have shared one, or that only respell values.
func (b *Baseline) holdTogether(tasks []*task) bool {
	if !slices.ContainsFunc(tasks, func(t *task) bool { return t.passed[b] != tasks[0].passed[b] }) {
		return true
	}
	joint, fits := joined(tasks)
	return fits && (joint.patch.Effects == 0 || len(b.verify(joint)) == 0)
}

// withoutCollisions makes one fix of those that edit the same line.
func withoutCollisions(printer *fix.Printer, tasks []*task) (all []*printed) {
	for _, t := range tasks {
		next := &printed{tasks: []*task{t}, edits: printer.Edits(t.patch)}
		collides := func(other *printed) bool { return fix.Collide(other.edits, next.edits) }
		for at := slices.IndexFunc(all, collides); at >= 0; at = slices.IndexFunc(all, collides) {
			both := slices.Concat(all[at].tasks, next.tasks)
			joint, fits := joined(both)
			if !fits {
				break
			}
			next, all = &printed{tasks: both, edits: printer.Edits(joint.patch)}, slices.Delete(all, at, at+1)
		}
		if len(next.edits) > 0 && !slices.ContainsFunc(all, collides) {
			all = append(all, next)
		}
	}
	return all
}
