package rootplan

import (
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
)

// ForgetCallers frees the plans with unknown inputs, which are the largest. They are made again if they are asked for.
func (s *Plans) ForgetCallers() { s.anyCaller, s.symbolic = nil, [2]*plan.Plan{} }

// AnyCaller returns the scenario of a library's caller of whose inputs nothing is known,
// but that it leaves the new variables to their defaults. It returns nil without a base.
func (s *Plans) AnyCaller() *Scenario {
	if s.anyCaller != nil || s.Base == nil || s.Environments[0].inBase() == nil {
		return s.anyCaller
	}
	_, base := s.Symbolic()
	inputs := base.Inputs
	inputs.Variable = func(variable *config.Block) *value.Value {
		if s.Base.Node.Module.ByAddress[variable.Address] == nil {
			return nil
		}
		return s.unset(variable)
	}
	s.anyCaller = &Scenario{Environment: s.Environments[0], Workspace: s.Environments[0].Scenarios[0].Workspace, Base: base, Head: s.head.Over(base.State(), inputs)}
	return s.anyCaller
}
