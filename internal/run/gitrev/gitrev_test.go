package gitrev

import (
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tfsteady/internal/run/overlay"
	"tfsteady/internal/testing/testenv"
)

// files maps names to contents. "-> X" is a link to X.
type files map[string]string

type repo struct {
	t   *testing.T
	dir string
}

func newRepo(t *testing.T, content files, initFlags ...string) repo {
	t.Helper()
	testenv.Need(t, "git")
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	r := repo{t, t.TempDir()}
	r.git(append([]string{"init", "--initial-branch=main"}, initFlags...)...)
	r.commit(content)
	return r
}

func (r repo) git(args ...string) {
	r.t.Helper()
	settings := []string{"-C", r.dir, "-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "protocol.file.allow=always"}
	if out, err := exec.Command("git", append(settings, args...)...).CombinedOutput(); err != nil {
		r.t.Fatalf("git %v: %v\n%s", args, err, out)
	}
}

func (r repo) write(content files) {
	r.t.Helper()
	for name, text := range content {
		name = filepath.Join(r.dir, name)
		err := os.MkdirAll(filepath.Dir(name), 0o755)
		if target, isLink := strings.CutPrefix(text, "-> "); err == nil && isLink {
			err = os.Symlink(target, name)
		} else if err == nil {
			err = os.WriteFile(name, []byte(text), 0o755)
		}
		if err != nil {
			r.t.Fatal(err)
		}
	}
}

func (r repo) commit(content files) {
	r.t.Helper()
	r.write(content)
	r.git("add", "--all")
	r.git("commit", "--allow-empty", "--message=Change")
}

// expect checks the whole of base, as the analyzer would see it from sub.
func (r repo) expect(sub, revision string, want files, changed ...string) {
	r.t.Helper()
	dir := filepath.Join(r.dir, sub)
	difference, err := MergeBase(r.t.Context(), dir, revision)
	if err != nil {
		r.t.Fatal(err)
	}
	base, got := overlay.New(os.DirFS(dir), difference.Undo), files{}
	err = fs.WalkDir(base, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || entry.IsDir() && entry.Name() != ".git":
			return err
		case entry.IsDir():
			return fs.SkipDir
		case entry.Type() == fs.ModeSymlink:
			target, err := base.ReadLink(name)
			got[name] = "-> " + target
			return err
		case !strings.HasPrefix(entry.Name(), ".git"):
			content, err := fs.ReadFile(base, name)
			got[name] = string(content)
			return err
		}
		return nil
	})
	if err != nil || !maps.Equal(got, want) {
		r.t.Errorf("base is %q (%v), want %q", got, err, want)
	}
	if difference.Changed == nil || !slices.Equal(difference.Changed, changed) {
		r.t.Errorf("changed: %q, want %q", difference.Changed, changed)
	}
}

func TestBaseIsTheMergeBase(t *testing.T) {
	for _, format := range []string{"sha1", "sha256"} {
		start := files{"same.tf": "same", "infra/é dit.tf": "old", "infra/gone/a.tf": "gone", "infra/empty.tf": "", "link": "-> same.tf"}
		r := newRepo(t, start, "--object-format="+format)
		r.git("branch", "topic")
		r.commit(files{"later.tf": "only on main"})
		r.git("switch", "topic")
		r.expect(".", "main", start)

		r.git("rm", "-r", "infra/gone", "infra/empty.tf")
		r.commit(files{"fresh/deep/a.tf": "committed"})
		r.write(files{"infra/é dit.tf": "new", "infra/untracked.tf": "untracked"})
		r.expect(".", "main", start, "fresh/deep/a.tf", "infra/empty.tf", "infra/gone/a.tf", "infra/untracked.tf", "infra/é dit.tf")
		r.expect("infra", "main", files{"é dit.tf": "old", "gone/a.tf": "gone", "empty.tf": ""}, "empty.tf", "gone/a.tf", "untracked.tf", "é dit.tf")
		r.expect("fresh", "main", files{}, "deep/a.tf")
	}
}

func TestKindsMayChange(t *testing.T) {
	start := files{"a": "file", "b/x": "x", "c": "-> a", "d/x": "x", "e/x": "x"}
	r := newRepo(t, start)
	r.git("rm", "-r", "a", "b", "c", "d")
	r.write(files{"a/x": "x", "b": "file", "c": "file", "d": "-> e"})
	r.expect(".", "HEAD", start, "a", "a/x", "b", "b/x", "c", "d", "d/x")
}

func TestWhatGitDoesNotHoldIsUnchanged(t *testing.T) {
	r := newRepo(t, files{".gitignore": "*.tfvars", ".gitattributes": "secret.json filter=crypt", "secret.json": "cipher", "main.tf": "a\nb\n"})
	now := files{"terraform.tfvars": "local", "secret.json": "plain", "main.tf": "a\r\nb\r\n", ".terraform/modules/modules.json": "{}"}
	r.write(now)
	r.expect(".", "HEAD", now)
}

func TestSubmoduleIsTakenBack(t *testing.T) {
	library, r := newRepo(t, files{"main.tf": "one"}), newRepo(t, nil)
	r.git("submodule", "add", library.dir, "vendor/lib")
	r.commit(nil)
	repo{t, filepath.Join(r.dir, "vendor/lib")}.commit(files{"main.tf": "two", "new.tf": "new"})
	r.commit(nil)
	r.expect(".", "HEAD~1", files{"vendor/lib/main.tf": "one"}, "vendor/lib/main.tf", "vendor/lib/new.tf")
}

func TestHookVariablesDoNotMoveTheWorkTree(t *testing.T) {
	r := newRepo(t, files{"infra/main.tf": "one"})
	t.Setenv("GIT_DIR", filepath.Join(r.dir, ".git"))
	t.Setenv("GIT_INDEX_FILE", ".git/index")
	r.expect("infra", "HEAD", files{"main.tf": "one"})
}

func TestRepositoryCannotMakeGitRunAnything(t *testing.T) {
	r := newRepo(t, files{".gitattributes": "*.tf filter=x diff=x", "main.tf": "one", "data.json": "one"})
	witness := filepath.Join(t.TempDir(), "ran")
	for _, key := range []string{"core.fsmonitor", "core.pager", "filter.x.clean", "filter.x.smudge", "diff.x.textconv", "diff.external"} {
		r.git("config", key, "touch "+witness+"; cat")
	}
	r.write(files{"main.tf": "two", "data.json": "two"})
	r.expect(".", "HEAD", files{"main.tf": "two", "data.json": "one"}, "data.json")
	if _, err := os.Stat(witness); err == nil {
		t.Error("git ran a program that the repository named")
	}
}

func TestErrorsSayWhatToDo(t *testing.T) {
	r := newRepo(t, files{"main.tf": "one"})
	r.git("switch", "--orphan", "apart")
	r.commit(files{"other.tf": "two"})
	outside := t.TempDir()
	t.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(outside))
	t.Setenv("LC_ALL", "C")
	for _, c := range []struct{ dir, revision, want string }{
		{r.dir, "mian", "no such revision"},
		{r.dir, "--all", "no such revision"},
		{r.dir, "main", "no merge base"},
		{outside, "main", "not a git repository"},
	} {
		if _, err := MergeBase(t.Context(), c.dir, c.revision); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.revision, err, c.want)
		}
	}
}

func TestChangeCannotHideBehindItsOwnFilter(t *testing.T) {
	r := newRepo(t, files{"infra/main.tf": "one"})
	r.commit(files{".gitattributes": "*.tf filter=none", "infra/main.tf": "two"})
	r.expect(".", "HEAD~1", files{"infra/main.tf": "one"}, ".gitattributes", "infra/main.tf")
	r.expect("infra", "HEAD~1", files{"main.tf": "one"}, "main.tf")
}

func TestHeadIsEmptyBeforeTheFirstCommit(t *testing.T) {
	r := newRepo(t, nil)
	r.git("switch", "--orphan", "unborn")
	r.write(files{"staged.tf": "one", "infra/main.tf": "two"})
	r.git("add", "staged.tf")
	r.expect(".", "HEAD", files{}, "infra/main.tf", "staged.tf")
	r.expect("infra", "HEAD", files{}, "main.tf")
}
