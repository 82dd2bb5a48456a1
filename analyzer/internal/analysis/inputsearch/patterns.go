package inputsearch

import (
	"strings"

	"tfsteady/analyzer/internal/lang/pattern"
	"tfsteady/analyzer/internal/lang/value"
)

// matching returns a hint itself or, where it reads as a regular expression,
// a short text for each alternative that it matches.
func matching(hint string) []string {
	if strings.ContainsAny(hint, `^$[\|`) {
		if texts, isValid := (pattern.Sampler{Choose: plainMember, Most: value.MostHints}).Samples(hint); isValid {
			return texts
		}
	}
	return []string{hint}
}

func plainMember(class pattern.Class) rune {
	for _, preferred := range "a1A" {
		if class.Has(preferred) {
			return preferred
		}
	}
	return class[0]
}
