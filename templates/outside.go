package templates

import (
	"fmt"
	"slices"
	"strings"

	"tfsteady/analyzer/finding"
	"tfsteady/internal/english"
)

// SettingsToAdd are the lines that supply the outside values which would decide the most blocks.
func (v reportView) SettingsToAdd() (lines []string) {
	values := slices.DeleteFunc(slices.Clone(v.Report.Coverage.OutsideValues), func(o finding.OutsideValue) bool {
		const longest = 300
		return len(o.Roots)+len(o.Name) > longest || strings.Count(o.Roots+o.Name, "`") > longest/2
	})
	for len(values) > 0 {
		roots := values[0].Roots
		lines = append(lines, "root "+literal(roots)+" {")
		for _, setting := range []string{"env", "inputs"} {
			var entries []string
			for _, o := range values {
				if o.Roots == roots && o.Setting == setting {
					entries = append(entries, fmt.Sprintf("    %s # %s", assignments(map[string]any{o.Name: standIn(o.Type)})[0], english.Count(o.Blocks, "block")))
				}
			}
			if len(entries) > 0 {
				lines = slices.Concat(lines, []string{"  " + setting + " = {"}, entries, []string{"  }"})
			}
		}
		lines = append(lines, "}")
		values = slices.DeleteFunc(values, func(o finding.OutsideValue) bool { return o.Roots == roots })
	}
	return firstAs(lines, len(lines), oneLine).Items
}

// standIn shows the form of a type's values, with "..." where the reader must fill one in.
func standIn(ty string) any {
	switch kind, element, _ := strings.Cut(ty, "("); kind {
	case "list", "set":
		return []any{standIn(element)}
	case "map":
		return map[string]any{"...": standIn(element)}
	case "object":
		return map[string]any{"...": "..."}
	}
	return "..."
}
