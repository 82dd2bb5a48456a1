package stream

import (
	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/analysis/rootplan"
)

// Cut is why some work ended early. What that does to the verdict depends on the phase that it ended.
type Cut struct {
	Reason string
	// Internal is set for a bug of ours, and not for a limit.
	Internal bool
}

// NotPlanned is for a root whose own inputs were not judged, which must never read as a pass.
func (c Cut) NotPlanned(dir string) finding.Skip {
	return c.fatal(finding.Skip{File: dir, Reason: rootplan.RootName(dir) + " was not analysed: " + c.Reason})
}

// NotSearched is for a root whose own inputs were judged. The search is optional, so a limit changes no verdict.
func (c Cut) NotSearched(dir string) finding.Skip {
	return finding.Skip{
		File: dir, Internal: c.Internal, Unchecked: c.Internal,
		Reason: rootplan.RootName(dir) + " was checked with its own inputs, and not with all others: " + c.Reason,
	}
}

// NotFixed is for the proof of fixes, which changes no verdict.
func (c Cut) NotFixed() finding.Skip {
	return finding.Skip{Reason: "some findings may have a fix that is not shown: " + c.Reason, Internal: c.Internal}
}

// fatal fails the check for a limit, which the code is to blame for. A bug of ours leaves it partial.
func (c Cut) fatal(skip finding.Skip) finding.Skip {
	skip.Blocking, skip.Unchecked, skip.Internal, skip.PastLimit = !c.Internal, c.Internal, c.Internal, !c.Internal
	return skip
}
