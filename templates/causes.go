package templates

import (
	"slices"

	"tfsteady/analyzer/finding"
)

// entryView is the first finding of a cause, with what all of them harm and all their edits.
type entryView struct {
	findingView
	Alike list[findingView]
}

// OtherPlaces are the first few lines, besides its own, that the cause has findings on.
func (v entryView) OtherPlaces() (places []place) {
	const few = 3
	seen := map[string]bool{v.At.Text(): true}
	for _, other := range v.Alike.Items {
		if text := other.At.Text(); !seen[text] && len(places) < few {
			seen[text], places = true, append(places, other.At)
		}
	}
	return places
}

// entries puts the most severe first.
func (s site) entries(findings []finding.Finding, rows int) list[entryView] {
	return firstAs(finding.ByCause(worstFirst(findings)), rows, func(group []finding.Finding) entryView {
		rows := min(rows, commentRows)
		return entryView{s.finding(together(group), rows), s.findings(group[1:], rows)}
	})
}

func together(group []finding.Finding) finding.Finding {
	all := group[0]
	if len(group) == 1 {
		return all
	}
	all.Instances, all.Environments = nil, nil
	var edits []finding.Edit
	hasInstance, hasEdit := map[string]bool{}, map[finding.Edit]bool{}
	for i, f := range group {
		all.Instances, all.Environments = appendNew(all.Instances, f.Instances, hasInstance), append(all.Environments, f.Environments...)
		if f.Fix != nil && (i == 0 || f.Fix != group[i-1].Fix) {
			edits = appendNew(edits, f.Fix.Edits, hasEdit)
		}
	}
	if all.Fix != nil {
		all.Fix = &finding.Fix{Summary: all.Fix.Summary, Edits: edits}
	}
	return all
}

func appendNew[T comparable](items, more []T, seen map[T]bool) []T {
	for _, item := range more {
		if !seen[item] {
			seen[item], items = true, append(items, item)
		}
	}
	return items
}

// environments lists each once, with all its workspaces.
func (s site) environments(all []finding.Environment, rows int) list[environmentView] {
	var groups [][]finding.Environment
	known := map[[2]string]int{}
	for _, e := range all {
		at, isKnown := known[[2]string{e.Root, e.Name}]
		if !isKnown {
			at, known[[2]string{e.Root, e.Name}], groups = len(groups), len(groups), append(groups, nil)
		}
		if !slices.ContainsFunc(groups[at], func(other finding.Environment) bool { return other.Workspace == e.Workspace }) {
			groups[at] = append(groups[at], e)
		}
	}
	return firstAs(groups, rows, func(group []finding.Environment) environmentView {
		const workspaces = 5
		view := s.environment(group[0])
		if len(group) > 1 {
			view.Workspace, view.Workspaces = "", firstAs(group, workspaces, func(e finding.Environment) string { return e.Workspace })
		}
		return view
	})
}
