package terragrunt

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/lang/syntax"
	"tfsteady/analyzer/internal/lang/value"
)

// entries is a map that remembers where each value is written.
type entries struct {
	// items may be shared with other entries.
	items map[string]Input
	// rest, if set, is an unknown map that may bring more keys.
	rest *value.Value
	at   hcl.Range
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
		if file, ok := f.decodedVarFile(expr); ok {
			return entries{items: file}
		}
	case *hclsyntax.ScopeTraversalExpr:
		if found, ok := f.referencedEntries(expr.Traversal); ok {
			return found
		}
	}
	return entriesOf(f.value(expr), expr.Range())
}

// decodedVarFile follows jsondecode(read_tfvars_file(NAME)) to the lines of that file.
func (f *file) decodedVarFile(decode *hclsyntax.FunctionCallExpr) (map[string]Input, bool) {
	if decode.Name != "jsondecode" || len(decode.Args) != 1 {
		return nil, false
	}
	read, ok := decode.Args[0].(*hclsyntax.FunctionCallExpr)
	if !ok || read.Name != "read_tfvars_file" || len(read.Args) != 1 {
		return nil, false
	}
	name, ok := f.fileName(f.dir, f.value(read.Args[0]))
	if !ok {
		return nil, false
	}
	values := f.varFile(f.note(name)).values
	return values, values != nil
}

func (f *file) writtenEntries(expr *hclsyntax.ObjectConsExpr) entries {
	written := entries{items: map[string]Input{}}
	for _, item := range expr.Items {
		key := f.value(item.KeyExpr)
		if name, ok := asString(key); ok {
			written.items[name] = Input{f.value(item.ValueExpr), f.writtenAt(item.ValueExpr)}
		} else {
			written = written.overlay(entries{items: map[string]Input{}, rest: opaque("a computed key", item.KeyExpr.Range(), key, f.value(item.ValueExpr))})
		}
	}
	return written
}

// writtenAt follows values.NAME to the stack that gives it.
func (f *file) writtenAt(expr hclsyntax.Expression) hcl.Range {
	if reference, ok := expr.(*hclsyntax.ScopeTraversalExpr); ok && reference.Traversal.RootName() == "values" && f.stack == nil {
		if in, ok := f.values().items[syntax.StepName(reference.Traversal, 1)]; ok {
			return in.Range
		}
	}
	return expr.Range()
}

// referencedEntries follows local.NAME, and values, to their expressions.
func (f *file) referencedEntries(reference hcl.Traversal) (entries, bool) {
	if f.stack != nil {
		return f.stack.referencedEntries(reference)
	} else if reference.RootName() == "values" && len(reference) == 1 {
		return *f.values(), true
	}
	name := syntax.StepName(reference, 1)
	expr := f.localExpr(name)
	if reference.RootName() != "local" || len(reference) != 2 || expr == nil {
		return entries{}, false
	}
	if _, ok := f.localEntries[name]; !ok {
		put(&f.localEntries, name, entries{rest: opaque("local."+name, expr.Range())}) // what a cycle sees
		f.localEntries[name] = f.entries(expr)
	}
	return f.localEntries[name], true
}

func entriesOf(v *value.Value, at hcl.Range) entries {
	found := entries{items: make(map[string]Input, len(v.Keys)), at: at}
	for i, key := range v.Keys {
		found.items[key] = Input{v.Items[i], at}
	}
	if v.Kind == value.Unknown {
		found.rest = v
	}
	return found
}

// overlay is the merge in which top's values replace e's. A file that is missing
// or encrypted is taken to add values of its own, and to replace none of the repository's.
func (e entries) overlay(top entries) entries {
	switch {
	case e.isEmpty():
		return top
	case top.isEmpty():
		return entries{items: e.items, rest: e.rest, at: top.at}
	}
	merged := entries{items: make(map[string]Input, len(e.items)+len(top.items)), rest: e.rest, at: top.at}
	maps.Copy(merged.items, e.items)
	if top.rest != nil {
		if merged.rest = top.rest; e.rest != nil {
			merged.rest = derived("merge", cty.DynamicPseudoType, top.at, e.rest, top.rest)
		}
		if !isUnreadFile(top.rest) {
			spoil(merged.items, top.rest)
		}
	}
	maps.Copy(merged.items, top.items)
	return merged
}

func (e entries) isEmpty() bool { return len(e.items) == 0 && e.rest == nil }

// spoil makes values unknown that an unknown map may override.
func spoil(items map[string]Input, by *value.Value) {
	for key, in := range items {
		items[key] = Input{derived("lookup", cty.DynamicPseudoType, in.Range, by, value.StringOf(key), in.Value), in.Range}
	}
}

// blend is the merge in which maps are merged at every depth, and lists joined.
func (e entries) blend(top entries) entries {
	merged := e.overlay(top)
	merged.items = maps.Clone(merged.items)
	for key, item := range top.items {
		if under, ok := e.items[key]; ok {
			item.Value = blendValues(under.Value, item.Value, item.Range)
		} else if e.rest != nil && !isUnreadFile(e.rest) {
			item.Value = blendValues(derived("item", cty.DynamicPseudoType, item.Range, e.rest, value.StringOf(key)), item.Value, item.Range)
		}
		merged.items[key] = item
	}
	return merged
}

func blendValues(under, top *value.Value, at hcl.Range) *value.Value {
	switch {
	case top.Shape().IsPrimitive() || top.Kind == value.Null || under.Shape().IsPrimitive() || under.Kind == value.Null:
		return top
	case under.Kind.IsMapping() && top.Kind.IsMapping():
		return entriesOf(under, at).blend(entriesOf(top, at)).object()
	case under.Kind.IsSequence() && top.Kind.IsSequence():
		return value.TupleOf(slices.Concat(under.Items, top.Items))
	}
	return opaque("a deep merge", at, under, top)
}

func (e entries) object() *value.Value {
	values := make(map[string]*value.Value, len(e.items))
	for key, item := range e.items {
		values[key] = item.Value
	}
	if e.rest != nil {
		return derived("merge", cty.DynamicPseudoType, e.at, e.rest, value.ObjectOf(values))
	}
	return value.ObjectOf(values)
}
