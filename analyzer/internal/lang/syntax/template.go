package syntax

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// HCL makes a token of each line of a template's text, and joins those in time that grows with the square of their number.
// An API's description takes seconds. So what ends a token is masked while a long template is parsed.

// fewLines is the most that a template may have for masking to cost more than it saves.
const fewLines = 500

var (
	mask   = strings.NewReplacer("\n", "\x01", "\r\n", "\x02\x01", "$", "\x03", "%", "\x04")
	unmask = strings.NewReplacer("\x01", "\n", "\x02", "\r", "\x03", "$", "\x04", "%")
	// spellsMask matches the escapes that can give a mask.
	spellsMask = regexp.MustCompile(`\\(u|U0000)000[1-4]`)
)

// parseTemplate is hclsyntax.ParseTemplate, but for the lines and columns in the ranges of what is valid.
func parseTemplate(content []byte, name string) (hclsyntax.Expression, hcl.Diagnostics) {
	if bytes.Count(content, []byte("\n")) > fewLines && !bytes.ContainsAny(content, "\x01\x02\x03\x04") && !spellsMask.Match(content) {
		if expr, diagnostics := hclsyntax.ParseTemplate(masked(content), name, hcl.InitialPos); !diagnostics.HasErrors() {
			return expr, hclsyntax.VisitAll(expr, restore)
		}
	}
	return hclsyntax.ParseTemplate(content, name, hcl.InitialPos)
}

// masked masks the text that lies outside every interpolation and directive.
func masked(content []byte) []byte {
	content = bytes.TrimPrefix(content, []byte("\ufeff"))           // as the lexer does
	tokens, _ := hclsyntax.LexTemplate(content, "", hcl.InitialPos) // the parser reports what is wrong
	result, start, depth := bytes.Clone(content), 0, 0
	for _, token := range tokens {
		switch token.Type {
		case hclsyntax.TokenTemplateInterp, hclsyntax.TokenTemplateControl, hclsyntax.TokenEOF:
			if depth++; depth == 1 {
				maskText(result[start:token.Range.Start.Byte])
			}
		case hclsyntax.TokenTemplateSeqEnd:
			depth, start = depth-1, token.Range.End.Byte
		default:
		}
	}
	return result
}

// maskText spares the lines that hold an escape, and two at each end, which a ~ may strip.
func maskText(text []byte) {
	const spared = 2
	lines := bytes.SplitAfter(text, []byte("\n"))
	for i := spared; i < len(lines)-spared-1; i++ {
		if line := string(lines[i]); !strings.Contains(line, "${") && !strings.Contains(line, "%{") {
			copy(lines[i], mask.Replace(line))
		}
	}
}

func restore(node hclsyntax.Node) hcl.Diagnostics {
	if literal, ok := node.(*hclsyntax.LiteralValueExpr); ok && literal.Val.Type() == cty.String {
		literal.Val = cty.StringVal(unmask.Replace(literal.Val.AsString()))
	}
	return nil
}
