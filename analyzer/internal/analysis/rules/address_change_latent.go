package rules

import (
	"slices"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/analysis/pairing"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
)

// This file has the part of address-change that is about instances which the repository cannot show.

// mayHaveInstances reports whether the repository's own inputs leave the
// question open: they do not decide the block, or it is a library's and empty.
func (p *Pass) mayHaveInstances(possible pairing.PossibleRename) bool {
	isShown := false
	for _, scenario := range p.Scenarios() {
		if scenario.Base == nil {
			continue
		}
		before, now := scenario.Base.Top.Find(possible.Old.Path()), scenario.Head.Top.Find(possible.Block.Path())
		if slices.ContainsFunc(before, isUndecided) || slices.ContainsFunc(before, hasInstances) && slices.ContainsFunc(now, isUndecided) {
			return true
		}
		isShown = isShown || slices.ContainsFunc(before, hasInstances) && slices.ContainsFunc(now, hasInstances)
	}
	return p.Head.Library && !p.Head.Example && !isShown
}

func isUndecided(block *plan.Block) bool {
	isUnread := block.Config.Kind == config.Call && block.Module.Node.Children[block.Config.Name] == nil
	return block.Expansion().Sample != nil || (isUnread || block.Module.IsSample()) && hasInstances(block)
}

func hasInstances(block *plan.Block) bool { return len(block.Expansion().Instances) > 0 }

func (p *Pass) latentResult(possible pairing.PossibleRename) *Result {
	old, now := possible.Old.Config, possible.Block.Config
	what := possible.Old.Path().Static() + " becomes " + possible.Block.Path().Static()
	remedy := "Add a moved block from " + old.Address + " to " + now.Address + "."
	if possible.Old.Path().Static() == possible.Block.Path().Static() {
		what = now.Address + " goes from " + keying(old) + " to " + keying(now)
		remedy = "Add a moved block for each instance. Where the keys come from callers, each caller must write its own, so release this as a breaking change."
	}
	doubt := "The repository does not say whether any does."
	if now.Kind == config.Call && possible.Block.Module.Node.Children[now.Name] == nil {
		doubt = "The module could not be read, so it may hold none."
	}
	result := p.blockResult(finding.Warning, possible.Block,
		what+" with no moved block, so Terraform will destroy and create anew every instance that exists. "+doubt)
	result.Possible, result.Remedy = &possible, remedy
	return result
}

func keying(block *config.Block) string {
	if block.Count == nil && block.ForEach == nil {
		return "a single instance"
	}
	return keyword(block)
}

// respelledForCallers reports the blocks of a library whose keys are spelled
// anew, where its own inputs give them no instances.
func (p *Pass) respelledForCallers(reported []*Result) (results []*Result) {
	setting := p.Settings[0]
	if !p.Head.Library || p.Head.Example || setting.Open() == nil {
		return nil
	}
	setting.Open().Top.Walk(true, func(block *plan.Block) {
		declared := block.Config
		isReported := func(result *Result) bool { return result.Block.Config == declared }
		if declared.ForEach == nil || declared.Kind != config.Managed && declared.Kind != config.Call || block.Expansion().Decided() ||
			slices.ContainsFunc(reported, isReported) || slices.ContainsFunc(results, isReported) ||
			!p.FollowsEdit(plan.Vertex{Block: block, Part: plan.KeysPart}) ||
			slices.ContainsFunc(setting.Scenarios[0].Head.Top.Find(block.Path()), hasInstances) {
			return
		}
		supposed := setting.Supposing(block)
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

func (p *Pass) respelledResult(block *plan.Block, example pairing.Pair) *Result {
	result := p.blockResult(finding.Warning, block, "The keys of "+block.Config.Address+" are spelled anew ("+wasOf(example)+" would become "+
		example.To.Address()+"), so Terraform will destroy and create anew the instances that callers have.")
	result.Remedy = "Keep the old keys. Else each caller must write a moved block for each instance, so release this as a breaking change."
	return result
}
