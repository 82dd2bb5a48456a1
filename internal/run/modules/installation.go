package modules

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"regexp"
	"strings"
	"sync"

	"tfsteady/internal/github/githubapp"
	"tfsteady/internal/github/snapshot"
)

// Installation is Repositories for one analysis. Files are fetched as they are
// read, and kept in the service's cache.
type Installation struct {
	source  snapshot.Source
	answers *answers

	mu        sync.Mutex
	fault     error
	snapshots []*snapshot.Snapshot
}

// answers has what GitHub said of each name and of each ref.
type answers struct{ described, resolved sync.Map }

// NewInstallation returns the repositories that source's client can see. It does not ask again about the listed ones.
func NewInstallation(source snapshot.Source, listed ...githubapp.Repository) *Installation {
	i := &Installation{source: source, answers: &answers{}}
	for _, r := range listed {
		_, _ = ask(&i.answers.described, strings.ToLower(r.Owner.Login+"/"+r.Name), func() (Repository, error) { return RepositoryOf(r), nil })
	}
	return i
}

// Beside returns one for another analysis of the same job. It shares GitHub's answers, and has its own Err.
func (i *Installation) Beside() *Installation {
	return &Installation{source: i.source, answers: i.answers}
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
	found, err := ask(&i.answers.described, strings.ToLower(owner+"/"+name), func() (Repository, error) {
		found, err := i.source.Client.Repository(ctx, owner, name)
		return RepositoryOf(found), err
	})
	if err != nil {
		return Repository{}, i.reason(err)
	}
	return found, nil
}

// ask puts a question to GitHub once, however many wait for the answer. A fault is not remembered.
func ask[K comparable, T any](answers *sync.Map, question K, call func() (T, error)) (T, error) {
	once := sync.OnceValues(call)
	asked, _ := answers.LoadOrStore(question, &once)
	answer, err := (*asked.(*func() (T, error)))()
	if err != nil && !githubapp.Refused(err) {
		answers.CompareAndDelete(question, asked)
	}
	return answer, err
}

// RepositoryOf takes a repository as private unless GitHub says otherwise.
func RepositoryOf(found githubapp.Repository) Repository {
	repository := Repository{ID: found.ID, Owner: found.Owner.Login, Name: found.Name}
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
	found, err := ask(&i.answers.resolved, [3]string{r.Owner, r.Name, ref}, func() (revision, error) { return i.resolve(ctx, r, ref) })
	if err != nil {
		return "", false, i.reason(err)
	}
	return found.commit, found.pinned, nil
}

type revision struct {
	commit string
	pinned bool
}

func (i *Installation) resolve(ctx context.Context, r Repository, ref string) (revision, error) {
	commit, _, err := i.source.Client.Repositories.GetCommitSHA1(ctx, r.Owner, r.Name, cmp.Or(ref, "HEAD"), "")
	if err != nil || ref == "" || namesCommit(ref, commit) {
		return revision{commit, ref != ""}, err
	}
	name := strings.TrimPrefix(ref, "refs/")
	if kind, _, _ := strings.Cut(name, "/"); kind == "tags" || kind == "heads" || ref == "HEAD" || name != ref {
		return revision{commit, kind == "tags"}, nil
	}
	// It is a tag or a branch. Asking for the likelier one keeps GitHub's refusals rare.
	kind, isTag := "heads/", versionLike.MatchString(ref)
	if isTag {
		kind = "tags/"
	}
	if _, _, err = i.source.Client.Git.GetRef(ctx, r.Owner, r.Name, kind+ref); githubapp.Refused(err) {
		return revision{commit, !isTag}, nil
	}
	return revision{commit, isTag}, err
}

var versionLike = regexp.MustCompile(`^v?\d+$|\d\.\d`)

// Files implements Repositories.
func (i *Installation) Files(ctx context.Context, r Repository, commit string) fs.FS {
	files := i.source.Of(r.Owner, r.Name).Open(ctx, commit)
	i.mu.Lock()
	defer i.mu.Unlock()
	i.snapshots = append(i.snapshots, files)
	return files
}
