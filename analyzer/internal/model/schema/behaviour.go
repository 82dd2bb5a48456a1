package schema

import (
	"path"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// Effect is what an edit of one argument does to an instance that exists.
type Effect uint8

// The effects.
const (
	// NotLearnt is where the provider gave no answer that can be trusted.
	NotLearnt Effect = iota
	NoChange
	InPlace
	Replaces
	// Depends is where the answer varies with values that the table does not tell apart.
	Depends
)

// And returns what two answers to one question have in common.
func (e Effect) And(other Effect) Effect {
	switch {
	case e == NotLearnt:
		return other
	case other == NotLearnt || other == e:
		return e
	}
	return Depends
}

// Behaviour is how a provider plans one resource type, as learnt from the provider. It is immutable.
type Behaviour struct {
	// Version is the release of the provider that was asked.
	Version string `json:"v"`
	// Legacy is set where the provider takes an empty string or collection for null.
	Legacy bool `json:"l,omitempty"`
	// Arguments has the attributes and nested blocks that can be set, by dotted path without indexes.
	Arguments map[string]*Argument `json:"a"`
}

// Argument is what edits of one attribute or nested block do. A nil Argument has learnt nothing.
type Argument struct {
	// Change is from one known value to another, and for a block from one item to two and back.
	Change Effect `json:"c,omitempty"`
	// Set is from null to a value, and Unset the reverse. For a block they add and
	// remove one that has only what it requires: its other arguments count on top.
	Set   Effect `json:"s,omitempty"`
	Unset Effect `json:"u,omitempty"`
	// ToUnknown is from a known value to one that is known only after apply.
	ToUnknown Effect `json:"k,omitempty"`
	// Pairs refines a Change that Depends, by "before>after", for the members of an enumeration.
	Pairs map[string]Effect `json:"p,omitempty"`
	// Grow and Shrink refine it for a number.
	Grow   Effect `json:"g,omitempty"`
	Shrink Effect `json:"h,omitempty"`
	// ReplacesIf names the boolean arguments at the top that turn an edit in place
	// into a replacement, each with the value that does so.
	ReplacesIf map[string]bool `json:"i,omitempty"`
	// Default is the text of the primitive value that null stands for.
	Default *string `json:"d,omitempty"`
	// Chosen is set where the attribute, left unset on a new instance, is unknown in the plan.
	Chosen bool `json:"o,omitempty"`
	// Respelt is set where the provider takes other letter case or spacing for the same value.
	Respelt bool `json:"r,omitempty"`
	// TrailingDot is set where it does so for a name with and without a last dot,
	// and Qualified for a name and a path that ends in it.
	TrailingDot bool `json:"t,omitempty"`
	Qualified   bool `json:"q,omitempty"`
	// JSON is set where it takes documents that mean the same for the same value.
	JSON bool `json:"j,omitempty"`
	// Unsettles has the computed attributes at the top that an edit in place makes unknown. All others keep their values.
	Unsettles []string `json:"n,omitempty"`
}

// Sibling returns an argument at the top of the edited resource, as head has it.
type Sibling func(name string) cty.Value

// Effect says what an edit of the attribute at a path does. Before is wholly known, and
// after is known, or unknown if Terraform knows it only after apply. Either may be null.
// The values must differ, and are unmarked. Only primitives are looked into.
func (b *Behaviour) Effect(path string, before, after cty.Value, sibling Sibling) Effect {
	a := b.Argument(path)
	if a == nil {
		return NotLearnt
	}
	before, after = a.orDefault(before), a.orDefault(after)
	switch {
	case !after.IsKnown():
		return a.given(a.ToUnknown, sibling)
	case before.IsNull() && after.IsNull():
		return NoChange
	case before.IsNull() && isZero(after):
		return b.zeroForNull(a, after)
	case after.IsNull() && isZero(before):
		return b.zeroForNull(a, before)
	case before.IsNull():
		return a.given(a.Set, sibling)
	case after.IsNull():
		return a.given(a.Unset, sibling)
	case !before.Type().IsPrimitiveType() || !after.Type().IsPrimitiveType():
		return a.given(a.Change, sibling)
	}
	return a.given(a.between(Text(before), Text(after)), sibling)
}

// Argument returns nil for what was not learnt. The Behaviour may be nil.
func (b *Behaviour) Argument(path string) *Argument {
	if b == nil {
		return nil
	}
	return b.Arguments[path]
}

func (a *Argument) orDefault(v cty.Value) cty.Value {
	if v.IsNull() && a.Default != nil {
		return cty.StringVal(*a.Default)
	}
	return v
}

// zeroForNull is unsure of false and 0 where they force replacement, as that turns on what the provider read back into the state.
func (b *Behaviour) zeroForNull(a *Argument, zero cty.Value) Effect {
	if b.Legacy && !a.Chosen && (a.Change == InPlace || zero.Type() != cty.Bool && zero.Type() != cty.Number) {
		return NoChange
	}
	return Depends
}

func (a *Argument) between(before, after string) Effect {
	switch {
	case before == after, a.Respelt && PlainSpelling(before) == PlainSpelling(after),
		a.TrailingDot && strings.TrimSuffix(before, ".") == strings.TrimSuffix(after, "."):
		return NoChange
	case a.Qualified && path.Base(before) == path.Base(after):
		return Depends
	case before == "" || after == "":
		return a.Change.And(a.Set).And(a.Unset)
	case a.Change != Depends:
		return a.Change
	}
	if effect, tried := a.Pairs[before+">"+after]; tried {
		return effect
	}
	from, fromErr := cty.ParseNumberVal(before)
	to, toErr := cty.ParseNumberVal(after)
	switch {
	case fromErr != nil || toErr != nil || a.Grow == NotLearnt || a.Shrink == NotLearnt:
		return Depends
	case to.GreaterThan(from).True():
		return a.Grow
	}
	return a.Shrink
}

// given applies ReplacesIf.
func (a *Argument) given(effect Effect, sibling Sibling) Effect {
	if effect != InPlace {
		return effect
	}
	for name, replacing := range a.ReplacesIf {
		switch flag := sibling(name); {
		case !flag.IsKnown():
			effect = Depends
		case !flag.IsNull() && flag.Type().IsPrimitiveType() && Text(flag) == Text(cty.BoolVal(replacing)):
			return Replaces
		}
	}
	return effect
}

// Text returns a known primitive as Terraform converts it to a string.
func Text(v cty.Value) string {
	switch v.Type() {
	case cty.Number:
		return v.AsBigFloat().Text('f', -1)
	case cty.Bool:
		if v.True() {
			return "true"
		}
		return "false"
	}
	return v.AsString()
}

// PlainSpelling returns a text in lower case and without white space.
func PlainSpelling(text string) string {
	return strings.ToLower(strings.Join(strings.Fields(text), ""))
}

func isZero(v cty.Value) bool {
	if v.CanIterateElements() {
		return v.LengthInt() == 0
	}
	return v.RawEquals(cty.StringVal("")) || v.RawEquals(cty.False) || v.RawEquals(cty.Zero)
}
