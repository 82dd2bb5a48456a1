package rules

import (
	"strings"

	"github.com/hashicorp/hcl/v2"

	"tfsteady/analyzer/internal/analysis/rootplan"
	"tfsteady/analyzer/internal/lang/eval"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
	"tfsteady/internal/english"
)

const (
	// longestCode bounds code in a message, and keysShown the keys that one lists.
	longestCode = 100
	keysShown   = 5
)

// codeOr returns the code at a range if it is short and on one line, and else some words that stand for it.
func codeOr(module *config.Module, at hcl.Range, words string) string {
	if code := module.Text(at); code != "" && len(code) <= longestCode && at.Start.Line == at.End.Line {
		return code
	}
	return words
}

// faultyCode is codeOr for the expression at fault.
func faultyCode(e *rootplan.Error, words string) string {
	module, _ := e.HolderOf(e.Fault.Expr.Range())
	return codeOr(module, e.Fault.Expr.Range(), words)
}

// nameFrom returns a block's address, with the path of its module unless the reader is in it too.
func nameFrom(reader, block *plan.Block) string {
	if block.Module == reader.Module {
		return block.Config.Address
	}
	return block.Path().Static()
}

// ownKeysName names the count or for_each that an error is in, once its block has been named.
func ownKeysName(e *rootplan.Error) string {
	if e.Part == plan.KeysPart {
		return "its " + keyword(e.Block.Config)
	}
	for _, nested := range e.Block.Config.Body.Dynamic(e.Part) {
		if nested.ForEach.Expr.Range().Overlaps(e.Fault.Expr.Range()) {
			return "the for_each of its dynamic block " + nested.Type
		}
	}
	return "the for_each of one of its dynamic blocks"
}

// keyword returns "count", "for_each" or "enabled".
func keyword(block *config.Block) string { return block.Repetition().Name }

func instanceCount(block *plan.Block) string {
	if expansion := block.Expansion(); expansion.Decided() {
		return amount(len(expansion.Instances), "instance")
	}
	return "its instances"
}

func amount(n int, noun string) string {
	if n == 0 {
		return "no " + noun + "s"
	}
	return english.Count(n, noun)
}

func article(noun string) string {
	if strings.ContainsAny(noun[:1], "aeiou") {
		return "an " + noun
	}
	return "a " + noun
}

func listKeys(keys []string) string {
	switch {
	case len(keys) == 0:
		return "no keys"
	case len(keys) == 1:
		return "only the key " + keys[0]
	case len(keys) > keysShown:
		return "the keys " + strings.Join(keys[:keysShown], ", ") + " and " + english.Count(len(keys)-keysShown, "other")
	}
	return "only the keys " + english.List(keys)
}

// badArgument says what a function refuses.
func badArgument(fault *eval.Fault) string {
	switch subject := fault.Subject; {
	case fault.Detail == "coalesce":
		return "nothing but null or empty values"
	case fault.Detail == "coalescelist":
		return "nothing but empty lists"
	case subject == nil:
		return "a value that it does not take"
	case subject.Kind == value.Null:
		return "null"
	case fault.Detail == "zipmap" && len(subject.Items) > 0:
		return "lists of different lengths"
	case fault.Detail == "zipmap", fault.Detail == "formatlist", fault.Detail == "matchkeys":
		return "an empty list beside one that has items"
	case len(subject.Items) == 0:
		return "an empty list"
	case fault.Detail == "one":
		return "more than one item"
	}
	return "a list that is too short"
}
