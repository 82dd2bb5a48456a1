package finding

import "fmt"

// Place is a range of lines in a remote module's package.
type Place struct {
	// Package is the ID that the source of modules gave it.
	Package string `json:"package"`
	File    string `json:"file"`
	Line    int    `json:"line"`
	EndLine int    `json:"end_line"`
}

// Aside is the sentence that ends the message of a finding at this place.
func (p Place) Aside() string {
	return fmt.Sprintf(" The code is in the module that this call brings in, at %s:%d.", p.File, p.Line)
}

// Caller is what a module's change would do to the roots of another repository
// that call one version of it.
type Caller struct {
	Repository string `json:"repository"`
	// Version is the ref or constraint that they name, and empty for none.
	Version string `json:"version"`
	// Follows is set where that is the branch that the change goes into.
	Follows   bool `json:"follows"`
	Moved     int  `json:"moved"`
	Replaced  int  `json:"replaced"`
	Destroyed int  `json:"destroyed"`
	// Unsure counts the instances, and the blocks with undecided keys, that may be replaced or destroyed too.
	Unsure int `json:"unsure"`
	// Level is that of its worst finding, if it has one.
	Level Level `json:"level,omitempty"`
	// NotChecked says why the figures are missing or incomplete.
	NotChecked string `json:"not_checked,omitempty"`
	// OtherLosses are those of the last three that no finding names, as where the change removes a block.
	OtherLosses []Loss `json:"other_losses,omitempty"`
}

// Loss is an instance of a caller that does not outlast the upgrade, or may not.
type Loss struct {
	Environment Environment `json:"environment"`
	Address     string      `json:"address"`
	// Action is "destroyed", "replaced" or "unsure".
	Action string `json:"action"`
	// Cause is as in a Replacement.
	Cause string `json:"cause,omitempty"`
}

// Hit is a finding as it shows in a caller. Its environments are the caller's.
type Hit struct {
	Repository   string         `json:"repository"`
	Version      string         `json:"version"`
	Level        Level          `json:"level"`
	Address      string         `json:"address"`
	Environments []Environment  `json:"environments"`
	Instances    []string       `json:"instances"`
	Inputs       map[string]any `json:"inputs,omitempty"`
	// File and Line are where Terraform would point: in the module if InModule is set.
	File     string `json:"file"`
	Line     int    `json:"line"`
	EndLine  int    `json:"end_line"`
	InModule bool   `json:"in_module"`
	// Moves are the moved blocks that this caller needs, where the module cannot
	// hold them. They go into its file MovesFile.
	Moves     string `json:"moves,omitempty"`
	MovesFile string `json:"moves_file,omitempty"`
}

// Answers is what an inquiry learns of a tree.
type Answers struct {
	// ShareWith and PublishedAs are the settings of those names.
	ShareWith   []string `json:"share_with,omitempty"`
	PublishedAs []string `json:"published_as,omitempty"`
	// HasBackend is set where calls were asked for, and a root that is no example has a state.
	HasBackend bool `json:"has_backend,omitempty"`
	// Levels has the rules that the settings give a level, and Never for those that are off.
	Levels  map[string]Level `json:"levels,omitempty"`
	Ignores []IgnoreComment  `json:"ignores,omitempty"`
}

// IgnoreComment is a tfsteady:ignore comment, which covers the lines From to To.
type IgnoreComment struct {
	Rules  []string `json:"rules"`
	Reason string   `json:"reason"`
	File   string   `json:"file"`
	From   int      `json:"from"`
	To     int      `json:"to"`
}
