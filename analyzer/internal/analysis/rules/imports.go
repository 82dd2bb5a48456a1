package rules

import (
	"slices"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/analysis/movecheck"
	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/config"
)

// importResults returns the import blocks whose targets the change gets wrong in the way that one rule is about.
func (p *Pass) importResults(rule string) []*Result {
	var results []*Result
	byBlock := map[*config.Block]*Result{}
	for _, scenario := range p.Scenarios() {
		bad, existed := movecheck.Imports(scenario.Head), map[string]bool{}
		if len(bad) > 0 && scenario.Base != nil {
			for _, old := range movecheck.Imports(scenario.Base) {
				existed[old.To.String()] = true
			}
		}
		for _, found := range bad {
			declared := found.Import.Config
			if existed[found.To.String()] || ruleOfImport(found) != rule {
				continue
			}
			if byBlock[declared] == nil {
				byBlock[declared] = p.importResult(found)
				results = append(results, byBlock[declared])
			}
			result := byBlock[declared]
			result.Environments = WithEnvironments(result.Environments, scenario.Describe())
			if !scenario.Environment.Guessed && (found.Block == nil || !found.Block.Module.Node.Unpinned) {
				result.Level = finding.Failure
			}
		}
	}
	return results
}

func ruleOfImport(bad movecheck.BadImport) string {
	switch {
	case bad.HasWrongKind() && bad.To[bad.Step].Key.Kind == address.NoKey:
		return finding.MissingIndex
	case bad.HasWrongKind(), bad.Block != nil && bad.Block.Config.ForEach != nil:
		return finding.KeyMismatch
	}
	return finding.AbsentInstance
}

func (p *Pass) importResult(bad movecheck.BadImport) *Result {
	declared, root := bad.Import.Config, p.Head.Node.Module
	target, name := bad.To.String(), bad.To[:bad.Step+1].Static()
	if bad.IsSecret || p.Secrets().AreQuotedIn(target) {
		target = "an instance of " + bad.To.Static()
	}
	account := explanation{summary: "Configuration for import target does not exist"}
	switch {
	case bad.Block == nil:
		account.problem, account.remedy = name+" is not declared", "Declare "+name+" or correct the address. If the import is done, delete the block."
		if slices.ContainsFunc(address.Moves(p.Head.Node), func(move address.Move) bool { return move.Apply(bad.To) != nil }) {
			account = explanation{problem: "a moved block takes it away", summary: "Moved object still exists", remedy: "Import to the new address. If the import is done, delete the block."}
		}
	case bad.HasWrongKind():
		account.problem = name + " has " + [...]string{"no count or for_each", "count", "for_each"}[address.KindOfKeys(bad.Block.Config)]
		account.remedy = [...]string{"Drop the key.", "Give it a number as its index, as in " + name + "[0].", "Give it one of its keys, as a string."}[address.KindOfKeys(bad.Block.Config)]
		if bad.Step == len(bad.To)-1 && !p.Head.Engine.OpenTofu {
			account.summary = "Invalid import 'to' expression"
		}
	default:
		account.problem = "that instance is not declared (" + name + " has " + instanceCount(bad.Block) + ")"
		account.remedy = "Correct the key, or give the import block a for_each that is empty where the instance is not declared."
	}
	result := p.newResult(finding.Warning, nil, declared.Value.Expr.Range(),
		"An import block names "+target+", but "+account.problem+`, so the plan stops with "`+account.summary+`".`)
	result.Address, result.Remedy, result.Identity = declared.Address, account.remedy, blockIdentity(root, declared)
	if block := bad.Block; block != nil && block.Config.Repetition() != nil {
		p.addCause(result, block.Module.Path(), block.Config.Repetition().Range, keyword(block.Config)+" gives "+name+" "+instanceCount(block))
	}
	return result
}
