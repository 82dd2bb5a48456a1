package finding

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
)

// Apply returns the content of one file with its edits made. Line numbers are
// those of content. Equal edits count once; edits that overlap are an error.
func Apply(content []byte, edits []Edit) ([]byte, error) {
	var ordered []Edit
	for _, edit := range edits {
		if !slices.Contains(ordered, edit) {
			ordered = append(ordered, edit)
		}
	}
	slices.SortStableFunc(ordered, func(a, b Edit) int {
		return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.EndLine, b.EndLine))
	})
	lines := slices.Collect(bytes.Lines(content))
	var out []byte
	done := 0
	for _, edit := range ordered {
		if edit.Line <= done || edit.EndLine < edit.Line-1 || edit.EndLine > len(lines) {
			return nil, fmt.Errorf("%s: the edit of lines %d to %d does not fit", edit.File, edit.Line, edit.EndLine)
		}
		out = append(out, bytes.Join(lines[done:edit.Line-1], nil)...)
		out = append(out, edit.Text...)
		done = edit.EndLine
	}
	return append(out, bytes.Join(lines[done:], nil)...), nil
}
