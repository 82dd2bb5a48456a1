package edits

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"github.com/hashicorp/hcl/v2"

	"tfsteady/analyzer/internal/base/tree"
)

// mostCandidates bounds the edited lines that one is chosen from.
const mostCandidates = 200

// fileLines is a file in both revisions.
type fileLines struct {
	before, now []line
	// places has where each text stands in before.
	places map[string][]int
}

// line is a line without its spacing.
type line struct {
	text   string
	indent int
}

// Subject says which of several edited lines is wanted. It goes by text, so that it serves any kind of file.
type Subject struct {
	// Names may be words of the line, or of those that it is indented under.
	Names []string
	// Values may be part of the line, as it is or as it was.
	Values []string
}

// FirstLine returns the first line from a range of head on that does not go on as it does in base's copy of the file.
func (s *Set) FirstLine(at hcl.Range) hcl.Range { return s.LineAbout(at, Subject{}) }

// LineAbout returns the first such line of those that have most to do with a subject, or the range where there is none.
func (s *Set) LineAbout(at hcl.Range, subject Subject) hcl.Range {
	file := s.lines.Get(at.Filename, func() *fileLines {
		file := &fileLines{before: linesOf(s.base, at.Filename), now: linesOf(s.head, at.Filename), places: map[string][]int{}}
		for i, line := range file.before {
			file.places[line.text] = append(file.places[line.text], i)
		}
		return file
	})
	end := len(file.now)
	if at.End.Line > 0 {
		end = min(end, at.End.Line)
	}
	found, best := at, -1
	for n, tried := at.Start.Line-1, 0; n >= 0 && n < end && tried < mostCandidates; n, tried = n+1, tried+1 {
		same, displaced := file.run(n, end)
		if n += same; n == end {
			break
		}
		if score := file.score(n, displaced, subject); score > best {
			found, best = hcl.Range{Filename: at.Filename, Start: hcl.Pos{Line: n + 1}, End: hcl.Pos{Line: n + 1}}, score
		}
		if len(subject.Names)+len(subject.Values) == 0 {
			break
		}
	}
	return found
}

// run returns how many lines of head, from one on, base has in a row, and the line that base has after them.
func (f *fileLines) run(from, end int) (same int, next string) {
	for _, start := range f.places[f.now[from].text] {
		n := 0
		for start+n < len(f.before) && from+n < end && f.before[start+n].text == f.now[from+n].text {
			n++
		}
		if n > same {
			if same, next = n, ""; start+n < len(f.before) {
				next = f.before[start+n].text
			}
		}
	}
	return same, next
}

func (f *fileLines) score(n int, displaced string, subject Subject) (score int) {
	own := f.now[n].text + " " + displaced
	for _, text := range subject.Values {
		if strings.Contains(own, text) {
			score++
		}
	}
	for indent := f.now[n].indent; n >= 0 && indent > 0 && len(subject.Names) > 0; n-- {
		if outer := f.now[n]; outer.indent < indent && outer.text != "" {
			own, indent = own+" "+outer.text, outer.indent
		}
	}
	words := strings.FieldsFunc(own, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`"'=:,{}[]()`, r) })
	for _, name := range subject.Names {
		if slices.Contains(words, name) {
			score += 2
		}
	}
	return score
}

func linesOf(files *tree.Tree, name string) []line {
	content, _ := files.ReadFile(name) // a file that is not there has no lines
	var lines []line
	for text := range bytes.Lines(content) {
		lines = append(lines, line{strings.Join(strings.Fields(string(text)), " "), len(text) - len(bytes.TrimLeft(text, " \t"))})
	}
	return lines
}
