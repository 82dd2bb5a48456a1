package fix

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/refs"
)

// offerPresence offers each way to keep a site from being evaluated without what it needs.
func (d *draft) offerPresence(n need) {
	if !d.mayDoWithout(n) {
		d.offerCondition(n)
		d.offerCount(n)
		return
	}
	guards := d.guards()
	if n.test != "" && len(guards) > 0 && !d.fallsBackToNull() {
		d.offerGuard(n, guards[0])
	}
	d.offerShorterList(n)
	d.offerLoopCondition(n)
	d.offerDynamicCondition(n)
	d.offerCondition(n)
	holder := d.holder()
	if !d.acceptsNull(holder, n.target) {
		if n.test != "" && len(guards) > 0 {
			d.offerGuard(n, guards[0])
		}
		d.offerCount(n)
		return
	}
	if n.viaOne != "" && holder.expr() == d.chain().expr() && d.root.Head.Engine.AtLeast(0, 15) {
		d.offer("Read "+n.target.Address+" with one(), which gives null where it has no instance.", 0, d.replace(holder.expr().Range(), n.viaOne))
	}
	if n.test != "" && len(guards) > 0 {
		d.offerGuard(n, guards[0])
	}
	if n.test != "" && d.isVitalTo(holder.expr(), n.target) {
		opening, closing := parentheses(holder)
		changes := d.wrap(holder.expr(), opening+n.test+" ? ", " : null"+closing)
		if strings.HasPrefix(d.text(holder.expr()), "<<") { // nothing may follow a heredoc's last line
			changes = d.wrap(holder.expr(), opening+opposite(n.test)+" ? null : ", closing)
		}
		d.offer("Read the instance only where "+n.test+", and give null otherwise.", 0, append(changes, n.prepare...)...)
	}
}

func (d *draft) fallsBackToNull() bool {
	holder := d.holder()
	choice, ok := holder.parent().(*hclsyntax.ConditionalExpr)
	return ok && (isNull(choice.TrueResult) || isNull(choice.FalseResult))
}

// holder returns the least expression around the site whose value is only passed on, and so may be null.
func (d *draft) holder() site {
	at := d.chain()
	for ; at.parent() != nil; at = at.up() {
		switch parent := at.parent().(type) {
		case *hclsyntax.ObjectConsExpr:
			if _, isKey := at.expr().(*hclsyntax.ObjectConsKeyExpr); !isKey {
				return at
			}
		case *hclsyntax.TemplateWrapExpr:
			if at.up().parent() == nil {
				return at
			}
		case *hclsyntax.ConditionalExpr:
			if parent.Condition != at.expr() && !d.isDirective(parent) && !at.isInTemplate() {
				return at
			}
		case *hclsyntax.FunctionCallExpr:
			if at.isAlternative() && parent.Name != "coalescelist" {
				return at
			}
		}
	}
	return at
}

// isAlternative reports whether a site is one of the values that a function chooses from.
func (s site) isAlternative() bool {
	if call := callOf(s.parent(), "lookup"); call != nil {
		return len(call.Args) == 3 && call.Args[2] == s.expr()
	}
	call := callOf(s.parent(), "coalesce", "coalescelist")
	return call != nil && len(call.Args) > 1
}

// isVitalTo reports whether an expression around the site is of no use without a target. To leave
// out coalesce(var.key, x[0].id) or concat(var.keys, [x[0].id]) where x is absent would drop the caller's keys.
func (s site) isVitalTo(outer expr, target *config.Block) bool {
	for at := s; at.expr() != outer && at.parent() != nil; at = at.up() {
		if at.isAlternative() || at.isAmongOthers(target) {
			return false
		}
	}
	return s.isSureWithin(outer)
}

// isAmongOthers reports whether a site is a part of a collection whose other parts do not all need a target.
func (s site) isAmongOthers(target *config.Block) bool {
	var parts []expr
	if list, isList := s.parent().(*hclsyntax.TupleConsExpr); isList {
		parts = list.Exprs
	} else if call := callOf(s.parent(), "concat", "merge", "setunion"); call != nil {
		parts = call.Args
	}
	return slices.ContainsFunc(parts, func(part expr) bool { return part != s.expr() && !s.refersTo(part, target) })
}

func (s source) refersTo(e expr, target *config.Block) bool {
	return slices.ContainsFunc(hclsyntax.Variables(e), func(traversal hcl.Traversal) bool {
		named, _ := refs.Resolve(s.Module, traversal)
		return named == target
	})
}

func (s site) isInTemplate() bool {
	return slices.ContainsFunc(s.path[:len(s.path)-1], func(e expr) bool {
		_, isTemplate := e.(*hclsyntax.TemplateExpr)
		return isTemplate
	})
}

// offerGuard lets the other branch stand in, unless the guard is there to keep that branch's value out.
func (d *draft) offerGuard(n need, guard *conditional) {
	if !d.isVitalTo(guard.size, n.target) {
		return
	}
	for _, tested := range hclsyntax.Variables(guard.condition) {
		isTested := func(used hcl.Traversal) bool {
			return strings.HasPrefix(d.Text(used.SourceRange()), d.Text(tested.SourceRange()))
		}
		if slices.ContainsFunc(hclsyntax.Variables(guard.other), isTested) {
			return
		}
	}
	d.offer("Add the missing condition, "+n.test+", to the guard.", 0, append(d.require(guard, n.test), n.prepare...)...)
}

// offerShorterList turns [a, x[0].id] into concat([a], x[*].id), which holds no null.
func (d *draft) offerShorterList(n need) {
	item := d.chain()
	list, ok := item.parent().(*hclsyntax.TupleConsExpr)
	splat, isSplat := strings.CutPrefix(n.viaOne, "one(")
	// Only at the end of a whole value does a shorter list move no other item, and fail no index.
	if !ok || !isSplat || list.Exprs[len(list.Exprs)-1] != item.expr() || d.holder().expr() != list || d.block.Kind == config.Local {
		return
	}
	splat = strings.TrimSuffix(splat, ")")
	if others := list.Exprs[:len(list.Exprs)-1]; len(others) > 0 {
		texts := make([]string, len(others))
		for i, other := range others {
			texts[i] = d.text(other)
		}
		splat = "concat([" + strings.Join(texts, ", ") + "], " + splat + ")"
	} else if d.block.Kind != config.Output {
		return // what is left would be empty, where an item was meant
	}
	d.offer("Leave "+n.target.Address+" out of the list where it has no instance.", 0, d.replace(list.Range(), splat))
}

// offerLoopCondition leaves out the items of a for expression that ask for a missing instance.
func (d *draft) offerLoopCondition(n need) {
	for at := d.site; at.parent() != nil && n.test != "" && len(d.guards()) == 0; at = at.up() {
		loop, ok := at.parent().(*hclsyntax.ForExpr)
		if !ok || loop.CollExpr == at.expr() || loop.CondExpr == at.expr() || d.isDirective(loop) || loop.Group || !d.isVitalTo(at.expr(), n.target) ||
			!mentions(d.expr(), loop.KeyVar) && !mentions(d.expr(), loop.ValVar) {
			continue
		}
		test := n.test
		if index, ok := d.expr().(*hclsyntax.IndexExpr); ok && !strings.HasPrefix(test, "contains(") {
			test = d.operand(index.Key) + " < length(" + d.text(index.Collection) + ")"
		}
		changes := d.wrap(loop.ValExpr, "", " if "+test)
		if loop.CondExpr != nil {
			changes = d.require(&conditional{condition: loop.CondExpr}, test)
		}
		d.offer("Take only the items for which "+test+".", 0, append(changes, n.prepare...)...)
		return
	}
}

// offerDynamicCondition leaves out the dynamic block that the site is in.
func (d *draft) offerDynamicCondition(n need) {
	entries := innermostDynamic(d.block.Body, d.path[0].Range())
	if entries == nil || !d.needs(n.target) || !d.isVitalTo(d.path[0], n.target) {
		return
	}
	if _, isEntry := d.holder().parent().(*hclsyntax.ObjectConsExpr); isEntry && d.acceptsNull(d.holder(), n.target) {
		return // a disk is wanted without one of its tags
	}
	g := d.conditionalOf(entries)
	condition := cmp.Or(strings.Join(lacking(d.conditionsOf(n.target), append(d.given(), d.conditions(g)...)), " && "), n.test)
	if g != nil && condition != "" && !mentions(d.expr(), "count") {
		d.offer("Add the missing condition, "+condition+", to the dynamic block.", 0, append(d.require(g, condition), n.prepare...)...)
	}
}

// innermostDynamic returns the for_each of the dynamic block whose content holds a range, or nil.
func innermostDynamic(body *config.Body, at hcl.Range) expr {
	for _, nested := range slices.Backward(blocksAround(body, at)) {
		if nested.ForEach != nil && !nested.ForEach.Range.Overlaps(at) {
			return nested.ForEach.Expr
		}
	}
	return nil
}

// offerCondition gives the site's block the condition of the block that it reads.
func (d *draft) offerCondition(n need) {
	repetition := d.block.Repetition()
	if repetition == nil || repetition.Expr == d.path[0] || !d.blockNeeds(n.target) {
		return
	}
	conditions := []string{strings.Join(lacking(d.conditionsOf(n.target), d.conditionsOf(d.block)), " && ")}
	if n.isSwitchedOff && d.isToggle(d.block) && n.test == "length("+n.target.Address+") > 0" {
		conditions = append(conditions, n.test)
	}
	for _, condition := range conditions {
		if condition == "" {
			continue
		}
		var changes []Change
		switch g := d.conditionalOf(repetition.Expr); {
		case repetition == d.block.Enabled:
			changes = d.require(&conditional{condition: repetition.Expr}, condition)
		case g != nil:
			changes = d.require(g, condition)
		case repetition == d.block.Count:
			changes = d.wrap(bare(repetition.Expr), condition+" ? ", " : 0")
		default:
			changes = d.filter(func(string) string { return condition })
		}
		d.offer("Create "+d.block.Address+" only where "+condition+".", Resizes, append(changes, n.prepare...)...)
	}
}

// blockNeeds reports whether the site's block is of no use without a target: every
// instance fails where that has none, in an argument that it cannot be made without.
func (d *draft) blockNeeds(target *config.Block) bool {
	return d.needs(target) && d.isVitalTo(d.path[0], target) && innermostDynamic(d.block.Body, d.path[0].Range()) == nil &&
		!isOneOfSeveral(d.block.Body, d.path[0].Range()) && d.newFlow(nil).argumentAt(d.whole()).isEssential()
}

// isOneOfSeveral reports whether a range is in a nested block that has others of its type beside it, as one route of a table does.
func isOneOfSeveral(body *config.Body, at hcl.Range) bool {
	for _, nested := range blocksAround(body, at) {
		if slices.ContainsFunc(body.Blocks, func(other *config.Nested) bool { return other != nested && other.Type == nested.Type }) {
			return true
		}
		body = nested.Body
	}
	return false
}

// filter keeps the entries of the block's for_each whose key passes a test.
func (d *draft) filter(test func(key string) string) []Change {
	entries := bare(d.block.ForEach.Expr)
	key, item := unusedName("key", d.text(entries), test("")), unusedName("value", d.text(entries), test(""))
	return d.wrap(entries, "{ for "+key+", "+item+" in ", " : "+key+" => "+item+" if "+test(key)+" }")
}

// offerCount gives a single resource that nothing reads the count of the block that it needs.
// Terraform moves it to [0] by itself.
func (d *draft) offerCount(n need) {
	block := d.block
	// Without a base we cannot see whether a moved block has turned that off.
	isNamed := func(move address.Move) bool { return move.Names(d.calls.Child(block.Address, address.Key{})) }
	isNewAddress := block.Kind == config.Managed && !d.root.Applied &&
		(d.result.Misuse == nil || slices.ContainsFunc(address.Moves(d.root.Head.Node), isNamed))
	if !d.blockNeeds(n.target) || !d.isToggle(n.target) || block.Repetition() != nil || !block.Kind.IsStored() || isNewAddress ||
		block.Range.Start.Line == block.Range.End.Line || len(d.usesOf(block)) > 0 {
		return
	}
	count := d.belowLine(block.Header, "  count = "+d.text(bare(n.target.Count.Expr))+"\n")
	d.offer("Give "+block.Address+" the count of "+n.target.Address+".", Resizes, append([]Change{count}, n.prepare...)...)
}
