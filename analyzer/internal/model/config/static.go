package config

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"tfsteady/analyzer/internal/base/engine"
	"tfsteady/analyzer/internal/lang/funcs"
	"tfsteady/analyzer/internal/lang/syntax"
)

// Static evaluates what is settled before any plan: literals, locals and
// variables, through functions. Anything else is unknown. It is not safe
// for concurrent use.
type Static struct {
	Module *Module
	// Input returns the value that a variable is given, or cty.NilVal for none.
	// Where Input is nil, every variable is unknown.
	Input func(name string) cty.Value
	// WorkDir, where set, is the folder that plan runs in. It lets files be read.
	WorkDir string

	values map[string]cty.Value
	depth  int
}

const (
	// maxStaticDepth bounds a chain of locals, and maxStaticSize the strings and
	// elements of each, so that one which doubles its predecessor stays cheap.
	maxStaticDepth = 100
	maxStaticSize  = 1 << 16
)

// Value returns cty.DynamicVal where the expression is not settled.
func (s *Static) Value(expr hclsyntax.Expression) cty.Value {
	context := &hcl.EvalContext{Variables: map[string]cty.Value{}, Functions: map[string]function.Function{}}
	_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics { // returns no diagnostics
		if call, ok := node.(*hclsyntax.FunctionCallExpr); ok {
			context.Functions[call.Name] = s.function(call.Name)
		}
		return nil
	})
	named := map[string]map[string]cty.Value{"local": {}, "var": {}}
	for _, traversal := range expr.Variables() {
		root, name := traversal.RootName(), syntax.StepName(traversal, 1)
		context.Variables[root] = cty.DynamicVal
		if values := named[root]; values != nil {
			values[name] = s.named(root + "." + name)
		}
	}
	for root, values := range named {
		context.Variables[root] = cty.ObjectVal(values)
	}
	if s.WorkDir != "" && s.Module.Prefix == "" {
		context.Variables["path"] = cty.ObjectVal(map[string]cty.Value{
			"module": cty.StringVal(RelativePath(s.WorkDir, s.Module.Dir)), "root": cty.StringVal("."), "cwd": cty.DynamicVal,
		})
	}
	value, diagnostics := syntax.Evaluate(expr, context)
	if diagnostics.HasErrors() {
		return cty.DynamicVal
	}
	value, _ = value.UnmarkDeep()
	return value
}

func (s *Static) function(name string) function.Function {
	if name == "try" {
		return tryfunc.TryFunc
	}
	if found, ok := funcs.Lookup(name, engine.NewestTerraform); ok {
		return found
	}
	if name == "file" && s.WorkDir != "" && s.Module.Prefix == "" {
		found, _ := funcs.FileFunction(name, s.Module.Tree, s.WorkDir)
		return found
	}
	return unknownFunction
}

var unknownFunction = function.New(&function.Spec{
	VarParam: &function.Parameter{Type: cty.DynamicPseudoType, AllowNull: true},
	Type:     function.StaticReturnType(cty.DynamicPseudoType),
	Impl:     func([]cty.Value, cty.Type) (cty.Value, error) { return cty.DynamicVal, nil },
})

// Called returns the scope of a module that s calls.
func (s *Static) Called(call *Block, module *Module) *Static {
	return &Static{Module: module, WorkDir: s.WorkDir, Input: func(name string) cty.Value {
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
	value, err := funcs.Convert(value, i.Type)
	if err != nil {
		return cty.DynamicVal
	}
	return value
}

// spend takes the value's size from the budget, and stops once that is negative.
func spend(value cty.Value, budget int) int {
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

// Text returns the string that an argument settles to, or "". The argument may be nil.
func (s *Static) Text(attribute *Attribute) string {
	if attribute == nil {
		return ""
	}
	return stringOf(s.Value(attribute.Expr))
}
