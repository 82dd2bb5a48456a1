package callers

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"tfsteady/analyzer/finding"
)

// maxDiffedBytes keeps a large file of data from being compared line by line.
const maxDiffedBytes = 4 << 20

// editedLines finds the module's edited lines.
type editedLines struct {
	Change
	byFile map[string][]int
}

// placesInHead returns a finding's causes, from the origin on, and then its own place, as far as they are in the module's head.
func placesInHead(f finding.Finding) (places []finding.Place) {
	for _, cause := range f.Causes {
		places = append(places, cause.InModule)
	}
	return slices.DeleteFunc(append(places, f.InModule), func(at finding.Place) bool { return at.Package != headPackage })
}

// behind returns the edit that brings a caller's finding: the last on its way, else
// the nearest to that, else one in the folders that the caller names.
func (e *editedLines) behind(f finding.Finding, folders []string) finding.Place {
	lineOf := func(file string, line int) finding.Place {
		return finding.Place{Package: headPackage, File: file, Line: line, EndLine: line}
	}
	places := placesInHead(f)
	for _, at := range slices.Backward(places) {
		if i := slices.IndexFunc(e.in(at.File), func(line int) bool { return at.Line <= line && line <= at.EndLine }); i >= 0 {
			return lineOf(at.File, e.in(at.File)[i])
		}
	}
	for _, at := range slices.Backward(places) {
		if lines := e.in(at.File); len(lines) > 0 {
			distance := func(line int) int { return max(line-at.Line, at.Line-line) }
			return lineOf(at.File, slices.MinFunc(lines, func(a, b int) int { return distance(a) - distance(b) }))
		}
	}
	if gone := slices.IndexFunc(f.Causes, e.isInDeletedFile); gone >= 0 && len(places) == 0 {
		return lineOf(f.Causes[gone].InModule.File, 1)
	}
	files := e.filesNear(places, folders)
	for _, file := range files {
		if lines := e.in(file); len(lines) > 0 {
			return lineOf(file, lines[0])
		}
	}
	// All that the change does is to delete files.
	if len(places) > 0 {
		return places[len(places)-1]
	}
	return lineOf(append(files, ".")[0], 1)
}

func (e *editedLines) isInDeletedFile(cause finding.Cause) bool {
	return cause.InModule.Package == basePackage && text(e.Head, cause.InModule.File) == ""
}

// withRemovalsInHead moves the causes of a finding that has none in head from base's lines to where those are deleted.
func (e *editedLines) withRemovalsInHead(f finding.Finding) finding.Finding {
	if len(placesInHead(f)) > 0 {
		return f
	}
	f.Causes = slices.Clone(f.Causes)
	for i, cause := range f.Causes {
		if at := cause.InModule; at.Package == basePackage {
			if line := e.lineInHead(at.File, at.Line); line > 0 {
				f.Causes[i].InModule = finding.Place{Package: headPackage, File: at.File, Line: line, EndLine: line}
			}
		}
	}
	return f
}

// lineInHead returns the edited line that takes the place of one in base, or 0.
func (e *editedLines) lineInHead(file string, line int) int {
	before, after := text(e.Base, file), text(e.Head, file)
	gained := 0
	for _, edit := range udiff.Lines(before, after) {
		if line <= strings.Count(before[:edit.End], "\n") {
			return min(strings.Count(before[:edit.Start], "\n")+1+gained, strings.Count(after, "\n"))
		}
		gained += strings.Count(edit.New, "\n") - strings.Count(before[edit.Start:edit.End], "\n")
	}
	return 0
}

// filesNear lists the code beside the places and in the folders, and then all that changed but documents.
func (e *editedLines) filesNear(places []finding.Place, folders []string) (files []string) {
	for _, at := range places {
		folders = append([]string{path.Dir(at.File)}, folders...)
	}
	for _, folder := range slices.Compact(folders) {
		entries, _ := fs.ReadDir(e.Head, folder) // a folder that is gone has no line to show
		for _, entry := range entries {
			if ending := path.Ext(strings.TrimSuffix(entry.Name(), ".json")); ending == ".tf" || ending == ".tofu" {
				files = append(files, path.Join(folder, entry.Name()))
			}
		}
	}
	return append(files, slices.DeleteFunc(slices.Clone(e.Options.Changed), func(name string) bool { return path.Ext(name) == ".md" })...)
}

// in returns a file's added lines of code, and for a bare deletion the line after it.
func (e *editedLines) in(file string) []int {
	if lines, known := e.byFile[file]; known {
		return lines
	}
	before, after := text(e.Base, file), text(e.Head, file)
	var lines []int
	line, done := 1, 0
	for _, edit := range udiff.Lines(before, after) {
		line += strings.Count(before[done:edit.Start], "\n")
		first, added := line, len(lines)
		for text := range strings.Lines(edit.New) {
			if isCode(text) {
				lines = append(lines, line)
			}
			line++
		}
		if deleted := slices.Collect(strings.Lines(before[edit.Start:edit.End])); len(lines) == added && after != "" && slices.ContainsFunc(deleted, isCode) {
			lines = append(lines, min(first, strings.Count(after, "\n")))
		}
		done = edit.End
	}
	e.byFile[file] = lines
	return lines
}

// text has plain line ends, also at its own end. It is empty for a file that is absent, a link or too large.
func text(files fs.FS, name string) string {
	if info, err := fs.Lstat(files, name); err != nil || !info.Mode().IsRegular() || info.Size() > maxDiffedBytes {
		return ""
	}
	content, _ := fs.ReadFile(files, name)
	return strings.TrimSuffix(strings.ReplaceAll(string(content), "\r\n", "\n"), "\n") + "\n"
}

func isCode(line string) bool {
	line = strings.TrimSpace(line)
	return line != "" && !strings.HasPrefix(line, "#") && !strings.HasPrefix(line, "//")
}
