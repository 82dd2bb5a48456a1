package fix

import (
	"maps"
	"slices"
	"strings"

	"tfsteady/analyzer/internal/lang/syntax"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/config"
)

// offerNewKey names the instance that takes over the object which had a key in base.
func (d *draft) offerNewKey(target *config.Block, old address.Key, write func(key string) Change) {
	newKeys := d.newKeys(target, old)
	if sole := d.soleKey(target); len(newKeys) == 0 && sole != "" && old.Kind != address.StringKey && old.Int == 0 {
		newKeys = []address.Key{address.Name(sole)}
	}
	if len(newKeys) != 1 || newKeys[0].Kind != address.StringKey {
		return
	}
	isFixed := d.root.hasFixedKeys(address.NodeAt(d.root.Head.Node, d.calls), target)
	if !isFixed && d.root.servesOthers() {
		return // each caller has its own key there
	}
	n := need{target: target, isSwitchedOff: d.soleKey(target) != "", prepare: []Change{write(newKeys[0].String())}, test: containsKey(target.Address, syntax.Quote(newKeys[0].Text))}
	d.offer("Name the instance by its key, "+newKeys[0].String()+".", 0, n.prepare...)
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
	if g := d.conditionalOf(entries); g != nil {
		entries = g.size
	}
	switch keys := d.forAnyInput(entries); {
	case keys.Kind.IsMapping() && len(keys.Keys) == 1:
		return keys.Keys[0]
	case len(keys.Items) == 1 && keys.Items[0].Kind == value.String:
		return keys.Items[0].Text
	}
	return ""
}

// keepsOrder reports whether the keys that took over from a block's indexes sort as those did.
// A list in another order would change, or replace, what is made from it.
func (d *draft) keepsOrder(target *config.Block) bool {
	if target == nil {
		return true
	}
	was := d.calls.Child(target.Address, address.Key{})
	keys := map[int]string{}
	d.visitMoves(func(from, to address.Address) {
		if last := len(was) - 1; from.Within(was) && to.Within(was) && from[last].Key.Kind == address.IntKey && to[last].Key.Kind == address.StringKey {
			keys[from[last].Key.Int] = to[last].Key.Text
		}
	})
	return slices.IsSortedFunc(slices.Sorted(maps.Keys(keys)), func(a, b int) int { return strings.Compare(keys[a], keys[b]) })
}

func (d *draft) newKeys(target *config.Block, old address.Key) []address.Key {
	var newKeys []address.Key
	was := d.calls.Child(target.Address, old)
	d.visitMoves(func(from, to address.Address) {
		if last := len(was) - 1; from.Within(was) && to.Within(was) && from[last].Key == old && to[last].Key != old && !slices.Contains(newKeys, to[last].Key) {
			newKeys = append(newKeys, to[last].Key)
		}
	})
	return newKeys
}

// visitMoves visits each object that has moved since base, or that should.
func (d *draft) visitMoves(note func(from, to address.Address)) {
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
}
