package finding

import "slices"

// Report is the result of one analysis.
type Report struct {
	Findings []Finding `json:"findings"`
	Skipped  []Skip    `json:"skipped"`
	Coverage Coverage  `json:"coverage"`
	// Plans has one entry for each root and environment that was analysed.
	Plans []Plan `json:"plans,omitempty"`
	// Ignored are the findings that a tfsteady:ignore comment accepts. With a
	// base, those that the change brings or newly ignores.
	Ignored []Ignored `json:"ignored,omitempty"`
	// UntriedFixes counts the findings that may have a fix, which the steps did not suffice to prove.
	UntriedFixes int `json:"untried_fixes,omitempty"`
	// Loosened says what head's settings will switch off once merged.
	Loosened []string `json:"loosened,omitempty"`
	// Callers are those in other repositories that the change was judged with.
	// UnsharedCallers counts the repositories that call it and do not consent to
	// that, and Unsearched those of which it is not known whether they call it.
	Callers         []Caller `json:"callers,omitempty"`
	UnsharedCallers int      `json:"unshared_callers,omitempty"`
	Unsearched      int      `json:"unsearched,omitempty"`
	// Answers is set for an inquiry alone.
	Answers *Answers `json:"answers,omitempty"`
	// FailOn is the threshold that the repository's settings ask for.
	FailOn Level `json:"fail_on"`
	// FailOnIncomplete is set where the settings ask that a partial check fails.
	FailOnIncomplete bool `json:"fail_on_incomplete,omitempty"`
}

// Complete reports whether all that the change reaches was analysed.
func (r *Report) Complete() bool {
	return !slices.ContainsFunc(r.Skipped, func(s Skip) bool { return s.Blocking || s.Unchecked })
}

// Fails reports whether a check with this threshold does not pass.
func (r *Report) Fails(threshold Level) bool {
	if threshold == Never {
		return false
	}
	for _, f := range r.Findings {
		if f.Level.AtLeast(threshold) {
			return true
		}
	}
	for _, s := range r.Skipped {
		if s.Blocking || s.Unchecked && r.FailOnIncomplete {
			return true
		}
	}
	return false
}

// Skip is something that could not be analysed.
type Skip struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Reason string `json:"reason"`
	// Blocking is set for code that cannot be parsed or is past a limit, which
	// must never read as a pass.
	Blocking bool `json:"blocking,omitempty"`
	// Unchecked is set where the change edits a call, an input or a unit whose
	// code could not be read. The check is then partial.
	Unchecked bool `json:"unchecked,omitempty"`
	// Internal is set where the cause is a bug in tfsteady.
	Internal bool `json:"internal,omitempty"`
	// PastLimit is set where a Blocking skip is for one of tfsteady's limits, and not for a mistake in the code.
	PastLimit bool `json:"-"`
	// Syntax is set where File cannot be parsed.
	Syntax bool `json:"-"`
	// Unit is the folder of the Terragrunt unit that is left out, if one is, and
	// Environment names the part of it, where the unit has several.
	Unit        string `json:"-"`
	Environment string `json:"-"`
	// Package is the ID of the remote package in which a called module is missing or cannot be read.
	Package string `json:"-"`
}

// Coverage counts the count and for_each blocks that were reached, and those
// whose keys were worked out.
type Coverage struct {
	Roots     int         `json:"roots"`
	Blocks    int         `json:"blocks"`
	Decided   int         `json:"decided"`
	Undecided []Undecided `json:"undecided,omitempty"`
	// OutsideValues are the few that would decide the most of those, in that order.
	OutsideValues []OutsideValue `json:"outside_values,omitempty"`
}

// Need is a value from outside the repository that the settings can supply.
type Need struct {
	// Setting is "env" or "inputs", and Name the key in it.
	Setting string `json:"setting"`
	Name    string `json:"name"`
	// Type is spelled as a variable's is.
	Type string `json:"type"`
}

// OutsideValue is a need of some undecided blocks.
type OutsideValue struct {
	Need
	Blocks int `json:"blocks"`
	// Roots is the label of a root block in the settings that covers theirs.
	Roots string `json:"roots"`
}

// Undecided is a block whose keys depend on something outside the repository.
type Undecided struct {
	Root    string `json:"root"`
	Address string `json:"address"`
	File    string `json:"file"`
	Line    int    `json:"line"`
	Reason  string `json:"reason"`
	// Needs is empty where no setting can decide the block.
	Needs []Need `json:"needs,omitempty"`
}

// Plan is what one root would do in one environment. Added, Moved and
// Destroyed hold managed instances, and are filled only against a base or state.
type Plan struct {
	Environment Environment `json:"environment"`
	// Engine is the engine and version assumed, such as "Terraform 1.15".
	Engine string `json:"engine"`
	// Instances and Undecided are filled only on request. Undecided names
	// blocks of head or of base, with the keys of the modules above them.
	Instances []string `json:"instances,omitempty"`
	Undecided []string `json:"undecided,omitempty"`
	Added     []string `json:"added,omitempty"`
	Moved     []Move   `json:"moved,omitempty"`
	Destroyed []string `json:"destroyed,omitempty"`
	// Updated change in place. Unsure may change, or be replaced, for all we can
	// tell. A replaced instance is not under Destroyed.
	Updated  []string      `json:"updated,omitempty"`
	Unsure   []string      `json:"unsure,omitempty"`
	Replaced []Replacement `json:"replaced,omitempty"`
}

// Replacement is an existing instance that is destroyed and made anew.
type Replacement struct {
	Address string `json:"address"`
	// ForcedBy has the attributes whose change forces it.
	ForcedBy []string `json:"forced_by"`
	// Cause says why in a clause, such as: vpc_id is known only after apply, as aws_vpc.main is replaced.
	Cause string `json:"cause,omitempty"`
	// CreateBeforeDestroy is set where the new object is made first.
	CreateBeforeDestroy bool `json:"create_before_destroy,omitempty"`
}

// Move is an existing instance that keeps its object under a new address.
type Move struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// Ignored is a finding that a comment in the code accepts. With no Address, it is
// a comment that the change adds, and that accepts nothing yet.
type Ignored struct {
	Rule    string `json:"rule"`
	Address string `json:"address"`
	File    string `json:"file"`
	Line    int    `json:"line"`
	Reason  string `json:"reason"`
	// CommentFile and CommentLine are where the comment is, which may be at a cause of the finding.
	CommentFile string `json:"comment_file,omitempty"`
	CommentLine int    `json:"comment_line,omitempty"`
	// PredatesChange is set where base has the comment too, so that reviewers do not see it in the change.
	PredatesChange bool `json:"predates_change,omitempty"`
}
