package settings

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"tfsteady/analyzer/internal/base/tree"
)

// literal makes a pattern that matches only a name.
var literal = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "{", `\{`, "}", `\}`, ",", `\,`)

// PatternFor returns the label of a root block, in the settings in dir, for some
// roots: one that names each of a few, and else all that is in their common folder.
func PatternFor(dir string, roots []string) string {
	const few = 4
	var names []string
	for _, root := range roots {
		name, _ := filepath.Rel(dir, root) // both start at the tree's top
		names = append(names, literal.Replace(filepath.ToSlash(name)))
	}
	if len(names) == 1 {
		return names[0]
	}
	common := names[0]
	for slices.ContainsFunc(names, func(name string) bool { return !tree.Within(name, common) }) {
		common = path.Dir(common)
	}
	if len(names) > few || slices.Contains(names, common) {
		return path.Join(common, "**")
	}
	ending := "/" + path.Base(names[0])
	if slices.ContainsFunc(names, func(name string) bool { return !strings.HasSuffix(strings.TrimPrefix(name, common+"/"), ending) }) {
		ending = ""
	}
	for i, name := range names {
		names[i] = strings.TrimSuffix(strings.TrimPrefix(name, common+"/"), ending)
	}
	return path.Join(common, "{"+strings.Join(names, ",")+"}"+ending)
}
