package pairing

import (
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/plan"
)

// findMisplaced finds the objects that a moved block takes to the wrong place:
// head has the same thing at another address.
func (s *search) findMisplaced() {
	places := map[*plan.Object]*plan.Instance{}
	homes, named := map[value.Digest][]*plan.Instance{}, map[value.Digest][]*plan.Instance{}
	indexed := map[*plan.Block]bool{}
	for _, object := range s.Moved {
		here, _ := s.Head.Top.Instance(object.At)
		if here == nil || object.Instance == nil || len(object.Moves) == 0 || s.settled[object] || !s.IsChanged(object) {
			continue
		}
		if places[object] = here; !indexed[here.Block] {
			indexed[here.Block] = true
			for _, instance := range here.Block.Expansion().Instances {
				homes[s.content(instance)] = append(homes[s.content(instance)], instance)
				if name, isNamed := s.nameDigest(s.asApplied(instance)); isNamed {
					named[name] = append(named[name], instance)
				}
			}
		}
	}
	for _, object := range s.Moved {
		here := places[object]
		if here == nil {
			continue
		}
		found := homes[s.content(object.Instance)]
		if name, _ := s.nameDigest(object.Instance); len(found) == 0 && len(named[name]) == 1 && named[name][0].Block == here.Block && s.hasOtherName(object.Instance, here) {
			found = named[name] // the change edits its other arguments too
		}
		if len(found) == 0 {
			s.findOusted(object, here)
		}
		if len(found) != 1 || found[0] == here {
			continue
		}
		// One that is moved and edited, while a new one takes its old values, is where it was meant to be.
		isCrossed := found[0].Prior() != nil && len(found[0].Prior().Moves) > 0
		if isCrossed || !object.Moves[len(object.Moves)-1].IsWhole() && s.isNamedBy(object.Instance, found[0]) {
			rename := s.renameOf(movedBlock(object, here))
			rename.Misplaced = append(rename.Misplaced, Pair{From: object.At, To: found[0], Objects: []*plan.Object{object}})
			rename.Unpaired = append(rename.Unpaired, object)
		}
	}
}

// findOusted is for an object that a moved block takes to an instance which is for another one of its block.
func (s *search) findOusted(object *plan.Object, here *plan.Instance) {
	owners, _ := s.orphansLike(here)
	if len(owners) != 1 || s.settled[owners[0]] || owners[0].Instance == nil || owners[0].Instance.Block != object.Instance.Block ||
		object.Moves[len(object.Moves)-1].IsWhole() {
		return
	}
	rename := s.renameOf(movedBlock(object, here))
	rename.Ousted = append(rename.Ousted, Pair{From: owners[0].At, To: here, Objects: owners})
	rename.Unpaired = append(rename.Unpaired, owners[0])
}

// isNamedBy reports whether an instance's key, or for one that had none of its own its item, is that of old.
func (s *search) isNamedBy(old, instance *plan.Instance) bool {
	return old.Key == instance.Key || old.IsPositional() && s.hasSameItem(&orphan{old: old}, instance)
}

// movedBlock returns the resource, or the module call above it, that the object's last move names.
func movedBlock(object *plan.Object, here *plan.Instance) *plan.Block {
	move := object.Moves[len(object.Moves)-1]
	for up := len(object.At) - len(move.Module) - len(move.To); up > 0; up-- {
		here = here.Block.Module.Call
	}
	return here.Block
}
