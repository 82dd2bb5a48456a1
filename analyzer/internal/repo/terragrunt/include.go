package terragrunt

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// include is an include block. Its file is nil where the path is unknown or
// leads to nothing in the tree, and where err is set.
type include struct {
	name, strategy string
	expose         bool
	file           *file
	err            error
}

// includes of an included file are none: Terragrunt allows one level.
func (f *file) includes() []include {
	if f.parents == nil {
		f.parents = new([]include)
		for _, block := range blocks(f.body, "include") {
			if f.child == nil {
				in := f.include(block)
				*f.parents = append(*f.parents, in)
			}
		}
	}
	return *f.parents
}

func (f *file) include(block *hclsyntax.Block) include {
	in := include{name: label(block), expose: isTrue(f.argument(block.Body, "expose"))}
	in.strategy, _ = asString(f.argument(block.Body, "merge_strategy"))
	written, known := asString(f.argument(block.Body, "path"))
	name, inTree := locate(f.dir, written)
	if !known || !inTree {
		return in
	}
	parent, err := f.loader.open(name, f.dir, f)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		in.err = fmt.Errorf("reading the included file: %w", err)
	}
	in.file = parent
	return in
}

// exposed is the value of `include`.
func (f *file) exposed() cty.Value {
	byName := map[string]cty.Value{}
	for _, in := range f.includes() {
		byName[in.name] = cty.DynamicVal
		if in.expose && in.file != nil {
			byName[in.name] = in.file.asValue()
		}
	}
	if bare, ok := byName[""]; ok && len(byName) == 1 {
		return bare
	}
	if len(byName) == 0 {
		return cty.DynamicVal
	}
	return cty.ObjectVal(byName)
}

// merged is the file's configuration over those that it includes, of which the later wins.
func (f *file) merged() configuration {
	if f.config == nil {
		f.config = &configuration{incomplete: true, inputs: entries{open: true}} // what a cycle sees
		merged := f.own()
		for _, in := range slices.Backward(f.includes()) {
			if in.strategy == "no_merge" {
				continue
			}
			parent := configuration{incomplete: true, inputs: entries{open: true}}
			if in.file != nil {
				parent = in.file.merged()
			}
			merged = parent.under(merged, in.strategy == "deep")
		}
		f.config = &merged
	}
	return *f.config
}

func (c configuration) under(top configuration, deep bool) configuration {
	merged := configuration{
		source: top.source, skip: top.skip, incomplete: c.incomplete || top.incomplete,
		inputs: c.inputs.overlay(top.inputs), generate: map[string]generate{}, arguments: slices.Clone(c.arguments),
	}
	if deep {
		merged.inputs = c.inputs.blend(top.inputs)
	}
	if top.source == nil && !top.incomplete {
		merged.source = c.source
	}
	if top.skip == nil {
		merged.skip = c.skip
	}
	maps.Copy(merged.generate, c.generate)
	maps.Copy(merged.generate, top.generate)
	for _, block := range top.arguments {
		if i := slices.IndexFunc(merged.arguments, func(a arguments) bool { return a.name == block.name }); i >= 0 {
			merged.arguments[i] = block
		} else {
			merged.arguments = append(merged.arguments, block)
		}
	}
	return merged
}
