package review

import (
	"regexp"
	"strconv"
	"strings"
)

// span is a range of lines in head, with its end.
type span struct {
	path        string
	first, last int
}

func lineAt(path string, line int) span { return span{path, line, line} }

func (s span) lines() int { return s.last - s.first + 1 }

func (s span) overlaps(other span) bool {
	return s.path == other.path && s.first <= other.last && other.first <= s.last
}

// joined takes in another span of the same file.
func (s span) joined(other span) span {
	return span{s.path, min(s.first, other.first), max(s.last, other.last)}
}

// diff has the lines of head that GitHub shows in a pull request, by path and
// number. A comment can stand nowhere else.
type diff map[string]map[int]row

type row struct {
	hunk int
	// edited is set for an added line, and for the line next to a bare deletion.
	edited        bool
	afterDeletion bool
}

var hunkHeader = regexp.MustCompile(`^@@ -\d+(?:,\d+)? \+(\d+)`)

func parseDiff(patches map[string]string) diff {
	d := diff{}
	for path, patch := range patches {
		d[path] = parsePatch(patch)
	}
	return d
}

func parsePatch(patch string) map[int]row {
	rows := map[int]row{}
	hunk, next, deleted := 0, 0, false
	endHunk := func() {
		if last, ok := rows[next-1]; ok && deleted {
			last.edited = true
			rows[next-1] = last
		}
	}
	for line := range strings.Lines(patch) {
		switch line[0] {
		case '@':
			endHunk()
			if header := hunkHeader.FindStringSubmatch(line); header != nil {
				next, _ = strconv.Atoi(header[1])
			}
			hunk, deleted = hunk+1, false
		case '-':
			deleted = true
		case '+', ' ':
			rows[next] = row{hunk: hunk, edited: line[0] == '+' || deleted, afterDeletion: deleted}
			next, deleted = next+1, false
		}
	}
	endHunk()
	return rows
}

// shows reports whether a comment can stand on s: all of it is in one hunk.
func (d diff) shows(s span) bool {
	first, ok := d[s.path][s.first]
	return ok && s.first <= s.last && d[s.path][s.last].hunk == first.hunk
}

// takesSuggestion reports whether GitHub would commit a suggestion on s. It
// refuses a range with deleted lines inside.
func (d diff) takesSuggestion(s span) bool {
	if !d.shows(s) {
		return false
	}
	for line := s.first + 1; line <= s.last; line++ {
		if d[s.path][line].afterDeletion {
			return false
		}
	}
	return true
}

// firstEdit returns the first line of s that the author edited.
func (d diff) firstEdit(s span) (span, bool) {
	for line := s.first; line <= s.last; line++ {
		if d[s.path][line].edited {
			return lineAt(s.path, line), true
		}
	}
	return span{}, false
}
