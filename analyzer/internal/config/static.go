package config

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// Static evaluates what is settled before any plan: literals, locals and
// variables, through a few functions. Anything else is unknown. It is not safe
// for concurrent use.
type Static struct {
	Module *Module
	// Input returns the value that a variable is given, or cty.NilVal for none.
	// Where Input is nil, every variable is unknown.
	Input func(name string) cty.Value
	// Functions, where set, stand in for the few that module sources need.
	Functions map[string]function.Function

	values map[string]cty.Value
	depth  int
}

const (
	// maxStaticDepth bounds a chain of locals, and maxStaticSize the strings and
	// elements of each, so that one which doubles its predecessor stays cheap.
	maxStaticDepth = 100
	maxStaticSize  = 1 << 16
)

var sourceFunctions = map[string]function.Function{
	"coalesce": stdlib.CoalesceFunc, "concat": stdlib.ConcatFunc, "format": stdlib.FormatFunc,
	"join": stdlib.JoinFunc, "lookup": stdlib.LookupFunc, "lower": stdlib.LowerFunc,
	"merge": stdlib.MergeFunc, "split": stdlib.SplitFunc, "trimprefix": stdlib.TrimPrefixFunc,
	"trimspace": stdlib.TrimSpaceFunc, "trimsuffix": stdlib.TrimSuffixFunc, "upper": stdlib.UpperFunc,
}

// Value returns cty.DynamicVal where the expression is not settled.
func (s *Static) Value(expr hclsyntax.Expression) cty.Value {
	context := &hcl.EvalContext{Variables: map[string]cty.Value{}, Functions: s.Functions}
	if s.Functions == nil {
		context.Functions = sourceFunctions
	}
	named := map[string]map[string]cty.Value{"local": {}, "var": {}}
	for _, traversal := range expr.Variables() {
		root, name := traversal.RootName(), StepName(traversal, 1)
		context.Variables[root] = cty.DynamicVal
		if values := named[root]; values != nil {
			values[name] = s.named(root + "." + name)
		}
	}
	for root, values := range named {
		context.Variables[root] = cty.ObjectVal(values)
	}
	value, diagnostics := Evaluate(expr, context)
	if diagnostics.HasErrors() {
		return cty.DynamicVal
	}
	return value
}

// Called returns the scope of a module that s calls.
func (s *Static) Called(call *Block, module *Module) *Static {
	return &Static{Module: module, Functions: s.Functions, Input: func(name string) cty.Value {
		if argument := call.Body.Attribute(name); argument != nil {
			return s.Value(argument.Expr)
		}
		return cty.NilVal
	}}
}

func (s *Static) named(address string) cty.Value {
	if value, ok := s.values[address]; ok {
		return value
	}
	block := s.Module.ByAddress[address]
	if block == nil || s.depth >= maxStaticDepth {
		return cty.DynamicVal
	}
	if s.values == nil {
		s.values = map[string]cty.Value{}
	}
	s.values[address] = cty.DynamicVal // what a cycle sees
	s.depth++
	value := cty.DynamicVal
	if block.Kind == Local {
		value = s.Value(block.Value.Expr)
	} else if block.Kind == Variable && s.Input != nil {
		value = block.Input.accept(s.Input(block.Name))
	}
	s.depth--
	if spend(value, maxStaticSize) >= 0 {
		s.values[address] = value
	}
	return s.values[address]
}

func (i *Input) accept(value cty.Value) cty.Value {
	if value == cty.NilVal || value.IsNull() && !i.Nullable {
		value = i.Default
	}
	if value == cty.NilVal {
		return cty.DynamicVal
	}
	if i.Defaults != nil {
		value = i.Defaults.Apply(value)
	}
	value, err := convert.Convert(value, i.Type)
	if err != nil {
		return cty.DynamicVal
	}
	return value
}

// spend takes the value's size from the budget, and stops once that is negative.
func spend(value cty.Value, budget int) int {
	value, _ = value.Unmark()
	switch budget--; {
	case !value.IsKnown() || value.IsNull():
	case value.Type() == cty.String:
		budget -= len(value.AsString())
	case value.CanIterateElements():
		for it := value.ElementIterator(); budget >= 0 && it.Next(); {
			_, element := it.Element()
			budget = spend(element, budget)
		}
	}
	return budget
}

func (s *Static) text(attribute *Attribute) string {
	if attribute == nil {
		return ""
	}
	value, _ := s.Value(attribute.Expr).UnmarkDeep()
	return stringOf(value)
}
