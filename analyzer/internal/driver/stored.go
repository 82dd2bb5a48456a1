package driver

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/plan"
	"tfsteady/analyzer/internal/model/schema"
	"tfsteady/analyzer/internal/model/state"
	"tfsteady/analyzer/internal/repo/layout"
)

// placeState finds the one root and environment that the state can belong to.
func (j *Job) placeState(targets []layout.Change) error {
	if j.State == nil || len(targets) == 0 {
		return nil
	}
	objects := storedObjects(j.State).Objects
	var best []*layout.Root
	most := -1
	for _, target := range targets {
		switch n := declaredIn(target.Head, objects); {
		case n > most:
			best, most = []*layout.Root{target.Head}, n
		case n == most:
			best = append(best, target.Head)
		}
	}
	root := best[0]
	switch {
	case len(best) > 1:
		return fmt.Errorf("the state fits the roots %s and %s equally well: exclude one of them in the settings", root.Dir, best[1].Dir)
	case len(j.State.Variables) > 0 && len(j.Layout.VarFiles) == 0 && len(root.Environments) > 1:
		root.Environments = []layout.Environment{{Name: layout.DefaultName}}
	case len(root.Environments) > 1:
		return errors.New("the root " + root.Dir + " has several environments: name the state's with --var-file")
	}
	j.stateRoot = root.Dir
	return nil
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
		var at address.Address
		for _, step := range instance.Module {
			at = at.Child("module."+step.Name, address.KeyOf(step.Key))
		}
		block := instance.Type + "." + instance.Name
		if instance.Mode == schema.Data {
			block = "data." + block
		}
		at = at.Child(block, address.KeyOf(instance.Key))
		existing.Objects = append(existing.Objects, &plan.Object{
			Was: at, At: at, Attributes: loosened(value.Constant(instance.Value)), Data: instance.Mode == schema.Data, Tainted: instance.Tainted,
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
