package verify

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"tfsteady/analyzer/internal/analysis/rules"
	"tfsteady/analyzer/internal/fix"
	"tfsteady/analyzer/internal/lang/eval"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
)

// worlds is what a root makes with one set of inputs, without the patch and with it.
type worlds struct{ before, after *plan.Plan }

// valueProblems wants the same instances, arguments and outputs as before, and no error of a kind that no rule reports.
func (t *trial) valueProblems() []problem {
	if t.patch.Effects == fix.Moves && !t.mends(isError) {
		return nil
	}
	// Terraform's validation also fails in blocks that are switched off.
	problems := t.newErrors(worlds{t.before.Scenarios()[0].Fresh.Validation(), t.after.Scenarios()[0].Fresh.Validation()})
	for _, w := range t.worlds() {
		problems = append(problems, t.newErrors(w)...)
		switch {
		case t.patch.Has(fix.Rekeys) && !t.mends(isError):
			problems = append(problems, t.changedContents(w)...)
		case t.patch.Has(fix.Rekeys): // each part was compared alone
		case t.mends(func(r *rules.Result) bool { return r.Misuse != nil }): // Terraform evaluated nothing before
		default:
			problems = append(problems, t.changedValues(w)...)
		}
	}
	return problems
}

// worlds returns those of the repository's own inputs, and of the inputs that show the patch's faults.
func (t *trial) worlds() []worlds {
	var all []worlds
	before, after := t.before.Scenarios(), t.after.Scenarios()
	for i, scenario := range after {
		all = append(all, worlds{before[i].Fresh.Apply(before[i].Fresh.Inputs), scenario.Fresh.Apply(scenario.Fresh.Inputs)})
	}
	declared := t.before.Head.Node.Module.ByAddress
	seen := map[string]bool{}
	for _, g := range t.findings {
		for _, m := range g.Members {
			if m.In != t.baseline || m.Error == nil || m.Error.Counterexample == nil || seen[counterexampleName(m)] {
				continue
			}
			seen[counterexampleName(m)] = true
			inputs := m.Error.Counterexample.Plan.Inputs
			reloaded := plan.Inputs{Workspace: inputs.Workspace, Variable: func(variable *config.Block) *value.Value {
				return inputs.Variable(declared[variable.Address])
			}}
			all = append(all, worlds{before[0].Fresh.Apply(inputs), after[0].Fresh.Apply(reloaded)})
		}
	}
	return all
}

func counterexampleName(m Member) string {
	w := m.Error.Counterexample
	names := []string{m.Error.Environment.Name, w.Workspace}
	for _, name := range slices.Sorted(maps.Keys(w.Changed)) {
		names = append(names, name+"="+w.Changed[name].Describe())
	}
	return strings.Join(names, "\x00")
}

// newErrors finds the blocks that fail only with the patch. For a fault that
// a rule reports, it is enough that the block was known to have one.
func (t *trial) newErrors(w worlds) []problem {
	var problems []problem
	for _, matters := range []bool{false, true} {
		failing := func(p *plan.Plan) (places []blockPlace) {
			p.Top.Walk(false, func(block *plan.Block) {
				if t.reaches(block) && hasFault(block, func(f eval.Fault) bool { return f.Sure() && f.Matters() == matters }) {
					places = append(places, placeOfBlock(block))
				}
			})
			return places
		}
		after := slices.DeleteFunc(failing(w.after), func(place blockPlace) bool {
			return matters && len(t.baseline.resultsAt[place]) > 0
		})
		if len(after) == 0 {
			continue
		}
		before := failing(w.before)
		for _, place := range after {
			if !slices.Contains(before, place) {
				problems = append(problems, problem{block: place})
			}
		}
	}
	return problems
}

func hasFault(block *plan.Block, matches func(eval.Fault) bool) bool {
	return block.IsEvaluated() && slices.ContainsFunc(block.Parts(), func(part plan.Part) bool {
		return slices.ContainsFunc(block.Faults(part.Name), matches)
	})
}

// content is what a block makes in all its module's instances, whatever the keys are.
type content struct {
	block   blockPlace
	digests []value.Digest
}

func (t *trial) contents(p *plan.Plan) map[string]content {
	digests, all := keylessDigester(), map[string]content{}
	p.Top.Walk(false, func(block *plan.Block) {
		// What is passed in another form shows in the module that it is passed to.
		if !t.reaches(block) || !block.IsObservable() || t.patch.Has(fix.Retypes) && block.Module.Node.Children[block.Config.Name] != nil && block.Config.Kind == config.Call {
			return
		}
		name := block.Path().Static()
		for _, instance := range block.Expansion().Instances {
			all[name] = content{placeOfBlock(block), append(all[name].digests, digests.Of(madeOf(instance)))}
		}
	})
	for _, made := range all {
		slices.Sort(made.digests)
	}
	return all
}

// changedContents finds the blocks that make something else.
func (t *trial) changedContents(w worlds) (problems []problem) {
	before, after := t.contents(w.before), t.contents(w.after)
	either := maps.Clone(before)
	maps.Copy(either, after)
	for name, made := range either {
		if !slices.Equal(before[name].digests, after[name].digests) {
			problems = append(problems, problem{block: made.block})
		}
	}
	return problems
}

func madeOf(instance *plan.Instance) *value.Value {
	if instance.Block.Config.Kind == config.Output {
		return instance.Part(plan.ValuePart).Value
	}
	return instance.Arguments()
}

// changedValues finds the blocks that lose an instance which had no error, gain one, or make something else.
func (t *trial) changedValues(w worlds) []problem {
	digests := value.NewDigester(func(source value.Source) value.Symbol {
		return value.Symbol{Kind: value.Existing, Name: strings.TrimSuffix(source.(*plan.Instance).Address(), "[0]")}
	})
	var edited, others []problem
	shrinks := false
	w.after.Top.Walk(false, func(block *plan.Block) {
		if !t.reaches(block) || !block.IsObservable() {
			return
		}
		old, _ := w.before.Top.At(block.Path())
		switch {
		case old == nil || !old.Expansion().Decided():
		case isKept(old, block, digests):
			shrinks = shrinks || len(block.Expansion().Instances) < len(old.Expansion().Instances)
		case t.patch.Touches(old.Config.Range):
			edited = append(edited, problem{block: placeOfBlock(block)})
		default:
			others = append(others, problem{block: placeOfBlock(block)})
		}
	})
	if shrinks {
		return edited // what reads a block that failed was never evaluated
	}
	return append(edited, others...)
}

func isKept(old, block *plan.Block, digests *value.Digester) bool {
	now, kept := block.Expansion(), 0
	for _, before := range old.Expansion().Instances {
		key := before.Key
		if old.Config.Repetition() == nil && block.Config.Count != nil {
			key = address.Index(0)
		}
		if after := now.Get(key); after != nil && agrees(madeOf(before), madeOf(after), digests) {
			kept++
		} else if after != nil || now.Decided() && !hasFailed(before) {
			return false
		}
	}
	return kept == len(now.Instances)
}

func hasFailed(instance *plan.Instance) bool {
	return slices.ContainsFunc(instance.Block.Parts(), func(part plan.Part) bool {
		return part.Name != plan.KeysPart && (len(instance.Part(part.Name).Faults) > 0 || instance.Part(part.Name).Value.HasFailed())
	})
}

// agrees reports whether a value is as it was, wherever it was no error and we could see it.
func agrees(before, after *value.Value, digests *value.Digester) bool {
	switch {
	case before.Kind == value.Unknown:
		isAttribute := before.Unknown.Source != nil
		return !isAttribute || after.Kind == value.Unknown && (after.Unknown.Source == nil || digests.Of(before) == digests.Of(after))
	case before.HasFailed() && (!before.Kind.IsMapping() || !after.Kind.IsMapping()):
		return true
	case (before.Marks^after.Marks)&value.Secret != 0:
		return false
	case digests.Of(before) == digests.Of(after):
		return true
	case after.Kind == value.Unknown:
		return after.IsOurs()
	case before.Kind.IsMapping() && after.Kind.IsMapping():
		// Arguments leave out what is null.
		return !slices.ContainsFunc(after.Keys, func(key string) bool { return before.Get(key) == nil }) &&
			!slices.ContainsFunc(before.Keys, func(key string) bool { return !agrees(before.Get(key), cmp.Or(after.Get(key), value.Nil), digests) })
	}
	return before.Kind.IsSequence() && after.Kind.IsSequence() &&
		slices.EqualFunc(before.Items, after.Items, func(a, b *value.Value) bool { return agrees(a, b, digests) })
}

// keylessDigester knows an instance by its block and arguments, whatever its key.
func keylessDigester() *value.Digester {
	return value.NewDigester(func(source value.Source) value.Symbol {
		symbol := source.Symbol()
		symbol.Name += " " + source.(*plan.Instance).Path().Static()
		return symbol
	})
}
