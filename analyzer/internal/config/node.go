package config

// Node is a module with its calls resolved. Nodes are shared between callers
// and form no cycle.
type Node struct {
	Module *Module
	// Children has the called module for each call's Name. A call whose module
	// cannot be had or parsed is under Missing instead, with the reason.
	Children map[string]*Node
	Missing  map[string]string
	// Remote is set outside the analysed tree. Unpinned is set where this
	// content, or a package on the way to it, may differ from what was applied.
	Remote, Unpinned bool
}
