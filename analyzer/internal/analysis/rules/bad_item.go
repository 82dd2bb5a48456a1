package rules

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/analysis/rootplan"
	"tfsteady/analyzer/internal/lang/eval"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
	"tfsteady/internal/english"
)

var _ = define(Rule{ID: finding.BadItem, Level: finding.Failure, Run: func(p *Pass) []*Result {
	return oneForEachLack(p.errorResults(p.itemErrors(), p.lackingItem))
}})

func (p *Pass) itemErrors() []*rootplan.Error {
	errors := p.OwnErrors(rootplan.Sought{Parts: mayReadItem, Is: readsWhatItemLacks})
	return slices.DeleteFunc(errors, func(e *rootplan.Error) bool { return p.restsOnAbsentFile(e.Site) })
}

// restsOnAbsentFile reports whether a file that is not committed may bear on a fault: on its expression or its block's keys, not on another argument.
func (p *Pass) restsOnAbsentFile(site rootplan.Site) bool {
	block := site.Block
	if !p.FollowsAbsentFile(site.Vertex()) {
		return false
	} else if block.Config.Repetition() == nil || len(block.Reads()) > 0 || len(block.Config.Body.Dynamic(site.Part)) > 0 {
		return true
	}
	return slices.ContainsFunc(slices.Concat(block.Closure(site.Fault.Expr), block.Closure(block.Config.Repetition().Expr)), func(named *config.Block) bool {
		return named.Kind == config.Call || p.FollowsAbsentFile(plan.Vertex{Block: block.Module.Block(named)})
	})
}

// oneForEachLack lets one finding span the lines of a block that ask one value for one key.
func oneForEachLack(results []*Result) (kept []*Result) {
	for _, result := range results {
		fault := result.Error.Fault
		at := slices.IndexFunc(kept, func(first *Result) bool {
			other := first.Error.Fault
			return first.Block == result.Block && other.Subject == fault.Subject && fault.Key != nil && other.Key != nil && other.Key.AsText() == fault.Key.AsText() &&
				first.File == result.File && first.Line <= result.Line && result.EndLine < first.Line+widest
		})
		if at < 0 {
			kept = append(kept, result)
		} else {
			kept[at].EndLine = max(kept[at].EndLine, result.EndLine)
		}
	}
	return kept
}

func mayReadItem(_ *plan.Block, part plan.Part) bool {
	return !part.Inert && (part.UsesEach || part.UsesCount || part.HasDynamic)
}

// readsWhatItemLacks leaves alone what a provider or a module decides, which the repository does not hold.
func readsWhatItemLacks(site rootplan.Site) bool {
	fault := site.Fault
	isLookup := fault.Kind == eval.NoSuchKey || fault.Kind == eval.NoSuchAttribute || fault.Kind == eval.NullUse && isReadOfNull(fault)
	if !isLookup || !fault.Sure() || fault.Origin != nil || fault.Subject.Kind == value.Unknown || fault.Subject.Kind == value.Instance {
		return false
	}
	dynamic := site.Block.Config.Body.Dynamic(site.Part)
	return slices.ContainsFunc(fault.Expr.Variables(), func(traversal hcl.Traversal) bool {
		root := traversal.RootName()
		return root == "each" || root == "count" || slices.ContainsFunc(dynamic, func(nested *config.Nested) bool { return nested.Iterator == root })
	})
}

func isReadOfNull(fault eval.Fault) bool {
	return fault.Detail == "Attempt to get attribute from null value" || fault.Detail == "Attempt to index null value" || fault.Detail == "Invalid index"
}

func (p *Pass) lackingItem(e *rootplan.Error) *explanation {
	fault, code := e.Fault, faultyCode(e, "this expression")
	account := &explanation{summary: summaryOf(fault)}
	switch shape := fault.Subject.Shape(); {
	case fault.Kind == eval.NullUse:
		account.problem, account.remedy = code+" uses a value that is null", "Set that value in the item, or test it for null before it is used."
	case shape.IsSequence() && fault.Key.Kind == value.Number:
		account.problem = code + " " + p.whatLacks(&fault)
		account.remedy = "Add the missing items to that list. If its items are meant to repeat, take them with element(), which starts over at the end."
	case shape.IsMapping():
		account.problem = code + " " + p.whatLacks(&fault)
		account.remedy = "Add " + p.Secrets().Show(fault.Key) + " there, or correct its spelling. If it may be left out, give a default with lookup() or try()."
	default:
		account.problem, account.remedy = code+" "+p.whatLacks(&fault), "Give the item the form that the block reads, or read it as what it is."
	}
	if repetition := e.Block.Config.Repetition(); repetition != nil && e.Block.Expansion().Decided() {
		account.problem = "for " + p.failingInstances(e) + ", " + account.problem
		account.causes = sourceStep(e.Block)
	}
	return account
}

// failingInstances names the first instance that has an error, and counts the others.
func (p *Pass) failingInstances(e *rootplan.Error) string {
	failing := slices.DeleteFunc(slices.Clone(e.Block.Expansion().Instances), func(instance *plan.Instance) bool {
		return !slices.ContainsFunc(instance.Part(e.Part).Faults, func(fault eval.Fault) bool { return fault.Expr == e.Fault.Expr })
	})
	first := "its instance " + failing[0].Key.String()
	if p.Secrets().AreQuotedIn(first) {
		first = "one of its instances"
	}
	if len(failing) > 1 {
		return first + " (and " + english.Count(len(failing)-1, "other") + ")"
	}
	return first
}
