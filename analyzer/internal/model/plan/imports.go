package plan

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfsteady/analyzer/internal/lang/eval"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/refs"
)

// mayImport reports whether an import block brings in an instance, or could.
func (p *Plan) mayImport(instance *Instance) bool {
	root := p.Root.Module
	if !slices.Contains(refs.Of(root).Kinds, config.Import) {
		return false
	}
	first := root.ByAddress["import."+instance.Block.Path().Static()]
	if first == nil {
		return false
	}
	targets := p.imported.get(nil, p.importTargets)
	return targets == nil || targets[first.Address] || instance.IsSample() || targets[instance.Address()]
}

// importTargets returns the addresses that are imported, and those of the import blocks whose targets we cannot list.
func (p *Plan) importTargets() map[string]bool {
	targets := map[string]bool{}
	for _, declared := range p.Root.Module.Blocks {
		if declared.Kind != config.Import || declared.Value == nil {
			continue
		}
		expansion := p.Top.Block(declared).Expansion()
		isOpen := !expansion.Decided()
		for _, instance := range expansion.Instances {
			if to, _ := instance.ImportTarget(); to == nil {
				isOpen = true
			} else {
				targets[to.String()] = true
			}
		}
		if isOpen {
			name, _, _ := strings.Cut(declared.Address, "#")
			targets[name] = true
		}
	}
	return targets
}

// ImportTarget returns the resource instance that an instance of an import block names, or nil
// where we cannot tell, and whether one of its keys must not be shown.
func (i *Instance) ImportTarget() (to address.Address, isSecret bool) {
	target := targetReader{Evaluator: i.Block.Module.Plan.evaluator(i)}
	to, err := address.FromTraversal(target.read(i.Block.Config.Value.Expr))
	if err != nil || target.isUnknown || len(to) == 0 || to.Last().IsModule() {
		return nil, false
	}
	return to, target.isSecret
}

// targetReader evaluates the keys in an import's target.
type targetReader struct {
	eval.Evaluator
	isUnknown, isSecret bool
}

func (r *targetReader) read(expr hclsyntax.Expression) hcl.Traversal {
	switch expr := expr.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return expr.Traversal
	case *hclsyntax.RelativeTraversalExpr:
		return slices.Concat(r.read(expr.Source), expr.Traversal)
	case *hclsyntax.IndexExpr:
		if key := r.Value(expr.Key); key.Kind.IsPrimitive() {
			r.isSecret = r.isSecret || key.Marks&value.Secret != 0
			return append(slices.Clip(r.read(expr.Collection)), hcl.TraverseIndex{Key: key.Unmarked(value.Secret).Cty()})
		}
	}
	r.isUnknown = true
	return nil
}
