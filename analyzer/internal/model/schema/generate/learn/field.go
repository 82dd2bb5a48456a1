package learn

import (
	"maps"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
)

// field is an attribute or a nested block, or at the top the resource itself.
type field struct {
	name, path string
	parent     *field
	// valueType is set for an attribute that holds no objects.
	valueType cty.Type
	// nesting and children are set for all others.
	nesting  tfjson.SchemaNestingMode
	children []*field

	isBlock, required, settable, computed, writeOnly bool
	// inState is the value to make up for a computed attribute, where the provider has refused another.
	inState            any
	minItems, maxItems int
}

func newResource(block *tfjson.SchemaBlock) *field {
	top := &field{nesting: tfjson.SchemaNestingModeSingle}
	top.addBlock(block)
	return top
}

func (f *field) add(name string) *field {
	child := &field{name: name, path: strings.TrimPrefix(f.path+"."+name, "."), parent: f, settable: true}
	f.children = append(f.children, child)
	return child
}

func (f *field) addBlock(block *tfjson.SchemaBlock) {
	f.addAttributes(block.Attributes)
	for _, name := range slices.Sorted(maps.Keys(block.NestedBlocks)) {
		nested, child := block.NestedBlocks[name], f.add(name)
		child.isBlock, child.nesting, child.required = true, nested.NestingMode, nested.MinItems > 0
		child.minItems, child.maxItems = int(nested.MinItems), int(nested.MaxItems)
		child.addBlock(nested.Block)
	}
}

func (f *field) addAttributes(attributes map[string]*tfjson.SchemaAttribute) {
	for _, name := range slices.Sorted(maps.Keys(attributes)) {
		a, child := attributes[name], f.add(name)
		child.required, child.computed, child.writeOnly = a.Required, a.Computed, a.WriteOnly
		// The older SDK marks id as optional, and ignores it.
		child.settable = a.Required || a.Optional && (child.path != "id" || !a.Computed)
		if a.AttributeNestedType != nil {
			child.nesting = a.AttributeNestedType.NestingMode
			child.addAttributes(a.AttributeNestedType.Attributes)
		} else {
			child.setType(a.AttributeType)
		}
	}
}

func (f *field) setType(t cty.Type) {
	object := t
	if t.IsCollectionType() {
		object = t.ElementType()
	}
	switch {
	case !object.IsObjectType():
		f.valueType = t
		return
	case t.IsListType():
		f.nesting = tfjson.SchemaNestingModeList
	case t.IsSetType():
		f.nesting = tfjson.SchemaNestingModeSet
	case t.IsMapType():
		f.nesting = tfjson.SchemaNestingModeMap
	default:
		f.nesting = tfjson.SchemaNestingModeSingle
	}
	for _, name := range slices.Sorted(maps.Keys(object.AttributeTypes())) {
		f.add(name).setType(object.AttributeType(name))
	}
}

func (f *field) holdsObjects() bool { return f.nesting != "" }

func (f *field) isSequence() bool {
	return f.nesting == tfjson.SchemaNestingModeList || f.nesting == tfjson.SchemaNestingModeSet
}

func (f *field) atTop() bool { return f.parent.parent == nil }

// top returns the field at the top of the resource that holds this one.
func (f *field) top() *field {
	for !f.atTop() {
		f = f.parent
	}
	return f
}

// arguments returns what can be set below a field, the shallowest first.
func (f *field) arguments() []*field {
	found := []*field{f}
	for i := 0; i < len(found); i++ {
		for _, child := range found[i].children {
			if child.settable {
				found = append(found, child)
			}
		}
	}
	return found[1:]
}

// Attributes returns the paths of the attributes that can be set in a resource, at any depth.
func Attributes(block *tfjson.SchemaBlock) []string {
	var paths []string
	for _, f := range newResource(block).arguments() {
		if !f.holdsObjects() {
			paths = append(paths, f.path)
		}
	}
	return paths
}
