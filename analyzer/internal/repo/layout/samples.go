package layout

import (
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
)

// sampleOf returns one string that a pattern matches, or "".
func sampleOf(pattern string) string {
	if parsed, err := syntax.Parse(pattern, syntax.Perl); err == nil {
		for _, sample := range samples(parsed) {
			return strings.ReplaceAll(sample, freeMark, "x")
		}
	}
	return ""
}

// regexMatches returns a string for each alternative that a pattern spells out.
func regexMatches(pattern string) []string {
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return nil
	}
	var matches []string
	for _, match := range samples(parsed) {
		// A pattern with no word in it takes names apart, and picks none out.
		if strings.ContainsFunc(strings.ReplaceAll(match, freeMark, ""), unicode.IsLetter) {
			matches = append(matches, completed(strings.ReplaceAll(match, freeMark, "x")))
		}
	}
	return matches
}

// freeMark stands in a sample for any letter.
const freeMark = "\x00"

func samples(pattern *syntax.Regexp) []string {
	var all []string
	switch pattern.Op {
	case syntax.OpLiteral:
		if pattern.Flags&syntax.FoldCase != 0 {
			return []string{strings.ToLower(string(pattern.Rune))}
		}
		return []string{string(pattern.Rune)}
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return []string{freeMark}
	case syntax.OpCharClass:
		return classSample(pattern.Rune)
	case syntax.OpCapture, syntax.OpPlus:
		return samples(pattern.Sub[0])
	case syntax.OpStar, syntax.OpQuest:
		if part := pattern.Sub[0]; part.Op == syntax.OpLiteral && len(part.Rune) == 1 { // "prod*" is meant as a glob
			return samples(part)
		}
		return []string{""}
	case syntax.OpRepeat:
		for _, sample := range samples(pattern.Sub[0]) {
			all = append(all, strings.Repeat(sample, min(pattern.Min, 8)))
		}
	case syntax.OpAlternate:
		for _, alternative := range pattern.Sub {
			all = append(all, samples(alternative)...)
		}
	case syntax.OpConcat:
		all = []string{""}
		for _, part := range pattern.Sub {
			all = product(all, samples(part))
		}
	default: // anchors
		return []string{""}
	}
	return slices.DeleteFunc(all[:min(len(all), maxWorkspaces)], func(sample string) bool { return len(sample) > maxWorkspaceLength })
}

// classSample takes a class as pairs of first and last characters.
func classSample(ranges []rune) []string {
	for i := 0; i < len(ranges); i += 2 {
		if ranges[i] <= 'x' && 'x' <= ranges[i+1] {
			return []string{freeMark}
		}
	}
	if len(ranges) == 0 {
		return nil
	}
	return []string{string(ranges[len(ranges)-1])}
}

func product(prefixes, suffixes []string) []string {
	var all []string
	for _, prefix := range prefixes {
		for _, suffix := range suffixes {
			if len(all) < maxWorkspaces {
				all = append(all, prefix+suffix)
			}
		}
	}
	return all
}
