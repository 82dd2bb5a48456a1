package checks

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/google/go-github/v60/github"

	"tfsteady/analyzer/finding"
	"tfsteady/internal/githubapp"
)

// commitSubject also tells the App's own commit from another. The message quotes
// no code: GitHub would act on a mention or a "closes #1" in it.
const commitSubject = "Apply the fixes that tfsteady found"

// obstacleToCommit says why the App may not commit to the branch, or "".
func (t *task) obstacleToCommit(ctx context.Context) (refusal, error) {
	head := t.pull.GetHead()
	switch canPush, err := t.client.CanPush(ctx); {
	case err != nil:
		return "", err
	case head.GetRepo().GetID() != t.job.Repo.ID:
		return "the App cannot commit to a fork", nil
	case !canPush:
		return "the App has no write access to contents", nil
	case head.GetRef() == head.GetRepo().GetDefaultBranch():
		return "the App does not commit to the default branch", nil
	}
	return "", nil
}

// commitFixes puts one commit on top of the analysed one. The push that GitHub
// then reports brings the next check.
func (t *task) commitFixes(ctx context.Context, found *analysis) error {
	if tip := t.pull.GetHead().GetSHA(); tip != t.job.Head {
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
	result, err := t.present(ctx, found)
	if err != nil {
		return err
	}
	files := fixedFiles(found.head, result.Report.Findings)
	if err := found.head.Err(); err != nil {
		return err
	}
	if len(files) == 0 {
		return refusal("there is no fix that it can commit")
	}
	commit, err := t.createCommit(ctx, found.head, files)
	if err != nil {
		return fmt.Errorf("creating the commit: %w", err)
	}
	// Each fix was proven alone. No branch points at this commit until they are proven together.
	after, err := t.analyze(ctx, found.mergeBase, commit)
	if err != nil {
		return err
	}
	if !improves(found.report, after.report) {
		return refusal("the fixes do not hold together, so apply them one at a time")
	}
	return t.advanceBranch(ctx, commit)
}

// fixedFiles returns the new content of each file. A fix that clashes with an
// earlier one, or that edits a link, is left out whole.
func fixedFiles(head fs.FS, findings []finding.Finding) map[string][]byte {
	files := map[string][]byte{}
	var taken []finding.Edit
	for _, f := range findings {
		if f.Fix == nil {
			continue
		}
		edits := slices.Concat(taken, f.Fix.Edits)
		if changed, err := applied(head, edits, f.Fix); err == nil {
			taken = edits
			maps.Copy(files, changed)
		}
	}
	return files
}

// applied makes all the edits in the files that one fix touches.
func applied(head fs.FS, edits []finding.Edit, fix *finding.Fix) (map[string][]byte, error) {
	files := map[string][]byte{}
	for _, edit := range fix.Edits {
		content, err := fs.ReadFile(head, edit.File)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		here := slices.DeleteFunc(slices.Clone(edits), func(e finding.Edit) bool { return e.File != edit.File })
		if files[edit.File], err = finding.Apply(content, here); err != nil {
			return nil, err
		}
	}
	return files, nil
}

// improves reports whether findings went, and none came or got worse.
func improves(before, after *finding.Report) bool {
	levels := map[string]finding.Level{}
	for _, f := range before.Findings {
		levels[f.Fingerprint] = f.Level
	}
	worse := func(f finding.Finding) bool { return !levels[f.Fingerprint].AtLeast(f.Level) }
	broken := func(s finding.Skip) bool { return s.Blocking && !slices.Contains(before.Skipped, s) }
	return len(after.Findings) < len(before.Findings) && !slices.ContainsFunc(after.Findings, worse) && !slices.ContainsFunc(after.Skipped, broken)
}

func (t *task) createCommit(ctx context.Context, head fs.FS, files map[string][]byte) (string, error) {
	git, owner, repo := t.client.Git, t.job.Repo.Owner, t.job.Repo.Name
	var entries []*github.TreeEntry
	for _, name := range slices.Sorted(maps.Keys(files)) {
		// Base64 keeps every byte, which JSON text would not.
		blob, _, err := git.CreateBlob(ctx, owner, repo, &github.Blob{Encoding: new("base64"), Content: new(base64.StdEncoding.EncodeToString(files[name]))})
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
	ref, _, err := git.GetRef(ctx, owner, repo, "heads/"+t.pull.GetHead().GetRef())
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
