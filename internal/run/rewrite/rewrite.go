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

// advance applies as many fixes as it can at once. Where that brings a finding to light, it applies
// fewer in that root, down to one: the analyzer has proved that the finding is not a single fix's doing.
func advance(current *draft, before *finding.Report, analyze Analyze) (step, error) {
	for batch := compatible(before.Findings); len(batch) > 0; {
		next, err := current.apply(batch)
		if err != nil {
			return step{}, err
		}
		after, err := analyze(next.files)
		if err != nil {
			return step{}, err
		}
		fewer := batch[:len(batch)/2]
		if blocked(after) <= blocked(before) {
			fewer = halvedIn(batch, rootsWithNews(before, after))
		}
		if len(fewer) == len(batch) {
			return step{next, after, batch}, nil
		}
		batch = fewer
	}
	return step{}, nil
}

// halvedIn drops the later half of the fixes in each of some roots. A root that has none of its own may be reached by any.
func halvedIn(batch []finding.Finding, roots map[string]bool) []finding.Finding {
	dropped := map[*finding.Fix]bool{}
	for root := range roots {
		suspects := slices.DeleteFunc(slices.Clone(batch), func(f finding.Finding) bool {
			return !slices.ContainsFunc(f.Environments, func(e finding.Environment) bool { return e.Root == root })
		})
		if len(suspects) == 0 {
			suspects = batch
		}
		for _, f := range suspects[(len(suspects)+1)/2:] {
			dropped[f.Fix] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(batch), func(f finding.Finding) bool { return dropped[f.Fix] })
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

// rootsWithNews returns those that have a finding which is new, or worse.
func rootsWithNews(before, after *finding.Report) map[string]bool {
	levels, roots := map[string]finding.Level{}, map[string]bool{}
	for _, f := range before.Findings {
		levels[f.Fingerprint] = f.Level
	}
	for _, f := range after.Findings {
		if !levels[f.Fingerprint].AtLeast(f.Level) {
			roots[f.Root] = true
		}
	}
	return roots
}

func blocked(report *finding.Report) (n int) {
	for _, skip := range report.Skipped {
		if skip.Blocking {
			n++
		}
	}
	return n
}
