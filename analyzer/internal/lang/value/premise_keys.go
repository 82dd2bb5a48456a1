package value

// This file proves that a key which is taken from one collection is a key of another.

// isKeyOf reports whether a map surely has a key.
func (d *deduction) isKeyOf(key, mapping *Value, isNested bool) bool {
	for from := keySource(key); from != nil && d.spend(); {
		part, whole := d.keysOf(from, isNested), d.keysOf(mapping, isNested)
		// A conversion leaves no step of its own, and a list's keys are not those of its set.
		if (part.Shape() == Set) == (whole.Shape() == Set) && d.same(part, whole) {
			return true
		}
		var filter *Value
		if from, filter = filtered(part); filter != nil && !isNested {
			d.assume(filter, true)
		}
	}
	return false
}

// keySource returns the collection for each of whose keys a value stands, or nil.
func keySource(key *Value) *Value {
	if key.Kind != Unknown {
		return nil
	}
	if op, operands := operation(key); op == "any key" || op == "any item" && operands[0].Shape() == Set {
		return operands[0]
	}
	return nil
}

// keysOf returns the innermost collection that has a key exactly where v has it.
func (d *deduction) keysOf(v *Value, isNested bool) *Value {
	for v.Kind == Unknown && d.spend() {
		op, operands := operation(v)
		switch source, filter := filtered(v); {
		case source != nil && (filter == nil || !isNested && d.truth(filter) == Yes):
			v = source
		case v.Origin.IsWhole() && len(operands) > 0:
			v = operands[0] // the for_each of its block
		case op == "either" && d.truth(operands[0]) != Maybe:
			branch := operands[1]
			if d.truth(operands[0]) == No {
				branch = operands[2]
			}
			if (branch.Shape() == Set) != (v.Shape() == Set) {
				return v
			}
			v = branch
		default:
			return v
		}
	}
	return v
}

// filtered takes apart a for expression that gives each entry the key that it had. Anything else has no source.
func filtered(v *Value) (source, filter *Value) {
	if v.Kind != Unknown || !v.Shape().IsMapping() {
		return nil, nil
	}
	// The operands are the collection, any filter, the key and the item.
	switch op, operands := operation(v); {
	case op != "for" || len(operands) < 3 || keySource(operands[len(operands)-2]) != operands[0]:
		return nil, nil
	case len(operands) == 3:
		return operands[0], nil
	default:
		return operands[0], operands[1]
	}
}
