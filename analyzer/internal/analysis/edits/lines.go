package edits

import (
	"bytes"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"tfsteady/analyzer/internal/base/tree"
)

// fileLines is a file in both revisions, without its spacing.
type fileLines struct {
	before, now []string
	// places has where each line stands in before.
	places map[string][]int
}

// FirstLine returns the first line from a range of head on that does not go on as it does in base's copy of the file.
func (s *Set) FirstLine(at hcl.Range) hcl.Range {
	file := s.lines.Get(at.Filename, func() *fileLines {
		file := &fileLines{before: linesOf(s.base, at.Filename), now: linesOf(s.head, at.Filename), places: map[string][]int{}}
		for i, line := range file.before {
			file.places[line] = append(file.places[line], i)
		}
		return file
	})
	line, last := at.Start.Line, len(file.now)
	if at.End.Line > 0 {
		last = min(last, at.End.Line)
	}
	if line < 1 || line > last {
		return at
	}
	same := 0
	for _, start := range file.places[file.now[line-1]] {
		n := 0
		for start+n < len(file.before) && line+n <= last && file.before[start+n] == file.now[line+n-1] {
			n++
		}
		same = max(same, n)
	}
	if line += same; line > last {
		return at
	}
	return hcl.Range{Filename: at.Filename, Start: hcl.Pos{Line: line}, End: hcl.Pos{Line: line}}
}

func linesOf(files *tree.Tree, name string) []string {
	content, _ := files.ReadFile(name) // a file that is not there has no lines
	var lines []string
	for line := range bytes.Lines(content) {
		lines = append(lines, strings.Join(strings.Fields(string(line)), " "))
	}
	return lines
}
