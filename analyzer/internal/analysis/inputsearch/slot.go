package inputsearch

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/config"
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

// slot is an input, or a part of one, whose value a search can choose. It
// gathers what the code does with it.
type slot struct {
	// variable is nil for the workspace.
	variable *config.Block
	parent   *slot
	role     role
	// name is the variable's or attribute's, and path leads to the slot from the variable.
	name, path string
	target     *value.Target
	// current is the value that the repository gives, or nil.
	current *value.Value
	// neverNull is set where null would be replaced or is not to be invented.
	neverNull bool

	hints []*value.Value
	// fragments has the hints that only pass a test for part of a text, which no validation makes.
	fragments  []string
	listed     []*value.Value
	tested     bool
	expected   value.Kind
	needed     bool
	open       *value.Value
	inFileName *freeInput
	item       *slot
	children   []*slot
	named      map[childName]*slot
}

type childName struct {
	role role
	name string
}

// kind is the kind of value to invent.
func (s *slot) kind() value.Kind {
	if kind := s.target.Kind; kind != value.Unknown {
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

func (s *slot) isUntyped() bool { return s.target == value.Anything }

func (s *slot) isNull() bool { return s.current != nil && s.current.Kind == value.Null }

func (s *slot) mayBeNull() bool { return s.isNull() || s.tested && !s.neverNull }

func (s *slot) firstItem() *slot {
	if s.item != nil {
		return s.item
	}
	s.item = &slot{variable: s.variable, parent: s, role: firstItem, name: s.name, path: s.path + "[]", target: value.Anything, neverNull: true}
	if s.target.Element != nil {
		s.item.target = s.target.Element
	}
	if s.current != nil && len(s.current.Items) > 0 {
		s.item.current = s.current.Items[0]
	}
	return s.item
}

func (s *slot) child(role role, name string) *slot {
	if known := s.named[childName{role, name}]; known != nil {
		return known
	}
	child := &slot{variable: s.variable, parent: s, role: role, name: name, path: s.path + "." + name, target: value.Anything}
	if s.current != nil && role == attribute {
		child.current = s.current.Get(name)
	}
	if part := s.target.Attribute(name); part != nil {
		child.declare(part)
	}
	if s.named == nil {
		s.named = map[childName]*slot{}
	}
	s.children, s.named[childName{role, name}] = append(s.children, child), child
	return child
}

func (s *slot) declare(part *value.Part) {
	s.target, s.neverNull = part.Target, part.Default != nil
	fallback := part.Default
	if fallback == nil && part.Optional {
		fallback, s.tested = part.Null(), true
	}
	if s.current == nil {
		s.current = fallback
	}
}

func (s *slot) hint(hint *value.Value, validating bool) {
	isLoose := hint.Marks&value.Loose != 0
	equal := func(other *value.Value) bool { return value.Equal(hint, other, true) == value.Yes }
	switch {
	case hint.Kind == value.Null:
		s.tested = true
	case !hint.Kind.IsPrimitive():
	case validating && !isLoose && hint.Kind == value.Number && (!hint.IsWhole() || hint.Int < 0):
		if !slices.ContainsFunc(s.listed, equal) {
			s.listed = append(s.listed, hint)
		}
	case slices.ContainsFunc(s.hints, equal):
		if !isLoose {
			s.fragments = slices.DeleteFunc(s.fragments, func(text string) bool { return text == hint.Text })
		}
	case len(s.hints) < value.MostHints:
		if s.hints = append(s.hints, hint.Unmarked(hint.Marks).From(nil)); isLoose && !validating && hint.Kind == value.String {
			s.fragments = append(s.fragments, hint.Text)
		}
	}
}

// freeInput is a slot as the evaluator sees it. It answers for the state that is
// being looked at, so that every state can share one unknown value for the slot.
type freeInput struct {
	*slot
	space *Space
	// isInFileName is set where it is wanted for the sake of a file that it names.
	isInFileName bool
}

// InFileName implements value.FreeInput.
func (h *freeInput) InFileName() value.FreeInput {
	if h.inFileName == nil {
		h.inFileName = &freeInput{slot: h.slot, space: h.space, isInFileName: true}
		if h.parent == nil && h.variable != nil && h.space.FilesOf != nil {
			for _, name := range h.space.FilesOf(h.variable) {
				h.Suggest(value.StringOf(name))
			}
		}
	}
	return h.inFileName
}

// IsInFileNameAs implements value.FreeInput.
func (h *freeInput) IsInFileNameAs(other value.FreeInput) bool {
	return h.inFileName != nil && other == h.inFileName
}

// Suggest implements value.FreeInput. What a file holds says nothing of its name.
func (h *freeInput) Suggest(hint *value.Value) {
	if !h.isInFileName && !h.space.isSecret(hint) {
		h.hint(hint, h.space.validating)
	}
}

// Expect implements value.FreeInput.
func (h *freeInput) Expect(kind value.Kind) {
	if h.expected == value.Unknown {
		h.expected = kind
	}
}

// IsPart implements value.FreeInput.
func (h *freeInput) IsPart() bool { return h.parent != nil }

// Item implements value.FreeInput.
func (h *freeInput) Item() *value.Value { return h.space.current.open(h.firstItem()) }

// Attribute implements value.FreeInput.
func (h *freeInput) Attribute(name string, needed bool) (v *value.Value, sure bool) {
	if h.target.Kind == value.Object {
		if h.target.Attribute(name) == nil {
			return nil, true
		}
		return h.space.current.open(h.child(attribute, name)), true
	}
	if h.current != nil && len(h.current.Items) > 0 {
		return h.space.current.unknown(h.slot, cty.DynamicPseudoType, h.path+"."+name), false
	}
	has, child := h.child(presence, name), h.child(attribute, name)
	if needed && h.current == nil && !has.needed {
		has.needed = true
		h.space.lessons++
	}
	switch chosen := h.space.current.chosen(has); {
	case chosen == nil && (!needed || !has.needed):
		return h.space.current.unknown(has, cty.DynamicPseudoType, child.path), false
	case chosen != nil && !chosen.constant.True:
		return nil, true
	}
	return h.space.current.open(child), true
}
