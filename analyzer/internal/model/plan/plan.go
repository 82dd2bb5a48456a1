// Package plan predicts one run of `terraform plan`: the instances of every
// block, their values and errors, and what happens to each.
//
// A [Program] is a root's code, and makes its plans: the first in a new workspace,
// the world after an apply, and one over a [State]. A [Plan] is a tree of [Module],
// [Block] and [Instance], in which all is computed on demand and once.
//
// [Change] is the one record of what a plan does with an instance. It holds the
// prior object against the new arguments, and asks package schema what each
// difference does. It decides in turn which computed attributes are known only
// after apply, so that a replacement spreads to whatever reads them.
//
// A plan is for one goroutine.
package plan

import (
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/base/tree"
	"tfsteady/analyzer/internal/lang/eval"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/schema"
)

// Program is a root's code, and what every plan of it shares.
type Program struct {
	Root    *config.Node
	Context *eval.Context
	Schemas *schema.Table
	Index   *Index
	// LockFile, if set, reads the root's .terraform.lock.hcl.
	LockFile func() []byte
	// IsLeftOpen, if set, tells the variables that a call has yet to be edited for. They may have any value.
	IsLeftOpen func(call *Instance, variable *config.Block) bool

	packages *mounts
	// allowed says, by provider, whether the root may use the major release that was learnt from.
	allowed map[string]bool
	paths   map[*config.Module]*value.Value
	schemas map[*config.Block]*schema.Block
	types   memo[map[string]bool]
	// constants has the locals that no plan can tell apart.
	constants map[constantKey]*Result
	// idle has the evaluators that are not in use, as a plan makes one for each argument.
	idle []*eval.Evaluator
}

// NewProgram sets the files of context to the root's.
func NewProgram(root *config.Node, context *eval.Context, schemas *schema.Table, index *Index) *Program {
	packages := &mounts{own: root.Module.Tree, workDir: root.Module.Dir}
	context.Private, context.Secrets = true, declaresSecrets(root, map[*config.Node]bool{})
	context.Files, context.WorkDir, context.Memo = packages, root.Module.Dir, &index.memo
	return &Program{
		Root: root, Context: context, Schemas: schemas, Index: index, packages: packages,
		allowed:   map[string]bool{},
		constants: map[constantKey]*Result{},
		paths:     map[*config.Module]*value.Value{},
		schemas:   map[*config.Block]*schema.Block{},
	}
}

// pathOf returns path.module.
func (p *Program) pathOf(module *config.Module) *value.Value {
	if known := p.paths[module]; known != nil {
		return known
	}
	dir := module.Dir
	if module.Prefix != p.Root.Module.Prefix {
		dir = path.Join(p.packages.mount(module.Tree), dir)
	}
	relative, _ := filepath.Rel(p.Root.Module.Dir, dir) // both are relative to one top
	p.paths[module] = value.StringOf(filepath.ToSlash(relative))
	return p.paths[module]
}

// HasPath reports whether a file or folder that a block reads is there, in the root's tree or in a remote package.
func (p *Program) HasPath(name string) bool {
	files, rest := p.packages.find(name)
	return files.Exists(rest)
}

// mounts shows remote packages where init would put them, for the file functions.
type mounts struct {
	own     *tree.Tree
	workDir string
	remote  []*tree.Tree
	// lacksFile is set once a read has failed, or a folder has had no files.
	lacksFile bool
}

func (m *mounts) place(i int) string {
	return path.Join(m.workDir, ".terraform/modules/package", strconv.Itoa(i))
}

func (m *mounts) mount(remote *tree.Tree) string {
	m.remote = append(m.remote, remote)
	return m.place(len(m.remote) - 1)
}

func (m *mounts) find(name string) (files *tree.Tree, rest string) {
	for i, remote := range m.remote {
		if rest, found := strings.CutPrefix(name+"/", m.place(i)+"/"); found {
			return remote, path.Clean(rest)
		}
	}
	return m.own, name
}

func (m *mounts) ReadFile(name string) ([]byte, error) {
	files, rest := m.find(name)
	content, err := files.ReadFile(rest)
	m.lacksFile = m.lacksFile || err != nil
	return content, err
}

func (m *mounts) Files(dir string) ([]string, error) {
	files, rest := m.find(dir)
	names, err := files.Files(rest)
	m.lacksFile = m.lacksFile || len(names) == 0
	return names, err
}

// Inputs are what a plan is given.
type Inputs struct {
	// Variable returns a root variable's value in its type, or nil to leave it to its default.
	Variable  func(*config.Block) *value.Value
	Workspace *value.Value
	// Supplied has attributes of data sources, and outputs of modules that cannot be read, by address.
	Supplied map[string]*value.Value
	// Older, if set, learns what would differ on an older version.
	Older *eval.Differences
}

// AnyWorkspace is the Workspace of a plan that must hold for all.
func AnyWorkspace() *value.Value {
	return value.Leaf(cty.String, value.Opaque, "terraform.workspace", "the workspace", hcl.Range{})
}

// Plan is one predicted run.
type Plan struct {
	*Program
	Inputs Inputs
	Top    *Module
	// Prior is what exists before the run. With none, and unless Applied, everything is new.
	Prior *State
	// Applied is set for the world after the run, where nothing is left to come after apply.
	Applied bool

	validating bool
	// varying counts the references to what may differ in another plan or module instance.
	varying int
	objects *value.Digester
	// createdFirst has the blocks that one with create_before_destroy depends on.
	createdFirst memo[map[*Block]bool]
	removals     memo[map[string]*config.Removal]
	imported     memo[map[string]bool]
	protected    memo[map[string][]*Object]
}

// Fresh returns the first plan in a new workspace.
func (p *Program) Fresh(inputs Inputs) *Plan {
	plan := &Plan{Program: p, Inputs: inputs}
	plan.Top = &Module{Plan: plan, Node: p.Root}
	plan.objects = newExactDigester()
	return plan
}

// Apply returns the world after a successful apply.
func (p *Program) Apply(inputs Inputs) *Plan {
	plan := p.Fresh(inputs)
	plan.Applied = true
	return plan
}

// Over returns the plan against what exists, after its moved blocks.
func (p *Program) Over(existing *State, inputs Inputs) *Plan {
	plan := p.Fresh(inputs)
	plan.Prior = existing.moved(p.Root, p.Context.Engine)
	return plan
}

func (p *Plan) evaluator(scope eval.Scope) eval.Evaluator {
	return eval.Evaluator{Context: p.Context, Scope: scope, Older: p.Inputs.Older}
}

func (p *Plan) borrowEvaluator(scope eval.Scope) *eval.Evaluator {
	if len(p.idle) == 0 {
		return new(p.evaluator(scope))
	}
	e := p.idle[len(p.idle)-1]
	p.idle, *e = p.idle[:len(p.idle)-1], p.evaluator(scope)
	return e
}

func (p *Program) giveBack(e *eval.Evaluator) {
	*e = eval.Evaluator{}
	p.idle = append(p.idle, e)
}
