package templates

import (
	"fmt"
	"strings"

	"tfsteady/analyzer/finding"
)

var (
	workflowData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	workflowProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// severity is a level as GitHub Actions and SARIF name it. They differ in the lowest.
func severity(level finding.Level, lowest string) string {
	switch level {
	case finding.Failure:
		return "error"
	case finding.Warning:
		return "warning"
	}
	return lowest
}

// workflowCommands makes GitHub Actions annotate the findings, and what blocks
// the check. Actions shows only a few annotations, so other skips are log lines.
func (s site) workflowCommands(report *finding.Report) string {
	var lines []string
	view := s.report(report, allRows)
	if losses := view.Losses(); losses != "" {
		lines = append(lines, workflowCommand("notice", place{}, "tfsteady", losses))
	}
	for _, f := range s.findings(report.Findings, allRows).Items {
		title, message := s.annotation(f.Finding)
		lines = append(lines, workflowCommand(severity(f.Level, "notice"), f.At, title, message))
	}
	for _, skip := range view.Skipped().Items {
		title, message := SkipAnnotation(finding.Skip{Reason: skip.Reason})
		if skip.Blocking {
			lines = append(lines, workflowCommand("error", skip.At, title, message))
			continue
		}
		if skip.Unchecked {
			lines = append(lines, workflowCommand("warning", skip.At, title, message))
			continue
		}
		// The runner takes its older form of command anywhere in a line.
		lines = append(lines, strings.ReplaceAll(fmt.Sprintf("%s: %s %s", title, skip.At.Text(), message), "##[", "## ["))
	}
	return strings.Join(append(lines, strings.ReplaceAll(strings.TrimSpace(view.Verdict()+". "+view.Coverage()), "##[", "## [")), "\n")
}

func workflowCommand(name string, at place, title, message string) string {
	properties := ""
	if at.File != "" {
		properties = "file=" + workflowProperty.Replace(visible(at.site.path(at.File))) + ","
	}
	if at.Line > 0 {
		properties += fmt.Sprintf("line=%d,endLine=%d,", at.Line, at.EndLine)
	}
	return fmt.Sprintf("::%s %stitle=%s::%s", name, properties, workflowProperty.Replace(title), workflowData.Replace(message))
}
