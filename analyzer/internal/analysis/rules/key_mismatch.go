package rules

import (
	"strings"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/analysis/rootplan"
	"tfsteady/analyzer/internal/lang/eval"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/plan"
)

// keysShown bounds the keys that a message lists.
const keysShown = 5

var _ = define(Rule{ID: finding.KeyMismatch, Level: finding.Failure, Fix: MatchKey, Searches: true, Run: func(p *Pass) []*Result {
	results := p.misuseResults(func(m Misuse) *explanation {
		if m.LacksKey() {
			return nil
		}
		return singleIndexed(m.Ref.Target.Address, quote(m.Node.Module, m.at()), "Unexpected resource instance key")
	})
	results = append(results, p.importResults(finding.KeyMismatch)...)
	return append(results, p.errorResults(func(e *rootplan.Error) *explanation {
		source := e.Source()
		switch {
		case e.Fault.Kind == eval.WrongForm:
			return &explanation{
				problem: source.Config.Address + " has " + keying(source.Config) + " and " + quoted(e) + " expects other keys",
				summary: "Invalid function argument",
				remedy:  "A block with count is a list, one with for_each is a map, and any other is one object. Use " + source.Config.Address + " as what it is.",
			}
		case source == nil || takesBlockForSingle(e) || (source.Config.Count != nil || source.Config.Enabled != nil) && !hasOtherKeys(e):
			return nil
		case source.Config.ForEach == nil:
			return singleIndexed(source.Config.Address, quoted(e), summaryOf(e.Fault))
		}
		name, wanted := source.Config.Address, "an instance that is not there"
		if e.Fault.Key != nil {
			wanted = "the key " + p.Show(e.Fault.Key)
		}
		return &explanation{
			problem: name + " has " + keysOf(source) + " and " + quoted(e) + " asks for " + wanted,
			summary: summaryOf(e.Fault),
			remedy:  "Take the keys from " + name + " itself, as in for_each = " + name + ", or test contains(keys(" + name + "), KEY) first.",
		}
	})...)
}})

// hasOtherKeys reports whether a block is used as if it had another kind of key, however many instances it has.
func hasOtherKeys(e *rootplan.Error) bool {
	return e.Fault.Kind == eval.WrongForm || e.Fault.Kind == eval.NoSuchKey && e.Fault.Subject.Kind == value.Instance
}

func singleIndexed(name, reference, summary string) *explanation {
	return &explanation{
		problem: name + " has no count or for_each and " + reference + " gives it a key",
		summary: summary,
		remedy:  "Drop the key, or give " + name + " a for_each with a moved block for the instance that exists.",
	}
}

func keysOf(block *plan.Block) string {
	instances := block.Expansion().Instances
	if len(instances) == 0 {
		return instanceCount(block)
	}
	var keys []string
	for _, instance := range instances[:min(len(instances), keysShown)] {
		keys = append(keys, strings.Trim(instance.Key.String(), "[]"))
	}
	if len(instances) > keysShown {
		keys = append(keys, "…")
	}
	if len(instances) == 1 {
		return "only the key " + keys[0]
	}
	return "the keys " + strings.Join(keys, ", ")
}
