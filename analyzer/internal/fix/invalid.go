package fix

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/lang/eval"
	"tfsteady/analyzer/internal/lang/value"
)

// invalidKeys has nothing for a secret: only its owner can say that keys may be shown.
func (d *draft) invalidKeys() {
	fault := d.result.Error.Fault
	keys, whole := fault.Subject, bare(d.expr())
	switch {
	case fault.Kind != eval.InvalidKeys || keys == nil || keys.Marks&value.Secret != 0 || d.block.Enabled != nil:
	case keys.Kind == value.Null:
		d.nullKeys(whole, keys.Type())
	case d.block.Count != nil:
		d.invalidCount(whole, keys)
	case keys.Shape() == value.Set && slices.ContainsFunc(keys.Items, (*value.Value).MayBeNull):
		item := itemName(d.text(whole))
		d.offer("Leave null out of the set.", Resizes, d.wrap(whole, "toset([for "+item+" in ", " : "+item+" if "+item+" != null])")...)
	case keys.Kind == value.String && len(d.eachUses(d.block, "key"))+len(d.eachUses(d.block, "value")) > 0:
		d.offer("Make a set of the one string.", Resizes, d.wrap(whole, "toset([", "])")...)
	case keys.Shape().IsSequence():
		d.sequenceKeys(whole, keys)
	}
}

func (d *draft) invalidCount(count expr, n *value.Value) {
	switch {
	case n.Shape() == value.Bool, n.Kind == value.String && (n.Text == "true" || n.Text == "false"):
		opening, closing := "", ""
		if _, isChoice := count.(*hclsyntax.ConditionalExpr); isChoice {
			opening, closing = "(", ")"
		}
		d.offer("Turn the condition into a number.", Resizes, d.wrap(count, opening, closing+" ? 1 : 0")...)
	case (n.Shape().IsSequence() || n.Shape().IsMapping()) && d.declared(count) != nil:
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
	if choice, ok := e.(*hclsyntax.ConditionalExpr); ok {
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
	} else if ty.IsListType() {
		opening, closing, nothing = "toset(", ")", "[]"
	}
	if _, isReference := e.(*hclsyntax.ScopeTraversalExpr); isReference {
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
	switch {
	case kind == value.String && (keys.Worst() == nil || keys.Worst().Is(value.Opaque)):
		d.offer("Turn the list into a set.", Resizes, d.wrap(whole, "toset(", ")")...)
	case kind == value.Number && keys.IsKnown():
		d.offer("Key each number by its text.", Resizes, d.wrap(whole, "{ for "+item+" in ", " : tostring("+item+") => "+item+" }")...)
	case kind.IsMapping(), kind.IsSequence():
		if names := namesOf([]*value.Value{keys}); len(names) > 0 && len(d.eachUses(d.block, "key")) == 0 {
			key := names[0].of(item)
			d.offer("Key each item by "+key+".", Resizes, d.wrap(whole, "{ for "+item+" in ", " : "+key+" => "+item+" }")...)
		}
	}
	if keys.MayWait() {
		d.staticKeys(whole)
	}
}
