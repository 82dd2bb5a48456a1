package rootplan

import (
	"slices"

	"tfsteady/analyzer/internal/base/engine"
)

// lastBefore has the last versions before each change in how values are evaluated, newest first.
var lastBefore = []engine.Engine{
	{Major: 1, Minor: 11}, {Major: 1, Minor: 5}, {Minor: 13}, {OpenTofu: true, Major: 1, Minor: 9},
}

// withOlder adds, as notices, the errors that only an older allowed version gives.
func (s *Plans) withOlder(errors []*Error, keysDiffer bool) []*Error {
	if s.older == nil {
		return errors
	}
	oldest, inUse := s.Head.Oldest, s.Head.Engine
	hidden := s.older.Hidden
	for _, version := range lastBefore {
		allowed := version.OpenTofu == inUse.OpenTofu && version.AtLeast(oldest.Major, oldest.Minor) && !version.AtLeast(inUse.Major, inUse.Minor)
		if !allowed || !keysDiffer && len(hidden) == 0 {
			continue
		}
		older := newPlans(s.Subject, version)
		parts := onlyKeys
		if len(hidden) > 0 {
			parts = everyPart
		}
		isHidden := func(risk Site) bool { return hidden[risk.Fault.Expr] }
		for _, e := range older.withOtherInputs(older.withOwnInputs(parts), parts, isHidden) {
			if !slices.ContainsFunc(errors, func(other *Error) bool { return other.key() == e.key() }) {
				e.Certainty, e.UpTo = Former, &version
				errors = append(errors, e)
			}
		}
		hidden = nil
	}
	return errors
}
