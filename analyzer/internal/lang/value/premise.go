package value

import "slices"

// Premise is a list of things that are taken to be so of unknown values. Nil is the empty list.
type Premise struct {
	// Value is true, not zero, or has items, if Holds is set, and else the opposite.
	Value *Value
	Holds bool
	// Lacks, if set, says in place of that, that the list or map in Value has no item at this index.
	Lacks *Value
	// IsNested is set beside Lacks in a loop within another. What is so of an item may then be said of another than the index's.
	IsNested bool
	Next     *Premise
}

// And returns the list with one more premise.
func (p *Premise) And(v *Value, holds bool) *Premise {
	return &Premise{Value: v, Holds: holds, Next: p}
}

// mostDeductions bounds the values that one proof looks at.
const mostDeductions = 600

// IsAbsurd reports whether the premises contradict each other, whatever the unknown
// values are. It knows logic, conditionals and lengths, and may miss a contradiction.
func (p *Premise) IsAbsurd() bool {
	d := &deduction{fuel: mostDeductions}
	for known := -1; known < len(d.atoms) && !d.isAbsurd; {
		known = len(d.atoms)
		for next := p; next != nil; next = next.Next {
			if next.Lacks == nil {
				d.assume(next.Value, next.Holds)
			} else {
				d.assumeLacking(next.Value, next.Lacks, next.IsNested)
			}
		}
	}
	return d.isAbsurd
}

type deduction struct {
	// atoms are what is known so far, each with no Next.
	atoms    []Premise
	fuel     int
	isAbsurd bool
}

// operation returns how an unknown value is computed. An attribute, which may have any name, has no operands.
func operation(v *Value) (op string, operands []*Value) {
	if info := v.Unknown.Defining(); len(info.Operands) > 0 {
		return info.Op, info.Operands
	}
	return "", nil
}

func (d *deduction) spend() bool {
	d.fuel--
	return d.fuel > 0
}

func (d *deduction) assumeLacking(list, index *Value, isNested bool) {
	switch {
	case list.Shape().IsMapping():
		d.isAbsurd = d.isAbsurd || d.isKeyOf(index, list, isNested)
	case index.Kind == Number && index.Float() == 0:
		d.assume(list, false)
	case index.Kind == Unknown && index.Unknown.Defining().Op == "count.index":
		d.isAbsurd = d.isAbsurd || d.same(d.sizeOf(list), d.sizeOf(index.Unknown.Defining().Cause))
	}
}

// sizeOf returns the innermost value that is known to have a value's length, or be that number.
func (d *deduction) sizeOf(v *Value) *Value {
	for v.Kind == Unknown && d.spend() {
		switch op, operands := operation(v); {
		case v.Origin.IsWhole() && len(operands) > 0:
			v = operands[0] // the count or for_each of its block
		case op == "splat" && operands[0].Shape().IsSequence(), op == "length":
			v = operands[0]
		case op == "either" && d.truth(operands[0]) == Yes:
			v = operands[1]
		case op == "either" && d.truth(operands[0]) == No:
			v = operands[2]
		default:
			return v
		}
	}
	return v
}

// reduced strips what only restates or negates another value.
func (d *deduction) reduced(v *Value) (_ *Value, isNegated bool) {
	for v = d.sizeOf(v); v.Kind == Unknown && d.spend(); v = d.sizeOf(v.Unknown.Defining().Operands[0]) {
		switch op, operands := operation(v); {
		case op == "!", op == "==" && comparesSizeWithZero(operands[0], operands[1]):
			isNegated = !isNegated
		case (op == ">" || op == "!=") && comparesSizeWithZero(operands[0], operands[1]):
		default:
			return v, isNegated
		}
	}
	return v, isNegated
}

func comparesSizeWithZero(size, zero *Value) bool {
	least, _ := size.Bounds()
	return size.Shape() == Number && least >= 0 && zero.Kind == Number && zero.Float() == 0
}

func (d *deduction) truth(v *Value) Truth {
	v, isNegated := d.reduced(v)
	truth := d.plainTruth(v)
	if isNegated && truth != Maybe {
		return TruthOf(truth == No)
	}
	return truth
}

func (d *deduction) plainTruth(v *Value) Truth {
	switch {
	case v.Kind == Bool:
		return TruthOf(v.True)
	case v.Kind == Number:
		return TruthOf(v.Float() != 0)
	case v.Kind.IsSequence(), v.Kind.IsMapping():
		return TruthOf(len(v.Items) > 0)
	case v.Kind != Unknown, !d.spend():
		return Maybe
	}
	if at := slices.IndexFunc(d.atoms, func(atom Premise) bool { return d.same(atom.Value, v) }); at >= 0 {
		return TruthOf(d.atoms[at].Holds)
	}
	switch op, operands := operation(v); op {
	case "&&":
		return min(d.truth(operands[0]), d.truth(operands[1]))
	case "||":
		return max(d.truth(operands[0]), d.truth(operands[1]))
	}
	return Maybe
}

func (d *deduction) assume(v *Value, holds bool) {
	v, isNegated := d.reduced(v)
	holds = holds != isNegated
	known := d.plainTruth(v)
	if d.isAbsurd = d.isAbsurd || known == TruthOf(!holds); d.isAbsurd || v.Kind != Unknown || !d.spend() {
		return
	}
	if known == Maybe {
		d.atoms = append(d.atoms, Premise{Value: v, Holds: holds})
	}
	switch op, operands := operation(v); op {
	case "&&", "||":
		// Either both operands follow, or one does once the other is ruled out.
		both := holds == (op == "&&")
		for i, operand := range operands {
			if both || d.truth(operands[1-i]) == TruthOf(!holds) {
				d.assume(operand, holds)
			}
		}
	case "either":
		for i, branch := range operands[1:] {
			if d.truth(branch) == TruthOf(!holds) {
				d.assume(operands[0], i == 1)
				d.assume(operands[2-i], holds)
			}
		}
	}
	for next := v.Unknown.IfAny; next != nil && holds; next = next.Next {
		d.assume(next.Value, next.Holds)
	}
}

// same reports whether two values are surely computed alike from the same inputs.
func (d *deduction) same(a, b *Value) bool {
	switch {
	case a == b:
		return true
	case a == nil || b == nil || a.Kind != b.Kind || !d.spend():
		return false
	case a.Kind == Instance:
		return a.Fields == b.Fields
	case a.Kind != Unknown:
		return a.AsText() == b.AsText() && slices.Equal(a.Keys, b.Keys) && slices.EqualFunc(a.Items, b.Items, d.same)
	}
	first, second := a.Unknown.Defining(), b.Unknown.Defining()
	switch {
	case first == second:
		return true
	case first.Op != second.Op || first.Source != second.Source:
		return false
	case len(first.Operands)+len(second.Operands) > 0:
		return slices.EqualFunc(first.Operands, second.Operands, d.same)
	case first.Cause != nil:
		return d.same(first.Cause, second.Cause)
	}
	return first.FreeInput == second.FreeInput && (first.FreeInput != nil || first.Source != nil || first.Outside != 0)
}
