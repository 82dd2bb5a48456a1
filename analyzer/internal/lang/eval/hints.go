package eval

import (
	"math"
	"strings"

	"tfsteady/analyzer/internal/lang/value"
)

// This file tells a search for inputs what the code does with those that it has not chosen.

// mostSuggested and deepestFormula bound what is worked back from an index.
const (
	mostSuggested  = 256
	deepestFormula = 6
)

// suggestReaching offers the inputs of a computed index the numbers at which it reaches a bound.
func suggestReaching(index *value.Value, bound float64, depth int) {
	if index.Kind != value.Unknown || index.Unknown.FreeInput == nil || depth > deepestFormula || depth > 0 && !(bound >= 0 && bound <= mostSuggested) {
		return
	}
	suggest(index, value.IntOf(int64(math.Ceil(bound))))
	info := index.Unknown.Defining()
	for i, operand := range info.Operands {
		wanted := bound
		if len(info.Operands) == 2 && info.Operands[1-i].Kind == value.Number {
			switch other := info.Operands[1-i].Float(); {
			case info.Op == "+":
				wanted -= other
			case info.Op == "-" && i == 0:
				wanted += other
			case info.Op == "*":
				wanted /= other
			case info.Op == "/" && i == 0:
				wanted *= other
			}
		}
		if operand.Shape() == value.Number {
			suggestReaching(operand, wanted, depth+1)
		}
	}
}

func suggest(unknown, hint *value.Value) {
	// A test for null says nothing of the inputs that a value is only computed from.
	if unknown.Kind == value.Unknown && unknown.Unknown.FreeInput != nil && hint.IsKnown() && (hint.Kind != value.Null || unknown.Unknown.Open) {
		unknown.Unknown.FreeInput.Suggest(hint)
	}
}

// suggestText offers a text that a function is given beside an unknown one. For a test
// for part of a string, it also offers one that passes and is not that part itself.
func (c invocation) suggestText(unknown, text *value.Value) {
	var extended string
	switch c.name {
	case "startswith", "strcontains":
		extended = text.Text + "-a"
	case "endswith":
		extended = "a-" + text.Text
	default:
		suggest(unknown, text)
		return
	}
	if strings.Trim(text.Text, "./~") == "" { // a word may well be a whole name
		text = text.Marked(value.Loose)
	}
	suggest(unknown, text)
	suggest(unknown, value.StringOf(extended).Marked(text.Marks|value.Loose))
}

// asReadBy returns the input that decides between two branches: as part of a file's name, if a branch reads that file.
func asReadBy(input value.FreeInput, branches ...*value.Value) value.FreeInput {
	for _, branch := range branches {
		if input != nil && branch.Kind == value.Unknown && input.IsInFileNameAs(branch.Unknown.FreeInput) {
			return branch.Unknown.FreeInput
		}
	}
	return input
}

// suggestAmong offers the inputs of a computed key the first keys that a map has.
func suggestAmong(key *value.Value, names []string) {
	if key.Unknown.FreeInput == nil {
		return
	}
	for _, name := range names[:min(len(names), value.MostHints)] {
		suggest(key, value.StringOf(name))
	}
}

// suggestKey passes on a key only where the input decides the collection's keys.
func suggestKey(collection, key *value.Value) {
	if collection.Unknown.Open || collection.Origin != nil || collection.Shape() != value.Unknown {
		suggest(collection, key)
	}
}

func expect(v *value.Value, kind value.Kind) {
	if v.Kind == value.Unknown && v.Unknown.Open {
		v.Unknown.FreeInput.Expect(kind)
	}
}
