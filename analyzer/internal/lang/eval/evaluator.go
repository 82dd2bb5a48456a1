// Package eval evaluates Terraform expressions. Unlike hcl it tells what is
// unknown to Terraform from what is unknown to us, and an error that happens
// from one that might.
package eval

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/lang/syntax"
	"tfsteady/analyzer/internal/lang/value"
)

// Scope gives names their values.
type Scope interface {
	// Reference resolves the first steps of a traversal, and says how many it
	// used. It returns nil for a name that is not declared.
	Reference(hcl.Traversal) (v *value.Value, steps int)
}

// Evaluator evaluates expressions that succeed or fail together, such as one
// argument of one instance, and gathers what they show.
type Evaluator struct {
	*Context
	Scope Scope
	// Older, if set, learns what would differ on an older version.
	Older *Differences
	// Walks counts the unknown collections that the code is evaluated for any one item of: by a for_each, a for or a dynamic block.
	Walks int
	// MakesKeys is set for a block's count, for_each or enabled, and for a local that one reads.
	MakesKeys bool

	Faults []Fault
	Risks  []Risk
	Picks  []Pick
	// Reads has the files, and the folders that fileset walks, as paths in the tree.
	Reads []string

	// ofKeys is set while a count, for_each or enabled is evaluated.
	ofKeys   bool
	bindings *binding
	// doubt is an unknown value on which an operation might have failed.
	doubt *value.Value
	// attempts counts the enclosing calls that have a fallback for an error, and asides the branches that are not taken.
	attempts, asides int
	// text counts the bytes of the strings that were built.
	text int
}

// Pick is an item that an instance takes from a collection by its own position.
type Pick struct {
	// Expr is the index or the call, and From the collection in it.
	Expr, From hclsyntax.Expression
	// Of is the value of From, and Key that of the index.
	Of, Key, Item *value.Value
}

// binding is a name that a for, a splat or a dynamic block introduces.
type binding struct {
	name   string
	symbol *hclsyntax.AnonSymbolExpr
	value  *value.Value
	outer  *binding
	// list and item are set where the value is an index of an unknown list.
	list, item *value.Value
}

// Bind introduces a name until Unbind.
func (e *Evaluator) Bind(name string, v *value.Value) {
	e.bindings = &binding{name: name, value: v, outer: e.bindings}
}

// Unbind ends the latest Bind.
func (e *Evaluator) Unbind() { e.bindings = e.bindings.outer }

// Value evaluates an expression. An error gives a Failed value and a fault.
func (e *Evaluator) Value(expr hclsyntax.Expression) *value.Value {
	e.Budget.Spend(1)
	v := e.evaluate(expr)
	if e.admit(v, expr); !e.Private {
		v.Settle()
	}
	return v
}

func (e *Evaluator) evaluate(expr hclsyntax.Expression) *value.Value {
	switch expr := expr.(type) {
	case *hclsyntax.LiteralValueExpr:
		return e.literal(expr)
	case *hclsyntax.ScopeTraversalExpr:
		return e.reference(expr)
	case *hclsyntax.RelativeTraversalExpr:
		return e.traverse(e.Value(expr.Source), expr.Traversal, expr)
	case *hclsyntax.IndexExpr:
		return e.indexExpr(expr)
	case *hclsyntax.SplatExpr:
		return e.splat(expr)
	case *hclsyntax.AnonSymbolExpr:
		return e.symbol(expr)
	case *hclsyntax.ParenthesesExpr:
		return e.Value(expr.Expression)
	case *hclsyntax.TemplateWrapExpr:
		return e.Value(expr.Wrapped)
	case *hclsyntax.TemplateExpr:
		return e.template(expr)
	case *hclsyntax.TemplateJoinExpr:
		return e.templateJoin(expr)
	case *hclsyntax.ConditionalExpr:
		return e.conditional(expr)
	case *hclsyntax.BinaryOpExpr:
		return e.binary(expr)
	case *hclsyntax.UnaryOpExpr:
		return e.unary(expr)
	case *hclsyntax.TupleConsExpr:
		return value.TupleOf(e.values(expr.Exprs))
	case *hclsyntax.ObjectConsExpr:
		return e.object(expr)
	case *hclsyntax.ObjectConsKeyExpr:
		return e.objectKey(expr)
	case *hclsyntax.ForExpr:
		return e.loop(expr)
	case *hclsyntax.FunctionCallExpr:
		return e.call(expr)
	}
	return value.Leaf(cty.DynamicPseudoType, value.Doubtful, "syntax", "syntax that tfsteady does not know", expr.Range())
}

func (e *Evaluator) values(exprs []hclsyntax.Expression) []*value.Value {
	values := make([]*value.Value, len(exprs))
	for i, expr := range exprs {
		values[i] = e.Value(expr)
	}
	return values
}

func (e *Evaluator) reference(expr *hclsyntax.ScopeTraversalExpr) *value.Value {
	v, steps := e.resolve(expr.Traversal)
	if v == nil {
		name := strings.TrimSuffix(expr.Traversal.RootName()+"."+syntax.StepName(expr.Traversal, 1), ".")
		if third := syntax.StepName(expr.Traversal, 2); third != "" && expr.Traversal.RootName() == "data" {
			name += "." + third
		}
		failed := e.Fail(Fault{Expr: expr, Detail: name + " is not declared", Undeclared: true})
		failed.Unknown.Note = "the undeclared name " + name
		return failed
	}
	return e.traverse(v, expr.Traversal[steps:], expr)
}

func (e *Evaluator) resolve(traversal hcl.Traversal) (*value.Value, int) {
	if b := e.bindingOf(traversal); b != nil {
		return b.value, 1
	}
	if e.Scope == nil {
		return nil, 0
	}
	return e.Scope.Reference(traversal)
}

// bindingOf returns the innermost binding that a traversal starts with, or nil.
func (e *Evaluator) bindingOf(traversal hcl.Traversal) *binding {
	b, name := e.bindings, traversal.RootName()
	for b != nil && b.name != name {
		b = b.outer
	}
	return b
}

func (e *Evaluator) symbol(expr *hclsyntax.AnonSymbolExpr) *value.Value {
	b := e.bindings
	for b.symbol != expr {
		b = b.outer
	}
	return b.value
}

func (e *Evaluator) object(expr *hclsyntax.ObjectConsExpr) *value.Value {
	attributes := make(map[string]*value.Value, len(expr.Items))
	var marks value.Marks
	var unknownKeys, parts []*value.Value
	for _, item := range expr.Items {
		key := e.primitive(e.Value(item.KeyExpr), cty.String, item.KeyExpr)
		v := e.Value(item.ValueExpr)
		marks |= key.Marks & (value.Secret | value.Position)
		if key.Kind == value.Unknown {
			unknownKeys, parts = append(unknownKeys, key), append(parts, key, v)
			continue
		}
		attributes[key.Text] = v
	}
	known := value.ObjectOf(attributes)
	info, open := value.Blame("object", expr, unknownKeys...)
	if !open {
		return known.Marked(marks)
	}
	info.Operands, info.Note = append(parts, known), "it is used as a key, so the whole map is unknown"
	return shaped(info, value.Object, info.Operands...).Marked(marks).LaidOut(func() ([]value.Run, bool) { return objectRuns(known, parts) })
}

func (e *Evaluator) objectKey(expr *hclsyntax.ObjectConsKeyExpr) *value.Value {
	if name := hcl.ExprAsKeyword(expr.Wrapped); name != "" && !expr.ForceNonLiteral {
		return e.textOf(name)
	}
	return e.Value(expr.Wrapped)
}

// shaped returns an unknown tuple or object that holds these parts. Terraform
// knows nothing of one that comes after apply, not even its kind.
func shaped(info value.UnknownInfo, shape value.Kind, parts ...*value.Value) *value.Value {
	if info.Why <= value.Doubtful {
		info.Counted = info.Counted || info.Why == value.Opaque
		info.Shape, info.NotNull = shape, true
		info.Cover(parts...)
	}
	return value.UnknownOf(cty.DynamicPseudoType, info)
}
