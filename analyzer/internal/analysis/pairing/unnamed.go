package pairing

import (
	"slices"
	"strings"

	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
)

// isUnnamed reports whether a resource's arguments only say how to make it, and
// not which object it is. Two passwords of one length have nothing else in common.
func isUnnamed(instance *plan.Instance) bool {
	declared, arguments := instance.Block.Config, instance.Arguments()
	switch {
	case declared.Kind != config.Managed:
		return false
	case strings.HasPrefix(declared.Type, "random_"), strings.HasPrefix(declared.Type, "time_"), declared.Type == "tls_private_key", declared.Type == "aws_eip":
		return !slices.ContainsFunc(arguments.Keys, func(name string) bool {
			return slices.Contains([]string{"keepers", "triggers", "prefix", "input", "tags", "instance", "network_interface"}, name)
		})
	}
	return !slices.ContainsFunc(arguments.Items, func(v *value.Value) bool {
		return v.Kind != value.Bool && (v.Kind != value.Number || declared.Type == "terraform_data")
	})
}

// isUnrelated reports whether only arguments that name nothing link an orphan and a created instance.
func (s *search) isUnrelated(gone *orphan, created *plan.Instance) bool {
	isNamesake := gone.at.Last().Name == created.Block.Config.Address && len(gone.at) != len(created.Path())
	return isUnnamed(created) && !isSameBlock(gone, created) && !isNamesake && len(gone.objects[0].Moves) == 0 && !s.keepsReaders(gone, created)
}
