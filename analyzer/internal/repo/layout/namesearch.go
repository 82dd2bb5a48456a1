package layout

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfsteady/analyzer/internal/lang/syntax"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/refs"
)

// maxScopes bounds the module calls that are searched for names.
const maxScopes = 5000

// nameSearch finds the names that a root's code tells apart, for the workspace or for a value from outside.
type nameSearch struct {
	*revision
	// selector is a reference in the root, such as var.stage, and "" for the workspace.
	selector string
	// names has each one's best place, from 1, among those of one test.
	names   map[string]int
	readers map[*config.Node]bool
	scopes  int
}

func (s *revision) newNameSearch(selector string) *nameSearch {
	return &nameSearch{revision: s, selector: selector, names: map[string]int{}, readers: map[*config.Node]bool{}}
}

// SelectedBy returns the values with which a reference in the root, such as var.stage, selects an entry of a map, or a file.
// One such as "defaults" is a layer for the others, which nobody selects.
func (r *Root) SelectedBy(selector string, environment Environment) []string {
	search := r.revision.newNameSearch(selector)
	search.run(r, environment)
	return slices.DeleteFunc(search.ranked(), isShared)
}

// run reports whether another environment might give other names.
func (w *nameSearch) run(root *Root, environment Environment) (usesInputs bool) {
	w.visit(&nameScope{search: w, node: root.Node, static: &config.Static{
		Module: root.Node.Module, Budgets: w.loader.Budgets, WorkDir: root.Node.Module.Dir,
		Input: func(name string) *value.Value {
			usesInputs = true
			return commonValue([]Environment{environment}, name)
		},
	}})
	return usesInputs
}

// ranked starts with some names of every test, where one long list would crowd the others out.
func (w *nameSearch) ranked() []string {
	return slices.SortedFunc(maps.Keys(w.names), func(a, b string) int { return cmp.Or(w.names[a]-w.names[b], cmp.Compare(a, b)) })
}

// reads reports whether a module, or one below it, reads the workspace itself.
func (w *nameSearch) reads(node *config.Node) bool {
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

func (w *nameSearch) visit(scope *nameScope) {
	if w.scopes++; w.scopes > maxScopes {
		return
	}
	module := scope.node.Module
	for _, test := range w.tests.Get(module, func() []stringTest { return stringTests(module) }) {
		if w.selector != "" && !test.selects || !scope.carries(test.subject) {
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
		if given := scope.passed(call); child != nil && (w.selector == "" && w.reads(child) || len(given) > 0) {
			w.visit(&nameScope{search: w, node: child, static: scope.static.Called(call, child.Module), caller: scope, call: call, given: given})
		}
	}
}

// add notes the names with which an expression has one of some values.
func (w *nameSearch) add(scope *nameScope, subject hclsyntax.Expression, values []string) {
	for i, wanted := range values {
		for _, name := range scope.solve(subject, wanted) {
			if w.selector != "" || isWorkspaceName(name) {
				w.names[name] = min(cmp.Or(w.names[name], i+1), i+1)
			}
		}
	}
}

// nameScope is one module as one call reaches it.
type nameScope struct {
	search *nameSearch
	node   *config.Node
	static *config.Static
	caller *nameScope
	call   *config.Block
	// given names the variables that the call passes the name to, and carriers has all that hold it.
	given    map[string]bool
	carriers map[*config.Block]bool
}

// isSought reports whether a reference is the name itself.
func (s *nameScope) isSought(reference hcl.Traversal) bool {
	if s.search.selector == "" {
		return config.IsWorkspace(reference)
	}
	names := make([]string, len(reference))
	for i := range reference {
		names[i] = syntax.StepName(reference, i)
	}
	return s.caller == nil && strings.Join(names, ".") == s.search.selector
}

// holdsSelector reports whether a block is the one that the selector refers to.
func (s *nameScope) holdsSelector(block *config.Block) bool {
	return s.caller == nil && strings.HasPrefix(s.search.selector+".", block.Address+".")
}

// definition returns the expression behind a local or an argument, and its scope.
func (s *nameScope) definition(reference hcl.Traversal) (hclsyntax.Expression, *nameScope) {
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

// carries reports whether the name flows into an expression, through locals and the arguments of calls.
func (s *nameScope) carries(expr hclsyntax.Expression) bool {
	graph, isWorkspace := refs.Of(s.node.Module), s.search.selector == ""
	if s.carriers == nil {
		s.carriers = graph.ThroughLocals(func(block *config.Block) bool {
			return s.holdsSelector(block) || block.Kind == config.Variable && s.given[block.Name] ||
				isWorkspace && block.Kind == config.Local && graph.Parts(block)[0].UsesWorkspace
		})
	}
	var facts refs.Facts
	facts.Scan(s.node.Module, expr)
	return isWorkspace && facts.UsesWorkspace || slices.ContainsFunc(facts.Refs, func(ref refs.Ref) bool { return s.carriers[ref.Target] })
}

// passed returns the names of the arguments that bring the name into a called module.
func (s *nameScope) passed(call *config.Block) map[string]bool {
	names := map[string]bool{}
	for _, argument := range call.Body.Attributes {
		if s.carries(argument.Expr) {
			names[argument.Name] = true
		}
	}
	return names
}
