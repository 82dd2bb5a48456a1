package plan

import (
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
	info := value.Derive(count, "count.index", expr)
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
		info := value.Derive(worst, "set", x.expr, keys.Items...)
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
	if !safe && keys.Is(value.Doubtful) && keys.Unknown.FreeInput == nil {
		x.waitsIfAny(keys)
	}
}

// waitsIfAny records that each item of an outside collection gives a key, or meets a filter, that is known only after apply.
// Where variables alone decide the collection, a search finds inputs that show it.
func (x *expander) waitsIfAny(keys *value.Value) {
	runs, _ := keys.Runs()
	for _, run := range runs {
		first := run.Key // of what an item is asked, the filter comes first
		if len(run.If) > 0 {
			first = run.If[0]
		}
		if run.Over != nil && first != nil && first.Is(value.AfterApply) && !run.Over.IsUpToVariables() {
			x.Faults = append(x.Faults, eval.Fault{Kind: eval.UnknownKeys, Expr: x.expr, Subject: first, IfAny: run.Over})
			return
		}
	}
}
