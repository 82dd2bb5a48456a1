package config

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// Digest stands for code without its comments, spacing and position. It is
// cryptographic, as an edit must not be able to pass for none.
type Digest [sha256.Size]byte

// Digests returns the digest of each part that the block has. It leaves out
// what is only for people: descriptions, and error messages that refer to nothing.
func (b *Block) Digests() map[string]Digest {
	parts := partCodes{}
	if b.syntax == nil {
		parts.of(ValuePart).expressions(b.Value.Expr)
	} else {
		parts.addBody(b, b.syntax.Body)
	}
	if b.Kind == Call {
		parts.of(SourcePart).words(b.SourceText, b.VersionText) // a local may spell them
	}
	digests := make(map[string]Digest, len(parts))
	for part, written := range parts {
		digests[part] = sha256.Sum256(*written)
	}
	return digests
}

// IsWrittenAs reports whether a block of the module has the very text of one in another, and so the same Digests.
func (c *Content) IsWrittenAs(own *Block, module *Content, other *Block) bool {
	return own == other || own.isAsWritten && other.isAsWritten && own.SourceText == other.SourceText && own.VersionText == other.VersionText &&
		bytes.Equal(own.Range.SliceBytes(c.Sources[own.Range.Filename]), other.Range.SliceBytes(module.Sources[other.Range.Filename]))
}

// DigestOf returns the digest of some expressions.
func DigestOf(exprs ...hclsyntax.Expression) Digest {
	var written code
	written.expressions(exprs...)
	return sha256.Sum256(written)
}

type partCodes map[string]*code

func (p partCodes) of(part string) *code {
	if p[part] == nil {
		p[part] = new(code)
	}
	return p[part]
}

// addBody takes the block's own body, or that of its lifecycle. It goes by the
// syntax, so that an argument which is not decoded still counts.
func (p partCodes) addBody(b *Block, body *hclsyntax.Body) {
	for _, name := range slices.Sorted(maps.Keys(body.Attributes)) {
		if attribute := body.Attributes[name]; name != "description" || b.Kind != Variable && b.Kind != Output {
			p.of(b.partOfAttribute(attribute)).attribute(attribute)
		}
	}
	for _, nested := range body.Blocks {
		if part := b.partOfNested(nested); part == OtherPart && nested.Type == "lifecycle" {
			p.addBody(b, nested.Body)
		} else {
			p.of(part).block(nested)
		}
	}
}

var partsByName = map[string]string{
	"depends_on": DependsOnPart, "replace_triggered_by": ReplaceTriggeredByPart,
	"provisioner": ProvisionersPart, "connection": ProvisionersPart,
	"validation": PreconditionsPart, "precondition": PreconditionsPart,
	"postcondition": PostconditionsPart, "assert": PostconditionsPart,
}

func (b *Block) partOfAttribute(attribute *hclsyntax.Attribute) string {
	is := func(decoded *Attribute) bool { return decoded != nil && decoded.Expr == attribute.Expr }
	switch {
	case is(b.Body.Attribute(attribute.Name)):
		return attribute.Name
	case is(b.Repetition()):
		return KeysPart
	case is(b.Source), is(b.Version):
		return SourcePart
	case is(b.Value) && b.Kind == Import:
		return TargetPart
	case is(b.Value):
		return ValuePart
	}
	return partNamed(attribute.Name)
}

func (b *Block) partOfNested(nested *hclsyntax.Block) string {
	name := generatedType(nested)
	if slices.ContainsFunc(b.Body.Blocks, func(decoded *Nested) bool { return decoded.Type == name }) {
		return name
	}
	return partNamed(nested.Type)
}

func partNamed(name string) string {
	if part, found := partsByName[name]; found {
		return part
	}
	return OtherPart
}

// code is syntax written so that no two trees read alike.
type code []byte

func (c *code) number(n int) { *c = binary.AppendUvarint(*c, uint64(n)) }

func (c *code) words(words ...string) {
	for _, word := range words {
		c.number(len(word))
		*c = append(*c, word...)
	}
}

func (c *code) attribute(attribute *hclsyntax.Attribute) {
	c.words("=", attribute.Name)
	c.expressions(attribute.Expr)
}

func (c *code) block(block *hclsyntax.Block) {
	c.words("{", block.Type)
	c.number(len(block.Labels))
	c.words(block.Labels...)
	c.body(block.Body)
}

func (c *code) body(body *hclsyntax.Body) {
	for _, name := range slices.Sorted(maps.Keys(body.Attributes)) {
		attribute := body.Attributes[name]
		if name != "error_message" || body.Attributes["condition"] == nil || len(attribute.Expr.Variables()) > 0 {
			c.attribute(attribute)
		}
	}
	for _, nested := range body.Blocks {
		c.block(nested)
	}
	c.words("}")
}

func (c *code) expressions(exprs ...hclsyntax.Expression) {
	c.number(len(exprs))
	for _, expr := range exprs {
		c.expression(expr)
	}
}

func (c *code) node(kind string, operands ...hclsyntax.Expression) {
	c.words(kind)
	c.expressions(operands...)
}

func (c *code) expression(expr hclsyntax.Expression) {
	switch expr := expr.(type) {
	case nil, *hclsyntax.AnonSymbolExpr:
		c.node("")
	case *hclsyntax.ParenthesesExpr:
		c.expression(expr.Expression)
	case *hclsyntax.LiteralValueExpr:
		c.literal(expr.Val)
	case *hclsyntax.ScopeTraversalExpr:
		c.node("reference")
		c.traversal(expr.Traversal)
	case *hclsyntax.RelativeTraversalExpr:
		c.node("steps", expr.Source)
		c.traversal(expr.Traversal)
	case *hclsyntax.IndexExpr:
		c.node("index", expr.Collection, expr.Key)
	case *hclsyntax.SplatExpr:
		c.node("splat", expr.Source, expr.Each)
	case *hclsyntax.TemplateWrapExpr:
		c.node("wrap", expr.Wrapped)
	case *hclsyntax.TemplateExpr:
		c.node("template", expr.Parts...)
	case *hclsyntax.TemplateJoinExpr:
		c.node("join", expr.Tuple)
	case *hclsyntax.ConditionalExpr:
		c.node("?", expr.Condition, expr.TrueResult, expr.FalseResult)
	case *hclsyntax.BinaryOpExpr:
		c.node(operators[expr.Op], expr.LHS, expr.RHS)
	case *hclsyntax.UnaryOpExpr:
		c.node(operators[expr.Op], expr.Val)
	case *hclsyntax.TupleConsExpr:
		c.node("tuple", expr.Exprs...)
	case *hclsyntax.ObjectConsExpr:
		c.node("object")
		c.number(len(expr.Items))
		for _, item := range expr.Items {
			c.expressions(item.KeyExpr, item.ValueExpr)
		}
	case *hclsyntax.ObjectConsKeyExpr:
		c.node("key", expr.Wrapped)
		c.flag(expr.ForceNonLiteral)
	case *hclsyntax.ForExpr:
		c.node("for", expr.CollExpr, expr.KeyExpr, expr.ValExpr, expr.CondExpr)
		c.words(expr.KeyVar, expr.ValVar)
		c.flag(expr.Group)
	case *hclsyntax.FunctionCallExpr:
		c.node("call", expr.Args...)
		c.words(expr.Name)
		c.flag(expr.ExpandFinal)
	default:
		c.node(fmt.Sprintf("%T %p", expr, expr)) // syntax that is newer than we are equals only itself
	}
}

var operators = map[*hclsyntax.Operation]string{
	hclsyntax.OpLogicalOr: "||", hclsyntax.OpLogicalAnd: "&&", hclsyntax.OpLogicalNot: "!",
	hclsyntax.OpEqual: "==", hclsyntax.OpNotEqual: "!=", hclsyntax.OpNegate: "negate",
	hclsyntax.OpGreaterThan: ">", hclsyntax.OpGreaterThanOrEqual: ">=", hclsyntax.OpLessThan: "<", hclsyntax.OpLessThanOrEqual: "<=",
	hclsyntax.OpAdd: "+", hclsyntax.OpSubtract: "-", hclsyntax.OpMultiply: "*", hclsyntax.OpDivide: "/", hclsyntax.OpModulo: "%",
}

func (c *code) flag(set bool) {
	if set {
		c.number(1)
	} else {
		c.number(0)
	}
}

func (c *code) literal(v cty.Value) {
	switch isSet := v.IsKnown() && !v.IsNull(); {
	case isSet && v.Type() == cty.String:
		c.words("string", v.AsString())
	case isSet && v.Type() == cty.Number:
		c.words("number", v.AsBigFloat().Text('p', 0))
	default:
		c.words("literal", v.GoString())
	}
}

func (c *code) traversal(traversal hcl.Traversal) {
	c.number(len(traversal))
	for _, step := range traversal {
		switch step := step.(type) {
		case hcl.TraverseRoot:
			c.words(".", step.Name)
		case hcl.TraverseAttr:
			c.words(".", step.Name)
		case hcl.TraverseIndex:
			c.literal(step.Key)
		}
	}
}
