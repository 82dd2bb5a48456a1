package value

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

// OutsideKind says where a value from outside the repository comes in.
type OutsideKind uint8

// The kinds of outside value. An attribute of a data source or an output of an unread
// module has none: its Source is the instance, whose arguments identify it.
const (
	// Variable is a root's variable that nothing sets, by its name.
	Variable OutsideKind = iota + 1
	// Environment is an environment variable, by its name.
	Environment
	// File is a file that is missing or encrypted, by its path in the tree.
	File
	// Dependency is what another root puts out, by that root's folder.
	Dependency
	// Call is the result of a function that we do not run, by the function's name.
	Call
)

var outsidePrefixes = [...]string{Variable: "var.", Environment: "env.", File: "file.", Dependency: "dependency.", Call: "call."}

// Outside returns a value that Terraform knows and we do not. Its kind, name and
// arguments are its identity, on head and on base: equal identities are equal
// values, and different ones may differ. The note names it to users.
func Outside(kind OutsideKind, name string, ty cty.Type, note string, at hcl.Range, arguments ...*Value) *Value {
	v := Leaf(ty, Opaque, outsidePrefixes[kind]+name, note, at)
	v.Unknown.Outside, v.Unknown.Operands = kind, arguments
	return v
}

// OutsideName returns the name of an unknown value that has an Outside kind.
func (v *Value) OutsideName() string {
	return strings.TrimPrefix(v.Unknown.Op, outsidePrefixes[v.Unknown.Outside])
}

// OutsideValues returns the outside values, and the attributes of instances, that keep v from being known, each once.
func (v *Value) OutsideValues() []*Value { return outsideValues(true, v) }

// OutsideValuesOf is OutsideValues for many values, of which any may be nil. It visits what they share once.
func OutsideValuesOf(values []*Value) []*Value { return outsideValues(true, slices.Clip(values)...) }

// DecidingValues is OutsideValues less those that only lie within a known collection, which seldom bear on keys.
func (v *Value) DecidingValues() []*Value { return outsideValues(false, v) }

// IsUpToVariables reports whether no outside value but a root's variables decides v.
func (v *Value) IsUpToVariables() bool {
	return !slices.ContainsFunc(v.DecidingValues(), func(outside *Value) bool { return outside.Unknown.Outside != Variable })
}

func outsideValues(inItems bool, pending ...*Value) (found []*Value) {
	seen := map[*Value]bool{}
	for ; len(pending) > 0; pending = pending[1:] {
		next := pending[0]
		if next == nil || next.IsKnown() || seen[next] {
			continue
		}
		switch seen[next] = true; {
		case next.Kind != Unknown:
			if inItems {
				pending = append(pending, next.Items...)
			}
		case next.Unknown.Outside != 0, next.Unknown.Source != nil:
			found = append(found, next)
		default:
			pending = append(append(pending, next.Unknown.Operands...), next.Unknown.Cause)
		}
	}
	return found
}
