package rules

import (
	"slices"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/analysis/pairing"
	"tfsteady/analyzer/internal/analysis/rootplan"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/internal/english"
)

// This file has the part of address-change that is about a block which goes from one root and comes in another.

// hasOwnState reports whether the root is applied as it stands, and we have only base to say what exists.
func (p *Pass) hasOwnState() bool {
	return !p.Head.Library && !p.Head.NeverApplied() && !p.BaseUnreadable && len(p.States) == 0
}

// Departing returns what the root loses, for [Pass.RunAcross] on the others.
func (p *Pass) Departing() (departures []pairing.Departure) {
	for _, scenario := range p.Scenarios() {
		if scenario.Base != nil && p.hasOwnState() {
			departures = append(departures, p.Change(scenario).Departures(p.Head.Dir)...)
		}
	}
	return departures
}

func (p *Pass) arrivals(departures *pairing.Departures, withinRoot []*Result) []*Result {
	if departures.IsEmpty() || !p.hasOwnState() {
		return nil
	}
	var base *config.Node
	if p.Base != nil {
		base = p.Base.Node
	}
	isReported := map[*config.Block]bool{}
	for _, result := range withinRoot {
		isReported[result.Block.Config] = true
	}
	var results gathered
	for _, scenario := range p.Scenarios() {
		arrivals := departures.Arrivals(p.Head.Dir, scenario.Head.Apply(scenario.Head.Inputs), base)
		arrivals = slices.DeleteFunc(arrivals, func(a pairing.Arrival) bool {
			for call := a.To; call != nil; call = call.Block.Module.Call {
				if isReported[call.Block.Config] {
					return true
				}
			}
			return a.IsForgotten && a.IsImported
		})
		for len(arrivals) > 0 {
			n := 1
			for n < len(arrivals) && arrivals[n].Block == arrivals[0].Block {
				n++
			}
			results.add(p.arrivalResult(arrivals[:n]), scenario)
			arrivals = arrivals[n:]
		}
	}
	return results
}

func (p *Pass) arrivalResult(arrivals []pairing.Arrival) *Result {
	first, n := arrivals[0], len(arrivals)
	from, to := rootplan.RootName(first.Root), rootplan.RootName(p.Head.Dir)
	what, them := andOthers(first.At.String(), n), english.ByNumber(n, "it", "them")
	if first.IsUndecided {
		what, them = "any instances of "+first.Departure.Block.Static(), "them"
	}
	forget := "add a removed block with from = " + first.Departure.Block.Static() + " and lifecycle { destroy = false } to " + from
	adopt := "an import block for each instance, with its id, to " + to
	message, remedy := "Terraform will destroy "+what+" in "+from+" and create "+them+" again in "+to+", because each root has its own state.", forget+", and "+adopt+"."
	switch {
	case first.IsForgotten:
		message, remedy = "Terraform will try to create "+what+" a second time in "+to+", because "+from+" lets go of "+them+" and nothing imports "+them+" here.", "add "+adopt+"."
	case first.IsImported:
		message, remedy = "Terraform will destroy "+what+" in "+from+", although "+to+" imports "+them+", because no removed block takes "+them+" out of the old state.", forget+"."
	}
	result := p.blockResult(finding.Warning, first.Block, message)
	result.HasNoFix, result.Remedy = true, "A moved block cannot cross roots. Instead "+remedy+" If the state has been moved by hand, accept this with a tfsteady:ignore comment."
	if engine := p.Head.Engine; !engine.AtLeast(1, 7) {
		result.Remedy = "Move the state by hand before either root is applied: terraform state rm in " + from + ", and terraform import in " + to + ". " + engine.String() + " has no removed blocks."
	}
	for _, arrival := range arrivals {
		if !arrival.IsUndecided && !arrival.IsForgotten {
			result.Instances = append(result.Instances, arrival.At.String())
		}
	}
	return result
}
