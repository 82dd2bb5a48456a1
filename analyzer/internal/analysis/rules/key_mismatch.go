package rules

import (
	"slices"
	"strconv"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/analysis/rootplan"
	"tfsteady/analyzer/internal/lang/eval"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
)

var _ = define(Rule{ID: finding.KeyMismatch, Level: finding.Failure, Fix: MatchKey, Searches: true, Run: func(p *Pass) []*Result {
	results := p.misuseResults(func(m Misuse) *explanation {
		if m.Ref.Target.HasKeys() {
			return nil
		}
		return singleIndexed(m.Ref.Target.Address, m.code(), "Unexpected resource instance key")
	})
	results = append(results, p.importResults(finding.KeyMismatch)...)
	results = append(append(results, p.misnamedProviders(true)...), p.absentProviders()...)
	return append(results, p.errorResults(p.errors(), func(e *rootplan.Error) *explanation {
		source := e.Source()
		switch {
		case e.Fault.Kind == eval.WrongForm && e.Fault.Detail == "for":
			return &explanation{
				problem: nameFrom(e.Block, source) + " has no count or for_each, so a for expression walks its attributes, and " + faultyCode(e, "its body") + " reads from a string",
				summary: "Unsupported attribute",
				remedy:  "Read " + source.Config.Address + " directly, or loop over [" + source.Config.Address + "].",
			}
		case e.Fault.Kind == eval.WrongForm:
			summary := "Invalid function argument"
			if e.Fault.Detail == "merge" || e.Fault.Detail == "element" {
				summary = "Error in function call"
			}
			return &explanation{
				problem: e.Fault.Detail + "() does not take " + nameFrom(e.Block, source) + ", which is " + formOf(source.Config),
				summary: summary,
				remedy:  "A block with count is a list, one with for_each is a map, and any other is one object. Use " + source.Config.Address + " as what it is.",
			}
		case source == nil || takesBlockForSingle(e) || (source.Config.Count != nil || source.Config.Enabled != nil) && !hasOtherKeys(e):
			return nil
		case source.Config.ForEach == nil:
			return singleIndexed(source.Config.Address, faultyCode(e, "this expression"), summaryOf(e.Fault))
		case isMadeUpName(e):
			return nil
		}
		return p.absentKey(e)
	})...)
}})

// hasOtherKeys reports whether a block is used as if it had another kind of key, however many instances it has.
func hasOtherKeys(e *rootplan.Error) bool {
	return e.Fault.Kind == eval.WrongForm || e.Fault.Kind == eval.NoSuchKey && e.Fault.Subject.Kind == value.Instance
}

// isMadeUpName reports whether the key is a name that the search made up in one input, as in each.value.network, for an entry
// of another input. To name what is not there is the caller's mistake, and no code can do better than fail on it.
func isMadeUpName(e *rootplan.Error) bool {
	if e.Counterexample == nil || e.Fault.Key == nil || e.Fault.Key.Kind != value.String {
		return false
	}
	apart := e.Apart(e.Counterexample, e.Fault.Key.Text) // made-up texts are alike, so only this tells which one the key is
	if apart == nil || apart.Fault.Key == nil {
		return false
	}
	var isNamed, hasEntries bool
	top, own := apart.Block.Module.Plan.Top, e.Environment.Scenarios[0].Fresh.Top
	for _, variable := range top.Node.Module.Blocks {
		switch {
		case variable.Kind != config.Variable:
		case follows(plan.VertexOf(e.Source(), plan.KeysPart), variable):
			hasEntries = hasEntries || !top.Block(variable).Value().Shape().IsPrimitive()
		case holdsInAttribute(top.Block(variable).Value(), apart.Fault.Key.Text, false):
			isNamed = !holdsInAttribute(own.Block(variable).Value(), e.Fault.Key.Text, false)
		}
	}
	return isNamed && hasEntries
}

func holdsInAttribute(v *value.Value, text string, isWithin bool) bool {
	return isWithin && v.Kind == value.String && v.Text == text ||
		slices.ContainsFunc(v.Items, func(item *value.Value) bool { return holdsInAttribute(item, text, isWithin || v.Kind == value.Object) })
}

func singleIndexed(name, reference, summary string) *explanation {
	return &explanation{
		problem: reference + " picks an instance by its key, but " + name + " has no count or for_each",
		summary: summary,
		remedy:  "Drop the key, or give " + name + " a for_each with a moved block for the instance that exists.",
	}
}

func formOf(block *config.Block) string {
	switch {
	case block.Count != nil:
		return "a list, as it has count"
	case block.ForEach != nil:
		return "a map, as it has for_each"
	}
	return "a single object"
}

func (p *Pass) absentKey(e *rootplan.Error) *explanation {
	fault, source := e.Fault, e.Source()
	name, own := nameFrom(e.Block, source), source.Config.Address
	account := &explanation{summary: summaryOf(fault), remedy: "Add an entry for that key to what the for_each of " + name + " is made from, or correct the key."}
	switch {
	case fault.Key == nil || fault.Key.Kind == value.Unknown || !fault.Origin.Whole || fault.Kind == eval.BadCall:
		account.problem = p.absence(e)
		account.remedy = "Test the value before it is used here, and give another where " + name + " lacks the instance."
		return account
	case fault.Key.Kind == value.Number && !fault.Subject.IsOurs():
		account.remedy = "A block with for_each is a map, so pick an instance by its key, or by position from values(" + own + ")."
	case source.Module == e.Block.Module && fault.Key.Marks&value.OwnKey != 0 && e.Block.Config.ForEach != nil:
		account.remedy += " If " + e.Block.Config.Address + " is needed only where " + own + " is, give it for_each = " + own + "."
	}
	account.problem = "it reads " + name + "[" + p.Secrets().Show(fault.Key) + "], but " + name + " has " + keysOf(source)
	return account
}

func keysOf(block *plan.Block) string {
	instances := block.Expansion().Instances
	if !block.Expansion().Decided() {
		return "no such key, whatever values its for_each is given"
	} else if len(instances) == 0 {
		return instanceCount(block)
	}
	keys := make([]string, len(instances))
	for i, instance := range instances {
		keys[i] = strconv.Quote(instance.Key.Text)
	}
	return listKeys(keys)
}
