package witness

import (
	"slices"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/config"
	"tfsteady/analyzer/internal/value"
)

// role is what a slot is to its parent.
type role uint8

const (
	wholeInput role = iota
	firstItem
	attribute
	// presence says whether an input with no declared type has an attribute.
	presence
)

// mostHints keeps an input that is compared with a long list from swamping a search.
const mostHints = 16

// slot is an input, or a part of one, whose value a search can choose. It
// gathers what the code does with it.
type slot struct {
	// variable is nil for the workspace.
	variable *config.Block
	parent   *slot
	role     role
	// name is the variable's or attribute's, and path leads to the slot from the variable.
	name, path string
	ty         cty.Type
	defaults   *typeexpr.Defaults
	// current is the value that the repository gives, or nil.
	current *value.Value
	// neverNull is set where null would be replaced or is not to be invented.
	neverNull bool

	hints    []*value.Value
	listed   []*value.Value
	tested   bool
	expected value.Kind
	needed   bool
	item     *slot
	children []*slot
}

// kind is the kind of value to invent.
func (s *slot) kind() value.Kind {
	if kind := value.KindOf(s.ty); kind != value.Unknown {
		return kind
	}
	if s.current != nil && s.current.Kind != value.Null {
		return s.current.Kind
	}
	if slices.ContainsFunc(s.children, func(child *slot) bool { return child.role == attribute }) {
		return value.Object
	}
	if s.expected == value.Unknown && len(s.hints) > 0 && s.hints[0].Kind != value.Number {
		return s.hints[0].Kind
	}
	if s.expected == value.Unknown {
		return value.String
	}
	return s.expected
}

func (s *slot) isUntyped() bool { return s.ty == cty.DynamicPseudoType }

func (s *slot) isNull() bool { return s.current != nil && s.current.Kind == value.Null }

func (s *slot) mayBeNull() bool { return s.isNull() || s.tested && !s.neverNull }

func (s *slot) firstItem() *slot {
	if s.item != nil {
		return s.item
	}
	s.item = &slot{variable: s.variable, parent: s, role: firstItem, name: s.name, path: s.path + "[]", ty: cty.DynamicPseudoType, neverNull: true}
	if s.ty.IsCollectionType() {
		s.item.ty = s.ty.ElementType()
	}
	if s.defaults != nil {
		s.item.defaults = s.defaults.Children[""]
	}
	if s.current != nil && len(s.current.Items) > 0 {
		s.item.current = s.current.Items[0]
	}
	return s.item
}

func (s *slot) child(role role, name string) *slot {
	for _, child := range s.children {
		if child.role == role && child.name == name {
			return child
		}
	}
	child := &slot{variable: s.variable, parent: s, role: role, name: name, path: s.path + "." + name, ty: cty.DynamicPseudoType}
	if s.current != nil && role == attribute {
		child.current = s.current.Get(name)
	}
	if s.ty.IsObjectType() {
		s.describeAttribute(child)
	}
	s.children = append(s.children, child)
	return child
}

func (s *slot) describeAttribute(child *slot) {
	child.ty = s.ty.AttributeType(child.name)
	var fallback *value.Value
	if s.defaults != nil {
		child.defaults = s.defaults.Children[child.name]
		if given, found := s.defaults.DefaultValues[child.name]; found && !given.IsNull() {
			fallback, child.neverNull = value.ConvertInput(value.Constant(given), child.ty, child.defaults), true
		}
	}
	if fallback == nil && s.ty.AttributeOptional(child.name) {
		fallback, child.tested = value.Convert(value.Nil, child.ty), true
	}
	if child.current == nil {
		child.current = fallback
	}
}

func (s *slot) hint(hint *value.Value, inValidation bool) {
	equal := func(other *value.Value) bool { return value.Equal(hint, other, true) == value.Yes }
	switch {
	case hint.DeepMarks()&value.Secret != 0:
	case hint.Kind == value.Null:
		s.tested = true
	case !hint.Kind.IsPrimitive():
	case inValidation && hint.Kind == value.Number && (!hint.IsWhole() || hint.Int < 0):
		if !slices.ContainsFunc(s.listed, equal) {
			s.listed = append(s.listed, hint)
		}
	case len(s.hints) < mostHints && !slices.ContainsFunc(s.hints, equal):
		s.hints = append(s.hints, hint.Unmarked(hint.Marks).From(nil))
	}
}

// hole is a slot as the evaluator sees it in one state of a search.
type hole struct {
	*slot
	state *state
}

// Suggest implements value.Hole.
func (h *hole) Suggest(hint *value.Value) { h.hint(hint, h.state.space.validating) }

// Expect implements value.Hole.
func (h *hole) Expect(kind value.Kind) {
	if h.expected == value.Unknown {
		h.expected = kind
	}
}

// Item implements value.Hole.
func (h *hole) Item() *value.Value { return h.state.open(h.firstItem()) }

// Attribute implements value.Hole.
func (h *hole) Attribute(name string, needed bool) (v *value.Value, sure bool) {
	if h.ty.IsObjectType() {
		if !h.ty.HasAttribute(name) {
			return nil, true
		}
		return h.state.open(h.child(attribute, name)), true
	}
	if h.current != nil && len(h.current.Items) > 0 {
		return h.state.unknown(h.slot, cty.DynamicPseudoType, h.path+"."+name), false
	}
	has, child := h.child(presence, name), h.child(attribute, name)
	if needed && h.current == nil && !has.needed {
		has.needed = true
		h.state.space.lessons++
	}
	switch chosen := h.state.chosen(has); {
	case chosen == nil && !(needed && has.needed):
		return h.state.unknown(has, cty.DynamicPseudoType, child.path), false
	case chosen != nil && !chosen.constant.True:
		return nil, true
	}
	return h.state.open(child), true
}
