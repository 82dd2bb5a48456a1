package eval

import (
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/lang/syntax"
	"tfsteady/analyzer/internal/lang/value"
)

var conversions = map[string]cty.Type{
	"toset": cty.Set(cty.DynamicPseudoType), "tolist": anyList, "tomap": cty.Map(cty.DynamicPseudoType),
	"tostring": cty.String, "tonumber": cty.Number, "tobool": cty.Bool,
}

func (c invocation) convert() *value.Value {
	v := c.args[0]
	converted := value.Convert(v, conversions[c.name])
	if converted == nil {
		return c.wrongType()
	}
	if v.IsOurs() && v.Shape() != converted.Shape() && (!v.Shape().IsSequence() || !converted.Shape().IsSequence()) {
		c.addDoubt(v)
	}
	return converted.From(v.Origin.Derived())
}

// convertTo is convert, whose second argument is a type.
func (c invocation) convertTo() *value.Value {
	ty, defaults, diagnostics := typeexpr.TypeConstraintWithDefaults(c.expr.Args[1])
	if c.args = c.values(c.expr.Args[:1]); diagnostics.HasErrors() {
		return c.unseen(value.Doubtful, "convert() to a type that tfsteady does not know")
	}
	converted := value.TargetOf(ty, defaults).Convert(c.args[0])
	if converted == nil {
		return c.wrongType()
	}
	c.risk(c.expr, value.Nil, c.args[0])
	return converted
}

func (c invocation) sensitive() *value.Value { return c.args[0].Marked(value.Sensitive) }

func (c invocation) nonsensitive() *value.Value { return c.args[0].Unmarked(value.Sensitive) }

func (c invocation) issensitive() *value.Value {
	if v := c.args[0]; v.Marks&value.Sensitive != 0 || v.Kind != value.Unknown {
		return value.BoolOf(v.Marks&value.Sensitive != 0)
	}
	info := c.info()
	info.Weaken()
	return c.unknownBool(info)
}

func (c invocation) ephemeralasnull() *value.Value { return withoutEphemeral(c.args[0]) }

func withoutEphemeral(v *value.Value) *value.Value {
	switch {
	case v.Marks&value.Ephemeral != 0:
		return value.NullOf(v.Type()).Marked(v.Marks & value.Sensitive)
	case v.DeepMarks()&value.Ephemeral == 0:
		return v
	}
	items := make([]*value.Value, len(v.Items))
	for i, item := range v.Items {
		items[i] = withoutEphemeral(item)
	}
	return v.WithItems(items)
}

// deepestTemplate bounds templates that render templates.
const deepestTemplate = 8

func (c invocation) templatefile() *value.Value {
	read := c
	read.name, read.args = "file", c.args[:1]
	return c.render(read.viaCty())
}

func (c invocation) templatestring() *value.Value {
	return c.render(c.primitive(c.args[0], cty.String, c.expr))
}

func (c invocation) render(source *value.Value) *value.Value {
	variables := mapping(c.args[1])
	if variables == nil {
		return c.wrongType()
	}
	if info, open := value.Blame(c.name, c.expr, source, variables); open {
		c.risk(c.expr, value.Nil, info.Cause)
		return c.unknown(cty.DynamicPseudoType, info)
	}
	if last := c.rendered; last.variables == variables && last.source == source.Text {
		return last.result
	}
	template := c.Memo.template(source.Text)
	if template == nil || c.templates >= deepestTemplate {
		return c.invalid(c.expr, c.name+"() is given a template that cannot be parsed")
	}
	inner := Evaluator{Context: c.Context, Older: c.Older, text: c.text, asides: c.asides}
	for i, name := range variables.Keys {
		inner.Bind(name, variables.Items[i])
	}
	if c.templates++; c.templates == 1 {
		c.rendering = c.expr.Range()
	}
	defer func() { c.templates-- }()
	result := inner.Value(template)
	c.Reads, c.text = append(c.Reads, inner.Reads...), inner.text
	if inner.doubt != nil {
		c.addDoubt(inner.doubt)
	}
	if failed := c.failAtCall(inner.Faults); failed != nil {
		return failed
	}
	if result.IsKnown() && inner.doubt == nil && len(inner.Reads)+len(inner.Faults) == 0 {
		c.rendered = rendered{source.Text, variables, result}
	}
	return relocated(result, c.expr)
}

// failAtCall reports a template's errors where Terraform does. It returns nil unless one is sure.
func (c invocation) failAtCall(faults []Fault) *value.Value {
	for _, fault := range faults {
		switch fault.Expr = c.expr; {
		case fault.Origin != nil:
			fault.Kind, fault.Detail = BadCall, c.name
		case !fault.Sure():
			continue
		case fault.Undeclared:
			fault = Fault{Expr: c.expr, Detail: "in the template of " + c.name + "(), " + fault.Detail}
		default:
			inner := fault
			if fault = (Fault{Expr: c.expr, Detail: "the template of " + c.name + "() has an error"}); inner.Kind == NoSuchKey || inner.Kind == NoSuchAttribute {
				fault.Subject, fault.Key = inner.Subject, inner.Key
			}
		}
		if failed := c.Fail(fault); fault.Sure() {
			return failed
		}
	}
	return nil
}

// template returns nil for a text that is not valid.
func (m *Memo) template(text string) hclsyntax.Expression {
	parsed, found := m.templates.Load(text)
	if !found {
		parsed, _ = syntax.ParseTemplate("template", []byte(text))
		m.templates.Store(text, parsed)
	}
	template, _ := parsed.(hclsyntax.Expression)
	return template
}

// rendered is a template's result. A loop often renders the same one for each of its items.
type rendered struct {
	source            string
	variables, result *value.Value
}

// relocated cuts the steps inside a template out of a result's chain, as they have no place in the module.
func relocated(result *value.Value, at value.Place) *value.Value {
	if result.Kind != value.Unknown {
		return result
	}
	return result.Changed(result.Type(), func(info *value.UnknownInfo) {
		for info.Cause != nil && info.Cause.Unknown.Range().Filename == info.Range().Filename {
			info.Cause = info.Cause.Unknown.Cause
		}
		info.At, info.Note = at, ""
	})
}
