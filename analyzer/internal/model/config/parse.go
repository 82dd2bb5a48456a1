package config

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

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
		problem := SyntaxError(name, diagnostics)
		if bytes.Contains(content, []byte("\r")) && !bytes.Contains(content, []byte("\n")) {
			problem.Reason = "syntax error: the lines end in CR alone, and Terraform reads only LF or CRLF"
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
	expr, diagnostics := hclsyntax.ParseTemplate(content, name, hcl.InitialPos)
	if diagnostics.HasErrors() {
		return nil, SyntaxError(name, diagnostics)
	}
	return expr, nil
}

// screen refuses what the parser would crash on or misname.
func screen(name string, content []byte, start mode) *finding.Skip {
	if bytes.HasPrefix(content, []byte("\xff\xfe")) || bytes.HasPrefix(content, []byte("\xfe\xff")) {
		return &finding.Skip{File: name, Line: 1, Reason: "the file is saved as UTF-16, and Terraform reads only UTF-8", Blocking: true}
	}
	if offset := tooDeep(content, start); offset >= 0 {
		return &finding.Skip{File: name, Line: 1 + bytes.Count(content[:offset], []byte("\n")), Reason: nestingReason, Blocking: true}
	}
	return nil
}

var nestingReason = fmt.Sprintf("past the limit of %d levels of nesting", maxNesting)

// SyntaxError returns a Blocking skip for the first error, as the later ones tend
// to follow from it. Name is the file of one that has no range.
func SyntaxError(name string, diagnostics hcl.Diagnostics) *finding.Skip {
	first := diagnostics[slices.IndexFunc(diagnostics, func(d *hcl.Diagnostic) bool { return d.Severity == hcl.DiagError })]
	problem := &finding.Skip{File: name, Line: 1, Reason: "syntax error: " + first.Summary + ". " + first.Detail, Blocking: true}
	if first.Subject != nil {
		problem.File, problem.Line = first.Subject.Filename, max(first.Subject.Start.Line, 1)
	}
	return problem
}

func problemAt(at hcl.Range, format string, args ...any) finding.Skip {
	return finding.Skip{File: at.Filename, Line: at.Start.Line, Reason: fmt.Sprintf(format, args...), Blocking: true}
}

// InOrder returns a body's attributes as they stand in the source.
func InOrder(attributes hclsyntax.Attributes) []*hclsyntax.Attribute {
	sorted := slices.AppendSeq(make([]*hclsyntax.Attribute, 0, len(attributes)), maps.Values(attributes))
	slices.SortFunc(sorted, func(a, b *hclsyntax.Attribute) int {
		return cmp.Or(cmp.Compare(a.SrcRange.Filename, b.SrcRange.Filename), cmp.Compare(a.SrcRange.Start.Byte, b.SrcRange.Start.Byte))
	})
	return sorted
}
