package rules

import (
	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/analysis/rootplan"
)

var _ = define(Rule{ID: finding.BrokenCall, Level: finding.Failure, Run: func(p *Pass) (results []*Result) {
	for _, misfit := range p.Misfits() {
		call, words := misfit.Call.Static(), misfitWords[misfit.Kind]
		level := finding.Warning
		if misfit.IsSure {
			level = finding.Failure
		}
		result := p.newResult(level, misfit.Holder, misfit.At, "The plan fails at "+call+": "+misfit.String()+`. Terraform stops with "`+words.summary+`".`)
		result.Address, result.Identity = call+"."+misfit.Declared.Address, call+" "+misfit.Declared.Address
		result.Environments, result.Remedy = misfit.Environments, words.remedy+", or release this as a breaking change."
		p.addCause(result, misfit.Call, misfit.Edit, "this change "+words.edit+" "+misfit.Declared.Address)
		results = append(results, result)
	}
	return results
}})

// misfitWords has Terraform's own summary, what the change does to the declaration, and advice for the module's author.
var misfitWords = map[rootplan.MisfitKind]struct{ summary, edit, remedy string }{
	rootplan.SetsRemoved:   {"Unsupported argument", "removes", "Keep the variable until no caller sets it"},
	rootplan.LacksRequired: {"Missing required argument", "requires", "Give the variable a default"},
	rootplan.PassesUnfit:   {"Invalid value for input variable", "edits the type of", "Let the type take the old values too, as with optional() for a new attribute"},
	rootplan.PassesNull:    {"Required variable not set", "forbids null in", "Give the variable a default, which then stands in for null"},
	rootplan.PassesInvalid: {"Invalid value for variable", "edits", "Let the validation pass the values that are in use"},
	rootplan.ReadsRemoved:  {"Unsupported attribute", "removes", "Keep the output until no caller reads it"},
}
