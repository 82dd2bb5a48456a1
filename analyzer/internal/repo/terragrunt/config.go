package terragrunt

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfsteady/analyzer/internal/lang/value"
)

// configuration is the part of a Terragrunt configuration that bears on the plan.
type configuration struct {
	source, version *Input
	skip            *bool
	binary          string
	inputs          entries
	arguments       []arguments
	generate        map[string]generate
	// incomplete is set where an include could not be had.
	incomplete bool
}

// unread is the configuration of a file that cannot be had.
func unread(name string, at hcl.Range) configuration {
	return configuration{incomplete: true, inputs: entries{rest: missingFile(name, at)}}
}

// own is the file's configuration without its includes.
func (f *file) own() configuration {
	c := configuration{generate: f.generateBlocks(), skip: f.skips(), binary: f.argument(f.body, "terraform_binary").Text}
	if inputs, ok := f.body.Attributes["inputs"]; ok {
		c.inputs = f.entries(inputs.Expr)
	}
	for block := range blocks(f.body, "terraform") {
		for name, field := range map[string]**Input{"source": &c.source, "version": &c.version} {
			if v := f.argument(block.Body, name); v.Kind != value.Null {
				*field = &Input{v, block.Body.Attributes[name].Expr.Range()}
			}
		}
		for extra := range blocks(block.Body, "extra_arguments") {
			c.arguments = append(c.arguments, arguments{label(extra), f, extra.Body})
		}
	}
	return c
}

// skips is nil where the file does not say. Without no_run, exclude only keeps
// a unit out of `run --all`, and it can still be planned by itself.
func (f *file) skips() *bool {
	for block := range blocks(f.body, "exclude") {
		actions := f.argument(block.Body, "actions")
		plan := has(actions, "plan") || has(actions, "all") || has(actions, "all_except_output")
		return new(plan && isTrue(f.argument(block.Body, "if")) && isTrue(f.argument(block.Body, "no_run")))
	}
	skip := f.body.Attributes["skip"]
	if skip == nil {
		return nil
	}
	// A plain `skip = true` in a parent dates from when it was not inherited, and keeps only the parent from running.
	if _, isPlain := skip.Expr.(*hclsyntax.LiteralValueExpr); isPlain && f.child != nil {
		return nil
	}
	return new(isTrue(f.value(skip.Expr)))
}

// asValue is the file as read_terragrunt_config and an exposed include give it.
func (f *file) asValue() *value.Value {
	merged := f.merged()
	parts := map[string]*value.Value{}
	for _, in := range f.includes() {
		if in.file != nil {
			in.file.addSettings(parts)
		}
	}
	f.addSettings(parts)
	if _, ok := parts["inputs"]; ok || merged.inputs.rest != nil {
		parts["inputs"] = merged.inputs.object()
	}
	if merged.source != nil {
		parts["terraform"] = value.ObjectOf(map[string]*value.Value{"source": merged.source.Value})
	}
	if _, ok := parts["generate"]; ok {
		parts["generate"] = generateValue(merged.generate)
	}
	if _, ok := parts["dependency"]; ok {
		parts["dependency"] = f.allDependencies()
	}
	parts["locals"] = f.allLocals()
	return value.ObjectOf(parts)
}

// addSettings names what the file sets, as unknown.
func (f *file) addSettings(parts map[string]*value.Value) {
	for name, attribute := range f.body.Attributes {
		parts[name] = opaque(name, attribute.SrcRange, value.StringOf(f.name))
	}
	for _, block := range f.body.Blocks {
		parts[block.Type] = opaque(block.Type, block.TypeRange, value.StringOf(f.name))
	}
}
