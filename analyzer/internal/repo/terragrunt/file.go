package terragrunt

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"

	"tfsteady/analyzer/internal/lang/syntax"
)

// file is one Terragrunt file, evaluated on demand.
type file struct {
	loader *loader
	name   string
	// dir is get_terragrunt_dir: for an included file, its child's folder.
	dir   string
	body  *hclsyntax.Body
	child *file

	functions    map[string]function.Function
	locals       hclsyntax.Attributes
	values       map[string]cty.Value
	localEntries map[string]entries
	parents      *[]include
	config       *configuration
}

func newFile(l *loader, name, dir string, body *hclsyntax.Body, child *file) *file {
	f := &file{
		loader: l, name: name, dir: dir, body: body, child: child,
		locals: hclsyntax.Attributes{}, values: map[string]cty.Value{}, localEntries: map[string]entries{},
	}
	for _, block := range blocks(body, "locals") {
		maps.Copy(f.locals, block.Body.Attributes)
	}
	f.functions = f.functionTable()
	return f
}

func blocks(body *hclsyntax.Body, kind string) hclsyntax.Blocks {
	return slices.DeleteFunc(slices.Clone(body.Blocks), func(b *hclsyntax.Block) bool { return b.Type != kind })
}

func label(block *hclsyntax.Block) string {
	if len(block.Labels) == 0 {
		return ""
	}
	return block.Labels[0]
}

// value is unknown where the expression fails. Of an object or a tuple that is
// written out, only the parts that fail are.
func (f *file) value(expr hclsyntax.Expression) cty.Value {
	v, diags := syntax.Evaluate(expr, f.context(expr))
	if !diags.HasErrors() {
		v, _ = v.UnmarkDeep()
		return v
	}
	switch expr := expr.(type) {
	case *hclsyntax.ObjectConsExpr:
		return f.entries(expr).object()
	case *hclsyntax.TupleConsExpr:
		items := make([]cty.Value, len(expr.Exprs))
		for i, item := range expr.Exprs {
			items[i] = f.value(item)
		}
		return cty.TupleVal(items)
	}
	return cty.DynamicVal
}

// argument is null where the body does not set it.
func (f *file) argument(body *hclsyntax.Body, name string) cty.Value {
	if attribute, ok := body.Attributes[name]; ok {
		return f.value(attribute.Expr)
	}
	return cty.NullVal(cty.DynamicPseudoType)
}

// context has the names that expr uses. Those that only a run can tell, such as dependency, are unknown.
func (f *file) context(expr hclsyntax.Expression) *hcl.EvalContext {
	variables, locals := map[string]cty.Value{}, map[string]cty.Value{}
	for _, reference := range expr.Variables() {
		switch root := reference.RootName(); root {
		case "local":
			for _, name := range f.localsIn(reference) {
				locals[name] = f.local(name)
			}
		case "include":
			variables[root] = f.exposed()
		case "values":
			variables[root] = f.stackValues()
		default:
			variables[root] = cty.DynamicVal
		}
	}
	variables["local"] = cty.ObjectVal(locals)
	f.addOpaqueFunctions(expr)
	return &hcl.EvalContext{Variables: variables, Functions: f.functions}
}

func (f *file) localsIn(reference hcl.Traversal) []string {
	if len(reference) > 1 {
		if step, ok := reference[1].(hcl.TraverseAttr); ok {
			if f.locals[step.Name] == nil {
				return nil
			}
			return []string{step.Name}
		}
	}
	return slices.Sorted(maps.Keys(f.locals))
}

func (f *file) local(name string) cty.Value {
	if _, ok := f.values[name]; !ok {
		f.values[name] = cty.DynamicVal // what a cycle sees
		f.values[name] = f.value(f.locals[name].Expr)
	}
	return f.values[name]
}

// stackValues are those that a stack has written beside the unit.
func (f *file) stackValues() cty.Value {
	name, _ := locate(f.dir, "terragrunt.values.hcl")
	values, err := f.loader.tfvars(name)
	if err != nil {
		return cty.DynamicVal
	}
	return cty.ObjectVal(values)
}

// asString is false for what is unknown, null or no primitive.
func asString(v cty.Value) (string, bool) {
	v, err := convert.Convert(v, cty.String)
	if err != nil || !v.IsKnown() || v.IsNull() {
		return "", false
	}
	return v.AsString(), true
}

func isTrue(v cty.Value) bool {
	s, _ := asString(v)
	return s == "true"
}

func isMapping(v cty.Value) bool {
	return v.IsKnown() && !v.IsNull() && (v.Type().IsObjectType() || v.Type().IsMapType())
}

func isSequence(v cty.Value) bool {
	return v.IsKnown() && !v.IsNull() && v.CanIterateElements() && !isMapping(v) && v.Length().IsKnown()
}
