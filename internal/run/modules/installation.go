package modules

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"strings"
	"sync"

	"tfsteady/internal/github/githubapp"
	"tfsteady/internal/github/snapshot"
)

// Installation is Repositories for one analysis. Files are fetched as they are
// read, and kept in the service's cache.
type Installation struct {
	client *githubapp.Installation
	cache  *snapshot.Cache
	// described has each Repository by the name that was asked for.
	described sync.Map

	mu        sync.Mutex
	fault     error
	snapshots []*snapshot.Snapshot
}

// NewInstallation returns the repositories that client can see.
func NewInstallation(client *githubapp.Installation, cache *snapshot.Cache) *Installation {
	return &Installation{client: client, cache: cache}
}

// Err returns a failure of GitHub's that another try may not meet, such as a
// rate limit. After one, a module was skipped that could have been analysed.
func (i *Installation) Err() error {
	i.mu.Lock()
	defer i.mu.Unlock()
	for _, files := range i.snapshots {
		err := files.Err()
		if _, tooLarge := errors.AsType[*snapshot.LimitError](err); err != nil && !tooLarge && !githubapp.Refused(err) {
			return err
		}
	}
	return i.fault
}

// reason keeps a fault for Err, and gives an error that users may see.
func (i *Installation) reason(err error) error {
	if githubapp.Refused(err) {
		return fs.ErrNotExist
	}
	i.mu.Lock()
	defer i.mu.Unlock()
	if i.fault == nil {
		i.fault = err
	}
	return errors.New("GitHub did not answer")
}

// Describe implements Repositories.
func (i *Installation) Describe(ctx context.Context, owner, name string) (Repository, error) {
	key := strings.ToLower(owner + "/" + name)
	if known, ok := i.described.Load(key); ok {
		return known.(Repository), nil
	}
	found, _, err := i.client.Repositories.Get(ctx, owner, name)
	if err != nil {
		return Repository{}, i.reason(err)
	}
	repository := Repository{Owner: found.GetOwner().GetLogin(), Name: found.GetName()}
	switch {
	case found.GetVisibility() == "internal":
		repository.Visibility = Internal
	case found.Private != nil && !*found.Private:
		repository.Visibility = Public
	}
	i.described.Store(key, repository)
	return repository, nil
}

// Resolve implements Repositories.
func (i *Installation) Resolve(ctx context.Context, r Repository, ref string) (commit string, pinned bool, err error) {
	commit, _, err = i.client.Repositories.GetCommitSHA1(ctx, r.Owner, r.Name, cmp.Or(ref, "HEAD"), "")
	if err != nil {
		return "", false, i.reason(err)
	}
	if ref == "" || namesCommit(ref, commit) {
		return commit, ref != "", nil
	}
	tag := "tags/" + strings.TrimPrefix(strings.TrimPrefix(ref, "refs/"), "tags/")
	if _, _, err = i.client.Git.GetRef(ctx, r.Owner, r.Name, tag); err != nil && !githubapp.Refused(err) {
		return "", false, i.reason(err)
	}
	return commit, err == nil, nil
}

// Files implements Repositories.
func (i *Installation) Files(ctx context.Context, r Repository, commit string) fs.FS {
	files := snapshot.Source{Client: i.client, Owner: r.Owner, Name: r.Name, Cache: i.cache}.Open(ctx, commit)
	i.mu.Lock()
	defer i.mu.Unlock()
	i.snapshots = append(i.snapshots, files)
	return files
}
