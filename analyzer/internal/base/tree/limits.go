package tree

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sync"
	"sync/atomic"
)

// The limits of one tree. Only what is listed or read counts.
const (
	MaxEntries   = 1_000_000
	MaxDepth     = 200
	MaxFileBytes = 64 << 20
	MaxBytes     = 512 << 20
)

var (
	limitEntries   = fmt.Sprintf("%d files and folders", MaxEntries)
	limitDepth     = fmt.Sprintf("%d nested folders", MaxDepth)
	limitFileBytes = fmt.Sprintf("%d MiB for one file", MaxFileBytes>>20)
	limitBytes     = fmt.Sprintf("%d MiB of files read", MaxBytes>>20)
)

// LimitError says that a path, or the whole tree as ".", is past a limit.
type LimitError struct {
	Path, Limit string
}

func (e *LimitError) Error() string {
	if e.Path == "." {
		return "the repository is past the limit of " + e.Limit
	}
	return e.Path + " is past the limit of " + e.Limit
}

// IsLimit reports whether an error is or wraps a [LimitError].
func IsLimit(err error) bool { return errors.As(err, new(*LimitError)) }

// Err returns the first fault of the file system, such as a failed download.
// After one, no result that rests on the tree can be trusted.
func (t *Tree) Err() error {
	l := t.store.ledger
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.firstFault
}

// Exceeded returns the limits that reads have run into, sorted. Like a fault,
// they must not read as a pass.
func (t *Tree) Exceeded() []*LimitError {
	l := t.store.ledger
	l.mutex.Lock()
	defer l.mutex.Unlock()
	var all []*LimitError
	for limit := range l.exceeded {
		all = append(all, &limit)
	}
	slices.SortFunc(all, func(a, b *LimitError) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Limit, b.Limit))
	})
	return all
}

// ledger counts what a tree has read and keeps what went wrong.
type ledger struct {
	entries, bytes atomic.Int64

	mutex      sync.Mutex
	firstFault error
	exceeded   map[LimitError]bool
}

func (l *ledger) fault(err error) error {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.firstFault == nil && !errors.Is(err, fs.ErrNotExist) {
		l.firstFault = err
	}
	return err
}

func (l *ledger) exceed(name, limit string) error {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.exceeded == nil {
		l.exceeded = map[LimitError]bool{}
	}
	err := LimitError{Path: name, Limit: limit}
	l.exceeded[err] = true
	return &err
}
