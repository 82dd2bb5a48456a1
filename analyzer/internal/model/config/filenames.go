package config

import (
	"strings"

	"tfsteady/analyzer/internal/base/tree"
)

// fileNames picks the entries of a folder that an engine loads as its module.
func fileNames(entries []tree.Entry, openTofu bool) []string {
	var names []string
	replaced := map[string]bool{}
	// "x.tf" sorts before "x.tofu", so replacements are noted in a pass of their own.
	for _, entry := range entries {
		if stem, suffix := splitName(entry.Name); openTofu && entry.Kind != tree.Folder && isTofu(suffix) {
			replaced[stem+strings.Replace(suffix, ".tofu", ".tf", 1)] = true
		}
	}
	for _, entry := range entries {
		_, suffix := splitName(entry.Name)
		if suffix != "" && entry.Kind != tree.Folder && !replaced[entry.Name] && (openTofu || !isTofu(suffix)) {
			names = append(names, entry.Name)
		}
	}
	return names
}

// IsFileName reports whether either engine loads a file with this base name.
func IsFileName(name string) bool {
	_, suffix := splitName(name)
	return suffix != ""
}

// IsTofuFileName reports whether only OpenTofu loads a file with this base name.
func IsTofuFileName(name string) bool {
	_, suffix := splitName(name)
	return isTofu(suffix)
}

func isTofu(suffix string) bool { return strings.HasPrefix(suffix, ".tofu") }

// splitName gives no suffix for other files, nor for hidden ones, which both engines pass over.
func splitName(name string) (stem, suffix string) {
	for _, suffix := range [...]string{".tf", ".tf.json", ".tofu", ".tofu.json"} {
		if stem, ok := strings.CutSuffix(name, suffix); ok && name[0] != '.' {
			return stem, suffix
		}
	}
	return name, ""
}

func isOverride(name string) bool {
	stem, _ := splitName(name)
	return stem == "override" || strings.HasSuffix(stem, "_override")
}
