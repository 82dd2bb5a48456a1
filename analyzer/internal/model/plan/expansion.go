package plan

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/base/budget"
	"tfsteady/analyzer/internal/lang/eval"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/config"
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
			return sure
		}
		runs, _ := x.Keys.Runs()
		for _, run := range runs {
			if run.Over != nil || len(run.If) > 0 || run.Key == nil || run.Key.Kind != value.String || len(sure) == mostSure {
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

// instanceRuns returns the runs of an undecided for_each, with instances as their items.
func (x *Expansion) instanceRuns() ([]value.Run, bool) {
	if x.Sample == nil {
		return nil, false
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

// expander turns the value of count, for_each or enabled into instances.
type expander struct {
	*eval.Evaluator
	block  *Block
	expr   hclsyntax.Expression
	result Expansion
}

// reject records a value that Terraform refuses. The reason ends the sentence "for_each ...".
func (x *expander) reject(reason string) {
	x.result.Open = x.Fail(eval.Fault{Kind: eval.InvalidKeys, Expr: x.expr, Subject: x.result.Keys, Detail: reason})
}

func (x *expander) waits(unknown *value.Value) {
	x.result.Open = x.Fail(eval.Fault{Kind: eval.UnknownKeys, Expr: x.expr, Subject: unknown})
}

// leaveOpen records keys that we cannot tell. Unless they are safe, some inputs might get them refused.
func (x *expander) leaveOpen(unknown *value.Value, safe bool, key, each *value.Value) {
	x.result.Open = unknown
	x.result.Sample = &Instance{Block: x.block, key: key, each: each, sample: true}
	if freeInput := unknown.Unknown.FreeInput; freeInput != nil && (!safe || !unknown.Unknown.NotNull) {
		x.Faults = append(x.Faults, eval.Fault{Kind: eval.InvalidKeys, Expr: x.expr, FreeInput: freeInput})
	}
}

func (x *expander) reserve(instances int64) {
	if instances > MostInstances {
		at := x.expr.Range()
		err := fmt.Errorf("%s is %w", x.block.Config.Address, budget.PastLimit(MostInstances, "instances for one block"))
		panic(budget.Stop{Err: err, File: at.Filename, Line: at.Start.Line})
	}
	x.Budget.Spend(int(instances) * instanceCost)
}

func (x *expander) count(keys *value.Value) {
	n := value.Convert(keys, cty.Number)
	switch {
	case keys.Marks&value.Ephemeral != 0 && !x.Engine.OpenTofu:
		x.reject("is ephemeral")
	case n == nil:
		x.reject("is a " + keys.Shape().String() + ", not a number")
	case n.Is(value.AfterApply):
		x.waits(n)
	case n.Kind == value.Unknown:
		x.leaveOpen(n, n.Is(value.Opaque) && n.Unknown.Min >= 0 && keys.Shape() == value.Number, anyIndex(n, x.expr), nil)
	case !n.IsWhole():
		x.reject("is not a whole number")
	case n.Int < 0:
		x.reject("is negative")
	default:
		x.reserve(n.Int)
		for i := range int(n.Int) {
			key := value.IntOf(i).Marked(value.OwnKey | value.Position)
			x.result.Instances = append(x.result.Instances, &Instance{Block: x.block, Key: address.Index(i), key: key})
		}
	}
}

func anyIndex(count *value.Value, expr hclsyntax.Expression) *value.Value {
	if count.Unknown.Max <= 1 {
		return value.IntOf(0).Marked(value.OwnKey | value.Position)
	}
	info := value.Derive(count, "count.index", expr.Range())
	info.Why, info.NotNull, info.Min, info.Max = value.Opaque, true, 0, count.Unknown.Max-1
	return value.UnknownOf(cty.Number, info).Marked(value.OwnKey | value.Position)
}

func (x *expander) enabled(keys *value.Value) {
	switch on := value.Convert(keys, cty.Bool); {
	case keys.Marks&value.Secret != 0:
		x.reject(secrecy(keys))
	case on == nil:
		x.reject("is a " + keys.Shape().String() + ", not a bool")
	case on.Is(value.AfterApply):
		x.waits(on)
	case on.Kind == value.Unknown:
		x.leaveOpen(on, on.Is(value.Opaque), nil, nil)
	case on.True:
		x.result.Instances = []*Instance{{Block: x.block}}
	}
}

func secrecy(keys *value.Value) string {
	if keys.Marks&value.Sensitive != 0 {
		return "is sensitive"
	}
	return "is ephemeral"
}

func (x *expander) forEach(keys *value.Value) {
	if keys.Kind == value.Instance {
		keys = keys.Expanded()
	}
	shape, isImport := keys.Shape(), x.block.Config.Kind == config.Import
	isList := shape == value.List || shape == value.Tuple
	least, _ := keys.Bounds()
	switch {
	case keys.Marks&value.Secret != 0 && !isImport:
		x.reject(secrecy(keys))
	case isList && !isImport && keys.Marks&value.Loose != 0:
		x.forEachLoose(keys)
	case shape.IsPrimitive(), isList && !isImport:
		x.reject("is a " + shape.String() + ", not a map or a set of strings")
	case shape == value.Set && !isImport && least > 0 && (keys.Element() == cty.Number || keys.Element() == cty.Bool) && (keys.IsOurs() || !keys.MayWait()):
		x.reject("is a set of " + keys.Element().FriendlyName() + "s, not of strings")
	case shape == value.Set && !isImport && holdsNull(keys):
		x.reject("is a set that holds null")
	case keys.Kind == value.Unknown:
		x.forEachUnknown(keys)
	case (shape == value.Set || isImport) && !keys.IsKnown() && keys.Worst() != nil:
		x.forEachPartial(keys)
	case shape == value.Set && !isImport && len(keys.Items) > 0 && keys.Items[0].Kind != value.String:
		x.reject("is a set of " + keys.Items[0].Kind.String() + "s, not of strings")
	default:
		x.forEachKnown(keys)
	}
}

// holdsNull reports whether a set surely has a null item. One that waits for the apply is refused for that first.
func holdsNull(set *value.Value) bool {
	if worst := set.Worst(); worst != nil && !worst.IsOurs() {
		return false
	}
	runs, _ := set.Runs()
	return slices.ContainsFunc(runs, func(run value.Run) bool { return run.Over == nil && len(run.If) == 0 && run.Item.Kind == value.Null })
}

// forEachLoose is for a list that Terraform may hold as a set. If the block plans at all, it does.
func (x *expander) forEachLoose(keys *value.Value) {
	isText := func(item *value.Value) bool { return item.Kind == value.String }
	if keys.Kind != value.Unknown && !slices.ContainsFunc(keys.Items, func(item *value.Value) bool { return !isText(item) }) {
		x.forEachKnown(value.SetOf(cty.String, keys.Items))
		return
	}
	set := value.Leaf(cty.DynamicPseudoType, value.Opaque, "set", "a value that may be a list or a set", x.expr.Range())
	set.Unknown.Operands = []*value.Value{keys}
	x.forEachUnknown(set)
}

func (x *expander) forEachKnown(keys *value.Value) {
	x.reserve(int64(len(keys.Items)))
	for i, item := range keys.Items {
		instance := &Instance{Block: x.block, key: keys.KeyAt(i).Marked(value.OwnKey), each: item}
		if instance.Key = address.Name(instance.key.Text); instance.key.Kind != value.String {
			instance.Key = address.Index(i)
		}
		if keys.Kind == value.Set {
			instance.each = instance.key
		}
		x.result.Instances = append(x.result.Instances, instance)
	}
}

// forEachPartial is for a collection that must be known throughout, and is not.
func (x *expander) forEachPartial(keys *value.Value) {
	switch worst := keys.Worst(); {
	case worst.Is(value.Failed):
		x.result.Open = worst
	case worst.Is(value.AfterApply):
		x.waits(worst)
	case keys.Kind != value.Set:
		x.forEachKnown(keys)
	default:
		info := value.Derive(worst, "set", x.expr.Range(), keys.Items...)
		info.NotNull, info.Min, info.Max = true, 1, float64(len(keys.Items))
		x.forEachUnknown(value.UnknownOf(keys.Type(), info))
	}
}

func (x *expander) forEachUnknown(keys *value.Value) {
	shape := keys.Shape()
	switch {
	case keys.Is(value.AfterApply):
		x.waits(keys)
		return
	case shape == value.Set && keys.Unknown.Holds != nil:
		x.waits(keys.Unknown.Holds)
		return
	}
	key, each := eval.AnyEntry(keys, x.expr)
	safe := shape.IsMapping() && (keys.Is(value.Opaque) || keys.Unknown.Counted) || keys.Is(value.Opaque) && keys.Element() == cty.String
	x.leaveOpen(keys, safe, key.Marked(value.OwnKey), each)
}
