package rules

import (
	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/analysis/pairing"
	"tfsteady/analyzer/internal/analysis/rootplan"
	"tfsteady/analyzer/internal/model/plan"
	"tfsteady/internal/english"
)

var _ = define(Rule{
	ID: finding.AddressChange, Level: finding.Failure, Fix: AddMoves,
	Run:       func(p *Pass) []*Result { return p.addressChanges(nil) },
	RunAcross: (*Pass).addressChanges,
})

func (p *Pass) addressChanges(departures *pairing.Departures) []*Result {
	// Until its moved blocks are accepted, nobody can say where a root's objects end up.
	if len(p.rejectedMoves()) > 0 {
		return nil
	}
	results := append(p.inEachScenario(p.renames), p.successions()...)
	results = append(results, p.possibleRenames(results)...)
	results = append(results, p.inEachSelection(results, p.renames)...)
	return append(results, p.arrivals(departures, results)...)
}

func (p *Pass) renames(scenario *rootplan.Scenario) (results []*Result) {
	for _, rename := range p.Change(scenario).Renames() {
		results = append(results, p.renameResult(scenario, rename))
	}
	return results
}

func (p *Pass) renameResult(scenario *rootplan.Scenario, rename *pairing.Rename) *Result {
	harmed := rename.Harmed()
	message, remedy := explainRename(rename, harmed)
	result := p.blockResult(harmLevel(scenario, rename.Block), rename.Block, message)
	result.Renames, result.Instances, result.Remedy = []*pairing.Rename{rename}, addresses(harmed), remedy
	if rename.IsUnsure {
		result.Level = finding.Warning
		result.Remedy += " Arguments are also set or dropped, so read the plan to see whether the provider then keeps what is moved."
	} else if rename.RestsOnKeys {
		result.Level = finding.Warning
		result.Remedy += " The new instances are unlike the old ones in more than their keys, so they may be meant to take their place."
	}
	p.addEdits(result, scenario.Environment, plan.VertexOf(rename.Block, plan.KeysPart))
	for _, object := range harmed {
		if last := len(object.Moves) - 1; last >= 0 {
			move := object.Moves[last]
			p.addCause(result, move.Module, move.Block.To.Range, "this moved block leads "+object.Was.String()+" to "+object.At.String())
		}
	}
	return result
}

func explainRename(rename *pairing.Rename, harmed []*plan.Object) (message, remedy string) {
	n, name := len(harmed), rename.Block.Path().String()
	all, them := andOthers(harmed[0].Was.String(), n), english.ByNumber(n, "it", "them")
	switch {
	case len(rename.Misplaced) > 0:
		wrong := rename.Misplaced[0]
		return "Terraform will rewrite or replace " + all + ", because a moved block takes " + wasOf(wrong) + " to " + wrong.From.String() +
			" and it belongs at " + wrong.To.Address() + ".", "Correct the to address of each such moved block."
	case len(rename.Ousted) > 0:
		to := rename.Ousted[0].To
		return "Terraform will destroy " + all + ", because " + wasOf(rename.Ousted[0]) + " belongs at " + to.Address() +
			" and a moved block takes " + to.Prior().Was.String() + " there.", "Correct the from address of each such moved block."
	case len(rename.Pairs) == 0:
		return "Terraform will destroy " + all + " and create new instances in " + name + ", because no moved block leads " + them + " there.",
			"Add a moved block from each old address to its new one. The code does not say which is which."
	}
	pair := rename.Pairs[0]
	was, cause := wasOf(pair), "no moved block leads "+them+" there."
	if len(pair.Objects[0].Moves) > 0 {
		cause = "a moved block leads to " + pair.From.String() + ", which is not declared."
	}
	switch len(rename.Pairs) + len(rename.Unpaired) {
	case 1:
		remedy = "Add a moved block from " + was + " to " + pair.To.Address() + "."
		if was != harmed[0].Was.String() {
			return "Terraform will destroy " + english.Count(n, "instance") + " in " + was + " and create " + them + " again in " + pair.To.Address() + ", because " + cause, remedy
		}
		return "Terraform will destroy " + was + " and create it again as " + pair.To.Address() + ", because " + cause, remedy
	case len(rename.Pairs):
		remedy = "Add a moved block from each old address to its new one."
	default:
		remedy = "Add a moved block from each old address to its new one. For some, the code does not say which is which."
	}
	return "Terraform will destroy " + english.Count(n, "instance") + " and create " + them + " again in " + name + ", because " + cause +
		" For example, " + was + " becomes " + pair.To.Address() + ".", remedy
}

func wasOf(pair pairing.Pair) string {
	object := pair.Objects[0]
	return object.Was[:max(1, len(object.Was)-len(object.At)+len(pair.From))].String()
}
