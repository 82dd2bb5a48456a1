package fix

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
)

// collection is what positional instances are made for. Blocks that walk the same one share it.
type collection struct {
	// items is a list, or a map whose keys will do. Where loop is set, items is nil.
	items expr
	isMap bool
	// limit is a count that takes only the first items, or nil.
	limit expr
	// loop is a for_each whose keys hold positions.
	loop   *hclsyntax.ForExpr
	naming naming
	// input is set where items is a list of ids that the module's callers now give keys.
	input *idInput
}

// source returns the expression that gives the items.
func (c *collection) source() expr {
	if c.loop != nil {
		return c.loop.CollExpr
	}
	return c.items
}

// keying is how one positional block can be given stable keys.
type keying struct {
	*collection
	block *config.Block
	// conditional may be nil. So may leader, the block whose instances this one counts or walks.
	conditional *conditional
	leader      *keying
}

// keyings works out those of one module.
type keyings struct {
	source
	known       map[*config.Block]*keying
	collections map[string]*collection
}

func newKeyings(module *config.Module) keyings {
	return keyings{source{module}, map[*config.Block]*keying{}, map[string]*collection{}}
}

// of returns nil for a block whose code does not say what its instances are for.
func (k *keyings) of(block *config.Block) *keying {
	found, isKnown := k.known[block]
	if isKnown || block == nil || !block.Kind.HasInstances() || !block.HasKeys() {
		return found
	}
	k.known[block] = nil // ends a cycle
	repetition := block.Repetition()
	if !block.Range.Overlaps(repetition.Range) || isJSON(block.Range) {
		return nil
	}
	found = &keying{block: block}
	size := k.resolved(repetition.Expr)
	if found.conditional = k.conditionalOf(size); found.conditional != nil {
		size = k.resolved(found.conditional.size)
	}
	if block.Count != nil {
		k.counted(found, size)
	} else if loop, ok := size.(*hclsyntax.ForExpr); ok && loop.KeyExpr != nil && !loop.Group && mentions(loop.KeyExpr, loop.KeyVar) {
		found.collection = k.shared(&collection{loop: loop})
	} else if found.leader = k.of(k.declared(size)); found.leader != nil && found.conditional == nil {
		found.collection = found.leader.collection
	}
	if found.collection != nil {
		k.known[block] = found
	}
	return k.known[block]
}

func (k *keyings) counted(found *keying, size expr) {
	picked := k.picked(found.block)
	length := callOf(size, "length")
	if length == nil {
		// Only an index fails, as slice does, where the count is past the end.
		at := slices.IndexFunc(picked, func(p pick) bool { return !p.wraps && p.isSure && k.countedBlock(p.from) == nil })
		if at >= 0 && !k.isToggle(found.block) {
			found.collection = k.shared(&collection{items: picked[at].from, limit: size})
		} else if len(picked) > 0 {
			k.adopt(found, picked, func(other *keying) bool { return other.limit != nil && k.spelling(other.limit) == k.spelling(size) })
		}
		return
	}
	if leader := k.countedBlock(length.Args[0]); leader != nil {
		if found.leader = k.of(leader); found.leader != nil {
			found.collection = found.leader.collection
		}
		return
	}
	core := k.core(length.Args[0])
	if k.adopt(found, picked, func(other *keying) bool {
		return other.items != nil && other.limit == nil && k.core(other.items) == core
	}) {
		return
	}
	items := length.Args[0]
	if at := slices.IndexFunc(picked, func(p pick) bool { return k.core(p.from) == core }); at >= 0 {
		items = picked[at].from
	}
	found.collection = k.shared(k.collectionOf(items))
}

// adopt takes the collection of a block whose instances this one picks by its own position.
func (k *keyings) adopt(found *keying, picked []pick, isSame func(*keying) bool) bool {
	for _, p := range picked {
		if other := k.of(k.countedBlock(p.from)); other != nil && isSame(other) {
			found.collection = other.collection
			return true
		}
	}
	return false
}

// countedBlock returns the block with count that an expression lists the instances of, or nil.
func (s source) countedBlock(e expr) *config.Block {
	list, _ := s.splatOf(e)
	if block := s.declared(s.resolved(list)); block != nil && block.Count != nil {
		return block
	}
	return nil
}

// splatOf splits list[*].a.b into the list and the text after the star. Anything else has no text.
func (s source) splatOf(e expr) (list expr, rest string) {
	if splat, ok := s.resolved(e).(*hclsyntax.SplatExpr); ok && len(hclsyntax.Variables(splat.Each)) == 0 {
		steps, isSteps := splat.Each.(*hclsyntax.RelativeTraversalExpr)
		if splat.Each == splat.Item || isSteps && steps.Source == splat.Item {
			return splat.Source, s.between(splat.MarkerRange, splat.Range())
		}
	}
	return e, ""
}

// core spells what is left of an expression without the steps that keep its length.
func (s source) core(e expr) string {
	for range mostAliases {
		e, _ = s.splatOf(e)
		call := callOf(s.resolved(e), "keys", "values", "tolist", "sort", "reverse")
		if call == nil {
			break
		}
		e = call.Args[0]
	}
	return s.spelling(s.resolved(e))
}

func (s source) isSame(a, b expr) bool { return s.spelling(s.resolved(a)) == s.spelling(s.resolved(b)) }

func (s source) collectionOf(items expr) *collection {
	items, _ = s.splatOf(items)
	if entries, _ := s.mapOf(items); entries != nil {
		return &collection{items: entries, isMap: true}
	}
	return &collection{items: bare(items)}
}

// mapOf returns the map whose keys or values an expression lists in order, or nil.
func (s source) mapOf(e expr) (entries expr, isKeys bool) {
	if sorted := callOf(s.resolved(e), "sort"); sorted != nil && callOf(s.resolved(sorted.Args[0]), "keys") != nil {
		e = sorted.Args[0]
	}
	if call := callOf(s.resolved(e), "keys", "values"); call != nil {
		return bare(call.Args[0]), call.Name == "keys"
	}
	return nil, false
}

func (k *keyings) shared(c *collection) *collection {
	name := ""
	if c.loop != nil {
		name = k.spelling(c.loop)
	} else if name = k.spelling(k.resolved(c.items)); c.limit != nil {
		name += " " + k.spelling(c.limit)
	}
	if k.collections[name] == nil {
		k.collections[name] = c
	}
	return k.collections[name]
}

// pick is list[index] or element(list, index).
type pick struct {
	from, index expr
	wraps       bool
	// isSure is set where no guard or try stands in for an index that is past the end.
	isSure bool
}

func pickOf(e expr) (pick, bool) {
	if index, ok := e.(*hclsyntax.IndexExpr); ok {
		return pick{from: index.Collection, index: bare(index.Key)}, true
	}
	if call := callOf(e, "element"); call != nil && e == bare(e) && len(call.Args) == 2 {
		return pick{from: call.Args[0], index: bare(call.Args[1]), wraps: true}, true
	}
	return pick{}, false
}

// picked returns what a block takes by count.index from collections that are the same for all its instances.
func (s source) picked(block *config.Block) []pick {
	var picks []pick
	for _, at := range s.sitesIn(block, func(e expr) bool { _, ok := pickOf(e); return ok }) {
		p, _ := pickOf(at.expr())
		isFree := !slices.ContainsFunc(hclsyntax.Variables(p.from), func(t hcl.Traversal) bool {
			return s.refOf(&hclsyntax.ScopeTraversalExpr{Traversal: t}).Target == nil && t.RootName() != "path" && t.RootName() != "terraform"
		})
		if isNamed(p.index, "count", "index") && isFree {
			p.isSure = at.isSureWithin(at.path[0]) && innermostDynamic(block.Body, at.path[0].Range()) == nil
			picks = append(picks, p)
		}
	}
	return picks
}

// evaluate returns the items in a module instance, one for each instance of a block, or nil.
func (c *collection) evaluate(block *plan.Block) *value.Value {
	instances := block.Expansion().Instances
	e := c.items
	if c.loop != nil {
		byOldKey := *c.loop
		byOldKey.ValExpr = &hclsyntax.ScopeTraversalExpr{Traversal: hcl.Traversal{hcl.TraverseRoot{Name: c.loop.ValVar}}}
		e = &byOldKey
	}
	items := block.Evaluate(e)
	if c.limit != nil && len(items.Items) >= len(instances) && items.Kind.IsSequence() {
		items = value.TupleOf(items.Items[:len(instances)]).Marked(items.Marks)
	}
	if len(items.Items) != len(instances) || items.Marks&value.Secret != 0 || c.loop == nil && items.Kind.IsMapping() != c.isMap {
		return nil
	}
	return items
}

// keysIn returns the new key of each of a block's instances, or nil.
func (c *collection) keysIn(block *plan.Block) map[address.Key]string {
	keys := map[address.Key]string{}
	if len(block.Expansion().Instances) == 0 {
		return keys
	} else if c.input != nil {
		return c.input.keysIn(block.Module)
	}
	items := c.evaluate(block)
	if items == nil {
		return nil
	}
	for i, instance := range block.Expansion().Instances {
		if c.isMap {
			keys[instance.Key] = items.Keys[i]
		} else if key, ok := c.naming.key(items.Items[i]); ok {
			keys[instance.Key] = key
		} else {
			return nil
		}
	}
	return keys
}
