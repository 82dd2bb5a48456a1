package rules

import (
	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/analysis/rootplan"
	"tfsteady/analyzer/internal/model/config"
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
		name, edited = misfit.Within.Static()+"."+misfit.Declared.Address, misfit.Declared.Address
		if misfit.Kind == rootplan.FailsPrecondition && misfit.Declared.Kind == config.Output {
			words.summary = "Module output value precondition failed"
		}
		message = "The plan fails at " + call + ": " + misfit.String() + `. Terraform stops with "` + words.summary + `".`
	}
	result := p.newResult(level, misfit.Holder, misfit.At, message)
	result.Address, result.Identity = name, name
	result.Environments, result.Remedy = misfit.Environments, words.remedy+", or release this as a breaking change."
	if words.edit != "" {
		p.addCause(result, misfit.Within, misfit.Edit, "this change "+words.edit+" "+edited)
	} else {
		p.addCause(result, misfit.Within, misfit.Edit, "this condition of "+edited+" does not hold")
	}
	return result
}

// misfitWords has Terraform's own summary, what the change does to the declaration, and advice for the module's author.
// A condition may fail through an edit elsewhere, so nothing is said to be done to it.
var misfitWords = map[rootplan.MisfitKind]struct{ summary, edit, remedy string }{
	rootplan.SetsRemoved:       {"Unsupported argument", "removes", "Keep the variable until no caller sets it"},
	rootplan.LacksRequired:     {"Missing required argument", "requires", "Give the variable a default"},
	rootplan.PassesUnfit:       {"Invalid value for input variable", "edits the type of", "Let the type take the old values too, as with optional() for a new attribute"},
	rootplan.PassesNull:        {"Required variable not set", "forbids null in", "Give the variable a default, which then stands in for null"},
	rootplan.PassesInvalid:     {"Invalid value for variable", "", "Let the validation pass the values that are in use"},
	rootplan.TakesInvalid:      {"Invalid value for variable", "", "Let the validation pass the default"},
	rootplan.FailsPrecondition: {"Resource precondition failed", "", "Let the precondition pass the values that are in use"},
	rootplan.ReadsRemoved:      {"Unsupported attribute", "removes", "Keep the output until no caller reads it"},
	rootplan.CallsRemoved:      {"", "removes", "Keep the module until no caller uses it"},
}
