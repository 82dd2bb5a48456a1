package pairing

import (
	"slices"

	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/plan"
)

// pairModules pairs the module instances that head lacks with those that it
// adds. It takes those so many calls below the outermost that is gone, and
// reports whether there were any.
func (s *search) pairModules(deeper int) bool {
	var orphans []*orphan
	byAddress := map[string]*orphan{}
	for _, object := range s.orphaned {
		depth := s.firstMissing(object.At) + deeper
		if depth >= len(object.At) || s.settled[object] {
			continue
		}
		name := object.At[:depth].String()
		if byAddress[name] == nil {
			byAddress[name] = &orphan{at: object.At[:depth], old: callAbove(object, depth)}
			orphans = append(orphans, byAddress[name])
		}
		byAddress[name].objects = append(byAddress[name].objects, object)
	}
	if len(orphans) == 0 {
		return false
	}
	creations := s.newCalls()
	byContent := map[value.Digest][]*plan.Instance{}
	for _, call := range creations {
		byContent[s.content(call)] = append(byContent[s.content(call)], call)
	}
	s.match(orphans, creations, func(gone *orphan) []*plan.Instance {
		if gone.old != nil && len(byContent[s.content(gone.old)]) > 0 {
			return byContent[s.content(gone.old)]
		}
		candidates := slices.Clone(s.creations.of(creations, gone.at, (*plan.Instance).Path))
		return slices.DeleteFunc(candidates, func(call *plan.Instance) bool { return !s.isSameModule(gone, call) })
	})
	return true
}

// newCalls returns the module instances that hold nothing but new resources, of which none is paired yet.
func (s *search) newCalls() (calls []*plan.Instance) {
	seen := map[*plan.Instance]bool{}
	for _, instance := range s.Added {
		for call := instance.Block.Module.Call; call != nil && !seen[call] && !s.claimed[instance]; call = call.Block.Module.Call {
			if seen[call] = true; len(s.within[call.Address()]) == 0 {
				calls = append(calls, call)
			}
		}
	}
	return calls
}

// firstMissing returns the length of the shortest start of an address that head has no instance for.
func (s *search) firstMissing(at address.Address) int {
	for length := 1; length < len(at); length++ {
		if instance, _ := s.Head.Top.Instance(at[:length]); instance == nil {
			return length
		}
	}
	return len(at)
}

func (s *search) outermostNewCall(instance *plan.Instance) (outermost *plan.Instance) {
	for call := instance.Block.Module.Call; call != nil; call = call.Block.Module.Call {
		if len(s.within[call.Address()]) == 0 {
			outermost = call
		}
	}
	return outermost
}

// isSameModule reports whether a new module instance holds what one that goes did, though its arguments differ.
func (s *search) isSameModule(gone *orphan, call *plan.Instance) bool {
	s.Head.Context.Budget.Spend(len(gone.objects))
	// A part that takes no input is the same in every call of a module, and says nothing of which call this is.
	same, kept, specific, sameSpecific := 0, 0, 0, 0
	for _, object := range gone.objects {
		now, _ := s.Head.Top.Instance(slices.Concat(call.Path(), object.At[len(gone.at):]))
		isSame := now != nil && (s.hasSameContent(now, object) || !isSameBlock(gone, call) && isNamedByInput(now) && s.isEditedNamesake(object, now))
		isSpecific := object.Instance == nil || takesInputs(object.Instance.Block)
		if now != nil {
			kept++
		}
		if isSame {
			same++
		}
		if isSpecific {
			specific++
		}
		if isSame && isSpecific {
			sameSpecific++
		}
	}
	if isSameBlock(gone, call) && gone.at.Last().Key.Kind == call.Key.Kind {
		return same == len(gone.objects)
	}
	// Parts that the change switches off do not tell against it, so long as all the others are the same.
	return same == len(gone.objects) || 2*sameSpecific > specific || same == kept && sameSpecific > 0 && !s.hasOtherItems(gone, call)
}

// hasOtherItems reports whether a new module instance has keys, in a block of one that goes, in place of those that it had.
func (s *search) hasOtherItems(gone *orphan, call *plan.Instance) bool {
	kept, lost := map[*plan.Block]int{}, map[*plan.Block]bool{}
	for _, object := range gone.objects {
		if block, _ := s.Head.Top.At(slices.Concat(call.Path(), object.At[len(gone.at):])); block == nil {
			continue
		} else if block.Expansion().Get(object.At.Last().Key) == nil {
			lost[block] = true
		} else {
			kept[block]++
		}
	}
	for block := range lost {
		if len(block.Expansion().Instances) > kept[block] {
			return true
		}
	}
	return false
}

func takesInputs(block *plan.Block) bool {
	keysTakeInputs := block.Config.ForEach != nil && len(block.Parts()[0].Refs) > 0
	return slices.ContainsFunc(block.Parts(), func(part plan.Part) bool {
		return part.Name != plan.KeysPart && (len(part.Refs) > 0 || part.UsesEach && keysTakeInputs)
	})
}
