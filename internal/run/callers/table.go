package callers

import (
	"cmp"
	"slices"

	"tfsteady/analyzer/finding"
	"tfsteady/internal/english"
)

// tabulate lists the callers, the worst hit first. One that was not checked makes the
// check partial, or fails it if that is for an error which the merge would bring.
func tabulate(report *finding.Report, upgrades []*upgrade, hits []*hit) {
	var broken, unchecked []string
	for _, u := range upgrades {
		row := u.row(hits)
		if at := slices.IndexFunc(u.report.Skipped, stopsPlan); at >= 0 && u.follows {
			row.Level, row.NotChecked = finding.Failure, plain(u.report.Skipped[at].Reason)
			broken = append(broken, u.Name)
		} else if row.NotChecked != "" {
			unchecked = append(unchecked, u.Name)
		}
		report.Callers = append(report.Callers, row)
	}
	slices.SortStableFunc(report.Callers, func(a, b finding.Caller) int {
		return cmp.Or(finding.WorseFirst(a.Level, b.Level), cmp.Compare(b.Replaced+b.Destroyed, a.Replaced+a.Destroyed))
	})
	if len(broken) > 0 {
		report.Skipped = append(report.Skipped, finding.Skip{Reason: "once this is merged, Terraform cannot plan " + someOf(slices.Compact(broken)), Blocking: true})
	}
	if len(unchecked) > 0 {
		report.Skipped = append(report.Skipped, finding.Skip{Reason: someOf(slices.Compact(unchecked)) + " could not be fully checked against this change", Unchecked: true})
	}
}

func (u *upgrade) row(hits []*hit) finding.Caller {
	row, isNamed := finding.Caller{Repository: u.Name, Version: u.version, Follows: u.follows, NotChecked: u.notChecked}, map[string]bool{}
	for _, h := range hits {
		if h.upgrade != u {
			continue
		}
		if !row.Level.AtLeast(h.Level) {
			row.Level = h.Level
		}
		for _, instance := range h.Instances {
			isNamed[instance] = true
		}
	}
	for _, plan := range u.report.Plans {
		row.Moved, row.Replaced, row.Destroyed = row.Moved+len(plan.Moved), row.Replaced+len(plan.Replaced), row.Destroyed+len(plan.Destroyed)
		for _, address := range plan.Destroyed {
			row.OtherLosses = append(row.OtherLosses, finding.Loss{Environment: plan.Environment, Address: address, Action: "destroyed"})
		}
		for _, replaced := range plan.Replaced {
			row.OtherLosses = append(row.OtherLosses, finding.Loss{Environment: plan.Environment, Address: replaced.Address, Action: "replaced", Cause: plain(replaced.Cause)})
		}
		for _, address := range plan.Unsure {
			row.Unsure, row.OtherLosses = row.Unsure+1, append(row.OtherLosses, finding.Loss{Environment: plan.Environment, Address: address, Action: "unsure"})
		}
	}
	row.OtherLosses = slices.DeleteFunc(row.OtherLosses, func(loss finding.Loss) bool { return isNamed[loss.Address] })
	return row
}

// stopsPlan tells an error that the change brings from a caller that is past a limit, which is not the module's fault.
func stopsPlan(skip finding.Skip) bool {
	return skip.Blocking && skip.File != "" && !skip.PastLimit
}

// someOf names the first few callers.
func someOf(names []string) string {
	const few = 3
	if len(names) == 1 {
		return "the caller " + names[0]
	}
	return "the callers " + english.ShortList(names, few)
}
