package eval

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/lang/value"
)

// builtin is a function that the evaluator computes itself, because cty would
// lose why its items are unknown, or which block they come from.
type builtin struct {
	run func(invocation) *value.Value
	// least and most bound the number of arguments; most < 0 is any number.
	least, most int
	traits      traits
}

type traits uint8

const (
	// takesNull is for a function that handles null arguments itself.
	takesNull traits = 1 << iota
	// hoistsMarks is for one whose result is secret when any part of an argument is.
	hoistsMarks
	// ownMarks is for one that sets the result's marks itself.
	ownMarks
	// keepsOrigin is for one whose result has as many items as a block leaves it.
	keepsOrigin
)

var structural map[string]builtin

// The table is set here because its functions evaluate expressions, which read it.
func init() {
	structural = map[string]builtin{
		"length":          {invocation.length, 1, 1, 0},
		"keys":            {invocation.keys, 1, 1, keepsOrigin},
		"values":          {invocation.mapValues, 1, 1, keepsOrigin},
		"lookup":          {invocation.lookup, 2, 3, takesNull | ownMarks},
		"merge":           {invocation.merge, 0, -1, takesNull | keepsOrigin},
		"zipmap":          {invocation.zipmap, 2, 2, 0},
		"concat":          {invocation.concat, 1, -1, keepsOrigin},
		"flatten":         {invocation.flatten, 1, 1, keepsOrigin},
		"slice":           {invocation.slice, 3, 3, keepsOrigin},
		"reverse":         {invocation.reverse, 1, 1, keepsOrigin},
		"compact":         {invocation.compact, 1, 1, hoistsMarks | keepsOrigin},
		"distinct":        {invocation.distinct, 1, 1, hoistsMarks | keepsOrigin},
		"setproduct":      {invocation.setproduct, 2, -1, 0},
		"range":           {invocation.positions, 1, 3, 0},
		"element":         {invocation.element, 2, 2, 0},
		"one":             {invocation.one, 1, 1, hoistsMarks},
		"coalesce":        {invocation.coalesce, 1, -1, takesNull | hoistsMarks},
		"coalescelist":    {invocation.coalescelist, 1, -1, takesNull | hoistsMarks},
		"contains":        {invocation.contains, 2, 2, takesNull | hoistsMarks},
		"alltrue":         {invocation.truths, 1, 1, hoistsMarks},
		"anytrue":         {invocation.truths, 1, 1, hoistsMarks},
		"max":             {invocation.extreme, 1, -1, 0},
		"min":             {invocation.extreme, 1, -1, 0},
		"toset":           {invocation.convert, 1, 1, takesNull},
		"tolist":          {invocation.convert, 1, 1, takesNull},
		"tomap":           {invocation.convert, 1, 1, takesNull},
		"tostring":        {invocation.convert, 1, 1, takesNull},
		"tonumber":        {invocation.convert, 1, 1, takesNull},
		"tobool":          {invocation.convert, 1, 1, takesNull},
		"sensitive":       {invocation.sensitive, 1, 1, takesNull | ownMarks},
		"nonsensitive":    {invocation.nonsensitive, 1, 1, takesNull | ownMarks},
		"issensitive":     {invocation.issensitive, 1, 1, takesNull | ownMarks},
		"ephemeralasnull": {invocation.ephemeralasnull, 1, 1, takesNull | ownMarks},
		"templatefile":    {invocation.templatefile, 2, 2, 0},
		"templatestring":  {invocation.templatestring, 2, 2, 0},
	}
}

func (b builtin) invoke(c invocation) *value.Value {
	if len(c.args) < b.least || b.most >= 0 && len(c.args) > b.most {
		return c.invalid(c.expr, c.name+"() is given the wrong number of arguments")
	}
	var marks value.Marks
	for _, arg := range c.args {
		if b.traits&takesNull == 0 {
			if arg.Kind == value.Null {
				return c.fail(arg)
			}
			c.riskOfNull(arg, c.expr)
		}
		if marks |= arg.Marks; b.traits&hoistsMarks != 0 {
			marks |= arg.DeepMarks()
		}
	}
	result := b.run(c)
	if result.Is(value.AfterApply) && result.Type() == cty.DynamicPseudoType && slices.ContainsFunc(c.args, isShapedByType) {
		result = result.Changed(result.Type(), func(info *value.UnknownInfo) { info.Vague = true })
	}
	if b.traits&keepsOrigin != 0 && result.Origin == nil {
		result = result.From(c.origin())
	}
	if b.traits&ownMarks != 0 {
		return result
	}
	return result.Marked(marks & value.Secret)
}

// isShapedByType reports whether Terraform may tell an unknown value's length and keys from its type.
func isShapedByType(v *value.Value) bool {
	return v.Is(value.AfterApply) && (v.Unknown.Vague && !v.Shape().IsPrimitive() || v.Type().IsTupleType() || v.Type().IsObjectType())
}
