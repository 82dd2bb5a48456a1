package templates

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"tfsteady/analyzer/finding"
)

// Verdict sums a report up in a few words, and says first what goes.
func (v reportView) Verdict() string { return v.verdict(false) }

// Title is Verdict for a check run, which gives what is destroyed and replaced even if that is nothing.
func (v reportView) Title() string { return v.verdict(len(v.Report.Plans) > 0) }

func (v reportView) verdict(withNoLosses bool) string {
	text := v.outcome()
	inCallers := v.totalsInCallers()
	if inCallers.lost() > 0 {
		text = inCallers.losses() + " in callers; " + lowerFirst(text)
	}
	switch t := totalsOf(v.Report.Plans...); {
	case t.lost() > 0:
		text = t.losses() + "; " + lowerFirst(text)
	case withNoLosses && !isBlocked(v.Report) && inCallers.lost() == 0:
		text += "; " + t.losses()
	}
	if v.isPartial() {
		return "Partly checked (" + v.firstUnchecked() + "): " + lowerFirst(text)
	}
	return text
}

func lowerFirst(text string) string { return strings.ToLower(text[:1]) + text[1:] }

// isPartial reports whether what could not be read is the most that there is to say.
func (v reportView) isPartial() bool {
	return !v.Report.Complete() && !isBlocked(v.Report) &&
		!slices.ContainsFunc(v.Report.Findings, func(f finding.Finding) bool { return f.Level.AtLeast(v.threshold()) })
}

// firstUnchecked names it by the first half of its reason.
func (v reportView) firstUnchecked() string {
	const room = 130
	unchecked := slices.DeleteFunc(slices.Clone(v.Report.Skipped), func(s finding.Skip) bool { return !s.Unchecked })
	subject, _ := halves(oneLine(unchecked[0].Reason))
	if len(subject) > room {
		subject = clip(cmp.Or(v.site.place(unchecked[0].File, unchecked[0].Line, 0).Text(), subject), room)
	}
	if len(unchecked) > 1 {
		subject += fmt.Sprintf(", and %d more", len(unchecked)-1)
	}
	return subject
}

// outcome never says that there are no findings in what could not be read.
func (v reportView) outcome() string {
	report, accepted := v.Report, v.Accepted.Total()
	text := tally(report.Findings)
	switch {
	case isBlocked(report) && text == "":
		text = "Not fully analysed"
	case v.isPartial():
		text = cmp.Or(text, "No findings") + " in the rest"
	case !report.Complete():
		text += ", not fully analysed"
	case text == "" && accepted == 0 && report.Coverage.Roots == 0 && len(report.Skipped) == 0:
		text = "No Terraform is affected"
	case accepted > 0:
		text = cmp.Or(text, "No open findings")
	default:
		text = cmp.Or(text, "No findings")
	}
	if accepted > 0 {
		text += fmt.Sprintf(", %d accepted", accepted)
	}
	return text
}
