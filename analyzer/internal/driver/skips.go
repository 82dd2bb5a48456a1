package driver

import (
	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/base/tree"
)

func limitSkip(limit *tree.LimitError) finding.Skip {
	return finding.Skip{File: limit.Path, Reason: limit.Error(), Blocking: true, PastLimit: true}
}

func (j *Job) limitSkips() []finding.Skip {
	var skips []finding.Skip
	for _, limit := range j.Head.Exceeded() {
		skips = append(skips, limitSkip(limit))
	}
	return skips
}
