package review

import (
	"slices"
	"strings"

	"tfsteady/analyzer/finding"
)

// A caller can withdraw its consent at any time, so what a comment says of it
// lasts only while each new check still shows that caller.

func callersOf(f finding.Finding) string {
	var digests []string
	for _, hit := range f.Callers {
		digests = append(digests, shortDigest(hit.Repository))
	}
	digests = slices.Compact(slices.Sorted(slices.Values(digests)))
	return strings.Join(digests[:min(len(digests), maxDigests)], ".")
}

// hasAllCallers reports whether the report lists each caller that a comment names.
func hasAllCallers(report *finding.Report, m marker) bool {
	for named := range strings.FieldsFuncSeq(m.callers, func(r rune) bool { return r == '.' }) {
		if !slices.ContainsFunc(report.Callers, func(c finding.Caller) bool { return shortDigest(c.Repository) == named }) {
			return false
		}
	}
	return true
}

// quotable is what a closed thread may keep of its text. Nothing would take a caller's values out of it later.
func (t thread) quotable() string {
	if t.marker.callers != "" {
		return ""
	}
	return t.text
}
