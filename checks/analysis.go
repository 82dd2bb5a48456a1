package checks

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"tfsteady/analyzer"
	"tfsteady/analyzer/finding"
	"tfsteady/internal/isolate"
	"tfsteady/internal/modules"
	"tfsteady/internal/snapshot"
)

// analysis is what a commit brings to its merge base.
type analysis struct {
	report    *finding.Report
	mergeBase string
	head      *snapshot.Snapshot
}

// analyze returns an error only for a fault of ours or GitHub's. A fault of the
// repository is in the report.
func (t *task) analyze(ctx context.Context, mergeBase, commit string) (*analysis, error) {
	source := snapshot.Source{Client: t.client, Owner: t.job.Repo.Owner, Name: t.job.Repo.Name, Cache: t.Cache}
	base, head := source.Open(ctx, mergeBase), source.Open(ctx, commit)
	report, err := t.report(ctx, base, head)
	if errors.Is(err, analyzer.ErrNoTerraform) {
		report, err = &finding.Report{FailOn: finding.Failure}, nil
	}
	// Errors come back from the child process as text, or as a skip.
	err = cmp.Or(head.Err(), base.Err(), err)
	if limit, ok := errors.AsType[*snapshot.LimitError](err); ok {
		failOn := finding.Failure
		if report != nil {
			failOn = report.FailOn
		}
		report = &finding.Report{Skipped: []finding.Skip{{Reason: limit.Error(), Blocking: true}}, FailOn: failOn}
		head, err = source.Open(ctx, commit), nil
	}
	return &analysis{report: report, mergeBase: mergeBase, head: head}, err
}

func (t *task) report(ctx context.Context, base, head *snapshot.Snapshot) (*finding.Report, error) {
	// With no Terraform in head there is nothing to plan, whatever base had.
	if found, err := head.Contains(isTerraform); !found {
		return nil, cmp.Or(err, analyzer.ErrNoTerraform)
	}
	// Any path may matter: a root can read any file.
	changed, err := snapshot.Changed(base, head)
	if err != nil {
		return nil, err
	}
	defaults, err := t.organisationSettings(ctx)
	if err != nil {
		return nil, err
	}
	repositories := modules.NewInstallation(t.client, t.Cache)
	report, err := isolate.Analyze(ctx, base, head, analyzer.Options{
		Changed: changed, DefaultSettings: defaults,
		Modules: modules.ForApp(modules.AppOptions{
			Repositories: repositories, Host: modules.WebHost(t.client.BaseURL.String()),
			Owner: t.job.Repo.Owner, Name: t.job.Repo.Name, Registries: t.Registries,
		}),
	}, t.Limits)
	return report, cmp.Or(repositories.Err(), err)
}

var terraformEndings = []string{".tf", ".tf.json", ".tofu", ".tofu.json", ".hcl", ".hcl.json"}

func isTerraform(name string) bool {
	return slices.ContainsFunc(terraformEndings, func(ending string) bool { return strings.HasSuffix(name, ending) })
}
