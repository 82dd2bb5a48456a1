package checks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"time"

	"tfsteady/analyzer"
	"tfsteady/analyzer/finding"
	"tfsteady/internal/github/snapshot"
	"tfsteady/internal/run/callers"
	"tfsteady/internal/run/isolate"
	"tfsteady/internal/run/modules"
)

// timeToConclude is what the callers leave of a job's time.
const timeToConclude = time.Minute

// withCallers adds what the change does to roots in other repositories. options are those of its own analysis.
func (t *task) withCallers(ctx context.Context, a *analysis, head fs.FS, options analyzer.Options, own *finding.Report) (*finding.Report, error) {
	if t.Index == nil || own.Coverage.Roots == 0 && !slices.ContainsFunc(options.Changed, modules.IsCode) {
		return own, nil
	}
	if a.callers == nil {
		found, err := t.findCallers(ctx, a, options)
		if err := t.worthWaiting(err); err != nil {
			return nil, err
		}
		if a.callers = found; err != nil {
			t.log.Warn("the callers could not be looked for", "error", err)
			a.callers = &callerSearch{partial: []string{"the callers in other repositories could not be looked for: " + explain(err)}}
		}
	}
	report := own
	if len(a.callers.shown) > 0 {
		var err error
		if report, err = t.judgeCallers(ctx, a, head, options, own); err != nil {
			return nil, err
		}
	}
	report.UnsharedCallers, report.Unsearched = a.callers.unshared, a.callers.unsearched
	for _, reason := range a.callers.partial {
		report.Skipped = append(report.Skipped, finding.Skip{Reason: reason, Unchecked: true})
	}
	return report, nil
}

func (t *task) judgeCallers(ctx context.Context, a *analysis, head fs.FS, options analyzer.Options, own *finding.Report) (*finding.Report, error) {
	found := a.callers
	deadline := time.Now().Add(cmp.Or(t.Limits.Time, isolate.DefaultTime))
	if end, ok := ctx.Deadline(); ok && end.Add(-timeToConclude).Before(deadline) {
		deadline = end.Add(-timeToConclude)
	}
	reading, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()

	names := found.view.Modules()
	mayPass := []func() error{names.Err}
	var repositories []callers.Repository
	for _, r := range found.shown {
		files, installed := found.view.Files(reading, r), found.view.Modules()
		// The check shows parts of a caller's other modules, so it is the check's readers who must be allowed to see them.
		remote := t.remoteModules(installed)
		readErr := func() error { return cmp.Or(files.Err(), installed.Err(), remote.Outage()) }
		mayPass = append(mayPass, readErr)
		repositories = append(repositories, callers.Repository{
			Name: r.FullName(), Files: files, ReadErr: readErr,
			Options: analyzer.Options{DefaultSettings: found.defaults, Modules: remote},
		})
	}
	change := callers.Change{
		Base: a.base, Head: head, Options: options, Child: t.child(), Deadline: deadline,
		Branch: found.branch, DefaultBranch: found.module.DefaultBranch,
		IsNamedBy:  func(ctx context.Context, s modules.Source) bool { return found.IsModule(ctx, names, s) },
		IsCalledBy: func(ctx context.Context, s modules.Source) bool { return found.IsOnTheWay(ctx, names, s) },
	}
	report, err := change.Judge(ctx, own, repositories)
	if err = cmp.Or(a.head.Err(), a.base.Err(), err); err != nil {
		return nil, err
	}
	if reading.Err() == nil { // out of time, another attempt would end the same way
		if err := t.worthWaiting(firstFault(mayPass)); err != nil {
			return nil, fmt.Errorf("reading a caller: %w", err)
		}
	}
	if names.Err() != nil {
		report.Skipped = append(report.Skipped, finding.Skip{Reason: "GitHub did not say which repositories the callers' sources name", Unchecked: true})
	}
	return report, nil
}

// firstFault leaves out a caller's being too large, which is no fault of GitHub's.
func firstFault(sources []func() error) error {
	for _, source := range sources {
		err := source()
		if _, tooLarge := errors.AsType[*snapshot.LimitError](err); err != nil && !tooLarge {
			return err
		}
	}
	return nil
}
