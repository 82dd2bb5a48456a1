package eval

import (
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/lang/value"
)

// carried are the marks that pass from operands to what is computed from them.
const carried = value.Secret | value.Position | value.OwnKey

func (e *Evaluator) template(expr *hclsyntax.TemplateExpr) *value.Value {
	if expr.IsStringLiteral() {
		return e.Value(expr.Parts[0])
	}
	parts := make([]*value.Value, len(expr.Parts))
	for i, part := range expr.Parts {
		if parts[i] = e.Value(part); parts[i].Kind == value.Null {
			parts[i] = e.nullUse(parts[i], part, "Invalid template interpolation value")
		}
		parts[i] = e.primitive(parts[i], cty.String, part)
	}
	return e.concatenate(parts, expr)
}

func (e *Evaluator) templateJoin(expr *hclsyntax.TemplateJoinExpr) *value.Value {
	tuple := e.Value(expr.Tuple)
	if tuple.Kind == value.Unknown {
		return itemOf(tuple, value.UnknownOf(cty.String, value.Derive(tuple, "join", expr, tuple)))
	}
	parts := make([]*value.Value, len(tuple.Items))
	for i, item := range tuple.Items {
		parts[i] = e.primitive(item, cty.String, expr)
	}
	return itemOf(tuple, e.concatenate(parts, expr))
}

func (e *Evaluator) concatenate(parts []*value.Value, at value.Place) *value.Value {
	var text strings.Builder
	e.reserveText(int(value.SizeOf(parts...).Bytes), at)
	var marks value.Marks
	var firstUnknown *value.Value
	for _, part := range parts {
		marks |= part.Marks & carried
		if firstUnknown == nil && part.Kind == value.Unknown {
			firstUnknown = part
		} else if firstUnknown == nil {
			text.WriteString(part.Text)
		}
	}
	if firstUnknown == nil {
		return value.StringOf(text.String()).Marked(marks)
	}
	info, _ := value.Blame("template", at, parts...)
	info.NotNull, info.Prefix, info.Vague = true, text.String(), firstUnknown.IsOurs()
	if info.Why == value.AfterApply && info.Prefix != "" {
		// cty drops a last character that the unknown rest could combine with.
		info.Prefix = cty.UnknownVal(cty.String).Refine().StringPrefix(info.Prefix).NewValue().Range().StringPrefix()
	}
	return value.UnknownOf(cty.String, info).Marked(marks)
}
