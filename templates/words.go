package templates

import (
	"strings"

	"tfsteady/analyzer/finding"
	"tfsteady/internal/english"
)

var levels = []finding.Level{finding.Failure, finding.Warning, finding.Notice}

func icon(level finding.Level) string {
	switch level {
	case finding.Failure:
		return "❌"
	case finding.Warning:
		return "⚠️"
	}
	return "ℹ️"
}

func capital(level finding.Level) string {
	return strings.ToUpper(string(level[:min(1, len(level))])) + string(level[min(1, len(level)):])
}

func shortCommit(commit string) string { return commit[:min(7, len(commit))] }

// tally is "2 failures, 1 notice", or "" for no findings. Those of one cause count once.
func tally(findings []finding.Finding) string {
	counts := map[finding.Level]int{}
	for _, group := range finding.ByCause(findings) {
		counts[group[0].Level]++
	}
	var parts []string
	for _, level := range levels {
		if counts[level] > 0 {
			parts = append(parts, english.Count(counts[level], string(level)))
		}
	}
	return strings.Join(parts, ", ")
}

// halves shortens a sentence such as "this is not analysed: that is why" to either side of its colon.
// One without a colon stays whole.
func halves(sentence string) (what, why string) {
	if what, why, found := strings.Cut(sentence, ": "); found {
		return what, why
	}
	return sentence, sentence
}
