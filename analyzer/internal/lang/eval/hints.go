package eval

import (
	"math"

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
	if index.Kind != value.Unknown || index.Gap.FreeInput == nil || depth > deepestFormula || depth > 0 && !(bound >= 0 && bound <= mostSuggested) {
		return
	}
	suggest(index, value.IntOf(int64(math.Ceil(bound))))
	gap := index.Gap.Defining()
	for i, operand := range gap.Operands {
		wanted := bound
		if len(gap.Operands) == 2 && gap.Operands[1-i].Kind == value.Number {
			switch other := gap.Operands[1-i].Float(); {
			case gap.Op == "+":
				wanted -= other
			case gap.Op == "-" && i == 0:
				wanted += other
			case gap.Op == "*":
				wanted /= other
			case gap.Op == "/" && i == 0:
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
	if unknown.Kind == value.Unknown && unknown.Gap.FreeInput != nil && hint.IsKnown() && (hint.Kind != value.Null || unknown.Gap.Open) {
		unknown.Gap.FreeInput.Suggest(hint)
	}
}

// suggestKey passes on a key only where the input decides the collection's keys.
func suggestKey(collection, key *value.Value) {
	if collection.Gap.Open || collection.Origin != nil || collection.Shape() != value.Unknown {
		suggest(collection, key)
	}
}

func expect(v *value.Value, kind value.Kind) {
	if v.Kind == value.Unknown && v.Gap.Open {
		v.Gap.FreeInput.Expect(kind)
	}
}
