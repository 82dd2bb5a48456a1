package rules

import (
	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/analysis/rootplan"
	"tfsteady/analyzer/internal/lang/eval"
	"tfsteady/analyzer/internal/model/config"
)

var _ = define(Rule{ID: finding.MissingIndex, Level: finding.Failure, Fix: AddIndex, Searches: true, Run: func(p *Pass) []*Result {
	results := p.misuseResults(func(m Misuse) *explanation {
		if !m.Ref.Target.HasKeys() {
			return nil
		}
		return usedAsSingle(m.Ref.Target, m.code(), "Missing resource instance key")
	})
	results = append(results, p.importResults(finding.MissingIndex)...)
	results = append(results, p.misnamedProviders(false)...)
	return append(results, p.errorResults(p.errors(), func(e *rootplan.Error) *explanation {
		if !takesBlockForSingle(e) {
			return nil
		}
		return usedAsSingle(e.Source().Config, faultyCode(e, "this expression"), "Unsupported attribute")
	})...)
}})

// takesBlockForSingle tells an attribute of an instance from a key written with a dot.
func takesBlockForSingle(e *rootplan.Error) bool {
	source := e.Source()
	if e.Fault.Kind != eval.NoSuchAttribute || source == nil || !e.Fault.Origin.Whole {
		return false
	}
	name := e.Fault.Key.Text
	return source.Config.Count != nil || source.Declares(name) || name == "id" || source.Config.Body.Attribute(name) != nil && source.IsResource()
}

func usedAsSingle(target *config.Block, reference, summary string) *explanation {
	account := &explanation{
		problem: reference + " uses " + target.Address + " as a single object, but its count makes it a list of instances",
		summary: summary,
		remedy:  "Pick an instance with " + target.Address + "[0], or take them all with " + target.Address + "[*].",
	}
	if target.ForEach != nil {
		account.problem = reference + " uses " + target.Address + " as a single object, but its for_each makes it a map of instances"
		account.remedy = "Pick an instance with " + target.Address + "[KEY], or take them all with values(" + target.Address + ")[*]."
	}
	return account
}
