package value

import (
	"maps"
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"
)

// Target is a type constraint, laid out for converting many values to it. It is immutable.
type Target struct {
	// Type has no optional attributes.
	Type cty.Type
	Kind Kind
	// Element belongs to a list, set or map. Parts are an object's attributes
	// by name, or a tuple's items.
	Element *Target
	Parts   []Part

	names []string
	null  *Value
	// open is set where any part may be of any type, and fills where any has a default.
	open, fills bool
	// adjusts stands for its sets and defaults, at any depth. It is zero where it has none.
	adjusts Digest
}

// Part is an attribute of an object type, or an item of a tuple type.
type Part struct {
	*Target
	Name     string
	Optional bool
	// Default is nil where there is none.
	Default *Value
}

// The targets that every evaluation needs.
var (
	Anything  = &Target{Type: cty.DynamicPseudoType, null: Nil, open: true}
	anyString = &Target{Type: cty.String, Kind: String, null: NullOf(cty.String)}
	anyNumber = &Target{Type: cty.Number, Kind: Number, null: NullOf(cty.Number)}
	anyBool   = &Target{Type: cty.Bool, Kind: Bool, null: NullOf(cty.Bool)}
)

// TargetOf lays out a type, with the defaults of its optional attributes if it has any.
func TargetOf(ty cty.Type, defaults *typeexpr.Defaults) *Target {
	kind := KindOf(ty)
	if kind <= String {
		return [...]*Target{Unknown: Anything, Bool: anyBool, Number: anyNumber, String: anyString}[kind]
	}
	t := &Target{Kind: kind}
	switch kind {
	case Object:
		t.layOutObject(ty, defaults)
	case Tuple:
		var types []cty.Type
		for i, item := range ty.TupleElementTypes() {
			t.add(Part{Target: TargetOf(item, child(defaults, strconv.Itoa(i)))})
			types = append(types, t.Parts[i].Type)
		}
		t.Type = cty.Tuple(types)
	default:
		t.Element = TargetOf(ty.ElementType(), child(defaults, ""))
		t.Type, t.open, t.fills = collectionType(t.Kind, t.Element.Type), t.Element.open, t.Element.fills
		if t.adjusts = t.Element.adjusts; kind == Set {
			t.adjusts = t.adjusts.Mix(DigestOf("set"))
		}
	}
	t.null = NullOf(t.Type)
	return t
}

func (t *Target) layOutObject(ty cty.Type, defaults *typeexpr.Defaults) {
	declared := ty.AttributeTypes()
	types := make(map[string]cty.Type, len(declared))
	t.names = slices.Sorted(maps.Keys(declared))
	for _, name := range t.names {
		part := Part{Target: TargetOf(declared[name], child(defaults, name)), Name: name, Optional: ty.AttributeOptional(name)}
		if defaults != nil {
			if given, found := defaults.DefaultValues[name]; found && !given.IsNull() {
				part.Default = part.Convert(Constant(given))
			}
		}
		t.add(part)
		types[name] = part.Type
	}
	t.Type = cty.Object(types)
}

func (t *Target) add(part Part) {
	t.Parts, t.open, t.fills = append(t.Parts, part), t.open || part.open, t.fills || part.fills || part.Default != nil
	if part.adjusts != 0 {
		t.adjusts = t.adjusts.Mix(DigestOf(part.Name)).Mix(part.adjusts)
	}
	if part.Default != nil {
		t.adjusts = t.adjusts.Mix(DigestOf(part.Name)).Mix(NewDigester(nil).Of(part.Default))
	}
}

// Adjust notes that an unknown value is converted to the type. To do so again changes nothing.
func (t *Target) Adjust(info *UnknownInfo) {
	if info.Adjusted != t.adjusts && t.adjusts != 0 {
		info.Adjusted += t.adjusts
	}
}

func child(defaults *typeexpr.Defaults, key string) *typeexpr.Defaults {
	if defaults == nil {
		return nil
	}
	return defaults.Children[key]
}

// Null returns the null of the type.
func (t *Target) Null() *Value { return t.null }

// Attribute returns an attribute of an object type, or nil.
func (t *Target) Attribute(name string) *Part {
	if at, found := slices.BinarySearch(t.names, name); found {
		return &t.Parts[at]
	}
	return nil
}

// IsExact reports whether the type leaves no part's type open.
func (t *Target) IsExact() bool { return !t.open }

// Assemble returns an object of the type from attributes that already have theirs.
func (t *Target) Assemble(attribute func(name string) *Value) *Value {
	items := make([]*Value, len(t.names))
	for i, name := range t.names {
		items[i] = attribute(name)
	}
	return SortedObject(t.names, items)
}

// Brief returns v without the optional attributes that conversion would fill in alike.
func (t *Target) Brief(v *Value) *Value {
	switch {
	case t.Element != nil && len(v.Items) > 0:
		items := make([]*Value, len(v.Items))
		for i, item := range v.Items {
			items[i] = t.Element.Brief(item)
		}
		return v.WithItems(items)
	case t.Kind != Object || v.Kind != Object:
		return v
	}
	attributes := map[string]*Value{}
	for _, part := range t.Parts {
		item := v.Get(part.Name)
		isImplied := item == nil || part.Optional && (item.Kind == Null || part.Default != nil && Equal(item, part.Default, true) == Yes)
		if !isImplied {
			attributes[part.Name] = part.Brief(item)
		}
	}
	return ObjectOf(attributes)
}
