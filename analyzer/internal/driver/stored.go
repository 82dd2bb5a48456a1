package driver

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/analysis/rootplan"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/plan"
	"tfsteady/analyzer/internal/model/schema"
	"tfsteady/analyzer/internal/model/state"
	"tfsteady/analyzer/internal/repo/layout"
)

// State is a real state, or a saved plan. Root and Environment are worked out where they are "".
type State struct {
	*state.State
	File, Root, Environment string
}

// findStateRoots gives each state that names no root the one that declares the most of its resources.
func (j *Job) findStateRoots(targets []layout.Change) error {
	for i, stored := range j.States {
		if stored.Root != "" || len(targets) == 0 {
			continue
		}
		objects := storedObjects(stored.State).Objects
		var best []string
		most := -1
		for _, target := range targets {
			switch n := declaredIn(target.Head, objects); {
			case n > most:
				best, most = []string{target.Head.Dir}, n
			case n == most:
				best = append(best, target.Head.Dir)
			}
		}
		if len(best) > 1 {
			return fmt.Errorf("the state in %s fits the roots %s and %s equally well: name its root, as in --state %[2]s=%[1]s", stored.File, best[0], best[1])
		}
		j.States[i].Root = best[0]
	}
	return nil
}

// placeStates finds the one environment that each state belongs to.
func (j *Job) placeStates(targets []layout.Change) error {
	for i := range j.States {
		stored := &j.States[i]
		at := slices.IndexFunc(targets, func(target layout.Change) bool { return target.Head.Dir == stored.Root })
		if at < 0 && (stored.Root == "" || slices.ContainsFunc(j.Skips, stored.explainedBy)) {
			continue
		} else if at < 0 {
			return fmt.Errorf("the state in %s is for %s, which is no root that is analysed; `tfsteady instances` lists them", stored.File, stored.Root)
		}
		if err := stored.place(targets[at].Head); err != nil {
			return err
		}
		for _, other := range j.States[:i] {
			if other.Root == stored.Root && other.Environment == stored.Environment {
				return fmt.Errorf("the states in %s and %s are both for the environment %s of %s", other.File, stored.File, stored.Environment, rootplan.RootName(stored.Root))
			}
		}
	}
	return nil
}

// explainedBy reports whether a skip may be why the state's root is not analysed.
func (s *State) explainedBy(skip finding.Skip) bool {
	return skip.Blocking || path.Dir(skip.File) == s.Root
}

func (s *State) place(root *layout.Root) error {
	var names []string
	for _, environment := range root.Environments {
		names = append(names, environment.Name)
	}
	switch {
	case slices.Contains(names, s.Environment):
	case s.Environment != "":
		return fmt.Errorf("%s has no environment %s; it has %s", rootplan.RootName(root.Dir), s.Environment, strings.Join(names, ", "))
	case len(names) == 1:
		s.Environment = names[0]
	case len(s.Variables) > 0:
		s.Environment, root.Environments = layout.DefaultName, []layout.Environment{{Name: layout.DefaultName}}
	default:
		return fmt.Errorf("%s has several environments (%s): name the state's, as in --state %s@%s=%s, or give its values with --var-file",
			rootplan.RootName(root.Dir), strings.Join(names, ", "), root.Dir, names[0], s.File)
	}
	return nil
}

// statesOf returns a root's states by environment.
func (j *Job) statesOf(root *layout.Root) map[string]rootplan.Stored {
	states := map[string]rootplan.Stored{}
	for _, stored := range j.States {
		if stored.Root == root.Dir {
			states[stored.Environment] = rootplan.Stored{State: storedObjects(stored.State), Variables: storedVariables(stored.State)}
		}
	}
	return states
}

func declaredIn(root *layout.Root, objects []*plan.Object) int {
	n := 0
	for _, object := range objects {
		if declared, _ := address.Declared(root.Node, object.At); declared != nil {
			n++
		}
	}
	return n
}

func storedObjects(stored *state.State) *plan.State {
	existing := &plan.State{}
	for _, name := range slices.Sorted(maps.Keys(stored.Instances)) {
		instance := stored.Instances[name]
		existing.Objects = append(existing.Objects, &plan.Object{
			Was: instance.Address, At: instance.Address, Attributes: loosened(value.Constant(instance.Value)), Data: instance.Mode == schema.Data, Tainted: instance.Tainted,
		})
	}
	return existing
}

// loosened marks the arrays of which the file does not say whether they are sets.
func loosened(v *value.Value) *value.Value {
	if len(v.Items) > 0 && v.Kind != value.Set {
		items := make([]*value.Value, len(v.Items))
		for i, item := range v.Items {
			items[i] = loosened(item)
		}
		v = v.WithItems(items)
	}
	if v.Kind == value.Tuple {
		return v.Marked(value.Loose)
	}
	return v
}

func storedVariables(stored *state.State) map[string]*value.Value {
	variables := map[string]*value.Value{}
	for name, v := range stored.Variables {
		if v != cty.NilVal {
			variables[name] = value.Constant(v)
		}
	}
	return variables
}
