package plan

import (
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/lang/eval"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/config"
)

// ignoresWhole reports whether ignore_changes covers all of an argument.
func ignoresWhole(declared *config.Block, name string) bool {
	return slices.ContainsFunc(declared.IgnoreChanges, func(path []string) bool { return len(path) == 1 && (path[0] == name || path[0] == "*") })
}

// ignoresAny reports whether it covers any part of one.
func ignoresAny(declared *config.Block, name string) bool {
	return slices.ContainsFunc(declared.IgnoreChanges, func(path []string) bool { return path[0] == name || path[0] == "*" })
}

// keepIgnored returns an argument's new value with the old one's ignored parts. It is not exact where we cannot find them.
func keepIgnored(declared *config.Block, name string, before, after *value.Value) (kept *value.Value, isExact bool) {
	if ignoresWhole(declared, name) {
		return before, true
	}
	isExact = true
	for _, path := range declared.IgnoreChanges {
		if path[0] != name {
			continue
		}
		if next := keepAt(path[1:], before, after); next != nil {
			after = next
		} else {
			isExact = false
		}
	}
	return after, isExact
}

func keepAt(path []string, before, after *value.Value) *value.Value {
	if len(path) == 0 {
		return before
	}
	if before.Kind == value.Null && after.Kind == value.Null {
		return after
	}
	if before.Kind.IsSequence() || after.Kind.IsSequence() {
		return keepItem(path, before, after)
	}
	if !before.Kind.IsMapping() && before.Kind != value.Null || !after.Kind.IsMapping() && after.Kind != value.Null {
		return nil
	}
	item := keepAt(path[1:], orNull(before.Get(path[0])), orNull(after.Get(path[0])))
	if item == nil {
		return nil
	}
	items := map[string]*value.Value{}
	for n, key := range after.Keys {
		items[key] = after.Items[n]
	}
	if items[path[0]] = item; item.Kind == value.Null {
		delete(items, path[0])
	}
	if len(items) == 0 && isZero(before) {
		return before
	}
	return value.ObjectOf(items)
}

func keepItem(path []string, before, after *value.Value) *value.Value {
	n, err := strconv.Atoi(path[0])
	rest := path[1:]
	if err != nil {
		n, rest = 0, path // a single block is named without an index
	}
	switch {
	case before.Kind == value.Unknown || after.Kind == value.Unknown || n < 0:
		return nil
	case n >= len(before.Items) && n >= len(after.Items):
		return after
	case n >= len(before.Items) || n >= len(after.Items):
		return nil
	}
	items := slices.Clone(after.Items)
	if items[n] = keepAt(rest, before.Items[n], after.Items[n]); items[n] == nil {
		return nil
	}
	return value.TupleOf(items)
}

// triggers adds what replace_triggered_by brings.
func (c *comparison) triggers() {
	for _, expr := range c.now.Block.Config.ReplaceTriggeredBy {
		diff := Diff{Path: TriggeredPath, Step: Vertex{Block: c.now.Block}, Before: value.Nil, After: value.Nil}
		targets, path, isKnown := c.now.triggerTargets(expr)
		if !isKnown {
			diff.Replaces = value.Maybe
		}
		for _, target := range targets {
			if fires := c.fires(target, path); fires > diff.Replaces {
				diff.Replaces, diff.trigger = fires, target
			}
		}
		if diff.Changes = diff.Replaces; diff.Replaces != value.No {
			c.diffs = append(c.diffs, diff)
		}
	}
}

// mayBeTriggered reports whether replace_triggered_by names anything that the plan may change.
func (i *Instance) mayBeTriggered() bool {
	return slices.ContainsFunc(i.Block.Config.ReplaceTriggeredBy, func(expr hclsyntax.Expression) bool {
		targets, _, isKnown := i.triggerTargets(expr)
		return !isKnown || slices.ContainsFunc(targets, func(target *Instance) bool { return target.Change().Changes != value.No })
	})
}

// fires reports whether the plan updates or replaces an instance, and so changes what is at a path in it.
func (c *comparison) fires(target *Instance, path []*value.Value) value.Truth {
	change, prior := target.Change(), target.Prior()
	switch {
	case change.Action == Created:
		return value.No
	case len(path) == 0, change.Changes == value.No:
		return change.Changes
	case prior == nil:
		return value.Maybe
	}
	before := prior.Attributes
	if prior.Instance != nil {
		before = prior.Instance.Value()
	}
	after := target.Value()
	for _, step := range path {
		if before, after = stepInto(before, step), stepInto(after, step); before == nil || after == nil {
			return value.Maybe
		}
		if after.Is(value.AfterApply) {
			break
		}
	}
	var found difference
	if target.Block.Config.Type == "terraform_data" {
		found = c.differUntyped(before, after)
	} else {
		found = c.differ(before, after, reading{ty: cty.DynamicPseudoType})
	}
	switch found {
	case same:
		return value.No
	case surely:
		return change.Changes
	}
	return value.Maybe
}

func stepInto(v, step *value.Value) *value.Value {
	switch {
	case v.Kind == value.Instance:
		return v.Fields.Field(step.AsText())
	case v.Kind.IsMapping():
		return v.Get(step.AsText())
	case step.IsWhole() && step.Int >= 0 && step.Int < int64(len(v.Items)):
		return v.Items[step.Int]
	}
	return nil
}

// findTriggers records a fault for an item of replace_triggered_by that names no instance.
// One that this plan destroys still counts as there, and a path in an instance need not lead anywhere.
func (i *Instance) findTriggers(e *eval.Evaluator) {
	for _, expr := range i.Block.Config.ReplaceTriggeredBy {
		isNamed := func(origin *value.Origin) bool {
			return origin.IsWhole() && slices.Contains(i.Block.Closure(expr), origin.Owner.(*Block).Config)
		}
		start := len(e.Faults)
		if named := e.Value(expr); isNamed(named.Origin) && named.Origin.Owner.(*Block).Config.HasKeys() {
			e.RequireItems(named, expr)
		}
		if slices.ContainsFunc(e.Faults[start:], func(fault eval.Fault) bool { return !isNamed(fault.Origin) || i.Block.Module.Plan.mayHaveHeld(fault) }) {
			e.Faults = e.Faults[:start]
		}
	}
}

// mayHaveHeld reports whether the state may have the instance that a fault lacks.
func (p *Plan) mayHaveHeld(fault eval.Fault) bool {
	if p.Prior == nil {
		return false
	}
	at := fault.Origin.Owner.(*Block).Path()
	switch key := fault.Key; {
	case p.Prior.MayHold(at):
		return true
	case key == nil || !key.Kind.IsPrimitive():
		return p.Prior.Count(at) > 0
	default:
		return p.Prior.At(at.WithKey(address.Name(key.AsText()))) != nil || key.IsWhole() && p.Prior.At(at.WithKey(address.Index(int(key.Int)))) != nil
	}
}

// triggerTargets returns the instances that an item of replace_triggered_by names, and the path that it takes in them.
func (i *Instance) triggerTargets(expr hclsyntax.Expression) (targets []*Instance, path []*value.Value, isKnown bool) {
	module := i.Block.Module
	steps := i.stepsOf(expr)
	if len(steps) < 2 {
		return nil, nil, false
	}
	declared := module.Node.Module.ByAddress[steps[0].Text+"."+steps[1].Text]
	if declared == nil || declared.Kind != config.Managed {
		return nil, nil, false
	}
	block := module.Block(declared)
	expansion := block.Expansion()
	switch path = steps[2:]; {
	case !expansion.Decided(), !value.TupleOf(path).IsKnown():
		return nil, nil, block.pendingChange() == value.No
	case len(path) == 0, !declared.HasKeys():
		return expansion.Instances, path, true
	}
	key := address.Name(path[0].AsText())
	if declared.Count != nil {
		key = address.Index(int(path[0].Int))
	}
	if target := expansion.Get(key); target != nil {
		targets = append(targets, target)
	}
	return targets, path[1:], true
}

// stepsOf returns the names and keys in a reference, or nil for any other expression.
func (i *Instance) stepsOf(expr hclsyntax.Expression) []*value.Value {
	var steps []*value.Value
	var rest hcl.Traversal
	switch expr := expr.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		rest = expr.Traversal
	case *hclsyntax.RelativeTraversalExpr:
		steps, rest = i.stepsOf(expr.Source), expr.Traversal
	case *hclsyntax.IndexExpr:
		evaluator := i.Block.Module.Plan.evaluator(i)
		steps = append(i.stepsOf(expr.Collection), evaluator.Value(expr.Key))
	}
	for _, step := range rest {
		switch step := step.(type) {
		case hcl.TraverseRoot:
			steps = append(steps, value.StringOf(step.Name))
		case hcl.TraverseAttr:
			steps = append(steps, value.StringOf(step.Name))
		case hcl.TraverseIndex:
			steps = append(steps, value.Constant(step.Key))
		}
	}
	return steps
}

// CreatesFirst reports whether a replacement makes the new object before it destroys the old.
// A resource with create_before_destroy passes that on to all that it depends on.
func (b *Block) CreatesFirst() bool {
	plan := b.Module.Plan
	return b.Config.CreateBeforeDestroy || plan.createdFirst.get(nil, func() map[*Block]bool {
		found := map[*Block]bool{}
		plan.Top.Walk(true, func(block *Block) {
			if block.Config.CreateBeforeDestroy && !found[block] {
				for before := range (Vertex{Block: block}).Before() {
					found[before.Block] = true
				}
			}
		})
		return found
	})[b]
}
