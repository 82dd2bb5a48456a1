package templates

import (
	"encoding/json"
	"io"

	"tfsteady/analyzer/finding"
)

func writeJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// own is a copy that is never nil, so that JSON has [] and not null.
func own[T any](items []T) []T { return append([]T{}, items...) }

func withoutNulls(report *finding.Report) finding.Report {
	out := *report
	out.Findings, out.Skipped, out.Plans = own(out.Findings), own(out.Skipped), own(out.Plans)
	for i := range out.Findings {
		f := &out.Findings[i]
		f.Instances, f.Environments, f.Causes = own(f.Instances), own(f.Environments), own(f.Causes)
		for j := range f.Environments {
			f.Environments[j].VarFiles = own(f.Environments[j].VarFiles)
		}
	}
	for i := range out.Plans {
		p := &out.Plans[i]
		p.Environment.VarFiles, p.Replaced = own(p.Environment.VarFiles), own(p.Replaced)
		for j := range p.Replaced {
			p.Replaced[j].ForcedBy = own(p.Replaced[j].ForcedBy)
		}
	}
	return out
}

// checkResult is the output of `tfsteady check --format json`.
type checkResult struct {
	Totals   totals `json:"totals"`
	Complete bool   `json:"complete"`
	finding.Report
}

func newCheckResult(report *finding.Report) checkResult {
	return checkResult{totalsOf(report.Plans...), report.Complete(), withoutNulls(report)}
}

// instanceList is the output of `tfsteady instances --format json`.
type instanceList struct {
	Totals   totals           `json:"totals"`
	Complete bool             `json:"complete"`
	Plans    []listedPlan     `json:"plans"`
	Skipped  []finding.Skip   `json:"skipped"`
	Coverage finding.Coverage `json:"coverage"`
}

// listedPlan is a [finding.Plan] that has its lists even when they are empty.
type listedPlan struct {
	Environment finding.Environment   `json:"environment"`
	Engine      string                `json:"engine"`
	Instances   []string              `json:"instances"`
	Undecided   []string              `json:"undecided"`
	Added       []string              `json:"added"`
	Moved       []finding.Move        `json:"moved"`
	Destroyed   []string              `json:"destroyed"`
	Updated     []string              `json:"updated"`
	Unsure      []string              `json:"unsure"`
	Replaced    []finding.Replacement `json:"replaced"`
}

func newInstanceList(report *finding.Report) instanceList {
	full := withoutNulls(report)
	out := instanceList{Totals: totalsOf(report.Plans...), Complete: report.Complete(), Plans: []listedPlan{}, Skipped: full.Skipped, Coverage: full.Coverage}
	for _, p := range full.Plans {
		out.Plans = append(out.Plans, listedPlan{
			p.Environment, p.Engine, own(p.Instances), own(p.Undecided), own(p.Added), own(p.Moved), own(p.Destroyed),
			own(p.Updated), own(p.Unsure), p.Replaced,
		})
	}
	return out
}
