package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
)

const (
	// unknownValue has any type, and passes every validation.
	unknownValue = "jsondecode(timestamp())"
	// maxDepth bounds the nesting of optional blocks.
	maxDepth = 2
)

// probe is a resource block, which is edited until the provider plans it. A
// sparse one sets what it must, and a full one what it can.
type probe struct {
	resourceType string
	full         bool
	root         *argument
}

// argument is an attribute, or a block if it has a schema.
type argument struct {
	name     string
	parent   *argument
	required bool
	present  bool
	// dropped keeps an argument from being set again.
	dropped bool

	value    string
	attempts int

	schema   *tfjson.SchemaBlock
	children []*argument
}

func newProbe(resourceType string, block *tfjson.SchemaBlock, full bool) *probe {
	p := &probe{resourceType, full, &argument{schema: block, required: true}}
	p.root.set(full, 0)
	return p
}

func (p *probe) address() string { return fmt.Sprintf("%s.full_%t", p.resourceType, p.full) }

// set makes the argument present. A full block sets its optional attributes at
// the top, and the nested blocks in which there is something to observe.
func (a *argument) set(full bool, depth int) {
	a.present = true
	if a.schema == nil || a.children != nil {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(a.schema.Attributes)) {
		if declared := a.schema.Attributes[name]; (declared.Required || declared.Optional) && (name != "id" || depth > 0 || declared.Required) {
			a.children = append(a.children, &argument{
				name: name, parent: a, required: declared.Required, value: example(name, declared.AttributeType),
				present: declared.Required || full && depth == 0 && !declared.WriteOnly,
			})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(a.schema.NestedBlocks)) {
		declared := a.schema.NestedBlocks[name]
		child := &argument{name: name, parent: a, required: declared.MinItems > 0, schema: declared.Block}
		if child.required || full && computesWithin(declared.Block, maxDepth-depth) {
			child.set(full, depth+1)
		}
		a.children = append(a.children, child)
	}
}

// commonplace are the attributes that most resources compute at their top.
var commonplace = []string{"id", "arn", "tags_all"}

// computesWithin says whether there is more to observe than what a sparse probe shows as well.
func computesWithin(block *tfjson.SchemaBlock, levels int) bool {
	if levels <= 0 {
		return false
	}
	for name, attribute := range block.Attributes {
		if attribute.Computed && !attribute.Optional && (levels <= maxDepth || !slices.Contains(commonplace, name)) {
			return true
		}
	}
	for _, nested := range block.NestedBlocks {
		if computesWithin(nested.Block, levels-1) {
			return true
		}
	}
	return false
}

// examples are strings that pass validation, by the end of an attribute's name.
var examples = [][2]string{
	{"arn", "arn:aws:iam::123456789012:role/example"},
	{"arns", "arn:aws:iam::123456789012:role/example"},
	{"account_id", "123456789012"},
	{"cidr_block", "10.0.0.0/16"},
	{"cidr", "10.0.0.0/16"},
	{"policy", "{}"},
	{"domain_name", "example.com"},
	{"url", "https://example.com"},
	{"email", "user@example.com"},
	{"region", "us-east-1"},
	{"chart", "./chart"},
}

func example(name string, ty cty.Type) string {
	switch {
	case ty == cty.NilType:
		return unknownValue
	case ty == cty.Bool:
		return "true"
	case ty == cty.Number:
		return "1"
	case ty.IsListType() || ty.IsSetType():
		return "[" + example(name, ty.ElementType()) + "]"
	case ty.IsMapType():
		return "{ example = " + example(name, ty.ElementType()) + " }"
	case ty != cty.String && ty != cty.DynamicPseudoType:
		return unknownValue
	}
	for _, e := range examples {
		if strings.HasSuffix(name, e[0]) {
			return `"` + e[1] + `"`
		}
	}
	return `"example"`
}

// line is a line of the configuration, and what is written on it.
type line struct {
	text     string
	probe    *probe
	argument *argument
}

func (p *probe) appendLines(lines []line, a *argument) []line {
	switch {
	case !a.present:
		return lines
	case a.schema == nil:
		return append(lines, line{a.name + " = " + a.value, p, a})
	case a == p.root:
		lines = append(lines, line{fmt.Sprintf("resource %q \"full_%t\" {", p.resourceType, p.full), p, a})
	default:
		lines = append(lines, line{a.name + " {", p, a})
	}
	for _, child := range a.children {
		lines = p.appendLines(lines, child)
	}
	return append(lines, line{"}", p, a})
}

func text(lines []line) []byte {
	var config []byte
	for _, l := range lines {
		config = append(config, l.text+"\n"...)
	}
	return config
}
