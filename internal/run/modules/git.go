package modules

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

// clone is a bare repository for one fetch. The user's git does the work, with
// the user's credentials. Nothing is checked out, so no hook or filter runs.
type clone struct{ dir, remote string }

var errNoRef = errors.New("the repository has no such tag, branch or commit")

// asCommitted keeps the module's own attributes from changing what git archives.
const asCommitted = "* -export-ignore -export-subst -filter -text -ident -working-tree-encoding\n"

func newClone(ctx context.Context, remote string) (clone, error) {
	dir, err := os.MkdirTemp("", "tfsteady-git-")
	if err != nil {
		return clone{}, err
	}
	c := clone{dir, remote}
	_, err = c.git(ctx, "init", "--bare", "--quiet", "--template=")
	if err == nil {
		info := filepath.Join(dir, "info")
		err = errors.Join(os.MkdirAll(info, 0o700), os.WriteFile(filepath.Join(info, "attributes"), []byte(asCommitted), 0o600))
	}
	if err != nil {
		c.remove()
	}
	return c, err
}

func (c clone) remove() { _ = os.RemoveAll(c.dir) } // a leftover is in the temporary folder

// resolve gives a ref's commit, and whether the ref is a tag or a hash.
func (c clone) resolve(ctx context.Context, ref string) (commit string, pinned bool, err error) {
	if len(ref) == 40 && commitPrefix.MatchString(ref) {
		return strings.ToLower(ref), true, nil
	}
	ref = cmp.Or(ref, "HEAD")
	var candidates []string
	for _, prefix := range []string{"", "refs/", "refs/tags/", "refs/heads/"} {
		candidates = append(candidates, prefix+ref+"^{}", prefix+ref)
	}
	listing, err := c.git(ctx, slices.Concat([]string{"ls-remote", "--", c.remote}, candidates)...)
	if err != nil {
		return "", false, err
	}
	fields := strings.Fields(listing) // a hash, then its name
	for _, name := range candidates {
		if i := slices.Index(fields, name); i%2 == 1 {
			return fields[i-1], strings.HasPrefix(name, "refs/tags/"), nil
		}
	}
	if !commitPrefix.MatchString(ref) {
		return "", false, errNoRef
	}
	commit, err = c.search(ctx, ref)
	return commit, true, err
}

// search fetches all history to find a commit that the server will not send by its hash.
func (c clone) search(ctx context.Context, hash string) (string, error) {
	if _, err := c.git(ctx, "fetch", "--quiet", "--tags", "--", c.remote, "+refs/heads/*:refs/heads/*"); err != nil {
		return "", err
	}
	return c.find(ctx, hash)
}

func (c clone) find(ctx context.Context, hash string) (string, error) {
	commit, err := c.git(ctx, "rev-parse", "--verify", "--quiet", hash+"^{commit}")
	if err != nil {
		return "", errNoRef
	}
	return strings.TrimSpace(commit), nil
}

func (c clone) fetch(ctx context.Context, commit string) error {
	if _, err := c.find(ctx, commit); err == nil {
		return nil
	}
	if _, err := c.git(ctx, "fetch", "--quiet", "--depth=1", "--no-tags", "--", c.remote, commit); err == nil {
		return nil
	}
	_, err := c.search(ctx, commit)
	return err
}

func (c clone) zip(ctx context.Context, commit string) ([]byte, error) {
	if err := c.fetch(ctx, commit); err != nil {
		return nil, err
	}
	name := filepath.Join(c.dir, "package.zip")
	if _, err := c.git(ctx, "archive", "--format=zip", "--output="+name, commit); err != nil {
		return nil, err
	}
	if info, err := os.Stat(name); err == nil && info.Size() > maxPackageBytes {
		return nil, errTooLarge
	}
	return os.ReadFile(name)
}

var (
	// ownRepository matches the variables with which a hook is pointed at the user's repository.
	ownRepository = regexp.MustCompile(`^GIT_(DIR|WORK_TREE|INDEX_FILE|OBJECT_DIRECTORY|COMMON_DIR|NAMESPACE|SHALLOW_FILE)=`)
	userInfo      = regexp.MustCompile(`://[^/\s]*@`)
)

func (c clone) git(ctx context.Context, args ...string) (string, error) {
	command := exec.CommandContext(ctx, "git", append([]string{"--git-dir=" + c.dir, "-c", "maintenance.auto=false"}, args...)...)
	command.Dir, command.WaitDelay = c.dir, time.Second
	command.Env = append(slices.DeleteFunc(os.Environ(), ownRepository.MatchString),
		"GIT_TERMINAL_PROMPT=0", "GIT_ALLOW_PROTOCOL=https:http:ssh:git")
	var stderr bytes.Buffer
	command.Stderr = &stderr
	output, err := command.Output()
	if err == nil {
		return string(output), nil
	}
	if reason, _, _ := strings.Cut(strings.TrimSpace(stderr.String()), "\n"); reason != "" && ctx.Err() == nil {
		return "", fmt.Errorf("git %s: %.300s", args[0], userInfo.ReplaceAllString(strings.TrimSpace(reason), "://"))
	}
	return "", fmt.Errorf("git %s: %w", args[0], cmp.Or(ctx.Err(), err))
}
