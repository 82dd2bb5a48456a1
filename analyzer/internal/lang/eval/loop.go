package eval

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/lang/value"
)

// gathering is a for expression under way.
type gathering struct {
	expr   *hclsyntax.ForExpr
	items  []*value.Value
	groups map[string][]*value.Value
	marks  value.Marks
	// blockers are the unknown conditions and keys that decide the result's shape.
	blockers []*value.Value
	// parts is everything computed, which identifies an unknown result.
	parts []*value.Value
	size  value.Size
	// undecided has the keys that are not known, or that the filter may keep out.
	undecided []undecidedKey
}

func (e *Evaluator) loop(expr *hclsyntax.ForExpr) *value.Value {
	source := e.Value(expr.CollExpr)
	if failed := e.rejectSingle(source, expr); failed != nil {
		return failed
	}
	collection := e.iterable(source, expr.CollExpr)
	result := e.loopOver(collection, expr)
	if !result.IsOurs() {
		return result
	}
	if result.Unknown.FreeInput != nil {
		result.Unknown.IfAny = e.premiseOfItems(collection, expr) // nothing else has the result yet
		return result
	}
	later := e.later()
	return result.LaidOut(func() ([]value.Run, bool) { return later().loopRuns(expr, collection) })
}

// rejectSingle returns the error of a for expression that takes a single block for several, or nil.
// It gets the block's attributes, and so asks the id for one of its own.
func (e *Evaluator) rejectSingle(block *value.Value, expr *hclsyntax.ForExpr) *value.Value {
	if block.Kind != value.Instance || !block.Origin.IsWhole() || !block.Fields.Declares("id") {
		return nil
	}
	id := block.Fields.Field("id")
	if _, isModule := block.Fields.Names(); id != nil && !isModule { // an output of that name may be anything
		id = value.Convert(id, cty.String)
	}
	if id == nil || !id.Shape().IsPrimitive() {
		return nil
	}
	trial := e.later()()
	trial.visit(&gathering{expr: expr, groups: map[string][]*value.Value{}}, value.StringOf("id"), id)
	for _, fault := range trial.Faults {
		read, isRead := fault.Expr.(*hclsyntax.ScopeTraversalExpr)
		if isRead && fault.Sure() && read.Traversal.RootName() == expr.ValVar && len(read.Traversal) > 1 {
			return e.Fail(Fault{Kind: WrongForm, Expr: read, Origin: block.Origin, Subject: block, Detail: "for"})
		}
	}
	return nil
}

func (e *Evaluator) loopOver(collection *value.Value, expr *hclsyntax.ForExpr) *value.Value {
	g := &gathering{expr: expr, marks: collection.Marks & value.Secret}
	if expr.KeyExpr != nil {
		g.groups = make(map[string][]*value.Value, len(collection.Items))
	}
	if collection.Kind == value.Unknown {
		return e.loopUnknown(g, collection)
	}
	for i := range e.candidates(collection, expr) {
		var key *value.Value
		if expr.KeyVar != "" {
			key = collection.KeyAt(i)
		}
		done := len(g.parts)
		e.visit(g, key, collection.Items[i])
		g.size = g.size.Plus(value.SizeOf(g.parts[done:]...))
		e.reserveParts(g.size, expr)
	}
	origin := collection.Origin.Derived()
	if len(g.blockers) == 0 {
		return g.known().Marked(g.marks).From(origin)
	}
	e.riskOfEqualKeys(g)
	info, _ := value.Blame("for", expr, g.blockers...)
	info.Operands, info.Vague = g.parts, false
	info.Note = "it decides a key or a filter of this for expression, so the whole result is unknown"
	if info.Why <= value.Doubtful {
		info.Min, info.Max = float64(len(g.items)+len(g.groups)), float64(len(collection.Items))
	}
	return shaped(info, g.shape(), g.parts...).Marked(g.marks).From(origin)
}

// iterable checks that a for expression or a dynamic block can walk v.
func (e *Evaluator) iterable(v *value.Value, expr hclsyntax.Expression) *value.Value {
	switch {
	case v.Is(value.Failed): // its type may be that of the condition which failed
		return v
	case v.Kind == value.Null:
		return e.nullUse(v, expr, "")
	case v.Kind == value.Instance:
		return v.Expanded()
	case v.Shape().IsPrimitive():
		return e.invalid(expr, "a for expression is given a "+v.Shape().String()+", not a collection")
	}
	e.riskOfNull(v, expr)
	return v
}

func (e *Evaluator) loopUnknown(g *gathering, collection *value.Value) *value.Value {
	info := value.Derive(collection, "for", g.expr, collection)
	if !collection.IsOurs() {
		info.Vague = false
		return value.UnknownOf(cty.DynamicPseudoType, info).Marked(g.marks)
	}
	e.Walk(collection, g.expr, func(key, item *value.Value) { e.visit(g, key, item) })
	if len(g.parts) == 0 && collection.Is(value.Opaque) && collection.Unknown.FreeInput == nil && collection.Origin == nil { // the filter lets no item through
		return g.known().Marked(g.marks)
	}
	e.riskOfEqualItems(g.expr, collection)
	info.Operands = append(info.Operands, g.parts...)
	info.Min, info.Max = collection.Bounds()
	if g.expr.CondExpr != nil {
		info.Min = 0
	} else if g.expr.KeyExpr != nil {
		info.Min = min(info.Min, 1)
	}
	info.Counted = isCounted(collection)
	info.Cover(g.blockers...)
	for _, blocker := range g.blockers {
		info.Counted = info.Counted && blocker.Is(value.Opaque)
	}
	return shaped(info, g.shape(), g.parts...).Marked(g.marks).From(collection.Origin.Derived())
}

// Walk visits one entry that stands for all those of an unknown collection, which may have none.
func (e *Evaluator) Walk(collection *value.Value, expr hclsyntax.Expression, visit func(key, item *value.Value)) {
	start := len(e.Faults)
	e.Walks++
	visit(AnyEntry(collection, expr))
	e.Walks--
	e.Under(collection, start)
}

func (e *Evaluator) visit(g *gathering, key, item *value.Value) {
	if g.expr.KeyVar != "" {
		e.Bind(g.expr.KeyVar, key)
		defer e.Unbind()
	}
	e.Bind(g.expr.ValVar, item)
	defer e.Unbind()
	if g.expr.CondExpr == nil {
		e.gather(g)
		return
	}
	condition := e.primitive(e.Value(g.expr.CondExpr), cty.Bool, g.expr.CondExpr)
	g.marks |= condition.Marks & value.Secret
	switch {
	case condition.Kind == value.Bool && condition.True:
		e.gather(g)
	case condition.IsOurs():
		e.gatherMaybe(g, condition)
	case condition.Kind == value.Unknown:
		g.blockers, g.parts = append(g.blockers, condition), append(g.parts, condition)
	}
}

// gatherMaybe evaluates an item that the filter may or may not let through.
func (e *Evaluator) gatherMaybe(g *gathering, condition *value.Value) {
	start := len(e.Faults)
	trial := &gathering{expr: g.expr}
	if g.groups != nil {
		trial.groups = map[string][]*value.Value{}
	}
	e.gather(trial)
	e.excuseNulls(g.expr.CondExpr, start)
	e.Under(condition, start)
	if g.groups != nil {
		g.undecided = append(g.undecided, undecidedKey{trial.parts[0], condition})
	}
	if len(trial.blockers) > 0 && !trial.blockers[0].Is(value.Opaque) && !trial.blockers[0].Is(value.Failed) {
		condition = condition.Changed(cty.Bool, func(info *value.UnknownInfo) { info.Why = value.Doubtful })
	}
	g.blockers = append(g.blockers, condition)
	g.parts = append(append(g.parts, condition), trial.parts...)
}

func (e *Evaluator) gather(g *gathering) {
	if g.expr.KeyExpr == nil {
		item := e.Value(g.expr.ValExpr)
		g.items, g.parts = append(g.items, item), append(g.parts, item)
		return
	}
	key := e.primitive(e.Value(g.expr.KeyExpr), cty.String, g.expr.KeyExpr)
	g.marks |= key.Marks & (value.Secret | value.Position)
	g.parts = append(g.parts, key)
	if key.Kind == value.Unknown {
		g.blockers, g.undecided = append(g.blockers, key), append(g.undecided, undecidedKey{key, key})
		if key.IsOurs() {
			g.parts = append(g.parts, e.Value(g.expr.ValExpr))
		}
		return
	}
	item := e.Value(g.expr.ValExpr)
	g.parts = append(g.parts, item)
	if _, taken := g.groups[key.Text]; taken && !g.expr.Group {
		failed := e.Fail(Fault{Kind: DuplicateKey, Expr: g.expr.KeyExpr, Key: key.Marked(g.marks & value.Secret)})
		g.blockers = append(g.blockers, failed)
		return
	}
	g.groups[key.Text] = append(g.groups[key.Text], item)
}

func (g *gathering) shape() value.Kind {
	if g.expr.KeyExpr != nil {
		return value.Object
	}
	return value.Tuple
}

func (g *gathering) known() *value.Value {
	if g.expr.KeyExpr == nil {
		return value.TupleOf(g.items)
	}
	attributes := make(map[string]*value.Value, len(g.groups))
	for key, group := range g.groups {
		attributes[key] = group[0]
		if g.expr.Group {
			attributes[key] = value.TupleOf(group)
		}
	}
	return value.ObjectOf(attributes)
}
