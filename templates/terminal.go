package templates

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"tfsteady/analyzer/finding"
)

// terminalView is a report with the means to colour it.
type terminalView struct {
	reportView
	palette
}

// palette colours text that is already harmless, if it is true.
type palette bool

func (p palette) paint(style, text string) string {
	if !p {
		return text
	}
	return "\x1b[" + style + "m" + text + "\x1b[0m"
}

func (p palette) Bold(text string) string   { return p.paint("1", text) }
func (p palette) Faint(text string) string  { return p.paint("2", text) }
func (p palette) Red(text string) string    { return p.paint("31", text) }
func (p palette) Green(text string) string  { return p.paint("32", text) }
func (p palette) Yellow(text string) string { return p.paint("33", text) }
func (p palette) Cyan(text string) string   { return p.paint("36", text) }

func (p palette) Level(level finding.Level, text string) string {
	switch level {
	case finding.Failure:
		return p.paint("1;31", text)
	case finding.Warning:
		return p.paint("1;33", text)
	}
	return p.paint("1;36", text)
}

func (p palette) DiffLine(line string) string {
	switch {
	case strings.HasPrefix(line, "--- "), strings.HasPrefix(line, "+++ "), strings.HasPrefix(line, "@@"):
		return p.Faint(line)
	case strings.HasPrefix(line, "-"):
		return p.Red(line)
	case strings.HasPrefix(line, "+"):
		return p.Green(line)
	}
	return line
}

// ShiftTable is the shifts in aligned columns, under a heading.
func (v findingView) ShiftTable() []string {
	if len(v.Shifts) == 0 {
		return nil
	}
	column := func(text string) string {
		if text == "" {
			return "(none)"
		}
		return strings.ReplaceAll(oneLine(text), "\t", " ")
	}
	var out strings.Builder
	table := tabwriter.NewWriter(&out, 0, 0, 3, ' ', 0)
	fmt.Fprint(table, "index\tbefore\tafter")
	if v.HasShiftActions() {
		fmt.Fprint(table, "\tthe instance is")
	}
	for _, shift := range v.ShiftRows().Items {
		fmt.Fprintf(table, "\n%s\t%s\t%s", column(shift.Index), column(shift.Before), column(shift.After))
		if v.HasShiftActions() {
			fmt.Fprint(table, "\t", oneLine(shift.Action))
		}
	}
	table.Flush()
	return strings.Split(out.String(), "\n")
}
