package fix

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/analysis/rootplan"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
	"tfsteady/analyzer/internal/model/refs"
)

func (d *draft) keyMismatch() {
	ref, key := d.keyed()
	switch index, isComputed := d.expr().(*hclsyntax.IndexExpr); {
	case ref.Target != nil && ref.Target.Kind.HasInstances() && ref.Target.Repetition() == nil:
		// Where there were several instances, or the code asks for a second, the one that is left may be another than was meant.
		old, text := d.inBase(ref.Target), strings.Trim(d.Text(key), "[]. ")
		if n, _ := strconv.Atoi(text); n == 0 && (text == "0" || old == nil || old.Repetition() == nil || old.Enabled != nil) {
			d.offer("Drop the key, as "+ref.Target.Address+" is a single block.", 0, d.replace(key, ""))
		}
	case ref.Target == nil || ref.Target.ForEach == nil || !d.mayNameWhole(ref.Target):
	case isComputed && isNamed(bare(index.Key), "each", "key"), isComputed && isNamed(bare(index.Key), "each", "value"):
		d.followKeys(ref.Target, index)
	default:
		d.absentKey(ref.Target, key)
	}
}

// keyed returns the reference that the site gives a key to, and that key with its brackets.
func (d *draft) keyed() (refs.Ref, hcl.Range) {
	if index, ok := d.expr().(*hclsyntax.IndexExpr); ok && d.declared(index.Collection) != nil {
		return d.refOf(bare(index.Collection)), index.BracketRange
	}
	if ref := d.refOf(d.expr()); len(ref.Rest) > 0 {
		if index, ok := ref.Rest[0].(hcl.TraverseIndex); ok {
			return ref, index.SrcRange
		}
	}
	return refs.Ref{}, hcl.Range{}
}

// followKeys gives the site's block only the keys that a target has.
func (d *draft) followKeys(target *config.Block, index *hclsyntax.IndexExpr) {
	e := d.result.Error
	keys, theirs := e.Block.Expansion(), e.Source().Expansion()
	isSet := keys.Keys != nil && keys.Keys.Kind == value.Set
	isOwnKey := d.spelling(index.Key) == "each.key" || isSet
	// With no key in common the two are spelled differently, and an empty block would hide that.
	sharesOne := len(theirs.Instances) == 0 || d.result.Level != finding.Failure ||
		slices.ContainsFunc(keys.Instances, func(i *plan.Instance) bool { return theirs.Get(i.Key) != nil })
	if d.block.ForEach == nil || !isOwnKey || !sharesOne || !d.sharesKeys(target) || !d.blockNeeds(target) {
		d.absentKey(target, index.BracketRange)
		return
	}
	if !d.isFiltered(d.block) && (isSet || len(d.eachUses(d.block, "value")) == 0) {
		changes := append(d.renameEach(d.block, "value", "each.key"), d.replace(d.block.ForEach.Expr.Range(), target.Address))
		d.offer("Take the keys of "+d.block.Address+" from "+target.Address+" itself.", Resizes, changes...)
	}
	d.offer("Give "+d.block.Address+" only the keys that "+target.Address+" has.", Resizes,
		d.filter(func(key string) string { return containsKey(target.Address, key) })...)
}

// isFiltered reports whether a for_each may leave out entries of what it is made from.
func (d *draft) isFiltered(block *config.Block) bool {
	e := d.resolved(block.ForEach.Expr)
	for call := callOf(e, "toset", "keys"); call != nil; call = callOf(e, "toset", "keys") {
		e = bare(call.Args[0])
	}
	loop, isLoop := e.(*hclsyntax.ForExpr)
	_, isLiteral := e.(*hclsyntax.ObjectConsExpr)
	return d.declared(e) == nil && !isLiteral && (!isLoop || loop.CondExpr != nil)
}

// absentKey is for a key that a for_each block has only with some inputs, or had in base.
func (d *draft) absentKey(target *config.Block, key hcl.Range) {
	e := d.result.Error
	if e.Fault.Key == nil || e.Fault.Key.Kind == value.Unknown {
		return
	}
	old := address.Name(e.Fault.Key.AsText())
	if e.Fault.Key.Kind == value.Number {
		old = address.Index(int(e.Fault.Key.Int))
	}
	if index, isComputed := d.expr().(*hclsyntax.IndexExpr); !isComputed || isNamed(index.Key, "count", "index") && d.isToggle(d.block) {
		d.offerNewKey(target, old, func(newKey string) Change { return d.replace(key, newKey) })
	}
	// A key that no plan has ever had is a mistake, which null would hide.
	wasThere := slices.ContainsFunc(d.root.Scenarios(), func(s *rootplan.Scenario) bool {
		return s.Base != nil && slices.ContainsFunc(s.Base.Top.Find(e.Source().Path()), func(b *plan.Block) bool { return b.Expansion().Get(old) != nil })
	})
	mayBeThere := d.result.Level != finding.Failure || wasThere || d.hasKey(target, old.Text) || len(e.Source().Expansion().Instances) == 0
	if _, text := d.failedIndex(); text != "" && old.Kind == address.StringKey && mayBeThere && len(d.newKeys(target, old)) == 0 {
		n := need{target: target, test: containsKey(target.Address, text)}
		index, isComputed := d.expr().(*hclsyntax.IndexExpr)
		if isComputed {
			n.isSwitchedOff = d.isLeftOut(target, index.Key)
		} else {
			n.isSwitchedOff = d.root.hasFixedKeys(address.NodeAt(d.root.Head.Node, d.calls), target) && len(d.conditionsOf(target)) > 0
		}
		// A key that an input chooses asks for an entry that somebody forgot.
		if n.isSwitchedOff || !isComputed {
			d.offerPresence(n)
		}
	}
}
