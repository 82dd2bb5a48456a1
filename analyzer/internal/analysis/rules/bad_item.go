package rules

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/analysis/rootplan"
	"tfsteady/analyzer/internal/lang/eval"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
	"tfsteady/analyzer/internal/model/refs"
	"tfsteady/internal/english"
)

var _ = define(Rule{ID: finding.BadItem, Level: finding.Failure, Run: func(p *Pass) []*Result {
	return oneForEachLack(p.errorResults(p.itemErrors(), p.lackingItem))
}})

func (p *Pass) itemErrors() []*rootplan.Error {
	sought := rootplan.Sought{Parts: mayReadItem, Is: readsWhatItemLacks}
	errors := append(p.OwnErrors(sought), p.SelectedErrors(sought)...)
	return slices.DeleteFunc(errors, func(e *rootplan.Error) bool {
		return p.restsOnAbsentFile(e.Site) || e.Environment.IsLackOfStandIn(&e.Fault) || !isPlainRead(e.Site) && e.RestsOnPlaceholder() || refusesEveryItem(e) && e.RestsOnDefault()
	})
}

// refusesEveryItem reports whether a function fails for all instances, as cidrsubnet does with a default of "" that every run replaces.
func refusesEveryItem(e *rootplan.Error) bool {
	_, isCall := e.Fault.Expr.(*hclsyntax.FunctionCallExpr)
	return isCall && e.Fault.Kind == eval.Invalid && len(instancesWith(e)) == len(e.Block.Expansion().Instances)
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

func mayReadItem(block *plan.Block, part plan.Part) bool {
	misnames := part.UsesEach && block.Config.ForEach == nil || part.UsesCount && block.Config.Count == nil
	return misnames || !part.Inert && (part.UsesEach || part.UsesCount || part.HasDynamic || part.Loops || part.Selects && isCalledForEachItem(block.Module))
}

func isCalledForEachItem(module *plan.Module) bool {
	return module.Call != nil && (slices.ContainsFunc(module.Call.Block.Parts(), readsOwnKey) || isCalledForEachItem(module.Call.Block.Module))
}

func readsOwnKey(part plan.Part) bool { return part.UsesEach || part.UsesCount }

// readsWhatItemLacks leaves alone what a provider or a module decides, which the repository does not hold.
func readsWhatItemLacks(site rootplan.Site) bool {
	fault := site.Fault
	isLack := fault.Kind == eval.NoSuchKey || fault.Kind == eval.NoSuchAttribute || fault.UsesNull() || isShortList(fault)
	switch {
	case !fault.Sure(), fault.Matters(), fault.Subject != nil && (fault.Subject.Kind == value.Unknown || fault.Subject.Kind == value.Instance):
		return false
	case fault.Kind == eval.Invalid:
		return site.Part != plan.KeysPart && (!fault.Undeclared || misnamedItem(site) != "") && readsItem(site.Block, fault.Expr)
	case !isLack:
		return false
	}
	_, isSplat := fault.Expr.(*hclsyntax.SplatExpr)
	return isSplat || fault.Detail == "zipmap" || readsItem(site.Block, fault.Expr)
}

// misnamedItem returns the argument that a block lacks for the count.index or each that it reads, or "".
func misnamedItem(site rootplan.Site) string {
	read, isRead := site.Fault.Expr.(*hclsyntax.ScopeTraversalExpr)
	if !isRead || !site.Fault.Undeclared || !site.Block.Config.Kind.HasInstances() {
		return ""
	}
	return map[string]string{"count": "count", "each": "for_each"}[read.Traversal.RootName()]
}

func isShortList(fault eval.Fault) bool {
	return fault.Kind == eval.BadCall && (fault.Detail == "zipmap" || fault.Detail == "element")
}

// readsItem reports whether an expression names an item: that of its block, of a loop around it, or of a call that passes its own on.
func readsItem(block *plan.Block, expr hclsyntax.Expression) bool {
	if slices.ContainsFunc(expr.Variables(), func(traversal hcl.Traversal) bool { return namesItem(block, traversal) }) {
		return true
	}
	call := block.Module.Call
	return call != nil && slices.ContainsFunc(block.Closure(expr), func(named *config.Block) bool {
		argument := call.Block.Config.Body.Attribute(named.Name)
		return named.Kind == config.Variable && argument != nil && readsItem(call.Block, argument.Expr)
	})
}

// namesItem holds for each, count, and the name that a for expression or a dynamic block gives.
func namesItem(block *plan.Block, traversal hcl.Traversal) bool {
	declared, _ := refs.Resolve(block.Module.Node.Module, traversal)
	return declared == nil && !slices.Contains([]string{"path", "terraform", "tofu", "self"}, traversal.RootName())
}

// isPlainRead reports whether a fault is a lookup in an item, or with the block's own. Others often come from a default that every run replaces.
func isPlainRead(site rootplan.Site) bool {
	fault := site.Fault
	isAbsent := fault.Kind == eval.NoSuchKey || fault.Kind == eval.NoSuchAttribute
	if read, isRead := fault.Expr.(*hclsyntax.ScopeTraversalExpr); isRead && isAbsent && namesItem(site.Block, read.Traversal) {
		return true
	}
	dynamic := site.Block.Config.Body.Dynamic(site.Part)
	return (isAbsent || isReadOfNull(fault)) && slices.ContainsFunc(fault.Expr.Variables(), func(traversal hcl.Traversal) bool {
		root := traversal.RootName()
		return root == "each" || root == "count" || slices.ContainsFunc(dynamic, func(nested *config.Nested) bool { return nested.Iterator == root })
	})
}

func isReadOfNull(fault eval.Fault) bool {
	return fault.Detail == "Attempt to get attribute from null value" || fault.Detail == "Attempt to index null value" || fault.Detail == "Invalid index"
}

func (p *Pass) lackingItem(e *rootplan.Error) *explanation {
	fault, code := e.Fault, faultyCode(e, "this expression")
	if argument := misnamedItem(e.Site); argument != "" {
		return &explanation{
			problem: "it reads " + code + ", but has no " + argument,
			remedy:  "Read count.index only in a block with count, and each.key or each.value only in one with for_each.",
		}
	}
	account := &explanation{summary: summaryOf(fault)}
	switch {
	case fault.Kind == eval.Invalid:
		account = &explanation{problem: p.whatFails(e.Site, &fault), remedy: "Give the item the form that this expression takes, or handle such an item apart."}
		if call, isCall := fault.Expr.(*hclsyntax.FunctionCallExpr); isCall && fault.Key != nil {
			account.problem = "the template of " + call.Name + "() " + p.whatLacks(&fault)
		} else if !isCall && !strings.HasPrefix(account.problem, code) {
			account.problem = "in " + code + " " + account.problem
		}
	case fault.UsesNull():
		account.problem, account.remedy = p.whatFails(e.Site, &fault), "Set that value in the item, or test it for null before it is used."
	case isShortList(fault):
		account.problem, account.remedy = p.whatFails(e.Site, &fault), "Add the missing items to that list."
	case fault.Subject.Shape().IsSequence() && fault.Key.Kind == value.Number:
		account.problem = code + " " + p.whatLacks(&fault)
		account.remedy = "Add the missing items to that list. If its items are meant to repeat, take them with element(), which starts over at the end."
	case fault.Subject.Shape().IsMapping():
		account.problem = code + " " + p.whatLacks(&fault)
		account.remedy = "Add " + p.Secrets().Show(fault.Key) + " there, or correct its spelling. If it may be left out, give a default with lookup() or try()."
	default:
		account.problem, account.remedy = code+" "+p.whatLacks(&fault), "Give the item the form that the block reads, or read it as what it is."
	}
	if repetition := e.Block.Config.Repetition(); repetition != nil && e.Part != plan.KeysPart && e.Block.Expansion().Decided() {
		account.problem = "for " + p.failingInstances(e) + ", " + account.problem
		account.causes = sourceStep(e.Block)
	} else if module := e.Block.Module; isCalledForEachItem(module) && !p.Secrets().AreQuotedIn(module.Path().String()) && !module.IsSample() {
		account.problem = "in " + module.Path().String() + ", " + account.problem
	}
	return account
}

func instancesWith(e *rootplan.Error) []*plan.Instance {
	return slices.DeleteFunc(slices.Clone(e.Block.Expansion().Instances), func(instance *plan.Instance) bool {
		return !slices.ContainsFunc(instance.Part(e.Part).Faults, func(fault eval.Fault) bool { return fault.Expr == e.Fault.Expr })
	})
}

// failingInstances names the first instance that has an error, and counts the others.
func (p *Pass) failingInstances(e *rootplan.Error) string {
	failing := instancesWith(e)
	first := "its instance " + failing[0].Key.String()
	if p.Secrets().AreQuotedIn(first) {
		first = "one of its instances"
	}
	if len(failing) > 1 {
		return first + " (and " + english.Count(len(failing)-1, "other") + ")"
	}
	return first
}
