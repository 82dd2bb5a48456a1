package fix

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/refs"
)

// rewriter gives some blocks of a module stable keys, and keeps the value of
// every expression that reads them or their position.
type rewriter struct {
	source
	family map[*config.Block]*keying
	// given has the expressions whose new text is settled already.
	given map[expr]string

	// own is the keying of the block that is being rewritten, or nil.
	own *keying
	// around is that block's code, whose names must not be hidden.
	around string
	// readsItem is set once the block reads its item from each.value.
	readsItem bool
	// positions counts the places where an instance still needs its position.
	positions int
	err       error
}

func (r *rewriter) refuse(reason string) {
	r.err = Refusal("No fix is offered, as " + reason + ".")
}

func (r *rewriter) module() ([]Change, error) {
	var changes []Change
	var blocks []*config.Block
	for member := range r.family {
		blocks = append(blocks, member)
		for _, edge := range refs.Of(r.Module).Readers(member) {
			blocks = append(blocks, edge.From)
		}
	}
	for _, block := range slices.Compact(slices.SortedFunc(slices.Values(blocks), inSourceOrder)) {
		r.own, r.around, r.readsItem = r.family[block], r.Text(block.Range), false
		changes = append(changes, r.block(block)...)
	}
	return changes, r.err
}

func (r *rewriter) namesFamily(code string) bool {
	for block := range r.family {
		if strings.Contains(code, block.Name) {
			return true
		}
	}
	return false
}

func (r *rewriter) block(block *config.Block) []Change {
	var changes []Change
	positions := r.positions
	block.Expressions(func(e expr) {
		if text, isGiven := r.given[e]; isGiven {
			changes = append(changes, r.replace(e.Range(), text))
		} else if r.own == nil || e != block.Repetition().Expr {
			changes = append(changes, r.changes(e)...)
		}
	})
	if r.positions > positions && len(block.Provisioners) > 0 && strings.Contains(r.around, "destroy") {
		r.refuse("a provisioner of " + block.Address + " may need count.index when it is destroyed")
	}
	for _, e := range block.DependsOn {
		if ref := r.refOf(e); r.family[ref.Target] != nil && len(ref.Rest) > 0 {
			changes = append(changes, r.replace(e.Range(), ref.Target.Address))
		}
	}
	for _, e := range block.ReplaceTriggeredBy {
		changes = append(changes, r.trigger(block, e)...)
	}
	if r.own != nil {
		if repetition, entries := block.Repetition(), r.forEach(r.own); entries != r.text(repetition.Expr) {
			changes = append(changes, r.replace(repetition.Range, "for_each = "+entries))
		}
	}
	return changes
}

// trigger rewrites an item of replace_triggered_by, whose only computed key can be the instance's own.
func (r *rewriter) trigger(block *config.Block, e expr) []Change {
	if r.declared(e) != nil {
		return nil
	}
	changes := r.changes(e)
	if slices.ContainsFunc(changes, func(c Change) bool { return !strings.HasSuffix(c.Text, "[each.key]") }) {
		r.refuse("replace_triggered_by in " + block.Address + " names an instance by its position")
	}
	return changes
}

// changes rewrites an expression from the outside in.
func (r *rewriter) changes(whole expr) []Change {
	var changes []Change
	var done expr
	r.visitSites(nil, whole, func(at site) {
		if done != nil && slices.Contains(at.path, done) {
			return
		}
		if part, text := r.rewritten(at); text != "" {
			if done = at.expr(); text != r.Text(part) {
				changes = append(changes, r.replace(part, text))
			}
		}
	})
	return changes
}

// code returns an expression's text once rewritten.
func (r *rewriter) code(e expr) string {
	at := e.Range()
	changes, fits := ordered(r.changes(e))
	if !fits || isJSON(at) {
		r.refuse("some of the code is in JSON syntax")
		return r.text(e)
	}
	return string(splice(r.Sources[at.Filename], at.Start.Byte, at.End.Byte, changes))
}

// rewritten returns the new text of a site or of its first part, or "" to look further in.
func (r *rewriter) rewritten(at site) (hcl.Range, string) {
	e := at.expr()
	if r.own != nil {
		if text := r.ownItem(e); text != "" {
			return e.Range(), text
		}
		if isNamed(e, "count", "index") {
			r.positions++
			return e.Range(), "index(" + r.keyList(r.own.collection) + ", each.key)"
		}
		if isNamed(e, "each", "key") {
			r.refuse(r.own.block.Address + " uses its position, which is in each.key, as a value")
		}
	}
	if ref := r.refOf(e); r.family[ref.Target] != nil {
		return r.reference(at, ref)
	}
	if index, ok := e.(*hclsyntax.IndexExpr); ok {
		if k := r.family[r.declared(index.Collection)]; k != nil && k.loop == nil {
			return e.Range(), k.block.Address + "[" + r.keyAt(k.collection, r.code(index.Key)) + "]"
		}
	}
	if _, ok := e.(*hclsyntax.SplatExpr); ok && !isCounted(at) {
		if list, rest := r.splatOf(e); r.family[r.declared(list)] != nil && r.declared(list).Count != nil {
			return e.Range(), r.inOrder(r.family[r.declared(list)], rest)
		}
	}
	return hcl.Range{}, ""
}

// isCounted reports whether only the length of a block's instances is read.
func isCounted(at site) bool {
	_, isReference := at.expr().(*hclsyntax.ScopeTraversalExpr)
	return isReference && at.parent() != nil && callOf(at.parent(), "length") != nil
}

// ownItem returns what an instance takes by its own position, read by its key instead, or "".
func (r *rewriter) ownItem(e expr) string {
	c := r.own.collection
	p, isPick := pickOf(e)
	if call := callOf(e, "lookup"); call != nil && e == bare(e) && len(call.Args) > 1 {
		p, isPick = pick{from: call.Args[0], index: bare(call.Args[1])}, true
	}
	switch {
	case !isPick:
		return ""
	case c.isMap && r.isSame(p.from, c.items) && r.ownItem(p.index) == "each.key":
		r.readsItem = true
		return "each.value"
	case c.loop != nil:
		return r.ownEntry(p)
	case !isNamed(p.index, "count", "index"):
		return ""
	}
	list, rest := r.splatOf(p.from)
	entries, isKeys := r.mapOf(list)
	isOwnMap := c.isMap && entries != nil && r.isSame(entries, c.items)
	switch other := r.family[r.declared(r.resolved(list))]; {
	case other != nil && other.collection == c:
		return other.block.Address + "[each.key]" + rest
	case isOwnMap && isKeys:
		return "each.key" + rest
	case isOwnMap, !c.isMap && r.isSame(list, c.items):
		r.readsItem = true
		return "each.value" + rest
	}
	return ""
}

// ownEntry is ownItem for a for_each whose keys hold positions.
func (r *rewriter) ownEntry(p pick) string {
	loop := r.own.loop
	if other := r.family[r.declared(p.from)]; other != nil && other.loop == loop && isNamed(p.index, "each", "key") {
		return other.block.Address + "[each.key]"
	}
	isIndex := slices.Contains([]string{"each.key", "tonumber(each.key)"}, r.spelling(p.index)) &&
		slices.Contains([]string{loop.KeyVar, "tostring(" + loop.KeyVar + ")"}, r.spelling(loop.KeyExpr))
	if isIndex && r.own.leader == nil && r.isSame(p.from, loop.CollExpr) && r.spelling(loop.ValExpr) == loop.ValVar {
		return "each.value"
	}
	return ""
}

// reference keeps the value of a reference to a rekeyed block.
func (r *rewriter) reference(at site, ref refs.Ref) (hcl.Range, string) {
	k, name := r.family[ref.Target], nameRange(ref)
	if len(ref.Rest) == 0 && (isCounted(at) || isWalkedInAnyOrder(at)) {
		return name, ref.Target.Address
	}
	if len(ref.Rest) > 0 && k.loop == nil {
		index, isKeyed := ref.Rest[0].(hcl.TraverseIndex)
		if !isKeyed {
			return name, ref.Target.Address
		}
		position := value.Convert(value.Constant(index.Key), cty.Number)
		if position == nil || position.Kind != value.Number {
			r.refuse(ref.Target.Address + " is read by a name, which it does not have today and might then")
			return name, ref.Target.Address
		}
		return index.SrcRange, "[" + r.keyAt(k.collection, position.AsText()) + "]"
	}
	return name, r.inOrder(k, "")
}

// isWalkedInAnyOrder reports whether a site is what a for expression makes a map of, with no look at keys.
func isWalkedInAnyOrder(at site) bool {
	loop, ok := at.parent().(*hclsyntax.ForExpr)
	return ok && loop.CollExpr == at.expr() && loop.KeyVar == "" && loop.KeyExpr != nil && !loop.Group
}
