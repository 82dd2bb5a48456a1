package plan

import "tfsteady/analyzer/internal/model/config"

// constantKey is a local in a module's folder. Older versions are noted only where it is evaluated, so plans that note them share apart.
type constantKey struct {
	module     *config.Module
	local      *config.Block
	notesOlder bool
}

// evaluateLocal evaluates one that is made of literals, files and other such locals only once for all plans of the program.
func (i *Instance) evaluateLocal(result *Result) {
	block, plan := i.Block, i.Block.Module.Plan
	key := constantKey{block.Module.Node.Module, block.Config, plan.Inputs.Older != nil}
	if known := plan.constants[key]; known != nil {
		*result, block.isConstant = *known, true
		return
	}
	before := plan.varying
	if i.evaluate(result); plan.varying == before && result.Value.IsKnown() && len(result.Faults) == 0 {
		plan.constants[key], block.isConstant = result, true
	}
}
