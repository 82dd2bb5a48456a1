package inputsearch

import (
	"regexp/syntax"
	"strings"
)

// matching returns a hint itself or, where it reads as a regular expression,
// a short text for each alternative that it matches.
func matching(hint string) []string {
	if !strings.ContainsAny(hint, `^$[\|`) {
		return []string{hint}
	}
	pattern, err := syntax.Parse(hint, syntax.Perl)
	if err != nil {
		return []string{hint}
	}
	return matches(pattern)
}

func matches(pattern *syntax.Regexp) []string {
	var texts []string
	switch pattern.Op {
	case syntax.OpLiteral:
		return []string{string(pattern.Rune)}
	case syntax.OpCharClass:
		return []string{memberOf(pattern.Rune)}
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return []string{"a"}
	case syntax.OpCapture, syntax.OpPlus:
		return matches(pattern.Sub[0])
	case syntax.OpRepeat:
		return []string{strings.Repeat(matches(pattern.Sub[0])[0], pattern.Min)}
	case syntax.OpAlternate:
		for _, alternative := range pattern.Sub {
			texts = append(texts, matches(alternative)...)
		}
	default:
		texts = []string{""}
	}
	if pattern.Op == syntax.OpConcat {
		for _, part := range pattern.Sub {
			texts = product(texts, matches(part))
		}
	}
	return texts[:min(len(texts), mostHints)]
}

func product(starts, ends []string) (texts []string) {
	for _, start := range starts[:min(len(starts), mostHints)] {
		for _, end := range ends {
			texts = append(texts, start+end)
		}
	}
	return texts
}

// memberOf returns a plain character from pairs of bounds.
func memberOf(ranges []rune) string {
	for _, preferred := range "a1A" {
		for i := 0; i < len(ranges); i += 2 {
			if ranges[i] <= preferred && preferred <= ranges[i+1] {
				return string(preferred)
			}
		}
	}
	return string(ranges[:min(1, len(ranges))])
}
