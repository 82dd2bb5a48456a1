package templates

import "fmt"

// instanceLine is a line of `tfsteady instances`. Text begins with Sign.
type instanceLine struct{ Sign, Text string }

// Lines lists the instances of head, then the blocks with unknown keys, then
// what is destroyed.
func (p planView) Lines() []instanceLine {
	added, from := map[string]bool{}, map[string]string{}
	for _, address := range p.Added {
		added[address] = true
	}
	for _, move := range p.Moved {
		from[move.To] = move.From
	}
	var lines []instanceLine
	add := func(sign, text string) { lines = append(lines, instanceLine{sign, sign + " " + oneLine(text)}) }
	for _, address := range p.Instances {
		switch {
		case added[address]:
			add("+", address)
		case from[address] != "":
			add(">", address+" (moved from "+from[address]+")")
		default:
			add(" ", address)
		}
	}
	for _, address := range p.Undecided {
		add("?", address+" (keys not worked out)")
	}
	for _, address := range p.Destroyed {
		add("-", address)
	}
	return lines
}

// Totals counts the lines.
func (p planView) Totals() string {
	totals := count(len(p.Instances), "instance")
	if len(p.Undecided) > 0 {
		totals += ", " + count(len(p.Undecided), "undecided block")
	}
	if changes(p.Plan) {
		totals += fmt.Sprintf("; %d added, %d moved, %d destroyed", len(p.Added), len(p.Moved), len(p.Destroyed))
	}
	return totals
}
