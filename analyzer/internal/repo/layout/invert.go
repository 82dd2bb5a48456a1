package layout

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/gocty"

	"tfsteady/analyzer/internal/lang/syntax"
)

// maxInversionSteps bounds the work for one string, also in a cycle of locals.
const maxInversionSteps = 200

// solve returns the names for which expr would be wanted. It undoes the
// usual ways of cutting a name up, and gives up on the rest.
func (s *nameScope) solve(expr hclsyntax.Expression, wanted string) []string {
	var inversion inversion
	inversion.undo(s, expr, wanted)
	return inversion.names
}

type inversion struct {
	names []string
	steps int
}

func (v *inversion) undo(s *nameScope, expr hclsyntax.Expression, wanted string) {
	if v.steps++; v.steps > maxInversionSteps {
		return
	}
	switch expr := expr.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		if s.isSought(expr.Traversal) {
			v.names = append(v.names, wanted)
		} else if defined, scope := s.definition(expr.Traversal); defined != nil {
			v.undoSteps(scope, defined, expr.Traversal[2:], wanted)
		}
	case *hclsyntax.RelativeTraversalExpr:
		v.undoSteps(s, expr.Source, expr.Traversal, wanted)
	case *hclsyntax.ParenthesesExpr:
		v.undo(s, expr.Expression, wanted)
	case *hclsyntax.TemplateWrapExpr:
		v.undo(s, expr.Wrapped, wanted)
	case *hclsyntax.ConditionalExpr:
		v.undo(s, expr.TrueResult, wanted)
		v.undo(s, expr.FalseResult, wanted)
	case *hclsyntax.TemplateExpr:
		v.undoTemplate(s, expr.Parts, wanted)
	case *hclsyntax.FunctionCallExpr:
		v.undoCall(s, expr, wanted)
	}
}

// undoSteps follows an attribute into an object, or an index into a split name.
func (v *inversion) undoSteps(s *nameScope, source hclsyntax.Expression, steps hcl.Traversal, wanted string) {
	if len(steps) == 0 {
		v.undo(s, source, wanted)
		return
	}
	if object, ok := source.(*hclsyntax.ObjectConsExpr); ok {
		for _, item := range object.Items {
			if key, _ := asString(s.static.Value(item.KeyExpr)); key == syntax.StepName(steps, 0) {
				v.undoSteps(s, item.ValueExpr, steps[1:], wanted)
			}
		}
	} else if index, ok := steps[0].(hcl.TraverseIndex); ok && len(steps) == 1 {
		v.undoElement(s, source, index.Key, wanted)
	}
}

func (v *inversion) undoElement(s *nameScope, list hclsyntax.Expression, index cty.Value, wanted string) {
	if reference, ok := list.(*hclsyntax.ScopeTraversalExpr); ok && len(reference.Traversal) == 2 {
		list, s = s.definition(reference.Traversal)
	}
	call, ok := list.(*hclsyntax.FunctionCallExpr)
	if !ok || call.Name != "split" || len(call.Args) != 2 {
		return
	}
	separator, _ := asString(s.static.Value(call.Args[0]))
	position, known := asSmallNumber(index)
	if !known || position < 0 { // an index that is worked out is nearly always the last
		position = 1
	}
	v.undo(s, call.Args[1], strings.Repeat(anyWord+separator, position)+wanted)
}

// undoTemplate takes the settled parts off both ends.
func (v *inversion) undoTemplate(s *nameScope, parts []hclsyntax.Expression, wanted string) {
	for fits := true; fits && len(parts) > 0; {
		last := len(parts) - 1
		if last == 0 {
			v.undo(s, parts[0], wanted)
			return
		}
		if prefix, ok := asString(s.static.Value(parts[0])); ok {
			wanted, fits = strings.CutPrefix(wanted, prefix)
			parts = parts[1:]
		} else if suffix, ok := asString(s.static.Value(parts[last])); ok {
			wanted, fits = strings.CutSuffix(wanted, suffix)
			parts = parts[:last]
		} else {
			return
		}
	}
}

func (v *inversion) undoCall(s *nameScope, call *hclsyntax.FunctionCallExpr, wanted string) {
	arguments := call.Args
	switch name, count := call.Name, len(arguments); {
	case name == "format":
		v.undoTemplate(s, s.templateParts(call), wanted)
	case name == "try" || name == "coalesce":
		for _, argument := range arguments {
			v.undo(s, argument, wanted)
		}
	case count == 1 && slices.Contains([]string{"lower", "tostring", "trimspace"}, name):
		v.undo(s, arguments[0], wanted)
	case count == 1 && (name == "upper" || name == "title"):
		v.undo(s, arguments[0], strings.ToLower(wanted))
	case count == 2 && name == "trimprefix":
		v.undo(s, arguments[0], s.likely(arguments[1])+wanted)
	case count == 2 && name == "trimsuffix":
		v.undo(s, arguments[0], wanted+s.likely(arguments[1]))
	case count == 2 && name == "element":
		v.undoElement(s, arguments[0], s.static.Value(arguments[1]), wanted)
	case count == 3 && name == "replace":
		v.undo(s, arguments[0], unreplace(wanted, s.likely(arguments[1]), s.likely(arguments[2])))
	case count == 3 && name == "substr":
		v.undo(s, arguments[0], s.skipped(arguments[1], wanted)+wanted)
	}
}

// likely returns a string's value, with a word for each part that is not settled.
func (s *nameScope) likely(expr hclsyntax.Expression) string {
	if text, ok := asString(s.static.Value(expr)); ok {
		return text
	}
	if call, ok := expr.(*hclsyntax.FunctionCallExpr); ok && call.Name == "regex" && len(call.Args) == 2 {
		return sampleOf(s.likely(call.Args[0]))
	}
	template, ok := expr.(*hclsyntax.TemplateExpr)
	if !ok {
		return anyWord
	}
	var text strings.Builder
	for _, part := range template.Parts {
		text.WriteString(s.likely(part))
	}
	return text.String()
}

// unreplace puts back what replace took out: at the end if it starts with a separator.
func unreplace(result, old, replacement string) string {
	if len(old) > 2 && old[0] == '/' && old[len(old)-1] == '/' {
		old = sampleOf(old[1 : len(old)-1])
	}
	switch {
	case replacement != "":
		return strings.ReplaceAll(result, replacement, old)
	case strings.TrimLeft(old, separators) != old:
		return result + strings.TrimPrefix(completed(old), anyWord)
	}
	return old + result
}

// skipped returns what a name would hold before substr's offset.
func (s *nameScope) skipped(offset hclsyntax.Expression, wanted string) string {
	switch offset := offset.(type) {
	case *hclsyntax.FunctionCallExpr:
		if offset.Name == "length" && len(offset.Args) == 1 {
			return s.likely(offset.Args[0])
		}
	case *hclsyntax.BinaryOpExpr:
		if count, ok := asSmallNumber(s.static.Value(offset.RHS)); ok && offset.Op == hclsyntax.OpAdd && count >= 0 {
			return s.skipped(offset.LHS, wanted) + strings.Repeat("-", count)
		}
	}
	if count, ok := asSmallNumber(s.static.Value(offset)); ok && count >= 0 {
		return strings.Repeat("x", count)
	}
	return strings.TrimSuffix(joinWords(anyWord, wanted), wanted) // it counts from the end
}

func asSmallNumber(value cty.Value) (int, bool) {
	var number int8
	err := gocty.FromCtyValue(value, &number)
	return int(number), err == nil
}
