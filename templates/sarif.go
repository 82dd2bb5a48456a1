package templates

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"

	"tfsteady/analyzer/finding"
	"tfsteady/docs/rules"
)

// object is a node of a SARIF log, which is only ever written.
type object = map[string]any

// sarifText escapes what SARIF takes for links and placeholders.
var sarifText = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

func sarifMessage(text string) object {
	// Viewers differ on these escapes, so they are used only where a text needs them.
	if text = oneLine(text); strings.Contains(text, "](") {
		text = sarifText.Replace(text)
	}
	return object{"text": text}
}

func (s site) sarif(report *finding.Report, version string) object {
	results, notifications := []object{}, []object{}
	for _, f := range report.Findings {
		results = append(results, s.sarifResult(f))
	}
	if losses := s.report(report, 0).Losses(); losses != "" {
		notifications = append(notifications, object{"level": "warning", "message": sarifMessage(losses)})
	}
	for _, skip := range report.Skipped {
		notification := object{"level": "note", "message": sarifMessage(skip.Reason)}
		if skip.Blocking {
			notification["level"] = "error"
		} else if skip.Unchecked {
			notification["level"] = "warning"
		}
		if skip.File != "" {
			notification["locations"] = []object{s.sarifLocation(skip.File, skip.Line, skip.Line)}
		}
		notifications = append(notifications, notification)
	}
	return object{
		"$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
		"version": "2.1.0",
		"runs": []object{{
			"tool": object{"driver": object{"name": "tfsteady", "version": cmp.Or(version, "unknown"), "rules": sarifRules()}},
			// Code scanning drops every result of a run that is not successful, so what was left out is only notified.
			"invocations": []object{{"executionSuccessful": true, "toolExecutionNotifications": notifications}},
			"columnKind":  "utf16CodeUnits",
			"results":     results,
			"properties":  object{"complete": report.Complete(), "totals": totalsOf(report.Plans...)},
		}},
	}
}

// relativeLink leads to another page of the manual, which has no address on the web.
var relativeLink = regexp.MustCompile(`\[([^\]]+)\]\([\w./-]*(?:\.md)?(?:#[\w-]*)?\)`)

func sarifRules() []object {
	var described []object
	for _, id := range finding.Rules() {
		page, _ := rules.Page(id)
		page = relativeLink.ReplaceAllString(page, "$1")
		summary := object{"text": rules.Summary(id)}
		described = append(described, object{
			"id": id, "shortDescription": summary, "fullDescription": summary, "help": object{"text": page, "markdown": page},
		})
	}
	return described
}

func (s site) sarifResult(f finding.Finding) object {
	location := s.sarifLocation(f.File, f.Line, f.EndLine)
	location["logicalLocations"] = []object{{"fullyQualifiedName": f.Address}}
	message := f.Message
	if len(f.Inputs) > 0 {
		message += " Inputs that show it: " + strings.Join(assignments(f.Inputs), ", ") + "."
	}
	if f.Fix == nil && f.Remedy != "" {
		message += " " + f.Remedy
	}
	result := object{
		"ruleId": f.Rule, "ruleIndex": slices.Index(finding.Rules(), f.Rule), "level": severity(f.Level, "note"),
		"message": sarifMessage(message), "locations": []object{location},
		// Code scanning matches alerts by the first of these alone.
		"partialFingerprints": object{"primaryLocationLineHash": f.Fingerprint + ":1", "tfsteady/v1": f.Fingerprint},
		"properties":          object{"root": f.Root, "instances": own(f.Instances)},
	}
	if len(f.Causes) > 0 {
		result["codeFlows"] = []object{s.sarifFlow(f)}
	}
	if f.Fix != nil && len(f.Fix.Edits) > 0 {
		result["fixes"] = []object{s.sarifFix(f.Fix)}
	}
	return result
}

func (s site) sarifFlow(f finding.Finding) object {
	var steps []object
	for _, cause := range append(own(f.Causes), finding.Cause{File: f.File, Line: f.Line, Message: f.Message}) {
		location := object{}
		if cause.File != "" {
			location = s.sarifLocation(cause.File, cause.Line, cause.Line)
		}
		location["message"] = sarifMessage(cause.Message)
		steps = append(steps, object{"location": location})
	}
	return object{"threadFlows": []object{{"locations": steps}}}
}

func (s site) sarifArtifact(file string) object { return object{"uri": escapePath(s.path(file))} }

func (s site) sarifLocation(file string, line, endLine int) object {
	physical := object{"artifactLocation": s.sarifArtifact(file)}
	if line > 0 {
		physical["region"] = object{"startLine": line, "endLine": max(line, endLine)}
	}
	return object{"physicalLocation": physical}
}

func (s site) sarifFix(fix *finding.Fix) object {
	var changes []object
	files, edits := editsByFile(fix)
	for _, file := range files {
		content, _ := s.read(file)
		var replacements []object
		for _, edit := range edits[file] {
			replacements = append(replacements, object{
				"deletedRegion": deletedRegion(string(content), edit), "insertedContent": object{"text": edit.Text},
			})
		}
		changes = append(changes, object{"artifactLocation": s.sarifArtifact(file), "replacements": replacements})
	}
	return object{"description": sarifMessage(fix.Summary), "artifactChanges": changes}
}

// deletedRegion takes in the edit's last line end, which a region of whole
// lines would leave. The last line of a file may have none.
func deletedRegion(content string, edit finding.Edit) object {
	lines := strings.Split(content, "\n")
	startOf := func(line int) (int, int) {
		if content == "" || line <= len(lines) {
			return line, 1
		}
		return len(lines), len(utf16.Encode([]rune(lines[len(lines)-1]))) + 1
	}
	region := object{}
	region["startLine"], region["startColumn"] = startOf(edit.Line)
	region["endLine"], region["endColumn"] = startOf(edit.EndLine + 1)
	return region
}
