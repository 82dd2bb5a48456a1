package rules

import (
	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/analysis/rootplan"
	"tfsteady/analyzer/internal/lang/eval"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/config"
)

var _ = define(Rule{ID: finding.AbsentInstance, Level: finding.Failure, Fix: GuardInstance, Searches: true, Run: func(p *Pass) []*Result {
	return append(p.importResults(finding.AbsentInstance), p.errorResults(p.errors(), func(e *rootplan.Error) *explanation {
		source := e.Source()
		if source == nil || source.Config.Count == nil && source.Config.Enabled == nil || takesBlockForSingle(e) || hasOtherKeys(e) {
			return nil
		}
		return &explanation{problem: p.absence(e), summary: summaryOf(e.Fault), remedy: remedyForAbsence(e)}
	})...)
}})

// absence says what the code does with instances that are not there.
func (p *Pass) absence(e *rootplan.Error) string {
	fault, source := e.Fault, e.Source()
	name := nameFrom(e.Block, source)
	has := instanceCount(source)
	switch expansion := source.Expansion(); {
	case !expansion.Decided():
		has = "fewer instances than that"
	case len(expansion.Instances) > 0 && fault.Detail != "one":
		has = "only " + has
	}
	switch {
	case fault.Kind == eval.NoInstance:
		return "its replace_triggered_by names " + name + ", which has " + has
	case isNamedIndex(fault):
		return "it reads " + name + "[" + p.Secrets().Show(fault.Key) + "], but " + name + " has count, so its instances go by number"
	case fault.Kind == eval.NoSuchKey && fault.Key.IsPast(fault.Subject):
		return "its last instance reads " + faultyCode(e, name) + ", but " + name + " has fewer instances, whatever the values from outside the repository are"
	case fault.Kind == eval.NoSuchKey && fault.Origin.Whole && fault.Key.Kind == value.Number:
		return "it reads " + name + "[" + p.Secrets().Show(fault.Key) + "], but " + name + " has " + has
	case fault.Kind == eval.NoSuchKey, fault.Kind == eval.NoSuchAttribute:
		return name + " has " + has + ", so " + faultyCode(e, "this expression") + " " + p.whatLacks(&fault)
	case fault.Kind == eval.NullUse && fault.Detail == "Invalid template interpolation value":
		return name + " has " + has + ", so " + faultyCode(e, "a part of this string") + " is null, which a string cannot hold"
	case fault.Kind == eval.NullUse && fault.Detail == "":
		return name + " has " + has + ", so " + faultyCode(e, "this expression") + " is null where a value is required"
	case fault.Kind == eval.NullUse:
		return name + " has " + has + ", so " + faultyCode(e, "this expression") + " reads from a value that is null"
	case fault.Detail == "try":
		return name + " has " + has + ", so every argument of try() fails"
	case fault.Detail == "templatefile", fault.Detail == "templatestring":
		return name + " has " + has + ", and the template of " + fault.Detail + "() needs more"
	}
	return name + " has " + has + ", so " + fault.Detail + "() is given " + badArgument(&fault)
}

func isNamedIndex(fault eval.Fault) bool {
	return fault.Kind == eval.NoSuchKey && fault.Origin.Whole && fault.Subject.Shape().IsSequence() && value.Convert(fault.Key, cty.Number) == nil
}

func remedyForAbsence(e *rootplan.Error) string {
	source, reader := e.Source(), e.Block.Config
	name := source.Config.Address
	exists := "length(" + name + ") > 0"
	if source.Config.Enabled != nil {
		exists = name + " != null"
	}
	switch instances := len(source.Expansion().Instances); {
	case e.Fault.Detail == "one" && instances > 1:
		return "Pass on the whole list in place of one(), or allow at most one instance with a validation."
	case isNamedIndex(e.Fault):
		return "Pick the instance by its number, or give " + name + " a for_each with these keys and a moved block for each instance that exists."
	case source.Module != e.Block.Module:
		return "Test the value before it is used here, and give another where " + source.Path().Static() + " lacks the instance."
	case instances > 0:
		return "Keep the index below length(" + name + "), or rule these inputs out with a validation."
	case reader.Kind.HasInstances() && reader.Repetition() == nil:
		return "Create " + reader.Address + " only together with it, with count = " + exists + " ? 1 : 0, or give another value here where it is absent."
	case reader.Kind.HasInstances() && e.Part != config.KeysPart:
		return "Make the " + keyword(reader) + " of " + reader.Address + " give no instances unless " + exists + ", or give another value here where it is absent."
	}
	return "Read it only where " + exists + ", with a conditional, and give another value otherwise."
}
