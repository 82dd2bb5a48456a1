package layout

import (
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/base/budget"
	"tfsteady/analyzer/internal/lang/eval"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
	"tfsteady/analyzer/internal/model/schema"
	"tfsteady/analyzer/internal/repo/terragrunt"
)

// This file works out what a unit hands to those that depend on it, once it is applied.

// maxUpstream bounds a chain of units that lead to one's outputs.
const maxUpstream = 1000

func (u *unit) dependencies() []string {
	return slices.Compact(slices.Sorted(slices.Values(u.gather(func(r run) []string { return r.Dependencies }))))
}

// depths has the length of the longest chain of dependencies above each unit.
type depths struct {
	sync.Mutex
	byDir map[string]int
}

// followsDependencies is false for a unit behind a cycle of them, which Terragrunt rejects.
// Without that, work on outputs could wait for itself.
func (s *revision) followsDependencies(u *unit) bool {
	s.depths.Lock()
	defer s.depths.Unlock()
	if s.depths.byDir == nil {
		s.depths.byDir = map[string]int{}
	}
	return s.depth(u) < maxUpstream
}

func (s *revision) depth(u *unit) int {
	depth, known := s.depths.byDir[u.dir]
	if !known {
		s.depths.byDir[u.dir] = maxUpstream // what a cycle sees
		for _, dir := range u.dependencies() {
			if other := s.unit(dir); other != nil {
				depth = max(depth, s.depth(other)+1)
			}
		}
		s.depths.byDir[u.dir] = depth
	}
	return depth
}

// withOutputs returns a run of a unit in which its dependencies are applied.
func (s *revision) withOutputs(u *unit, r run, env map[string]string) terragrunt.Run {
	return terragrunt.Run{Env: env, Outputs: func(dir string) terragrunt.Outputs {
		if !slices.Contains(r.Dependencies, dir) || !s.followsDependencies(u) {
			return nil
		}
		found := s.outputsOf(dir, env)
		if found == nil || found.run.isGuessed() && !r.isGuessed() {
			return nil
		}
		return found
	}}
}

func (r run) isGuessed() bool { return r.environment.Guessed || r.Source.Guessed }

// outputs are those of a unit in one environment.
type outputs struct {
	revision *revision
	unit     *unit
	run      run
	env      map[string]string
}

// outputsOf returns nil unless the unit can be planned, in exactly one environment that agrees with env.
func (s *revision) outputsOf(dir string, env map[string]string) *outputs {
	u := s.unit(dir)
	if u == nil {
		return nil
	}
	agreeing := slices.DeleteFunc(slices.Clone(u.runs), func(r run) bool {
		for name, text := range env {
			if own, isSet := r.Env[name]; isSet && own != text {
				return true
			}
		}
		return false
	})
	if len(agreeing) != 1 {
		return nil
	}
	found := &outputs{revision: s, unit: u, run: agreeing[0], env: map[string]string{}}
	maps.Copy(found.env, env)
	maps.Copy(found.env, found.run.Env)
	if found.applied(false).values == nil {
		return nil
	}
	return found
}

// Names implements terragrunt.Outputs.
func (o *outputs) Names() []string { return slices.Sorted(maps.Keys(o.applied(false).values)) }

// Value implements terragrunt.Outputs. It reads the units further up only for an output that comes from them.
func (o *outputs) Value(name string) *value.Value {
	return o.applied(o.applied(false).passedOn[name]).values[name]
}

type outputsKey struct {
	dir, env string
	followed bool
}

// applied has a nil value for an output that is not in the state, and no values where the unit cannot be planned.
type applied struct {
	values map[string]*value.Value
	// passedOn has the outputs that wait for those of another unit.
	passedOn map[string]bool
}

func (o *outputs) applied(followed bool) applied {
	s := o.revision
	return s.applied.Get(outputsKey{o.unit.dir, fmt.Sprintf("%q", o.env), followed}, func() (result applied) {
		loaded := o.run
		if followed {
			loaded = s.reload(o.run, s.withOutputs(o.unit, o.run, o.env))
		} else if !maps.Equal(o.env, o.run.Env) {
			loaded = s.reload(o.run, terragrunt.Run{Env: o.env})
		}
		root, _ := s.rootOfRuns([]run{loaded}) // its own review names the skips
		if root != nil {
			budget.Guard(func() { result = s.apply(root) })
		}
		return result
	})
}

func (s *revision) apply(root *Root) applied {
	environment := root.Environments[0]
	workspace := plan.AnyWorkspace()
	if environment.Workspace != "" {
		workspace = value.StringOf(environment.Workspace)
	}
	context := &eval.Context{Engine: root.Engine, Budget: s.loader.Budgets.Outputs()}
	world := plan.NewProgram(root.Node, context, schema.Builtin(), s.index).Apply(plan.Inputs{
		Workspace: workspace, Supplied: environment.Supplied(),
		Variable: func(variable *config.Block) *value.Value { return environment.Input(variable, s.index) },
	})
	result := applied{values: map[string]*value.Value{}, passedOn: map[string]bool{}}
	for _, declared := range root.Node.Module.Blocks {
		if declared.Kind != config.Output {
			continue
		}
		v := world.Top.Block(declared).Value()
		if result.values[declared.Name] = nil; v.Kind != value.Null && !v.HasFailed() {
			result.values[declared.Name] = stored(world, root.Dir, declared, v)
		}
		result.passedOn[declared.Name] = slices.ContainsFunc(v.OutsideValues(), func(v *value.Value) bool { return v.Unknown.Outside == value.Dependency })
	}
	return result
}

// stored returns an output as the state holds it, free of the plan that made it. A part that is unknown
// or secret is known by what it is made from, such as the id of one instance, and not by its position.
func stored(world *plan.Plan, dir string, output *config.Block, v *value.Value) *value.Value {
	world.Context.Budget.Spend(1)
	switch {
	case v.Kind == value.Unknown, v.Kind == value.Instance, v.Kind == value.Set && !v.IsKnown(), v.Marks&value.Secret != 0:
		ty := cty.DynamicPseudoType
		if v.Shape().IsPrimitive() {
			ty = v.Type()
		}
		unknown := terragrunt.UnknownOutput(dir, output.Name, ty, output.Header, value.StringOf(fmt.Sprint(world.Digest(v))))
		unknown.Unknown.NotNull = !v.MayBeNull()
		return unknown
	case v.Kind == value.Null:
		return value.Nil
	case v.Kind.IsPrimitive():
		return v.Unmarked(v.Marks).From(nil)
	}
	items := make([]*value.Value, len(v.Items))
	for i, item := range v.Items {
		items[i] = stored(world, dir, output, item)
	}
	if v.Kind.IsMapping() {
		return value.SortedObject(v.Keys, items)
	}
	return value.TupleOf(items)
}

// changesOutputs reports whether the change gives the unit in a folder other outputs.
func (r *reach) changesOutputs(dir string) bool {
	return r.outputs.Get(dir, func() bool {
		u := r.after.unit(dir)
		return u != nil && (r.affects(dir) || r.mayRead(dir)) && slices.ContainsFunc(u.runs, func(one run) bool {
			before, after := r.before.outputsOf(dir, one.Env), r.after.outputsOf(dir, one.Env)
			if before == nil || after == nil {
				return before != after
			}
			return slices.ContainsFunc(slices.Concat(before.Names(), after.Names()), func(name string) bool {
				return !Value{Value: before.Value(name)}.Same(Value{Value: after.Value(name)})
			})
		})
	})
}
