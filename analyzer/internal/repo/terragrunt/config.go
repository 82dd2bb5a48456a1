package terragrunt

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// configuration is the part of a Terragrunt configuration that bears on the plan.
type configuration struct {
	source    *writtenSource
	skip      *bool
	inputs    entries
	arguments []arguments
	generate  map[string]generate
	// incomplete is set where an include could not be had.
	incomplete bool
}

// own is the file's configuration without its includes.
func (f *file) own() configuration {
	c := configuration{generate: f.generateBlocks(), skip: f.skips()}
	if inputs, ok := f.body.Attributes["inputs"]; ok {
		c.inputs = f.entries(inputs.Expr)
	}
	for _, block := range blocks(f.body, "terraform") {
		if source := f.argument(block.Body, "source"); !source.IsNull() {
			expr := block.Body.Attributes["source"].Expr
			c.source = &writtenSource{Input{source, expr.Range()}, f.alternatives(expr, map[string]bool{})}
		}
		for _, extra := range blocks(block.Body, "extra_arguments") {
			c.arguments = append(c.arguments, arguments{label(extra), f, extra.Body})
		}
	}
	return c
}

// skips is nil where the file does not say.
func (f *file) skips() *bool {
	for _, block := range blocks(f.body, "exclude") {
		actions := f.argument(block.Body, "actions")
		plan := has(actions, "plan") || has(actions, "all") || has(actions, "all_except_output")
		return new(plan && isTrue(f.argument(block.Body, "if")))
	}
	if skip := f.argument(f.body, "skip"); !skip.IsNull() {
		return new(isTrue(skip))
	}
	return nil
}

// has says whether the list surely has the word.
func has(list cty.Value, word string) bool {
	if isSequence(list) {
		for _, item := range list.Elements() {
			if s, _ := asString(item); s == word {
				return true
			}
		}
	}
	return false
}

// asValue is the file as read_terragrunt_config and an exposed include give it.
func (f *file) asValue() cty.Value {
	merged := f.merged()
	parts := map[string]cty.Value{}
	for _, in := range f.includes() {
		if in.file != nil {
			in.file.addSettings(parts)
		}
	}
	f.addSettings(parts)
	if _, ok := parts["inputs"]; ok || merged.inputs.open {
		parts["inputs"] = merged.inputs.object()
	}
	if merged.source != nil {
		parts["terraform"] = cty.ObjectVal(map[string]cty.Value{"source": merged.source.Value})
	}
	if _, ok := parts["generate"]; ok {
		parts["generate"] = generateValue(merged.generate)
	}
	parts["locals"] = f.value(&hclsyntax.ScopeTraversalExpr{Traversal: allLocals})
	return cty.ObjectVal(parts)
}

// addSettings names what the file sets, as unknown.
func (f *file) addSettings(parts map[string]cty.Value) {
	for name := range f.body.Attributes {
		parts[name] = cty.DynamicVal
	}
	for _, block := range f.body.Blocks {
		parts[block.Type] = cty.DynamicVal
	}
}

var allLocals = hcl.Traversal{hcl.TraverseRoot{Name: "local"}}
