package eval

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/lang/value"
)

// This file carries the runs of collections that hold outside values through expressions.

// laidOut returns the result of a call with its runs, where the function keeps its arguments' entries.
func (c invocation) laidOut(result *value.Value) *value.Value {
	if !result.IsOurs() || len(c.args) == 0 {
		return result
	}
	args, name, at := c.args, c.name, c.expr
	switch name {
	case "concat":
		return result.LaidOut(func() ([]value.Run, bool) { return nested(value.TupleOf(args), inOrder) })
	case "merge", "setunion":
		return result.LaidOut(func() ([]value.Run, bool) { return nested(value.TupleOf(args), (*value.Value).Runs) })
	case "flatten":
		return result.LaidOut(func() ([]value.Run, bool) { return nested(args[0], flattened) })
	case "formatlist":
		later, expr := c.later(), c.expr
		return result.LaidOut(func() ([]value.Run, bool) {
			return invocation{Evaluator: later(), expr: expr, name: "format", args: args}.formatRuns()
		})
	case "split":
		later, expr := c.later(), c.expr
		return result.LaidOut(func() ([]value.Run, bool) {
			return invocation{Evaluator: later(), expr: expr, name: name, args: args}.splitRuns()
		})
	case "reverse":
		return result.LaidOut(func() ([]value.Run, bool) {
			runs, ordered := args[0].Runs()
			slices.Reverse(runs)
			return runs, ordered
		})
	case "setproduct":
		return result.LaidOut(func() ([]value.Run, bool) { return product(args) })
	case "zipmap":
		return result.LaidOut(func() ([]value.Run, bool) { return zipped(args[0], args[1], at) })
	case "keys", "values", "sort", "distinct", "compact":
		return result.LaidOut(func() ([]value.Run, bool) { return sameEntries(name, args[0], at) })
	}
	return result
}

// formatRuns formats each run of the one list among the arguments.
func (c invocation) formatRuns() ([]value.Run, bool) {
	mayBeList := func(arg *value.Value) bool { return !arg.Shape().IsPrimitive() }
	at := slices.IndexFunc(c.args, mayBeList)
	if at < 1 || slices.ContainsFunc(c.args[at+1:], mayBeList) {
		return nil, false
	}
	runs, ordered := c.args[at].Runs()
	for i := range runs {
		c.args = slices.Clone(c.args)
		c.args[at] = runs[i].Item
		runs[i].Key, runs[i].Item = nil, c.viaCty()
	}
	if len(c.Faults) > 0 {
		return nil, false
	}
	return runs, ordered
}

// splitRuns splits each part of a text by itself, where the separator stands around those that are unknown.
func (c invocation) splitRuns() ([]value.Run, bool) {
	separator, parts := c.args[0], c.args[1].TextParts()
	if len(separator.Text) != 1 || len(parts) < 2 { // a longer one could span two parts
		return nil, false
	}
	var lists []*value.Value
	for i, part := range parts {
		if part.Kind == value.String {
			text, opens, closes := part.Text, true, true
			if i > 0 {
				text, opens = strings.CutPrefix(text, separator.Text)
			}
			if i < len(parts)-1 {
				text, closes = strings.CutSuffix(text, separator.Text)
			}
			if opens && !closes && text == "" { // one separator between two unknown parts
				continue
			} else if !opens || !closes {
				return nil, false
			}
			part = value.StringOf(text).Marked(part.Marks)
		} else if i > 0 && parts[i-1].Kind != value.String {
			return nil, false
		}
		c.args = []*value.Value{separator, part}
		lists = append(lists, c.viaCty())
	}
	if len(c.Faults) > 0 {
		return nil, false
	}
	return nested(value.TupleOf(lists), inOrder)
}

// zipped returns an entry for each run of the keys. Which item goes with it is known only where both are one list.
func zipped(keys, items *value.Value, at value.Place) ([]value.Run, bool) {
	runs, _ := keys.Runs()
	for i := range runs {
		run := &runs[i]
		if run.Key = value.Convert(run.Item, cty.String); run.Key == nil || keys != items && items.Kind != value.Unknown {
			return nil, false
		} else if keys != items {
			run.Item = value.UnknownOf(items.Element(), value.Derive(items, "zipped", at, items, keys, run.Key))
		}
	}
	return runs, false
}

// product returns an entry for each way to take one run from each of the factors.
func product(factors []*value.Value) ([]value.Run, bool) {
	rows, ordered := []value.Run{{Item: value.TupleOf(nil)}}, true
	for _, factor := range factors {
		runs, inTurn := factor.Runs()
		if len(rows)*len(runs) > value.MostRuns {
			return nil, false
		}
		longer := []value.Run{}
		for _, row := range rows {
			for _, run := range runs {
				items := append(slices.Clip(row.Item.Items), run.Item)
				longer = append(longer, value.Run{Over: cmp.Or(run.Over, row.Over), Item: value.TupleOf(items), If: slices.Concat(row.If, run.If)})
			}
		}
		rows, ordered = longer, ordered && inTurn && factor.Shape() != value.Set
	}
	return rows, ordered
}

func sameEntries(function string, collection *value.Value, at value.Place) ([]value.Run, bool) {
	runs, ordered := collection.Runs()
	for i := range runs {
		switch run := &runs[i]; {
		case function == "keys" && run.Key == nil:
			return nil, false
		case function == "keys":
			run.Item = run.Key
		case function == "compact" && run.Item.Kind == value.Unknown:
			run.If = append(slices.Clip(run.If), condition("is not empty", run.Item, at))
		}
	}
	if function == "compact" {
		return slices.DeleteFunc(runs, func(run value.Run) bool { return run.Item.Kind != value.Unknown && run.Item.AsText() == "" }), ordered
	}
	return runs, false
}

func condition(op string, operand *value.Value, at value.Place) *value.Value {
	return value.UnknownOf(cty.Bool, value.Derive(operand, op, at, operand))
}

// inOrder returns runs that follow each other: the collection's own, else one over all of it.
func inOrder(collection *value.Value) ([]value.Run, bool) {
	runs, ordered := collection.Runs()
	if !ordered && collection.Kind == value.Unknown {
		return []value.Run{collection.WholeRun()}, true
	}
	return runs, ordered
}

// nested returns the entries of all the collections that are items of outer.
func nested(outer *value.Value, runsOf func(*value.Value) ([]value.Run, bool)) ([]value.Run, bool) {
	runs, ordered := inOrder(outer)
	all := []value.Run{}
	for _, run := range runs {
		inner, inTurn := runsOf(run.Item)
		if inner == nil || len(all)+len(inner) > value.MostRuns {
			return nil, false
		}
		ordered = ordered && inTurn
		for _, entry := range inner {
			if entry.If = slices.Concat(run.If, entry.If); entry.Over == nil {
				entry.Over = run.Over
			}
			all = append(all, entry)
		}
	}
	return all, ordered
}

// flattened returns what flatten makes of one item.
func flattened(item *value.Value) ([]value.Run, bool) {
	switch shape := item.Shape(); {
	case item.Kind != value.Null && shape.IsSequence():
		return nested(item, flattened)
	case item.Kind == value.Unknown && shape == value.Unknown:
		items := value.UnknownOf(anyList, value.Derive(item, "flatten", item.Unknown.At, item))
		return []value.Run{items.WholeRun()}, true
	}
	return []value.Run{{Item: item}}, true
}

func laidOutEither(result, holds, a, b *value.Value, at value.Place) *value.Value {
	return result.LaidOut(func() ([]value.Run, bool) { return eitherRuns(holds, a, b, at) })
}

// eitherRuns returns the entries of a, which are there if a condition holds, and those of b.
func eitherRuns(holds, a, b *value.Value, at value.Place) ([]value.Run, bool) {
	if a == b {
		return a.Runs()
	}
	first, ordered := inOrder(a)
	second, too := inOrder(b)
	for i := range first {
		first[i].If = append(slices.Clip(first[i].If), holds)
	}
	for i := range second {
		second[i].If = append(slices.Clip(second[i].If), condition("!", holds, at))
	}
	return append(first, second...), ordered && too
}

// later returns an evaluator that sees the names that e sees now, and whose errors nobody reads.
func (e *Evaluator) later() func() *Evaluator {
	context, scope, bindings := e.Context, e.Scope, e.bindings
	return func() *Evaluator { return &Evaluator{Context: context, Scope: scope, bindings: bindings} }
}

// loopRuns evaluates a for expression once for each run of its collection.
func (e *Evaluator) loopRuns(expr *hclsyntax.ForExpr, collection *value.Value) ([]value.Run, bool) {
	list := indexedBy(collection)
	runs, ordered := collection.Runs()
	if list != nil || expr.KeyVar != "" && len(runs) > 0 && runs[0].Key == nil {
		runs, ordered = inOrder(cmp.Or(list, collection))
		numberRuns(runs, expr)
	}
	kept := []value.Run{}
	for _, run := range runs {
		if expr.KeyVar != "" && run.Key == nil {
			return nil, false
		}
		e.Bind(expr.KeyVar, run.Key)
		if e.Bind(expr.ValVar, run.Item); list != nil {
			e.bindings.value, e.bindings.list, e.bindings.item = run.Key, list, run.Item
		}
		passes := value.BoolOf(true)
		if expr.CondExpr != nil {
			passes = e.primitive(e.Value(expr.CondExpr), cty.Bool, expr.CondExpr)
		}
		if passes.Kind == value.Unknown {
			run.If = append(slices.Clip(run.If), passes)
		}
		if passes.True || passes.Kind == value.Unknown {
			if run.Key, run.Item = nil, e.Value(expr.ValExpr); expr.KeyExpr != nil {
				run.Key = e.primitive(e.Value(expr.KeyExpr), cty.String, expr.KeyExpr)
			}
			if expr.Group {
				run.Item = group(run, expr)
			}
			kept = append(kept, run)
		}
		e.Unbind()
		e.Unbind()
	}
	if len(e.Faults) > 0 {
		return nil, false
	}
	return kept, ordered
}

// indexedBy returns the unknown list of which a value is range(length(list)), or nil.
func indexedBy(indexes *value.Value) *value.Value {
	if indexes.Kind != value.Unknown {
		return nil
	}
	if info := indexes.Unknown.Defining(); info.Op == "range" && len(info.Operands) == 1 {
		if list := info.Operands[0].Measured(); list != nil && list.IsOurs() && (list.Shape() == value.List || list.Shape() == value.Tuple) {
			return list
		}
	}
	return nil
}

// boundItem returns the item of a list that a loop over its indexes is at, or nil.
func (e *Evaluator) boundItem(list, index *value.Value) *value.Value {
	for b := e.bindings; b != nil; b = b.outer {
		if b.list == list && b.value == index {
			return b.item
		}
	}
	return nil
}

// group returns the list that a for expression gathers under a run's key. Other items of the run may have that key too.
func group(run value.Run, at value.Place) *value.Value {
	one := value.TupleOf([]*value.Value{run.Item})
	if run.Over == nil {
		return one
	}
	info := value.Derive(run.Over, "group", at, run.Item)
	info.Min = 1
	return shaped(info, value.Tuple, run.Item).LaidOut(one.Runs)
}

// numberRuns gives the entries of a list their indexes as keys. An index is made from all that comes before it.
func numberRuns(runs []value.Run, at value.Place) {
	known := 0
	var open *value.Value // how many entries the runs of unknown length have had
	index := func(cause *value.Value, operands ...*value.Value) *value.Value {
		info := value.FromKeys(cause, "index", at)
		info.Operands, info.NotNull, info.Min = operands, true, 0
		return value.UnknownOf(cty.Number, info).Marked(value.Position)
	}
	for i := range runs {
		run := &runs[i]
		deciding := run.If
		if run.Over != nil {
			deciding = append([]*value.Value{run.Over}, run.If...)
		}
		switch {
		case open != nil:
			run.Key = index(open, append([]*value.Value{value.IntOf(known), open}, deciding...)...)
		case run.Over == nil:
			run.Key = value.IntOf(known).Marked(value.Position)
		case known == 0 && len(run.If) == 0 && run.Over.Shape() != value.Set && !run.Over.Shape().IsMapping():
			run.Key = run.Over.AnyKey(at).Marked(value.Position)
		default:
			run.Key = index(run.Over, append([]*value.Value{value.IntOf(known)}, deciding...)...)
		}
		if len(deciding) == 0 {
			known++
		} else if open == nil {
			open = index(deciding[0], deciding...)
		} else {
			open = index(open, append([]*value.Value{open}, deciding...)...)
		}
	}
}

// splatRuns evaluates a splat once for each run of its source.
func (e *Evaluator) splatRuns(expr *hclsyntax.SplatExpr, source *value.Value) ([]value.Run, bool) {
	runs, ordered := source.Runs()
	for i := range runs {
		runs[i].Key, runs[i].Item = nil, e.splatItem(expr, runs[i].Item)
	}
	if len(e.Faults) > 0 {
		return nil, false
	}
	return runs, ordered
}

// objectRuns returns the entries of an object whose unknown keys alternate with their values.
func objectRuns(known *value.Value, unknown []*value.Value) ([]value.Run, bool) {
	runs, _ := known.Runs()
	for entry := range slices.Chunk(unknown, 2) {
		runs = append(runs, value.Run{Key: entry[0], Item: entry[1]})
	}
	return runs, false
}
