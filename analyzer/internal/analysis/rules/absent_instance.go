package rules

import (
	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/analysis/rootplan"
)

var _ = define(Rule{ID: finding.AbsentInstance, Level: finding.Failure, Fix: GuardInstance, Searches: true, Run: func(p *Pass) []*Result {
	return append(p.importResults(finding.AbsentInstance), p.errorResults(func(e *rootplan.Error) *explanation {
		source := e.Source()
		if source == nil || source.Config.Count == nil && source.Config.Enabled == nil || takesBlockForSingle(e) || hasOtherKeys(e) {
			return nil
		}
		name := source.Config.Address
		account := &explanation{
			problem: name + " has " + instanceCount(source) + " and " + quoted(e) + " needs one that is not there",
			summary: summaryOf(e.Fault),
			remedy: "Give " + e.Block.Config.Address + " the condition that " + name + " has (" +
				quote(source.Module.Node.Module, source.Config.Repetition().Range) + "), or say what should stand in for it when it is absent.",
		}
		if e.Fault.Detail == "one" && len(e.Fault.Subject.Items) > 1 {
			account.problem = name + " has " + instanceCount(source) + " and " + quoted(e) + " takes at most one"
			account.remedy = "Pass on the whole list, " + name + "[*], or allow at most one instance with a validation."
		}
		return account
	})...)
}})
