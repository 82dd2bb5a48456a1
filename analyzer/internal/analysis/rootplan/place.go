package rootplan

import (
	"github.com/hashicorp/hcl/v2"

	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/config"
)

// Place returns where to show a range that is in or below the module at a path.
// For code that the tree does not hold, that is the line that brings it in.
func (s Subject) Place(module address.Address, at hcl.Range) hcl.Range {
	if generated, found := s.Head.Generated[at.Filename]; found {
		return generated
	}
	if !config.IsRemote(at.Filename) {
		return at
	}
	node := s.Head.Node
	if node.Remote {
		return s.Head.Source
	}
	for _, step := range module {
		call := node.Module.ByAddress[step.Name]
		if node = node.Children[call.Name]; node != nil && !node.Remote {
			continue
		}
		if call.Version != nil {
			return call.Version.Range
		}
		return call.Source.Range
	}
	return hcl.Range{}
}

// RootName returns what a message calls the root in a folder.
func RootName(dir string) string {
	if dir == "." {
		return "the root in the top folder"
	}
	return "the root " + dir
}
