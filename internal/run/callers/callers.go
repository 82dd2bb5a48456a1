// Package callers judges a module's change with its callers in other
// repositories, for the command and the App alike.
//
// A caller is analysed as an ordinary tree that is the same on both sides, and
// whose calls of the module lead to its base and to its head. What that finds is
// then moved to the module's edited lines. Which callers may be shown is for the
// user of this package to decide.
package callers

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"tfsteady/analyzer"
	"tfsteady/analyzer/finding"
	"tfsteady/internal/run/isolate"
	"tfsteady/internal/run/modules"
)

// maxAtOnce bounds the memory of the child processes of one change.
const maxAtOnce = 4

// Change is a change to the repository of a module.
type Change struct {
	Base, Head fs.FS
	// Options are those of its own analysis.
	Options analyzer.Options
	// IsNamedBy reports whether a source names this repository. IsCalledBy, which may be nil,
	// reports whether it names one that is known to call this. Both are called from several goroutines.
	IsNamedBy, IsCalledBy func(context.Context, modules.Source) bool
	// Branch is what the change goes into, and DefaultBranch what a source with no ref means.
	Branch, DefaultBranch string
	Child                 isolate.Child
	// Deadline, if set, is when the callers that are left are given up.
	Deadline time.Time
}

// Repository holds roots that may call the module.
type Repository struct {
	Name  string
	Files fs.FS
	// Options have its settings, and the source of its other modules.
	Options analyzer.Options
	// ReadErr, if set, returns a failure to read Files that a report may hide.
	ReadErr func() error
}

// Judge returns the change's own report with what it does to the callers added.
// A repository that does not call the module gets no entry in Report.Callers.
func (c Change) Judge(ctx context.Context, own *finding.Report, repositories []Repository) (*finding.Report, error) {
	limited, cancel := ctx, func() {}
	if !c.Deadline.IsZero() {
		limited, cancel = context.WithDeadline(ctx, c.Deadline)
	}
	defer cancel()
	upgrades := inParallel(repositories, func(r Repository) []*upgrade { return c.upgradesOf(limited, r) })
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	report := *own
	report.Findings, report.Skipped, report.Ignored = slices.Clone(own.Findings), slices.Clone(own.Skipped), slices.Clone(own.Ignored)
	all := slices.Concat(upgrades...)
	hits, err := c.withSettings(ctx, c.hitsOf(all), &report)
	if err != nil {
		return nil, err
	}
	c.offerFixes(limited, &report, merge(&report, hits), all)
	report.Findings = slices.DeleteFunc(report.Findings, func(f finding.Finding) bool { return hasComeTrue(f, hits) })
	tabulate(&report, all, hits)
	return &report, ctx.Err()
}

func inParallel[T, R any](items []T, do func(T) R) []R {
	results := make([]R, len(items))
	var group errgroup.Group
	group.SetLimit(min(runtime.GOMAXPROCS(0), maxAtOnce))
	for i, item := range items {
		group.Go(func() error { results[i] = do(item); return nil })
	}
	_ = group.Wait() // nothing returns an error
	return results
}

// tabulate lists the callers, the worst hit first. One that was not checked makes the
// check partial, or fails it if that is for an error which the merge would bring.
func tabulate(report *finding.Report, upgrades []*upgrade, hits []*hit) {
	var broken, unchecked []string
	for _, u := range upgrades {
		row := finding.Caller{Repository: u.Name, Version: u.version, Follows: u.follows, NotChecked: u.notChecked}
		for _, plan := range u.report.Plans {
			row.Moved, row.Replaced, row.Destroyed = row.Moved+len(plan.Moved), row.Replaced+len(plan.Replaced), row.Destroyed+len(plan.Destroyed)
		}
		for _, h := range hits {
			if h.upgrade == u && !row.Level.AtLeast(h.Level) {
				row.Level = h.Level
			}
		}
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

// stopsPlan tells an error that the change brings from a caller that is past a limit, which is not the module's fault.
func stopsPlan(skip finding.Skip) bool {
	return skip.Blocking && skip.File != "" && !skip.PastLimit
}

// someOf names the first few callers, and counts the rest.
func someOf(names []string) string {
	const few = 3
	switch last := len(names) - 1; {
	case last == 0:
		return "the caller " + names[0]
	case last > few:
		return fmt.Sprintf("the callers %s and %d more", strings.Join(names[:few], ", "), len(names)-few)
	default:
		return "the callers " + strings.Join(names[:last], ", ") + " and " + names[last]
	}
}
