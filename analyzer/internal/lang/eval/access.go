package eval

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/lang/value"
)

func (e *Evaluator) traverse(v *value.Value, steps hcl.Traversal, expr hclsyntax.Expression) *value.Value {
	for _, step := range steps {
		switch step := step.(type) {
		case hcl.TraverseAttr:
			v = e.attribute(v, step.Name, expr)
		case hcl.TraverseIndex:
			v = e.index(v, value.Constant(step.Key), expr)
		}
	}
	return v
}

func (e *Evaluator) indexExpr(expr *hclsyntax.IndexExpr) *value.Value {
	collection := e.Value(expr.Collection)
	key := e.keyInto(collection, expr.Key)
	item := e.index(collection, key, expr)
	e.pick(expr, expr.Collection, collection, key, item)
	return item
}

// keyInto evaluates an index. One that takes the first of some keys fails for want of instances, where its block has none.
func (e *Evaluator) keyInto(block *value.Value, expr hclsyntax.Expression) *value.Value {
	first, isPick := expr.(*hclsyntax.RelativeTraversalExpr)
	if !isPick || !block.Origin.IsWhole() || !block.Shape().IsMapping() {
		return e.Value(expr)
	}
	call, isCall := first.Source.(*hclsyntax.FunctionCallExpr)
	if least, _ := block.Bounds(); !isCall || call.Name != "keys" || least > 0 {
		return e.Value(expr)
	}
	keys := e.Value(call)
	if keys.Origin == nil && len(keys.Items) == 0 && keys.IsOurs() == block.IsOurs() {
		keys = keys.From(block.Origin.Derived())
	}
	return e.traverse(keys, first.Traversal, first)
}

func (e *Evaluator) pick(expr, from hclsyntax.Expression, collection, key, item *value.Value) {
	// The keys of a map are written out, even where they are numbers, so nothing in it shifts.
	isOrdered := !collection.Shape().IsMapping() || collection.Marks&value.Position != 0
	if key.Marks&value.OwnKey != 0 && isOrdered && !item.Is(value.Failed) {
		e.Picks = append(e.Picks, Pick{Expr: expr, From: from, Of: collection, Key: key, Item: item})
	}
}

// itemOf passes a collection's secrecy on to its item.
func itemOf(collection, item *value.Value) *value.Value {
	return item.Marked(collection.Marks & value.Secret)
}

func (e *Evaluator) attribute(v *value.Value, name string, expr hclsyntax.Expression) *value.Value {
	var item *value.Value
	switch v.Kind {
	case value.Null:
		return e.nullUse(v, expr, "Attempt to get attribute from null value")
	case value.Unknown:
		return e.unknownAttribute(v, name, expr)
	case value.Instance:
		if item = v.Fields.Field(name); item == nil {
			return e.Fail(Fault{Expr: expr, Subject: v, Key: value.StringOf(name), Detail: "the module has no output named " + name})
		}
	case value.Map, value.Object:
		item = v.Get(name)
	}
	if item != nil {
		return itemOf(v, item)
	}
	fault := Fault{Kind: NoSuchAttribute, Expr: expr, Subject: v, Key: e.textOf(name)}
	if v.Origin != nil && (v.Origin.Whole || v.Kind.IsMapping()) {
		fault.Origin = v.Origin
	}
	return e.Fail(fault)
}

func (e *Evaluator) unknownAttribute(v *value.Value, name string, expr hclsyntax.Expression) *value.Value {
	ty := v.Type()
	switch shape := v.Shape(); {
	case v.Is(value.Failed):
		return v
	case v.Unknown.Open && (ty == cty.DynamicPseudoType && !shape.IsSequence() || ty.IsObjectType() && v.Unknown.NotNull):
		return e.openAttribute(v, name, expr)
	case v.Origin.IsWhole() && (shape.IsSequence() || shape.IsMapping() && (name == "id" || v.Origin.Owner.Declares(name))):
		return e.Fail(Fault{Kind: NoSuchAttribute, Expr: expr, Origin: v.Origin, Subject: v, Key: value.StringOf(name)})
	case shape.IsSequence(), shape.IsPrimitive(), ty.IsObjectType() && !ty.HasAttribute(name):
		return e.invalid(expr, "the attribute "+name+" is read from a value whose type has none by that name")
	case ty.IsObjectType():
		e.riskOfNull(v, expr)
		return unknownItem(v, e.textOf(name), ty.AttributeType(name), expr)
	}
	key := e.textOf(name)
	suggestKey(v, key)
	e.risk(expr, v, v)
	return unknownItem(v, key, v.Element(), expr)
}

func (e *Evaluator) openAttribute(v *value.Value, name string, expr hclsyntax.Expression) *value.Value {
	item, sure := v.Unknown.FreeInput.Attribute(name, e.attempts+e.asides == 0)
	if item == nil {
		return e.invalid(expr, "there is no such attribute")
	}
	if !sure {
		e.addDoubt(item)
	}
	return itemOf(v, item)
}

func unknownItem(collection, key *value.Value, ty cty.Type, expr hclsyntax.Expression) *value.Value {
	info, _ := value.Blame("item", expr, collection, key)
	info.Cover(collection)
	info.NotNull = info.Why <= value.Doubtful && collection.Origin.IsWhole()
	return itemOf(collection, value.UnknownOf(ty, info))
}

func (e *Evaluator) index(v, key *value.Value, expr hclsyntax.Expression) *value.Value {
	switch {
	case v.Is(value.Failed):
		return v
	case key.Is(value.Failed):
		return key
	case v.Kind == value.Null:
		return e.nullUse(v, expr, "Attempt to index null value")
	case key.Kind == value.Null:
		return e.nullUse(key, expr, "Invalid index")
	case v.Kind == value.Unknown:
		return e.indexUnknown(v, key, expr)
	case v.Kind.IsPrimitive(), v.Kind == value.Set:
		return e.invalid(expr, "a "+v.Kind.String()+" is given an index, and has none")
	case key.Kind == value.Unknown:
		return e.indexByUnknown(v, key, expr)
	case !key.Kind.IsPrimitive():
		return e.invalid(expr, "the key is not a string or number")
	}
	var item *value.Value
	origin := v.Origin
	switch v.Kind {
	case value.Instance:
		if item = instanceItem(v, key, expr); origin != nil && !origin.Whole {
			origin = nil
		}
	case value.Map, value.Object:
		item = v.Get(key.AsText())
	default:
		if i := value.Convert(key, cty.Number); i != nil && i.IsWhole() && i.Int >= 0 && i.Int < int64(len(v.Items)) {
			item = v.Items[i.Int]
		}
	}
	if item == nil {
		return e.Fail(Fault{Kind: NoSuchKey, Expr: expr, Origin: origin, Subject: v, Key: key})
	}
	if v.Kind != value.Object && v.Kind != value.Instance {
		item = item.Marked(key.Marks & value.Secret)
	}
	return itemOf(v, item)
}

// instanceItem takes a key as an attribute's name, unless it can be none.
func instanceItem(instance, key *value.Value, expr hclsyntax.Expression) *value.Value {
	name := key.AsText()
	if !hclsyntax.ValidIdentifier(name) {
		return nil
	}
	if _, computed := expr.(*hclsyntax.IndexExpr); computed && instance.Fields.Lacks(name) {
		return nil
	}
	return instance.Fields.Field(name)
}

func (e *Evaluator) indexUnknown(v, key *value.Value, expr hclsyntax.Expression) *value.Value {
	if item := e.boundItem(v, key); item != nil {
		return item
	}
	ty := v.Type()
	switch {
	case key.Kind == value.String && (ty.IsObjectType() || v.Unknown.Open && ty == cty.DynamicPseudoType):
		return e.unknownAttribute(v, key.Text, expr)
	case v.Shape().IsPrimitive(), ty.IsSetType():
		return e.invalid(expr, "a "+v.Shape().String()+" is given an index, and has none")
	case surelyBeyond(v, key), surelyLacks(v, key):
		return e.Fail(Fault{Kind: NoSuchKey, Expr: expr, Origin: v.Origin, Subject: v, Key: key})
	case key.Shape() == value.Number:
		expect(v, value.List)
	default:
		expect(v, value.Map)
	}
	suggestKey(v, key)
	if !surelyWithin(v, key) && !key.Is(value.AfterApply) {
		e.riskOfLacking(expr, v, key, freeInputFirst(v, key))
	}
	return unknownItem(v, key, v.Element(), expr)
}

func freeInputFirst(a, b *value.Value) *value.Value {
	if a.Unknown.FreeInput == nil && a.IsOurs() && b.IsOurs() {
		return b
	}
	return a
}

func surelyWithin(sequence, index *value.Value) bool {
	if !sequence.Shape().IsSequence() || index.Shape() != value.Number {
		return false
	}
	length, _ := sequence.Bounds()
	low, high := index.Bounds()
	return low >= 0 && high < length
}

func surelyBeyond(sequence, index *value.Value) bool {
	if index.Kind == value.String && sequence.IsOurs() && sequence.Origin.IsWhole() {
		return sequence.Shape().IsSequence() && value.Convert(index, cty.Number) == nil
	}
	// A plan that gets this far knows how many instances a block has.
	if isBlock := sequence.IsOurs() && sequence.Origin.IsWhole(); !sequence.Shape().IsSequence() || !isBlock && !isCounted(sequence) {
		return false
	}
	_, length := sequence.Bounds()
	return index.Kind == value.Number && index.Float() >= length || index.IsPast(sequence)
}

// surelyLacks reports whether a block whose for_each comes from outside has a key for no such value, as "p-${name}" is never "web".
func surelyLacks(block, key *value.Value) bool {
	if !block.IsOurs() || !block.Origin.IsWhole() || !block.Shape().IsMapping() || !key.Kind.IsPrimitive() {
		return false
	}
	runs, _ := block.Runs()
	return len(runs) > 0 && block.LacksKey(key.AsText())
}

func (e *Evaluator) indexByUnknown(v, key *value.Value, expr hclsyntax.Expression) *value.Value {
	if v.Kind.IsMapping() && len(v.Keys) > 0 && key.Marks&value.OwnKey != 0 && key.IsNoneOf(v.Keys) {
		return e.Fail(Fault{Kind: NoSuchKey, Expr: expr, Origin: v.Origin, Subject: v, Key: key})
	}
	if v.Kind.IsSequence() {
		expect(key, value.Number)
		suggestReaching(key, float64(len(v.Items)), 0)
	}
	suggestAmong(key, v.Keys)
	if !surelyWithin(v, key) {
		e.risk(expr, v, key)
	}
	return unknownItem(v, key, v.Element(), expr)
}

func (e *Evaluator) splat(expr *hclsyntax.SplatExpr) *value.Value {
	source := e.Value(expr.Source)
	shape := source.Shape()
	switch {
	case source.Is(value.Failed):
		return source
	case source.Kind == value.Null && shape.IsSequence():
		return e.nullUse(source, expr, "Splat of null value")
	case source.Kind == value.Null:
		return itemOf(source, value.TupleOf(nil)).From(source.Origin.Derived())
	case source.Kind == value.Unknown && (shape.IsSequence() || shape == value.Unknown || !source.Unknown.NotNull):
		result := e.splatUnknown(source, expr)
		if !shape.IsSequence() {
			return result
		}
		later := e.later()
		return result.LaidOut(func() ([]value.Run, bool) { return later().splatRuns(expr, source) })
	}
	items, origin := source.Items, source.Origin.Derived()
	if element := source.Element(); len(items) == 0 && shape.IsSequence() && element != cty.DynamicPseudoType {
		// hcl tries the steps on an unknown item, to learn the result's type.
		result := e.splatItem(expr, value.Leaf(element, value.AfterApply, "no item", "", expr.SrcRange))
		if result.Is(value.Failed) {
			return result
		}
		return itemOf(source, value.ListOf(result.Type(), nil)).From(origin)
	}
	if !shape.IsSequence() {
		items, origin = []*value.Value{source.Unmarked(value.Secret)}, nil
	}
	results := make([]*value.Value, len(items))
	var size value.Size
	for i, item := range items {
		if results[i] = e.splatItem(expr, item); results[i].Is(value.Failed) {
			return results[i]
		}
		size = size.Plus(results[i].Size())
		e.reserveParts(size, expr)
	}
	out := value.TupleOf(results)
	if source.Kind == value.List || source.Kind == value.Set {
		if list := value.Convert(out, cty.List(cty.DynamicPseudoType)); list != nil {
			out = list
		}
	}
	return itemOf(source, out).From(origin)
}

func (e *Evaluator) splatItem(expr *hclsyntax.SplatExpr, item *value.Value) *value.Value {
	e.bindings = &binding{symbol: expr.Item, value: item, outer: e.bindings}
	start := len(e.Faults)
	result := e.Value(expr.Each)
	e.Unbind()
	for i := start; i < len(e.Faults); i++ {
		if e.Faults[i].Kind == NoSuchAttribute {
			e.Faults[i].Expr = expr
		}
	}
	return result
}

func (e *Evaluator) splatUnknown(source *value.Value, expr *hclsyntax.SplatExpr) *value.Value {
	start := len(e.Faults)
	result := e.splatItem(expr, source.AnyItem(expr))
	e.Under(source, start)
	info := value.Derive(source, "splat", expr, source, result)
	info.Counted = source.Unknown.Counted
	info.Cover(result)
	ty := cty.DynamicPseudoType
	if shape := source.Shape(); shape.IsSequence() {
		info.NotNull, info.Shape = true, shape
		info.Min, info.Max = source.Bounds()
		if source.Type().IsCollectionType() {
			ty = cty.List(result.Type())
		}
	} else if source.IsOurs() {
		info.NotNull = true
	}
	return itemOf(source, value.UnknownOf(ty, info)).From(source.Origin.Derived())
}

// AnyEntry stands for each key and item of an unknown collection.
func AnyEntry(collection *value.Value, expr hclsyntax.Expression) (key, item *value.Value) {
	expect(collection, value.Map)
	return collection.AnyKey(expr), collection.AnyItem(expr)
}
