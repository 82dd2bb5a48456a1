package checks

import (
	"cmp"
	"context"
	"embed"
	"fmt"
	"io/fs"
	"slices"
	"time"

	"tfsteady/analyzer"
	"tfsteady/analyzer/finding"
	"tfsteady/internal/english"
	"tfsteady/internal/github/job"
	"tfsteady/internal/service/index"
)

const (
	// maxCallers keeps one check within a minute's calls to GitHub.
	maxCallers = 250
	// fewRepositories is how many are asked for their tips without a reason.
	// With more, a check goes by the time of the last push, which GitHub may show late.
	fewRepositories = 10
	// A check indexes this many repositories, for this long, by itself. More are left to the background.
	maxIndexedByCheck = 30
	indexingByCheck   = 5 * time.Second
	// maxWaitForIndex is how long the check of a module stays open for the background.
	maxWaitForIndex = 15 * time.Minute
	// maxWaitForSmallIndex is how long any other does, in an installation that is indexed in seconds.
	maxWaitForSmallIndex = 2 * time.Minute
)

// callerSearch is who calls the job's repository, as far as its check may tell.
type callerSearch struct {
	index.Callers
	view   *index.View
	module *index.Repository
	// branch is what the change goes into.
	branch   string
	defaults *analyzer.File

	shown []*index.Repository
	// unshared counts the callers that do not consent, and unsearched the repositories of which we cannot tell.
	unshared, unsearched int
	// unread are the known callers whose tips could not be read.
	unread []*index.Repository
	// partial has the reasons why the check cannot pass for complete.
	partial []string
}

// isModule reports whether the repository has callers, or no state of its own.
func (s *callerSearch) isModule() bool { return len(s.Repositories) > 0 || !s.module.HasBackend }

// checked are the callers within the limit.
func (s *callerSearch) checked() []*index.Repository {
	return s.Repositories[:min(len(s.Repositories), maxCallers)]
}

// unverified are the callers whose tips are still to be asked for.
func (s *callerSearch) unverified() []*index.Repository {
	return slices.DeleteFunc(slices.Clone(s.checked()), func(r *index.Repository) bool { return r.Verified() || slices.Contains(s.unread, r) })
}

// findCallers returns a *job.Postponed while the check waits for the index.
func (t *task) findCallers(ctx context.Context, a *analysis, options analyzer.Options) (*callerSearch, error) {
	view, err := t.Index.Open(ctx, t.indexAccess())
	if err != nil {
		return nil, err
	}
	s := &callerSearch{view: view, module: view.Find(t.job.Repo.ID)}
	if s.module == nil || len(view.Repositories) == 1 {
		return s, nil
	}
	audience, err := t.audience(ctx, s)
	if err != nil {
		return nil, err
	}
	others := view.Others(audience)
	t.indexSome(ctx, view, others)

	var publishedAs []string
	if slices.ContainsFunc(others, func(r *index.Repository) bool { return r.CallsRegistry }) {
		answers, err := t.settingsOf(ctx, a.base, options.DefaultSettings)
		if err != nil {
			return nil, err
		}
		publishedAs = answers.PublishedAs
	}
	s.Callers = view.CallersOf(s.module, publishedAs, others)
	if pending := len(stale(others)); pending > 0 {
		if err := t.leaveToBackground(ctx, s, pending); err != nil {
			return nil, err
		}
	}
	// A caller's consent is read at its tip, whatever the time of its last push says.
	for unverified := s.unverified(); len(unverified) > 0; unverified = s.unverified() {
		failed, err := view.Refresh(ctx, unverified, nil)
		if err := cmp.Or(ctx.Err(), t.worthWaiting(err)); err != nil {
			return nil, err
		}
		if s.unread = append(s.unread, failed...); err != nil {
			t.log.Warn("a caller could not be read", "error", err)
		}
		s.Callers = view.CallersOf(s.module, publishedAs, others)
	}
	if n := len(s.unread); n > 0 {
		s.partial = append(s.partial, fmt.Sprintf("%d of the callers could not be read: GitHub did not serve their default branches, and so their consent is not known", n))
	}
	if len(s.Repositories) > maxCallers {
		s.partial = append(s.partial, fmt.Sprintf("the module has %d callers, and only the first %d were checked", len(s.Repositories), maxCallers))
	}
	if s.isModule() {
		t.countUnsearched(s, others)
	}
	return s, t.applyConsent(ctx, s, audience)
}

// countUnsearched makes the check partial for the repositories that the index has given up on, as any may be a caller.
func (t *task) countUnsearched(s *callerSearch, others []*index.Repository) {
	unsearched := slices.DeleteFunc(slices.Clone(others), func(r *index.Repository) bool { return !r.Stale() && !r.Unread || slices.Contains(s.unread, r) })
	s.unsearched = len(unsearched)
	givenUp := slices.DeleteFunc(unsearched, (*index.Repository).Stale)
	if n := len(givenUp); n > 0 {
		t.log.Warn("repositories that could not be searched make the check partial", "left_out", fullNames(givenUp))
		s.partial = append(s.partial, fmt.Sprintf("%d of the other repositories may call this module: GitHub does not serve %[2]s, or %[3]s past a limit. The service's log names %[2]s",
			n, english.ByNumber(n, "it", "them"), english.ByNumber(n, "it is", "they are")))
	}
}

// audience also learns the branch that the change goes into.
func (t *task) audience(ctx context.Context, s *callerSearch) (index.Audience, error) {
	pull := t.pull
	if pull == nil && t.job.Pull != 0 {
		var err error
		if pull, err = t.client.Pull(ctx, t.job.Repo.Owner, t.job.Repo.Name, t.job.Pull); err != nil {
			return index.Audience{}, fmt.Errorf("reading the merge group's pull request: %w", err)
		}
	}
	if pull == nil { // nothing says whose code this is
		s.branch = s.module.DefaultBranch
		return index.Audience{Module: s.module, FromFork: true}, nil
	}
	s.branch = pull.Base.Ref
	return index.Audience{Module: s.module, FromFork: pull.Head.Repo.ID != s.module.ID}, nil
}

// indexSome brings the index up to date if that is quick. What fails stays stale.
func (t *task) indexSome(ctx context.Context, view *index.View, repositories []*index.Repository) {
	if len(repositories) > fewRepositories {
		repositories = stale(repositories)
	}
	if len(repositories) > maxIndexedByCheck {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, indexingByCheck)
	defer cancel()
	if _, err := view.Refresh(ctx, repositories, nil); err != nil {
		t.log.Info("indexing is left to the background", "reason", err)
	}
}

// leaveToBackground has the index completed. Where that may take long, only a repository that looks
// like a module waits for it. Any other gets a partial check now, and a whole one afterwards.
func (t *task) leaveToBackground(ctx context.Context, s *callerSearch, pending int) error {
	if _, err := s.view.Refresh(ctx, stale([]*index.Repository{s.module}), nil); err != nil {
		return err
	}
	waited := time.Since(t.attempt.Received)
	waits := s.isModule() && waited < maxWaitForIndex || len(s.view.Repositories) <= maxIndexedByCheck && waited < maxWaitForSmallIndex
	indexing := t.job
	indexing.Action, indexing.Delivery = job.Index, t.job.Delivery+".index"
	if waits { // all that wait share one job
		indexing = job.Job{Action: job.Index, Installation: t.job.Installation, Delivery: fmt.Sprint("index-", t.job.Installation)}
	}
	if err := t.Enqueue(ctx, indexing); err != nil {
		return fmt.Errorf("queueing the indexing: %w", err)
	}
	if waits {
		// Each look costs calls, so they come ever more rarely.
		return &job.Postponed{Until: time.Now().Add(min(3*time.Second+waited/4, time.Minute)), Reason: "waiting for the index of callers"}
	}
	reason := fmt.Sprintf("%d of the other repositories have not been searched for callers yet", pending)
	if !t.job.InMergeQueue() {
		reason += ": the check runs again once they are"
	}
	s.partial = append(s.partial, reason)
	return nil
}

// applyConsent picks the callers that may be shown, and drops the files of the others.
func (t *task) applyConsent(ctx context.Context, s *callerSearch, audience index.Audience) error {
	var byDefault []string
	if slices.ContainsFunc(s.Repositories, func(r *index.Repository) bool { return !r.HasSettings }) {
		var err error
		// Not from the cache, since consent may have been withdrawn a moment ago.
		if s.defaults, err = t.fetchSettings(ctx); err != nil {
			return fmt.Errorf("reading the organisation's settings: %w", err)
		}
		if s.defaults != nil {
			answers, err := t.settingsOf(ctx, noFiles, s.defaults)
			if err != nil {
				return err
			}
			byDefault = answers.ShareWith
		}
	}
	var unshared []string
	for _, r := range s.checked() {
		shareWith := byDefault
		if r.HasSettings {
			shareWith = r.ShareWith
		}
		switch {
		case !r.Verified():
		case audience.MaySee(r, shareWith):
			s.shown = append(s.shown, r)
		default:
			unshared = append(unshared, r.FullName())
		}
	}
	s.unshared = len(unshared)
	t.Cache.Forget(unshared...)
	return nil
}

func fullNames(repositories []*index.Repository) (names []string) {
	for _, r := range repositories {
		names = append(names, r.FullName())
	}
	return names
}

func stale(repositories []*index.Repository) []*index.Repository {
	return slices.DeleteFunc(slices.Clone(repositories), func(r *index.Repository) bool { return !r.Stale() })
}

// settingsOf reads the settings that apply to a tree.
func (t *task) settingsOf(ctx context.Context, files fs.FS, defaults *analyzer.File) (finding.Answers, error) {
	report, err := t.child().Analyze(ctx, nil, files, analyzer.Options{Inquiry: &analyzer.Inquiry{}, DefaultSettings: defaults})
	if err != nil || report.Answers == nil {
		return finding.Answers{}, err
	}
	return *report.Answers, nil
}

var noFiles embed.FS
