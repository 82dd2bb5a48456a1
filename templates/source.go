package templates

import (
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"tfsteady/analyzer/finding"
)

const (
	excerptLines = 6
	diffContext  = 2
)

type sourceLine struct {
	Number int
	Text   string
}

// holdsValues reports whether a file may hold secrets, and so is never quoted.
func holdsValues(file string) bool {
	return strings.HasSuffix(file, ".tfvars") || strings.HasSuffix(file, ".tfvars.json")
}

// quoteLine readies a line of source for a terminal or a code block.
func quoteLine(line string) string {
	line = strings.TrimPrefix(strings.TrimRight(line, "\r\n"), "\ufeff")
	return clip(oneLine(line), maxFence-1)
}

// Excerpt is the first lines of the place, or none if they cannot be read.
func (p place) Excerpt() list[sourceLine] {
	if holdsValues(p.File) {
		return list[sourceLine]{}
	}
	content, _ := p.site.read(p.File)
	var lines []sourceLine
	number := 0
	for line := range strings.Lines(string(content)) {
		if number++; number > p.EndLine {
			break
		}
		if number >= p.Line {
			lines = append(lines, sourceLine{number, quoteLine(line)})
		}
	}
	return first(lines, excerptLines)
}

func editsByFile(fix *finding.Fix) (files []string, edits map[string][]finding.Edit) {
	edits = map[string][]finding.Edit{}
	for _, edit := range fix.Edits {
		edits[edit.File] = append(edits[edit.File], edit)
	}
	return slices.Sorted(maps.Keys(edits)), edits
}

// diff is a fix as the lines of a unified diff, or none if a file cannot be read.
func (s site) diff(fix *finding.Fix) []string {
	if s.head == nil {
		return nil
	}
	var lines []string
	files, edits := editsByFile(fix)
	for _, file := range files {
		unified, err := s.diffFile(file, edits[file])
		if err != nil {
			return nil
		}
		for line := range strings.Lines(unified) {
			lines = append(lines, quoteLine(strings.Replace(line, "\ufeff", "", 1)))
		}
	}
	return lines
}

func (s site) diffFile(file string, edits []finding.Edit) (string, error) {
	if holdsValues(file) {
		return "", fs.ErrPermission
	}
	from, to := "a/"+oneLine(s.path(file)), "b/"+oneLine(s.path(file))
	before, err := s.read(file)
	if errors.Is(err, fs.ErrNotExist) {
		from = "/dev/null"
	} else if err != nil {
		return "", err
	}
	after, err := finding.Apply(before, edits)
	if err != nil {
		return "", err
	}
	return udiff.ToUnified(from, to, string(before), udiff.Lines(string(before), string(after)), diffContext)
}
