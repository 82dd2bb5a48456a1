// Package rewrite applies the fixes of a report to a tree. It works on a
// draft in memory, and writes only the result that was analysed last.
package rewrite

import (
	"io/fs"
	"os"
	"slices"

	"tfsteady/analyzer/finding"
	"tfsteady/internal/run/overlay"
)

// maxRounds bounds the rounds of fixing. A further round is needed only for
// fixes that overlap or that an earlier one brings to light.
const maxRounds = 25

// Analyze reports on the tree with a patch laid over it.
type Analyze func(overlay.Patch) (*finding.Report, error)

// Result is what was fixed.
type Result struct {
	// Fixed has one finding for each fix that was applied.
	Fixed []finding.Finding
	Files []string
	// Report is the analysis of the fixed tree.
	Report *finding.Report
}

// Draft applies the fixes in report, which describes tree, and those that follow
// from them, until none is left. It writes nothing.
func Draft(tree fs.FS, report *finding.Report, analyze Analyze) (Result, overlay.Patch, error) {
	result, final, err := settle(newDraft(tree), report, analyze)
	if err != nil {
		return Result{}, nil, err
	}
	return result, final.files, nil
}

// Fix is Draft for a folder, and writes the result. After an error the folder is as it was.
func Fix(root *os.Root, report *finding.Report, analyze Analyze) (Result, error) {
	result, final, err := settle(newDraft(root.FS()), report, analyze)
	if err != nil {
		return Result{}, err
	}
	return result, writer{root, final}.write()
}

func settle(current *draft, report *finding.Report, analyze Analyze) (Result, *draft, error) {
	result := Result{Report: report}
	for range maxRounds {
		step, err := advance(current, result.Report, analyze)
		if err != nil {
			return Result{}, nil, err
		}
		if len(step.fixed) == 0 {
			break
		}
		current, result.Report, result.Fixed = step.draft, step.report, append(result.Fixed, step.fixed...)
	}
	result.Files = current.edited()
	return result, current, nil
}

type step struct {
	draft  *draft
	report *finding.Report
	fixed  []finding.Finding
}

// advance applies as many fixes as hold together. The analyzer has proved each
// one alone; whether several hold is known only by analysing them together.
func advance(current *draft, before *finding.Report, analyze Analyze) (step, error) {
	for batch := compatible(before.Findings); len(batch) > 0; batch = batch[:len(batch)/2] {
		next, err := current.apply(batch)
		if err != nil {
			return step{}, err
		}
		after, err := analyze(next.files)
		if err != nil {
			return step{}, err
		}
		if blocked(after) <= blocked(before) && (len(batch) == 1 || !bringsFinding(before, after)) {
			return step{next, after, batch}, nil
		}
	}
	return step{}, nil
}

// compatible picks findings whose fixes differ and do not overlap.
func compatible(findings []finding.Finding) []finding.Finding {
	var batch []finding.Finding
	taken := map[string][]finding.Edit{}
	isNew := func(edit finding.Edit) bool { return !slices.Contains(taken[edit.File], edit) }
	collides := func(edit finding.Edit) bool {
		return slices.ContainsFunc(taken[edit.File], func(other finding.Edit) bool {
			return edit != other && edit.Line <= other.EndLine && other.Line <= edit.EndLine
		})
	}
	for _, f := range findings {
		if f.Fix == nil || !slices.ContainsFunc(f.Fix.Edits, isNew) || slices.ContainsFunc(f.Fix.Edits, collides) {
			continue
		}
		batch = append(batch, f)
		for _, edit := range f.Fix.Edits {
			taken[edit.File] = append(taken[edit.File], edit)
		}
	}
	return batch
}

func bringsFinding(before, after *finding.Report) bool {
	levels := map[string]finding.Level{}
	for _, f := range before.Findings {
		levels[f.Fingerprint] = f.Level
	}
	return slices.ContainsFunc(after.Findings, func(f finding.Finding) bool { return !levels[f.Fingerprint].AtLeast(f.Level) })
}

func blocked(report *finding.Report) (n int) {
	for _, skip := range report.Skipped {
		if skip.Blocking {
			n++
		}
	}
	return n
}
