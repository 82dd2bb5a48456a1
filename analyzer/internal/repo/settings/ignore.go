package settings

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfsteady/analyzer/finding"
)

// Ignore is one tfsteady:ignore comment.
type Ignore struct {
	Rules  []string
	Reason string
	File   string
	// Line is the comment's own. It covers the lines From to To.
	Line, From, To int
}

// IgnoreList is in the order of files and lines.
type IgnoreList []Ignore

// Find returns the comment that accepts a rule's finding on these lines, or nil.
func (l IgnoreList) Find(rule, file string, line, endLine int) *Ignore {
	for i, ignore := range l {
		if ignore.File == file && ignore.From <= max(line, endLine) && line <= ignore.To && slices.Contains(ignore.Rules, rule) {
			return &l[i]
		}
	}
	return nil
}

// FileIgnores returns the comments of a file in HCL's native syntax, and a skip for each mistake in them.
func FileIgnores(name string, content []byte) (IgnoreList, []finding.Skip) {
	if !bytes.Contains(content, []byte("tfsteady")) || strings.HasSuffix(name, ".json") {
		return nil, nil
	}
	// A syntax error is the parser's to report.
	tokens, _ := hclsyntax.LexConfig(content, name, hcl.InitialPos)
	var list IgnoreList
	var skips []finding.Skip
	var lines []codeLine
	for _, token := range tokens {
		if token.Type != hclsyntax.TokenComment {
			continue
		}
		ignore, mistakes := parseComment(string(token.Bytes))
		ignore.File, ignore.Line = name, token.Range.Start.Line
		for _, mistake := range mistakes {
			skips = append(skips, finding.Skip{File: name, Line: ignore.Line, Reason: "tfsteady:ignore comment: " + mistake})
		}
		if len(ignore.Rules) == 0 {
			continue
		}
		if lines == nil {
			lines = codeLines(tokens)
		}
		// The comment's own line if that has code, else the next that has.
		if i, _ := slices.BinarySearchFunc(lines, ignore.Line, func(l codeLine, n int) int { return l.number - n }); i < len(lines) {
			ignore.From, ignore.To = lines[i].number, lines[i].reach
			list = append(list, ignore)
		}
	}
	return list, skips
}

// directive splits a comment into its verb, its rules and the reason.
var directive = regexp.MustCompile(`(?s)^(?:#+|//+|/\*+)\s*tfsteady(:\s*|-)([\w-]+)\s*([\w-]+(?:\s*,\s*[\w-]+)*)?[\s:,-]*(.*?)\s*(?:\*/)?$`)

// parseComment gives no rules for an ordinary comment, nor for one that accepts nothing.
func parseComment(comment string) (ignore Ignore, mistakes []string) {
	parts := directive.FindStringSubmatch(comment)
	if parts == nil {
		return Ignore{}, nil
	}
	separator, verb, rules, reason := parts[1], parts[2], parts[3], strings.Join(strings.Fields(parts[4]), " ")
	switch {
	case separator != ":" && distance(verb, "ignore") > 2: // prose that starts with our name
		return Ignore{}, nil
	case verb != "ignore" || separator != ":":
		return Ignore{}, []string{unknown("directive", "tfsteady"+separator+verb, []string{"tfsteady:ignore"})}
	case rules == "":
		return Ignore{}, []string{"it names no rule; write tfsteady:ignore RULE REASON"}
	}
	for rule := range strings.SplitSeq(rules, ",") {
		if rule = strings.TrimSpace(rule); slices.Contains(finding.Rules(), rule) {
			ignore.Rules = append(ignore.Rules, rule)
		} else {
			mistakes = append(mistakes, unknown("rule", rule, finding.Rules()))
		}
	}
	if ignore.Reason = reason; reason == "" {
		return Ignore{}, append(mistakes, "it gives no reason, so it accepts nothing; write tfsteady:ignore RULE REASON")
	}
	return ignore, mistakes
}

// codeLine is a line with code on it. Reach is the last line of what it opens.
type codeLine struct {
	number, reach int
}

func codeLines(tokens hclsyntax.Tokens) []codeLine {
	lines := []codeLine{}
	var open []int // for each open bracket, the index of the line that answers for it
	owner := 0
	for _, token := range tokens {
		number := token.Range.Start.Line
		if token.Type == hclsyntax.TokenComment || token.Type == hclsyntax.TokenNewline || token.Type == hclsyntax.TokenEOF {
			continue
		}
		if len(lines) == 0 || lines[len(lines)-1].number != number {
			owner, lines = len(lines), append(lines, codeLine{number, number})
		}
		switch token.Type {
		case hclsyntax.TokenOBrace, hclsyntax.TokenOBrack, hclsyntax.TokenOParen, hclsyntax.TokenOHeredoc,
			hclsyntax.TokenTemplateInterp, hclsyntax.TokenTemplateControl:
			open = append(open, owner)
		case hclsyntax.TokenCBrace, hclsyntax.TokenCBrack, hclsyntax.TokenCParen, hclsyntax.TokenCHeredoc,
			hclsyntax.TokenTemplateSeqEnd:
			if last := len(open) - 1; last >= 0 {
				// What opens after this on the line, as in "} : {", continues the same expression.
				owner, open = open[last], open[:last]
				lines[owner].reach = number
			}
		}
	}
	return lines
}
