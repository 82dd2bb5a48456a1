package value

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// This file compares lengths that are made from the same outside values, as length(concat(x, ["a"])) and length(x) are.

// LastIndex returns the highest count.index of an unknown count that is at least 1.
func LastIndex(count *Value) *Value {
	info := Derive(count, "last index", count.Unknown.At, count)
	info.Why, info.NotNull, info.Min, info.Max = Opaque, true, count.Unknown.Min-1, count.Unknown.Max-1
	return UnknownOf(cty.Number, info)
}

// IsPast reports whether v is a LastIndex that an unknown list surely has no item at.
func (v *Value) IsPast(list *Value) bool {
	if v.Kind != Unknown || v.Unknown.Op != "last index" {
		return false
	}
	var count, length sum
	count.add(v.Unknown.Operands[0], false, deepestSum)
	length.add(list, true, deepestSum)
	for _, term := range length.terms {
		at := slices.Index(count.terms, term)
		if at < 0 {
			return false
		}
		count.terms = slices.Delete(count.terms, at, at+1)
	}
	return count.known > length.known && !slices.ContainsFunc(count.terms, func(t term) bool { return !t.isLength })
}

// Measured returns the collection whose length an unknown number is, or nil.
func (v *Value) Measured() *Value {
	if v.Kind != Unknown {
		return nil
	} else if op, operands := operation(v); op == "length" && len(operands) == 1 {
		return operands[0]
	}
	return nil
}

// deepestSum bounds the steps that are followed, as values can share their operands.
const deepestSum = 8

// sum is a known number and some unknown ones.
type sum struct {
	known float64
	terms []term
}

// term is an unknown number, or the length of an unknown collection.
type term struct {
	of       *UnknownInfo
	isLength bool
}

func (s *sum) add(v *Value, isLength bool, depth int) {
	if v.Kind != Unknown {
		least, _ := v.Bounds()
		s.known += least
		return
	}
	op, operands := operation(v)
	isTuple := isLength && v.ty == cty.DynamicPseudoType && v.Shape() == Tuple // one that was converted may have been a set
	switch {
	case depth == 0 || len(operands) == 0:
	case isTuple && v.Origin.IsWhole():
		s.add(operands[0], false, depth-1) // the count of its block
		return
	case isTuple && op == "splat" && operands[0].Shape() == Tuple, !isLength && op == "length" && operands[0].Kind == Unknown:
		s.add(operands[0], true, depth-1)
		return
	case isTuple && op == "concat", !isLength && op == "+":
		for _, operand := range operands {
			s.add(operand, isLength, depth-1)
		}
		return
	}
	s.terms = append(s.terms, term{v.Unknown.Defining(), isLength})
}
