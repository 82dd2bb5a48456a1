package layout

import (
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// This file finds the names that have a file of their own, as in file("${terraform.workspace}.yaml").

// templateParts returns those of a template, or of a call of format that has only %s.
func (s *nameScope) templateParts(expr hclsyntax.Expression) []hclsyntax.Expression {
	switch expr := expr.(type) {
	case *hclsyntax.TemplateExpr:
		return expr.Parts
	case *hclsyntax.FunctionCallExpr:
		if expr.Name != "format" || len(expr.Args) == 0 {
			return nil
		}
		format, _ := asString(s.static.Value(expr.Args[0]))
		texts := strings.Split(format, "%s")
		if len(texts) != len(expr.Args) || strings.Count(format, "%") != len(texts)-1 {
			return nil
		}
		var parts []hclsyntax.Expression
		for i, text := range texts {
			parts = append(parts, expr.Args[i], &hclsyntax.LiteralValueExpr{Val: cty.StringVal(text)})
		}
		return parts[1:]
	}
	return nil
}

// freeText stands in a name for a part that is not settled.
const freeText = "\x00"

// spelled returns a name with freeText for each such part.
func (s *nameScope) spelled(expr hclsyntax.Expression, depth int) string {
	if text, ok := asString(s.static.Value(expr)); ok {
		return text
	}
	if reference, ok := expr.(*hclsyntax.ScopeTraversalExpr); ok && len(reference.Traversal) == 2 && depth > 0 {
		if defined, scope := s.definition(reference.Traversal); defined != nil {
			return scope.spelled(defined, depth-1)
		}
	}
	parts := s.templateParts(expr)
	if len(parts) == 0 || depth == 0 {
		return freeText
	}
	var text strings.Builder
	for _, part := range parts {
		text.WriteString(s.spelled(part, depth-1))
	}
	return text.String()
}

// filesFor returns, as the code would spell them, the files that a name with one free part can
// mean. Those that the change edits come first.
func (w *nameSearch) filesFor(scope *nameScope, name hclsyntax.Expression) []string {
	const deepest = 4
	prefix, suffix, _ := strings.Cut(scope.spelled(name, deepest), freeText)
	if prefix+suffix == "" || strings.Contains(suffix, freeText) || path.IsAbs(prefix) {
		return nil
	}
	folder, start := path.Split(prefix)
	end, below, _ := strings.Cut(suffix, "/")
	entries, _ := w.tree.ReadDir(path.Join(scope.static.WorkDir, folder)) // a folder that is missing offers nothing
	var edited, others []string
	for _, entry := range entries {
		middle, starts := strings.CutPrefix(entry.Name, start)
		middle, ends := strings.CutSuffix(middle, end)
		inTree := path.Join(scope.static.WorkDir, folder, entry.Name, below)
		if !starts || !ends || !mayNameEnvironment(middle) || !w.tree.Exists(inTree) || w.tree.IsDir(inTree) {
			continue
		}
		if w.changed.Has(inTree) {
			edited = append(edited, prefix+middle+suffix)
		} else {
			others = append(others, prefix+middle+suffix)
		}
	}
	return slices.Concat(edited, others)
}

// isMadeUp reports whether a file gives only a part of a name, so that the rest stands for any word.
func isMadeUp(name, file string) bool {
	return slices.ContainsFunc([]string{anyWord, "x"}, func(word string) bool { return hasWord(name, []string{word}) && !hasWord(file, []string{word}) })
}
