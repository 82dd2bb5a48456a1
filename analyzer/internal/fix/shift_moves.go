package fix

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"tfsteady/analyzer/internal/analysis/pairing"
	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
)

// existing is what one use has of a block, by the address of its module instance and then by key.
type existing map[string]map[address.Key][]*plan.Object

func (u use) existing(block *config.Block) existing {
	all, depth := existing{}, len(u.calls)
	for _, object := range u.scenario.Head.Prior.Objects {
		if len(object.At) > depth && object.At[depth].Name == block.Address && object.At.Within(u.calls) {
			module, key := object.At[:depth].String(), object.At[depth].Key
			if all[module] == nil {
				all[module] = map[address.Key][]*plan.Object{}
			}
			all[module][key] = append(all[module][key], object)
		}
	}
	return all
}

func (r *rekey) withMoves(rewrite Patch) ([]Patch, error) {
	relocations, err := r.renamed()
	if err != nil {
		return nil, err
	}
	for _, u := range r.uses {
		for _, k := range r.members {
			if k.block.Kind == config.Data || k.block.Kind == config.Ephemeral || u.scenario.Head.Prior == nil {
				continue
			}
			objects := u.existing(k.block)
			for _, block := range u.find(u.scenario.Head, k.block) {
				found, dropped, err := r.relocations(u, k, block, objects[block.Module.Path().String()])
				if err != nil {
					return nil, err
				}
				relocations, rewrite.Dropped = append(relocations, found...), append(rewrite.Dropped, dropped...)
			}
		}
	}
	if needsTooManyMoves(relocations) {
		return nil, errTooManyMoves
	}
	ways, err := placements(relocations, r.users)
	if err != nil {
		return nil, err
	}
	var patches []Patch
	for _, moves := range ways {
		if countMoves(moves) > mostMoves {
			return nil, errTooManyMoves
		}
		patch := rewrite
		if patch.Changes, patch.Summary = slices.Concat(rewrite.Changes, moves), rewrite.Summary+"."; len(moves) > 0 {
			patch.Effects, patch.Summary = patch.Effects|Moves, rewrite.Summary+", and move each existing instance to its key."
		}
		patches = append(patches, patch)
	}
	return patches, nil
}

var errTooManyMoves = Refusal("No fix is offered, as it would take more than " + strconv.Itoa(mostMoves) + " moved blocks.")

// needsTooManyMoves spares the drafting where it is plain already: wherever the blocks stand, each old key takes one.
func needsTooManyMoves(relocations []relocation) bool {
	keys := map[address.Key]bool{}
	for _, r := range relocations {
		if r.to != nil && r.from.Last().Key != r.to.Last().Key {
			keys[r.from.Last().Key] = true
		}
	}
	return len(keys) > mostMoves
}

// alongside returns the shifts of a block and of the others that walk the same items beside it.
func (r *rekey) alongside(k *keying, block *plan.Block, shifts []*pairing.Shift) []*pairing.Shift {
	return slices.DeleteFunc(slices.Clone(shifts), func(shift *pairing.Shift) bool {
		if shift.Block.Module != block.Module {
			return true
		}
		other := r.of(r.ByAddress[shift.Block.Config.Address])
		return other == nil || other.collection != k.collection
	})
}

// renamed leads the objects of a renamed member straight to their new keys.
func (r *rekey) renamed() ([]relocation, error) {
	var relocations []relocation
	for _, e := range r.renames {
		for _, rename := range e.Renames {
			keys := r.of(r.ByAddress[rename.Block.Config.Address]).keysIn(rename.Block)
			if len(rename.Unpaired) > 0 || keys == nil {
				return nil, Refusal("")
			}
			for _, pair := range rename.Pairs {
				to := pair.To.Path().WithKey(address.Name(keys[pair.To.Key]))
				relocations = append(relocations, relocation{in: e.In, from: pair.From, to: to})
			}
		}
	}
	return relocations, nil
}

// relocations says where each object of a block goes, and names those whose item is gone.
func (r *rekey) relocations(u use, k *keying, block *plan.Block, existing map[address.Key][]*plan.Object) (relocations []relocation, dropped []string, err error) {
	path, prior := block.Path(), u.scenario.Head.Prior
	last := len(path) - 1
	keys := k.keysIn(block)
	if prior.MayHold(path) || block.Module.IsSample() && u.scenario.Base != nil || len(existing) > 0 && (keys == nil || !block.Expansion().Decided()) {
		return nil, nil, Refusal("No fix is offered, as the repository does not say which instances of " + path.Static() + " exist.")
	}
	shifts := u.root.Change(u.scenario).Shifts()
	own := slices.DeleteFunc(slices.Clone(shifts), func(shift *pairing.Shift) bool { return shift.Block != block })
	targets := newTargets(existing, keys)
	targets.take(followed(own, keys))
	if targets.take(keysInBase(k, block, existing)); !targets.areSettled() {
		// A real state shows no items, so a block that reads only ids goes where those beside it go.
		targets.take(followed(r.alongside(k, block, shifts), keys))
		targets.take(keys) // a new item may take the place of an old one
	}
	for _, key := range slices.SortedFunc(maps.Keys(existing), address.CompareKeys) {
		r, first := relocation{in: u.root, from: path.WithKey(key)}, existing[key][0]
		if len(first.Moves) == 0 {
			r.from = path.WithKey(first.Was[last].Key) // a moved block turns off the move that Terraform would imply
		}
		if target, stays := targets.byOldKey[key]; stays {
			r.to = path.WithKey(address.Name(target))
		}
		for _, object := range existing[key] {
			if r.to == nil {
				dropped = append(dropped, ObjectName(u.scenario, object))
			}
		}
		relocations = append(relocations, r)
	}
	return relocations, dropped, nil
}

// targets has the new key for each old one. No two get the same.
type targets struct {
	existing map[address.Key][]*plan.Object
	byOldKey map[address.Key]string
	free     map[string]bool
}

func newTargets(existing map[address.Key][]*plan.Object, keys map[address.Key]string) targets {
	t := targets{existing, map[address.Key]string{}, map[string]bool{}}
	for _, key := range keys {
		t.free[key] = true
	}
	return t
}

// take gives each old key that has no target the one that it wants, if that is free.
func (t targets) take(wanted map[address.Key]string) {
	for _, old := range slices.SortedFunc(maps.Keys(wanted), address.CompareKeys) {
		if _, isDone := t.byOldKey[old]; !isDone && t.existing[old] != nil && t.free[wanted[old]] {
			t.byOldKey[old] = wanted[old]
			delete(t.free, wanted[old])
		}
	}
}

func (t targets) areSettled() bool { return len(t.free) == 0 || len(t.byOldKey) == len(t.existing) }

// followed returns the keys of the items that shifts have followed to their new place.
func followed(shifts []*pairing.Shift, keys map[address.Key]string) map[address.Key]string {
	found := map[address.Key]string{}
	for _, shift := range shifts {
		for _, slot := range shift.Slots {
			if slot.Next != nil {
				found[slot.Key] = keys[slot.Next.Key]
			}
		}
	}
	return found
}

// keysInBase returns the keys that base's items would have had, where base counts them in the same way.
func keysInBase(k *keying, block *plan.Block, existing map[address.Key][]*plan.Object) map[address.Key]string {
	for _, key := range slices.SortedFunc(maps.Keys(existing), address.CompareKeys) {
		object := existing[key][0]
		old := object.Instance
		for up := len(object.At) - len(block.Path()); up > 0 && old != nil; up-- {
			old = old.Block.Module.Call
		}
		if old == nil || old.Key != key || old.Block.Config.Repetition() == nil {
			return nil
		}
		before, now := source{old.Block.Module.Node.Module}, source{block.Module.Node.Module}
		if before.spelling(old.Block.Config.Repetition().Expr) == now.spelling(block.Config.Repetition().Expr) {
			return k.keysIn(old.Block)
		}
	}
	return nil
}

func countMoves(changes []Change) (n int) {
	for _, written := range changes {
		n += strings.Count(written.Text, "moved {")
	}
	return n
}
