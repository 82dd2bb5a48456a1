package rules

import (
	"strings"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/analysis/rootplan"
	"tfsteady/analyzer/internal/lang/eval"
)

var _ = define(Rule{ID: finding.InvalidKeys, Level: finding.Failure, Fix: ConvertKeys, Searches: true, Run: func(p *Pass) []*Result {
	return p.errorResults(func(e *rootplan.Error) *explanation {
		switch e.Fault.Kind {
		case eval.DuplicateKey:
			return &explanation{
				problem: "Two items of a for expression in " + e.Block.Config.Address + " get the key " + p.Show(e.Fault.Key),
				summary: "Duplicate object key",
				remedy:  "Add to " + quoted(e) + " what tells the two items apart, with moved blocks for the instances that exist, or group them with ... after the value.",
			}
		case eval.InvalidKeys:
			return rejectedKeys(e)
		}
		return nil
	})
}})

func rejectedKeys(e *rootplan.Error) *explanation {
	declared, reason := e.Block.Config, e.Fault.Detail
	account := &explanation{
		problem: "The " + keyword(declared) + " of " + declared.Address + " " + reason,
		summary: "Invalid " + keyword(declared) + " argument",
		remedy:  "Make " + quoted(e) + " a map, or a set of strings, for every input.",
	}
	switch {
	case strings.HasPrefix(reason, "is a set"):
		account.summary = "Invalid for_each set argument"
	case reason == "is sensitive":
		account.remedy = "Keys appear in every plan. Take them from a value that is not sensitive or, if they are no secret, wrap only the keys in nonsensitive()."
	case declared.Count != nil && strings.HasSuffix(reason, "not a number"):
		account.summary, account.remedy = "Incorrect value type", "Turn "+quoted(e)+" into a number, as in condition ? 1 : 0."
	case declared.Count != nil:
		account.remedy = "Keep " + quoted(e) + " a whole number from 0 up, with max(0, ...) or a validation."
	}
	return account
}
