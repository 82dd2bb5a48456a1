package refs

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfsteady/analyzer/internal/lang/syntax"
	"tfsteady/analyzer/internal/model/address"
)

// Outputs says which outputs a reference to a call can read, or which attributes one to a resource.
type Outputs struct {
	// All is set where whole instances go on into other values, and else Names has them.
	All   bool
	Names []string
	// InTry is set where try or can gets whole instances, all of which count before Terraform 1.6.
	InTry bool
}

// OutputsRead follows a reference to a call through its expression, as in module.a[each.key].id.
func (g *Graph) OutputsRead(edge Edge) Outputs {
	key := &edge.Ref.Traversal[0] // ranges in JSON files need not differ
	if known, found := g.outputs.Load(key); found {
		return known.(Outputs)
	}
	trail := outputTrail{parents: map[hclsyntax.Node]hclsyntax.Node{}}
	edge.From.PartExpressions(edge.Part, func(expr hclsyntax.Expression) {
		_ = hclsyntax.Walk(expr, &trail) // the walker returns no diagnostics
	})
	for _, reference := range trail.references {
		if &reference.Traversal[0] == key {
			trail.follow(reference, address.KindOfKeys(edge.Ref.Target), edge.Ref.Rest)
			trail.InTry = trail.InTry || edge.Ref.Output() == "" && trail.isInTry(reference)
		}
	}
	g.outputs.Store(key, trail.Outputs)
	return trail.Outputs
}

// form is how a value holds the instances of a call.
type form = address.KeyKind

const single, inList, inMap = address.NoKey, address.IntKey, address.StringKey

type outputTrail struct {
	Outputs
	parents    map[hclsyntax.Node]hclsyntax.Node
	references []*hclsyntax.ScopeTraversalExpr
	entered    []hclsyntax.Node
}

func (t *outputTrail) Enter(node hclsyntax.Node) hcl.Diagnostics {
	if _, isScope := node.(hclsyntax.ChildScope); isScope {
		return nil
	}
	if len(t.entered) > 0 {
		t.parents[node] = t.entered[len(t.entered)-1]
	}
	if reference, ok := node.(*hclsyntax.ScopeTraversalExpr); ok {
		t.references = append(t.references, reference)
	}
	t.entered = append(t.entered, node)
	return nil
}

func (t *outputTrail) Exit(node hclsyntax.Node) hcl.Diagnostics {
	if _, isScope := node.(hclsyntax.ChildScope); !isScope {
		t.entered = t.entered[:len(t.entered)-1]
	}
	return nil
}

// follow notes what is read of instances that take some steps and are then the value of expr.
func (t *outputTrail) follow(expr hclsyntax.Expression, held form, steps hcl.Traversal) {
	for i := range steps {
		if held == single {
			name := syntax.StepName(steps, i)
			t.Names, t.All = append(t.Names, name), t.All || name == ""
			return
		}
		held = single
	}
	switch parent := t.parents[expr].(type) {
	case *hclsyntax.ParenthesesExpr, *hclsyntax.TemplateWrapExpr:
		t.follow(parent.(hclsyntax.Expression), held, nil)
	case *hclsyntax.RelativeTraversalExpr:
		t.follow(parent, held, parent.Traversal)
	case *hclsyntax.IndexExpr:
		if t.expect(parent.Collection == expr && held != single) {
			t.follow(parent, single, nil)
		}
	case *hclsyntax.SplatExpr:
		if t.expect(parent.Source == expr && held != inMap) {
			t.follow(parent.Item, single, nil)
		}
	case *hclsyntax.ForExpr:
		if t.expect(parent.CollExpr == expr && held != single) {
			t.followItems(parent)
		}
	case *hclsyntax.FunctionCallExpr:
		if t.expect(len(parent.Args) == 1 && !parent.ExpandFinal && held != single) {
			t.followResult(parent)
		}
	default:
		t.All = true
	}
}

// expect takes any use that is not known here for one of all outputs.
func (t *outputTrail) expect(isKnown bool) bool {
	t.All = t.All || !isKnown
	return !t.All
}

func (t *outputTrail) followItems(loop *hclsyntax.ForExpr) {
	for _, reference := range t.references {
		if reference.Traversal.RootName() == loop.ValVar && t.isWithin(reference, func(outer hclsyntax.Node) bool { return outer == loop }) {
			t.follow(reference, single, reference.Traversal[1:])
		}
	}
}

func (t *outputTrail) followResult(call *hclsyntax.FunctionCallExpr) {
	switch call.Name {
	case "values":
		t.follow(call, inList, nil)
	case "one":
		t.follow(call, single, nil)
	default:
		t.expect(call.Name == "keys" || call.Name == "length")
	}
}

func (t *outputTrail) isInTry(node hclsyntax.Node) bool {
	return t.isWithin(node, func(outer hclsyntax.Node) bool {
		call, isCall := outer.(*hclsyntax.FunctionCallExpr)
		return isCall && slices.Contains([]string{"try", "can"}, syntax.FunctionName(call.Name))
	})
}

func (t *outputTrail) isWithin(node hclsyntax.Node, matches func(hclsyntax.Node) bool) bool {
	for outer := t.parents[node]; outer != nil; outer = t.parents[outer] {
		if matches(outer) {
			return true
		}
	}
	return false
}
