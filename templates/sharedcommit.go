package templates

import "fmt"

// SharedCommit is the output of a check run that takes a worse verdict from
// another pull request with the same commit. summary is that of its own.
func SharedCommit(other, own int, fails bool, summary string) (title, whole string) {
	what, mark := "Not fully checked", icon("warning")
	if fails {
		what, mark = "Fails", icon("failure")
	}
	return fmt.Sprintf("%s for pull request #%d, which has the same commit", what, other), fmt.Sprintf(
		"%s **%s for pull request #%d.** It ends in the same commit as #%d, and GitHub shows one check on both, so this is the worse of their verdicts. "+
			"Once #%[3]d is closed or has moved on, press **Re-run**.\n\n## For #%[4]d alone\n\n%s", mark, what, other, own, summary)
}
