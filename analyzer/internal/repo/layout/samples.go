package layout

import (
	"strings"
	"unicode"

	"tfsteady/analyzer/internal/lang/pattern"
)

// anyLetter stands in a sample where the pattern takes any letter.
const anyLetter = "\x00"

var nameSampler = pattern.Sampler{Most: maxWorkspaces, Choose: func(class pattern.Class) rune {
	if class.Has('x') {
		return rune(anyLetter[0])
	}
	return class[len(class)-1]
}}

// sampleOf returns one string that a regular expression matches, or "".
func sampleOf(regex string) string {
	samples, _ := nameSampler.Samples(regex)
	if len(samples) == 0 {
		return ""
	}
	return strings.ReplaceAll(samples[0], anyLetter, "x")
}

// regexMatches returns a string for each alternative that a regular expression spells out.
func regexMatches(regex string) (matches []string) {
	samples, _ := nameSampler.Samples(regex)
	for _, sample := range samples {
		// A pattern with no word in it takes names apart, and picks none out.
		if strings.ContainsFunc(sample, unicode.IsLetter) {
			matches = append(matches, completed(strings.ReplaceAll(sample, anyLetter, "x")))
		}
	}
	return matches
}
