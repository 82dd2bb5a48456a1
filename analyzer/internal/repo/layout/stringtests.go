package layout

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/lang/syntax"
	"tfsteady/analyzer/internal/model/config"
)

// stringTest is a place where code tells some values of subject from the rest.
type stringTest struct {
	subject, against hclsyntax.Expression
	// matches gives strings that pass, from the value of against.
	matches func(cty.Value) []string
	// selects is set where subject is a key into against.
	selects bool
}

// anyWord stands for the part of a name that a test leaves free.
const anyWord = "app"

// testFunctions has the positions of the subject and of what it is tested against.
var testFunctions = map[string]struct {
	subject, against int
	matches          func(cty.Value) []string
}{
	"contains":    {1, 0, stringsIn},
	"index":       {1, 0, stringsIn},
	"lookup":      {1, 0, keysOf},
	"startswith":  {0, 1, each(func(prefix string) []string { return []string{joinWords(prefix, anyWord)} })},
	"endswith":    {0, 1, each(func(suffix string) []string { return []string{joinWords(anyWord, suffix)} })},
	"strcontains": {0, 1, each(func(part string) []string { return []string{completed(part)} })},
	"regex":       {1, 0, each(regexMatches)},
	"regexall":    {1, 0, each(regexMatches)},
}

func stringTests(module *config.Module) []stringTest {
	var tests []stringTest
	add := func(subject, against hclsyntax.Expression, matches func(cty.Value) []string, selects bool) {
		if len(subject.Variables()) > 0 {
			tests = append(tests, stringTest{subject, against, matches, selects})
		}
	}
	visit := func(node hclsyntax.Node) {
		switch node := node.(type) {
		case *hclsyntax.BinaryOpExpr:
			if node.Op == hclsyntax.OpEqual || node.Op == hclsyntax.OpNotEqual {
				add(node.LHS, node.RHS, stringsIn, false)
				add(node.RHS, node.LHS, stringsIn, false)
			}
		case *hclsyntax.IndexExpr:
			add(node.Key, node.Collection, keysOf, true)
		case *hclsyntax.FunctionCallExpr:
			if test, ok := testFunctions[node.Name]; ok && len(node.Args) >= 2 {
				add(node.Args[test.subject], node.Args[test.against], test.matches, node.Name == "lookup")
			}
		}
	}
	for _, block := range module.Blocks {
		block.Expressions(func(expr hclsyntax.Expression) { syntax.Visit(expr, visit) })
	}
	return tests
}

func asString(value cty.Value) (string, bool) {
	if value.Type() != cty.String || !value.IsKnown() || value.IsNull() {
		return "", false
	}
	return value.AsString(), true
}

// stringsIn returns a string, or those in a list or set.
func stringsIn(value cty.Value) []string {
	items := []cty.Value{value}
	if value.IsKnown() && !value.IsNull() && value.CanIterateElements() && keysOf(value) == nil {
		items = value.AsValueSlice()
	}
	var texts []string
	for _, item := range items {
		if text, _ := asString(item); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

func keysOf(value cty.Value) []string {
	if !value.IsKnown() || value.IsNull() || !value.Type().IsMapType() && !value.Type().IsObjectType() {
		return nil
	}
	return slices.Sorted(maps.Keys(value.AsValueMap()))
}

func each(matches func(string) []string) func(cty.Value) []string {
	return func(value cty.Value) []string {
		if text, _ := asString(value); text != "" {
			return matches(text)
		}
		return nil
	}
}

const separators = "-_."

func joinWords(first, second string) string {
	if strings.TrimRight(first, separators) != first || strings.TrimLeft(second, separators) != second {
		return first + second
	}
	return first + "-" + second
}

// completed gives a part such as "-prod" something on its open sides.
func completed(part string) string {
	if strings.TrimLeft(part, separators) != part {
		part = anyWord + part
	}
	if strings.TrimRight(part, separators) != part {
		part += anyWord
	}
	return part
}
