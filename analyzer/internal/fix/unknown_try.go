package fix

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/lang/syntax"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/config"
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
		for _, at := range d.triesAround(step.Range()) {
			text := at.withoutTry()
			if text == "" {
				continue
			}
			change := at.replace(at.expr().Range(), text)
			if all = append(all, change); at.expr().Range() == step.Range() {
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
	if collection != "" && s.mayMeetNull(tried, strings.HasPrefix(collection, "lookup(")) {
		return ""
	}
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
	if collection != "" && !s.cannotFail(fallback) {
		return "" // lookup evaluates its default also where it has no need of it
	} else if collection != "" {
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

// mayMeetNull reports whether some input gives null on the way to the last step, which try passes over and lookup does not.
func (s site) mayMeetNull(tried expr, isNested bool) bool {
	sources := []expr{tried}
	for _, outer := range s.path {
		if loop, ok := outer.(*hclsyntax.ForExpr); ok && mentions(tried, loop.ValVar) {
			sources = append(sources, loop.CollExpr)
		}
	}
	if s.block.ForEach != nil && mentions(tried, "each") {
		sources = append(sources, s.block.ForEach.Expr)
	}
	isOptional := func(ty cty.Type) bool { return ty.IsObjectType() && len(ty.OptionalAttributes()) > 0 }
	return isNested && slices.ContainsFunc(sources, func(e expr) bool { return s.readsUntyped(e) || s.readsType(e, isOptional) })
}

// lastStep splits m[key] or m.key, where only keys can be missing. Those before the last become lookups.
func (s source) lastStep(e expr) (collection, key string) {
	var steps hcl.Traversal
	switch e := e.(type) {
	case *hclsyntax.IndexExpr:
		return s.sureMap(e.Collection), s.text(e.Key)
	case *hclsyntax.RelativeTraversalExpr:
		collection, steps = s.sureMap(e.Source), e.Traversal
	case *hclsyntax.ScopeTraversalExpr:
		collection, steps = s.rootMap(e)
	}
	for i := range steps {
		name := syntax.StepName(steps, i)
		if name == "" || collection == "" {
			return "", ""
		} else if i > 0 {
			collection = "lookup(" + collection + ", " + key + ", {})"
		}
		key = syntax.Quote(name)
	}
	if key == "" {
		return "", ""
	}
	return collection, key
}

// sureMap spells an expression so that a missing key on the way gives an empty map, or returns "".
func (s source) sureMap(e expr) string {
	if reference, ok := e.(*hclsyntax.ScopeTraversalExpr); ok {
		if name, rest := s.rootMap(reference); len(rest) == 0 {
			return name
		}
	}
	if collection, key := s.lastStep(e); collection != "" {
		return "lookup(" + collection + ", " + key + ", {})"
	}
	return ""
}

// rootMap splits a reference after the declaration, each.value or loop variable that it starts with.
func (s source) rootMap(e *hclsyntax.ScopeTraversalExpr) (name string, rest hcl.Traversal) {
	switch ref := s.refOf(e); {
	case s.isSureMap(ref.Target):
		return ref.Target.Address, ref.Rest
	case isNamed(e, "each", "value"):
		return "each.value", e.Traversal[2:]
	case ref.Target == nil && !slices.Contains(reserved, e.Traversal.RootName()):
		return e.Traversal.RootName(), e.Traversal[1:]
	}
	return "", nil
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
	if call == nil || slices.ContainsFunc(call.Args, func(e expr) bool { return !s.cannotFail(e) || s.mayBeNull(e) }) {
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
		return ref.Target != nil && (len(ref.Rest) == 0 || len(ref.Rest) == 1 && ref.Target.Kind.HasInstances() && ref.Target.Repetition() == nil)
	case *hclsyntax.SplatExpr:
		each, isStep := e.Each.(*hclsyntax.RelativeTraversalExpr)
		return isStep && len(each.Traversal) == 1 && each.Source == e.Item && s.isInstances(e.Source)
	case *hclsyntax.ForExpr:
		isPlain := func(part expr) bool {
			reference, ok := part.(*hclsyntax.ScopeTraversalExpr)
			return ok && len(reference.Traversal) <= 2
		}
		block := s.declared(e.CollExpr)
		return block != nil && block.Kind.HasInstances() && block.Repetition() != nil && e.CondExpr == nil && isPlain(e.ValExpr) &&
			(e.KeyExpr == nil || s.text(e.KeyExpr) == e.KeyVar)
	case *hclsyntax.FunctionCallExpr:
		return callOf(e, "concat", "flatten", "merge", "tolist", "values") != nil && all(e.Args...) && !slices.ContainsFunc(e.Args, s.mayBeNull)
	}
	return false
}

// mayBeNull reports whether an expression is an input that is null unless it is given.
func (s source) mayBeNull(e expr) bool {
	block := s.declared(s.resolved(e))
	return block != nil && block.Kind == config.Variable && !s.isSureMap(block)
}

// isInstances reports whether an expression is the list of a block's instances.
func (s source) isInstances(e expr) bool {
	if call := callOf(e, "values"); call != nil {
		block := s.declared(call.Args[0])
		return block != nil && block.ForEach != nil
	}
	block := s.declared(e)
	return block != nil && block.Kind.HasInstances() && block.ForEach == nil
}
