package fix

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/refs"
)

// forEach spells a block's new for_each.
func (r *rewriter) forEach(k *keying) string {
	var entries string
	switch {
	case k.leader != nil && k.conditional == nil && (!r.readsItem || k.loop != nil):
		return k.leader.block.Address
	case k.leader != nil:
		r.readsItem = true
		entries = r.forEach(k.leader)
	case k.input != nil:
		entries = r.text(k.items)
	case k.isPlainSet(r.source):
		entries = "toset(" + r.code(k.loop.CollExpr) + ")"
	case k.loop != nil:
		entries = r.keyedByItem(k.loop, k.naming.of(k.loop.ValVar), r.code(k.loop.ValExpr))
	case k.isMap:
		entries = r.list(k.collection)
	case k.naming.isItem():
		entries = "toset(" + r.unordered(k.collection) + ")"
	default:
		item := itemName(r.list(k.collection))
		entries = "{ for " + item + " in " + r.list(k.collection) + " : " + k.naming.of(item) + " => " + item + " }"
	}
	if k.conditional == nil {
		return entries
	}
	nothing := "{}"
	if k.loop == nil && !k.isMap && k.naming.isItem() || k.isPlainSet(r.source) {
		nothing = "toset([])"
	}
	if k.leader != nil && len(k.conditionals()) > 1 {
		entries = "(" + entries + ")"
	}
	if k.conditional.negated {
		entries, nothing = nothing, entries
	}
	return r.code(k.conditional.condition) + " ? " + entries + " : " + nothing
}

// isPlainSet reports whether a loop, keyed by its items, would only make a set of them.
func (c *collection) isPlainSet(s source) bool {
	return c.loop != nil && c.naming.isItem() && c.loop.CondExpr == nil && s.spelling(c.loop.ValExpr) == c.loop.ValVar
}

// keyedByItem spells a loop with another key and value, and without an index that it no longer needs.
func (r *rewriter) keyedByItem(loop *hclsyntax.ForExpr, key, item string) string {
	names, filter := loop.ValVar, ""
	if loop.CondExpr != nil {
		filter = " if " + r.code(loop.CondExpr)
	}
	if unusedName(loop.KeyVar, key, item, filter) != loop.KeyVar {
		names = loop.KeyVar + ", " + names
	}
	return "{ for " + names + " in " + r.code(loop.CollExpr) + " : " + key + " => " + item + filter + " }"
}

// conditionals returns those of a block and of its leaders.
func (k *keying) conditionals() []*conditional {
	var all []*conditional
	for ; k != nil; k = k.leader {
		if k.conditional != nil {
			all = append(all, k.conditional)
		}
	}
	return all
}

// list spells the items, fit to be indexed.
func (r *rewriter) list(c *collection) string {
	if c.input != nil {
		r.refuse("the order of " + c.input.variable.Address + " is needed, and its ids cannot be keys")
	}
	text := r.code(c.items)
	if c.limit != nil {
		return "slice(" + text + ", 0, " + r.code(c.limit) + ")"
	}
	if _, isChoice := c.items.(*hclsyntax.ConditionalExpr); isChoice {
		return "(" + text + ")"
	}
	return text
}

// unordered spells the items without the steps that only a position needed.
func (r *rewriter) unordered(c *collection) string {
	if call := callOf(c.items, "tolist", "sort", "reverse", "distinct"); call != nil && c.limit == nil {
		return r.code(call.Args[0])
	}
	return r.list(c)
}

// keyList spells the new keys in the order of the old indexes.
func (r *rewriter) keyList(c *collection) string {
	list := r.list(c)
	switch {
	case c.isMap:
		return "keys(" + list + ")"
	case c.naming.isItem():
		return list
	case c.naming.isText:
		return c.naming.of(list + "[*]")
	}
	item := itemName(list)
	return "[for " + item + " in " + list + " : " + c.naming.of(item) + "]"
}

// keyAt spells the new key of the instance that had an index.
func (r *rewriter) keyAt(c *collection, index string) string {
	if c.isMap {
		return r.keyList(c) + "[" + index + "]"
	}
	return c.naming.of(r.list(c) + "[" + index + "]")
}

// inOrder spells a block's instances, or an attribute of each, as they were before it had keys.
func (r *rewriter) inOrder(k *keying, rest string) string {
	name := k.block.Address
	switch {
	case k.isMap && rest == "":
		return "values(" + name + ")"
	case k.isMap:
		return "values(" + name + ")[*]" + rest
	case k.loop != nil:
		old := r.keyedByItem(k.loop, r.code(k.loop.KeyExpr), name+"["+k.naming.of(k.loop.ValVar)+"]")
		if test := r.conditionTest(k); test != "" {
			return "(" + test + " ? " + old + " : {})"
		}
		return old
	}
	list, test := r.list(k.collection), r.conditionTest(k)
	item := itemName(list, r.around)
	switch {
	case test != "" && r.guardsItems(k):
		list, test = "("+test+" ? "+list+" : [])", ""
	case test != "":
		test = " if " + test
	}
	return "[for " + item + " in " + list + " : " + name + "[" + k.naming.of(item) + "]" + rest + test + "]"
}

// conditionTest spells what must hold for a block to have any instance, or "".
func (r *rewriter) conditionTest(k *keying) string {
	switch conditionals := k.conditionals(); {
	case len(conditionals) == 0:
		return ""
	case len(conditionals) == 1 && !r.namesFamily(r.text(conditionals[0].condition)):
		return strings.Join(r.conditions(conditionals[0]), " && ")
	}
	return "length(" + k.block.Address + ") > 0"
}

// guardsItems reports whether the items may be null, or an error, where the condition does not hold.
func (r *rewriter) guardsItems(k *keying) bool {
	if r.declared(k.items) == nil {
		return true
	}
	sources := refs.Closure(r.Module, k.items)
	return slices.ContainsFunc(k.conditionals(), func(g *conditional) bool {
		return slices.ContainsFunc(refs.Closure(r.Module, g.condition), func(b *config.Block) bool { return slices.Contains(sources, b) })
	})
}
