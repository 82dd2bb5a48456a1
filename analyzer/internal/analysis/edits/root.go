package edits

import (
	"maps"
	"slices"

	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/repo/layout"
)

// InBase returns one of head's environments as base has it, or nil where it is new. Base may be nil.
func InBase(base, head *layout.Root, environment layout.Environment) *layout.Environment {
	if base == nil {
		return nil
	}
	for i := range base.Environments {
		if base.Environments[i].Name == environment.Name {
			return &base.Environments[i]
		}
	}
	if len(base.Environments) == 1 && len(head.Environments) == 1 {
		return &base.Environments[0]
	}
	return nil
}

// HasRoot reports whether the change edits a root's code, its inputs or the way
// that it is run. Only a plan can tell whether it edits a file that the root reads.
func (s *Set) HasRoot(base, head *layout.Root) bool {
	if s.ReachesAll || base == nil || len(base.Environments) != len(head.Environments) ||
		base.Node.Module.BackendText != head.Node.Module.BackendText || s.hasCode(base.Node, head.Node) {
		return true
	}
	return slices.ContainsFunc(head.Environments, func(now layout.Environment) bool {
		before := InBase(base, head, now)
		return isRunDifferently(base, head, before, now) || len(Variables(*before, now)) > 0
	})
}

// isRunDifferently reports whether an edit bears on every block of an environment.
func isRunDifferently(base, head *layout.Root, before *layout.Environment, now layout.Environment) bool {
	return before == nil || before.Workspace != now.Workspace || before.Guessed != now.Guessed || before.Open != now.Open ||
		!maps.EqualFunc(before.Supplied(), now.Supplied(), func(a, b *value.Value) bool { return value.Equal(a, b, true) == value.Yes }) ||
		base.Engine != head.Engine || base.Dir != head.Dir || base.Node.Module.Dir != head.Node.Module.Dir
}

// Variables returns the names of the variables that an environment sets anew, or no longer sets, in order.
func Variables(before, now layout.Environment) (names []string) {
	for name, given := range now.Values {
		if old, wasSet := before.Values[name]; !wasSet || !old.Same(given) {
			names = append(names, name)
		}
	}
	for name := range maps.Keys(before.Values) {
		if _, isSet := now.Values[name]; !isSet {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

type environmentOf struct {
	root *layout.Root
	name string
}

// Readers keeps the parts that read a changed file in one environment, as it takes a plan to find them.
func (s *Set) Readers(head *layout.Root, environment layout.Environment, find func() []Start) []Start {
	key := environmentOf{head, environment.Name}
	starts, isKnown := s.readers.Load(key)
	if !isKnown {
		starts, _ = s.readers.LoadOrStore(key, slices.Clip(find()))
	}
	return starts.([]Start)
}
