package rules

import (
	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/analysis/rootplan"
)

var _ = define(Rule{ID: finding.BrokenCall, Level: finding.Failure, Run: func(p *Pass) (results []*Result) {
	for _, misfit := range p.Misfits() {
		results = append(results, p.misfitResult(misfit))
	}
	return results
}})

func (p *Pass) misfitResult(misfit *rootplan.Misfit) *Result {
	call, words := misfit.Call.Static(), misfitWords[misfit.Kind]
	level, name, edited, message := finding.Warning, call, "the module", "The call "+call+" no longer works: "+misfit.String()+"."
	if misfit.IsSure {
		level = finding.Failure
	}
	if misfit.Declared != nil {
		name, edited = call+"."+misfit.Declared.Address, misfit.Declared.Address
		message = "The plan fails at " + call + ": " + misfit.String() + `. Terraform stops with "` + words.summary + `".`
	}
	result := p.newResult(level, misfit.Holder, misfit.At, message)
	result.Address, result.Identity = name, name
	result.Environments, result.Remedy = misfit.Environments, words.remedy+", or release this as a breaking change."
	p.addCause(result, misfit.Call, misfit.Edit, "this change "+words.edit+" "+edited)
	return result
}

// misfitWords has Terraform's own summary, what the change does to the declaration, and advice for the module's author.
var misfitWords = map[rootplan.MisfitKind]struct{ summary, edit, remedy string }{
	rootplan.SetsRemoved:   {"Unsupported argument", "removes", "Keep the variable until no caller sets it"},
	rootplan.LacksRequired: {"Missing required argument", "requires", "Give the variable a default"},
	rootplan.PassesUnfit:   {"Invalid value for input variable", "edits the type of", "Let the type take the old values too, as with optional() for a new attribute"},
	rootplan.PassesNull:    {"Required variable not set", "forbids null in", "Give the variable a default, which then stands in for null"},
	rootplan.PassesInvalid: {"Invalid value for variable", "edits", "Let the validation pass the values that are in use"},
	rootplan.ReadsRemoved:  {"Unsupported attribute", "removes", "Keep the output until no caller reads it"},
	rootplan.CallsRemoved:  {"", "removes", "Keep the module until no caller uses it"},
}
