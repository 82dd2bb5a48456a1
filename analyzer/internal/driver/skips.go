package driver

import (
	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/analysis/rootplan"
	"tfsteady/analyzer/internal/base/tree"
	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/config"
)

// missingModules names each call whose module could not be had.
func missingModules(s *rootplan.Survey) []finding.Skip {
	var skips []finding.Skip
	seen := map[*config.Node]bool{}
	address.Walk(s.Head.Node, func(node *config.Node, path address.Address) {
		if seen[node] {
			return
		}
		seen[node] = true
		for _, call := range node.Module.Calls() {
			if reason, isMissing := node.Missing[call.Name]; isMissing {
				at := s.Place(path, call.Header)
				skips = append(skips, finding.Skip{File: at.Filename, Line: at.Start.Line, Reason: call.Address + " was not analysed: " + reason})
			}
		}
	})
	return skips
}

func limitSkip(limit *tree.LimitError) finding.Skip {
	return finding.Skip{File: limit.Path, Reason: limit.Error(), Blocking: true}
}

func (j *Job) limitSkips() []finding.Skip {
	var skips []finding.Skip
	for _, limit := range j.Head.Exceeded() {
		skips = append(skips, limitSkip(limit))
	}
	return skips
}
