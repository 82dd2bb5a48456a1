package index

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"tfsteady/analyzer"
	"tfsteady/analyzer/finding"
	"tfsteady/internal/github/githubapp"
	"tfsteady/internal/github/snapshot"
	"tfsteady/internal/run/isolate"
	"tfsteady/internal/run/modules"
)

// atOnce is how many repositories one job reads at a time.
const atOnce = 4

// SettingsFile is the name of a repository's settings.
const SettingsFile = ".tfsteady.hcl"

// Refresh brings entries up to the tips of their branches. That costs one call
// for a repository that has not changed. It returns those that failed, and why.
//
// mayGoOn, if not nil, is asked before each repository. Its error ends the
// work, and is returned in place of any other.
func (v *View) Refresh(ctx context.Context, repositories []*Repository, mayGoOn func() error) (failed []*Repository, err error) {
	var group errgroup.Group
	var mu sync.Mutex
	var stopped error
	group.SetLimit(atOnce)
	for _, r := range repositories {
		if r.verified {
			continue
		}
		if mayGoOn != nil {
			if stopped = mayGoOn(); stopped != nil {
				break
			}
		}
		group.Go(func() error {
			err := v.refresh(ctx, r)
			if err != nil {
				mu.Lock()
				defer mu.Unlock()
				failed = append(failed, r)
			}
			return err
		})
	}
	err = group.Wait()
	return failed, cmp.Or(stopped, err)
}

// noCommits are GitHub's answers for a repository that is empty, or has just gone.
var noCommits = []int{http.StatusNotFound, http.StatusConflict, http.StatusUnprocessableEntity}

func (v *View) refresh(ctx context.Context, r *Repository) error {
	fresh, stamp := r.entry, r.stamp()
	tip, _, err := v.Source.Client.Repositories.GetCommitSHA1(ctx, r.Owner.Login, r.Name, "HEAD", "")
	switch {
	case slices.Contains(noCommits, githubapp.Status(err)):
		fresh, err = entry{}, nil
	case err == nil && digestOf(tip) != r.Tip:
		fresh, err = v.search(ctx, r, tip)
	}
	if err == nil && (fresh.Tip != r.Tip || fresh.Unread != r.Unread || stamp != r.Seen) {
		fresh.Seen = stamp
		err = v.index.put(ctx, v.Installation, r.ID, fresh)
	}
	if err != nil {
		return fmt.Errorf("indexing %s: %w", r.FullName(), err)
	}
	r.entry, r.verified, r.commit = fresh, true, tip
	return nil
}

// retryAfter is how long a repository that keeps failing is left alone.
const retryAfter = time.Hour

// GiveUp records that a repository cannot be searched for now. A known caller
// stays one, so that no check passes without it, but its consent is forgotten.
func (v *View) GiveUp(ctx context.Context, r *Repository) error {
	r.entry = entry{
		Unread: true, RetryAt: time.Now().Add(retryAfter), Seen: r.stamp(),
		Called: r.Called, Unpinned: r.Unpinned, Published: r.Published, CallsRegistry: r.CallsRegistry,
	}
	r.verified = true
	return v.index.put(ctx, v.Installation, r.ID, r.entry)
}

// search reads a commit. One that is past a limit is not tried again.
func (v *View) search(ctx context.Context, r *Repository, commit string) (entry, error) {
	if v.Indexed != nil {
		v.Indexed()
	}
	found := entry{Tip: digestOf(commit)}
	files := v.Source.Of(r.Owner.Login, r.Name).Open(ctx, commit)
	hasCode, err := files.Contains(modules.IsCode)
	if hasCode {
		err = v.inquire(ctx, r, files, &found)
	}
	_, tooLarge := errors.AsType[*snapshot.LimitError](err)
	if _, crashed := errors.AsType[*isolate.CrashError](err); tooLarge || crashed {
		return entry{Tip: digestOf(commit), Unread: true}, nil
	}
	return found, err
}

func (v *View) inquire(ctx context.Context, r *Repository, files *snapshot.Snapshot, into *entry) error {
	repositories := v.Modules()
	calls := &recorder{view: v, repositories: repositories, owner: r.Owner.Login, follow: modules.ForApp(modules.AppOptions{
		Repositories: repositories, Host: v.Host, Owner: r.Owner.Login, Name: r.Name,
	})}
	report, err := v.Child.Analyze(ctx, nil, files, analyzer.Options{Inquiry: &analyzer.Inquiry{Calls: true}, Modules: calls, Threads: 1})
	if err := cmp.Or(files.Err(), repositories.Err(), err); err != nil {
		return err
	}
	calls.mu.Lock()
	defer calls.mu.Unlock()
	answers := cmp.Or(report.Answers, &finding.Answers{})
	into.setKeys(calls.all, calls.unpinned, answers.PublishedAs)
	_, err = fs.Lstat(files, SettingsFile)
	into.HasSettings, into.Unread, into.HasBackend, into.ShareWith = err == nil, report.Answers == nil, answers.HasBackend, answers.ShareWith
	return nil
}

// recorder notes the calls that an inquiry meets. It follows them into the
// repositories of the same owner, at the ref that they name.
type recorder struct {
	view         *View
	repositories *modules.Installation
	owner        string
	follow       analyzer.ModuleSource

	mu            sync.Mutex
	all, unpinned []string
}

var errNotFollowed = errors.New("the index does not follow this call")

func (c *recorder) Module(ctx context.Context, written, version string) (module analyzer.RemoteModule, err error) {
	source, _ := modules.Parse(written, version)
	keys, named := c.view.keysOfSource(ctx, c.repositories, source)
	if err = errNotFollowed; strings.EqualFold(named.Owner, c.owner) {
		module, err = c.follow.Module(ctx, written, version)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.all = append(c.all, keys...); err != nil || !module.Pinned {
		c.unpinned = append(c.unpinned, keys...)
	}
	return module, err
}
