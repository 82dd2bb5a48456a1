package review

import (
	"slices"

	"tfsteady/analyzer/finding"
)

// fold makes one comment of one cause. The first of its findings takes in the
// others, but for those with a thread, a suggestion or an edited line of their own.
func (s *suggester) fold(findings []finding.Finding, hasThread func(key string) bool) (kept []keyed) {
	twins := map[string]int{}
	for _, group := range finding.ByCause(findings) {
		host := len(kept)
		for i, f := range group {
			key := keyOf(f, twins[f.Fingerprint])
			if twins[f.Fingerprint]++; i > 0 && !hasThread(key) && s.canJoin(f, group[0]) {
				kept[host].alike = append(kept[host].alike, f)
			} else {
				kept = append(kept, keyed{Finding: f, key: key})
			}
		}
	}
	slices.SortStableFunc(kept, func(a, b keyed) int { return finding.WorseFirst(a.Level, b.Level) })
	return kept
}

func (s *suggester) canJoin(f, host finding.Finding) bool {
	own := lineAt(f.File, f.Line)
	at, isPlaced := anchor(host, s.diff, s.head)
	if _, isEdited := s.diff.firstEdit(own); !isPlaced || isEdited && !own.overlaps(at) {
		return false
	}
	return s.anywhere(f) == nil || slices.Equal(f.Fix.Edits, host.Fix.Edits)
}
