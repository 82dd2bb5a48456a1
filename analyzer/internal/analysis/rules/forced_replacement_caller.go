package rules

import (
	"slices"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/analysis/rootplan"
	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/plan"
	"tfsteady/internal/english"
)

// destroyedData is the part of forced-replacement that only a module's caller gets. Whoever removes
// a database from their own root means to. A module's author cannot see whose data it holds.
func (p *Pass) destroyedData(isTold func(*plan.Object, *rootplan.Scenario) bool) []*Result {
	if !p.IsCaller || p.Head.NeverApplied() || len(p.rejectedMoves()) > 0 {
		return nil
	}
	var results gathered
	for _, scenario := range p.Scenarios() {
		if scenario.Base == nil {
			continue
		}
		var blocks [][]*plan.Object
		for _, object := range p.Change(scenario).Destroyed {
			if !p.holdsData(object.Instance) || isKeptOnDestroy(object.Instance) || scenario.Head.Removal(object.At) != nil || isTold(object, scenario) {
				continue
			}
			at := slices.IndexFunc(blocks, func(others []*plan.Object) bool {
				return others[0].Instance.Block.Config == object.Instance.Block.Config
			})
			if at < 0 {
				at, blocks = len(blocks), append(blocks, nil)
			}
			blocks[at] = append(blocks[at], object)
		}
		for _, objects := range blocks {
			results.add(p.destroyedDataResult(scenario, objects), scenario)
		}
	}
	return results
}

func (p *Pass) destroyedDataResult(scenario *rootplan.Scenario, objects []*plan.Object) *Result {
	first, old := objects[0], objects[0].Instance.Block
	message := "This change destroys " + andOthers(first.Was.String(), len(objects)) + english.ByNumber(len(objects), " with its data. ", " with their data. ")
	var result *Result
	if declared, _ := address.Declared(p.Head.Node, first.At); declared != nil {
		block, key := lastBlockOn(scenario.Head, first.At)
		result = p.orphanResult(scenario, finding.Warning, first, block, key, message+whyOrphaned(block, key)+".")
	} else {
		result = p.newResult(finding.Warning, old.Module.Path(), old.Config.Header, message+"The module no longer has "+old.Config.Address+".")
		p.addCause(result, old.Module.Path(), old.Config.Header, "this change removes "+old.Config.Address)
	}
	result.Address, result.Identity, result.Instances = first.At.Static(), blockIdentity(old.Module.Node.Module, old.Config), addresses(objects)
	result.Remedy = "Keep the block and its instances, or leave the objects to their owners with a removed block that has destroy = false."
	return result
}
