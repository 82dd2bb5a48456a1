package fix

import (
	"bytes"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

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
