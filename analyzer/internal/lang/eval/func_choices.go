package eval

import (
	"math"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/lang/value"
)

func (c invocation) element() *value.Value {
	list, index := c.args[0], c.primitive(c.args[1], cty.Number, c.expr)
	if !isSequence(list) || list.Kind == value.Set && list.Marks&value.Loose == 0 {
		return c.wrongType()
	}
	item := c.elementAt(list, index)
	c.pick(c.expr, c.expr.Args[0], list, index, item)
	return item
}

func (c invocation) elementAt(list, index *value.Value) *value.Value {
	n := int64(len(list.Items))
	switch least, _ := list.Bounds(); {
	case list.Kind == value.Unknown:
		if least == 0 {
			c.riskOfLacking(c.expr, list, value.IntOf(0), list)
		}
		return unknownItem(list.From(nil), index, list.Element(), c.expr)
	case n == 0 && (index.Kind != value.Unknown || index.Is(value.Opaque)):
		return c.fail(list)
	case n == 1 && index.Is(value.Opaque):
		return list.Items[0]
	case index.Kind == value.Unknown:
		return unknownItem(list.From(nil), index, list.Element(), c.expr)
	case !index.IsWhole(), index.Int < 0 && !c.Engine.AtLeast(1, 10):
		return c.invalid(c.expr, "element() is given an index that is negative or fractional")
	}
	return list.Items[(index.Int%n+n)%n]
}

func (c invocation) one() *value.Value {
	list := c.args[0]
	if !isSequence(list) {
		return c.wrongType()
	}
	low, high := list.Bounds()
	switch {
	case list.Kind == value.Unknown:
		if high > 1 {
			c.risk(c.expr, list, list)
		}
		return c.unknown(list.Element(), c.info()).From(list.Origin.Derived())
	case low != high:
		return c.unknown(list.Element(), c.infoFrom(list.Worst()))
	case high == 0:
		return value.NullOf(list.Element()).From(list.Origin.Derived())
	case high == 1:
		return list.Items[0]
	}
	return c.fail(list)
}

func (c invocation) coalesce() *value.Value {
	hasText := slices.ContainsFunc(c.args, func(v *value.Value) bool { return v.Shape() == value.String })
	for i, arg := range c.args {
		switch {
		case arg.Kind == value.Unknown:
			suggest(arg, value.Nil)
			return c.firstPresent(i, func(v *value.Value) bool {
				return !v.MayBeNull() && (v.Text != "" || v.Shape() != value.String || v.Kind == value.Unknown && v.Unknown.Prefix != "")
			})
		case arg.Kind == value.Null, arg.Kind == value.String && arg.Text == "":
		case arg.Kind.IsPrimitive() && hasText:
			return value.Convert(arg, cty.String)
		default:
			for _, other := range c.args {
				if other.Kind != value.Null {
					arg = value.Unify(arg, other)
				}
			}
			return arg
		}
	}
	return c.fail(c.args[0].From(c.origin()))
}

func (c invocation) coalescelist() *value.Value {
	for i, arg := range c.args {
		switch {
		case !isSequence(arg):
			return c.wrongType()
		case arg.Kind == value.Unknown:
			return c.firstPresent(i, func(v *value.Value) bool {
				least, _ := v.Bounds()
				return least > 0
			})
		case len(arg.Items) > 0:
			return arg.From(arg.Origin.Derived())
		}
	}
	return c.fail(c.args[0].From(c.origin()))
}

// firstPresent is the result of coalesce or coalescelist from an unknown argument on.
func (c invocation) firstPresent(from int, surelyPresent func(*value.Value) bool) *value.Value {
	first, rest := c.args[from], c.args[from:]
	if !slices.ContainsFunc(rest, surelyPresent) {
		c.risk(c.expr, value.Nil.From(c.origin()), first)
	}
	info := c.infoFrom(first)
	info.NotNull = true
	ty := cty.DynamicPseudoType
	switch shape := first.Shape(); {
	case c.name == "coalescelist" && first.IsOurs():
		info.Shape, info.Min = value.Tuple, 1
	case shape == value.String, shape.IsPrimitive() && !slices.ContainsFunc(c.args, func(v *value.Value) bool { return v.Shape() != shape }):
		ty = first.Type()
	case first.IsOurs() && shape.IsMapping():
		info.Shape = shape
	}
	return c.unknown(ty, info)
}

func (c invocation) contains() *value.Value {
	list, wanted := c.args[0], c.args[1]
	switch {
	case list.Kind == value.Null:
		return c.fail(list)
	case !isSequence(list):
		return c.wrongType()
	case wanted.Kind == value.Null && wanted.Shape() == value.Unknown:
		return c.unseen(value.Doubtful, "contains() of null, which versions treat differently")
	case list.Kind == value.Unknown:
		suggest(list, wanted)
		c.riskOfNull(list, c.expr)
		return c.unknownBool(c.info())
	}
	if wanted.Is(value.AfterApply) {
		return c.unknownBool(c.info())
	}
	found := value.No
	for _, item := range list.Items {
		found = max(found, c.equal(item, wanted))
	}
	if found != value.Maybe {
		return value.BoolOf(found == value.Yes)
	}
	return value.UnknownOf(cty.Bool, comparisonInfo("contains", c.expr, list, wanted))
}

func (c invocation) unknownBool(info value.UnknownInfo) *value.Value {
	info.NotNull = true
	return c.unknown(cty.Bool, info)
}

// truths is alltrue and anytrue. alltrue stops at the first item that is not known to be true.
func (c invocation) truths() *value.Value {
	list := value.Convert(c.args[0], cty.List(cty.Bool))
	if list == nil {
		return c.wrongType()
	}
	if list.Kind == value.Unknown {
		return c.unknownBool(value.Derive(list, c.name, c.expr, list))
	}
	decisive := c.name == "anytrue"
	var unknown []*value.Value
	for _, item := range list.Items {
		if item.Kind == value.Unknown {
			unknown = append(unknown, item)
		} else if item.True == decisive {
			if decisive || !value.TupleOf(unknown).MayWait() {
				return value.BoolOf(decisive)
			}
			break
		}
	}
	info, open := value.Blame(c.name, c.expr, unknown...)
	if !open {
		return value.BoolOf(!decisive)
	}
	if info.Operands = c.args; slices.ContainsFunc(unknown, (*value.Value).IsOurs) && (decisive || !unknown[0].Is(value.AfterApply)) {
		info.Weaken()
	}
	return c.unknownBool(info)
}

// extreme is max and min.
func (c invocation) extreme() *value.Value {
	sign, choose := 1.0, math.Max
	if c.name == "min" {
		sign, choose = -1, math.Min
	}
	numbers := make([]*value.Value, len(c.args))
	var best *value.Value
	low, high := math.Inf(-int(sign)), math.Inf(-int(sign))
	for i, arg := range c.args {
		numbers[i] = c.primitive(arg, cty.Number, c.expr)
		least, most := numbers[i].Bounds()
		low, high = choose(low, least), choose(high, most)
		if numbers[i].Kind == value.Number && (best == nil || sign*least > sign*best.Float()) {
			best = numbers[i]
		}
	}
	info, open := value.Blame(c.name, c.expr, numbers...)
	if !open || info.Why == value.Opaque && low == high && best != nil && best.Float() == low {
		return best
	}
	if info.NotNull, info.Vague = true, false; info.Why <= value.Doubtful {
		info.Min, info.Max = low, high
	}
	return value.UnknownOf(cty.Number, info)
}
