package stream

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/repo/settings"
)

// mostOutside is how many values a report names.
const mostOutside = 5

// mostNeeded returns the outside values that would decide the most blocks. A
// block that needs several counts in equal parts for each. The settings are in dir.
func mostNeeded(undecided []finding.Undecided, dir string) []finding.OutsideValue {
	type tally struct {
		finding.OutsideValue
		share float64
		roots map[string]bool
	}
	tallies := map[finding.Need]*tally{}
	for _, block := range undecided {
		for _, need := range block.Needs {
			if tallies[need] == nil {
				tallies[need] = &tally{OutsideValue: finding.OutsideValue{Need: need}, roots: map[string]bool{}}
			}
			t := tallies[need]
			t.Blocks, t.share, t.roots[block.Root] = t.Blocks+1, t.share+1/float64(len(block.Needs)), true
		}
	}
	ranked := slices.SortedFunc(maps.Values(tallies), func(a, b *tally) int {
		return cmp.Or(cmp.Compare(b.share, a.share), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Setting, b.Setting), cmp.Compare(a.Type, b.Type))
	})
	var values []finding.OutsideValue
	for _, t := range ranked[:min(len(ranked), mostOutside)] {
		t.Roots = settings.PatternFor(path.Clean(dir), slices.Sorted(maps.Keys(t.roots)))
		values = append(values, t.OutsideValue)
	}
	return values
}
