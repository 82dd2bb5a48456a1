package review

import (
	"slices"

	"tfsteady/analyzer/finding"
)

// fold makes one comment of one cause. A finding that has no thread joins another
// of its rule that the same edited line brings, unless it has a suggestion or a
// line in the diff of its own. The findings must come with the worst first.
func (s *suggester) fold(findings []keyed, hasThread func(keyed) bool) (kept []keyed) {
	type cause struct {
		rule string
		edit span
	}
	hosts := map[cause]int{}
	for _, f := range findings {
		edit, placed := editBehind(f.Finding, s.diff, s.head)
		key := cause{f.Rule, edit}
		at, isKnown := hosts[key]
		if placed && isKnown && !hasThread(f) && s.canJoin(f.Finding, kept[at].Finding, edit) {
			kept[at].others = append(kept[at].others, f.Finding)
			continue
		}
		if !isKnown {
			hosts[key] = len(kept)
		}
		kept = append(kept, f)
	}
	return kept
}

func (s *suggester) canJoin(f, host finding.Finding, edit span) bool {
	own := lineAt(f.File, f.Line)
	if _, isEdited := s.diff.firstEdit(own); isEdited && !own.overlaps(edit) || len(f.Callers) > 0 {
		return false
	}
	return s.anywhere(f) == nil || host.Fix != nil && slices.Equal(f.Fix.Edits, host.Fix.Edits)
}
