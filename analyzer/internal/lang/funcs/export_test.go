package funcs

import (
	"maps"

	"github.com/zclconf/go-cty/cty/function"
)

// All returns a new table of the functions that any engine has or had. File paths start at workDir.
func All(files Files, workDir string) map[string]function.Function {
	table := maps.Clone(pure())
	for name, build := range fileFunctions() {
		table[name] = build(folder{files, workDir})
	}
	return table
}
