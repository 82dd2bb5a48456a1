// Package pattern makes up short texts that a regular expression matches.
package pattern

import (
	"regexp/syntax"
	"strings"
	"unicode"
)

// Class is the characters that may stand in one place, as pairs of first and last.
type Class []rune

// Has reports whether a character is in the class.
func (c Class) Has(r rune) bool {
	for i := 0; i < len(c); i += 2 {
		if c[i] <= r && r <= c[i+1] {
			return true
		}
	}
	return false
}

// Sampler says how to fill in what a pattern leaves open.
type Sampler struct {
	// Choose returns a character for a class, which is never empty.
	Choose func(Class) rune
	// Most bounds the texts for one pattern.
	Most int
}

// Samples returns a text for each alternative that a pattern spells out, and false if it is not valid.
// Anchors are not looked at, so one that no text can satisfy goes unnoticed.
func (s Sampler) Samples(pattern string) ([]string, bool) {
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return nil, false
	}
	return s.of(parsed), true
}

func (s Sampler) of(pattern *syntax.Regexp) (texts []string) {
	switch pattern.Op {
	case syntax.OpLiteral:
		if pattern.Flags&syntax.FoldCase != 0 {
			return []string{strings.ToLower(string(pattern.Rune))}
		}
		return []string{string(pattern.Rune)}
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return []string{string(s.Choose(Class{0, unicode.MaxRune}))}
	case syntax.OpCharClass:
		if len(pattern.Rune) > 0 {
			texts = []string{string(s.Choose(pattern.Rune))}
		}
	case syntax.OpCapture, syntax.OpPlus:
		return s.of(pattern.Sub[0])
	case syntax.OpStar, syntax.OpQuest:
		if part := pattern.Sub[0]; part.Op == syntax.OpLiteral && len(part.Rune) == 1 { // "prod*" is meant as a glob
			return s.of(part)
		}
		return []string{""}
	case syntax.OpRepeat:
		for _, text := range s.of(pattern.Sub[0]) {
			texts = append(texts, strings.Repeat(text, pattern.Min))
		}
	case syntax.OpAlternate:
		for _, alternative := range pattern.Sub {
			texts = append(texts, s.of(alternative)...)
		}
	case syntax.OpConcat:
		texts = []string{""}
		for _, part := range pattern.Sub {
			texts = s.product(texts, s.of(part))
		}
	default:
		return []string{""}
	}
	return texts[:min(len(texts), s.Most)]
}

func (s Sampler) product(starts, ends []string) (texts []string) {
	for _, start := range starts {
		for _, end := range ends[:min(len(ends), s.Most-len(texts))] {
			texts = append(texts, start+end)
		}
	}
	return texts
}
