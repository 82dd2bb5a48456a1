package value

import (
	"hash/maphash"
	"math"
)

// Digest stands for a value within one process: equal values have equal
// digests, and so do unknown values that are computed alike. Unknown values
// with different digests may still be equal.
type Digest uint64

var seed = maphash.MakeSeed()

// Mix combines digests in order.
func (d Digest) Mix(other Digest) Digest {
	return Digest(maphash.Comparable(seed, [2]Digest{d, other}))
}

// DigestOf returns the digest of a name.
func DigestOf(name string) Digest { return Digest(maphash.String(seed, name)) }

// SymbolKind says what a Symbol's name is.
type SymbolKind uint8

// The kinds of symbol.
const (
	// Described is known by its type or source, and its arguments.
	Described SymbolKind = iota
	// Existing is the object that is at an address before the plan.
	Existing
	// Planned is the object that the plan makes at an address.
	Planned
)

// Symbol says which thing an instance is. Equal symbols have equal attributes.
type Symbol struct {
	Kind SymbolKind
	Name string
	// Arguments may be nil, and may lead back to the symbol.
	Arguments *Value
}

// Source is an instance whose attributes values are made from.
type Source interface {
	// Symbol describes the instance, whatever its address is.
	Symbol() Symbol
}

// Digester computes digests and remembers them. It ends on any graph of
// symbols, and a digest does not depend on where a cycle was entered.
type Digester struct {
	// Exact tells unknown values apart by what has Adjusted them too. Without it, a list and the set of its items are one.
	Exact bool

	symbolOf func(Source) Symbol
	values   map[*Value]Digest
	sources  map[Source]Digest
}

// NewDigester returns a Digester. With symbolOf, which may use the Digester,
// the caller says which instances are the same thing; else their own symbols do.
func NewDigester(symbolOf func(Source) Symbol) *Digester {
	if symbolOf == nil {
		symbolOf = Source.Symbol
	}
	return &Digester{symbolOf: symbolOf}
}

// Of returns the digest of v. It is blind to conversions that lose nothing:
// a list equals a tuple, a map an object, and a number its text.
func (d *Digester) Of(v *Value) Digest {
	walk := digestWalk{Digester: d}
	return walk.value(v).digest
}

// digestWalk finds the cycles among symbols as Tarjan's algorithm does. Within
// a cycle a symbol counts by its name; then the whole cycle is mixed into each.
type digestWalk struct {
	*Digester
	stack []stacked
	// onStack has each source's place in stack.
	onStack map[Source]int
	// drafts are the values that lead to a source on the stack, and drafted their order.
	drafts  map[*Value]draft
	drafted []*Value
}

type stacked struct {
	source      Source
	name, whole Digest
}

// draft is a digest, with the lowest place on the stack that it leads to.
type draft struct {
	digest Digest
	lowest int
}

func final(digest Digest) draft { return draft{digest, math.MaxInt} }

func (d draft) mix(other draft) draft {
	return draft{d.digest.Mix(other.digest), min(d.lowest, other.lowest)}
}

func (w *digestWalk) value(v *Value) draft {
	switch {
	case v.Kind == Null:
		return final(0)
	case v.Kind.IsPrimitive():
		return final(DigestOf(v.AsText()))
	case v.Kind == Instance:
		if nested, ok := v.Fields.(interface{ Written() *Value }); ok {
			return w.value(nested.Written())
		}
		return w.source(v.Fields.(Source))
	}
	if digest, found := w.values[v]; found {
		return final(digest)
	} else if drafted, found := w.drafts[v]; found {
		return drafted
	}
	result := w.compute(v)
	if w.Exact && v.Kind == Unknown && v.Unknown.Adjusted != 0 {
		result = result.mix(final(v.Unknown.Adjusted))
	}
	if result.lowest < len(w.stack) {
		put(&w.drafts, v, result)
		w.drafted = append(w.drafted, v)
	} else {
		put(&w.values, v, result.digest)
	}
	return result
}

func (w *digestWalk) compute(v *Value) draft {
	result, parts := final(1), v.Items
	switch {
	case v.Kind.IsMapping():
		result = final(2)
		for _, key := range v.Keys {
			result.digest = result.digest.Mix(DigestOf(key))
		}
	case v.Kind != Unknown:
	case v.Unknown.Op == "" && v.Unknown.Cause != nil:
		return w.value(v.Unknown.Cause)
	default:
		result, parts = final(DigestOf(v.Unknown.Op).Mix(3)), v.Unknown.Operands
		if v.Unknown.Source != nil {
			result = result.mix(w.source(v.Unknown.Source))
		}
	}
	for _, part := range parts {
		result = result.mix(w.value(part))
	}
	return result
}

func (w *digestWalk) source(source Source) draft {
	if digest, found := w.sources[source]; found {
		return final(digest)
	} else if at, found := w.onStack[source]; found {
		return draft{w.stack[at].name, at}
	}
	symbol := w.symbolOf(source)
	name := DigestOf(symbol.Name).Mix(Digest(symbol.Kind))
	if symbol.Arguments == nil {
		return final(name) // not remembered, as symbolOf may not have its last answer yet
	}
	at, drafted := len(w.stack), len(w.drafted)
	w.stack = append(w.stack, stacked{source: source, name: name})
	put(&w.onStack, source, at)
	whole := final(name).mix(w.value(symbol.Arguments))
	if w.stack[at].whole = whole.digest; whole.lowest < at {
		return draft{name, whole.lowest}
	}
	var cycle Digest
	for _, member := range w.stack[at:] {
		cycle += member.whole
	}
	for _, member := range w.stack[at:] {
		put(&w.sources, member.source, member.whole.Mix(cycle))
		delete(w.onStack, member.source)
	}
	for _, v := range w.drafted[drafted:] {
		delete(w.drafts, v)
	}
	w.stack, w.drafted = w.stack[:at], w.drafted[:drafted]
	return final(w.sources[source])
}

func put[K comparable, V any](m *map[K]V, key K, v V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = v
}
