package layout

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfsteady/analyzer/internal/lang/syntax"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/refs"
)

const (
	// maxWorkspaces bounds the names of one root, as each is a plan of its own.
	maxWorkspaces = 64
	// maxWorkspaceLength is what HCP Terraform allows.
	maxWorkspaceLength = 90
	// maxWorkspaceScopes bounds the module calls that are searched for them.
	maxWorkspaceScopes = 5000
)

// findWorkspaces sets the root's Workspaces, and the Workspace of each
// environment that is named after one.
func (s *revision) findWorkspaces(root *Root) {
	search := workspaceSearch{revision: s, names: map[string]int{}, readers: map[*config.Node]bool{}}
	if !search.reads(root.Node) {
		return
	}
	for _, environment := range root.Environments {
		search.usedInputs = false
		search.visit(&workspaceScope{node: root.Node, static: &config.Static{
			Module: root.Node.Module, Budgets: s.loader.Budgets, WorkDir: root.Node.Module.Dir,
			Input: func(name string) *value.Value {
				search.usedInputs = true
				return commonValue([]Environment{environment}, name)
			},
		}})
		if !search.usedInputs {
			break
		}
	}
	for i, environment := range root.Environments {
		if environment.Workspace == "" && environment.Name != DefaultName && (search.names[environment.Name] > 0 || inWorkspaceFolder(environment)) {
			root.Environments[i].Workspace = environment.Name
		}
	}
	root.Workspaces = search.result()
}

// result keeps some names of every test, where one long list would crowd the others out.
func (w *workspaceSearch) result() []string {
	names := slices.SortedFunc(maps.Keys(w.names), func(a, b string) int { return cmp.Or(w.names[a]-w.names[b], cmp.Compare(a, b)) })
	names = names[:min(len(names), maxWorkspaces)]
	slices.Sort(names)
	other := DefaultName
	for number := 1; w.names[other] > 0; number++ {
		other = "other" + strconv.Itoa(number)
	}
	return append(names, other)
}

func inWorkspaceFolder(environment Environment) bool {
	return len(environment.VarFiles) > 0 && isWorkspaceName(environment.Name) &&
		slices.Contains(segments(environment.VarFiles[len(environment.VarFiles)-1]), "workspaces")
}

type workspaceSearch struct {
	*revision
	// names has each one's best place, from 1, among those of one test.
	names      map[string]int
	readers    map[*config.Node]bool
	scopes     int
	usedInputs bool
}

// reads reports whether a module, or one below it, reads the workspace itself.
func (w *workspaceSearch) reads(node *config.Node) bool {
	reads, known := w.readers[node]
	if !known {
		reads = node.Module.ReadsWorkspace
		for _, child := range node.Children {
			reads = reads || w.reads(child)
		}
		w.readers[node] = reads
	}
	return reads
}

func (w *workspaceSearch) visit(scope *workspaceScope) {
	if w.scopes++; w.scopes > maxWorkspaceScopes {
		return
	}
	module := scope.node.Module
	for _, test := range w.tests.Get(module, func() []stringTest { return stringTests(module) }) {
		if !scope.carries(test.subject) {
			continue
		}
		w.add(scope, test.subject, test.matches(scope.static.Value(test.against)))
	}
	for _, call := range module.FileCalls {
		if call.Name != "fileset" && len(call.Args) > 0 && scope.carries(call.Args[0]) {
			w.add(scope, call.Args[0], slices.DeleteFunc(w.filesFor(scope, call.Args[0]), func(file string) bool {
				return slices.ContainsFunc(scope.solve(call.Args[0], file), func(name string) bool { return isMadeUp(name, file) })
			}))
		}
	}
	for _, call := range module.Calls() {
		child := scope.node.Children[call.Name]
		if given := scope.passed(call); child != nil && (w.reads(child) || len(given) > 0) {
			w.visit(&workspaceScope{node: child, static: scope.static.Called(call, child.Module), caller: scope, call: call, given: given})
		}
	}
}

// add notes the workspaces in which an expression has one of some values.
func (w *workspaceSearch) add(scope *workspaceScope, subject hclsyntax.Expression, values []string) {
	for i, wanted := range values {
		for _, name := range scope.solve(subject, wanted) {
			if isWorkspaceName(name) {
				w.names[name] = min(cmp.Or(w.names[name], i+1), i+1)
			}
		}
	}
}

// isWorkspaceName follows Terraform, which takes what needs no escape in a URL's path.
func isWorkspaceName(name string) bool {
	return name != "" && len(name) <= maxWorkspaceLength && url.PathEscape(name) == name
}

// workspaceScope is one module as one call reaches it.
type workspaceScope struct {
	node   *config.Node
	static *config.Static
	caller *workspaceScope
	call   *config.Block
	// given names the variables that the call passes the workspace to, and carriers has all that hold it.
	given    map[string]bool
	carriers map[*config.Block]bool
}

// definition returns the expression behind a local or an argument, and its scope.
func (s *workspaceScope) definition(reference hcl.Traversal) (hclsyntax.Expression, *workspaceScope) {
	name := syntax.StepName(reference, 1)
	switch reference.RootName() {
	case "local":
		if block := s.node.Module.ByAddress["local."+name]; block != nil && block.Kind == config.Local {
			return block.Value.Expr, s
		}
	case "var":
		if s.call != nil {
			if argument := s.call.Body.Attribute(name); argument != nil {
				return argument.Expr, s.caller
			}
		}
	}
	return nil, nil
}

// carries reports whether the workspace flows into an expression, through locals and the arguments of calls.
func (s *workspaceScope) carries(expr hclsyntax.Expression) bool {
	graph := refs.Of(s.node.Module)
	if s.carriers == nil {
		s.carriers = graph.ThroughLocals(func(block *config.Block) bool {
			return block.Kind == config.Variable && s.given[block.Name] || block.Kind == config.Local && graph.Parts(block)[0].UsesWorkspace
		})
	}
	var facts refs.Facts
	facts.Scan(s.node.Module, expr)
	return facts.UsesWorkspace || slices.ContainsFunc(facts.Refs, func(ref refs.Ref) bool { return s.carriers[ref.Target] })
}

// passed returns the names of the arguments that bring the workspace into a called module.
func (s *workspaceScope) passed(call *config.Block) map[string]bool {
	names := map[string]bool{}
	for _, argument := range call.Body.Attributes {
		if s.carries(argument.Expr) {
			names[argument.Name] = true
		}
	}
	return names
}
