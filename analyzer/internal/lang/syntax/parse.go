// Package syntax parses HCL without trusting it, and reads the names in what it parsed.
package syntax

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"tfsteady/analyzer/finding"
)

// Parse reads a file in HCL's native syntax. It returns the body, or a Blocking
// skip that says why there is none.
func Parse(name string, content []byte) (*hclsyntax.Body, *finding.Skip) {
	if problem := screen(name, content, inCode); problem != nil {
		return nil, problem
	}
	parsed, diagnostics := hclsyntax.ParseConfig(content, name, hcl.InitialPos)
	if diagnostics.HasErrors() {
		problem := Problem(name, diagnostics)
		if bytes.Contains(content, []byte("\r")) && !bytes.Contains(content, []byte("\n")) {
			problem = Error(problem.File, problem.Line, "the lines end in CR alone, and Terraform reads only LF or CRLF")
		}
		return nil, problem
	}
	return parsed.Body.(*hclsyntax.Body), nil
}

// ParseTemplate is Parse for what templatefile reads.
func ParseTemplate(name string, content []byte) (hclsyntax.Expression, *finding.Skip) {
	if problem := screen(name, content, inTemplate); problem != nil {
		return nil, problem
	}
	expr, diagnostics := parseTemplate(content, name)
	if diagnostics.HasErrors() {
		return nil, Problem(name, diagnostics)
	}
	return expr, nil
}

// screen refuses what the parser would crash on or misname.
func screen(name string, content []byte, start mode) *finding.Skip {
	if bytes.HasPrefix(content, []byte("\xff\xfe")) || bytes.HasPrefix(content, []byte("\xfe\xff")) {
		return &finding.Skip{File: name, Line: 1, Reason: "the file is saved as UTF-16, and Terraform reads only UTF-8", Blocking: true}
	}
	if offset := tooDeep(content, start); offset >= 0 {
		return nestingProblem(name, 1+bytes.Count(content[:offset], []byte("\n")))
	}
	return nil
}

var nestingReason = fmt.Sprintf("past the limit of %d levels of nesting", maxNesting)

func nestingProblem(name string, line int) *finding.Skip {
	return &finding.Skip{File: name, Line: line, Reason: nestingReason, Blocking: true, PastLimit: true}
}

// Problem returns a Blocking skip for the first error, as the later ones tend
// to follow from it. Name is the file of one that has no range.
func Problem(name string, diagnostics hcl.Diagnostics) *finding.Skip {
	first := diagnostics[slices.IndexFunc(diagnostics, func(d *hcl.Diagnostic) bool { return d.Severity == hcl.DiagError })]
	line := 1
	if first.Subject != nil {
		name, line = first.Subject.Filename, max(first.Subject.Start.Line, 1)
	}
	return Error(name, line, first.Summary+". "+first.Detail)
}

// Error returns the Blocking skip for a syntax error.
func Error(name string, line int, detail string) *finding.Skip {
	return &finding.Skip{File: name, Line: line, Reason: "syntax error: " + detail, Blocking: true, Syntax: true}
}

// ScreenJSON returns a Blocking skip for a JSON file that its parser would crash on or misname, or nil.
func ScreenJSON(name string, content []byte) *finding.Skip { return screen(name, content, inJSON) }

// ParseString parses the text of a string as a template, or else as an
// expression. It returns the result, or a Blocking skip that says why there is none.
func ParseString(text string, asTemplate bool, name string, start hcl.Pos) (hclsyntax.Expression, *finding.Skip) {
	parse, first := hclsyntax.ParseExpression, inCode
	if asTemplate {
		parse, first = hclsyntax.ParseTemplate, inTemplate
	}
	if tooDeep([]byte(text), first) >= 0 {
		return nil, nestingProblem(name, start.Line)
	}
	expr, diagnostics := parse([]byte(text), name, start)
	if diagnostics.HasErrors() {
		return nil, Problem(name, diagnostics)
	}
	return expr, nil
}

// DecodeText returns a command's saved output as UTF-8, also where PowerShell has redirected it as UTF-16.
func DecodeText(content []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	return text, err
}
