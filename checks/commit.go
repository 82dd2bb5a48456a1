package checks

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/google/go-github/v60/github"

	"tfsteady/analyzer/finding"
	"tfsteady/internal/github/githubapp"
	"tfsteady/internal/run/overlay"
	"tfsteady/internal/run/rewrite"
)

// commitSubject also tells the App's own commit from another. The message quotes
// no code: GitHub would act on a mention or a "closes #1" in it.
const commitSubject = "Apply the fixes that tfsteady found"

// obstacleToCommit says why the App may not commit to the branch, or "".
func (t *task) obstacleToCommit(ctx context.Context) (refusal, error) {
	head := t.pull.Head
	switch canPush, err := t.client.CanPush(ctx); {
	case err != nil:
		return "", err
	case head.Repo.ID != t.job.Repo.ID:
		return "the App cannot commit to a fork", nil
	case !canPush:
		return "the App has no write access to contents", nil
	case head.Ref == head.Repo.DefaultBranch:
		return "the App does not commit to the default branch", nil
	}
	return "", nil
}

// commitFixes puts one commit on top of the analysed one. The push that GitHub
// then reports brings the next check.
func (t *task) commitFixes(ctx context.Context, found *analysis) error {
	if tip := t.pull.Head.SHA; tip != t.job.Head {
		return t.movedTo(ctx, tip)
	}
	if err := t.requireCurrent(found); err != nil {
		return err
	}
	switch obstacle, err := t.obstacleToCommit(ctx); {
	case err != nil:
		return err
	case obstacle != "":
		return obstacle
	}
	patch, err := t.draftFixes(ctx, found)
	if err != nil {
		return err
	}
	commit, err := t.createCommit(ctx, found.head, patch)
	if err != nil {
		return fmt.Errorf("creating the commit: %w", err)
	}
	return t.advanceBranch(ctx, commit)
}

// draftFixes does in memory what `tfsteady check --fix` does, except that it
// leaves alone what somebody has accepted.
func (t *task) draftFixes(ctx context.Context, found *analysis) (overlay.Patch, error) {
	set, err := t.Accepted.Of(ctx, t.job.Repo.ID, t.job.Pull)
	if err != nil {
		return nil, fmt.Errorf("reading what was accepted: %w", err)
	}
	unaccepted := func(report finding.Report) *finding.Report {
		report.Findings = slices.DeleteFunc(slices.Clone(report.Findings), func(f finding.Finding) bool { return set.By(f) != "" })
		return &report
	}
	var fault error
	_, patch, err := rewrite.Draft(found.head, unaccepted(*found.report), func(patch overlay.Patch) (*finding.Report, error) {
		var report *finding.Report
		if report, fault = t.report(ctx, found, patch); fault != nil {
			return nil, fault
		}
		return unaccepted(*report), nil
	})
	if fault = cmp.Or(fault, found.head.Err()); fault != nil {
		return nil, fault
	}
	if err != nil || len(patch) == 0 {
		return nil, refusal("there is no fix that it can commit")
	}
	return patch, nil
}

func (t *task) createCommit(ctx context.Context, head fs.FS, patch overlay.Patch) (string, error) {
	git, owner, repo := t.client.Git, t.job.Repo.Owner, t.job.Repo.Name
	var entries []*github.TreeEntry
	for _, name := range slices.Sorted(maps.Keys(patch)) {
		// Base64 keeps every byte, which JSON text would not.
		content := base64.StdEncoding.EncodeToString(patch[name].Content)
		blob, _, err := git.CreateBlob(ctx, owner, repo, &github.Blob{Encoding: new("base64"), Content: &content})
		if err != nil {
			return "", err
		}
		mode := "100644"
		if info, err := fs.Stat(head, name); err == nil && info.Mode()&0o100 != 0 {
			mode = "100755"
		}
		entries = append(entries, &github.TreeEntry{Path: &name, Mode: &mode, Type: new("blob"), SHA: blob.SHA})
	}
	parent, _, err := git.GetCommit(ctx, owner, repo, t.job.Head)
	if err != nil {
		return "", err
	}
	tree, _, err := git.CreateTree(ctx, owner, repo, parent.GetTree().GetSHA(), entries)
	if err != nil {
		return "", err
	}
	message := fmt.Sprintf("%s\n\nRequested by %s.\n", commitSubject, t.job.Sender)
	commit, _, err := git.CreateCommit(ctx, owner, repo, &github.Commit{Message: &message, Tree: tree, Parents: []*github.Commit{parent}}, nil)
	return commit.GetSHA(), err
}

// advanceBranch never forces. It looks first all the same: a branch that was
// reset to an older commit would take the new one as a fast-forward.
func (t *task) advanceBranch(ctx context.Context, commit string) error {
	git, owner, repo := t.client.Git, t.job.Repo.Owner, t.job.Repo.Name
	ref, _, err := git.GetRef(ctx, owner, repo, "heads/"+t.pull.Head.Ref)
	if err == nil && ref.GetObject().GetSHA() != t.job.Head {
		return t.movedTo(ctx, ref.GetObject().GetSHA())
	}
	if err == nil {
		ref.Object.SHA = &commit
		_, _, err = git.UpdateRef(ctx, owner, repo, ref, false)
	}
	switch {
	case githubapp.Refused(err):
		return refusal("GitHub would not update the branch, which has moved on or is protected")
	case err != nil:
		return fmt.Errorf("updating the branch: %w", err)
	}
	t.log.Info("fixes committed", "sender", t.job.Sender, "new_commit", commit)
	return nil
}

// movedTo refuses, unless the branch moved because an earlier attempt or press got through.
func (t *task) movedTo(ctx context.Context, tip string) error {
	commit, _, err := t.client.Git.GetCommit(ctx, t.job.Repo.Owner, t.job.Repo.Name, tip)
	if err != nil {
		return fmt.Errorf("reading the tip of the branch: %w", err)
	}
	if len(commit.Parents) == 1 && commit.Parents[0].GetSHA() == t.job.Head && strings.HasPrefix(commit.GetMessage(), commitSubject) {
		return nil
	}
	return refusal(branchMoved)
}
