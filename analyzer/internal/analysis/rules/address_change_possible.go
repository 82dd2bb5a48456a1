package rules

import (
	"cmp"
	"slices"
	"strings"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/analysis/pairing"
	"tfsteady/analyzer/internal/analysis/rootplan"
	"tfsteady/analyzer/internal/base/budget"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
	"tfsteady/internal/english"
)

// This file has the part of address-change that is about instances which the repository cannot show.

func (p *Pass) possibleRenames(sure []*Result) []*Result {
	if !p.judgesPossible() {
		return nil
	}
	var respelled []*Result
	p.SearchForCallers(func(allowance *budget.Allowance) { respelled = p.respelledForCallers(sure, allowance) })
	return append(respelled, p.possibleResults(slices.Concat(sure, respelled), func(scenario *rootplan.Scenario, isForCallers bool) (results []*Result) {
		for _, rename := range p.Change(scenario).PossibleRenames(scenario.Reaches) {
			if !isForCallers || rename.Before != nil || !p.showsInstances(rename) {
				results = append(results, p.possibleRenameResult(scenario, rename))
			}
		}
		return results
	})...)
}

// showsInstances reports whether the repository's own inputs give both blocks instances, and so have settled the question.
func (p *Pass) showsInstances(rename *pairing.PossibleRename) bool {
	return slices.ContainsFunc(p.Scenarios(), func(scenario *rootplan.Scenario) bool {
		return scenario.Base != nil && slices.ContainsFunc(scenario.Base.Top.Find(rename.Old.Path()), hasInstances) &&
			slices.ContainsFunc(scenario.Head.Top.Find(rename.Block.Path()), hasInstances)
	})
}

func hasInstances(block *plan.Block) bool { return len(block.Expansion().Instances) > 0 }

func (p *Pass) possibleRenameResult(scenario *rootplan.Scenario, rename *pairing.PossibleRename) *Result {
	if rename.Pairs != nil {
		return p.callPairsResult(scenario, rename)
	}
	old, now := rename.Old.Config, rename.Block.Config
	from, to := rename.Old.Path().Static(), rename.Block.Path().Static()
	keepsKeys := (old.ForEach == nil) == (now.ForEach == nil)
	outcome, remedy := " under new keys, because ", "Add a moved block for each instance that terraform state list shows."
	if p.Head.Library {
		remedy = "Add a moved block for each instance. Where the keys come from callers, each caller must write its own, so release this as a breaking change."
	}
	switch {
	case rename.Before != nil:
		outcome += "the keys are spelled another way"
		if before, after := nameItem(p.Secrets(), rename.Before), nameItem(p.Secrets(), rename.After); before != "" && after != "" {
			outcome += ": " + before + " becomes " + after
		}
		remedy = "Keep the old keys if you can. " + strings.Replace(remedy, "Add", "Else add", 1)
	case !rename.IsRenamed:
		outcome += "the block goes from " + keying(old) + " to " + keying(now) + " and no moved block gives the instances their new addresses"
	default:
		outcome = " in " + to + ", because no moved block leads them there"
	}
	switch {
	case rename.Stays && (rename.HasSeveral || old.ForEach != nil || now.ForEach != nil): // Terraform moves no whole block that is still declared
		remedy += " Delete them before the flag is flipped back."
	case rename.Stays:
		remedy = addMove(rename, old.Count != nil, now.Count != nil) + " Delete it before the flag is flipped back."
	case rename.Before == nil && keepsKeys:
		remedy = addMove(rename, old.Count != nil && now.Count == nil, old.Count == nil && now.Count != nil)
	}
	if rename.IsAmbiguous {
		remedy = "Add a moved block from each old block to its new one. The code does not say which is which."
	}
	result := p.blockResult(finding.Warning, rename.Block,
		"Terraform will destroy any instances that "+from+" has and create them again"+outcome+". "+p.whyUndecided(rename.Old))
	result.Possible, result.Remedy = rename, remedy
	result.HasNoFix = rename.IsAmbiguous || rename.Stays || rename.Before != nil || !rename.IsRenamed && from != to
	p.addEdits(result, scenario.Environment, plan.VertexOf(rename.Block, plan.KeysPart))
	return result
}

// callPairsResult has a fix only where one set of inputs says which keys there are.
func (p *Pass) callPairsResult(scenario *rootplan.Scenario, rename *pairing.PossibleRename) *Result {
	first, more := rename.Pairs[0], len(rename.Pairs)-1
	from, to := first.Old.Address(), first.To.Address()
	if p.Secrets().AreQuotedIn(from + to) {
		from, to = first.Old.Path().Static(), first.To.Path().Static()
	}
	message := "Terraform will destroy what " + from + " holds and create it again in " + to + ", because no moved block leads it there. "
	if more > 0 {
		message += "The same goes for " + english.Count(more, "other instance") + ". "
	}
	result := p.blockResult(finding.Warning, rename.Block, message+p.whyUndecided(rename.Old))
	result.Possible, result.Remedy = rename, "Add a moved block from each old instance of the call to its new one."
	result.HasNoFix = rename.IsAmbiguous || len(p.Scenarios()) > 1 || scenario != p.Scenarios()[0]
	p.addEdits(result, scenario.Environment, plan.VertexOf(rename.Block, plan.KeysPart))
	return result
}

// addMove writes its addresses for the innermost module that holds both blocks, where they need no keys of calls.
func addMove(rename *pairing.PossibleRename, fromFirst, toFirst bool) string {
	from, to, where := rename.Old.Path(), rename.Block.Path(), ""
	for len(from) > 1 && len(to) > 1 && from[0].Name == to[0].Name {
		from, to, where = from[1:], to[1:], " in the module that "+from[0].Name+" calls"
	}
	first := map[bool]string{true: "[0]"}
	return "Add a moved block from " + from.String() + first[fromFirst] + " to " + to.String() + first[toFirst] + where + "."
}

func keying(block *config.Block) string {
	if !block.HasKeys() {
		return "a single instance"
	}
	return keyword(block)
}

// respelledForCallers reports the blocks of a library whose keys are spelled
// anew, where its own inputs give them no instances.
func (p *Pass) respelledForCallers(reported []*Result, allowance *budget.Allowance) (results []*Result) {
	environment := p.Environments[0]
	if !p.Head.Library || p.Head.Example || environment.OpenPlan() == nil {
		return nil
	}
	environment.WalkReached(environment.OpenPlan(), func(block *plan.Block) {
		declared := block.Config
		isReported := func(result *Result) bool { return result.Block.Config == declared }
		if declared.ForEach == nil || declared.Kind != config.Managed && declared.Kind != config.Call || block.Expansion().Decided() ||
			slices.ContainsFunc(reported, isReported) || slices.ContainsFunc(results, isReported) ||
			!p.FollowsEdit(plan.Vertex{Block: block, Part: plan.KeysPart}) ||
			slices.ContainsFunc(environment.Scenarios[0].Head.Top.Find(block.Path()), hasInstances) || p.spellsKeysAlike(block) {
			return
		}
		supposed := environment.Supposing(block, allowance)
		if supposed == nil {
			return
		}
		for _, rename := range pairing.Compare(supposed.Head, supposed.Base).Renames() {
			if rename.Block.Config == declared && len(rename.Pairs) > 0 {
				results = append(results, p.respelledResult(block, rename.Pairs[0]))
				return
			}
		}
	})
	return results
}

// spellsKeysAlike reports whether head computes each key of a block that base does, whatever the inputs are. Filters may differ.
func (p *Pass) spellsKeysAlike(block *plan.Block) bool {
	head, base := p.Symbolic()
	old, _ := address.Declared(base.Root, block.Path())
	if old == nil || old.ForEach == nil || len(block.Module.Node.Module.Moves) > 0 {
		return false
	}
	now := keyDigests(head, block)
	return !slices.ContainsFunc(keyDigests(base, block), func(key value.Digest) bool { return !slices.Contains(now, key) })
}

func keyDigests(p *plan.Plan, block *plan.Block) (digests []value.Digest) {
	for _, same := range p.Top.Find(block.Path()) {
		runs, _ := same.Expansion().Keys.Runs()
		for _, run := range runs {
			digests = append(digests, p.Digest(cmp.Or(run.Key, run.Item)))
		}
	}
	return digests
}

func (p *Pass) respelledResult(block *plan.Block, example pairing.Pair) *Result {
	outcome, keep := "under new keys, because the keys are spelled another way", "Keep the old keys."
	if example.From.Last().Key == example.To.Key {
		outcome, keep = "in "+block.Config.Address+", because no moved block leads them there", "Keep them in the old block."
	}
	result := p.blockResult(finding.Warning, block, "Terraform will destroy the instances of "+example.From.Last().Name+
		" that callers have and create them again "+outcome+": "+wasOf(example)+" would become "+example.To.Address()+".")
	result.Remedy = keep + " Else each caller must write a moved block for each instance, so release this as a breaking change."
	return result
}
