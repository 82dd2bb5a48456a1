package terragrunt

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/base/budget"
	"tfsteady/analyzer/internal/base/tree"
	"tfsteady/analyzer/internal/lang/value"
)

const (
	generatedFolder      = ".terragrunt-stack"
	valuesName           = "terragrunt.values.hcl"
	stackAutoincludeName = "terragrunt.autoinclude.stack.hcl"
	// maxComponents bounds the units and stacks below one stack, which nesting can multiply.
	maxComponents = 20_000
)

// component is a unit or stack block. Terragrunt copies its source to a folder, and writes its values there.
type component struct {
	block *hclsyntax.Block
	// stackDir is the folder of the stack that it belongs to. The block stands in
	// the file at ownerName, for which get_terragrunt_dir is ownerDir.
	stackDir, ownerName, ownerDir string
	// source is the folder that is copied, unless there is a problem.
	source        string
	writtenSource *value.Value
	problem       *finding.Skip
}

func (c *component) isStack() bool { return c.block == nil || c.block.Type == "stack" }

func (c *component) owner(e *evaluation) *file {
	owner, _ := e.open(c.ownerName, c.ownerDir, nil) // it was parsed before
	return owner
}

// autoinclude returns the component's block of that name, if it has one. c may be nil.
func (c *component) autoinclude(e *evaluation) (*file, *hclsyntax.Block) {
	if c != nil && c.block != nil {
		for block := range blocks(c.block.Body, "autoinclude") {
			return c.owner(e), block
		}
	}
	return nil, nil
}

// values returns those that the block gives. c may be nil.
func (c *component) values(e *evaluation) (entries, bool) {
	if c == nil || c.block == nil || c.block.Body.Attributes["values"] == nil {
		return entries{}, false
	}
	return c.owner(e).entries(c.block.Body.Attributes["values"].Expr), true
}

// sharedInputs matches the files that find_in_parent_folders is asked for.
var sharedInputs = regexp.MustCompile(`^[^.].*\.(hcl|tfvars)$|^(account|common|env|environment|global|region)\w*\.(ya?ml|json)$`)

// handed returns all that the block hands to a source which cannot be read.
func (c *component) handed(e *evaluation) entries {
	values, _ := c.values(e)
	if owner, block := c.autoinclude(e); block != nil {
		source, _ := e.content(owner.name) // it was parsed
		written := value.StringOf(string(block.Range().SliceBytes(source)))
		values = values.overlay(entries{items: map[string]Input{block.Type: {written, block.Range()}}})
	}
	// Such a unit finds the rest of its inputs in the folders above it.
	for dir := e.unitDir; dir != "."; {
		dir = path.Dir(dir)
		listed, _ := e.tree.ReadDir(dir) // a generated folder has none
		for _, entry := range listed {
			if name := path.Join(dir, entry.Name); sharedInputs.MatchString(entry.Name) && entry.Name != StackFileName {
				content, _ := e.ReadFile(name)
				values = values.overlay(entries{items: map[string]Input{"/" + name: {Value: value.IntOf(int64(checksum(string(content))))}}})
			}
		}
	}
	return values
}

// noteOrigin records the files of the stacks that lead to a component.
func (e *evaluation) noteOrigin(c *component) {
	for ; c != nil; c = e.components[c.stackDir] {
		e.note(c.ownerName)
		if c.block == nil {
			return
		}
		for _, name := range []string{"source", "path"} {
			c.owner(e).argument(c.block.Body, name)
		}
	}
}

// values are those that a stack gives to the unit or stack in f's folder.
func (f *file) values() *entries {
	if f.stackValues != nil {
		return f.stackValues
	}
	f.stackValues = &entries{rest: opaque("values", startOf(f.name))} // also what a cycle sees
	generated := f.components[f.dir]
	if given, ok := generated.values(f.evaluation); ok {
		f.stackValues = &entries{items: f.passedWithPaths(given), rest: given.rest, at: given.at}
	} else if written := f.varFile(f.note(path.Join(f.dir, valuesName))).values; written != nil || generated != nil {
		f.stackValues = &entries{items: written}
	}
	return f.stackValues
}

// sibling is unit.NAME or stack.NAME, and nil where the stack has no such block.
func (f *file) sibling(kind, name string) *value.Value {
	for block := range blocks(f.body, kind) {
		if key := kind + " " + name; label(block) == name {
			if f.locals[key] == nil {
				put(&f.locals, key, opaque(kind+"."+name, block.DefRange())) // also what a cycle sees
				if dir, ok := f.target(block, f.dir); ok {
					f.locals[key] = value.ObjectOf(map[string]*value.Value{"path": value.StringOf(absolute(dir)), "name": value.StringOf(name)})
				}
			}
			return f.locals[key]
		}
	}
	return nil
}

// target returns the folder that a block of the stack in stackDir is generated in.
func (f *file) target(block *hclsyntax.Block, stackDir string) (string, bool) {
	parent := path.Join(stackDir, generatedFolder)
	if isTrue(f.argument(block.Body, "no_dot_terragrunt_stack")) {
		parent = stackDir
	}
	written, known := asString(f.argument(block.Body, "path"))
	dir, inTree := locate(parent, written)
	return dir, known && inTree
}

// member returns the folder of the unit or stack that has a name in the stack in a folder, or "".
func (r *Repository) member(stackDir, name string) string {
	return r.members[[2]string{stackDir, name}]
}

// generateStacks expands every stack to learn which are the source of others, and keeps the rest.
func (r *Repository) generateStacks() {
	r.sources, r.stackReads = map[string]bool{}, map[string]bool{}
	dirs := slices.Sorted(maps.Keys(r.stacks))
	generated := make([]map[string]*component, len(dirs))
	for i, dir := range dirs {
		r.components = map[string]*component{}
		e := r.evaluate(dir, Run{Env: r.stacks[dir]})
		if stop := budget.Guard(func() { e.generate(dir, []string{dir}) }); stop != nil {
			clear(r.components)
			e.failStack(dir, stopped(stop, path.Join(dir, StackFileName), "the stack"))
		}
		generated[i] = r.components
		maps.Copy(r.stackReads, e.read)
		for _, c := range r.components {
			r.sources[c.source] = c.source != dir || r.sources[c.source]
		}
	}
	r.components, r.members = map[string]*component{}, map[[2]string]string{}
	for i, dir := range dirs {
		if !r.sources[dir] && r.components[dir] == nil {
			maps.Copy(r.components, generated[i])
		}
	}
	for dir, c := range r.components {
		if c.block != nil {
			r.members[[2]string{c.stackDir, label(c.block)}] = dir
		}
	}
}

func (e *evaluation) failStack(dir string, problem *finding.Skip) {
	e.components[path.Join(dir, generatedFolder)] = &component{stackDir: dir, ownerName: problem.File, problem: problem}
}

// generate adds the components of the stack in dir. above has the sources of the stacks that lead to it.
func (e *evaluation) generate(dir string, above []string) {
	declared, problem := e.declared(dir)
	if problem != nil {
		e.failStack(dir, problem)
	}
	for _, c := range declared {
		if len(e.components) >= maxComponents {
			panic(budget.Stop{Err: budget.PastLimit(maxComponents, "units in one stack")})
		}
		target, placed := c.owner(e).target(c.block, dir)
		reason := e.findSource(c, above)
		if !placed || e.components[target] != nil || target == dir || !tree.Within(target, dir) {
			target, reason = path.Join(dir, generatedFolder, c.block.Type+"."+path.Base(label(c.block))), "its path is not known, is taken, or is outside the stack"
		}
		if e.components[target] = c; reason != "" {
			at := c.block.DefRange()
			c.source, c.problem = "", &finding.Skip{File: at.Filename, Line: at.Start.Line, Unchecked: true,
				Reason: fmt.Sprintf("the Terragrunt %s %s is not analysed: %s", c.block.Type, target, reason)}
		} else if c.isStack() {
			e.generate(target, append(slices.Clip(above), c.source))
		}
	}
}

// declared returns the blocks of a stack: its own, those that it includes, and over them those of an autoinclude.
func (e *evaluation) declared(dir string) (all []*component, problem *finding.Skip) {
	add := func(body *hclsyntax.Body, owner *file) {
		for _, block := range body.Blocks {
			if block.Type == "unit" || block.Type == "stack" {
				all = append(all, &component{block: block, stackDir: dir, ownerName: path.Join(owner.ownDir, path.Base(owner.name)), ownerDir: owner.dir})
			}
		}
	}
	name := path.Join(dir, StackFileName)
	top, problem := e.open(name, dir, nil)
	if top == nil {
		return nil, cmp.Or(problem, &finding.Skip{File: e.inTree(name), Line: 1, Reason: "the stack cannot be read", Unchecked: true})
	}
	add(top.body, top)
	for _, in := range top.includes() {
		if in.file != nil {
			add(in.file.body, in.file)
		} else {
			problem = cmp.Or(in.problem, &finding.Skip{File: in.at.Filename, Line: in.at.Start.Line, Unchecked: true,
				Reason: "the included file is not in the repository, so its units are not analysed"})
		}
	}
	own := len(all)
	if owner, block := e.components[dir].autoinclude(e); block != nil {
		add(block.Body, owner)
	} else if written, _ := e.open(path.Join(dir, stackAutoincludeName), dir, nil); written != nil {
		add(written.body, written)
	}
	injected := slices.Clone(all[own:])
	return append(slices.DeleteFunc(all[:own], func(c *component) bool {
		return slices.ContainsFunc(injected, func(other *component) bool { return label(other.block) == label(c.block) })
	}), injected...), problem
}

// findSource sets a component's source, or says why it cannot.
func (e *evaluation) findSource(c *component, above []string) (reason string) {
	c.writtenSource = c.owner(e).argument(c.block.Body, "source")
	address, known := addressOf(c.writtenSource)
	if !known {
		return e.undecided("source", c.writtenSource)
	}
	source := e.sourceFrom(c.stackDir, address)
	if source.Remote != "" {
		var err error
		if source.Dir, err = e.mount(source); err != nil {
			return err.Error()
		}
	}
	wanted := FileName
	if c.isStack() {
		wanted = StackFileName
	}
	switch c.source = source.Dir; {
	case source.Problem != "":
		return source.Problem
	case !e.exists(path.Join(source.Dir, wanted)):
		return "its source has no " + wanted
	case c.isStack() && slices.Contains(above, source.Dir):
		return "it generates itself"
	}
	return ""
}
