package rules

import (
	"maps"
	"slices"
	"strings"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/analysis/rootplan"
	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/plan"
	"tfsteady/internal/english"
)

var _ = define(Rule{ID: finding.PreventDestroy, Level: finding.Failure, Run: func(p *Pass) []*Result {
	if slices.ContainsFunc(p.rejectedMoves(), func(result *Result) bool { return !result.Hidden }) {
		return nil
	}
	var shown, hidden gathered
	judge := func(scenario *rootplan.Scenario) []*Result {
		return append(p.unlistedResults(scenario), p.protectedResults(scenario)...)
	}
	p.judgeEachScenario(judge, func(result *Result, scenario *rootplan.Scenario) {
		if result.Hidden {
			hidden.add(result, scenario)
		} else {
			shown.add(result, scenario)
		}
	})
	results := append(shown, hidden...)
	return append(results, p.inEachSelection(results, p.protectedResults)...)
}})

func (p *Pass) protectedResults(scenario *rootplan.Scenario) (results []*Result) {
	protected := scenario.Judged().Protected()
	for _, name := range slices.Sorted(maps.Keys(protected)) {
		if result := p.protectedResult(scenario, protected[name]); result != nil {
			results = append(results, result)
		}
	}
	return results
}

const lift = " If it is meant, take prevent_destroy off for this change."

// unlistedResults is about protected blocks whose keys come in part from outside the repository.
func (p *Pass) unlistedResults(scenario *rootplan.Scenario) (results []*Result) {
	if !p.judgesPossible() || scenario.Base == nil || len(scenario.Environment.Scenarios) > 1 {
		return nil
	}
	scenario.WalkReached(func(block *plan.Block) {
		if block.Config.PreventDestroy == nil {
			return
		}
		loss := p.Change(scenario).LossOf(block)
		if loss == nil || loss.MayBeEmpty {
			return
		}
		does, why := "destroys", "The block goes from "+keying(loss.Old.Config)+" to "+keying(block.Config)
		remedy := "To keep them, add a moved block for each instance that terraform state list shows."
		if len(loss.ForcedBy) > 0 {
			does, why, remedy = "replaces", "They are replaced by the edit to "+english.List(loss.ForcedBy), "To keep them, undo the edit."
		}
		result := p.blockResult(harmLevel(scenario, block), block, "This change "+does+" the instances of "+block.Path().String()+
			`, which have prevent_destroy, so the plan stops with "Instance cannot be destroyed". `+why+".")
		result.Remedy, result.Hidden = remedy+lift, p.stopsBefore(block)
		p.addCause(result, block.Module.Path(), block.Config.PreventDestroy.Range, block.Config.Address+" has prevent_destroy")
		results = append(results, result)
	})
	return results
}

// protectedResult is about the objects of one block. It is nil where the change does not bring the error.
func (p *Pass) protectedResult(scenario *rootplan.Scenario, objects []*plan.Object) *Result {
	head, first := scenario.Judged(), objects[0]
	instance, _ := head.Top.Instance(first.At)
	if instance != nil && IsPerpetual(instance) {
		return nil
	}
	block, key := lastBlockOn(head, first.At)
	level, name := harmLevel(scenario, block), first.At.Static()
	if slices.ContainsFunc(scenario.Environment.Scenarios, func(other *rootplan.Scenario) bool { return len(other.Judged().Protected()[name]) == 0 }) {
		level = finding.Warning
	}
	subject := andOthers(first.At.String(), len(objects)) + english.ByNumber(len(objects), ", which has", ", which have") +
		` prevent_destroy, so the plan stops with "Instance cannot be destroyed". `
	var result *Result
	if instance != nil {
		result = p.replacementResult(scenario, level, instance, "This change replaces "+subject+"It is replaced because "+p.WhyReplaced(instance)+".")
		result.Remedy = waysToKeep(instance) + lift
	} else {
		result = p.orphanResult(scenario, level, first, block, key, "This change destroys "+subject+whyOrphaned(block, key)+".")
		result.Remedy = "To keep the instance, undo the edit or, where it only has a new address, add a moved block." + lift
	}
	declared, _ := address.Declared(head.Root, first.At)
	calls := first.At[:len(first.At)-1]
	result.Address, result.Identity = name, blockIdentity(address.NodeAt(head.Root, calls).Module, declared)
	result.Instances = addresses(objects)
	result.Hidden = p.stopsBefore(block) || p.stopsBeforeOrphan(head, first)
	p.addCause(result, calls, declared.PreventDestroy.Range, declared.Address+" has prevent_destroy")
	if level == finding.Warning && len(scenario.Environment.Scenarios) > 1 {
		result.Message += " This happens in the workspace " + scenario.Workspace + "."
	}
	return result
}

// stopsBeforeOrphan is stopsBefore for an object whose module instance may be gone. Where all are, base says what it waits for.
func (p *Pass) stopsBeforeOrphan(head *plan.Plan, object *plan.Object) bool {
	if blocks := head.Top.Find(object.At); len(blocks) > 0 || object.Instance == nil {
		return slices.ContainsFunc(blocks, p.stopsBefore)
	}
	own := object.Instance.Block
	return plan.Vertex{Block: own}.IsOrFollows(func(step plan.Vertex) bool {
		return step.Block != own && len(head.Protected()[step.Block.Path().Static()]) > 0
	})
}

// lastBlockOn returns the deepest block on the way to an address that the plan has, and the key that the address has there.
func lastBlockOn(head *plan.Plan, at address.Address) (*plan.Block, address.Key) {
	for ; ; at = at[:len(at)-1] {
		if block, _ := head.Top.At(at); block != nil {
			return block, at.Last().Key
		}
	}
}

func whyOrphaned(block *plan.Block, key address.Key) string {
	switch name := block.Path().String(); {
	case block.Config.Repetition() == nil:
		return "The block " + name + " has no count or for_each"
	case len(block.Expansion().Instances) == 0:
		return "The " + keyword(block.Config) + " of " + name + " now gives no instances"
	case key.Kind == address.NoKey:
		return "The block " + name + " now has " + keyword(block.Config)
	default:
		return "The " + keyword(block.Config) + " of " + name + " does not give the key " + strings.Trim(key.String(), "[]")
	}
}

func (p *Pass) orphanResult(scenario *rootplan.Scenario, level finding.Level, object *plan.Object, block *plan.Block, key address.Key, message string) *Result {
	keys := block.Config.Header
	if repetition := block.Config.Repetition(); repetition != nil {
		keys = repetition.Range
	}
	trace := scenario.TraceKeys(block, key.Text)
	if last := len(object.Moves) - 1; last >= 0 && trace == nil {
		trace = &rootplan.Trace{Edit: rootplan.Edit{Module: object.Moves[last].Module, At: object.Moves[last].Block.To.Range, What: "a moved block"}}
	}
	result := p.tracedResult(level, block, trace, block.Module.Path(), keys, message)
	p.addCause(result, block.Module.Path(), keys, "so "+object.Was.String()+" is destroyed")
	return result
}
