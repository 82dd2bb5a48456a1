package cli

import (
	"cmp"
	"embed"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/agext/levenshtein"
)

//go:embed help/*.txt
var help embed.FS

func showHelp(w io.Writer, command string) {
	page, _ := help.ReadFile("help/" + command + ".txt")
	options, _ := help.ReadFile("help/options.txt")
	fmt.Fprint(w, strings.Replace(string(page), "{options}", strings.TrimRight(string(options), "\r\n"), 1))
}

// usageError is a mistake on the command line.
type usageError struct{ error }

// unknown names the nearest valid choice, or all of them if none is near.
func unknown(kind, given string, valid []string) error {
	distance := func(name string) int { return levenshtein.Distance(given, name, nil) }
	nearest := slices.MinFunc(valid, func(a, b string) int { return cmp.Compare(distance(a), distance(b)) })
	if distance(nearest) <= max(2, len(nearest)/3) {
		return fmt.Errorf("unknown %s %q; did you mean %q?", kind, given, nearest)
	}
	return fmt.Errorf("unknown %s %q; use one of: %s", kind, given, strings.Join(valid, ", "))
}
