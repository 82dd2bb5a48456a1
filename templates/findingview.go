package templates

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"tfsteady/analyzer/finding"
)

// How many rows a list shows at most. A diff may have diffRows times as many.
const (
	commentRows  = 12
	summaryRows  = 100
	markdownRows = 1000
	allRows      = math.MaxInt32 / diffRows
	diffRows     = 25
)

// list is the start of a list, and the number of items left out.
type list[T any] struct {
	Items []T
	More  int
}

func first[T any](items []T, rows int) list[T] {
	shown := min(len(items), rows)
	return list[T]{items[:shown], len(items) - shown}
}

// firstAs converts the items that are shown.
func firstAs[T, V any](items []T, rows int, convert func(T) V) list[V] {
	shown := first(items, rows)
	out := list[V]{More: shown.More}
	for _, item := range shown.Items {
		out.Items = append(out.Items, convert(item))
	}
	return out
}

// Total is the length of the whole list.
func (l list[T]) Total() int { return len(l.Items) + l.More }

// findingView is a finding as the templates read it.
type findingView struct {
	finding.Finding
	At place
	// Suggestion is a whole code block.
	Suggestion string
	CanAccept  bool

	site site
	rows int
}

type causeView struct {
	At      place
	Message string
}

func (s site) finding(f finding.Finding, rows int) findingView {
	return findingView{Finding: f, At: s.place(f.File, f.Line, f.EndLine), site: s, rows: rows}
}

// findings puts the most severe first.
func (s site) findings(all []finding.Finding, rows int) list[findingView] {
	return firstAs(worstFirst(all), rows, func(f finding.Finding) findingView { return s.finding(f, min(rows, commentRows)) })
}

func worstFirst(all []finding.Finding) []finding.Finding {
	return slices.SortedStableFunc(slices.Values(all), func(a, b finding.Finding) int {
		return cmp.Compare(slices.Index(levels, a.Level), slices.Index(levels, b.Level))
	})
}

func (v findingView) Harmed() list[string] {
	if len(v.Callers) > 0 && len(v.Environments) == 0 {
		return list[string]{}
	}
	return first(v.Instances, v.rows)
}

func (v findingView) ShiftRows() list[finding.Shift] { return first(v.Shifts, v.rows) }
func (v findingView) CanCommit() bool                { return v.site.canCommit }

// HasShiftActions reports whether the table can say what becomes of an instance.
func (v findingView) HasShiftActions() bool {
	return slices.ContainsFunc(v.Shifts, func(s finding.Shift) bool { return s.Action != "" })
}

func (v findingView) InputLines() list[string] {
	return firstAs(assignments(v.Inputs), v.rows, oneLine)
}

// InputBlock is InputLines for a code block. Each begins with a name, so none can close it.
func (v findingView) InputBlock() string { return strings.Join(v.InputLines().Items, "\n") }

// Chain is the way from the origin to the finding.
func (v findingView) Chain() list[causeView] {
	return firstAs(v.Causes, v.rows*2, func(c finding.Cause) causeView {
		return causeView{v.site.place(c.File, c.Line, c.Line), c.Message}
	})
}

// Where is empty if there is only the top folder to plan, in one way.
func (v findingView) Where() list[environmentView] {
	all := v.site.environments(v.Environments, v.rows)
	if all.Total() == 1 && len(all.Items) == 1 && v.Environments[0].Root == "." && all.Items[0].Plain() {
		return list[environmentView]{}
	}
	return all
}

// Diff is the fix, if there is one and it is not too long to show whole.
func (v findingView) Diff() []string {
	if v.Fix == nil {
		return nil
	}
	if lines := v.site.diff(v.Fix); len(lines) <= v.rows*diffRows {
		return lines
	}
	return nil
}

// FixCommand applies the fix in a checkout.
func (v findingView) FixCommand() string {
	if v.site.mergeBase == "" {
		return ""
	}
	command := "tfsteady check --base " + v.site.mergeBase + " --fix"
	if len(v.Callers) > 0 {
		command += " --caller CHECKOUT"
	}
	return command
}

// environmentView has paths as the reader sees them, and no default names.
type environmentView struct {
	Root, Name, Workspace string
	VarFiles              list[string]
	// Workspaces takes the place of Workspace where there are several.
	Workspaces list[string]
}

func (s site) environment(e finding.Environment) environmentView {
	named := func(name string) string {
		if name == "default" {
			return ""
		}
		return name
	}
	const files = 5
	return environmentView{Root: s.path(e.Root), Name: named(e.Name), Workspace: named(e.Workspace), VarFiles: firstAs(e.VarFiles, files, s.path)}
}

// Plain reports whether a bare `terraform plan` in the root is all there is to it.
func (e environmentView) Plain() bool {
	return e.Name == "" && e.Workspace == "" && e.VarFiles.Total()+e.Workspaces.Total() == 0
}
