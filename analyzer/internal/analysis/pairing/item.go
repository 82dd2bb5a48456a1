package pairing

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfsteady/analyzer/internal/lang/eval"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
	"tfsteady/analyzer/internal/model/refs"
)

// Item is what an instance takes, by its own position, from one collection or several.
type Item struct {
	// Source is the address of the declaration that holds the collection that
	// sets the count. It is "" for each.value, and where no one collection does.
	Source string
	Value  *value.Value
	Picks  []eval.Pick
}

// name returns the key of a map's entry or the name in a record, where the instance takes one, or nil.
// It says which item this is, whatever else the instance takes from the collection.
func (i Item) name() *value.Value {
	for _, pick := range i.Picks {
		if call, isCall := pick.From.(*hclsyntax.FunctionCallExpr); isCall && call.Name == "keys" {
			return pick.Item
		} else if name := NameOf(pick.Item); name != pick.Item && i.Source != "" {
			return name
		}
	}
	return nil
}

// Items returns what says which thing a positional instance is for. Any one of them may.
func Items(instance *plan.Instance) []Item {
	if instance.Block.Config.Repetition() == nil {
		return nil
	}
	var picks []eval.Pick
	for _, part := range instance.Block.Parts() {
		if isArgument := !strings.HasPrefix(part.Name, "#"); isArgument && (part.UsesCount || part.UsesEach) {
			picks = append(picks, instance.Part(part.Name).Picks...)
		}
	}
	if each := instance.Each(); each != nil && each.Marks&value.Position == 0 {
		return []Item{{Value: each, Picks: picks}}
	}
	if len(picks) == 0 {
		return nil
	}
	counted := instance.Block.Closure(instance.Block.Config.Repetition().Expr)
	var items []Item
	for _, pick := range picks {
		source := sharedSource(instance.Block.Closure(pick.From), counted)
		if source == "" {
			continue
		}
		at := slices.IndexFunc(items, func(item Item) bool { return item.Source == source })
		if at < 0 {
			at, items = len(items), append(items, Item{Source: source})
		}
		items[at].Picks = append(items[at].Picks, pick)
	}
	if len(items) == 0 {
		items = []Item{{Picks: picks}}
	}
	for i := range items {
		items[i].Value = combined(items[i].Picks)
	}
	return items
}

// readsCountedList reports whether a block's arguments name a collection that
// its count does, and so may take an item from it in a way that leaves no pick.
func readsCountedList(block *plan.Block) bool {
	counted := block.Closure(block.Config.Repetition().Expr)
	return slices.ContainsFunc(block.Parts(), func(part plan.Part) bool {
		return part.Name != plan.KeysPart && slices.ContainsFunc(part.Refs, func(ref refs.Ref) bool {
			return slices.Contains(counted, ref.Target) && len(block.Module.Block(ref.Target).Value().Items) > 0
		})
	})
}

func sharedSource(picked, counted []*config.Block) string {
	for _, declared := range picked {
		if slices.Contains(counted, declared) {
			return declared.Address
		}
	}
	return ""
}

// combined returns the one value picked, or a tuple of the different ones.
func combined(picks []eval.Pick) *value.Value {
	values := make([]*value.Value, len(picks))
	for i, pick := range picks {
		values[i] = pick.Item
	}
	values = value.Distinct(slices.Compact(values))
	if len(values) == 1 {
		return values[0]
	}
	return value.TupleOf(values)
}

// NameOf returns what names an item, so that it is known again after an edit.
func NameOf(item *value.Value) *value.Value {
	for _, attribute := range []string{"name", "key", "id", "username", "email", "domain", "hostname"} {
		if name := item.Get(attribute); name != nil && name.Kind == value.String {
			return name.Marked(item.Marks)
		}
	}
	return item
}
