package rules

import (
	"strings"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/analysis/rootplan"
	"tfsteady/analyzer/internal/lang/eval"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/plan"
)

var _ = define(Rule{ID: finding.InvalidKeys, Level: finding.Failure, Fix: ConvertKeys, Searches: true, Run: func(p *Pass) []*Result {
	return p.errorResults(p.errors(), func(e *rootplan.Error) *explanation {
		switch kind := e.Fault.Kind; {
		case kind == eval.DuplicateKey:
			return &explanation{
				problem: "a for expression gives two items the key " + p.Secrets().Show(e.Fault.Key),
				summary: "Duplicate object key",
				remedy: "Add what tells the two items apart to " + faultyCode(e, "the key") +
					". Instances that exist under the old keys then need moved blocks. If the items belong together, group them with ... after the value.",
			}
		case kind == eval.UnlikeBranches:
			return unlikeBranches(e)
		case e.Fault.IsNullInKeys():
			return nullInKeys(e)
		case kind != eval.InvalidKeys:
			return nil
		case e.Fault.Subject.Is(value.Failed):
			return rejectedArgument(e)
		case e.Part != plan.KeysPart:
			return rejectedDynamic(e)
		case e.Fault.Subject.Marks&value.Secret != 0 && !strings.HasPrefix(e.Fault.Detail, "is a") && e.Fault.Detail != "is null":
			return secretKeys(e)
		case e.Block.Config.ForEach == nil:
			return rejectedCount(e)
		}
		return rejectedForEach(e)
	})
}})

// rejectedArgument is for keys that are made by a function which refuses what it is given.
func rejectedArgument(e *rootplan.Error) *explanation {
	cause := eval.CauseOf(e.Fault.Subject)
	account := &explanation{problem: ownKeysName(e) + " " + e.Fault.Detail, summary: summaryOf(*cause)}
	if cause.Subject.Kind == value.Null {
		account.remedy = "Test that value for null first, and give the dynamic block an empty list or map for no blocks."
	} else {
		account.summary, account.remedy = "Invalid function argument", "Leave toset() out, as for_each takes a map as it is. For its keys alone, use toset(keys(MAP))."
	}
	return account
}

func nullInKeys(e *rootplan.Error) *explanation {
	account := &explanation{
		problem: faultyCode(e, "an expression"),
		summary: summaryOf(e.Fault),
		remedy:  "Use that value only behind a conditional that tests it for null, or give its variable or optional() attribute a default that is not null. try() and lookup() pass a null on, and do not use their fallback.",
	}
	switch fault := e.Fault; {
	case fault.Kind == eval.BadCall:
		account.problem += " is given null"
	case isReadOfNull(fault):
		account.problem += " uses a value that is null"
	default:
		account.problem += " is null where a value is required"
	}
	if e.Part == plan.KeysPart {
		account.problem += ", so " + ownKeysName(e) + " has no value"
	} else {
		account.problem += ", and a count or for_each reads this local"
	}
	return account
}

func rejectedForEach(e *rootplan.Error) *explanation {
	keys := e.Fault.Subject
	account := &explanation{problem: "its for_each " + e.Fault.Detail, summary: "Invalid for_each argument"}
	switch shape := keys.Shape(); {
	case keys.Kind == value.Null:
		account.remedy = "Give it an empty map or set, {} or toset([]), for no instances."
	case shape == value.Set && strings.HasSuffix(e.Fault.Detail, "null"):
		account.summary, account.remedy = "Invalid for_each set argument", "Leave null out before the set is made, as compact() does."
	case shape == value.Set && value.KindOf(keys.Element()).IsPrimitive():
		account.summary, account.remedy = "Invalid for_each set argument", "Turn each item into a string with tostring(), in a for expression."
	case shape == value.Set:
		account.summary, account.remedy = "Invalid for_each set argument", "Build a map with a for expression, and key it by an attribute that names each item."
	case keys.Kind == value.Tuple && len(keys.Items) == 0:
		account.problem = "its for_each is [], which is a tuple, not a map or a set of strings"
		account.remedy = "Write {} or toset([]) for no instances. In a conditional, [] becomes a set only while the other branch evaluates to one without an error."
	case shape.IsPrimitive():
		account.remedy = "Give it a map or a set of strings. For a single instance that can be switched off, use count."
	case keys.Element().IsPrimitiveType(), len(keys.Items) > 0 && keys.Items[0].Shape().IsPrimitive():
		account.remedy = "Make a set of it with toset(). Its items must be strings that the plan knows."
	default:
		account.remedy = "Build a map with a for expression, and key it by an attribute that names each item. A list of strings needs only toset()."
	}
	return account
}

func rejectedCount(e *rootplan.Error) *explanation {
	name := keyword(e.Block.Config)
	account := &explanation{problem: "its " + name + " " + e.Fault.Detail, summary: "Invalid " + name + " argument"}
	switch shape := e.Fault.Subject.Shape(); {
	case name != "count":
		account.remedy = "Give it true or false for every input."
	case e.Fault.Subject.Kind == value.Null:
		account.remedy = "Give it 0 for no instances."
	case e.Fault.Detail == "is negative":
		account.remedy = "Keep it from going below zero with max(), or rule these inputs out with a validation."
	case e.Fault.Detail == "is not a whole number":
		account.remedy = "Round it with ceil() or floor(), or rule these inputs out with a validation."
	case shape.IsPrimitive():
		account.summary, account.remedy = "Incorrect value type", "Turn it into a number with a conditional that gives 1 or 0."
	default:
		account.summary, account.remedy = "Incorrect value type", "Count its items with length(), or use for_each."
	}
	return account
}

func rejectedDynamic(e *rootplan.Error) *explanation {
	account := &explanation{
		problem: ownKeysName(e) + " " + e.Fault.Detail,
		summary: "Invalid dynamic for_each value",
		remedy:  "Give it a list: one with a single item for one block, and [] for none.",
	}
	if e.Fault.Subject.Kind == value.Null {
		account.remedy = "Test for null, and give it an empty list or map for no blocks. try() and lookup() pass a null on, and do not use their fallback."
	}
	return account
}

func unlikeBranches(e *rootplan.Error) *explanation {
	first, second := e.Fault.Subject.Shape(), e.Fault.Key.Shape()
	conditional := "a conditional that " + ownKeysName(e) + " needs"
	account := &explanation{
		problem: conditional + " has " + article(first.String()) + " in one branch and " + article(second.String()) + " in the other",
		summary: "Inconsistent conditional result types",
		remedy:  "Give both branches the same kind of value: {} goes with a map, and [] with a list or set. Terraform compares them whichever is taken.",
	}
	if first.IsMapping() && second.IsMapping() || first.IsSequence() && second.IsSequence() {
		account.problem = conditional + " has items of different types in its branches, and Terraform must convert them all to one"
		account.remedy = "Replace the conditional with a for expression whose if clause has the condition, which needs no common type. Or give all items the same attributes."
	}
	return account
}

// secretKeys names the secret, and each step from where it comes in.
func secretKeys(e *rootplan.Error) *explanation {
	name, keys := keyword(e.Block.Config), e.Fault.Subject
	account := &explanation{problem: "its " + name + " " + e.Fault.Detail, summary: "Invalid " + name + " argument"}
	trail := e.Block.SecretIn(e.Fault.Expr)
	if len(trail) > 0 {
		account.problem += ", as it depends on " + trail[0].Name + ", which " + trail[0].Why
	}
	for _, passed := range trail {
		account.causes = append(account.causes, step{passed.Module.Path(), passed.At, passed.Name + " " + passed.Why})
	}
	switch {
	case keys.Marks&value.Ephemeral != 0:
		account.remedy = "Instances are kept in the state, so decide them by a value that is not ephemeral."
	case keys.Shape().IsMapping():
		account.remedy = "Keys appear in every plan. If they are no secret, loop over nonsensitive(toset(keys(MAP))) and read MAP[each.key], which stays hidden. " +
			"If the secret only decides a condition, wrap that condition in nonsensitive()."
	default:
		account.remedy = "Keys appear in every plan. If they are no secret, wrap the value in nonsensitive(). Else use a map with plain names as keys and the secrets as values."
	}
	return account
}
