package fix

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/analysis/rootplan"
	"tfsteady/analyzer/internal/lang/syntax"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
	"tfsteady/analyzer/internal/model/refs"
)

func (d *draft) missingIndex() {
	if splat, ok := d.expr().(*hclsyntax.SplatExpr); ok {
		d.offer("Take the instances with values().", 0, d.wrap(splat.Source, "values(", ")")...)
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
	if g := d.gateOf(d.resolved(count)); g != nil {
		count = g.size
	}
	length := callOf(d.resolved(count), "length")
	return length != nil && d.countedBlock(length.Args[0]) == target
}

func (d *draft) missingKey(ref refs.Ref) {
	target, name := ref.Target, nameRange(ref)
	if step, ok := ref.Rest[0].(hcl.TraverseAttr); ok && d.hasKey(target, step.Name) {
		d.offer("Write the key in brackets.", 0, d.replace(step.SrcRange, "["+quoted(step.Name)+"]"))
		return
	}
	if each := d.block.ForEach; each != nil && each.Expr != d.path[0] && d.sharesKeys(target) {
		d.offer("Add the missing [each.key].", 0, d.append(name, "[each.key]"))
	}
	d.offerHeir(target, address.Key{}, func(key string) Change { return d.append(name, key) })
	if old := d.inBase(target); len(d.patches) == 0 && (old == nil || old.Repetition() != nil) {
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

// walked returns the spelling of the collection whose keys an expression takes, all or some, through locals and blocks.
func (s source) walked(e expr) string {
	for range 4 * mostAliases {
		e = s.resolved(e)
		loop, isLoop := e.(*hclsyntax.ForExpr)
		if block := s.declared(e); block != nil && block.ForEach != nil {
			e = block.ForEach.Expr
		} else if call := callOf(e, "toset", "tolist", "tomap", "keys", "sort", "distinct"); call != nil {
			e = call.Args[0]
		} else if g := s.gateOf(e); g != nil {
			e = g.size
		} else if isLoop {
			e = loop.CollExpr
		} else {
			break
		}
	}
	return s.spelling(e)
}

// sharesKeys reports whether the for_each of the site's block and a target's are made from one collection.
func (d *draft) sharesKeys(target *config.Block) bool {
	return d.walked(d.block.ForEach.Expr) == d.walked(target.ForEach.Expr)
}

// isLeftOut reports whether a key comes from the collection that a target is made from, so that only the target's own filter can drop it.
func (d *draft) isLeftOut(target *config.Block, key expr) bool {
	name := d.spelling(key)
	for _, outer := range slices.Backward(d.path) {
		if loop, ok := outer.(*hclsyntax.ForExpr); ok && (name == loop.KeyVar || name == loop.ValVar) {
			return d.walked(loop.CollExpr) == d.walked(target.ForEach.Expr)
		}
	}
	return (name == "each.key" || name == "each.value") && d.block.ForEach != nil && d.sharesKeys(target)
}

// offerHeir names the instance that takes over the object which had a key in base.
func (d *draft) offerHeir(target *config.Block, old address.Key, write func(key string) Change) {
	heirs := d.heirs(target, old)
	if sole := d.soleKey(target); len(heirs) == 0 && sole != "" && old.Kind != address.StringKey && old.Int == 0 {
		heirs = []address.Key{address.Name(sole)}
	}
	if len(heirs) != 1 || heirs[0].Kind != address.StringKey {
		return
	}
	n := need{target: target, isSwitchedOff: d.soleKey(target) != "", prepare: []Change{write(heirs[0].String())}, test: containsKey(target.Address, quoted(heirs[0].Text))}
	d.offer("Name the instance by its key, "+heirs[0].String()+".", 0, n.prepare...)
	if d.mayNameWhole(target) {
		d.offerPresence(n)
	}
}

// soleKey returns the one key that the code lets a block have, or "".
func (d *draft) soleKey(target *config.Block) string {
	entries := d.resolved(target.ForEach.Expr)
	if call := callOf(entries, "toset"); call != nil {
		entries = call.Args[0]
	}
	if g := d.gateOf(entries); g != nil {
		entries = g.size
	}
	if object, ok := bare(entries).(*hclsyntax.ObjectConsExpr); ok && len(object.Items) == 1 {
		entries = &hclsyntax.TupleConsExpr{Exprs: []expr{object.Items[0].KeyExpr}}
	}
	keys, diagnostics := syntax.Evaluate(entries, &hcl.EvalContext{})
	if call := callOf(entries, "toset"); call != nil {
		keys, diagnostics = syntax.Evaluate(call.Args[0], &hcl.EvalContext{})
	}
	if diagnostics.HasErrors() || !keys.IsWhollyKnown() {
		return ""
	}
	if list := value.Constant(keys); list.Kind.IsSequence() && len(list.Items) == 1 {
		return list.Items[0].Text
	}
	return ""
}

func (d *draft) heirs(target *config.Block, old address.Key) []address.Key {
	var heirs []address.Key
	was := d.calls.Child(target.Address, old)
	note := func(from, to address.Address) {
		if last := len(was) - 1; from.Within(was) && to.Within(was) && from[last].Key == old && to[last].Key != old && !slices.Contains(heirs, to[last].Key) {
			heirs = append(heirs, to[last].Key)
		}
	}
	for _, scenario := range d.root.Scenarios() {
		compared := d.root.Change(scenario)
		if compared == nil {
			continue
		}
		for _, object := range compared.Moved {
			note(object.Was, object.At)
		}
		for _, rename := range compared.Renames() {
			for _, pair := range rename.Pairs {
				note(pair.Objects[0].Was, pair.To.Path())
			}
		}
	}
	return heirs
}

func containsKey(collection, key string) string {
	return "contains(keys(" + collection + "), " + key + ")"
}

func (d *draft) keyMismatch() {
	ref, key := d.keyed()
	switch index, isComputed := d.expr().(*hclsyntax.IndexExpr); {
	case ref.Target != nil && ref.Target.Kind <= config.Call && ref.Target.Repetition() == nil:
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
	if e.Fault.Key == nil {
		return
	}
	old := address.Name(e.Fault.Key.AsText())
	if e.Fault.Key.Kind == value.Number {
		old = address.Index(int(e.Fault.Key.Int))
	}
	if index, isComputed := d.expr().(*hclsyntax.IndexExpr); !isComputed || isNamed(index.Key, "count", "index") && d.isToggle(d.block) {
		d.offerHeir(target, old, func(heir string) Change { return d.replace(key, heir) })
	}
	// A key that no plan has ever had is a mistake, which null would hide.
	wasThere := slices.ContainsFunc(d.root.Scenarios(), func(s *rootplan.Scenario) bool {
		return s.Base != nil && slices.ContainsFunc(s.Base.Top.Find(e.Source().Path()), func(b *plan.Block) bool { return b.Expansion().Get(old) != nil })
	})
	mayBeThere := d.result.Level != finding.Failure || wasThere || d.hasKey(target, old.Text) || len(e.Source().Expansion().Instances) == 0
	if _, text := d.failedIndex(); text != "" && old.Kind == address.StringKey && mayBeThere && len(d.heirs(target, old)) == 0 {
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
