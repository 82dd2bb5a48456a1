package eval

import (
	"cmp"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/lang/value"
)

const uncountedNote = "unknown items of a set may turn out equal, so its length is unknown"

func (c invocation) length() *value.Value {
	v := c.args[0]
	if v.Kind == value.Instance {
		v = v.Expanded()
	}
	switch shape := v.Shape(); {
	case shape == value.String:
		length := c.compute()
		if length.Is(value.Opaque) && v.HasText() {
			return length.Changed(cty.Number, func(info *value.UnknownInfo) { info.Min = 1 })
		}
		return length
	case shape.IsPrimitive():
		return c.wrongType()
	}
	low, high := v.Bounds()
	if low == high && (v.Kind != value.Unknown || v.Is(value.Opaque) || !v.Type().IsCollectionType() || c.refines(v)) {
		return value.IntOf(int64(low))
	}
	var info value.UnknownInfo
	switch {
	case v.Shape() == value.Set && v.Kind == value.Unknown && v.Unknown.Holds != nil && v.Unknown.Defining().Op == "set" && c.Engine.AtLeast(0, 14):
		info = c.infoFrom(v.Unknown.Holds)
		info.Note, info.Vague = uncountedNote, true // Terraform sees which of the other items are equal
	case v.Kind == value.Unknown:
		info = value.FromKeys(v, "length", c.expr)
	case !c.Engine.AtLeast(0, 14):
		return value.IntOf(len(v.Items))
	default:
		info = c.infoFrom(v.Worst())
		info.Note = uncountedNote
	}
	info.NotNull = true
	if v.Shape() != value.Unknown || v.IsOurs() {
		info.Min, info.Max = low, high
	}
	return value.UnknownOf(cty.Number, info)
}

// mapping returns an argument that must be a map or object, or nil.
func mapping(v *value.Value) *value.Value {
	if v.Kind == value.Instance {
		return v.Expanded()
	}
	expect(v, value.Map)
	if shape := v.Shape(); shape != value.Unknown && !shape.IsMapping() {
		return nil
	}
	if ty := v.Type; v.Kind == value.Unknown && !v.Unknown.Open && (v.Unknown.NotNull || v.Is(value.AfterApply)) && ty().IsObjectType() {
		attributes := map[string]*value.Value{}
		for name, attribute := range ty().AttributeTypes() {
			attributes[name] = value.UnknownOf(attribute, value.Derive(v, "item", v.Unknown.At, v, value.StringOf(name)))
		}
		return value.ObjectOf(attributes)
	}
	return v
}

func (c invocation) keys() *value.Value {
	m := mapping(c.args[0])
	if m == nil {
		return c.wrongType()
	}
	if m.Kind == value.Unknown {
		info := value.FromKeys(m, "keys", c.expr)
		info.NotNull = true
		info.Min, info.Max = m.Bounds()
		if m.Shape() == value.Unknown && !m.IsOurs() {
			return value.UnknownOf(cty.DynamicPseudoType, info)
		}
		info.Shape = value.List
		return value.UnknownOf(cty.DynamicPseudoType, info)
	}
	if c.keyed != m {
		c.keyed, c.keyList = m, keysOf(m)
	}
	return c.keyList
}

func keysOf(m *value.Value) *value.Value {
	items := make([]*value.Value, len(m.Keys))
	for i := range items {
		items[i] = m.KeyAt(i)
	}
	if m.Kind == value.Map {
		return value.ListOf(cty.String, items)
	}
	return value.TupleOf(items)
}

func (c invocation) mapValues() *value.Value {
	switch m := mapping(c.args[0]); {
	case m == nil:
		return c.wrongType()
	case m.Kind == value.Unknown:
		info := value.Derive(m, "values", c.expr, m)
		info.Counted = m.Unknown.Counted
		info.Min, info.Max = m.Bounds()
		return shaped(info, value.Tuple)
	case m.Kind == value.Map:
		return value.ListOf(m.Element(), m.Items)
	default:
		return value.TupleOf(m.Items)
	}
}

func (c invocation) lookup() *value.Value {
	m, key := c.args[0], c.primitive(c.args[1], cty.String, c.expr)
	switch shape := m.Shape(); {
	case m.Kind == value.Null:
		return c.fail(m)
	case key.Is(value.Failed):
		return key
	case shape != value.Unknown && shape != value.Instance && !shape.IsMapping():
		return c.wrongType()
	}
	c.riskOfNull(m, c.expr)
	item := c.lookupItem(m, key).Marked((m.Marks | key.Marks) & value.Secret)
	if len(c.expr.Args) > 1 {
		c.pick(c.expr, c.expr.Args[0], m, key, item)
	}
	return item
}

func (c invocation) lookupItem(m, key *value.Value) *value.Value {
	if waits := c.spoiledLookup(m); waits != nil {
		return waits
	}
	if m.Kind == value.Unknown || key.Kind == value.Unknown {
		return c.lookupUnknown(m, key)
	}
	item := m.Get(key.Text)
	if m.Kind == value.Instance && (len(c.args) > 2 || !m.Fields.Lacks(key.Text)) {
		item = m.Fields.Field(key.Text)
	}
	switch {
	case item != nil:
		return item
	case len(c.args) == 2 && m.Kind == value.Instance && !m.Fields.Lacks(key.Text):
		return c.invalid(c.expr, "lookup() asks a module for an output that it lacks")
	case len(c.args) == 2:
		return c.Fail(Fault{Kind: NoSuchKey, Expr: c.expr, Origin: m.Origin, Subject: m, Key: key, Detail: c.name})
	}
	return fallback(cmp.Or(value.Convert(c.args[2], m.Element()), c.args[2]), m.Origin)
}

// spoiledLookup is for versions before 0.14, where any unknown leaf makes the result unknown.
func (c invocation) spoiledLookup(m *value.Value) *value.Value {
	if m.Kind == value.Unknown || !m.MayWait() {
		return nil
	}
	if c.leanedOnUnknowns(); c.Engine.AtLeast(0, 14) {
		return nil
	}
	worst := m.Worst()
	if worst == nil || worst.Is(value.Opaque) {
		return nil
	}
	info := c.infoFrom(worst)
	info.Note = "before Terraform 0.14, lookup() is unknown when any part of its map is"
	return value.UnknownOf(cty.DynamicPseudoType, info)
}

func (c invocation) lookupUnknown(m, key *value.Value) *value.Value {
	if len(c.args) == 2 && surelyLacks(m, key) {
		return c.Fail(Fault{Kind: NoSuchKey, Expr: c.expr, Origin: m.Origin, Subject: m, Key: key, Detail: c.name})
	} else if len(c.args) == 2 {
		return c.index(m, key, c.expr)
	}
	start, doubt := len(c.Faults), c.doubt
	c.doubt = nil
	c.attempts++
	item := c.index(m, key, c.expr)
	c.attempts--
	missing := c.doubt
	c.Faults, c.doubt = c.Faults[:start], doubt
	switch {
	case item.Is(value.Failed):
		return c.args[2]
	case missing == nil:
		return item
	}
	present := value.UnknownOf(cty.Bool, value.Derive(missing, "has", c.expr, m, key))
	return c.either(present, item, fallback(c.args[2], m.Origin), c.expr)
}

func (c invocation) merge() *value.Value {
	merged := map[string]*value.Value{}
	var marks value.Marks
	var unknown []*value.Value
	allMaps := len(c.args) > 0
	for _, arg := range c.args {
		if arg.Kind == value.Null {
			continue
		}
		m := arg
		if !arg.Is(value.AfterApply) {
			m = mapping(arg)
		}
		if m == nil {
			return c.wrongType()
		}
		if marks |= m.Marks & value.Position; m.Kind == value.Unknown {
			unknown = append(unknown, m)
		}
		allMaps = allMaps && m.Kind == value.Map && m.Element().Equals(c.args[0].Element())
		for i, key := range m.Keys {
			merged[key] = m.Items[i]
		}
	}
	if info, open := value.Blame("merge", c.expr, unknown...); open {
		info.Operands, info.Counted = c.args, !slices.ContainsFunc(unknown, func(v *value.Value) bool { return !isCounted(v) })
		if info.Why <= value.Doubtful {
			info.Min = float64(len(merged))
		}
		return shaped(info, value.Object, c.args...).Marked(marks)
	}
	result := value.ObjectOf(merged).Marked(marks)
	if allMaps && c.args[0].Shape() == value.Map {
		return result.AsMap(c.args[0].Element())
	}
	return result
}

func (c invocation) zipmap() *value.Value {
	keys, items := value.Convert(c.args[0], cty.List(cty.String)), c.args[1]
	if keys == nil || items.Shape() != value.Unknown && !items.Shape().IsSequence() {
		return c.wrongType()
	}
	marks := keys.DeepMarks() & (value.Secret | value.Position)
	if info, open := value.Blame("zipmap", c.expr, append([]*value.Value{keys, items}, keys.Items...)...); open {
		info.Note = "it is a key of zipmap(), so the whole map is unknown"
		c.risk(c.expr, c.emptied(), info.Cause)
		return shaped(info, value.Object, items).Marked(marks)
	}
	if empty := c.emptied(); empty.Origin != nil && len(keys.Items) != len(items.Items) {
		return c.fail(empty)
	}
	if slices.ContainsFunc(keys.Items, (*value.Value).MayBeNull) || items.Kind == value.Null {
		return c.invalid(c.expr, "zipmap() is given a null key, or null for its values")
	}
	if len(keys.Items) != len(items.Items) {
		shorter := items
		if len(keys.Items) < len(items.Items) {
			shorter = keys
		}
		return c.fail(shorter.From(nil))
	}
	attributes := make(map[string]*value.Value, len(keys.Items))
	for i, key := range keys.Items {
		attributes[key.Text] = items.Items[i]
	}
	result := value.ObjectOf(attributes).Marked(marks)
	if items.Kind == value.List {
		return result.AsMap(items.Element())
	}
	return result
}
