package templates

import (
	"fmt"
	"slices"
	"strings"

	"tfsteady/analyzer/finding"
)

// hitView is a finding as it shows in one caller. Its paths are the caller's.
type hitView struct {
	finding.Hit
	Where  list[environmentView]
	Harmed list[string]
	// MoveLines is empty where the moved blocks are too long to show whole.
	MoveLines []string
}

// Hits are the callers that the finding hits.
func (v findingView) Hits() list[hitView] {
	rows := max(v.rows/2, 1)
	return firstAs(v.Callers, v.rows, func(hit finding.Hit) hitView {
		view := hitView{Hit: hit, Where: firstAs(hit.Environments, rows, site{}.environment), Harmed: first(hit.Instances, rows)}
		if lines := strings.Split(strings.TrimSpace(hit.Moves), "\n"); hit.Moves != "" && len(lines) <= v.rows*diffRows {
			view.MoveLines = firstAs(lines, len(lines), oneLine).Items
		}
		return view
	})
}

// Callers are the rows of the summary's table.
func (v reportView) Callers() list[finding.Caller] { return first(v.Report.Callers, v.rows) }

// lossView is a loss with the caller that has it.
type lossView struct {
	finding.Loss
	Repository string
	Where      environmentView
}

// OtherLosses are the instances that no finding names, and that the callers lose or, after those, may lose.
func (v reportView) OtherLosses() list[lossView] {
	return first(append(v.lossesInCallers(false), v.lossesInCallers(true)...), v.rows)
}

// SureLosses is the first part of OtherLosses.
func (v reportView) SureLosses() list[lossView] { return first(v.lossesInCallers(false), v.rows) }

func (v reportView) lossesInCallers(unsure bool) (all []lossView) {
	for _, c := range v.Report.Callers {
		for _, loss := range c.OtherLosses {
			if (loss.Action == "unsure") == unsure {
				all = append(all, lossView{loss, c.Repository, site{}.environment(loss.Environment)})
			}
		}
	}
	return all
}

// totalsInCallers has only what goes.
func (v reportView) totalsInCallers() (t totals) {
	for _, c := range v.Report.Callers {
		t.Destroyed, t.Replaced = t.Destroyed+c.Destroyed, t.Replaced+c.Replaced
	}
	return t
}

// HasUncheckedCaller reports whether the table says why a caller has no figures, or only some.
func (v reportView) HasUncheckedCaller() bool {
	return slices.ContainsFunc(v.Report.Callers, func(c finding.Caller) bool { return c.NotChecked != "" })
}

// CallersLeftOut says how many callers were not checked, or is empty.
func (v reportView) CallersLeftOut() string {
	var sentences []string
	switch n := v.Report.UnsharedCallers; {
	case n == 1:
		sentences = append(sentences, "1 repository calls this module and was not checked: its settings do not name this repository in share_with.")
	case n > 1:
		sentences = append(sentences, fmt.Sprintf("%d repositories call this module and were not checked: their settings do not name this repository in share_with.", n))
	}
	if n := v.Report.Unsearched; n > 0 {
		sentences = append(sentences, fmt.Sprintf("%d of the other repositories could not be searched for calls.", n))
	}
	return strings.Join(sentences, " ")
}

// Withdrawn is the new body of a comment on callers that the change is no longer judged with.
func Withdrawn() string {
	return "**Withdrawn.** This change is no longer checked with the callers that this comment named."
}
