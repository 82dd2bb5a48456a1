package templates

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// assignments writes inputs as the lines of a tfvars file.
func assignments(values map[string]any) []string {
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(values)) {
		key := name
		if !hclsyntax.ValidIdentifier(name) || name == "for" {
			key = literal(name)
		}
		lines = append(lines, key+" = "+literal(values[name]))
	}
	return lines
}

// literal writes a value of JSON's kinds as HCL, on one line.
func literal(value any) string {
	switch value := value.(type) {
	case map[string]any:
		if len(value) == 0 {
			return "{}"
		}
		return "{ " + strings.Join(assignments(value), ", ") + " }"
	case []any:
		items := make([]string, len(value))
		for i, item := range value {
			items[i] = literal(item)
		}
		return "[" + strings.Join(items, ", ") + "]"
	}
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return "null"
	}
	return strings.NewReplacer("${", "$${", "%{", "%%{").Replace(strings.TrimSpace(out.String()))
}
