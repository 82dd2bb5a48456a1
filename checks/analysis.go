package checks

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"slices"

	"github.com/google/go-github/v60/github"

	"tfsteady/analyzer"
	"tfsteady/analyzer/finding"
	"tfsteady/internal/github/job"
	"tfsteady/internal/github/review"
	"tfsteady/internal/github/snapshot"
	"tfsteady/internal/run/isolate"
	"tfsteady/internal/run/modules"
	"tfsteady/internal/run/overlay"
)

// analysis is what the job's commit brings to a merge base.
type analysis struct {
	mergeBase  string
	base, head *snapshot.Snapshot
	report     *finding.Report
	// callers is nil until they have been looked for.
	callers *callerSearch
}

// analyze returns an error only for a fault of ours or GitHub's. A fault of the
// repository is in the report.
func (t *task) analyze(ctx context.Context, mergeBase string) (*analysis, error) {
	source := t.source().Of(t.job.Repo.Owner, t.job.Repo.Name)
	a := &analysis{mergeBase: mergeBase, base: source.Open(ctx, mergeBase), head: source.Open(ctx, t.job.Head)}
	found, err := a.head.Contains(modules.IsCode)
	if !found && err == nil && t.mayHaveChangedCode() { // callers may still need what base had
		found, err = a.base.Contains(modules.IsCode)
	}
	if found {
		a.report, err = t.report(ctx, a, nil)
	}
	if a.report == nil {
		a.report = &finding.Report{FailOn: finding.Failure}
	}
	if limit, ok := errors.AsType[*snapshot.LimitError](err); ok {
		a.report = &finding.Report{Skipped: []finding.Skip{{Reason: limit.Error(), Blocking: true}}, FailOn: a.report.FailOn}
		a.head, err = source.Open(ctx, t.job.Head), nil
	}
	if errors.Is(err, analyzer.ErrNoTerraform) {
		err = nil
	}
	return a, err
}

func (t *task) mayHaveChangedCode() bool {
	return t.compared == nil || len(t.compared) >= review.ComparedFiles ||
		slices.ContainsFunc(t.compared, func(file *github.CommitFile) bool { return modules.IsCode(file.GetFilename()) })
}

// report runs the analyzer on head, with a patch laid over it if there is one.
func (t *task) report(ctx context.Context, a *analysis, patch overlay.Patch) (*finding.Report, error) {
	// Any path may matter: a root can read any file.
	changed, err := snapshot.Changed(a.base, a.head)
	if err != nil {
		return nil, err
	}
	var head fs.FS = a.head
	if patch != nil {
		head, changed = overlay.New(a.head, patch), slices.AppendSeq(changed, maps.Keys(patch))
		slices.Sort(changed)
	}
	defaults, err := t.organisationSettings(ctx)
	if err != nil {
		return nil, err
	}
	repositories := modules.NewInstallation(t.source())
	remote := t.remoteModules(repositories)
	options := analyzer.Options{Changed: slices.Compact(changed), DefaultSettings: defaults, Modules: remote}
	report, err := t.child().Analyze(ctx, a.base, head, options)
	// A failed fetch comes back from the child process as mere text, or as a skip.
	if err = cmp.Or(a.head.Err(), a.base.Err(), t.worthWaiting(repositories.Err()), err); err == nil && !report.Complete() {
		err = t.worthWaiting(remote.Outage())
	}
	if err != nil {
		return report, err
	}
	return t.withCallers(ctx, a, head, options, report)
}

func (t *task) child() isolate.Child {
	return isolate.Child{Limits: t.Limits, Background: true, OnCrash: func(crash *isolate.CrashError) {
		t.log.Error("the analysis was cut short", "error", crash)
	}}
}

// worthWaiting returns the fault that kept a module from being read, for as long
// as another attempt is due. After that the report stands, with the module skipped.
func (t *task) worthWaiting(fault error) error {
	if _, waits := errors.AsType[*job.Postponed](fault); waits || t.attempt.Failures+1 < patience {
		return fault
	}
	return nil
}

func (t *task) remoteModules(repositories modules.Repositories) *modules.App {
	return modules.ForApp(modules.AppOptions{
		Repositories: repositories, Host: modules.WebHost(t.client.BaseURL.String()), Owner: t.job.Repo.Owner, Name: t.job.Repo.Name,
		Registries: t.Registries, Releases: &t.releases, Cache: t.Cache,
	})
}

// source reads any repository of the installation.
func (t *task) source() snapshot.Source {
	return snapshot.Source{Client: t.client, Cache: t.Cache, ArchiveFailed: func(repository string, err error) {
		t.Metrics.ArchiveFailed()
		t.log.Warn("an archive could not be downloaded, so each file costs a call", "archive_of", repository, "error", err)
	}}
}
