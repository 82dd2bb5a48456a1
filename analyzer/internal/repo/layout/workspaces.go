package layout

import (
	"net/url"
	"slices"
	"strconv"
)

const (
	// maxWorkspaces bounds the names of one root, as each is a plan of its own.
	maxWorkspaces = 64
	// maxWorkspaceLength is what HCP Terraform allows.
	maxWorkspaceLength = 90
)

// findWorkspaces sets the root's Workspaces, and the Workspace of each
// environment that is named after one.
func (s *revision) findWorkspaces(root *Root) {
	search := s.newNameSearch("")
	if !search.reads(root.Node) {
		return
	}
	for _, environment := range root.Environments {
		if usesInputs := search.run(root, environment); !usesInputs {
			break
		}
	}
	for i, environment := range root.Environments {
		if environment.Workspace == "" && environment.Name != DefaultName && (search.names[environment.Name] > 0 || inWorkspaceFolder(environment)) {
			root.Environments[i].Workspace = environment.Name
		}
	}
	root.Workspaces = search.workspaces()
}

// workspaces returns the names that were found, and one other.
func (w *nameSearch) workspaces() []string {
	names := w.ranked()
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

// isWorkspaceName follows Terraform, which takes what needs no escape in a URL's path.
func isWorkspaceName(name string) bool {
	return name != "" && len(name) <= maxWorkspaceLength && url.PathEscape(name) == name
}
