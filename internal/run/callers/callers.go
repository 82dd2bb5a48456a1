// Package callers judges a module's change with its callers in other
// repositories, for the command and the App alike.
//
// A caller is analysed as an ordinary tree that is the same on both sides, and
// whose calls of the module lead to its base and to its head. What that finds is
// then moved to the module's edited lines. Which callers may be shown is for the
// user of this package to decide.
package callers

import (
	"context"
	"io/fs"
	"runtime"
	"slices"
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
