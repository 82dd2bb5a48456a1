package inputsearch

import (
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/lang/value"
)

// option is one choice for a slot: a constant, a collection of some size, or
// else an object whose attributes are chosen later.
type option struct {
	// id tells a slot's options apart.
	id       string
	constant *value.Value
	size     int
	// key is the first key of a map, where it matters.
	key string
}

const (
	// longestList bounds an invented collection.
	longestList = 8
	longestText = 256
	// mostKeys bounds the keys tried for a map.
	mostKeys = 3
	// mostTexts bounds the texts tried for an item of a collection.
	mostTexts = 6
)

var objectOption = option{id: "object"}

func constant(v *value.Value) option {
	return option{id: v.Kind.String() + " " + v.AsText() + " " + strconv.Itoa(len(v.Items)), constant: v}
}

// options lists the choices for a slot, the least change first.
func (st *state) options(s *slot) []option {
	switch {
	case s.role == presence:
		return []option{constant(value.BoolOf(s.needed)), constant(value.BoolOf(!s.needed))}
	case s.variable == nil:
		return constants(nil, st.space.workspaces)
	case st.hasChosenWithin(s):
		return []option{objectOption}
	}
	var options []option
	kind := s.kind()
	isRecord := kind == value.Object && (!s.isUntyped() || s.current == nil)
	if s.current != nil && (s.isNull() || !isRecord) {
		options = append(options, option{id: "current", constant: s.current})
	}
	switch {
	case kind.IsPrimitive():
		options = constants(options, s.primitives(kind))
	case isRecord:
		options = append(options, objectOption)
	case s.target.Kind == value.Tuple:
		options = append(options, option{id: "example", constant: example(s, 0)})
	default:
		options = append(options, s.sizes(kind)...)
	}
	if s.mayBeNull() && !s.isNull() {
		options = append(options, constant(s.target.Null()))
	}
	return options
}

// isMadeUpName reports whether an option is a text that nothing in the code makes a likely name for a file.
// The slot's example stands for all of those.
func (s *slot) isMadeUpName(o option) bool {
	switch {
	case o.constant == nil, o.constant == s.current, o.constant.Kind != value.String:
		return false
	case o.constant.Text != "":
		return slices.Contains(s.fragments, o.constant.Text)
	}
	isAffix := s.current != nil && strings.Trim(s.current.Text, "-_") != s.current.Text
	isEmpty := func(v *value.Value) bool { return v.Kind == value.String && v.Text == "" }
	return !isAffix && !slices.ContainsFunc(s.hints, isEmpty) && !s.isTestedForEmpty()
}

func constants(options []option, values []*value.Value) []option {
	for _, v := range values {
		taken := func(o option) bool { return o.constant != nil && value.Equal(o.constant, v, true) == value.Yes }
		if v != nil && !slices.ContainsFunc(options, taken) {
			options = append(options, constant(v))
		}
	}
	return options
}

func (s *slot) primitives(kind value.Kind) []*value.Value {
	switch kind {
	case value.Bool:
		return []*value.Value{value.BoolOf(false), value.BoolOf(true)}
	case value.Number:
		return s.numbers()
	}
	var values []*value.Value
	switch spelled := s.spelledKind(); spelled {
	case value.Bool, value.Number:
		// Old code keeps switches and counts in strings.
		for _, v := range s.primitives(spelled) {
			values = append(values, value.StringOf(v.AsText()))
		}
		return values
	}
	if s.current == nil || s.current.Text == "" {
		values = append(values, example(s, 0))
	}
	for from := s; from != nil; from = from.parent {
		for _, hint := range from.hints {
			if hint.Kind == value.String && (s.parent == nil || len(values) < mostTexts || from == s && s.role != firstItem) {
				for _, text := range matching(hint.Text) {
					values = append(values, value.StringOf(text))
				}
			}
		}
		if from.role != firstItem {
			break
		}
	}
	if s.current == nil {
		values = append(values, s.composed()...)
	}
	if values = append(values, example(s, 0)); s.role != firstItem && (s.current != nil || s.isTestedForEmpty()) {
		values = append(values, value.StringOf(""))
	}
	return values
}

// composed returns texts for a validation that asks several things at once: a start, an end and a length.
func (s *slot) composed() []*value.Value {
	var texts []string
	var lengths []int
	for _, hint := range s.hints {
		if hint.Kind == value.String {
			texts = append(texts, hint.Text)
		} else if hint.IsWhole() && hint.Int > 0 && hint.Int < longestText {
			lengths = append(lengths, int(hint.Int), int(hint.Int)+1)
		}
	}
	var start, end string
	if len(texts) > 0 {
		start, end = texts[0], texts[len(texts)-1]
		lengths = append(lengths, 0)
	}
	var values []*value.Value
	for _, length := range lengths {
		values = append(values, value.StringOf(start+strings.Repeat("a", max(0, length-len(start+end)))+end))
	}
	return values
}

func (s *slot) isTestedForEmpty() bool {
	return slices.ContainsFunc(s.hints, func(hint *value.Value) bool { return hint.Kind == value.Number })
}

// spelledKind returns what a string input stands for.
func (s *slot) spelledKind() value.Kind {
	if s.expected == value.Bool || s.expected == value.Number {
		return s.expected
	}
	if s.current != nil && (s.current.Text == "true" || s.current.Text == "false") {
		return value.Bool
	}
	return value.String
}

func (s *slot) numbers() []*value.Value {
	values := []*value.Value{value.IntOf(1), value.IntOf(0), value.IntOf(2)}
	for _, hint := range s.hints {
		if !hint.IsWhole() {
			continue
		}
		for _, n := range []int64{hint.Int, hint.Int + 1, hint.Int - 1} {
			if n >= 0 {
				values = append(values, value.IntOf(n))
			}
		}
	}
	return append(values, s.listed...)
}

func (s *slot) sizes(kind value.Kind) []option {
	sizes := []int{1, 0, 2}
	var options []option
	for _, hint := range s.hints {
		if hint.IsWhole() && hint.Int >= 0 && hint.Int < longestList {
			sizes = append(sizes, int(hint.Int), int(hint.Int)+1)
		}
	}
	for i, size := range sizes {
		isCurrent := size == 0 && s.current != nil && !s.isNull() && len(s.current.Items) == 0
		if !isCurrent && !slices.Contains(sizes[:i], size) {
			options = append(options, option{id: "size " + strconv.Itoa(size), size: size})
		}
	}
	if !kind.IsMapping() {
		return append(options, s.everyHint()...)
	}
	keys := []string{exampleKey(0)}
	for _, hint := range s.hints {
		if hint.Kind == value.String && len(keys) < mostKeys {
			keys = append(keys, hint.Text)
		}
	}
	for _, key := range keys {
		if key != s.keyAt(0) {
			options = append(options, option{id: "key " + key, size: 1, key: key})
		}
	}
	if s.isUntyped() && s.current != nil && len(s.current.Items) > 0 {
		options = append(options, objectOption)
	}
	return options
}

// everyHint is a list of all the texts that the code looks for in one, where there are several.
func (s *slot) everyHint() []option {
	texts := slices.DeleteFunc(slices.Clone(s.hints), func(hint *value.Value) bool { return hint.Kind != value.String })
	if len(texts) < 2 || s.firstItem().kind() != value.String {
		return nil
	}
	return []option{constant(s.typed(value.TupleOf(texts)))}
}

func (s *slot) keyAt(i int) string {
	if s.current != nil && i < len(s.current.Keys) {
		return s.current.Keys[i]
	}
	return exampleKey(i)
}

// freeInputType is the type that the evaluator is told an open slot has.
func (s *slot) freeInputType() cty.Type {
	if s.isUntyped() && s.current != nil && s.current.Kind.IsPrimitive() {
		return s.current.Type()
	}
	return s.target.Type
}
