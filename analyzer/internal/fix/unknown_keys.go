package fix

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/lang/syntax"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
)

const staticSummary = "Key the instances by what the code says, and keep what comes after apply in each.value."

func (d *draft) unknownKeys() {
	d.needlessTries(d.result.Error.Fault.Subject)
	if d.block.ForEach == nil || !d.isRepetition() || !d.mayTakeOtherKeys() {
		return
	}
	switch whole := bare(d.expr()).(type) {
	case *hclsyntax.FunctionCallExpr:
		if callOf(whole, "toset") != nil {
			d.staticKeys(bare(whole.Args[0]))
		}
	case *hclsyntax.ForExpr:
		d.staticLoopKeys(whole)
	}
}

// mayTakeOtherKeys reports whether no instance can exist under keys that we
// cannot tell, and nothing reads the block by them or in their order.
func (d *draft) mayTakeOtherKeys() bool {
	// Keys that fail a first plan do work once their source is applied, so a root with a backend may well have them.
	if !d.root.Applied && (d.result.Level != finding.Failure || d.root.Head.Backend) {
		return false
	}
	// A library's callers have instances under the old keys, also where they pass values that are known.
	if d.root.servesOthers() && (d.inBase(d.block) != nil || d.root.Base == nil && !d.forAnyInput(d.expr()).MayWait()) {
		return false
	}
	mayExist := func(block *plan.Block) bool {
		prior := block.Module.Plan.Prior
		return prior != nil && prior.MayHold(block.Path())
	}
	isBlind := func(use site) bool { return use.parent() != nil && callOf(use.parent(), "length") != nil }
	isUnplanned := d.result.Level == finding.Failure
	return !slices.ContainsFunc(d.planned(d.block), mayExist) && !slices.ContainsFunc(d.usesOf(d.block), func(use site) bool {
		return !isBlind(use) && (!isUnplanned || !readsValuesOnly(use))
	})
}

func readsValuesOnly(use site) bool {
	loop, isLoop := use.parent().(*hclsyntax.ForExpr)
	return isLoop && loop.CollExpr == use.expr() && loop.KeyVar == "" || use.parent() != nil && callOf(use.parent(), "values") != nil
}

// staticKeys turns a for_each over the items of a list into one over a map of them.
func (d *draft) staticKeys(list expr) {
	effects := Resizes
	if d.followsCount(list) {
		effects |= KeepsPosition // the instances that it follows have nothing else
	}
	offer := func(entries string) {
		if entries != "" {
			d.offer(staticSummary, effects, append(d.renameEach(d.block, "key", "each.value"), d.replace(bare(d.expr()).Range(), entries))...)
		}
	}
	switch inner := d.resolved(list).(type) {
	case *hclsyntax.TupleConsExpr:
		offer(d.namedItems(inner))
	case *hclsyntax.ForExpr:
		if inner.KeyExpr == nil && d.isOwnToItem(inner, inner.ValExpr) {
			offer(d.keyedLoop(inner))
		}
	case *hclsyntax.SplatExpr:
		if call := callOf(inner.Source, "values"); call != nil && ownAttribute.MatchString(d.text(inner)) {
			entries := d.text(call.Args[0])
			key, item := unusedName("key", d.text(inner)), itemName(entries, d.text(inner))
			offer("{ for " + key + ", " + item + " in " + entries + " : " + key + " => " + item + d.between(inner.MarkerRange, inner.Range()) + " }")
		}
	case *hclsyntax.FunctionCallExpr:
		if callOf(inner, "values") != nil && d.holdsOwnValues(inner.Args[0]) {
			offer(d.text(inner.Args[0]))
		}
	}
	if effects&KeepsPosition != 0 && d.holdsOwnValues(list) {
		index, item := unusedName("index", d.text(list)), itemName(d.text(list))
		offer("{ for " + index + ", " + item + " in " + d.text(list) + " : " + index + " => " + item + " }")
	}
}

// ownAttribute is one that no two objects share. A set drops items that are equal, and a map would not.
var ownAttribute = regexp.MustCompile(`\.(id|arn|self_link|name|email|hex|result|output)\W*$`)

// isOwnToItem reports whether a part of a loop differs for any two of its items.
func (d *draft) isOwnToItem(loop *hclsyntax.ForExpr, part expr) bool {
	if subjectOf(bare(part)) != nil && !ownAttribute.MatchString(d.text(part)) {
		return false
	}
	return slices.ContainsFunc(d.sitesOf(part), func(at site) bool {
		if _, isReference := at.expr().(*hclsyntax.ScopeTraversalExpr); !isReference || !at.isSureWithin(part) {
			return false
		}
		switch text := d.text(at.expr()); text {
		case loop.KeyVar:
			return true
		case loop.ValVar:
			return d.result.Block.Evaluate(loop.CollExpr).IsKnown() && at.chain().expr() == at.expr() || d.holdsOwnValues(loop.CollExpr) && at.expr() == bare(part)
		default:
			return strings.HasPrefix(text, loop.ValVar+".") && strings.Count(text, ".") == 1 && ownAttribute.MatchString(text)
		}
	})
}

// holdsOwnValues reports whether each item of a collection is an instance, or an attribute that only one has.
func (d *draft) holdsOwnValues(collection expr) bool {
	seen := map[any]bool{}
	for _, item := range d.result.Block.Evaluate(collection).Items {
		var owner any = item.Fields
		for ; item != nil && item.Kind == value.Unknown && owner == nil; item = item.Unknown.Cause {
			if item.Unknown.Source != nil && ownAttribute.MatchString("."+item.Unknown.Op) {
				owner = item.Unknown.Source
			}
		}
		if owner == nil || seen[owner] {
			return false
		}
		seen[owner] = true
	}
	return true
}

// followsCount reports whether a list has an item for each instance of a block with count, in any module.
func (d *draft) followsCount(list expr) bool {
	if loop, ok := d.resolved(list).(*hclsyntax.ForExpr); ok {
		list = loop.CollExpr
	}
	items := d.result.Block.Evaluate(list)
	if items.Origin == nil || items.Origin.Owner.(*plan.Block).Config.Count == nil {
		return false
	}
	return len(items.Items) == len(items.Origin.Owner.(*plan.Block).Expansion().Instances)
}

// namedItems keys each item of a list by the block that it comes from, or returns "".
func (d *draft) namedItems(list *hclsyntax.TupleConsExpr) string {
	var names, entries []string
	// Two inputs may be equal, and are then one item of the set.
	if given := slices.DeleteFunc(slices.Clone(list.Exprs), func(item expr) bool { return d.forAnyInput(item).MayWait() }); len(given) > 1 &&
		slices.ContainsFunc(given, func(item expr) bool { return !d.forAnyInput(item).IsKnown() }) {
		return ""
	}
	for _, item := range list.Exprs {
		name := d.nameOfItem(item)
		if name == "" || slices.Contains(names, name) {
			return ""
		}
		if names = append(names, name); !hclsyntax.ValidIdentifier(name) || slices.Contains(reserved, name) {
			name = syntax.Quote(name)
		}
		entries = append(entries, name+" = "+d.text(item))
	}
	return "{ " + strings.Join(entries, ", ") + " }"
}

func (d *draft) nameOfItem(item expr) string {
	traversals := hclsyntax.Variables(item)
	if template, ok := item.(*hclsyntax.TemplateExpr); ok && template.IsStringLiteral() {
		return d.result.Block.Evaluate(item).Text
	} else if len(traversals) != 1 {
		return ""
	}
	ref := d.refOf(&hclsyntax.ScopeTraversalExpr{Traversal: traversals[0]})
	if ref.Target == nil || ref.Target.Kind.IsStored() && !ownAttribute.MatchString(d.Text(traversals[0].SourceRange())) {
		return ""
	}
	name := ref.Target.Name
	if len(ref.Rest) > 0 {
		if index, ok := ref.Rest[0].(hcl.TraverseIndex); ok {
			name += "_" + value.Constant(index.Key).AsText()
		}
	}
	if ref.Target.Kind == config.Call && ref.Output() != "" {
		name += "_" + ref.Output()
	}
	return name
}

// keyedLoop returns a for expression as a map whose keys are those of what it walks, or its items' names.
func (d *draft) keyedLoop(loop *hclsyntax.ForExpr) string {
	names, key := loop.ValVar, loop.KeyVar
	collection := d.result.Block.Evaluate(loop.CollExpr)
	if name, found := d.namingOf(d.result.Block, loop.CollExpr, []*value.Value{collection}); collection.Kind.IsSequence() && found {
		key = name.of(loop.ValVar)
	} else if key == "" {
		key = unusedName("key", d.text(loop))
		names = key + ", " + names
	}
	if loop.KeyVar != "" {
		names = loop.KeyVar + ", " + names
	}
	return d.loopText(loop, names, key, d.text(loop.ValExpr))
}

func (s source) loopText(loop *hclsyntax.ForExpr, names, key, item string) string {
	filter := ""
	if loop.CondExpr != nil {
		filter = " if " + s.text(loop.CondExpr)
	}
	return "{ for " + names + " in " + s.text(loop.CollExpr) + " : " + key + " => " + item + filter + " }"
}

// staticLoopKeys is for { for x in xs : x.id => x }, whose old key can be read from each.value.
func (d *draft) staticLoopKeys(loop *hclsyntax.ForExpr) {
	if loop.KeyExpr == nil || loop.Group {
		return
	}
	rest, isPart := strings.CutPrefix(d.text(loop.KeyExpr), d.text(loop.ValExpr))
	_, isReference := loop.KeyExpr.(*hclsyntax.ScopeTraversalExpr)
	isPart = isPart && (rest == "" || isReference && strings.ContainsAny(rest[:1], ".["))
	changes := d.renameEach(d.block, "key", "each.value"+rest)
	if !isPart && len(changes) > 0 {
		return
	}
	if key := d.knownPartOfKey(loop); key != "" {
		d.offer(staticSummary, Resizes, append(changes, d.replace(loop.KeyExpr.Range(), key))...)
	}
	effects := Resizes
	if d.followsCount(loop.CollExpr) {
		effects |= KeepsPosition
	}
	d.offer(staticSummary, effects, append(changes, d.replace(loop.Range(), d.keyedLoop(loop)))...)
}

// knownPartOfKey returns a key like "${a}/${b}/${c}" without the parts that come after apply, or "".
func (d *draft) knownPartOfKey(loop *hclsyntax.ForExpr) string {
	template, ok := loop.KeyExpr.(*hclsyntax.TemplateExpr)
	if !ok {
		return ""
	}
	var known []string
	separator := "-"
	for _, part := range template.Parts {
		if _, isLiteral := part.(*hclsyntax.LiteralValueExpr); isLiteral {
			if text := d.text(part); len(text) == 1 {
				separator = text
			}
			continue
		}
		each := *loop
		each.KeyExpr, each.ValExpr = nil, part
		if worst := d.result.Block.Evaluate(&each).Worst(); (worst == nil || worst.Is(value.Opaque)) && !d.isDirective(part) {
			known = append(known, d.text(part))
		}
	}
	if !d.tellApart(loop, known) {
		return ""
	} else if len(known) < 2 {
		return strings.Join(known, "")
	}
	return `"${` + strings.Join(known, "}"+separator+"${") + `}"`
}

// tellApart reports whether some parts of a key are unique for a reason: they hold the loop's own key, or all that names its item.
func (d *draft) tellApart(loop *hclsyntax.ForExpr, parts []string) bool {
	if slices.Contains(parts, loop.KeyVar) {
		return true
	}
	name, found := d.namingOf(d.result.Block, loop.CollExpr, []*value.Value{d.result.Block.Evaluate(loop.CollExpr)})
	if len(name.attributes) == 0 {
		return found && slices.Contains(parts, loop.ValVar)
	}
	return !slices.ContainsFunc(name.attributes, func(attribute string) bool { return !slices.Contains(parts, attributeOf(loop.ValVar, attribute)) })
}
