package snapshot

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"tfsteady/internal/github/githubapp"
	"tfsteady/internal/testing/fakegithub"
)

func serve(t *testing.T, files fakegithub.Files) (*fakegithub.Server, *fakegithub.Repo, Source) {
	github := fakegithub.New(t)
	repo := github.Repo("acme/infra", files)
	app, err := githubapp.New(github.URL, fakegithub.AppID, []byte(github.Key))
	if err != nil {
		t.Fatal(err)
	}
	return github, repo, Source{Client: app.Installation(repo.Installation()), Owner: "acme", Name: "infra", Cache: NewCache(1 << 20)}
}

var nested = fakegithub.Files{
	"main.tf": "a\n", "empty.tf": "", "a.b": "sorts between\n", "a/b/c.tf": "c\n", "a/b/d.tf": "d\r\n", "a/é f.tf": "\xff\x00", "z/y.tf": "c\n",
}

func TestSnapshotIsAFileSystem(t *testing.T) {
	for _, limit := range []int{100_000, 5} { // GitHub lists it whole, or cuts it short
		_, repo, source := serve(t, nested)
		repo.MaxTreeEntries = limit
		files := source.Open(t.Context(), repo.Tip("main"))
		if err := fstest.TestFS(files, slices.Collect(maps.Keys(nested))...); err != nil {
			t.Error(err)
		}
		readAll(t, files, nested)
	}
}

func readAll(t *testing.T, files *Snapshot, want fakegithub.Files) {
	t.Helper()
	for _, name := range slices.Sorted(maps.Keys(want)) {
		if got, err := files.ReadFile(name); string(got) != want[name] || err != nil {
			t.Errorf("%s: %q, %v", name, got, err)
		}
	}
}

func TestLinksAreNeverFollowed(t *testing.T) {
	_, repo, source := serve(t, nested.With(fakegithub.Files{"out": fakegithub.Link("../../secret"), "in": fakegithub.Link("a")}))
	files := source.Open(t.Context(), repo.Tip("main"))
	if target, err := fs.ReadLink(files, "out"); target != "../../secret" {
		t.Errorf("target %q, %v", target, err)
	}
	for name, want := range map[string]error{"out": fs.ErrInvalid, "in/b/c.tf": fs.ErrNotExist, "../x": fs.ErrInvalid, "/main.tf": fs.ErrInvalid} {
		if _, err := files.ReadFile(name); !errors.Is(err, want) {
			t.Errorf("%s: %v, want %v", name, err, want)
		}
	}
	if err := files.Err(); err != nil {
		t.Errorf("the repository's own oddities count as a fault: %v", err)
	}
}

func TestOnlyWhatIsReadIsFetchedAndOnlyOnce(t *testing.T) {
	github, repo, source := serve(t, nested)
	base := source.Open(t.Context(), repo.Tip("main"))
	head := source.Open(t.Context(), repo.Commit("topic", nested.With(fakegithub.Files{"main.tf": "b\n"})))
	readAll(t, base, fakegithub.Files{"main.tf": "a\n", "a/b/c.tf": "c\n"})
	readAll(t, head, fakegithub.Files{"main.tf": "b\n", "a/b/c.tf": "c\n", "z/y.tf": "c\n"})
	readAll(t, source.Open(t.Context(), repo.Tip("main")), fakegithub.Files{"main.tf": "a\n"})
	if blobs, trees := github.Calls("/blobs/"), github.Calls("/trees/"); len(blobs) != 3 || len(trees) != 2 {
		t.Errorf("fetched %q and %q", blobs, trees)
	}
}

func TestChanged(t *testing.T) {
	github, repo, source := serve(t, nested)
	files := nested.With(fakegithub.Files{"main.tf": fakegithub.Link("a\n"), "a/b/d.tf": "e\n", "a.b/new.tf": "", "z": "now a file"})
	delete(files, "a.b")
	delete(files, "z/y.tf")
	base, head := source.Open(t.Context(), repo.Tip("main")), source.Open(t.Context(), repo.Commit("topic", files))
	changed, err := Changed(base, head)
	if want := []string{"a.b", "a.b/new.tf", "a/b/d.tf", "main.tf", "z", "z/y.tf"}; !slices.Equal(changed, want) || len(github.Calls("/blobs/")) > 0 {
		t.Errorf("changed: %q, %v", changed, err)
	}
	if none, _ := Changed(base, base); none == nil || len(none) > 0 {
		t.Errorf("against itself: %#v", none)
	}
}

func manyFiles() fakegithub.Files {
	files := fakegithub.Files{}
	for n := range 100 {
		files[fmt.Sprintf("m/%03d.tf", n)] = fmt.Sprintf("# %d $Format:%%h$\n", n)
	}
	return files
}

func TestArchiveSparesCallsAndCannotHideOrAlterAFile(t *testing.T) {
	files := manyFiles()
	github, repo, source := serve(t, files.With(fakegithub.Files{".gitattributes": "m/050.tf export-ignore\nm/060.tf export-subst\n"}))
	readAll(t, source.Open(t.Context(), repo.Tip("main")), files)
	if blobs, archives := github.Calls("/blobs/"), github.Calls("/codeload/"); len(blobs) != missesBeforeArchive-1+2 || len(archives) != 1 {
		t.Errorf("%d blobs and %d archives", len(blobs), len(archives))
	}
}

func TestFailedFetchIsRemembered(t *testing.T) {
	files := manyFiles()
	github, repo, source := serve(t, files.With(nested))
	fail := func(part string) {
		github.Intercept(func(w http.ResponseWriter, r *http.Request, serve http.Handler) {
			if strings.Contains(r.URL.Path, part) {
				w.WriteHeader(http.StatusBadGateway)
				return
			}
			serve.ServeHTTP(w, r)
		})
	}
	snapshot := source.Open(t.Context(), repo.Tip("main"))
	fail("/codeload/")
	if readAll(t, snapshot, files); snapshot.Err() != nil {
		t.Errorf("blobs did not stand in for the archive: %v", snapshot.Err())
	}
	fail("/blobs/")
	if _, err := snapshot.ReadFile("main.tf"); errors.Is(err, fs.ErrNotExist) || githubapp.Status(snapshot.Err()) != http.StatusBadGateway {
		t.Errorf("read: %v; remembered: %v", err, snapshot.Err())
	}
}

func TestFolderThatCannotBeListedIsALimit(t *testing.T) {
	_, repo, source := serve(t, manyFiles())
	repo.MaxTreeEntries = 50
	files := source.Open(t.Context(), repo.Tip("main"))
	_, err := files.ReadDir("m")
	if _, isLimit := errors.AsType[*LimitError](files.Err()); err == nil || !isLimit {
		t.Errorf("%v, then %v", err, files.Err())
	}
}

func TestCacheKeepsToItsSize(t *testing.T) {
	cache := NewCache(10_000)
	for n := range 100 {
		cache.put(fmt.Sprint(n), blob(make([]byte, 800)))
		cache.get("0")
	}
	cache.put("large", blob(make([]byte, 9000)))
	if _, kept := cache.get("0"); !kept || cache.size != 10_000 || cache.objects.Len() != 10 {
		t.Errorf("%d bytes in %q", cache.size, cache.objects.Keys())
	}
}

func TestWaitersForOneFetchKeepTheirOwnDeadlines(t *testing.T) {
	cache, started := NewCache(1<<20), make(chan struct{})
	starter, giveUp := context.WithCancel(t.Context())
	go func() {
		_, _ = cache.Keep(starter, "key", func() ([]byte, error) { close(started); <-starter.Done(); return nil, starter.Err() })
	}()
	<-started
	fetch := func() ([]byte, error) { return []byte("own"), nil }
	hurried, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := cache.Keep(hurried, "key", fetch); !errors.Is(err, context.Canceled) {
		t.Errorf("a waiter that gave up got %v", err)
	}
	time.AfterFunc(10*time.Millisecond, giveUp)
	if content, err := cache.Keep(t.Context(), "key", fetch); string(content) != "own" || err != nil {
		t.Errorf("after the starter gave up, another got %q, %v", content, err)
	}
}
