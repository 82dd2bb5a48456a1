package value

import "math"

// Size is what a value would take if it shared none of its parts, as it does
// once it is converted or encoded. It stops growing at the largest uint32.
type Size struct {
	// Parts counts the value and all that it holds, at any depth, and Bytes their text and keys.
	Parts, Bytes uint32
}

// MostItems bounds a list, set or map that an expression builds.
const MostItems = 250_000

// nestedSetCost is how often a part of a set of sets counts: cty sorts the inner ones anew for each comparison.
const nestedSetCost = 4

// Size returns the size of v. An instance counts as one part.
func (v *Value) Size() Size { return v.below.Plus(Size{Parts: 1, Bytes: uint32(len(v.Text))}) }

// SizeOf returns the size of several values together.
func SizeOf(values ...*Value) Size {
	var size Size
	for _, v := range values {
		size = size.Plus(v.Size())
	}
	return size
}

// Plus adds two sizes.
func (s Size) Plus(other Size) Size {
	sum := func(a, b uint32) uint32 { return uint32(min(uint64(a)+uint64(b), math.MaxUint32)) }
	return Size{Parts: sum(s.Parts, other.Parts), Bytes: sum(s.Bytes, other.Bytes)}
}

// mostBits bounds the exponent of a number that is written out in full.
const mostBits = 1 << 14

// IsVast reports whether v is a number of thousands of digits.
func (v *Value) IsVast() bool {
	if v.fraction == nil {
		return false
	}
	exponent := v.fraction.MantExp(nil)
	return max(exponent, -exponent) > mostBits
}
