package value

// This file reads back how an unknown value was computed.

// Chain returns the steps that make an unknown value so, from the first.
func (v *Value) Chain() []*UnknownInfo {
	if v == nil {
		return nil
	}
	return append(v.Unknown.Cause.Chain(), v.Unknown)
}

// Alternatives returns the branches of undecided conditionals, down to a depth, or else v.
func (v *Value) Alternatives(depth int) []*Value {
	if v.Kind != Unknown || depth == 0 || v.Unknown.Defining().Op != "either" {
		return []*Value{v}
	}
	operands := v.Unknown.Defining().Operands
	return append(operands[1].Alternatives(depth-1), operands[2].Alternatives(depth-1)...)
}
