package plan

import (
	"cmp"
	"slices"

	"tfsteady/analyzer/internal/lang/eval"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/address"
)

// MostInstances is the limit for one block.
const MostInstances = 100_000

// instanceCost is the steps that an instance costs, which bounds a root's memory.
const instanceCost = 20

// Expansion is the instances of a block.
type Expansion struct {
	// Keys is the value of count, for_each or enabled, and nil for a single block.
	Keys *value.Value
	// Instances are in the order of their keys.
	Instances []*Instance
	// Open is the unknown value that keeps the keys from being known, if one does.
	Open *value.Value
	// Sample stands for every instance where only we cannot tell the keys.
	Sample *Instance
	Faults []eval.Fault

	reads []string
	sure  memo[[]*Instance]
	ifAny memo[supposed]
}

// Decided reports whether Instances are all the instances.
func (x *Expansion) Decided() bool { return x.Open == nil }

// Evaluated returns the instances, or the sample that stands for them.
func (x *Expansion) Evaluated() []*Instance {
	if x.Sample != nil {
		return []*Instance{x.Sample}
	}
	return x.Instances
}

// InstanceFor returns a sample that stands for the instances of one run of an undecided for_each.
func (x *Expansion) InstanceFor(run value.Run) *Instance {
	key := cmp.Or(run.Key, run.Item).Marked(value.OwnKey)
	return &Instance{Block: x.Sample.Block, key: key, each: run.Item, sample: true}
}

// mostSure bounds the instances of an undecided block that are evaluated beside its sample.
const mostSure = 64

// sureInstances returns those that an undecided block has whatever its outside values are, as "web" in toset(concat(outside, ["web"])).
func (x *Expansion) sureInstances() []*Instance {
	if x.Sample == nil || x.Open.Unknown.FreeInput != nil {
		return nil
	}
	return x.sure.get(nil, func() (sure []*Instance) {
		add := func(key, each *value.Value) {
			sure = append(sure, &Instance{Block: x.Sample.Block, key: key, each: each, sample: true, isSure: true})
		}
		if least, most := x.Open.Bounds(); x.Sample.Block.Config.Count != nil {
			for i := 0; most > 1 && float64(i) < min(least, mostSure); i++ {
				add(value.IntOf(i).Marked(value.OwnKey|value.Position), nil)
			}
			if least >= 1 && most > least {
				add(value.LastIndex(x.Open).Marked(value.OwnKey|value.Position), nil)
			}
			return sure
		}
		runs, _ := x.Keys.Runs()
		for _, run := range runs {
			if run.Over != nil || len(run.If) > 0 || run.Key == nil || run.Key.Shape() != value.String || len(sure) == mostSure {
				continue
			}
			if key := run.Key.Marked(value.OwnKey); x.Keys.Shape() == value.Set {
				add(key, key)
			} else {
				add(key, x.Sample.each) // an entry from outside may take its place
			}
		}
		return sure
	})
}

// supposed is an instance that an undecided block has wherever a collection from outside has an item.
type supposed struct {
	instance *Instance
	over     *value.Value
}

// instanceIfAny gives none where anything else, such as a filter, decides whether an item gives an instance.
func (x *Expansion) instanceIfAny() supposed {
	if x.Sample == nil || x.Open.Unknown.FreeInput != nil || x.Sample.Block.Config.Enabled != nil {
		return supposed{}
	}
	return x.ifAny.get(supposed{}, func() supposed {
		items := x.Keys
		if x.Sample.Block.Config.Count != nil {
			if items = x.Keys.Measured(); items == nil {
				return supposed{}
			}
		}
		runs, _ := items.Runs()
		if items.Shape().IsMapping() && len(runs) > 1 { // only the last of a merge keeps its values
			runs = runs[len(runs)-1:]
		}
		at := slices.IndexFunc(runs, func(run value.Run) bool {
			return run.Over != nil && len(run.If) == 0 && run.Over.Is(value.Opaque) && run.Over.Origin == nil
		})
		switch {
		case at < 0:
			return supposed{}
		case items != x.Keys, runs[at].Over == x.Keys:
			return supposed{x.Sample, runs[at].Over}
		}
		return supposed{x.InstanceFor(runs[at]), runs[at].Over}
	})
}

// SurelyHas reports whether the block has a key, whatever its outside values are.
func (x *Expansion) SurelyHas(key address.Key) bool {
	switch {
	case x.Sample == nil || key.Kind != address.KindOfKeys(x.Sample.Block.Config):
		return x.Get(key) != nil
	case key.Kind == address.IntKey:
		least, _ := x.Open.Bounds()
		return float64(key.Int) < least
	}
	return slices.ContainsFunc(x.sureInstances(), func(sure *Instance) bool { return sure.key.Kind == value.String && sure.key.Text == key.Text })
}

// instanceRuns returns the runs of an undecided block, whose value is all, with instances as their items.
func (x *Expansion) instanceRuns(all *value.Value) ([]value.Run, bool) {
	if x.Sample == nil || x.Sample.Block.Config.Enabled != nil {
		return nil, false
	} else if x.Sample.Block.Config.Count != nil {
		return []value.Run{{Over: all, Item: x.Sample.Value()}}, true
	}
	runs, _ := x.Keys.Runs()
	for i, run := range runs {
		runs[i].Key, runs[i].Item = cmp.Or(run.Key, run.Item), x.InstanceFor(run).Value()
	}
	return runs, false
}

// Get returns the instance with a key, or nil.
func (x *Expansion) Get(key address.Key) *Instance {
	at, found := slices.BinarySearchFunc(x.Instances, key, func(i *Instance, key address.Key) int {
		return address.CompareKeys(i.Key, key)
	})
	if !found {
		return nil
	}
	return x.Instances[at]
}

// Expansion works out the block's instances.
func (b *Block) Expansion() *Expansion {
	if b.expansion != nil {
		return b.expansion
	}
	repetition := b.Config.Repetition()
	if repetition == nil {
		b.expansion = &Expansion{Instances: []*Instance{{Block: b}}}
		return b.expansion
	}
	if b.expanding {
		return &Expansion{Open: b.cycle()}
	}
	b.expanding = true
	x := expander{block: b, expr: repetition.Expr, Evaluator: b.Module.Plan.borrowEvaluator(b.Module)}
	defer b.Module.Plan.giveBack(x.Evaluator)
	x.MakesKeys = true
	x.Walks = b.Module.Call.openForEaches()
	x.result.Keys = x.Keys(x.expr)
	switch keys := x.result.Keys; {
	case keys.Is(value.Failed):
		x.result.Open = keys
	case keys.Kind == value.Null:
		x.reject("is null")
	case repetition == b.Config.Count:
		x.count(keys)
	case repetition == b.Config.ForEach:
		x.forEach(keys)
	default:
		x.enabled(keys)
	}
	if b.Module.Plan.validating {
		x.forValidation()
	}
	x.result.Faults, x.result.reads = x.Faults, x.Reads
	result := x.result
	b.expansion = &result
	return b.expansion
}
