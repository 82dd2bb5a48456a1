package review

import (
	"bytes"
	"io/fs"
	"slices"

	"tfsteady/analyzer/finding"
)

// maxSuggestedLines keeps a suggestion short enough to read.
const maxSuggestedLines = 200

// suggester hands out suggestions. Each can be committed alone, so it holds a
// whole fix or there is none; and GitHub commits no two that share a line.
type suggester struct {
	diff  diff
	head  fs.FS
	taken []span
}

// suggestion is the text that replaces some lines.
type suggestion struct {
	span
	text string
}

// anywhere finds lines for a fix. It prefers those that also take in the
// finding's line, or else the author's edit.
func (s *suggester) anywhere(f finding.Finding) *suggestion {
	needed, ok := linesOf(f.Fix)
	if !ok {
		return nil
	}
	wishes := []span{lineAt(f.File, f.Line)}
	if edited, ok := anchor(f, s.diff, s.head); ok {
		wishes = append(wishes, edited)
	}
	var candidates []span
	for _, wish := range wishes {
		if wider := stretched(needed, wish, s.diff); wider != needed || needed.overlaps(wish) {
			candidates = append(candidates, wider)
		}
	}
	if needed.lines() > 0 {
		candidates = append(candidates, needed)
	} else { // an insertion needs a line beside it
		candidates = append(candidates, lineAt(needed.path, needed.last), lineAt(needed.path, needed.first))
	}
	for _, candidate := range candidates {
		if found := s.on(candidate, f.Fix); found != nil {
			return found
		}
	}
	return nil
}

// on returns the suggestion that makes a whole fix by replacing these lines, or nil.
func (s *suggester) on(at span, fix *finding.Fix) *suggestion {
	needed, ok := linesOf(fix)
	if !ok || at.joined(needed) != at || at.path != needed.path || at.lines() > maxSuggestedLines ||
		!s.diff.takesSuggestion(at) || slices.ContainsFunc(s.taken, at.overlaps) {
		return nil
	}
	before := readLines(s.head, at.path)
	if at.last > len(before) {
		return nil
	}
	whole := bytes.Join(before, nil)
	fixed, err := finding.Apply(whole, fix.Edits)
	if err != nil || bytes.Equal(fixed, whole) {
		return nil
	}
	above, below := bytes.Join(before[:at.first-1], nil), bytes.Join(before[at.last:], nil)
	return &suggestion{at, string(fixed[len(above) : len(fixed)-len(below)])}
}

// take keeps later suggestions off the lines of one that is offered. A fix that
// two findings share could otherwise be offered twice, once on each side of an insertion.
func (s *suggester) take(offered *suggestion, fix *finding.Fix) {
	s.taken = append(s.taken, offered.span)
	for _, edit := range fix.Edits {
		if edit.EndLine < edit.Line {
			s.taken = append(s.taken, span{edit.File, edit.EndLine, edit.Line})
		}
	}
}

// linesOf returns the lines that a fix within one file replaces. For a lone
// insertion the span is empty: its last line is the one before its first.
func linesOf(fix *finding.Fix) (span, bool) {
	if fix == nil || len(fix.Edits) == 0 {
		return span{}, false
	}
	all := span{fix.Edits[0].File, fix.Edits[0].Line, fix.Edits[0].EndLine}
	for _, edit := range fix.Edits {
		if edit.File != all.path {
			return span{}, false
		}
		all = all.joined(span{edit.File, edit.Line, edit.EndLine})
	}
	return all, true
}

// readLines returns a regular file's lines with their ends, or none.
func readLines(head fs.FS, path string) [][]byte {
	if info, err := fs.Lstat(head, path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	content, _ := fs.ReadFile(head, path)
	return slices.Collect(bytes.Lines(content))
}
