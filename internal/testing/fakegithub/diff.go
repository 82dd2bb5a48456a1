package fakegithub

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

type changedFile struct {
	Filename string `json:"filename"`
	Patch    string `json:"patch,omitempty"`
}

func changedFiles(before, after Files) []changedFile {
	files := []changedFile{}
	for _, name := range slices.Sorted(maps.Keys(before.With(after))) {
		if before[name] != after[name] {
			files = append(files, changedFile{name, patch(before[name], after[name], 3)})
		}
	}
	return files
}

// patch is a unified diff from its first hunk on.
func patch(before, after string, context int) string {
	unified, _ := udiff.ToUnified("a", "b", before, udiff.Lines(before, after), context)
	_, hunks, _ := strings.Cut(unified, "+++ b\n")
	return strings.TrimSuffix(hunks, "\n")
}

// patchRow is a line of a patch. Its number is 0 on the side that lacks it.
type patchRow struct{ old, new, hunk int }

func rowsOf(patch string) (rows []patchRow) {
	var at patchRow
	for line := range strings.Lines(patch) {
		switch line[0] {
		case '@':
			fields := strings.Fields(line)
			_, _ = fmt.Sscanf(fields[1], "-%d", &at.old)
			_, _ = fmt.Sscanf(fields[2], "+%d", &at.new)
			at.hunk++
		case '-':
			rows = append(rows, patchRow{old: at.old, hunk: at.hunk})
			at.old++
		case '+':
			rows = append(rows, patchRow{new: at.new, hunk: at.hunk})
			at.new++
		case ' ':
			rows = append(rows, at)
			at.old, at.new = at.old+1, at.new+1
		}
	}
	return rows
}

// between returns the rows from one line of the new file to another, if one hunk has both.
func between(rows []patchRow, first, last int) ([]patchRow, bool) {
	from := slices.IndexFunc(rows, func(r patchRow) bool { return r.new == first })
	to := slices.IndexFunc(rows, func(r patchRow) bool { return r.new == last })
	if first < 1 || from < 0 || to < from || rows[from].hunk != rows[to].hunk {
		return nil, false
	}
	return rows[from : to+1], true
}

// follow returns how far some lines have moved, unless one of them has changed.
func follow(before, after string, first, last int) (by int, intact bool) {
	if before == after {
		return 0, true
	}
	moved := map[int]int{}
	for _, row := range rowsOf(patch(before, after, len(before)+1)) {
		moved[row.old] = row.new
	}
	for line := first; line <= last; line++ {
		if moved[line] == 0 || moved[line]-line != moved[first]-first {
			return 0, false
		}
	}
	return moved[first] - first, true
}
