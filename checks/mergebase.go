package checks

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/google/go-github/v60/github"

	"tfsteady/internal/github/githubapp"
)

const (
	// listedCommits is where GitHub cuts short the commits of a pull request.
	listedCommits = 250
	// historyPages bounds the search of each side's history, at 100 commits a page.
	historyPages = 50
)

// compare finds the merge base. The base that an event names is only a tip of the base branch.
func (t *task) compare(ctx context.Context) error {
	base := t.job.GroupBase
	if t.pull != nil {
		base = t.pull.Base.SHA
	}
	oneCommit := &github.ListOptions{PerPage: 1} // the first page has the files all the same
	comparison, _, err := t.client.Repositories.CompareCommits(ctx, t.job.Repo.Owner, t.job.Repo.Name, base, t.job.Head, oneCommit)
	switch status := githubapp.Status(err); {
	case err == nil:
		t.mergeBase, t.compared = comparison.GetMergeBaseCommit().GetSHA(), comparison.Files
	case status == http.StatusUnprocessableEntity || status >= http.StatusInternalServerError:
		t.log.Info("GitHub would not compare the commits, so their history is read", "status", status)
		t.mergeBase, err = t.mergeBaseFromCommits(ctx, base)
	}
	if err != nil {
		return fmt.Errorf("finding the merge base: %w", err)
	}
	return nil
}

// mergeBaseFromCommits asks for no diff, which is what GitHub gives up on.
func (t *task) mergeBaseFromCommits(ctx context.Context, base string) (string, error) {
	if t.pull == nil {
		return base, nil // a merge group is built on its base
	}
	commits, err := githubapp.Pages(func(page github.ListOptions) ([]*github.RepositoryCommit, *github.Response, error) {
		return t.client.PullRequests.ListCommits(ctx, t.job.Repo.Owner, t.job.Repo.Name, t.job.Pull, &page)
	})
	if err != nil {
		return "", err
	}
	parents := parentsOutside(commits)
	if len(commits) >= listedCommits || len(parents) == 0 || t.pull.Head.SHA != t.job.Head {
		return t.firstSharedCommit(ctx, base)
	}
	return t.newestOf(ctx, parents)
}

// parentsOutside returns the commits of the base branch that a pull request
// builds on: where it forked, and each that it merged since.
func parentsOutside(commits []*github.RepositoryCommit) (outside []string) {
	seen := map[string]bool{}
	for _, commit := range commits {
		seen[commit.GetSHA()] = true
	}
	for _, commit := range commits {
		for _, parent := range commit.Parents {
			if !seen[parent.GetSHA()] {
				seen[parent.GetSHA()], outside = true, append(outside, parent.GetSHA())
			}
		}
	}
	return outside
}

// newestOf takes the last of commits that are equally new.
func (t *task) newestOf(ctx context.Context, commits []string) (newest string, err error) {
	if len(commits) == 1 {
		return commits[0], nil
	}
	var latest time.Time
	for _, sha := range commits {
		commit, _, err := t.client.Git.GetCommit(ctx, t.job.Repo.Owner, t.job.Repo.Name, sha)
		if err != nil {
			return "", err
		}
		if at := commit.GetCommitter().GetDate().Time; !at.Before(latest) {
			newest, latest = sha, at
		}
	}
	return newest, nil
}

// firstSharedCommit reads both histories, newest first, until they meet.
func (t *task) firstSharedCommit(ctx context.Context, base string) (string, error) {
	var ofHead []string
	inBase := map[string]bool{}
	for page := 1; page <= historyPages; page++ {
		fromBase, err := t.history(ctx, base, page)
		if err != nil {
			return "", err
		}
		fromHead, err := t.history(ctx, t.job.Head, page)
		if err != nil {
			return "", err
		}
		for _, sha := range fromBase {
			inBase[sha] = true
		}
		ofHead = append(ofHead, fromHead...)
		if i := slices.IndexFunc(ofHead, func(sha string) bool { return inBase[sha] }); i >= 0 {
			return ofHead[i], nil
		}
		if len(fromBase)+len(fromHead) == 0 {
			break
		}
	}
	return "", errNoMergeBase
}

var errNoMergeBase = errors.New("GitHub would not compare the branch with its base, and their recent history has no commit in common")

func (t *task) history(ctx context.Context, tip string, page int) (hashes []string, err error) {
	options := &github.CommitsListOptions{SHA: tip, ListOptions: github.ListOptions{Page: page, PerPage: 100}}
	commits, _, err := t.client.Repositories.ListCommits(ctx, t.job.Repo.Owner, t.job.Repo.Name, options)
	for _, commit := range commits {
		hashes = append(hashes, commit.GetSHA())
	}
	return hashes, err
}
