// Package refs says, without evaluating anything, what refers to what in a module.
// Every walk over references follows its [Graph].
package refs

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfsteady/analyzer/internal/lang/syntax"
	"tfsteady/analyzer/internal/model/config"
)

// Ref is one reference to a declaration of the same module.
type Ref struct {
	Target *config.Block
	// Traversal is the whole reference, and Rest its steps after the target's name.
	Traversal, Rest hcl.Traversal
}

// Resolve returns the declaration that a traversal starts with, and how many
// steps name it. It returns nil where there is none.
func Resolve(module *config.Module, traversal hcl.Traversal) (*config.Block, int) {
	first, second := traversal.RootName(), syntax.StepName(traversal, 1)
	switch first {
	case "data", "ephemeral":
		return module.ByAddress[first+"."+second+"."+syntax.StepName(traversal, 2)], 3
	case "resource":
		return module.ByAddress[second+"."+syntax.StepName(traversal, 2)], 3
	case "output", "provider", "check", "import":
		return nil, 0
	}
	return module.ByAddress[first+"."+second], 2
}

// In returns the references in an expression.
func In(module *config.Module, expr hclsyntax.Expression) []Ref {
	var facts Facts
	facts.Scan(module, expr)
	return facts.Refs
}

// Output returns the name of the module output that a reference takes, or ""
// where it takes the whole call.
func (r Ref) Output() string {
	rest := r.Rest
	if len(rest) > 0 {
		if _, keyed := rest[0].(hcl.TraverseIndex); keyed {
			rest = rest[1:]
		}
	}
	if len(rest) > 0 {
		if attribute, ok := rest[0].(hcl.TraverseAttr); ok {
			return attribute.Name
		}
	}
	return ""
}

// IsMisuse reports whether the reference takes an attribute straight from a
// resource that has count or for_each, or gives a key to one that has neither.
func (r Ref) IsMisuse() bool {
	if !r.Target.Kind.IsResource() || len(r.Rest) == 0 {
		return false
	}
	_, keyed := r.Rest[0].(hcl.TraverseIndex)
	return keyed != r.Target.HasKeys()
}

// Closure is [Graph.Closure].
func Closure(module *config.Module, expr hclsyntax.Expression) []*config.Block {
	return Of(module).Closure(expr)
}
