package address

import (
	"errors"
	"math/big"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

// Parse reads the address in a moved or removed block. Its errors end the
// sentence "the address ...".
func Parse(expr hcl.Expression) (Address, error) {
	traversal, diagnostics := hcl.AbsTraversalForExpr(expr)
	if diagnostics.HasErrors() {
		return nil, errors.New("is not a plain reference with literal keys")
	}
	return FromTraversal(traversal)
}

// FromTraversal is Parse for a reference whose keys are known.
func FromTraversal(traversal hcl.Traversal) (Address, error) {
	var parsed Address
	for len(traversal) > 0 {
		if len(parsed) > 0 && !parsed.Last().IsModule() {
			return nil, errors.New("goes on after the resource")
		}
		name, rest := stepName(traversal)
		if name == "" {
			return nil, errors.New("names no resource or module call")
		}
		step := Step{Name: name}
		if traversal = rest; len(traversal) > 0 {
			if index, keyed := traversal[0].(hcl.TraverseIndex); keyed {
				if step.Key = KeyOf(index.Key); step.Key.Kind == NoKey {
					return nil, errors.New("has a key that is no string or whole number")
				}
				traversal = traversal[1:]
			}
		}
		parsed = append(parsed, step)
	}
	return parsed, nil
}

func stepName(traversal hcl.Traversal) (string, hcl.Traversal) {
	name, length := "", 2
	for i := 0; i < length; i++ {
		if i == len(traversal) {
			return "", nil
		}
		switch step := traversal[i].(type) {
		case hcl.TraverseRoot:
			name += "." + step.Name
		case hcl.TraverseAttr:
			name += "." + step.Name
		default:
			return "", nil
		}
		switch name {
		case ".resource":
			name, length = "", 3
		case ".data":
			length = 3
		}
	}
	return name[1:], traversal[length:]
}

// KeyOf converts a string or whole number. Anything else is no key.
func KeyOf(key cty.Value) Key {
	switch {
	case key == cty.NilVal || key.IsNull():
	case key.Type() == cty.String:
		return Name(key.AsString())
	case key.Type() == cty.Number:
		if n, accuracy := key.AsBigFloat().Int64(); accuracy == big.Exact {
			return Index(int(n))
		}
	}
	return Key{}
}
