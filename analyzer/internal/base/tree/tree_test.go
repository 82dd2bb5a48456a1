package tree_test

import (
	"errors"
	"io"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"tfsteady/analyzer/internal/base/tree"
)

// files makes a link of each content that starts with "-> ".
func files(contents map[string]string) fstest.MapFS {
	all := fstest.MapFS{}
	for name, content := range contents {
		all[name] = &fstest.MapFile{Data: []byte(content)}
		if target, ok := strings.CutPrefix(content, "-> "); ok {
			all[name] = &fstest.MapFile{Data: []byte(target), Mode: fs.ModeSymlink}
		}
	}
	return all
}

// watched fails the test when it is asked to open a path with a link in it, and counts the rest.
type watched struct {
	t      testing.TB
	files  fstest.MapFS
	broken string
	mutex  sync.Mutex
	opened map[string]int
}

func watch(t testing.TB, contents map[string]string) *watched {
	return &watched{t: t, files: files(contents), opened: map[string]int{}}
}

func (w *watched) Open(name string) (fs.File, error) {
	for link, file := range w.files {
		if file.Mode&fs.ModeSymlink != 0 && strings.HasPrefix(name+"/", link+"/") || !fs.ValidPath(name) {
			w.t.Errorf("the file system was given %q", name)
		}
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.opened[name]++; name == w.broken {
		return nil, io.ErrClosedPipe
	}
	return w.files.Open(name)
}

func (w *watched) ReadLink(name string) (string, error)   { return w.files.ReadLink(name) }
func (w *watched) Lstat(name string) (fs.FileInfo, error) { return w.files.Lstat(name) }

var linked = map[string]string{
	"shared/vars.tf": "vars", "shared/deep/x.txt": "x", "top.txt": "top",
	"a/vars.tf": "-> ../shared/vars.tf", "a/deep": "-> ../shared/deep", "a/chain": "-> vars.tf",
	"a/out": "-> ../../secret", "a/absolute": "-> /etc/passwd", "a/loop": "-> loop", "a/dangling": "-> gone", "a/self": "-> .",
}

func TestReadFile(t *testing.T) {
	files := tree.New(watch(t, linked))
	for name, want := range map[string]string{
		"top.txt": "top", "./a//../top.txt": "top", "a/vars.tf": "vars", "a/chain": "vars", "a/deep/x.txt": "x", "a/deep/../vars.tf": "vars",
	} {
		if got, err := files.ReadFile(name); string(got) != want || err != nil {
			t.Errorf("%s = %q, %v; want %q", name, got, err, want)
		}
	}
	for name, want := range map[string]error{
		"gone": fs.ErrNotExist, "TOP.txt": fs.ErrNotExist, "top.txt/x": fs.ErrNotExist, "a/dangling": fs.ErrNotExist,
		"../top.txt": tree.ErrOutside, "/top.txt": tree.ErrOutside, `C:\x`: tree.ErrOutside, "a/out": tree.ErrOutside, "a/absolute": tree.ErrOutside,
		"a/loop": tree.ErrLink, "a": tree.ErrNotFile,
	} {
		if _, err := files.ReadFile(name); !errors.Is(err, want) {
			t.Errorf("%s: %v; want %v", name, err, want)
		}
	}
	if err := files.Err(); err != nil {
		t.Errorf("the repository's own mistakes count as a fault: %v", err)
	}
}

func FuzzResolve(f *testing.F) {
	f.Add("a/deep/../x", "../..")
	f.Add("a/self/self/link/vars.tf", "../shared")
	f.Fuzz(func(t *testing.T, name, target string) {
		source := watch(t, linked)
		source.files["a/link"] = &fstest.MapFile{Data: []byte(target), Mode: fs.ModeSymlink}
		files := tree.New(source)
		_, _ = files.ReadFile(name)
		if resolved, err := files.Resolve(name); err == nil && !fs.ValidPath(resolved) {
			t.Errorf("%q resolves to %q", name, resolved)
		}
	})
}

func TestLinkWithoutSupportIsNotOpened(t *testing.T) {
	files := tree.New(struct{ fs.FS }{watch(t, linked)})
	if _, err := files.ReadFile("a/vars.tf"); !errors.Is(err, tree.ErrLink) {
		t.Errorf("got %v", err)
	}
}

func TestFilesAndTrail(t *testing.T) {
	files := tree.New(watch(t, linked))
	if got, err := files.Files("a"); !slices.Equal(got, []string{"chain", "deep/x.txt", "vars.tf"}) || err != nil {
		t.Errorf("Files = %q, %v", got, err)
	}
	if got := files.Trail("a/chain"); !slices.Equal(got, []string{"a/chain", "a/vars.tf", "shared/vars.tf"}) {
		t.Errorf("Trail = %q", got)
	}
	if got := files.Trail("a/dangling"); !slices.Equal(got, []string{"a/dangling", "a/gone"}) {
		t.Errorf("Trail = %q", got)
	}
}

func TestEachFileIsReadOnce(t *testing.T) {
	source := watch(t, linked)
	files := tree.New(source)
	var group sync.WaitGroup
	for _, name := range []string{"a/vars.tf", "a/chain", "shared/vars.tf", "shared/vars.tf"} {
		group.Go(func() { _, _ = files.With(nil).ReadFile(name) })
	}
	group.Wait()
	if len(source.opened) != 4 || source.opened["shared/vars.tf"] != 1 || source.opened["."] != 1 {
		t.Errorf("opened %v", source.opened)
	}
}

func TestFaultIsKept(t *testing.T) {
	for _, broken := range []string{"shared", "shared/vars.tf"} {
		source := watch(t, linked)
		source.broken = broken
		files := tree.New(source)
		_, _ = files.With(nil).ReadFile("a/vars.tf")
		if !errors.Is(files.Err(), io.ErrClosedPipe) {
			t.Errorf("%s: Err = %v", broken, files.Err())
		}
	}
}

func TestLimits(t *testing.T) {
	deep := strings.Repeat("d/", tree.MaxDepth+1) + "x"
	files := tree.New(fstest.MapFS{"big": {Data: make([]byte, tree.MaxFileBytes+1)}, deep: {}})
	for name, want := range map[string]string{"big": "64 MiB for one file", deep: "200 nested folders"} {
		_, err := files.ReadFile(name)
		if limit, ok := errors.AsType[*tree.LimitError](err); !ok || limit.Limit != want {
			t.Errorf("got %v, want the limit of %s", err, want)
		}
	}
	if len(files.Exceeded()) != 2 || files.Err() != nil {
		t.Errorf("Exceeded = %v, Err = %v", files.Exceeded(), files.Err())
	}
}

func TestOverlay(t *testing.T) {
	original := tree.New(watch(t, linked))
	edited := original.With(map[string][]byte{"a/vars.tf": []byte("new")}).With(map[string][]byte{"b/c/moved.tf": []byte("moved"), "../x": nil})
	for name, want := range map[string]string{"shared/vars.tf": "new", "a/chain": "new", "b/c/moved.tf": "moved", "top.txt": "top"} {
		if got, err := edited.ReadFile(name); string(got) != want {
			t.Errorf("%s = %q, %v", name, got, err)
		}
	}
	if got, _ := original.ReadFile("a/vars.tf"); string(got) != "vars" || original.Exists("b") {
		t.Error("the overlay shows in the original")
	}
	if got, err := tree.Diff(original, edited); !slices.Equal(got, []string{"b/c/moved.tf", "shared/vars.tf"}) {
		t.Errorf("Diff = %q, %v", got, err)
	}
}

func TestSubCannotReachAbove(t *testing.T) {
	sub, err := tree.New(watch(t, linked)).Sub("a")
	if err != nil {
		t.Fatal(err)
	}
	if _, err := sub.ReadFile("vars.tf"); !errors.Is(err, tree.ErrOutside) {
		t.Errorf("got %v", err)
	}
}

func TestDiffKeepsTheCodeThatItHasRead(t *testing.T) {
	base := watch(t, map[string]string{"same.tf": "1", "edited.tf": "1", "laid.tf": "1"})
	head := watch(t, map[string]string{"same.tf": "1", "edited.tf": "2", "laid.tf": "2"})
	before, after := tree.New(base), tree.New(head)
	if _, err := tree.Diff(before, after.With(map[string][]byte{"laid.tf": []byte("1")})); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{"same.tf": "1", "edited.tf": "2", "laid.tf": "2"} {
		if got, err := after.ReadFile(name); string(got) != want {
			t.Errorf("%s has %q, %v; want %q", name, got, err, want)
		}
	}
	if head.opened["same.tf"] != 1 {
		t.Errorf("same.tf was opened %d times", head.opened["same.tf"])
	}
}

func TestDiff(t *testing.T) {
	long := strings.Repeat("x", 100_000)
	base := watch(t, map[string]string{
		"same": "1", "size": "1", "tail": long + "1", "gone/a": "", "link": "-> same", "kept": "-> same", "kind": "1", ".git/HEAD": "1", "r/.terraform/x": "1",
	})
	head := watch(t, map[string]string{
		"same": "1", "size": "22", "tail": long + "2", "new/b": "", "link": "-> size", "kept": "-> same", "kind/c": "1", ".git/HEAD": "2",
	})
	got, err := tree.Diff(tree.New(base), tree.New(head))
	if want := []string{"gone/a", "kind", "kind/c", "link", "new/b", "size", "tail"}; !slices.Equal(got, want) || err != nil {
		t.Errorf("Diff = %q, %v; want %q", got, err, want)
	}
	if head.opened["size"] != 0 {
		t.Error("a file of another size was read")
	}
}
