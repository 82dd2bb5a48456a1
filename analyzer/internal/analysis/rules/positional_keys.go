package rules

import (
	"slices"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/analysis/pairing"
	"tfsteady/analyzer/internal/lang/eval"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
)

var _ = define(Rule{ID: finding.PositionalKeys, Level: finding.Notice, Fix: KeyBeforeShift, Run: func(p *Pass) []*Result {
	var results []*Result
	settled := map[*config.Block]bool{}
	for _, scenario := range p.Scenarios() {
		if compared := p.Change(scenario); compared != nil {
			for _, shift := range compared.Shifts() {
				settled[shift.Block.Config] = true
			}
		}
	}
	for _, earlier := range p.Earlier() {
		if earlier.Rule == finding.IndexShift {
			settled[earlier.Block.Config] = true
		}
	}
	visit := func(block *plan.Block) {
		declared := block.Config
		isRepeated := declared.Repetition() != nil && (declared.Kind == config.Managed || declared.Kind == config.Call)
		if !isRepeated || settled[declared] || block.Module.Node.Remote || p.LeavesToAnother(block.Module) {
			return
		}
		if instances := block.Expansion().Evaluated(); len(instances) > 0 && instances[0].IsPositional() && p.isNewOrChanged(block) {
			if result := p.positionalResult(instances[0]); result != nil {
				results, settled[declared] = append(results, result), true
			}
		}
	}
	for _, environment := range p.Environments {
		environment.WalkReached(environment.Scenarios[0].Fresh, visit)
	}
	if open := p.Environments[0].OpenPlan(); open != nil {
		p.Environments[0].WalkReached(open, visit)
	}
	return results
}})

// isNewOrChanged also counts a block whose keys become positions through an edit elsewhere.
func (p *Pass) isNewOrChanged(block *plan.Block) bool {
	if p.IsEdited(plan.Vertex{Block: block}) {
		return true
	}
	base := p.Scenarios()[0].Base
	return base != nil && block.Config.ForEach != nil && slices.ContainsFunc(base.Top.Find(block.Path()), func(old *plan.Block) bool {
		instances := old.Expansion().Evaluated()
		return len(instances) > 0 && !instances[0].IsPositional()
	})
}

func (p *Pass) positionalResult(instance *plan.Instance) *Result {
	block := instance.Block
	name, at := block.Config.Address, block.Config.Repetition().Expr.Range()
	how, isInModule := "has keys that are positions in a list", false
	if block.Config.Count != nil {
		pick := listPick(instance)
		switch isInModule = pick == nil && pairing.TakesItemInModule(instance); {
		case isInModule:
			how = "passes count.index to a module that takes its item by position"
		case pick == nil:
			return nil
		default:
			at = pick.Expr.Range()
			how = "takes " + codeOr(block.Module.Node.Module, at, "an item of a list") + " by position"
		}
	}
	result := p.blockResult(finding.Notice, block,
		name+" "+how+", so inserting, removing or reordering an item will rewrite or replace the instances after it.")
	result.Remedy = "Give " + name + " a for_each keyed by something that names the item."
	if result.HasNoFix = isInModule; isInModule {
		result.Remedy += " Pass the module the item itself."
	}
	p.addCause(result, block.Module.Path(), at, "the position decides which item an instance is for")
	return result
}

// listPick returns where a count instance takes an item from the list that sets
// the count. One that follows another block's instances is that block's concern.
func listPick(instance *plan.Instance) *eval.Pick {
	if keys := instance.Block.Expansion().Keys; keys.Kind == value.Unknown && keys.Unknown.Max <= 1 {
		return nil
	}
	module := instance.Block.Module.Node.Module
	items := pairing.Items(instance)
	at := slices.IndexFunc(items, func(item pairing.Item) bool {
		source := module.ByAddress[item.Source]
		isLiteral := item.Source == "" && item.Value.IsKnown() && len(instance.Block.Expansion().Instances) > 1
		return isLiteral || source != nil && source.Kind != config.Managed
	})
	if at < 0 {
		return nil
	}
	return &items[at].Picks[0]
}
