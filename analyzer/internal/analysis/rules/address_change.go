package rules

import (
	"fmt"
	"slices"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/analysis/pairing"
	"tfsteady/analyzer/internal/analysis/rootplan"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
)

var _ = define(Rule{ID: finding.AddressChange, Level: finding.Failure, Fix: AddMoves, Run: func(p *Pass) []*Result {
	// Until its moved blocks are accepted, nobody can say where a root's objects end up.
	if len(p.rejectedMoves()) > 0 {
		return nil
	}
	var results gathered
	for _, scenario := range p.Scenarios() {
		if compared := p.Change(scenario); compared != nil {
			for _, rename := range compared.Renames() {
				results.add(p.renameResult(scenario, rename), scenario)
			}
		}
	}
	if p.Base == nil || p.State != nil || p.Head.NeverApplied() {
		return results
	}
	reported := map[*config.Block]bool{}
	for _, result := range results {
		reported[result.Block.Config] = true
	}
	for _, possible := range pairing.Latents(p.Symbolic()) {
		if !reported[possible.Block.Config] && p.mayHaveInstances(possible) {
			results, reported[possible.Block.Config] = append(results, p.latentResult(possible)), true
		}
	}
	return append(results, p.respelledForCallers(results)...)
}})

func (p *Pass) renameResult(scenario *rootplan.Scenario, rename *pairing.Rename) *Result {
	harmed := slices.Clone(rename.Unpaired)
	for _, pair := range rename.Pairs {
		harmed = append(harmed, pair.Objects...)
	}
	example := harmed[0].Was.String() + " has no place in " + rename.Block.Path().String()
	if len(rename.Pairs) > 0 {
		pair := rename.Pairs[0]
		example = wasOf(pair) + " becomes " + pair.To.Address()
	}
	n := len(harmed)
	message := fmt.Sprintf("%s and no moved block leads it there, so Terraform will destroy %s and create %s anew.",
		example, plural(n, "existing instance"), verb(n, "it", "them"))
	if len(rename.Misplaced) > 0 {
		wrong := rename.Misplaced[0]
		message = fmt.Sprintf("%s is moved to %s and belongs at %s, so Terraform will rewrite or replace %s.",
			wasOf(wrong), wrong.From, wrong.To.Address(), plural(n, "existing instance"))
	}
	result := p.blockResult(harmLevel(scenario, rename.Block), rename.Block, message)
	result.Renames, result.Instances = []*pairing.Rename{rename}, addresses(harmed)
	result.Remedy = "Add a moved block for each of them, from its old address to its place in " + rename.Block.Config.Address + "."
	if len(rename.Unpaired) > len(rename.Misplaced) {
		result.Remedy += " The code does not say which is which."
	}
	p.addEdits(result, scenario.Setting, plan.VertexOf(rename.Block, plan.KeysPart))
	for _, object := range harmed {
		if last := len(object.Moves) - 1; last >= 0 {
			move := object.Moves[last]
			p.addCause(result, move.Module, move.Block.To.Range, "this moved block leads "+object.Was.String()+" to "+object.At.String())
		}
	}
	return result
}

func wasOf(pair pairing.Pair) string {
	object := pair.Objects[0]
	return object.Was[:max(1, len(object.Was)-len(object.At)+len(pair.From))].String()
}
