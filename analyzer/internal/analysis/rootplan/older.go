package rootplan

import (
	"slices"

	"tfsteady/analyzer/internal/base/engine"
	"tfsteady/analyzer/internal/lang/eval"
)

// lastBefore has the last versions before each change in how values are evaluated, newest first.
var lastBefore = []engine.Engine{
	{Major: 1, Minor: 11}, {Major: 1, Minor: 5}, {Minor: 13}, {OpenTofu: true, Major: 1, Minor: 9},
}

// gatherOlder adds, as notices, the errors that only an older allowed version gives.
func (s *Plans) gatherOlder(keysDiffer bool, differences *eval.Differences) {
	oldest, inUse := s.Head.Oldest, s.Head.Engine
	hidden := differences.Hidden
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
		for _, environment := range older.Environments {
			environment.gatherOwn(parts)
		}
		older.gatherOther(parts, func(risk Site) bool { return hidden[risk.Fault.Expr] })
		for _, e := range older.errors {
			if !slices.ContainsFunc(s.errors, func(other *Error) bool { return other.key() == e.key() }) {
				e.Certainty, e.UpTo = Former, &version
				s.errors = append(s.errors, e)
			}
		}
		hidden = nil
	}
}

// pauseOlder is for work on plans that say nothing of older versions. In all others the
// differences are noted whoever evaluates them first, so that the order of the rules does not count.
func (s *Plans) pauseOlder() (resume func()) {
	s.head.Context.Older = nil
	return func() { s.head.Context.Older = s.older }
}
