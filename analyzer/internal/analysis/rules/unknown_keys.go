package rules

import (
	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/analysis/rootplan"
	"tfsteady/analyzer/internal/lang/eval"
)

var _ = define(Rule{ID: finding.UnknownKeys, Level: finding.Failure, Fix: StaticKeys, Searches: true, Run: func(p *Pass) []*Result {
	return p.errorResults(func(e *rootplan.Error) *explanation {
		if e.Fault.Kind != eval.UnknownKeys {
			return nil
		}
		declared := e.Block.Config
		account := &explanation{
			problem: "The " + keyword(declared) + " of " + declared.Address + " depends on a value that is known only after apply",
			summary: "Invalid " + keyword(declared) + " argument",
			remedy:  "Decide " + declared.Address + " by something that is written in the code, such as a bool variable or the length of a list, and not by the value itself.",
		}
		if declared.ForEach != nil {
			account.problem = "The keys of " + declared.Address + " depend on a value that is known only after apply"
			account.remedy = "Give " + declared.Address + " a map whose keys are written in the code, keep the unknown part in its values, and read it with each.value."
		}
		return account
	})
}})
