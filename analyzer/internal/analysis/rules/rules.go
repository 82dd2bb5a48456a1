// Package rules turns the plans of one root into findings. A rule is one file
// and one value, and [finding.Rules] is the list of them.
package rules

import (
	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/analysis/pairing"
)

// Rule is one kind of mistake.
type Rule struct {
	ID string
	// Level is the highest that its findings have. A result may ask for a lower one, where it is less sure.
	// A rule that gives only notices runs once every root has had the others, unless the settings raise it.
	Level finding.Level
	Fix   FixKind
	// Searches is set where the rule reads the errors that other inputs show. It runs again once they are known.
	Searches bool
	// Run only reads the pass, and does no I/O.
	Run func(*Pass) []*Result
	// RunAcross, if set, is Run given what the other roots lose. It runs once all are planned, if they lose anything.
	RunAcross func(*Pass, *pairing.Departures) []*Result
}

// FixKind is the kind of edit that may mend a rule's findings.
type FixKind uint8

// The kinds of fix.
const (
	NoFix FixKind = iota
	// AddIndex picks an instance of a block that is used as a single object.
	AddIndex
	// GuardInstance reads an instance only where it exists.
	GuardInstance
	// MatchKey gives a reference a key that its block has.
	MatchKey
	// ConvertKeys turns a count or for_each into a value that Terraform takes.
	ConvertKeys
	// StaticKeys takes the keys from what is known at plan time.
	StaticKeys
	// AddMoves writes moved blocks.
	AddMoves
	// KeyByItem keys shifted instances by their items, and moves them.
	KeyByItem
	// KeyBeforeShift does the same where nothing has shifted yet.
	KeyBeforeShift
)

// ChangesAddresses reports whether the fix is about where existing instances end up, and not about an error.
func (k FixKind) ChangesAddresses() bool {
	return k == AddMoves || k == KeyByItem || k == KeyBeforeShift
}

var defined = map[string]Rule{}

// define says what an id in [finding.Rules] stands for.
func define(rule Rule) Rule {
	defined[rule.ID] = rule
	return rule
}

// All returns the rules, in the order of [finding.Rules].
func All() []Rule {
	var all []Rule
	for _, id := range finding.Rules() {
		all = append(all, defined[id])
	}
	return all
}
