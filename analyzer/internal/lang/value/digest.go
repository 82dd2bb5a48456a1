package value

import (
	"hash/maphash"
)

// Digest stands for a value within one process: equal values have equal
// digests, and so do unknown values that are computed alike.
type Digest uint64

var seed = maphash.MakeSeed()

// Mix combines digests in order.
func (d Digest) Mix(other Digest) Digest {
	return Digest(maphash.Comparable(seed, [2]Digest{d, other}))
}

// DigestOf returns the digest of a name.
func DigestOf(name string) Digest { return Digest(maphash.String(seed, name)) }

// Digester computes digests and remembers them.
type Digester struct {
	identify func(instance any) Digest
	done     map[*Value]Digest
}

// NewDigester returns a Digester that asks identify which object an instance,
// a Gap's Source or an Instance's Fields, stands for.
func NewDigester(identify func(instance any) Digest) *Digester {
	return &Digester{identify: identify}
}

// Of returns the digest of v. It is blind to conversions that lose nothing:
// a list equals a tuple, a map an object, and a number its text.
func (d *Digester) Of(v *Value) Digest {
	switch {
	case v.Kind == Null:
		return 0
	case v.Kind.IsPrimitive():
		return DigestOf(v.AsText())
	case v.Kind == Instance:
		if nested, ok := v.Fields.(interface{ Written() *Value }); ok {
			return d.Of(nested.Written())
		}
		return d.identify(v.Fields)
	}
	digest, found := d.done[v]
	if !found {
		digest = d.compute(v)
		if d.done == nil {
			d.done = map[*Value]Digest{}
		}
		d.done[v] = digest
	}
	return digest
}

func (d *Digester) compute(v *Value) Digest {
	digest, parts := Digest(1), v.Items
	switch {
	case v.Kind.IsMapping():
		digest = 2
		for _, key := range v.Keys {
			digest = digest.Mix(DigestOf(key))
		}
	case v.Kind != Unknown:
	case v.Gap.Op == "" && v.Gap.Cause != nil:
		return d.Of(v.Gap.Cause)
	default:
		digest, parts = DigestOf(v.Gap.Op).Mix(3), v.Gap.Operands
		if v.Gap.Source != nil {
			digest = digest.Mix(d.identify(v.Gap.Source))
		}
	}
	for _, part := range parts {
		digest = digest.Mix(d.Of(part))
	}
	return digest
}
