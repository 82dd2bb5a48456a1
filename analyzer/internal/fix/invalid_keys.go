package fix

import (
	"regexp"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/lang/eval"
	"tfsteady/analyzer/internal/lang/value"
)

// invalidKeys has nothing for a secret: only its owner can say that keys may be shown.
// It converts only what has the wrong form for every input, as the right form would not survive that.
func (d *draft) invalidKeys() {
	fault := d.result.Error.Fault
	keys, whole := fault.Subject, bare(d.expr())
	if fault.Kind != eval.InvalidKeys || keys == nil || keys.Marks&value.Secret != 0 || d.block.Enabled != nil || !d.isRepetition() {
		return
	}
	switch always := d.forAnyInput(whole); {
	case keys.Kind == value.Null:
		d.nullKeys(whole, keys.Type())
	case d.block.Count != nil:
		d.invalidCount(whole, keys, always)
	case always.Shape() == value.Set && slices.ContainsFunc(keys.Items, func(item *value.Value) bool { return item.Kind == value.Null }):
		item := itemName(d.text(whole))
		d.offer("Leave null out of the set.", Resizes, d.wrap(whole, "toset([for "+item+" in ", " : "+item+" if "+item+" != null])")...)
	case always.Shape() == value.String && oneWord.MatchString(keys.Text) && d.readsEachAsText():
		d.offer("Make a set of the one string.", Resizes, d.wrap(whole, "toset([", "])")...)
	case always.Shape().IsSequence():
		d.sequenceKeys(whole, keys)
	}
}

// oneWord is a string that holds no list or JSON, and that does not stand for none.
var oneWord = regexp.MustCompile(`^[\w@./:*-]+$`)

// isRepetition reports whether the site is its block's own count or for_each.
func (d *draft) isRepetition() bool {
	return d.block.Repetition() != nil && d.block.Repetition().Expr == d.expr()
}

func (d *draft) readsEachAsText() bool {
	uses := append(d.eachUses(d.block, "key"), d.eachUses(d.block, "value")...)
	return len(uses) > 0 && !slices.ContainsFunc(uses, func(use site) bool {
		return d.spelling(use.chain().expr()) != "each.key" && d.spelling(use.chain().expr()) != "each.value"
	})
}

func (d *draft) invalidCount(count expr, n, always *value.Value) {
	switch shape := always.Shape(); {
	case shape == value.Bool, always.Kind == value.String && (always.Text == "true" || always.Text == "false"):
		opening, closing := "", ""
		if _, isChoice := count.(*hclsyntax.ConditionalExpr); isChoice {
			opening, closing = "(", ")"
		}
		d.offer("Turn the condition into a number.", Resizes, d.wrap(count, opening, closing+" ? 1 : 0")...)
	case (shape.IsSequence() || shape.IsMapping()) && d.declared(count) != nil:
		d.offer("Count the items.", Resizes, d.wrap(count, "length(", ")")...)
	case n.IsWhole() && n.Int < 0 && len(hclsyntax.Variables(count)) > 0:
		d.offer("Keep the count from going below zero.", Resizes, d.wrap(count, "max(0, ", ")")...)
	}
}

// nullKeys lets null stand for no instances.
func (d *draft) nullKeys(e expr, ty cty.Type) {
	nothing := "{}"
	if d.block.Count != nil {
		nothing = "0"
	} else if ty.IsSetType() {
		nothing = "toset([])"
	}
	const summary = "Take null as no instances."
	// A conditional gives its branches one type, which fails on entries that are unlike, or converts them.
	isAlike := func(entries expr) bool {
		return d.block.Count != nil || !d.readsUntyped(entries) && (d.declared(entries) == nil || d.forAnyInput(entries).Shape() != value.Object)
	}
	if choice, ok := e.(*hclsyntax.ConditionalExpr); ok && isAlike(choice.TrueResult) && isAlike(choice.FalseResult) {
		for _, branch := range []expr{choice.TrueResult, choice.FalseResult} {
			if isNull(branch) {
				d.offer(summary, Resizes, d.replace(branch.Range(), nothing))
			}
		}
	}
	if call := callOf(e, "try", "lookup"); call != nil && isNull(call.Args[len(call.Args)-1]) {
		d.offer(summary, Resizes, d.replace(call.Args[len(call.Args)-1].Range(), nothing))
	}
	opening, closing := "", ""
	if call := callOf(e, "toset"); call != nil {
		e, nothing = call.Args[0], "[]"
	} else if ty.IsListType() && d.mayBeGivenIDs(e) {
		return
	} else if ty.IsListType() {
		opening, closing, nothing = "toset(", ")", "[]"
	}
	if _, isReference := e.(*hclsyntax.ScopeTraversalExpr); isReference && isAlike(e) {
		d.offer(summary, Resizes, d.wrap(e, opening+d.text(e)+" == null ? "+nothing+" : ", closing)...)
	}
}

// sequenceKeys keys a list, or a set of something else than strings, by what its items are.
func (d *draft) sequenceKeys(whole expr, keys *value.Value) {
	item := itemName(d.text(whole))
	kind := value.String
	if len(keys.Items) > 0 {
		kind = keys.Items[0].Shape()
	} else if element := keys.Element(); element == cty.Number {
		kind = value.Number
	} else if element.IsObjectType() {
		kind = value.Object
	}
	// Code that reads both takes each.key for the position, and a set would give it the item.
	if keys.Shape() != value.Set && len(d.eachUses(d.block, "key")) > 0 && len(d.eachUses(d.block, "value")) > 0 {
		return
	}
	switch {
	case kind == value.String && (keys.Worst() == nil || keys.Worst().Is(value.Opaque)) && !d.mayBeGivenIDs(whole):
		d.offer("Turn the list into a set.", Resizes, d.wrap(whole, "toset(", ")")...)
	case kind == value.Number && keys.IsKnown():
		d.offer("Key each number by its text.", Resizes, d.wrap(whole, "{ for "+item+" in ", " : tostring("+item+") => "+item+" }")...)
	case keys.Shape() == value.Set && d.readsUntyped(whole): // a set of strings works as it is
	case kind.IsMapping(), kind.IsSequence():
		if name, found := d.namingOf(d.result.Block, whole, []*value.Value{keys}); found && len(d.eachUses(d.block, "key")) == 0 {
			key := name.of(item)
			d.offer("Key each item by "+key+".", Resizes, d.wrap(whole, "{ for "+item+" in ", " : "+key+" => "+item+" }")...)
		}
	}
	if keys.MayWait() {
		d.staticKeys(whole)
	}
}

// mayBeGivenIDs reports whether a caller may pass ids of new objects, which cannot be keys.
func (d *draft) mayBeGivenIDs(items expr) bool {
	return d.listsIDs(items) && (len(d.calls) > 0 || d.root.servesOthers() || d.result.Error.Counterexample != nil)
}
