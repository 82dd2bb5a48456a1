package config

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/lang/syntax"
)

// IsWorkspace reports whether a reference is to the workspace's name.
func IsWorkspace(traversal hcl.Traversal) bool {
	root := traversal.RootName()
	return (root == "terraform" || root == "tofu") && syntax.StepName(traversal, 1) == "workspace"
}

func newAttribute(attribute *hclsyntax.Attribute) *Attribute {
	return &Attribute{Name: attribute.Name, Expr: attribute.Expr, Range: attribute.SrcRange}
}

// attributeOf returns nil where the body has no such argument.
func attributeOf(body *hclsyntax.Body, name string) *Attribute {
	if attribute := body.Attributes[name]; attribute != nil {
		return newAttribute(attribute)
	}
	return nil
}

// constant returns the value of an argument that refers to nothing. It is null
// for a missing argument and for any other.
func constant(attribute *Attribute, want cty.Type) cty.Value {
	if attribute == nil {
		return cty.NullVal(want)
	}
	value, diagnostics := syntax.Evaluate(attribute.Expr, nil)
	if diagnostics.HasErrors() {
		return cty.NullVal(want)
	}
	return knownAs(value, want)
}

func constantString(attribute *Attribute) string {
	return stringOf(constant(attribute, cty.String))
}

func knownAs(value cty.Value, want cty.Type) cty.Value {
	value, err := convert.Convert(value, want)
	if err != nil || !value.IsWhollyKnown() {
		return cty.NullVal(want)
	}
	return value
}

func stringOf(value cty.Value) string {
	if value = knownAs(value, cty.String); value.IsNull() {
		return ""
	}
	return value.AsString()
}

// unquote turns the old spelling of a reference or keyword, in quotes, into the bare one.
func unquote(expr hclsyntax.Expression) hclsyntax.Expression {
	if wrap, ok := expr.(*hclsyntax.TemplateWrapExpr); ok {
		return wrap.Wrapped
	}
	template, ok := expr.(*hclsyntax.TemplateExpr)
	if !ok || !template.IsStringLiteral() {
		return expr
	}
	text, at := constantString(&Attribute{Expr: expr}), template.Parts[0].Range()
	bare, _ := syntax.ParseString(text, false, at.Filename, at.Start)
	if bare == nil {
		return expr
	}
	if len(text) != at.End.Byte-at.Start.Byte {
		// Escapes shift every position, so each part stands for the whole string.
		moveRanges(bare, func(hcl.Range) hcl.Range { return at })
	}
	return bare
}

// references returns the items of a list such as depends_on, unquoted.
func references(attribute *Attribute) []hclsyntax.Expression {
	if attribute == nil {
		return nil
	}
	list, ok := attribute.Expr.(*hclsyntax.TupleConsExpr)
	if !ok {
		return []hclsyntax.Expression{unquote(attribute.Expr)}
	}
	items := make([]hclsyntax.Expression, len(list.Exprs))
	for i, item := range list.Exprs {
		items[i] = unquote(item)
	}
	return items
}

// leadingTraversal returns the steps of a reference, without computed indexes.
func leadingTraversal(expr hclsyntax.Expression) hcl.Traversal {
	switch expr := unquote(expr).(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return expr.Traversal
	case *hclsyntax.ObjectConsKeyExpr:
		return leadingTraversal(expr.Wrapped)
	case *hclsyntax.IndexExpr:
		return leadingTraversal(expr.Collection)
	case *hclsyntax.RelativeTraversalExpr:
		return slices.Concat(leadingTraversal(expr.Source), expr.Traversal)
	case *hclsyntax.SplatExpr:
		return leadingTraversal(expr.Source)
	case *hclsyntax.ParenthesesExpr:
		return leadingTraversal(expr.Expression)
	}
	return nil
}

// dottedName joins the names in a reference and leaves out its keys.
func dottedName(expr hclsyntax.Expression) string {
	var names []string
	for _, step := range leadingTraversal(expr) {
		switch step := step.(type) {
		case hcl.TraverseRoot:
			names = append(names, step.Name)
		case hcl.TraverseAttr:
			names = append(names, step.Name)
		}
	}
	return strings.Join(names, ".")
}

func problemAt(at hcl.Range, format string, args ...any) finding.Skip {
	return finding.Skip{File: at.Filename, Line: at.Start.Line, Reason: fmt.Sprintf(format, args...), Blocking: true}
}

func syntaxErrorAt(at hcl.Range, format string, args ...any) finding.Skip {
	return *syntax.Error(at.Filename, at.Start.Line, fmt.Sprintf(format, args...))
}

// InOrder returns a body's attributes as they stand in the source.
func InOrder(attributes hclsyntax.Attributes) []*hclsyntax.Attribute {
	sorted := slices.AppendSeq(make([]*hclsyntax.Attribute, 0, len(attributes)), maps.Values(attributes))
	slices.SortFunc(sorted, func(a, b *hclsyntax.Attribute) int {
		return cmp.Or(cmp.Compare(a.SrcRange.Filename, b.SrcRange.Filename), cmp.Compare(a.SrcRange.Start.Byte, b.SrcRange.Start.Byte))
	})
	return sorted
}
