package rules

import (
	"strings"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/analysis/pairing"
	"tfsteady/analyzer/internal/model/address"
	"tfsteady/internal/english"
)

// This file has the part of address-change that only a module's caller gets: addresses that the module no longer has.

func (p *Pass) successions() []*Result {
	if !p.IsCaller {
		return nil
	}
	var results gathered
	for _, scenario := range p.Scenarios() {
		if compared := p.Change(scenario); compared != nil {
			for _, succession := range compared.Successions(pairing.Upgrade{ModuleAbove: p.UpgradedAbove, HasOpenInputs: p.HasOpenInputs, HoldsData: p.holdsData}) {
				results.add(p.successionResult(succession), scenario)
			}
		}
	}
	return results
}

func (p *Pass) successionResult(succession *pairing.Succession) *Result {
	block, n := succession.Block, len(succession.Objects)
	var gone, reasons []string
	for _, object := range succession.Objects {
		at := object.At[:pairing.FirstWithoutPlace(p.Head.Node, object.At)]
		before, _ := address.Declared(p.Base.Node, at)
		switch now, _ := address.Declared(p.Head.Node, at); {
		case now == nil:
			gone = Union(gone, []string{at.Last().Name})
		case before == nil || len(object.Moves) > 0:
			reasons = []string{at.Last().Name + " has other keys"}
		default:
			reasons = []string{at.Last().Name + " goes from " + keying(before) + " to " + keying(now)}
		}
	}
	guess := ""
	if len(gone) > keysShown {
		gone = append(gone[:keysShown], english.Count(len(gone)-keysShown, "other block"))
	}
	if len(gone) > 0 {
		reasons = append(reasons, "the module no longer has "+english.List(gone))
		guess = " " + block.Path().Static() + " may be meant to take " + english.ByNumber(n, "its place.", "their place.")
	}
	if succession.Forcing != "" {
		guess += " A moved block alone would not help, as the change to " + succession.Forcing + " forces a replacement."
	}
	result := p.blockResult(finding.Warning, block, "Terraform will destroy "+andOthers(succession.Objects[0].Was.String(), n)+
		" whatever the call passes: "+strings.Join(reasons, ", ")+", and no moved block leads "+english.ByNumber(n, "it", "them")+" to a new address."+guess)
	result.Instances, result.HasNoFix = addresses(succession.Objects), true
	return result
}
