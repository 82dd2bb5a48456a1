package finding

// ByCause gathers the findings that are one entry for a reader: those of one rule and
// level that stand on the same line, or whose chains of causes start at the same place.
func ByCause(findings []Finding) (groups [][]Finding) {
	type key struct {
		rule   string
		level  Level
		hasFix bool
		start  Cause
	}
	known := map[key]int{}
	for _, f := range findings {
		line := key{f.Rule, f.Level, f.Fix != nil, Cause{File: f.File, Line: f.Line}}
		origin := line
		if len(f.Causes) > 0 {
			origin.start = f.Causes[0]
		}
		at, isKnown := known[line]
		if !isKnown {
			at, isKnown = known[origin]
		}
		if !isKnown || len(f.Callers) > 0 { // those have a table of their own
			at, groups = len(groups), append(groups, nil)
		}
		groups[at] = append(groups[at], f)
		if len(f.Callers) == 0 {
			known[line], known[origin] = at, at
		}
	}
	return groups
}
