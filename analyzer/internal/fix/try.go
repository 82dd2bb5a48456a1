package fix

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/config"
	"tfsteady/analyzer/internal/value"
)

// needlessTries offers to do without each try or can that made a value unknown, and then without all of them and their neighbours.
func (d *draft) needlessTries(unknown *value.Value) {
	const summary = "Do without try(), which hides the keys and length of a value that holds anything unknown."
	if unknown == nil || unknown.Kind != value.Unknown {
		return
	}
	var all []Change
	for _, step := range unknown.Chain() {
		if step.Op != "try" && step.Op != "can" {
			continue
		}
		for _, at := range d.triesAround(step.Range) {
			text := at.withoutTry()
			if text == "" {
				continue
			}
			change := at.replace(at.expr().Range(), text)
			if all = append(all, change); at.expr().Range() == step.Range {
				d.offer(summary, Resizes, change)
			}
		}
	}
	if all, fits := ordered(all); fits {
		d.offer(summary, Resizes, all...)
	}
}

// triesAround returns the calls of try and can in the argument that holds a range.
func (d *draft) triesAround(at hcl.Range) []site {
	for _, node := range d.root.Head.Node.Nodes() {
		for _, block := range node.Module.Blocks {
			if block.Range.Overlaps(at) {
				tries := source{node.Module}.sitesIn(block, func(e expr) bool { return e == bare(e) && callOf(e, "try", "can") != nil })
				return slices.DeleteFunc(tries, func(try site) bool { return !try.path[0].Range().Overlaps(at) })
			}
		}
	}
	return nil
}

// withoutTry returns an expression with the value of a call of try or can, or "".
func (s site) withoutTry() string {
	call := s.expr().(*hclsyntax.FunctionCallExpr)
	tried := bare(call.Args[0])
	collection, key := s.lastStep(tried)
	if call.Name == "can" {
		if collection != "" {
			return containsKey(collection, key)
		}
		return ""
	}
	if s.cannotFail(tried) {
		return s.operand(tried)
	}
	if len(call.Args) != 2 {
		return ""
	}
	fallback := call.Args[1]
	if collection != "" {
		return "lookup(" + collection + ", " + key + ", " + s.text(fallback) + ")"
	}
	choice := s.firstList(tried, fallback)
	if ref := s.refOf(tried); ref.Target != nil && ref.Target.Count != nil && len(ref.Rest) == 2 && s.Text(ref.Rest[0].SourceRange()) == "[0]" {
		choice = "length(" + ref.Target.Address + ") > 0 ? " + s.text(tried) + " : " + s.operand(fallback)
	}
	if choice == "" {
		return ""
	}
	opening, closing := parentheses(s)
	return opening + choice + closing
}

// lastStep splits m[key] or m.key, where only the key can be missing. Further
// literal keys before it become lookups.
func (s source) lastStep(e expr) (collection, key string) {
	if index, ok := e.(*hclsyntax.IndexExpr); ok && s.isSureMap(s.declared(index.Collection)) {
		return s.text(index.Collection), s.text(index.Key)
	}
	ref := s.refOf(e)
	if !s.isSureMap(ref.Target) || len(ref.Rest) == 0 {
		return "", ""
	}
	collection = ref.Target.Address
	for i := range ref.Rest {
		name := config.StepName(ref.Rest, i)
		if name == "" {
			return "", ""
		} else if i > 0 {
			collection = "lookup(" + collection + ", " + key + ", {})"
		}
		key = quoted(name)
	}
	return collection, key
}

// isSureMap reports whether lookup can stand in for an index into a block. A variable that is null by default would fail it.
func (s source) isSureMap(block *config.Block) bool {
	if block != nil && block.Kind == config.Variable {
		return block.Input.Default == cty.NilVal || !block.Input.Default.IsNull()
	}
	return block != nil && (block.Kind == config.Local || block.Kind == config.Managed && block.ForEach != nil)
}

// firstList spells try(coalescelist(a, b), fallback) as a conditional, or returns "".
func (s source) firstList(tried, fallback expr) string {
	call := callOf(tried, "coalescelist")
	if call == nil || slices.ContainsFunc(call.Args, func(e expr) bool { return !s.cannotFail(e) }) {
		return ""
	}
	lists := slices.DeleteFunc(append(slices.Clone(call.Args), fallback), s.isNothing)
	if len(lists) == 0 {
		return ""
	}
	var text strings.Builder
	for _, list := range lists[:len(lists)-1] {
		text.WriteString("length(" + s.text(list) + ") > 0 ? " + s.operand(list) + " : ")
	}
	return text.String() + s.operand(lists[len(lists)-1])
}

// cannotFail reports whether the form of an expression shows that no input makes it an error.
func (s source) cannotFail(e expr) bool {
	all := func(items ...expr) bool {
		return !slices.ContainsFunc(items, func(item expr) bool { return !s.cannotFail(item) })
	}
	switch e := bare(e).(type) {
	case *hclsyntax.LiteralValueExpr:
		return true
	case *hclsyntax.TemplateExpr:
		return e.IsStringLiteral()
	case *hclsyntax.TupleConsExpr:
		return all(e.Exprs...)
	case *hclsyntax.ObjectConsExpr:
		return !slices.ContainsFunc(e.Items, func(item hclsyntax.ObjectConsItem) bool {
			return len(hclsyntax.Variables(item.KeyExpr)) > 0 || !s.cannotFail(item.ValueExpr)
		})
	case *hclsyntax.ScopeTraversalExpr:
		ref := s.refOf(e)
		return ref.Target != nil && (len(ref.Rest) == 0 || len(ref.Rest) == 1 && ref.Target.Kind <= config.Call && ref.Target.Repetition() == nil)
	case *hclsyntax.SplatExpr:
		each, isStep := e.Each.(*hclsyntax.RelativeTraversalExpr)
		return isStep && len(each.Traversal) == 1 && each.Source == e.Item && s.isInstances(e.Source)
	case *hclsyntax.ForExpr:
		isPlain := func(part expr) bool {
			reference, ok := part.(*hclsyntax.ScopeTraversalExpr)
			return ok && len(reference.Traversal) <= 2
		}
		block := s.declared(e.CollExpr)
		return block != nil && block.Kind <= config.Call && block.Repetition() != nil && e.CondExpr == nil && isPlain(e.ValExpr) &&
			(e.KeyExpr == nil || s.text(e.KeyExpr) == e.KeyVar)
	case *hclsyntax.FunctionCallExpr:
		isSplat := func(arg expr) bool { _, ok := arg.(*hclsyntax.SplatExpr); return ok }
		return callOf(e, "concat") != nil && all(e.Args...) && !slices.ContainsFunc(e.Args, func(arg expr) bool { return !isSplat(arg) })
	}
	return false
}

// isInstances reports whether an expression is the list of a block's instances.
func (s source) isInstances(e expr) bool {
	if call := callOf(e, "values"); call != nil {
		block := s.declared(call.Args[0])
		return block != nil && block.ForEach != nil
	}
	block := s.declared(e)
	return block != nil && block.Kind <= config.Call && block.ForEach == nil
}
