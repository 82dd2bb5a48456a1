package funcs_test

import (
	"maps"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"tfsteady/analyzer/internal/lang/funcs"
)

// forHCL adds the functions that evaluate expressions. Templates cannot recurse.
func forHCL(files funcs.Files, workDir string) map[string]function.Function {
	table := funcs.All(files, workDir)
	table["try"], table["can"] = tryfunc.TryFunc, tryfunc.CanFunc
	inner := maps.Clone(table)
	table["templatestring"] = templateFunc(inner, func(source cty.Value) (cty.Value, error) { return source, nil })
	table["templatefile"] = templateFunc(inner, func(name cty.Value) (cty.Value, error) { return inner["file"].Call([]cty.Value{name}) })
	return table
}

func templateFunc(table map[string]function.Function, load func(cty.Value) (cty.Value, error)) function.Function {
	return function.New(&function.Spec{
		Params: []function.Parameter{{Name: "template", Type: cty.String}, {Name: "vars", Type: cty.DynamicPseudoType}},
		Type:   function.StaticReturnType(cty.DynamicPseudoType),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			if ty := args[1].Type(); !ty.IsMapType() && !ty.IsObjectType() {
				return cty.NilVal, function.NewArgErrorf(1, "must be a map")
			}
			source, err := load(args[0])
			if err != nil || !source.IsKnown() {
				return cty.DynamicVal, err
			}
			return renderTemplate(source.AsString(), &hcl.EvalContext{Variables: args[1].AsValueMap(), Functions: table})
		},
	})
}

func renderTemplate(source string, ctx *hcl.EvalContext) (cty.Value, error) {
	template, diags := hclsyntax.ParseTemplate([]byte(source), "template", hcl.InitialPos)
	if diags.HasErrors() {
		return cty.NilVal, diags
	}
	v, diags := template.Value(ctx)
	if diags.HasErrors() {
		return cty.NilVal, diags
	}
	return v, nil
}
