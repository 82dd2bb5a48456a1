package config

import (
	"bytes"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/lang/syntax"
)

// jsonSchema says which properties of a block in JSON are not plain arguments.
type jsonSchema struct {
	// blocks has the number of labels of each type of nested block.
	blocks map[string]int
	// bare arguments are strings that hold expressions, and literal ones are never templates.
	bare, literal []string
}

var resourceSchema = jsonSchema{
	blocks: map[string]int{"lifecycle": 0, "provisioner": 1, "connection": 0, "dynamic": 1, "_": 0},
	bare:   []string{"depends_on", "provider"},
}

// jsonSchemas is by block type, with "" for the file and "nested" for a provider's own blocks.
var jsonSchemas = map[string]jsonSchema{
	"":          {blocks: labelCounts},
	"resource":  resourceSchema,
	"data":      resourceSchema,
	"ephemeral": resourceSchema,
	"module":    {blocks: map[string]int{"lifecycle": 0, "_": 0}, bare: []string{"depends_on"}},
	"variable":  {blocks: map[string]int{"validation": 0}, bare: []string{"type"}, literal: []string{"default", "description"}},
	"output":    {blocks: map[string]int{"precondition": 0}, bare: []string{"depends_on", "type"}, literal: []string{"description"}},
	"provider":  {blocks: map[string]int{"dynamic": 1, "_": 0}},
	"check":     {blocks: map[string]int{"data": 2, "assert": 0}},
	"terraform": {blocks: map[string]int{"backend": 1, "cloud": 0, "state_store": 1, "required_providers": 0}},
	"moved":     {bare: []string{"from", "to"}},
	"removed":   {blocks: map[string]int{"lifecycle": 0}, bare: []string{"from"}},
	"import":    {bare: []string{"to", "provider"}},
	"lifecycle": {blocks: map[string]int{"precondition": 0, "postcondition": 0}, bare: []string{"replace_triggered_by"}},
	"dynamic":   {blocks: map[string]int{"content": 0}},
	"content":   {blocks: map[string]int{"dynamic": 1}},
	"nested":    {blocks: map[string]int{"dynamic": 1}},
}

// jsonReader rewrites a file in JSON syntax as the native syntax tree, with ranges in the JSON.
type jsonReader struct {
	content []byte
	problem *finding.Skip
}

func parseJSON(name string, content []byte) (*hclsyntax.Body, *finding.Skip) {
	top, problem := parseJSONValue(name, content)
	if problem != nil {
		return nil, problem
	}
	reader := jsonReader{content: content}
	body := reader.body(top, "")
	if reader.problem != nil {
		return nil, reader.problem
	}
	return body, nil
}

func parseJSONValue(name string, content []byte) (hcl.Expression, *finding.Skip) {
	if problem := syntax.ScreenJSON(name, content); problem != nil {
		return nil, problem
	}
	text := bytes.TrimPrefix(content, []byte("\xef\xbb\xbf"))
	start := hcl.Pos{Line: 1, Column: 1, Byte: len(content) - len(text)}
	top, diagnostics := hcljson.ParseExpressionWithStartPos(text, name, start)
	if diagnostics.HasErrors() {
		return nil, syntax.Problem(name, diagnostics)
	}
	return top, nil
}

func (r *jsonReader) fail(problem finding.Skip) {
	if r.problem == nil {
		r.problem = &problem
	}
}

// first returns the byte that tells what kind of value this is.
func (r *jsonReader) first(value hcl.Expression) byte {
	return r.content[value.Range().Start.Byte]
}

// objects returns a value that stands for blocks as a list: one object, an array of them, or null.
func (r *jsonReader) objects(value hcl.Expression) []hcl.Expression {
	objects := []hcl.Expression{value}
	if r.first(value) == '[' {
		objects, _ = hcl.ExprList(value)
	}
	return slices.DeleteFunc(objects, func(object hcl.Expression) bool {
		if first := r.first(object); first != '{' && first != 'n' {
			r.fail(syntaxErrorAt(object.Range(), "a JSON object must stand here"))
		}
		return r.first(object) != '{'
	})
}

func (r *jsonReader) properties(value hcl.Expression) []hcl.KeyValuePair {
	var properties []hcl.KeyValuePair
	for _, object := range r.objects(value) {
		pairs, _ := hcl.ExprMap(object)
		properties = append(properties, pairs...)
	}
	return properties
}

func (r *jsonReader) body(value hcl.Expression, blockType string) *hclsyntax.Body {
	schema := jsonSchemas[blockType]
	_, hasProviderBlocks := schema.blocks["dynamic"]
	body := &hclsyntax.Body{Attributes: hclsyntax.Attributes{}, SrcRange: value.Range(), EndRange: lastByte(value.Range())}
	for _, property := range r.properties(value) {
		name := jsonString(property.Key)
		header := hclsyntax.Block{Type: name, TypeRange: property.Key.Range()}
		labels, isBlock := schema.blocks[name]
		switch {
		case name == "//":
		case isBlock:
			body.Blocks = append(body.Blocks, r.blocks(header, labels, name, property.Value)...)
		case blockType == "": // a block that is newer than we are
		case hasProviderBlocks && r.holdsDynamic(property.Value):
			body.Blocks = append(body.Blocks, r.blocks(header, 0, "nested", property.Value)...)
		case body.Attributes[name] != nil && hasProviderBlocks && r.first(property.Value) == '{':
			body.Attributes[name] = r.repeated(body.Attributes[name], property.Value)
		case body.Attributes[name] != nil:
			r.fail(syntaxErrorAt(property.Key.Range(), "the argument %q is set twice", name))
		default:
			body.Attributes[name] = r.attribute(name, property, schema)
		}
	}
	return body
}

func (r *jsonReader) attribute(name string, property hcl.KeyValuePair, schema jsonSchema) *hclsyntax.Attribute {
	reading := asTemplate
	if slices.Contains(schema.bare, name) {
		reading = asExpression
	} else if slices.Contains(schema.literal, name) {
		reading = asLiteral
	}
	return &hclsyntax.Attribute{
		Name: name, NameRange: property.Key.Range(), Expr: r.expression(property.Value, reading),
		SrcRange: hcl.RangeBetween(property.Key.Range(), property.Value.Range()),
	}
}

// repeated adds to a property that stands twice, as only a provider's nested block may.
func (r *jsonReader) repeated(attribute *hclsyntax.Attribute, value hcl.Expression) *hclsyntax.Attribute {
	list, ok := attribute.Expr.(*hclsyntax.TupleConsExpr)
	if !ok {
		list = &hclsyntax.TupleConsExpr{Exprs: []hclsyntax.Expression{attribute.Expr}, OpenRange: attribute.Expr.StartRange()}
	}
	list.Exprs = append(list.Exprs, r.expression(value, asTemplate))
	list.SrcRange = hcl.RangeBetween(list.OpenRange, value.Range())
	attribute.Expr, attribute.SrcRange = list, hcl.RangeBetween(attribute.NameRange, value.Range())
	return attribute
}

// blocks descends through the levels of labels. The header of each block is
// its last label's key, which is where Terraform's errors point.
func (r *jsonReader) blocks(header hclsyntax.Block, labels int, schemaType string, value hcl.Expression) []*hclsyntax.Block {
	var blocks []*hclsyntax.Block
	if labels > 0 {
		for _, property := range r.properties(value) {
			if label := jsonString(property.Key); label != "//" {
				next := header
				next.Labels = append(slices.Clone(header.Labels), label)
				next.LabelRanges = append(slices.Clone(header.LabelRanges), property.Key.Range())
				next.TypeRange = property.Key.Range()
				blocks = append(blocks, r.blocks(next, labels-1, schemaType, property.Value)...)
			}
		}
		return blocks
	}
	for _, object := range r.objects(value) {
		block := header
		block.Body = r.body(object, schemaType)
		block.OpenBraceRange, block.CloseBraceRange = object.StartRange(), lastByte(object.Range())
		if r.first(value) == '[' && len(block.Labels) == 0 {
			block.TypeRange = object.StartRange()
		}
		blocks = append(blocks, &block)
	}
	return blocks
}

// holdsDynamic tells a nested block from an argument where that matters: only
// in a block does "dynamic" bring an iterator into scope.
func (r *jsonReader) holdsDynamic(value hcl.Expression) bool {
	text := value.Range().SliceBytes(r.content)
	if !bytes.Contains(text, []byte(`"dynamic"`)) || !bytes.Contains(text, []byte(`"for_each"`)) {
		return false
	}
	if r.first(value) == '[' {
		items, _ := hcl.ExprList(value)
		return slices.ContainsFunc(items, r.holdsDynamic)
	}
	pairs, _ := hcl.ExprMap(value)
	return slices.ContainsFunc(pairs, func(pair hcl.KeyValuePair) bool {
		return jsonString(pair.Key) == "dynamic" || r.holdsDynamic(pair.Value)
	})
}

func lastByte(r hcl.Range) hcl.Range {
	r.Start = hcl.Pos{Line: r.End.Line, Column: r.End.Column - 1, Byte: r.End.Byte - 1}
	return r
}
