package eval

import (
	"cmp"
	"math"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/lang/value"
)

var anyList = cty.List(cty.DynamicPseudoType)

// isSequence reports whether an argument is or may be a list, tuple or set.
func isSequence(v *value.Value) bool {
	expect(v, value.List)
	return v.Shape() == value.Unknown || v.Shape().IsSequence()
}

func (c invocation) concat() *value.Value {
	length := 0
	for _, arg := range c.args {
		length += len(arg.Items)
	}
	c.reserveItems(length, c.expr)
	items := make([]*value.Value, 0, length)
	allLists := true
	for _, arg := range c.args {
		if !isSequence(arg) || arg.Kind == value.Set && arg.Marks&value.Loose == 0 {
			return c.wrongType()
		}
		allLists = allLists && arg.Kind == value.List
		items = append(items, arg.Items...)
	}
	result := value.TupleOf(items)
	if info, open := value.Blame("concat", c.expr, c.args...); open {
		return c.unknownSequence(info, c.args, result)
	}
	if allLists && len(items) == 0 {
		return value.ListOf(c.args[0].Element(), nil)
	}
	if !allLists {
		return result
	}
	c.admit(result, c.expr)
	return cmp.Or(value.Convert(result, anyList), result)
}

// unknownSequence returns the items of several parts, of which those in known are sure to be there.
func (c invocation) unknownSequence(info value.UnknownInfo, parts []*value.Value, known *value.Value) *value.Value {
	info.Operands, info.Vague = c.args, false
	if info.Why > value.Doubtful {
		return value.UnknownOf(cty.DynamicPseudoType, info)
	}
	info.Min, info.Max, info.Counted = 0, 0, true
	for _, part := range parts {
		low, high := part.Bounds()
		info.Min, info.Max, info.Counted = info.Min+low, info.Max+high, info.Counted && isCounted(part)
	}
	if at := slices.IndexFunc(known.Items, func(v *value.Value) bool { return v.Is(value.AfterApply) }); at >= 0 {
		info.Holds = known.Items[at]
	}
	return shaped(info, value.Tuple, c.args...)
}

// flattening is a flatten under way.
type flattening struct {
	items, unknown []*value.Value
	marks          value.Marks
	origin         *value.Origin
}

func (f *flattening) add(v *value.Value) {
	switch shape := v.Shape(); {
	case v.Kind == value.Set && v.MayWait() && len(v.Items) > 1:
		f.unknown = append(f.unknown, value.UncountedList(v))
	case v.Kind.IsSequence():
		f.marks |= v.Marks & value.Secret
		if f.origin == nil {
			f.origin = v.Origin.Derived()
		}
		for _, item := range v.Items {
			f.add(item)
		}
	case v.Kind == value.Unknown && (shape == value.Unknown || shape.IsSequence()):
		if f.unknown = append(f.unknown, v); f.origin == nil {
			f.origin = v.Origin.Derived()
		}
	default:
		f.items = append(f.items, v)
	}
}

func (c invocation) flatten() *value.Value {
	if fits := isSequence(c.args[0]); !fits && c.args[0].MayWait() {
		return c.unseen(value.Doubtful, "flatten() of a map, which Terraform refuses only once it knows all of it")
	} else if !fits {
		return c.wrongType()
	}
	var f flattening
	f.add(c.args[0])
	c.reserveItems(len(f.items)+len(f.unknown), c.expr)
	result := value.TupleOf(f.items)
	if info, open := value.Blame("flatten", c.expr, f.unknown...); open {
		if !c.Engine.AtLeast(0, 14) {
			info.Weaken()
		}
		info.Note = "flatten() cannot tell how many items it gives"
		result = c.unknownSequence(info, []*value.Value{result}, result)
		result = result.Changed(cty.DynamicPseudoType, func(g *value.UnknownInfo) {
			g.Max, g.Counted = math.Inf(1), info.Why == value.Opaque
		})
	}
	return result.Marked(f.marks).From(f.origin)
}

func (c invocation) slice() *value.Value {
	list := c.args[0]
	from, to := c.primitive(c.args[1], cty.Number, c.expr), c.primitive(c.args[2], cty.Number, c.expr)
	if !isSequence(list) || list.Kind == value.Set {
		return c.wrongType()
	}
	if info, open := value.Blame("slice", c.expr, list, from, to); open {
		c.risk(c.expr, list, info.Cause)
		info.Vague = false
		return shaped(info, value.Tuple, list)
	}
	switch {
	case !from.IsWhole() || !to.IsWhole() || from.Int < 0 || from.Int > to.Int:
		return c.invalid(c.expr, "slice() is given indexes that are negative, fractional or in the wrong order")
	case to.Int > int64(len(list.Items)):
		return c.fail(list)
	}
	return list.WithItems(list.Items[from.Int:to.Int]).From(list.Origin.Derived())
}

func (c invocation) reverse() *value.Value {
	list := c.args[0]
	if list.Kind == value.Set {
		list = value.Convert(list, anyList)
	}
	switch {
	case !isSequence(list):
		return c.wrongType()
	case list.Kind == value.Unknown:
		return c.unknownSequence(value.Derive(list, "reverse", c.expr), c.args, value.Nil)
	}
	items := slices.Clone(list.Items)
	slices.Reverse(items)
	return list.WithItems(items).From(list.Origin.Derived())
}

// chunks is chunklist of a list of known length, whose items keep their own marks. It returns nil for any other call.
func (c invocation) chunks() *value.Value {
	if c.name != "chunklist" || len(c.args) != 2 || len(c.args[0].Items) == 0 || !c.args[1].IsWhole() || c.args[1].Int < 1 {
		return nil
	}
	list := value.Convert(c.args[0], anyList)
	if list == nil || list.Kind != value.List {
		return nil
	}
	var chunks []*value.Value
	for chunk := range slices.Chunk(list.Items, int(min(c.args[1].Int, value.MostItems))) {
		chunks = append(chunks, value.ListOf(list.Element(), chunk))
	}
	return value.ListOf(cty.List(list.Element()), chunks).Marked((list.Marks | c.args[1].Marks) & value.Secret).From(c.origin())
}

// mostCompared bounds the unknown items that are each compared with all others.
const mostCompared = 16

// keepsAll reports whether compact or distinct surely drops none of some items, though not all are known.
func (c invocation) keepsAll(items []*value.Value) bool {
	for n, item := range items {
		mayEqual := func(other *value.Value) bool { return !value.AreApart(item, other) }
		if !item.HasText() || c.name == "distinct" && (n >= mostCompared || slices.ContainsFunc(items[:n], mayEqual)) {
			return false
		}
	}
	return true
}

// filtered is for the functions that need every item to say how many are left.
func (c invocation) filtered(ty cty.Type, keep func([]*value.Value) []*value.Value) *value.Value {
	list := value.Convert(c.args[0], ty)
	if list == nil {
		return c.wrongType()
	}
	worst := list.Worst()
	if worst == nil && !list.HasInstances() {
		return value.ListOf(list.Element(), keep(list.Items))
	} else if worst == nil {
		return c.unseen(value.Opaque, c.name+" of whole modules")
	}
	if worst.Is(value.Opaque) && list.Kind == value.List && c.keepsAll(list.Items) {
		return list
	}
	info := c.infoFrom(worst)
	info.NotNull, info.Note = true, c.name+"() needs every item to tell how many are left"
	if worst.IsOurs() {
		var least float64
		if least, info.Max = list.Bounds(); worst.Is(value.Opaque) && (c.name == "distinct" && least > 0 || slices.ContainsFunc(list.Items, (*value.Value).HasText)) {
			info.Min = 1
		}
	}
	return value.UnknownOf(cty.List(list.Element()), info)
}

func (c invocation) compact() *value.Value {
	return c.filtered(cty.List(cty.String), func(items []*value.Value) []*value.Value {
		return slices.DeleteFunc(slices.Clone(items), func(v *value.Value) bool { return v.Text == "" })
	})
}

func (c invocation) distinct() *value.Value { return c.filtered(anyList, value.Distinct) }

func (c invocation) setproduct() *value.Value {
	factors := make([]*value.Value, len(c.args))
	total, ordered := 1, true
	for i, arg := range c.args {
		if factors[i] = value.Convert(arg, anyList); factors[i] == nil {
			return c.wrongType()
		}
		ordered = ordered && arg.Shape() != value.Set
		total = min(total*len(factors[i].Items), value.MostItems+1)
	}
	if info, open := value.Blame("setproduct", c.expr, factors...); open {
		if info.Vague = info.Why == value.AfterApply; !c.Engine.AtLeast(0, 14) {
			info.Weaken()
		}
		return shaped(info, value.Unknown, c.args...)
	}
	c.reserveItems(total, c.expr)
	parts := float64(total)
	for _, factor := range factors {
		parts += float64(total) * float64(factor.Size().Parts-1) / float64(max(len(factor.Items), 1))
	}
	c.reserveParts(value.Size{Parts: uint32(min(parts, math.MaxUint32))}, c.expr)
	rows := make([]*value.Value, total)
	for row := range rows {
		items, rest := make([]*value.Value, len(factors)), row
		for i := len(factors) - 1; i >= 0; i-- {
			n := len(factors[i].Items)
			items[i], rest = factors[i].Items[rest%n], rest/n
		}
		rows[row] = value.TupleOf(items)
	}
	element := cty.DynamicPseudoType
	if total > 0 {
		element = rows[0].Type()
	}
	if ordered {
		return value.ListOf(element, rows)
	}
	return value.SetOf(element, rows)
}

// positions is range, whose numbers stand for positions.
func (c invocation) positions() *value.Value {
	list := c.compute()
	if list.Is(value.Opaque) && len(c.args) == 1 && c.args[0].Shape() == value.Number {
		least, _ := c.args[0].Bounds()
		return list.Changed(list.Type(), func(info *value.UnknownInfo) { info.Min = max(math.Ceil(least), 0) })
	}
	if list.Kind != value.List {
		return list
	}
	items := make([]*value.Value, len(list.Items))
	for i, item := range list.Items {
		items[i] = item.Marked(value.Position)
	}
	return list.WithItems(items)
}
