// Package stream is the results of an analysis as plain data. They come root by
// root, and a [Collector] makes a report of those that have come at any time,
// so that a limit or a crash loses only what was not finished.
package stream

import (
	"bytes"
	"encoding/json"

	"github.com/hashicorp/hcl/v2"

	"tfsteady/analyzer/finding"
)

// Update is one step of an analysis. The fields are in the order in which they come, and one or two are set.
type Update struct {
	Settings *Settings `json:",omitempty"`
	Start    *Start    `json:",omitempty"`
	Root     *Root     `json:",omitempty"`
	Fixes    *Fixes    `json:",omitempty"`
	// Answers take the place of all the others, for an inquiry.
	Answers *finding.Answers `json:",omitempty"`
	// Skips belong to no root.
	Skips []finding.Skip `json:",omitempty"`
}

// Settings come first, so that a check stays advisory past a limit.
type Settings struct {
	FailOn           finding.Level
	FailOnIncomplete bool
	Loosened         []string
	// Dir is where their patterns start.
	Dir string
}

// Start says what is to be analysed.
type Start struct {
	// Roots has the folder of each.
	Roots []string
	// NewIgnores are the tfsteady:ignore comments that the change adds.
	NewIgnores []finding.Ignored
}

// Root is what one root has shown so far. It comes once its own inputs are
// planned and, unless Done is set by then, again after the search for others.
type Root struct {
	// Index is its place in Start.Roots.
	Index int
	Done  bool
	// Results and Skips replace those that came before. SameResults stands for results that are as they were.
	Results     []Result
	SameResults bool
	Skips       []finding.Skip
	// Plans and Coverage come only the first time. A root that the change does not reach counts for nothing.
	Plans    []finding.Plan
	Coverage finding.Coverage
}

// Result is a finding as one root has it, at the level that its rule gives.
type Result struct {
	finding.Finding
	// Identity is the same for one mistake in any root, and wherever its lines move.
	Identity string
	// At is where the mistake is, also where that is in a Remote module.
	At     hcl.Range
	Remote bool
	// InExample is set where the root is one.
	InExample bool
	// Shown is the level that the settings give it.
	Shown    finding.Level
	Excluded bool
	// Accepted is set where a comment accepts it.
	Accepted *finding.Ignored
}

// Fixes are some more of the fixes, for Done of the Total findings that may have one.
type Fixes struct {
	Done, Total int
	Fixes       []Fix
}

// Fix is what mends some findings, or else what to tell users of them.
type Fix struct {
	Fingerprints []string
	Fix          *finding.Fix
	Remedy       string
	// Untried is set where the steps ran out first.
	Untried bool
}

// encoded repeats the text of each edit. JSON would change the bytes that are
// not UTF-8, which a comment on an edited line may hold.
type encoded struct {
	Update
	EditTexts  [][]byte
	WholeSkips []wholeSkip
}

// wholeSkip is a [finding.Skip] with the fields that a report's JSON leaves out.
type wholeSkip struct {
	File                                             string
	Line                                             int
	Reason                                           string
	Blocking, Unchecked, Internal, PastLimit, Syntax bool
	Unit, Environment, Package                       string
}

// Encode returns the update for another process.
func (u Update) Encode() ([]byte, error) {
	wire := encoded{Update: u}
	for _, edit := range u.edits() {
		wire.EditTexts = append(wire.EditTexts, []byte(edit.Text))
	}
	for _, skip := range u.skips() {
		wire.WholeSkips = append(wire.WholeSkips, wholeSkip(*skip))
	}
	return json.Marshal(wire)
}

// Decode undoes [Update.Encode].
func Decode(data []byte) (Update, error) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber() // an input may be a number that a float64 would round
	var wire encoded
	if err := decoder.Decode(&wire); err != nil {
		return Update{}, err
	}
	edits := wire.edits()
	for i := range min(len(edits), len(wire.EditTexts)) {
		edits[i].Text = string(wire.EditTexts[i])
	}
	skips := wire.skips()
	for i := range min(len(skips), len(wire.WholeSkips)) {
		*skips[i] = finding.Skip(wire.WholeSkips[i])
	}
	return wire.Update, nil
}

func (u Update) skips() (skips []*finding.Skip) {
	for i := range u.Skips {
		skips = append(skips, &u.Skips[i])
	}
	for i := 0; u.Root != nil && i < len(u.Root.Skips); i++ {
		skips = append(skips, &u.Root.Skips[i])
	}
	return skips
}

func (u Update) edits() (edits []*finding.Edit) {
	if u.Fixes == nil {
		return nil
	}
	for _, fix := range u.Fixes.Fixes {
		for i := 0; fix.Fix != nil && i < len(fix.Fix.Edits); i++ {
			edits = append(edits, &fix.Fix.Edits[i])
		}
	}
	return edits
}
