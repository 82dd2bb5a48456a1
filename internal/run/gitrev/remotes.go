package gitrev

import (
	"context"
	"strings"
)

// Remotes returns the URLs of a checkout's remotes, and none for a folder outside git.
func Remotes(ctx context.Context, dir string) (urls []string) {
	records, _ := checkout(dir).records(ctx, "", "config", "--null", "--get-regexp", `^remote\..*\.url$`) // it fails where there is none
	for _, record := range records {
		_, url, _ := strings.Cut(record, "\n")
		urls = append(urls, url)
	}
	return urls
}

// Branch returns the branch, local or remote, that a revision names, or "".
func Branch(ctx context.Context, dir, revision string) string {
	if strings.HasPrefix(revision, "-") {
		return ""
	}
	ref, _ := checkout(dir).line(ctx, "rev-parse", "--verify", "--quiet", "--symbolic-full-name", revision) // it is empty for anything else
	if remote, ok := strings.CutPrefix(ref, "refs/remotes/"); ok {
		_, branch, _ := strings.Cut(remote, "/")
		return branch
	}
	if branch, ok := strings.CutPrefix(ref, "refs/heads/"); ok {
		return branch
	}
	return ""
}

// DefaultBranch returns that of the remote origin, else main or master.
func DefaultBranch(ctx context.Context, dir string) string {
	for _, revision := range []string{"origin/HEAD", "main", "origin/main", "master", "origin/master"} {
		if branch := Branch(ctx, dir, revision); branch != "" {
			return branch
		}
	}
	return "main"
}
