package config

import "tfsteady/analyzer/finding"

// Node is a module with its calls resolved. Nodes are shared between callers
// and form no cycle.
type Node struct {
	Module *Module
	// Children has the called module for each call's Name. A call whose module
	// cannot be had or parsed is under Missing instead.
	Children map[string]*Node
	Missing  map[string]Unread
	// Calls counts the paths of calls below it, and stops soon after MaxCalls.
	Calls int
	// Remote is set outside the analysed tree. Unpinned is set where this
	// content, or a package on the way to it, may differ from what was applied.
	Remote, Unpinned bool
	// Problems are the Blocking skips behind entries of Missing: a module in the
	// analysed tree that cannot be parsed, a cycle of calls, or a limit.
	Problems []finding.Skip
}

// Unread says why a call has no module.
type Unread struct {
	Reason string
	// Package is the ID of the remote package that should hold the module, if that could be had.
	Package string
	// IsAbsent is set where the source surely holds no module.
	IsAbsent bool
}

// Nodes returns n and every node below it once, callers first and calls in source order.
func (n *Node) Nodes() []*Node {
	nodes, seen := []*Node{n}, map[*Node]bool{n: true}
	for i := 0; i < len(nodes); i++ {
		for _, call := range nodes[i].Module.Calls() {
			if child := nodes[i].Children[call.Name]; child != nil && !seen[child] {
				seen[child] = true
				nodes = append(nodes, child)
			}
		}
	}
	return nodes
}
