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
	source snapshot.Source
	// described has each Repository by the name that was asked for.
	described sync.Map

	mu        sync.Mutex
	fault     error
	snapshots []*snapshot.Snapshot
}

// NewInstallation returns the repositories that source's client can see.
func NewInstallation(source snapshot.Source) *Installation {
	return &Installation{source: source}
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
	found, err := i.source.Client.Repository(ctx, owner, name)
	if err != nil {
		return Repository{}, i.reason(err)
	}
	repository := RepositoryOf(found)
	i.described.Store(key, repository)
	return repository, nil
}

// RepositoryOf takes a repository as private unless GitHub says otherwise.
func RepositoryOf(found githubapp.Repository) Repository {
	repository := Repository{Owner: found.Owner.Login, Name: found.Name}
	switch {
	case found.Visibility == "internal":
		repository.Visibility = Internal
	case found.Private != nil && !*found.Private:
		repository.Visibility = Public
	}
	return repository
}

// Resolve implements Repositories.
func (i *Installation) Resolve(ctx context.Context, r Repository, ref string) (commit string, pinned bool, err error) {
	commit, _, err = i.source.Client.Repositories.GetCommitSHA1(ctx, r.Owner, r.Name, cmp.Or(ref, "HEAD"), "")
	if err != nil {
		return "", false, i.reason(err)
	}
	if ref == "" || namesCommit(ref, commit) {
		return commit, ref != "", nil
	}
	tag := "tags/" + strings.TrimPrefix(strings.TrimPrefix(ref, "refs/"), "tags/")
	if _, _, err = i.source.Client.Git.GetRef(ctx, r.Owner, r.Name, tag); err != nil && !githubapp.Refused(err) {
		return "", false, i.reason(err)
	}
	return commit, err == nil, nil
}

// Files implements Repositories.
func (i *Installation) Files(ctx context.Context, r Repository, commit string) fs.FS {
	files := i.source.Of(r.Owner, r.Name).Open(ctx, commit)
	i.mu.Lock()
	defer i.mu.Unlock()
	i.snapshots = append(i.snapshots, files)
	return files
}
