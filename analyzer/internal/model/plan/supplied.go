package plan

import (
	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/lang/value"
)

// SuppliedAs returns the widest name in [Inputs.Supplied] of an attribute of a data source, or an output of a module.
func (i *Instance) SuppliedAs(name string) string {
	if i.IsSample() || i.Block.Config.Repetition() == nil {
		return i.Path().Static() + "." + name
	}
	return i.Address() + "." + name
}

// supplied returns what the inputs give for an attribute of the instance, else of all its block's, or nil.
func (i *Instance) supplied(name string, ty cty.Type) *value.Value {
	if all := i.Block.Module.Plan.Inputs.Supplied; len(all) > 0 {
		for _, key := range []string{i.Address() + "." + name, i.Path().Static() + "." + name} {
			if given := all[key]; given != nil {
				return value.Convert(given, ty)
			}
		}
	}
	return nil
}
