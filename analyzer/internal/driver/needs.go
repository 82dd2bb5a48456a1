package driver

import (
	"slices"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/analysis/rootplan"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
)

// needs returns the values that the settings would have to supply to decide a
// block's keys, and none where they cannot.
func needs(scenario *rootplan.Scenario, block *plan.Block) (found []finding.Need) {
	for _, outside := range block.Expansion().Open.DecidingValues() {
		instance, _ := outside.Unknown.Source.(*plan.Instance)
		var more []finding.Need
		switch {
		case outside.Unknown.Outside == value.Environment:
			more = []finding.Need{{Setting: "env", Name: outside.OutsideName(), Type: "string"}}
		case instance == nil:
			more = variablesHolding(scenario, block, outside)
		case instance.Block.Config.Kind != config.Managed:
			more = []finding.Need{{Setting: "inputs", Name: instance.SuppliedAs(outside.Unknown.Op), Type: typeexpr.TypeString(outside.Type())}}
		}
		if len(more) == 0 {
			return nil
		}
		for _, need := range more {
			if !slices.Contains(found, need) {
				found = append(found, need)
			}
		}
	}
	return found
}

// variablesHolding returns the root's variables through which an outside value comes to a block's keys.
func variablesHolding(scenario *rootplan.Scenario, block *plan.Block, outside *value.Value) (found []finding.Need) {
	isSame := func(v *value.Value) bool {
		return v.Unknown.Op == outside.Unknown.Op && v.Unknown.Range() == outside.Unknown.Range()
	}
	for _, variable := range readByKeys(scenario, block, outside) {
		if slices.ContainsFunc(variable.Value().OutsideValues(), isSame) {
			found = append(found, finding.Need{Setting: "inputs", Name: variable.Config.Name, Type: typeexpr.TypeString(variable.Config.Input.Type)})
		}
	}
	return found
}

// readByKeys returns the root's variables that may lead from an outside value to a block's keys.
func readByKeys(scenario *rootplan.Scenario, block *plan.Block, outside *value.Value) (variables []*plan.Block) {
	top := scenario.Head.Top
	if declared := top.Node.Module.ByAddress[outside.Unknown.Op]; declared != nil && outside.Unknown.Outside == value.Variable {
		return []*plan.Block{top.Block(declared)}
	}
	for before := range (plan.Vertex{Block: block, Part: plan.KeysPart}).Before() {
		if before.Block.Config.Kind == config.Variable && before.Block.Module == top {
			variables = append(variables, before.Block)
		}
	}
	return variables
}
