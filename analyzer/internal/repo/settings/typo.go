package settings

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agext/levenshtein"
)

// unknown words a mistake, with the valid name that is nearest to it.
func unknown(what, name string, valid []string) string {
	typed := strings.ToLower(name)
	nearest := slices.MinFunc(valid, func(a, b string) int { return distance(typed, a) - distance(typed, b) })
	return fmt.Sprintf("unknown %s %q; the nearest valid one is %q", what, name, nearest)
}

// distance takes a part of a name, such as "tofu", as close to the whole.
func distance(typed, valid string) int {
	if len(typed) > 2 && strings.Contains(valid, typed) {
		return 1
	}
	return levenshtein.Distance(typed, valid, nil)
}
