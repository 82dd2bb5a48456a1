package terragrunt

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/lang/syntax"
	"tfsteady/analyzer/internal/lang/value"
)

// autoincludeName is a file beside a unit's own that is merged over it.
const autoincludeName = "terragrunt.autoinclude.hcl"

// include is an include block. Its file is nil where the path is unknown or
// leads to nothing in the tree, and where there is a problem.
type include struct {
	name, strategy string
	expose         bool
	at             hcl.Range
	file           *file
	problem        *finding.Skip
}

func isInclude(block *hclsyntax.Block) bool { return block.Type == "include" }

// includes of an included file are none: Terragrunt allows one level.
func (f *file) includes() []include {
	if f.parents == nil {
		f.parents = new([]include)
		for block := range blocks(f.body, "include") {
			if f.child == nil {
				in := f.include(block)
				*f.parents = append(*f.parents, in)
			}
		}
	}
	return *f.parents
}

func (f *file) include(block *hclsyntax.Block) include {
	in := include{name: label(block), expose: isTrue(f.argument(block.Body, "expose")), at: block.DefRange()}
	in.strategy = f.argument(block.Body, "merge_strategy").Text
	if name, ok := f.fileName(f.dir, f.argument(block.Body, "path")); ok {
		in.file, in.problem = f.open(name, f.dir, f)
	}
	return in
}

// autoinclude returns what a stack, or a file that one has written, lays over a unit's file.
func (f *file) autoinclude() (include, bool) {
	if f.child != nil || path.Base(f.name) != FileName {
		return include{}, false
	}
	if f.patch == nil {
		f.patch = &include{}
		if owner, block := f.components[f.dir].autoinclude(f.evaluation); block != nil {
			f.patch.file = &file{evaluation: f.evaluation, name: owner.name, ownDir: owner.ownDir, dir: f.dir, body: block.Body, child: f, stack: owner}
		} else {
			f.patch.file, f.patch.problem = f.open(path.Join(f.dir, autoincludeName), f.dir, f)
		}
	}
	return *f.patch, f.patch.file != nil || f.patch.problem != nil
}

// parts returns the includes and the autoinclude.
func (f *file) parts() []include {
	if patch, ok := f.autoinclude(); ok {
		return append(slices.Clip(f.includes()), patch)
	}
	return f.includes()
}

// mergedArgument returns an argument of the blocks with a type and name in all the files of f's unit, as
// they merge, and the file whose block wins. It is null where none sets it.
func (f *file) mergedArgument(kind, name, argument string) (winner *file, merged *value.Value) {
	top := cmp.Or(f.child, f)
	patch, _ := top.autoinclude()
	layers := []include{{file: patch.file}, {file: top}}
	for _, in := range slices.Backward(top.includes()) {
		if in.strategy != "no_merge" || in.file == f {
			layers = append(layers, in)
		}
	}
	winner, merged = f, value.Nil
	isDeclared := false
	for _, layer := range layers {
		if layer.file == nil || isDeclared && layer.strategy != "deep" {
			continue
		}
		for block := range blocks(layer.file.body, kind) {
			if label(block) != name {
				continue
			}
			if isDeclared = true; merged.Kind == value.Null {
				winner, merged = layer.file, layer.file.argument(block.Body, argument)
			} else if !merged.Shape().IsPrimitive() {
				merged = blendValues(layer.file.argument(block.Body, argument), merged, block.DefRange())
			}
		}
	}
	return winner, merged
}

// exposed resolves a reference to `include`. Of one to a local, it evaluates no more than that.
func (f *file) exposed(traversal hcl.Traversal) (*value.Value, int) {
	whole := func(in include) *value.Value {
		if !in.expose || in.file == nil {
			return opaque("include."+in.name, in.at)
		}
		return in.file.asValue()
	}
	for _, in := range f.includes() {
		steps := 2
		if in.name == "" && len(f.includes()) == 1 {
			steps = 1
		} else if in.name != syntax.StepName(traversal, 1) {
			continue
		}
		if local := syntax.StepName(traversal, steps+1); in.expose && in.file != nil && syntax.StepName(traversal, steps) == "locals" && local != "" {
			return in.file.local(local), steps + 2
		}
		return whole(in), steps
	}
	if len(f.includes()) == 0 {
		return opaque("include", traversal.SourceRange()), 1
	}
	byName := map[string]*value.Value{}
	for _, in := range f.includes() {
		byName[in.name] = whole(in)
	}
	return value.ObjectOf(byName), 1
}

// merged is the file's configuration over those that it includes, of which the later wins.
func (f *file) merged() configuration {
	if f.config == nil {
		f.config = new(unread(f.name, startOf(f.name))) // what a cycle sees
		merged := f.own()
		for _, in := range slices.Backward(f.includes()) {
			if in.strategy == "no_merge" {
				continue
			}
			parent := unread("the included file", in.at)
			if in.file != nil {
				parent = in.file.merged()
			}
			merged = parent.under(merged, in.strategy == "deep")
		}
		if patch, _ := f.autoinclude(); patch.file != nil {
			merged = merged.under(patch.file.merged(), false)
		}
		f.config = &merged
	}
	return *f.config
}

func (c configuration) under(top configuration, deep bool) configuration {
	merged := configuration{
		source: top.source, version: cmp.Or(top.version, c.version), skip: cmp.Or(top.skip, c.skip), incomplete: c.incomplete || top.incomplete,
		binary: cmp.Or(top.binary, c.binary), generate: map[string]generate{}, arguments: slices.Clone(c.arguments),
	}
	if deep {
		merged.inputs = c.inputs.blend(top.inputs)
	} else {
		merged.inputs = c.inputs.overlay(top.inputs)
	}
	if top.source == nil && !top.incomplete {
		merged.source = c.source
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
