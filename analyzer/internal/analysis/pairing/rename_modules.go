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
func (p *pairing) pairModules(deeper int) bool {
	var leavers []*leaver
	byAddress := map[string]*leaver{}
	for _, orphan := range p.orphans {
		depth := p.firstMissing(orphan.At) + deeper
		if depth >= len(orphan.At) || p.settled[orphan] {
			continue
		}
		name := orphan.At[:depth].String()
		if byAddress[name] == nil {
			byAddress[name] = &leaver{at: orphan.At[:depth], old: callAbove(orphan, depth)}
			leavers = append(leavers, byAddress[name])
		}
		byAddress[name].objects = append(byAddress[name].objects, orphan)
	}
	if len(leavers) == 0 {
		return false
	}
	arrivals := p.newCalls()
	byContent := map[value.Digest][]*plan.Instance{}
	for _, call := range arrivals {
		byContent[p.content(call)] = append(byContent[p.content(call)], call)
	}
	p.match(leavers, arrivals, func(gone *leaver) []*plan.Instance {
		if gone.old != nil && len(byContent[p.content(gone.old)]) > 0 {
			return byContent[p.content(gone.old)]
		}
		candidates := slices.Clone(p.arrivals.of(arrivals, gone.at, (*plan.Instance).Path))
		return slices.DeleteFunc(candidates, func(call *plan.Instance) bool { return !p.isSameModule(gone, call) })
	})
	return true
}

// newCalls returns the module instances that hold nothing but new resources, of which none is paired yet.
func (p *pairing) newCalls() (calls []*plan.Instance) {
	seen := map[*plan.Instance]bool{}
	for _, instance := range p.Added {
		for call := instance.Block.Module.Call; call != nil && !seen[call] && !p.claimed[instance]; call = call.Block.Module.Call {
			if seen[call] = true; len(p.within[call.Address()]) == 0 {
				calls = append(calls, call)
			}
		}
	}
	return calls
}

// firstMissing returns the length of the shortest start of an address that head has no instance for.
func (p *pairing) firstMissing(at address.Address) int {
	for length := 1; length < len(at); length++ {
		if instance, _ := p.Head.Top.Instance(at[:length]); instance == nil {
			return length
		}
	}
	return len(at)
}

func (p *pairing) outermostNewCall(instance *plan.Instance) (outermost *plan.Instance) {
	for call := instance.Block.Module.Call; call != nil; call = call.Block.Module.Call {
		if len(p.within[call.Address()]) == 0 {
			outermost = call
		}
	}
	return outermost
}

// isSameModule reports whether a new module instance holds what one that goes did, though its arguments differ.
func (p *pairing) isSameModule(gone *leaver, call *plan.Instance) bool {
	p.Head.Context.Budget.Spend(len(gone.objects))
	// A part that is the same in every call of a module says nothing of which call this is.
	twins, telling, tellingTwins := 0, 0, 0
	for _, object := range gone.objects {
		twin, _ := p.Head.Top.Instance(slices.Concat(call.Path(), object.At[len(gone.at):]))
		isTwin := twin != nil && p.isTwin(twin, object)
		isTelling := object.Instance == nil || takesInputs(object.Instance.Block)
		if isTwin {
			twins++
		}
		if isTelling {
			telling++
		}
		if isTwin && isTelling {
			tellingTwins++
		}
	}
	if isSameBlock(gone, call) && gone.at.Last().Key.Kind == call.Key.Kind {
		return twins == len(gone.objects)
	}
	return twins == len(gone.objects) || 2*tellingTwins > telling
}

func takesInputs(block *plan.Block) bool {
	return slices.ContainsFunc(block.Pieces(), func(piece plan.Piece) bool { return piece.Part != plan.KeysPart && len(piece.Refs) > 0 })
}
