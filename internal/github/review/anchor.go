package review

import (
	"bytes"
	"io/fs"

	"tfsteady/analyzer/finding"
)

// nearLines is how far a comment stretches to take in one more line of interest.
const nearLines = 12

// anchor returns the lines for a comment without a suggestion: what the author
// edited on the way to the finding, else any step of that way that the diff shows.
func anchor(f finding.Finding, d diff, head fs.FS) (span, bool) {
	steps := []span{{f.File, f.Line, max(f.Line, f.EndLine)}}
	for _, cause := range f.Causes {
		steps = append(steps, lineAt(cause.File, cause.Line))
	}
	if f.Fix != nil {
		for _, edit := range f.Fix.Edits {
			steps = append(steps, span{edit.File, edit.Line, edit.EndLine})
		}
	}
	searches := []func(span) (span, bool){
		d.firstEdit,
		func(s span) (span, bool) { return d.firstEdit(withBody(s, d, head)) },
		func(s span) (span, bool) { return lineAt(s.path, s.first), d.shows(lineAt(s.path, s.first)) },
		d.nearestEdit,
	}
	for _, search := range searches {
		for _, step := range steps {
			if found, ok := search(step); ok {
				return stretched(found, lineAt(f.File, f.Line), d), true
			}
		}
	}
	return span{}, false
}

// withBody adds the lines that are indented below a step's first line. A cause
// names the line where a list or block starts, and the edit is somewhere inside.
func withBody(s span, d diff, head fs.FS) span {
	if len(d[s.path]) == 0 {
		return s
	}
	lines := readLines(head, s.path)
	if s.first < 1 || s.first > len(lines) {
		return s
	}
	indent := func(line []byte) int { return len(line) - len(bytes.TrimLeft(line, " \t")) }
	end := s.first
	for end < len(lines) && (len(bytes.TrimSpace(lines[end])) == 0 || indent(lines[end]) > indent(lines[s.first-1])) {
		end++
	}
	if end > s.first && end < len(lines) && bytes.IndexAny(bytes.TrimSpace(lines[end]), "]})") == 0 {
		end++ // the closing line, which stands for a deleted last item
	}
	return span{s.path, s.first, max(s.last, end)}
}

func (d diff) nearestEdit(s span) (span, bool) {
	distance := func(line int) int { return max(line-s.first, s.first-line) }
	best := 0
	for line, r := range d[s.path] {
		if r.edited && (best == 0 || distance(line) < distance(best) || distance(line) == distance(best) && line > best) {
			best = line
		}
	}
	return lineAt(s.path, best), best != 0
}

// stretched takes in another line if that is near and in the same hunk.
func stretched(s, line span, d diff) span {
	if both := s.joined(line); s.path == line.path && both.lines()-s.lines() <= nearLines && d.shows(both) {
		return both
	}
	return s
}
