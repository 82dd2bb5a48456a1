package templates

import (
	"fmt"
	"slices"

	"tfsteady/analyzer/finding"
	"tfsteady/internal/english"
)

// reportView is a report as the templates read it.
type reportView struct {
	Report   *finding.Report
	Accepted list[Acceptance]
	Notes    []string

	site site
	rows int
}

func (s site) report(report *finding.Report, rows int) reportView {
	return reportView{Report: report, site: s, rows: rows}
}

func (v reportView) Fails() bool               { return v.Report.Fails(v.threshold()) }
func (v reportView) Findings() list[entryView] { return v.site.entries(v.Report.Findings, v.rows) }
func (v reportView) Loosened() list[string]    { return first(v.Report.Loosened, v.rows) }

func (v reportView) threshold() finding.Level {
	if v.Report.FailOn == "" {
		return finding.Failure
	}
	return v.Report.FailOn
}

// Advisory reports whether only the settings keep the check from failing.
func (v reportView) Advisory() bool { return !v.Fails() && v.Report.Fails(finding.Failure) }

// Fixable counts the entries that have a fix.
func (v reportView) Fixable() (n int) {
	for _, group := range finding.ByCause(v.Report.Findings) {
		if group[0].Fix != nil {
			n++
		}
	}
	return n
}

// Fixer says how fixes are applied.
func (v reportView) Fixer() findingView { return v.site.finding(finding.Finding{}, 0) }

// Coverage is a sentence, or empty if no root was analysed.
func (v reportView) Coverage() string {
	switch c := v.Report.Coverage; {
	case c.Roots == 0, c.Blocks == 0 && isBlocked(v.Report): // the blocks may be in what was not analysed
		return ""
	case c.Blocks == 0:
		return fmt.Sprintf("Analysed %s, with no count or for_each.", english.Count(c.Roots, "root"))
	default:
		return fmt.Sprintf("Analysed %s, and worked out the keys of %d of %s with count or for_each.",
			english.Count(c.Roots, "root"), c.Decided, english.Count(c.Blocks, "block"))
	}
}

// remark is a skip, an ignored finding or an undecided block.
type remark struct {
	At                          place
	Root, Rule, Address, Reason string
	Blocking, Unchecked         bool
	// Alike counts the skips for the same reason that are left out after this one.
	Alike int
	// OldComment is the comment that accepts a finding, if it is not part of the change.
	OldComment *place
}

func isBlocking(s finding.Skip) bool { return s.Blocking }

func isUnchecked(s finding.Skip) bool { return s.Unchecked }

func isBlocked(report *finding.Report) bool { return slices.ContainsFunc(report.Skipped, isBlocking) }

// partition puts the wanted items first, and otherwise keeps the order.
func partition[T any](items []T, wanted func(T) bool) []T {
	front := slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !wanted(item) })
	return append(front, slices.DeleteFunc(slices.Clone(items), wanted)...)
}

func (v reportView) Skipped() list[remark] {
	return firstAs(partition(partition(v.Report.Skipped, isUnchecked), isBlocking), v.rows, func(s finding.Skip) remark {
		return remark{At: v.site.place(s.File, s.Line, s.Line), Reason: s.Reason, Blocking: s.Blocking, Unchecked: s.Unchecked}
	})
}

// FewSkips has only the first few harmless skips for each reason, so that a
// hundred remote modules do not bury the findings. Only the second halves are compared.
func (v reportView) FewSkips() (shown []remark) {
	const few = 3
	shownAt := map[string][]int{}
	for _, skip := range v.Skipped().Items {
		_, why := halves(skip.Reason)
		if at := shownAt[why]; len(at) >= few && !skip.Blocking {
			shown[at[len(at)-1]].Alike++
			continue
		}
		shownAt[why], shown = append(shownAt[why], len(shown)), append(shown, skip)
	}
	return shown
}

func (v reportView) Ignored() list[remark] {
	return firstAs(partition(v.Report.Ignored, predatesChange), v.rows, func(i finding.Ignored) remark {
		shown := remark{At: v.site.place(i.File, i.Line, i.Line), Rule: i.Rule, Address: i.Address, Reason: i.Reason}
		if i.PredatesChange {
			shown.OldComment = new(v.site.place(i.CommentFile, i.CommentLine, i.CommentLine))
		}
		return shown
	})
}

// HiddenByOldComments counts the findings that nobody has accepted in this change, and that a comment hides all the same.
func (v reportView) HiddenByOldComments() (n int) {
	for _, ignored := range v.Report.Ignored {
		if predatesChange(ignored) {
			n++
		}
	}
	return n
}

func predatesChange(i finding.Ignored) bool { return i.PredatesChange }

func (v reportView) Undecided() list[remark] {
	return firstAs(v.Report.Coverage.Undecided, v.rows, func(u finding.Undecided) remark {
		return remark{At: v.site.place(u.File, u.Line, u.Line), Root: v.site.path(u.Root), Address: u.Address, Reason: u.Reason}
	})
}
