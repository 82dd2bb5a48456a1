package fix

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfsteady/analyzer/internal/lang/syntax"
	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
	"tfsteady/analyzer/internal/model/refs"
)

func (d *draft) missingIndex() {
	if splat, ok := d.expr().(*hclsyntax.SplatExpr); ok {
		if !d.isReadByPosition() && (callOf(d.parent(), "toset", "sort", "length") != nil || d.keepsOrder(d.declared(splat.Source))) {
			d.offer("Take the instances with values().", 0, d.wrap(splat.Source, "values(", ")")...)
		}
		return
	}
	ref := d.refOf(d.expr())
	switch {
	case ref.Target == nil || len(ref.Rest) == 0:
	case ref.Target.Count != nil:
		d.missingNumber(ref)
	case ref.Target.ForEach != nil:
		d.missingKey(ref)
	case ref.Target.Kind == config.Local && len(ref.Rest) > 0 && d.result.Error != nil && d.isToggle(d.result.Error.Source().Config):
		n := need{isSwitchedOff: true, prepare: []Change{d.append(nameRange(ref), "[0]")}, test: "length(" + ref.Target.Address + ") > 0"}
		d.offer("Add the missing [0].", 0, n.prepare...)
		d.offerPresence(n)
	}
}

func (d *draft) missingNumber(ref refs.Ref) {
	target, name := ref.Target, nameRange(ref)
	if count := d.block.Count; count != nil && count.Expr != d.path[0] && !d.isToggle(target) &&
		(d.spelling(count.Expr) == d.spelling(target.Count.Expr) || d.isAsLongAs(count.Expr, target)) {
		d.offer("Add the missing [count.index].", 0, d.append(name, "[count.index]"))
		return
	}
	// Of several instances, only the one that was the single block is surely meant.
	if old := d.inBase(target); !d.isToggle(target) && (old == nil || old.Repetition() != nil) {
		d.offerAll(target, d.append(name, "[*]"))
		return
	}
	n := need{target: target, isSwitchedOff: d.isSwitch(target), prepare: []Change{d.append(name, "[0]")}, test: strings.Join(d.conditionsOf(target), " && ")}
	if d.mayNameWhole(target) {
		n.test = "length(" + target.Address + ") > 0"
		if d.isToggle(target) {
			n.viaOne = oneOf(target, d.between(name, d.chain().expr().Range()))
		}
	}
	isTried := slices.ContainsFunc(d.path, func(e expr) bool { return callOf(e, "try", "can") != nil })
	if isTried || len(d.given()) > 0 || d.isOne(d.resolved(target.Count.Expr)) {
		d.offer("Add the missing [0].", 0, n.prepare...)
	}
	d.offerPresence(n)
	d.offer("Add the missing [0].", 0, n.prepare...)
}

// isAsLongAs reports whether a count, where it is not zero, is the number of a target's instances.
func (d *draft) isAsLongAs(count expr, target *config.Block) bool {
	if g := d.conditionalOf(d.resolved(count)); g != nil {
		count = g.size
	}
	length := callOf(d.resolved(count), "length")
	return length != nil && d.countedBlock(length.Args[0]) == target
}

func (d *draft) missingKey(ref refs.Ref) {
	target, name := ref.Target, nameRange(ref)
	if step, ok := ref.Rest[0].(hcl.TraverseAttr); ok && d.hasKey(target, step.Name) {
		d.offer("Write the key in brackets.", 0, d.replace(step.SrcRange, "["+syntax.Quote(step.Name)+"]"))
		return
	}
	if each := d.block.ForEach; each != nil && each.Expr != d.path[0] && d.sharesKeys(target) {
		d.offer("Add the missing [each.key].", 0, d.append(name, "[each.key]"))
	}
	d.offerNewKey(target, address.Key{}, func(key string) Change { return d.append(name, key) })
	if old := d.inBase(target); len(d.patches) == 0 && (old == nil || old.Repetition() != nil) && !d.isReadByPosition() {
		d.offerAll(target, d.replace(name, "values("+target.Address+")[*]"))
	}
}

// offerAll takes every instance, where a list is wanted or nothing reads the value.
func (d *draft) offerAll(target *config.Block, change Change) {
	at := d.chain()
	for at.parent() != nil && bare(at.parent()) == bare(at.expr()) {
		at = at.up()
	}
	isFinal := at.parent() == nil && d.block.Kind == config.Output && len(d.calls) == 0 && d.inBase(d.block) == nil
	if isFinal || at.parent() != nil && callOf(at.parent(), "join", "concat", "toset", "tolist", "element", "flatten", "sort") != nil {
		d.offer("Take it from every instance of "+target.Address+".", 0, change)
	}
}

func (d *draft) hasKey(target *config.Block, key string) bool {
	return slices.ContainsFunc(d.planned(target), func(block *plan.Block) bool { return block.Expansion().Get(address.Name(key)) != nil })
}
