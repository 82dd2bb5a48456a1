package fix

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/lang/syntax"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/refs"
)

// expr is any expression.
type expr = hclsyntax.Expression

// source reads and edits the text of one module.
type source struct{ *config.Module }

func (s source) text(e expr) string { return s.Text(e.Range()) }

// between returns the text from the end of one range to the end of another.
func (s source) between(after, through hcl.Range) string {
	return s.Text(hcl.Range{Filename: after.Filename, Start: after.End, End: through.End})
}

// spelling returns an expression's text without spacing, so that two can be compared.
func (s source) spelling(e expr) string { return strings.Join(strings.Fields(s.text(bare(e))), "") }

// replace gives text the line ends of the file.
func (s source) replace(at hcl.Range, text string) Change {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	if first, _, _ := bytes.Cut(s.Sources[at.Filename], []byte("\n")); bytes.HasSuffix(first, []byte("\r")) {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return Change{File: at.Filename, Start: at.Start.Byte, End: at.End.Byte, Text: text}
}

func (s source) prepend(at hcl.Range, text string) Change {
	at.End = at.Start
	return s.replace(at, text)
}

func (s source) append(at hcl.Range, text string) Change {
	at.Start = at.End
	return s.replace(at, text)
}

// wrap inserts on both sides, which leaves the inside free for other changes.
func (s source) wrap(e expr, before, after string) []Change {
	changes := []Change{s.prepend(e.Range(), before), s.append(e.Range(), after)}
	return slices.DeleteFunc(changes, func(c Change) bool { return c.Text == "" })
}

// belowLine inserts at the end of the line on which a range ends, after any comment there.
func (s source) belowLine(at hcl.Range, text string) Change {
	rest := s.Sources[at.Filename][at.End.Byte:]
	if end := bytes.IndexAny(rest, "\r\n"); end >= 0 {
		rest = rest[:end]
	}
	if !bytes.Contains(rest, []byte("/*")) {
		at.End.Byte += len(rest)
	}
	return s.append(at, "\n"+text)
}

// declared returns the block that an expression names with nothing after it, or nil.
func (s source) declared(e expr) *config.Block {
	if reference, ok := bare(e).(*hclsyntax.ScopeTraversalExpr); ok {
		if target, steps := refs.Resolve(s.Module, reference.Traversal); steps == len(reference.Traversal) {
			return target
		}
	}
	return nil
}

// mostAliases bounds the locals that are looked through, which may form a cycle.
const mostAliases = 8

// resolved returns what an expression stands for, through locals.
func (s source) resolved(e expr) expr {
	for range mostAliases {
		local := s.declared(e)
		if local == nil || local.Kind != config.Local || isJSON(local.Range) {
			break
		}
		e = local.Value.Expr
	}
	return bare(e)
}

func isJSON(at hcl.Range) bool { return strings.HasSuffix(at.Filename, ".json") }

// reaches reports whether a block refers to another, directly or not.
func (s source) reaches(from, to *config.Block) bool {
	queue, seen := []*config.Block{from}, map[*config.Block]bool{}
	for i := 0; i < len(queue) && !seen[to]; i++ {
		visit := func(e expr) {
			for _, ref := range refs.In(s.Module, e) {
				if !seen[ref.Target] {
					seen[ref.Target], queue = true, append(queue, ref.Target)
				}
			}
		}
		queue[i].Expressions(visit)
		for _, e := range queue[i].DependsOn {
			visit(e)
		}
	}
	return seen[to]
}

// bare takes off parentheses, and the quotes of the old spelling "${...}".
func bare(e expr) expr {
	switch outer := e.(type) {
	case *hclsyntax.ParenthesesExpr:
		return bare(outer.Expression)
	case *hclsyntax.TemplateWrapExpr:
		return bare(outer.Wrapped)
	}
	return e
}

// callOf returns an expression as a call of one of the functions, or nil.
func callOf(e expr, names ...string) *hclsyntax.FunctionCallExpr {
	call, ok := bare(e).(*hclsyntax.FunctionCallExpr)
	if !ok || call.ExpandFinal || len(call.Args) == 0 || !slices.Contains(names, call.Name) {
		return nil
	}
	return call
}

// isNamed reports whether an expression is a reference that starts with these names, such as each.key.
func isNamed(e expr, root, name string) bool {
	reference, ok := e.(*hclsyntax.ScopeTraversalExpr)
	return ok && reference.Traversal.RootName() == root && syntax.StepName(reference.Traversal, 1) == name
}

// mentions reports whether an expression reads a name that it does not bind itself.
func mentions(e expr, name string) bool {
	return slices.ContainsFunc(hclsyntax.Variables(e), func(t hcl.Traversal) bool { return t.RootName() == name })
}

func isNull(e expr) bool {
	literal, ok := bare(e).(*hclsyntax.LiteralValueExpr)
	return ok && literal.Val.IsNull()
}

// operand returns an expression's text, fit to stand beside && or before a bracket.
func (s source) operand(e expr) string {
	switch inner := bare(e).(type) {
	case *hclsyntax.BinaryOpExpr:
		if inner.Op == hclsyntax.OpLogicalOr || strings.Contains(s.text(inner), "\n") {
			return "(" + s.text(inner) + ")"
		}
	case *hclsyntax.ConditionalExpr:
		return "(" + s.text(inner) + ")"
	}
	return s.text(bare(e))
}

func quoted(text string) string { return string(hclwrite.TokensForValue(cty.StringVal(text)).Bytes()) }

// attributeOf returns the expression that reads an attribute of a name.
func attributeOf(name, attribute string) string {
	if hclsyntax.ValidIdentifier(attribute) {
		return name + "." + attribute
	} else if attribute == "0" || attribute == "1" {
		return name + "[" + attribute + "]"
	}
	return name + "[" + quoted(attribute) + "]"
}

var (
	lastWord = regexp.MustCompile(`([a-z]{2,})s\W*$`)
	reserved = []string{"var", "local", "data", "module", "path", "self", "each", "count", "terraform", "tofu", "resource", "for", "in", "if", "null", "true", "false"}
)

// itemName names one item of a collection, with a word that none of the code around it uses.
func itemName(collection string, around ...string) string {
	name := "item"
	if word := lastWord.FindStringSubmatch(collection); word != nil && !strings.HasSuffix(word[1], "s") && !strings.HasSuffix(word[1], "u") {
		name = word[1]
		if stem, found := strings.CutSuffix(name, "ie"); found {
			name = stem + "y"
		} else if strings.HasSuffix(name, "xe") || strings.HasSuffix(name, "sse") {
			name = name[:len(name)-1]
		}
	}
	return unusedName(name, append(around, collection)...)
}

func unusedName(name string, around ...string) string {
	code := strings.Join(around, " ")
	for slices.Contains(reserved, name) || regexp.MustCompile(`(^|[^.\w"-])`+name+`($|[^\w(-])`).MatchString(code) {
		name = "each_" + name
	}
	return name
}
