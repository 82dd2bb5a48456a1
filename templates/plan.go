package templates

import (
	"cmp"
	"slices"
	"strings"

	"tfsteady/analyzer/finding"
	"tfsteady/internal/english"
)

// Terraform's signs. It has none for a move, or for what cannot be told.
const (
	signDestroy     = "-"
	signReplace     = "-/+"
	signCreateFirst = "+/-"
	signUnsure      = "?"
	signUpdate      = "~"
	signMove        = ">"
	signCreate      = "+"
	signNone        = " "
)

type planView struct {
	finding.Plan
	Where environmentView
	rows  int
}

func (v reportView) plans(plans []finding.Plan, rows int) list[planView] {
	return firstAs(plans, v.rows, func(p finding.Plan) planView { return planView{p, v.site.environment(p.Environment), rows} })
}

// Plans are in the report's order.
func (v reportView) Plans() list[planView] { return v.plans(v.Report.Plans, v.rows) }

// PlansByChange has first those that lose the most, then those that change anything.
func (v reportView) PlansByChange() list[planView] {
	sorted := slices.SortedStableFunc(slices.Values(partition(v.Report.Plans, changes)), func(a, b finding.Plan) int {
		return cmp.Compare(totalsOf(b).lost(), totalsOf(a).lost())
	})
	// The environments share the room, so that a long plan does not crowd out the findings.
	changed := len(slices.DeleteFunc(slices.Clone(sorted), func(p finding.Plan) bool { return !changes(p) }))
	return v.plans(sorted, max(min(v.rows, commentRows), 3*v.rows/max(changed, 1)))
}

func changes(p finding.Plan) bool { return totalsOf(p) != totals{} }

// Loses reports whether an instance is destroyed or replaced.
func (p planView) Loses() bool { return totalsOf(p.Plan).lost() > 0 }

// Changes reports whether the plan does anything.
func (p planView) Changes() bool { return changes(p.Plan) }

// planLine is an instance and its action. Text begins with Sign.
type planLine struct{ Sign, Text string }

func newPlanLine(sign, address string, notes ...string) planLine {
	text := sign + " " + oneLine(address)
	if notes = slices.DeleteFunc(notes, func(note string) bool { return note == "" }); len(notes) > 0 {
		text += " (" + oneLine(strings.Join(notes, "; ")) + ")"
	}
	return planLine{sign, text}
}

// actions has the destructive ones first. It also returns the addresses that they name.
func (p planView) actions() (lines []planLine, named map[string]bool) {
	named = map[string]bool{}
	movedFrom := map[string]string{}
	for _, move := range p.Moved {
		movedFrom[move.To] = "moved from " + move.From
	}
	add := func(sign, note string, addresses ...string) {
		for _, address := range addresses {
			named[address], lines = true, append(lines, newPlanLine(sign, address, note, movedFrom[address]))
		}
	}
	for _, address := range p.Destroyed {
		lines = append(lines, newPlanLine(signDestroy, address))
	}
	for _, r := range p.Replaced {
		sign := signReplace
		if r.CreateBeforeDestroy {
			sign = signCreateFirst
		}
		add(sign, cmp.Or(r.Cause, "forced by "+strings.Join(r.ForcedBy, ", ")), r.Address)
	}
	add(signUnsure, "may be updated or replaced", p.Unsure...)
	add(signUpdate, "", p.Updated...)
	for _, move := range p.Moved {
		if !named[move.To] {
			add(signMove, "", move.To)
		}
	}
	add(signCreate, "", p.Added...)
	return lines, named
}

// planStart is the first actions of a plan.
type planStart struct{ list[planLine] }

// Start returns as many as there is room for.
func (p planView) Start() planStart {
	lines, _ := p.actions()
	return planStart{first(lines, p.rows)}
}

// Block is for a code block. Each line begins with a sign, so none can close it.
func (s planStart) Block() string {
	var lines []string
	for _, line := range s.Items {
		lines = append(lines, line.Text)
	}
	return strings.Join(lines, "\n")
}

// Lines has the actions, then the instances that have none, then the blocks with unknown keys.
func (p planView) Lines() []planLine {
	lines, named := p.actions()
	for _, address := range p.Instances {
		if !named[address] {
			lines = append(lines, newPlanLine(signNone, address))
		}
	}
	for _, address := range p.Undecided {
		lines = append(lines, newPlanLine(signUnsure, address, "keys not worked out"))
	}
	return lines
}

// Tally counts the actions that there are.
func (p planView) Tally() string {
	t := totalsOf(p.Plan)
	return t.inWords(t.nonZero(destroyed, replaced, unsure, updated, moved, added)...)
}

// Totals counts the lines.
func (p planView) Totals() string {
	text := english.Count(len(p.Instances), "instance")
	if len(p.Undecided) > 0 {
		text += ", " + english.Count(len(p.Undecided), "undecided block")
	}
	if p.Changes() {
		text += "; " + totalsOf(p.Plan).inWords(added, moved, destroyed, replaced, updated, unsure)
	}
	return text
}

// PlanLine colours an action as Terraform does.
func (p palette) PlanLine(line planLine) string {
	switch line.Sign {
	case signNone:
		return line.Text
	case signCreate:
		return p.Green(line.Text)
	case signDestroy, signReplace, signCreateFirst:
		return p.Red(line.Text)
	}
	return p.Yellow(line.Text)
}
