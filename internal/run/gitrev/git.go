package gitrev

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
)

// checkout is a folder in a git work tree. Only git's plumbing is run there, and
// none that reads a work tree's files: that could start a configured filter.
type checkout string

// runsNothing closes the other ways in which a repository can name a program: a
// file monitor, and a bare repository with its own configuration in a subfolder.
var runsNothing = []string{"-c", "core.fsmonitor=", "-c", "safe.bareRepository=explicit", "--no-optional-locks"}

// offline keeps a partial clone from fetching, through a program of its choice.
var offline = []string{"GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none"}

// hookVariables are set for git's hooks, and hold only in the hook's own folder.
var hookVariables = []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX"}

func (c checkout) git(ctx context.Context, input string, args ...string) ([]byte, error) {
	command := exec.CommandContext(ctx, "git", slices.Concat(runsNothing, args)...)
	command.Dir, command.Stdin = string(c), strings.NewReader(input)
	command.Env = append(slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(hookVariables, name)
	}), offline...)
	out, err := command.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		said := strings.TrimPrefix(strings.TrimSpace(string(exit.Stderr)), "fatal: ")
		return nil, fmt.Errorf("git says: %s", cmp.Or(said, exit.Error()))
	} else if err != nil {
		return nil, fmt.Errorf("git cannot be run: %w", err)
	}
	return out, nil
}

// records runs a command whose output is separated by NUL.
func (c checkout) records(ctx context.Context, input string, args ...string) ([]string, error) {
	out, err := c.git(ctx, input, args...)
	if len(out) == 0 {
		return nil, err
	}
	return strings.Split(strings.TrimSuffix(string(out), "\x00"), "\x00"), nil
}

// line runs a command whose output is one line.
func (c checkout) line(ctx context.Context, args ...string) (string, error) {
	out, err := c.git(ctx, "", args...)
	return string(bytes.TrimSpace(out)), err
}

func (c checkout) commit(ctx context.Context, revision string) (string, error) {
	return c.line(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{commit}")
}

// mergeBase returns a commit, or the empty tree for a HEAD that has none yet.
func (c checkout) mergeBase(ctx context.Context, revision string) (string, error) {
	if _, err := c.line(ctx, "rev-parse", "--show-toplevel"); err != nil {
		return "", err
	}
	commit, err := c.commit(ctx, revision)
	switch {
	case err != nil && revision == "HEAD":
		return c.line(ctx, "hash-object", "-t", "tree", "--stdin")
	case err != nil:
		return "", errors.New("git knows no such revision; fetch it first, or name the remote's branch, as in origin/main")
	}
	base, err := c.line(ctx, "merge-base", "--end-of-options", "HEAD", commit)
	if err != nil {
		return "", errors.New("it has no merge base with HEAD; in a shallow clone, run `git fetch --unshallow` first")
	}
	return base, nil
}

// The modes of git's tree entries that are not plain files.
const (
	modeLink      = "120000"
	modeSubmodule = "160000"
)

// object is a file, link or submodule of a commit.
type object struct{ name, mode, id string }

// objects lists what a commit has under the folder.
func (c checkout) objects(ctx context.Context, commit string) ([]object, error) {
	records, err := c.records(ctx, "", "ls-tree", "-r", "-z", commit)
	var objects []object
	for _, record := range records {
		head, name, _ := strings.Cut(record, "\t")
		if fields := strings.Fields(head); len(fields) == 3 && name != "./" {
			objects = append(objects, object{name, fields[0], fields[2]})
		}
	}
	return objects, err
}

// filtered returns the names that git stores in another form, as LFS and
// git-crypt make it do. It believes no attributes that were committed since base:
// a change could hide itself behind a filter of its own.
func (c checkout) filtered(ctx context.Context, base string, objects []object) (map[string]bool, error) {
	if len(objects) == 0 {
		return nil, nil
	}
	edited, err := c.records(ctx, "", "diff-tree", "-r", "-z", "--name-only", base, "HEAD", "--", ":(top,glob,icase)**/.gitattributes")
	if err != nil || len(edited) > 0 {
		return nil, err
	}
	var names strings.Builder
	for _, o := range objects {
		names.WriteString(o.name + "\x00")
	}
	records, err := c.records(ctx, names.String(), "check-attr", "--stdin", "-z", "filter")
	filtered := map[string]bool{}
	for answer := range slices.Chunk(records, 3) {
		if value := answer[len(answer)-1]; value != "unspecified" && value != "unset" {
			filtered[answer[0]] = true
		}
	}
	return filtered, err
}

// maxBytes bounds what the changed files of a base may hold together.
const maxBytes = 512 << 20

// contents reads blobs, in order.
func (c checkout) contents(ctx context.Context, objects []object) ([][]byte, error) {
	if len(objects) == 0 {
		return nil, nil
	}
	var ids strings.Builder
	for _, o := range objects {
		ids.WriteString(o.id + "\n")
	}
	sizes, err := c.sizes(ctx, ids.String())
	if err != nil {
		return nil, err
	}
	out, err := c.git(ctx, ids.String(), "cat-file", "--batch=%(objectsize)")
	if err != nil {
		return nil, err
	}
	var contents [][]byte
	for _, size := range sizes {
		if _, out, _ = bytes.Cut(out, []byte("\n")); len(out) <= size {
			return nil, errors.New("git's answer was cut short")
		}
		contents, out = append(contents, out[:size]), out[size+1:]
	}
	return contents, nil
}

func (c checkout) sizes(ctx context.Context, ids string) (sizes []int, err error) {
	missing := errors.New("git lacks some of its files; in a partial clone, `git diff` against it fetches them")
	out, err := c.git(ctx, ids, "cat-file", "--batch-check=%(objectsize)")
	if err != nil {
		return nil, errors.Join(missing, err)
	}
	total := 0
	for line := range strings.Lines(string(out)) {
		size, err := strconv.Atoi(strings.TrimSpace(line))
		if err != nil {
			return nil, missing
		}
		if total += size; total > maxBytes {
			return nil, fmt.Errorf("the files that changed since are past the limit of %d MiB", maxBytes>>20)
		}
		sizes = append(sizes, size)
	}
	return sizes, nil
}
