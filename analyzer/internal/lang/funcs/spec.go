package funcs

import (
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

func text(name string) function.Parameter {
	return function.Parameter{Name: name, Type: cty.String}
}

func number(name string) function.Parameter {
	return function.Parameter{Name: name, Type: cty.Number}
}

// anything is a parameter whose every value reaches the implementation as it is.
func anything(name string) function.Parameter {
	return function.Parameter{
		Name: name, Type: cty.DynamicPseudoType,
		AllowNull: true, AllowUnknown: true, AllowDynamicType: true, AllowMarked: true,
	}
}

func notNull(b *cty.RefinementBuilder) *cty.RefinementBuilder { return b.NotNull() }

// body sees only known, unmarked arguments, unless a parameter allows others.
type body func(args []cty.Value) (cty.Value, error)

func fixedType(result cty.Type, impl body, params []function.Parameter) *function.Spec {
	return &function.Spec{
		Params: params,
		Type:   function.StaticReturnType(result),
		Impl:   func(args []cty.Value, _ cty.Type) (cty.Value, error) { return impl(args) },
	}
}

// scalar is a function whose result has one type and, even while unknown, is not null.
func scalar(result cty.Type, impl body, params ...function.Parameter) function.Function {
	spec := fixedType(result, impl, params)
	spec.RefineResult = notNull
	return function.New(spec)
}

// unrefined is a function of whose unknown result Terraform knows only the type.
func unrefined(result cty.Type, impl body, params ...function.Parameter) function.Function {
	return function.New(fixedType(result, impl, params))
}

func stringFunc(impl func(string) (string, error)) function.Function {
	return scalar(cty.String, func(args []cty.Value) (cty.Value, error) {
		s, err := impl(args[0].AsString())
		return cty.StringVal(s), err
	}, text("str"))
}

// unpredictable is a function whose result depends on the clock, on chance or
// on the machine that plans.
func unpredictable(rest *function.Parameter, params ...function.Parameter) function.Function {
	return function.New(&function.Spec{
		Params:       params,
		VarParam:     rest,
		Type:         function.StaticReturnType(cty.String),
		RefineResult: notNull,
		Impl:         func([]cty.Value, cty.Type) (cty.Value, error) { return cty.UnknownVal(cty.String), nil },
	})
}
