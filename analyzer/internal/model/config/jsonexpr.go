package config

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/lang/syntax"
)

// reading is what the strings in a JSON value stand for.
type reading uint8

const (
	asTemplate reading = iota
	asExpression
	asLiteral
)

func (r *jsonReader) expression(value hcl.Expression, as reading) hclsyntax.Expression {
	switch r.first(value) {
	case '"':
		return r.text(value, as)
	case '[':
		list := &hclsyntax.TupleConsExpr{SrcRange: value.Range(), OpenRange: value.StartRange()}
		items, _ := hcl.ExprList(value)
		for _, item := range items {
			list.Exprs = append(list.Exprs, r.expression(item, as))
		}
		return list
	case '{':
		object := &hclsyntax.ObjectConsExpr{SrcRange: value.Range(), OpenRange: value.StartRange()}
		for _, property := range r.properties(value) {
			key := &hclsyntax.ObjectConsKeyExpr{Wrapped: r.text(property.Key, as)}
			object.Items = append(object.Items, hclsyntax.ObjectConsItem{KeyExpr: key, ValueExpr: r.expression(property.Value, as)})
		}
		return object
	}
	literal, _ := value.Value(nil)
	return &hclsyntax.LiteralValueExpr{Val: literal, SrcRange: value.Range()}
}

func (r *jsonReader) text(value hcl.Expression, as reading) hclsyntax.Expression {
	whole := value.Range()
	inner := whole
	inner.Start.Byte, inner.Start.Column = inner.Start.Byte+1, inner.Start.Column+1
	inner.End.Byte, inner.End.Column = inner.End.Byte-1, inner.End.Column-1
	text, offsets := decodeJSONString(inner.SliceBytes(r.content))
	literal := &hclsyntax.TemplateExpr{SrcRange: whole, Parts: []hclsyntax.Expression{
		&hclsyntax.LiteralValueExpr{Val: cty.StringVal(text), SrcRange: inner},
	}}
	isTemplate := strings.Contains(text, "${") || strings.Contains(text, "%{")
	if as == asLiteral || as == asTemplate && !isTemplate {
		return literal
	}
	expr, problem := syntax.ParseString(text, as != asExpression || strings.HasPrefix(text, "${"), whole.Filename, hcl.InitialPos)
	if expr == nil {
		problem.File, problem.Line = whole.Filename, whole.Start.Line
		r.fail(*problem)
		return literal
	}
	place := func(pos hcl.Pos) hcl.Pos {
		offset := offsets[min(pos.Byte, len(offsets)-1)]
		return hcl.Pos{Line: inner.Start.Line, Column: inner.Start.Column + offset.characters, Byte: inner.Start.Byte + offset.bytes}
	}
	moveRanges(expr, func(at hcl.Range) hcl.Range {
		return hcl.Range{Filename: whole.Filename, Start: place(at.Start), End: place(at.End)}
	})
	switch template := expr.(type) { // as in native syntax, a template's range has its quotes
	case *hclsyntax.TemplateExpr:
		template.SrcRange = whole
	case *hclsyntax.TemplateWrapExpr:
		template.SrcRange = whole
	}
	return expr
}

func jsonString(value hcl.Expression) string {
	text, _ := value.Value(nil)
	return text.AsString()
}

// savedOffset is a distance into a string as it is saved.
type savedOffset struct {
	bytes, characters int
}

// decodeJSONString takes what stands between the quotes of a valid JSON string.
// It returns the text, and the place of each of its bytes and of its end.
func decodeJSONString(saved []byte) (string, []savedOffset) {
	text := make([]byte, 0, len(saved))
	offsets := make([]savedOffset, 0, len(saved)+1)
	var at savedOffset
	for at.bytes < len(saved) {
		character, size := utf8.DecodeRune(saved[at.bytes:])
		width := 1
		if character == '\\' {
			character, size = decodeJSONEscape(saved[at.bytes:])
			width = size
		}
		for text = utf8.AppendRune(text, character); len(offsets) < len(text); {
			offsets = append(offsets, at)
		}
		at = savedOffset{at.bytes + size, at.characters + width}
	}
	return string(text), append(offsets, at)
}

func decodeJSONEscape(saved []byte) (character rune, size int) {
	if saved[1] != 'u' {
		return rune("\"\\/\b\f\n\r\t"[strings.IndexByte(`"\/bfnrt`, saved[1])]), 2
	}
	unit := func(digits []byte) rune {
		number, _ := strconv.ParseUint(string(digits), 16, 16)
		return rune(number)
	}
	character = unit(saved[2:6])
	if len(saved) >= 12 && string(saved[6:8]) == `\u` {
		if pair := utf16.DecodeRune(character, unit(saved[8:12])); pair != utf8.RuneError {
			return pair, 12
		}
	}
	return character, 6
}
