// Package snapshot presents a commit on GitHub as a read-only file system. It
// fetches only what is read, and caches by hash.
package snapshot

import (
	"context"
	"fmt"
	"sync"

	"tfsteady/internal/github/githubapp"
)

// Source is a repository as one installation sees it.
type Source struct {
	Client      *githubapp.Installation
	Owner, Name string
	Cache       *Cache
	// PreferArchive is for a reader of all the code: a small commit comes as one archive at once.
	PreferArchive bool
	// ArchiveFailed, if set, hears of an archive that could not be downloaded.
	ArchiveFailed func(repository string, err error)
}

// Of returns another repository of the same installation.
func (s Source) Of(owner, name string) Source {
	s.Owner, s.Name = owner, name
	return s
}

// Snapshot is one commit. It is safe for concurrent use.
//
// It never follows a symbolic link: a name that leads through one does not
// exist, and Stat describes the link itself. A submodule is an empty folder.
type Snapshot struct {
	ctx    context.Context
	source Source
	commit string

	mu sync.Mutex
	// trees holds what was fetched, so that the cache may drop it.
	trees    map[string][]entry
	listed   int
	firstErr error

	bulk bulk
}

// Open returns the snapshot of a full commit hash. Its reads end with ctx.
func (s Source) Open(ctx context.Context, commit string) *Snapshot {
	return &Snapshot{ctx: ctx, source: s, commit: commit, trees: map[string][]entry{}}
}

// Err returns the first fetch that failed. A reader may have taken that for a
// fault of the file, so no result that rests on the snapshot holds after one.
func (s *Snapshot) Err() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.firstErr
}

func (s *Snapshot) fail(err error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.firstErr == nil {
		s.firstErr = err
	}
	return err
}

// key includes the repository, so that knowing a hash opens nothing of another's.
func (s *Snapshot) key(hash string) string {
	return s.source.Owner + "/" + s.source.Name + "@" + hash
}

// LimitError says that a commit is too large to be read.
type LimitError struct{ What, Limit string }

func (e *LimitError) Error() string {
	return fmt.Sprintf("%s is past the limit of %s", e.What, e.Limit)
}
