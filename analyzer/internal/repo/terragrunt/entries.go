package terragrunt

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// entries is a map that remembers where each value is written. An open one
// may have more keys.
type entries struct {
	items map[string]Input
	open  bool
}

// entries takes a map apart, so that a part which is unknown or fails spoils
// only the keys that it may override.
func (f *file) entries(expr hclsyntax.Expression) entries {
	switch expr := expr.(type) {
	case *hclsyntax.ParenthesesExpr:
		return f.entries(expr.Expression)
	case *hclsyntax.ObjectConsExpr:
		return f.writtenEntries(expr)
	case *hclsyntax.FunctionCallExpr:
		if expr.Name == "merge" && !expr.ExpandFinal {
			var merged entries
			for _, arg := range expr.Args {
				merged = merged.overlay(f.entries(arg))
			}
			return merged
		}
	case *hclsyntax.ScopeTraversalExpr:
		if found, ok := f.referencedEntries(expr.Traversal); ok {
			return found
		}
	}
	return entriesOf(f.value(expr), expr.Range())
}

func (f *file) writtenEntries(expr *hclsyntax.ObjectConsExpr) entries {
	written := entries{items: map[string]Input{}}
	for _, item := range expr.Items {
		if key, ok := asString(f.value(item.KeyExpr)); ok {
			written.items[key] = Input{f.value(item.ValueExpr), item.ValueExpr.Range()}
		} else {
			written = written.overlay(entries{open: true})
		}
	}
	return written
}

// referencedEntries follows local.NAME to its expression.
func (f *file) referencedEntries(reference hcl.Traversal) (entries, bool) {
	if reference.RootName() != "local" || len(reference) != 2 {
		return entries{}, false
	}
	step, _ := reference[1].(hcl.TraverseAttr)
	if f.locals[step.Name] == nil {
		return entries{}, false
	}
	if _, ok := f.localEntries[step.Name]; !ok {
		f.localEntries[step.Name] = entries{open: true} // what a cycle sees
		f.localEntries[step.Name] = f.entries(f.locals[step.Name].Expr)
	}
	return f.localEntries[step.Name], true
}

func entriesOf(v cty.Value, at hcl.Range) entries {
	found := entries{items: map[string]Input{}, open: !isMapping(v) && !v.IsNull()}
	if isMapping(v) {
		for key, item := range v.Elements() {
			found.items[key.AsString()] = Input{item, at}
		}
	}
	return found
}

// overlay is the merge in which top's values replace e's.
func (e entries) overlay(top entries) entries {
	merged := entries{items: map[string]Input{}, open: e.open || top.open}
	for key, item := range e.items {
		if top.open {
			item.Value = cty.DynamicVal
		}
		merged.items[key] = item
	}
	maps.Copy(merged.items, top.items)
	return merged
}

// blend is the merge in which maps are merged at every depth, and lists joined.
func (e entries) blend(top entries) entries {
	merged := e.overlay(top)
	for key, item := range top.items {
		if under, ok := e.items[key]; ok {
			item.Value = blendValues(under.Value, item.Value)
		} else if e.open {
			item.Value = blendValues(cty.DynamicVal, item.Value)
		}
		merged.items[key] = item
	}
	return merged
}

func blendValues(under, top cty.Value) cty.Value {
	switch {
	case top.Type().IsPrimitiveType() || top.IsNull() || under.Type().IsPrimitiveType() || under.IsNull():
		return top
	case isMapping(under) && isMapping(top):
		return entriesOf(under, hcl.Range{}).blend(entriesOf(top, hcl.Range{})).object()
	case isSequence(under) && isSequence(top):
		return cty.TupleVal(slices.Concat(under.AsValueSlice(), top.AsValueSlice()))
	}
	return cty.DynamicVal
}

func (e entries) object() cty.Value {
	if e.open {
		return cty.DynamicVal
	}
	values := make(map[string]cty.Value, len(e.items))
	for key, item := range e.items {
		values[key] = item.Value
	}
	return cty.ObjectVal(values)
}
