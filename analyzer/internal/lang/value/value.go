// Package value is the data that the evaluator computes with. It mirrors cty,
// and adds what cty cannot carry through a function: why a value is unknown,
// which block a collection was made from, and objects that are evaluated on
// demand. Values are immutable.
package value

import (
	"math"
	"math/big"
	"slices"
	"strconv"

	"github.com/zclconf/go-cty/cty"
)

// Kind is the outermost form of a value.
type Kind uint8

// The kinds of value.
const (
	Unknown Kind = iota
	Null
	Bool
	Number
	String
	List
	Tuple
	Set
	Map
	Object
	// Instance is one instance of a resource or module call.
	Instance
)

// IsPrimitive reports whether k is a bool, number or string.
func (k Kind) IsPrimitive() bool { return k >= Bool && k <= String }

// IsSequence reports whether k is a list, tuple or set.
func (k Kind) IsSequence() bool { return k >= List && k <= Set }

// IsMapping reports whether k is a map or object.
func (k Kind) IsMapping() bool { return k == Map || k == Object }

// Marks say where a value came from.
type Marks uint8

// The marks.
const (
	Sensitive Marks = 1 << iota
	Ephemeral
	// Position is on a list index and what is computed from one, and on a map with such keys.
	Position
	// OwnKey is on count.index and each.key, and what is computed from them.
	OwnKey
	// Loose is on a value that Terraform may have converted to another type.
	Loose

	// Secret has the marks that Terraform itself knows. They pass from a collection to its items.
	Secret = Sensitive | Ephemeral
)

// Value is one value. Only the fields of its Kind are set.
type Value struct {
	Kind  Kind
	Marks Marks
	// True belongs to a Bool.
	True bool
	// inner, holds, holdsSet and below summarise everything below this value.
	inner    Marks
	holds    contents
	holdsSet bool
	below    Size
	*data
	// ty is the type of a Null or Unknown, and the element type of a List, Set or Map.
	ty      cty.Type
	Unknown *UnknownInfo
	// Origin is the block whose instances decide this value's size, or whether it is null.
	Origin *Origin
}

// data is apart from its Value, as an analysis makes millions of unknown values and marked copies, which need none of their own.
type data struct {
	// Int belongs to a whole Number, and Text to a String.
	Int  int64
	Text string
	// fraction is set for a Number that Int cannot hold.
	fraction *big.Float
	// Keys are sorted, and pair with Items in a Map or Object.
	Keys   []string
	Items  []*Value
	Fields Fields
}

// with returns a value and its data from one allocation.
func with(v Value, d data) *Value {
	both := &struct {
		value Value
		data  data
	}{v, d}
	both.value.data = &both.data
	return &both.value
}

// Fields are the attributes of an Instance.
type Fields interface {
	// Field returns nil for an attribute that surely does not exist.
	Field(name string) *Value
	// Declares reports whether the attribute is known to exist.
	Declares(name string) bool
	// Lacks reports whether the attribute is known not to exist in an instance that has an id.
	Lacks(name string) bool
	// Names lists the attributes that say most about the instance, and whether they are all.
	Names() (names []string, complete bool)
}

// Origin is a resource or module call, seen as the source of a value.
type Origin struct {
	// Owner is the block in its instance of its module.
	Owner interface {
		// Declares reports whether the instances are known to have an attribute.
		Declares(name string) bool
	}
	// Whole is set on the block's own value, and not on what is made from it.
	Whole bool
}

// IsWhole reports whether there is an origin, and the value is its block's own.
func (o *Origin) IsWhole() bool { return o != nil && o.Whole }

// Derived returns the origin of a value that is made from one with origin o.
func (o *Origin) Derived() *Origin {
	if !o.IsWhole() {
		return o
	}
	derived := *o
	derived.Whole = false
	return &derived
}

var (
	noData     = &data{}
	trueValue  = &Value{Kind: Bool, True: true, data: noData}
	falseValue = &Value{Kind: Bool, data: noData}
	// Nil is the null literal.
	Nil = NullOf(cty.DynamicPseudoType)
)

// NullOf returns the null of a type.
func NullOf(ty cty.Type) *Value { return &Value{Kind: Null, ty: ty, data: noData} }

// BoolOf returns a bool.
func BoolOf(b bool) *Value {
	if b {
		return trueValue
	}
	return falseValue
}

// IntOf returns a whole number.
func IntOf[T int | int64](n T) *Value { return with(Value{Kind: Number}, data{Int: int64(n)}) }

// StringOf returns a string.
func StringOf(s string) *Value { return with(Value{Kind: String}, data{Text: s}) }

// TupleOf returns a tuple, and keeps items.
func TupleOf(items []*Value) *Value { return collection(Tuple, cty.NilType, nil, items) }

// ListOf returns a list of items that already have the element type, and keeps items.
func ListOf(element cty.Type, items []*Value) *Value { return collection(List, element, nil, items) }

// ObjectOf returns an object with these attributes.
func ObjectOf(attributes map[string]*Value) *Value {
	keys := make([]string, 0, len(attributes))
	for key := range attributes {
		keys = append(keys, key)
	}
	slices.Sort(keys)
	items := make([]*Value, len(keys))
	for i, key := range keys {
		items[i] = attributes[key]
	}
	return SortedObject(keys, items)
}

// SortedObject returns an object whose keys are already sorted, and keeps both slices.
func SortedObject(keys []string, items []*Value) *Value {
	return collection(Object, cty.NilType, keys, items)
}

// AsMap returns an object, whose items already have the element type, as a map.
func (v *Value) AsMap(element cty.Type) *Value {
	out := *v
	out.Kind, out.ty = Map, element
	return &out
}

// InstanceOf returns an instance whose attributes are evaluated on demand.
func InstanceOf(fields Fields) *Value {
	return with(Value{Kind: Instance, holds: holdsLazy}, data{Fields: fields})
}

func collection(kind Kind, element cty.Type, keys []string, items []*Value) *Value {
	v := with(Value{Kind: kind, ty: element}, data{Keys: keys, Items: items})
	for _, item := range items {
		v.holds |= item.holds
		v.inner |= item.Marks | item.inner
		v.holdsSet = v.holdsSet || item.holdsSet || item.Kind == Set && len(item.Items) > 1
		v.below = v.below.Plus(item.Size())
	}
	if kind == Set && v.holdsSet && len(items) > 1 {
		v.below.Parts = uint32(min(uint64(v.below.Parts)*nestedSetCost, math.MaxUint32))
	}
	for _, key := range keys {
		v.below = v.below.Plus(Size{Bytes: uint32(len(key))})
	}
	return v
}

// WithItems returns a list, tuple, map or object like v with other items.
func (v *Value) WithItems(items []*Value) *Value {
	out := collection(v.Kind, v.ty, v.Keys, items)
	out.Marks, out.Origin = v.Marks, v.Origin
	return out
}

// Marked returns v with more marks.
func (v *Value) Marked(marks Marks) *Value {
	if v.Marks&marks == marks {
		return v
	}
	out := *v
	out.Marks |= marks
	return &out
}

// Unmarked returns v without these marks at its top.
func (v *Value) Unmarked(marks Marks) *Value {
	if v.Marks&marks == 0 {
		return v
	}
	out := *v
	out.Marks &^= marks
	return &out
}

// Revealed returns v with no part of it sensitive.
func (v *Value) Revealed() *Value {
	if v.inner&Sensitive != 0 {
		items := make([]*Value, len(v.Items))
		for i, item := range v.Items {
			items[i] = item.Revealed()
		}
		v = v.WithItems(items)
	}
	return v.Unmarked(Sensitive)
}

// DeepMarks returns the marks on v and on everything in it, instances aside.
func (v *Value) DeepMarks() Marks { return v.Marks | v.inner }

// From returns v with this origin.
func (v *Value) From(origin *Origin) *Value {
	if v.Origin == origin {
		return v
	}
	out := *v
	out.Origin = origin
	return &out
}

// Get returns the item of a map or object, or nil.
func (v *Value) Get(key string) *Value {
	if i, found := slices.BinarySearch(v.Keys, key); found {
		return v.Items[i]
	}
	return nil
}

// IsWhole reports whether v is a number that Int holds.
func (v *Value) IsWhole() bool { return v.Kind == Number && v.fraction == nil }

// Float returns a number, rounded.
func (v *Value) Float() float64 {
	if v.fraction == nil {
		return float64(v.Int)
	}
	f, _ := v.fraction.Float64()
	return f
}

// AsText returns a primitive as Terraform converts it to a string.
func (v *Value) AsText() string {
	switch {
	case v.Kind == Bool:
		return strconv.FormatBool(v.True)
	case v.IsWhole():
		return strconv.FormatInt(v.Int, 10)
	case v.IsVast():
		return v.fraction.Text('p', 0)
	case v.Kind == Number:
		return v.fraction.Text('f', -1)
	}
	return v.Text
}
