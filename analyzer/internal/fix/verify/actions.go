package verify

import (
	"slices"

	"tfsteady/analyzer/internal/analysis/pairing"
	"tfsteady/analyzer/internal/analysis/rootplan"
	"tfsteady/analyzer/internal/analysis/rules"
	"tfsteady/analyzer/internal/fix"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
)

// planned is an object as one plan has it.
type planned struct {
	*plan.Change
	// instance is nil where the object has none, or where we cannot tell.
	instance *plan.Instance
}

func plannedIn(head *plan.Plan, object *plan.Object) planned {
	instance, _ := head.Top.Instance(object.At)
	return planned{head.ChangeOf(object), instance}
}

// isGone reports whether the object leaves the state, destroyed or not.
func (p planned) isGone() bool { return p.Action == plan.Destroyed || p.Action == plan.Forgotten }

// changes counts an argument that gets another value, whatever the provider does about it.
func (p planned) changes() value.Truth {
	if p.Action == plan.Created {
		return value.No
	}
	return max(p.Changes, p.Rewritten)
}

// actionProblems wants every existing object no worse off, and the harmed ones saved.
func (t *trial) actionProblems() []problem {
	harmed := map[string]bool{}
	for _, g := range t.findings {
		for _, m := range g.Members {
			for _, instance := range m.Instances {
				harmed[instance] = harmed[instance] || m.In == t.baseline
			}
		}
	}
	var problems []problem
	earlier := t.before.Scenarios()
	for i, scenario := range t.after.Scenarios() {
		if scenario.Head.Prior == nil {
			continue
		}
		problems = append(problems, t.unlistedProblems(earlier[i], scenario)...)
		renamed := t.renamedIn(earlier[i])
		for n, object := range scenario.Head.Prior.Objects {
			old := earlier[i].Head.Prior.Objects[n]
			instance, _ := scenario.Head.Top.Instance(object.At)
			if object.Data || instance != nil && !t.reaches(instance.Block) && slices.Equal(old.At, object.At) {
				continue
			}
			before, after := plannedIn(earlier[i].Head, old), plannedIn(scenario.Head, object)
			if t.isWorse(scenario, object, before, after) && !t.listsAllAnew(after) || t.isMisled(renamed, old, object, before, after) ||
				harmed[object.Was.String()] && t.isStillHarmed(after) {
				problems = append(problems, problemAt(before, after))
			}
		}
	}
	return problems
}

// unlistedProblems is for instances that may exist and that the repository does not list. An argument
// of theirs must keep its value when what it reads gets keys, unless the change edits it anyway and no position picks it.
func (t *trial) unlistedProblems(before, after *rootplan.Scenario) (problems []problem) {
	if !t.patch.Has(fix.Rekeys) || before.Base == nil {
		return nil
	}
	argumentOf := func(p *plan.Plan, like *plan.Block, name string) (digest value.Digest) {
		for _, block := range p.Top.Find(like.Path()) {
			for _, instance := range block.Expansion().Evaluated() {
				digest = digest.Mix(p.Digest(instance.Part(name).Value))
			}
		}
		return digest
	}
	seen := map[string]bool{}
	after.Head.Top.Walk(true, func(block *plan.Block) {
		instances, path := block.Expansion().Evaluated(), block.Path().Static()
		if block.Config.Kind != config.Managed || len(instances) == 0 || !instances[0].IsSample() || !t.reaches(block) || seen[path] {
			return
		}
		seen[path] = true
		if slices.ContainsFunc(block.Config.Body.Names(), func(name string) bool {
			applied := argumentOf(before.Base, block, name)
			isByPosition := block.Config.Count != nil && len(pairing.Items(instances[0])) > 0
			return applied != 0 && argumentOf(before.Head, block, name) != argumentOf(after.Head, block, name) &&
				(isByPosition || applied == argumentOf(before.Head, block, name))
		}) {
			problems = append(problems, problem{block: placeOfBlock(block)})
		}
	})
	return problems
}

func problemAt(sides ...planned) problem {
	for _, f := range sides {
		if f.instance != nil {
			return problem{block: placeOfBlock(f.instance.Block)}
		}
	}
	return problem{}
}

func (t *trial) isDropped(scenario *rootplan.Scenario, object *plan.Object) bool {
	return len(t.patch.Dropped) > 0 && slices.Contains(t.patch.Dropped, fix.ObjectName(scenario, object))
}

func (t *trial) isWorse(scenario *rootplan.Scenario, object *plan.Object, before, after planned) bool {
	switch {
	case before.isGone():
		return before.Action == plan.Forgotten && after.Action == plan.Destroyed
	case after.isGone():
		return !t.isDropped(scenario, object)
	case after.instance == nil:
		return before.instance != nil
	case before.Replaces == value.No && after.Replaces == value.Yes:
		return true
	}
	was, is := before.changes(), after.changes()
	switch {
	case was == value.Maybe && t.losesValue(before, after):
		return true
	case is <= was:
		return false
	case is == value.Maybe:
		// A value that we cannot see has another digest once it is respelled.
		return t.patch.Has(fix.Rekeys)
	}
	// Behind an error the plan showed nothing, so what the change itself edits is the author's doing.
	return was == value.No || !t.isEditedByChange(before, after)
}

// listsAllAnew reports whether an object is only updated in arguments that list all the instances of a block.
// The items are others, or in another order, by the change itself: without the patch the list keeps its ids, and what they stand for is rewritten.
func (t *trial) listsAllAnew(after planned) bool {
	if !t.patch.Has(fix.Rekeys) || after.Action != plan.Updated || t.mends(func(r *rules.Result) bool { return r.FixKind == rules.KeyBeforeShift }) {
		return false
	}
	return !slices.ContainsFunc(after.Diffs, func(diff plan.Diff) bool {
		held := map[*plan.Block]map[*plan.Instance]bool{}
		for _, v := range diff.After.OutsideValues() {
			if source, isInstance := v.Unknown.Source.(*plan.Instance); isInstance {
				if held[source.Block] == nil {
					held[source.Block] = map[*plan.Instance]bool{}
				}
				held[source.Block][source] = true
			}
		}
		for block, instances := range held {
			if len(instances) < 2 || len(instances) < len(block.Expansion().Instances) {
				return true
			}
		}
		return len(held) == 0
	})
}

// losesValue reports whether an argument that was an error, and that the change leaves alone, becomes null where the object has a value.
func (t *trial) losesValue(before, after planned) bool {
	prior := after.instance.Prior()
	if before.instance == nil || prior == nil {
		return false
	}
	return slices.ContainsFunc(before.instance.Block.Config.Body.Names(), func(name string) bool {
		if !before.instance.Part(name).Value.HasFailed() {
			return false
		}
		if prior.Instance == nil {
			return turnsNull(prior.Attributes.Get(name), after.instance.Part(name).Value)
		}
		return turnsNull(prior.Instance.Part(name).Value, after.instance.Part(name).Value) &&
			!t.before.IsEdited(plan.Vertex{Block: before.instance.Block, Part: name})
	})
}

func turnsNull(old, now *value.Value) bool {
	if old == nil || old.Kind == value.Null || now == nil || now.Kind == value.Null {
		return old != nil && old.Kind != value.Null
	}
	for i, item := range old.Items {
		if old.Kind.IsMapping() && now.Kind.IsMapping() && turnsNull(item, now.Get(old.Keys[i])) ||
			old.Kind.IsSequence() && now.Kind.IsSequence() && i < len(now.Items) && turnsNull(item, now.Items[i]) {
			return true
		}
	}
	return false
}

func (t *trial) isEditedByChange(before, after planned) bool {
	if before.instance != nil {
		return slices.ContainsFunc(before.instance.Block.Config.Body.Names(), func(name string) bool {
			return t.before.IsEdited(plan.Vertex{Block: before.instance.Block, Part: name})
		})
	}
	return t.after.IsEdited(plan.Vertex{Block: after.instance.Block}) && t.mends(func(r *rules.Result) bool { return r.Error != nil })
}

// isStillHarmed is for an instance that still reads its position. Any other is disturbed only where its item is edited too.
func (t *trial) isStillHarmed(after planned) bool {
	return t.patch.Has(fix.KeepsPosition) && t.patch.Has(fix.Rekeys) && after.instance != nil && after.changes() != value.No
}

// renamedIn returns the new address that each object of a scenario was found to have.
func (t *trial) renamedIn(scenario *rootplan.Scenario) map[*plan.Object]address.Address {
	renamed := map[*plan.Object]address.Address{}
	if !t.patch.Has(fix.Moves) {
		return renamed
	}
	for _, rename := range t.before.Change(scenario).Renames() {
		isMended := slices.ContainsFunc(t.own[placeOfBlock(rename.Block)], func(m target) bool { return m.Renames != nil })
		for _, pair := range slices.Concat(rename.Pairs, rename.Misplaced) {
			for _, object := range pair.Objects {
				to := slices.Concat(pair.To.Path(), object.At[len(pair.From):])
				if twin, _ := scenario.Head.Top.Instance(to); twin != nil && isMended {
					renamed[object] = to
				}
			}
		}
	}
	return renamed
}

// isMisled reports whether an object misses the address that it was to get, or
// a move that was written for another one takes it from its instance, or to another item's.
func (t *trial) isMisled(renamed map[*plan.Object]address.Address, old, object *plan.Object, before, after planned) bool {
	if to, found := renamed[old]; found && !t.patch.Has(fix.Rekeys) {
		return !slices.Equal(object.At, to)
	} else if found {
		return after.instance == nil
	}
	if t.patch.Has(fix.Rekeys|fix.Resizes) || slices.Equal(old.At, object.At) {
		return false
	}
	last := len(object.Moves) - 1
	isByItem := last >= 0 && object.Moves[last].From.Last().Key.Kind != address.NoKey && object.Moves[last].To.Last().Key.Kind == address.StringKey
	return before.instance != nil || after.instance != nil && isByItem
}
