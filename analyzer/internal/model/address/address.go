// Package address names instances, and follows moved blocks.
package address

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"tfsteady/analyzer/internal/lang/syntax"
)

// KeyKind is how a block tells its instances apart.
type KeyKind uint8

// The kinds of key.
const (
	NoKey KeyKind = iota
	IntKey
	StringKey
)

// Key is an instance's key. The zero Key is that of a single block.
type Key struct {
	Kind KeyKind
	Int  int
	Text string
}

// Index returns the key of a count instance.
func Index(i int) Key { return Key{Kind: IntKey, Int: i} }

// Name returns the key of a for_each instance.
func Name(name string) Key { return Key{Kind: StringKey, Text: name} }

// String returns the key as it is written after a block's address.
func (k Key) String() string {
	switch {
	case k.Kind == NoKey:
		return ""
	case k.Kind == IntKey:
		return "[" + strconv.Itoa(k.Int) + "]"
	case !strings.ContainsFunc(k.Text, func(r rune) bool { return r < ' ' || r > '~' || strings.ContainsRune(`"\{`, r) }):
		return `["` + k.Text + `"]`
	}
	return "[" + syntax.Quote(k.Text) + "]"
}

// Step is a module call or a resource, such as module.network or aws_vpc.main, with a key.
type Step struct {
	Name string
	Key  Key
}

// IsModule reports whether the step is a module call.
func (s Step) IsModule() bool { return strings.HasPrefix(s.Name, "module.") }

// Address is a path of module calls, which may end in a resource.
type Address []Step

func (a Address) String() string {
	var text strings.Builder
	for i, step := range a {
		if i > 0 {
			text.WriteByte('.')
		}
		text.WriteString(step.Name)
		text.WriteString(step.Key.String())
	}
	return text.String()
}

// Static returns the address without any keys.
func (a Address) Static() string {
	names := make([]string, len(a))
	for i, step := range a {
		names[i] = step.Name
	}
	return strings.Join(names, ".")
}

// Last returns the final step.
func (a Address) Last() Step { return a[len(a)-1] }

// WithKey returns the address with another key on its final step.
func (a Address) WithKey(key Key) Address {
	out := slices.Clone(a)
	out[len(out)-1].Key = key
	return out
}

// Child returns the address with one more step.
func (a Address) Child(name string, key Key) Address {
	return append(a[:len(a):len(a)], Step{Name: name, Key: key})
}

// Compare orders addresses as Terraform lists them.
func Compare(a, b Address) int {
	return slices.CompareFunc(a, b, func(x, y Step) int {
		return cmp.Or(cmp.Compare(x.Name, y.Name), CompareKeys(x.Key, y.Key))
	})
}

// CompareKeys orders the keys of one block.
func CompareKeys(a, b Key) int {
	return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Int, b.Int), cmp.Compare(a.Text, b.Text))
}
