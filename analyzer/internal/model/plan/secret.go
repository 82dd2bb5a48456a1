package plan

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfsteady/analyzer/internal/lang/syntax"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/refs"
)

func declaresSecrets(node *config.Node, seen map[*config.Node]bool) bool {
	seen[node] = true
	for _, child := range node.Children {
		if !seen[child] && declaresSecrets(child, seen) {
			return true
		}
	}
	return slices.ContainsFunc(node.Module.Blocks, func(block *config.Block) bool { return block.Sensitive || block.IsEphemeral })
}

// SecretStep is a place where a sensitive or ephemeral value comes in, or that it passes through.
type SecretStep struct {
	Module *Module
	At     hcl.Range
	// Why ends a sentence that starts with Name.
	Name, Why string
}

// SecretIn returns the way of a secret into an expression of the block, from where it comes in, or nil.
func (b *Block) SecretIn(expr hclsyntax.Expression) []SecretStep {
	return (&secretSearch{seen: map[*Block]bool{}}).in(b, expr)
}

type secretSearch struct{ seen map[*Block]bool }

func (s *secretSearch) in(reader *Block, expr hclsyntax.Expression) []SecretStep {
	module := reader.Module
	var names []string
	var marking *hclsyntax.FunctionCallExpr
	syntax.Visit(expr, func(node hclsyntax.Node) {
		switch node := node.(type) {
		case *hclsyntax.ScopeTraversalExpr:
			names = appendAttributes(names, node.Traversal)
		case *hclsyntax.RelativeTraversalExpr:
			names = appendAttributes(names, node.Traversal)
		case *hclsyntax.FunctionCallExpr:
			if node.Name == "sensitive" {
				marking = node
			}
		}
	})
	for _, ref := range refs.In(module.Node.Module, expr) {
		target := module.Block(ref.Target)
		if trail := s.inAttributes(target.Value(), names); trail != nil {
			return trail
		}
		named := &hclsyntax.ScopeTraversalExpr{Traversal: ref.Traversal, SrcRange: ref.Traversal.SourceRange()}
		if isSecret(reader.Evaluate(named)) {
			if trail := s.of(target); trail != nil {
				return trail
			}
		}
	}
	if marking != nil {
		return []SecretStep{{module, marking.Range(), reader.Path().Static(), "calls sensitive()"}}
	}
	if each := reader.Config.ForEach; each != nil && each.Expr != expr && slices.ContainsFunc(expr.Variables(), func(t hcl.Traversal) bool { return t.RootName() == "each" }) {
		return s.in(reader, each.Expr)
	}
	return nil
}

func appendAttributes(names []string, traversal hcl.Traversal) []string {
	for _, step := range traversal {
		if attribute, ok := step.(hcl.TraverseAttr); ok {
			names = append(names, attribute.Name)
		}
	}
	return names
}

func isSecret(v *value.Value) bool { return v.DeepMarks()&value.Secret != 0 }

// inAttributes looks at the first instance that a value holds, for one of the attributes that the code names.
func (s *secretSearch) inAttributes(v *value.Value, names []string) []SecretStep {
	for v.Kind != value.Instance && v.HasInstances() {
		v = v.Items[slices.IndexFunc(v.Items, (*value.Value).HasInstances)]
	}
	instance, ok := v.Fields.(*Instance)
	if !ok {
		return nil
	}
	block := instance.Block
	for _, name := range names {
		switch field := instance.Field(name); {
		case field == nil || !isSecret(field):
		case instance.Called() != nil:
			return s.of(instance.Called().Block(instance.Called().Node.Module.ByAddress["output."+name]))
		case block.IsSensitive(name) || block.Config.Body.Attribute(name) == nil:
			return []SecretStep{{block.Module, block.Config.Header, block.Path().Static() + "." + name, "is marked as sensitive by its provider"}}
		case !s.seen[block]:
			s.seen[block] = true
			return s.in(block, block.Config.Body.Attribute(name).Expr)
		}
	}
	return nil
}

// of returns the way of a secret into a variable, local, output or ephemeral resource.
func (s *secretSearch) of(block *Block) (trail []SecretStep) {
	declared := block.Config
	here := SecretStep{block.Module, declared.Header, block.Path().Static(), "passes it on"}
	switch call := block.Module.Call; {
	case s.seen[block]:
		return nil
	case declared.Kind == config.Local, declared.Kind == config.Output:
		s.seen[block] = true
		trail = s.in(block, declared.Value.Expr)
	case declared.Kind == config.Variable && call != nil && call.Block.Config.Body.Attribute(declared.Name) != nil:
		s.seen[block] = true
		trail = s.in(call.Block, call.Block.Config.Body.Attribute(declared.Name).Expr)
	}
	switch {
	case declared.Sensitive:
		here.Why = "is declared sensitive"
	case declared.IsEphemeral, declared.Kind == config.Ephemeral:
		here.Why = "is ephemeral"
	case trail == nil:
		return nil
	}
	return append(trail, here)
}
