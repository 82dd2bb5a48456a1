package movecheck

import (
	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
)

// BadImport is an import block whose target the plan has no instance for.
type BadImport struct {
	Import *plan.Block
	// To is the target, and Step the first part of it that is not there.
	To   address.Address
	Step int
	// Block is what that step names, or nil where nothing is declared there.
	Block *plan.Block
	// IsSecret is set where a key of To must not be shown.
	IsSecret bool
}

// HasWrongKind reports whether the step's key is not of the kind that its block has.
func (b BadImport) HasWrongKind() bool {
	return b.Block != nil && b.To[b.Step].Key.Kind != address.KindOfKeys(b.Block.Config)
}

// Imports returns the first bad target of each import block.
func Imports(p *plan.Plan) (bad []BadImport) {
	for _, declared := range p.Root.Module.Blocks {
		if declared.Kind != config.Import || declared.Value == nil {
			continue
		}
		block := p.Top.Block(declared)
		for _, instance := range block.Expansion().Instances {
			if found := checkImport(instance); found != nil {
				bad = append(bad, *found)
				break
			}
		}
	}
	return bad
}

func checkImport(instance *plan.Instance) *BadImport {
	p := instance.Block.Module.Plan
	to, isSecret := instance.ImportTarget()
	if to == nil {
		return nil
	}
	bad := BadImport{Import: instance.Block, To: to, IsSecret: isSecret}
	for bad.Step = range to {
		var sure bool
		if bad.Block, sure = p.Top.At(to[:bad.Step+1]); !sure {
			return nil
		} else if bad.Block == nil || bad.HasWrongKind() && bad.Step == len(to)-1 {
			return &bad
		}
		if expansion := bad.Block.Expansion(); bad.HasWrongKind() || expansion.Decided() && expansion.Get(to[bad.Step].Key) == nil {
			// Terraform passes over an import into an address that has an object already.
			if p.Prior != nil && (p.Prior.At(to) != nil || p.Prior.MayHold(to)) {
				return nil
			}
			return &bad
		}
	}
	return nil
}
