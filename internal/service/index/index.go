// Package index knows which repositories of an installation call which
// modules, and which of those callers a module's pull request may show.
//
// It stores what it read at each default branch, and trusts an entry only after
// asking GitHub whether that has moved. Events merely make it current sooner.
// Names and visibilities are never stored: each check lists them anew. Commits
// and the names of modules are stored only as digests.
package index

import (
	"context"
	"database/sql"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"tfsteady/internal/github/githubapp"
	"tfsteady/internal/github/snapshot"
	"tfsteady/internal/run/isolate"
	"tfsteady/internal/run/modules"
)

// Index is safe for concurrent use, also by several replicas.
type Index struct {
	DB *sql.DB

	// listed has the names in each installation's last listing, whose files this process may hold.
	listed sync.Map
}

// Access is how one installation is read.
type Access struct {
	Installation int64
	Source       snapshot.Source
	// Host is GitHub's name in sources.
	Host  string
	Child isolate.Child
	// Indexed, if set, is called for each commit that is searched.
	Indexed func()
}

// View is an installation as one job sees it.
type View struct {
	Access
	// Repositories are sorted by name.
	Repositories []*Repository

	index *Index
	// known spares calls for the modules that many repositories share.
	known *modules.Installation
}

// Repository is one of the installation's, with its entry.
type Repository struct {
	githubapp.Repository
	entry
	verified bool
	// commit is the tip that this job has seen.
	commit string
}

// FullName is OWNER/NAME.
func (r *Repository) FullName() string { return r.Owner.Login + "/" + r.Name }

// settleTime allows for a push that comes within the same second as the last,
// which leaves pushed_at as it was, and for GitHub's clock.
const settleTime = 30 * time.Second

// stamp changes whenever the default branch may have. It is empty where it cannot be relied on.
func (r *Repository) stamp() digest {
	if pushed, err := time.Parse(time.RFC3339, r.PushedAt); err == nil && time.Since(pushed) < settleTime {
		return ""
	}
	return digestOf(r.DefaultBranch + " " + r.PushedAt)
}

// Verified reports whether this job has seen that the entry is of the tip.
func (r *Repository) Verified() bool { return r.verified }

// Stale reports whether the entry is missing, may be of an older commit, or is due for another try.
func (r *Repository) Stale() bool {
	return !r.verified && (r.Seen == "" || r.Seen != r.stamp() || !r.RetryAt.IsZero() && time.Now().After(r.RetryAt))
}

// Open lists the installation, and deletes what is kept of the repositories
// that have left it. An archived one is left out, as nobody can upgrade it.
func (x *Index) Open(ctx context.Context, from Access) (*View, error) {
	listed, err := from.Source.Client.Installed(ctx)
	if err != nil {
		return nil, fmt.Errorf("listing the installation's repositories: %w", err)
	}
	view, others, err := x.view(ctx, from, listed)
	if err != nil {
		return nil, err
	}
	x.dropFilesOfRemoved(from, view.Repositories)
	for removed := range others {
		if err := x.delete(ctx, from.Installation, removed); err != nil {
			return nil, fmt.Errorf("deleting from the index: %w", err)
		}
	}
	return view, nil
}

// OpenOne is a view of one repository alone. It is empty if that is gone.
func (x *Index) OpenOne(ctx context.Context, from Access, owner, name string) (*View, error) {
	found, err := from.Source.Client.Repository(ctx, owner, name)
	switch {
	case githubapp.Refused(err) || err == nil && !strings.EqualFold(found.Owner.Login, owner):
		return &View{}, nil
	case err != nil:
		return nil, fmt.Errorf("reading the repository: %w", err)
	}
	view, _, err := x.view(ctx, from, []githubapp.Repository{found})
	return view, err
}

// view also returns the entries of the repositories that are not in it.
func (x *Index) view(ctx context.Context, from Access, listed []githubapp.Repository) (*View, map[int64]entry, error) {
	entries, err := x.entries(ctx, from.Installation)
	if err != nil {
		return nil, nil, fmt.Errorf("reading the index: %w", err)
	}
	from.Source.PreferArchive = true
	view := &View{Access: from, index: x, known: modules.NewInstallation(from.Source, listed...)}
	byID := map[int64]*Repository{} // pages overlap if a repository is made meanwhile
	for _, r := range listed {
		if !r.Archived && byID[r.ID] == nil {
			byID[r.ID] = &Repository{Repository: r, entry: entries[r.ID]}
			delete(entries, r.ID)
		}
	}
	view.Repositories = slices.SortedFunc(maps.Values(byID), func(a, b *Repository) int { return strings.Compare(a.FullName(), b.FullName()) })
	return view, entries, nil
}

func (x *Index) dropFilesOfRemoved(from Access, installed []*Repository) {
	names := map[string]bool{}
	for _, r := range installed {
		names[r.FullName()] = true
	}
	if before, ok := x.listed.Swap(from.Installation, names); ok {
		from.Source.Cache.Forget(slices.DeleteFunc(slices.Collect(maps.Keys(before.(map[string]bool))), func(name string) bool { return names[name] })...)
	}
}

// Find returns the repository with an id, or nil.
func (v *View) Find(id int64) *Repository {
	if i := slices.IndexFunc(v.Repositories, func(r *Repository) bool { return r.ID == id }); i >= 0 {
		return v.Repositories[i]
	}
	return nil
}

// Modules returns a source of modules with faults of its own, which shares what the view has learnt.
func (v *View) Modules() *modules.Installation { return v.known.Beside() }

// Files returns the tip of a repository that is verified.
func (v *View) Files(ctx context.Context, r *Repository) *snapshot.Snapshot {
	return v.Source.Of(r.Owner.Login, r.Name).Open(ctx, r.commit)
}
