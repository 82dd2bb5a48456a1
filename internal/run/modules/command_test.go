package modules_test

import (
	"crypto/rand"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"tfsteady/analyzer"
	"tfsteady/internal/run/modules"
	"tfsteady/internal/run/modules/moduletest"
)

type files = map[string]string

// expect compares want with the module's main.tf and its pinning, or looks for it in the error.
func expect(t *testing.T, from analyzer.ModuleSource, source, version, want string) analyzer.RemoteModule {
	t.Helper()
	module, err := from.Module(t.Context(), source, version)
	if err != nil {
		if !strings.Contains(err.Error(), want) {
			t.Errorf("%s %s: got %v, want %s", source, version, err, want)
		}
		return module
	}
	content, err := fs.ReadFile(module.Package, path.Join(module.Dir, "main.tf"))
	if got := fmt.Sprintf("%s pinned=%t", content, module.Pinned); err != nil || got != want {
		t.Errorf("%s %s: got %s, %v; want %s", source, version, got, err, want)
	}
	return module
}

func fetching(t *testing.T, registry *moduletest.Registry) modules.CommandOptions {
	options := modules.CommandOptions{CacheDir: t.TempDir(), Fetch: true}
	if registry != nil {
		options.Transport = registry.Client().Transport
	}
	return options
}

func TestGitRefs(t *testing.T) {
	git := moduletest.NewGit(t)
	first := git.Commit(files{"main.tf": "one", "sub/main.tf": "sub", ".gitattributes": "*.tf export-ignore"})
	git.Run("tag", "light")
	git.Run("tag", "--annotate", "--message=Release", "v1")
	git.Commit(files{"main.tf": "two"})
	git.Run("branch", "v1")
	for suffix, want := range map[string]string{
		"":                                "two pinned=false",
		"?ref=main":                       "two pinned=false",
		"?ref=v1":                         "one pinned=true",
		"?ref=refs/heads/v1":              "two pinned=false",
		"//sub?ref=light":                 "sub pinned=true",
		"?ref=" + first:                   "one pinned=true",
		"?ref=" + first[:8]:               "one pinned=true",
		"?ref=v9":                         "no such tag",
		"?ref=" + strings.Repeat("1", 40): "no such tag",
		"//../..?ref=v1":                  "leads out",
	} {
		expect(t, modules.ForCommand(fetching(t, nil)), "git::"+git.URL+suffix, "", want)
	}
}

func TestOnlyFetchUsesTheNetwork(t *testing.T) {
	git := moduletest.NewGit(t)
	git.Commit(files{"main.tf": "one"})
	git.Run("tag", "v1")
	tag, branch := "git::"+git.URL+"?ref=v1", "git::"+git.URL
	online := fetching(t, nil)
	offline := modules.CommandOptions{CacheDir: online.CacheDir}
	quietly := func(options modules.CommandOptions, source, want string) {
		t.Helper()
		before := git.Requests.Load()
		if expect(t, modules.ForCommand(options), source, "", want); git.Requests.Load() != before {
			t.Errorf("%s was asked for", source)
		}
	}

	quietly(offline, tag, "--fetch")
	analysis := modules.ForCommand(online)
	if expect(t, analysis, tag, "", "one pinned=true").ID != expect(t, analysis, branch, "", "one pinned=false").ID {
		t.Error("one commit has two ids")
	}
	git.Commit(files{"main.tf": "two"})
	expect(t, analysis, branch, "", "one pinned=false") // head sees what base saw
	quietly(offline, tag, "one pinned=true")
	quietly(offline, branch, "one pinned=false")
	quietly(online, tag, "one pinned=true")
	expect(t, modules.ForCommand(online), branch, "", "two pinned=false")
}

func TestFetchFromAHookLeavesItsRepositoryAlone(t *testing.T) {
	git, own := moduletest.NewGit(t), t.TempDir()
	git.Commit(files{"main.tf": "one"})
	t.Setenv("GIT_DIR", own)
	t.Setenv("GIT_WORK_TREE", own)
	t.Setenv("GIT_OBJECT_DIRECTORY", own)
	expect(t, modules.ForCommand(fetching(t, nil)), "git::"+git.URL, "", "one pinned=false")
	if entries, _ := os.ReadDir(own); len(entries) > 0 {
		t.Errorf("git wrote %v", entries)
	}
}

func TestErrorsQuoteNoPassword(t *testing.T) {
	git, registry := moduletest.NewGit(t), moduletest.NewRegistry(t)
	untrusting := modules.ForCommand(fetching(t, nil))
	for _, source := range []string{
		"git::" + strings.Replace(git.URL, "://", "://user:hunter2@", 1) + "/missing",
		registry.URL + "/module.zip?signature=hunter2",
	} {
		if _, err := untrusting.Module(t.Context(), source, ""); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got %v", err)
		}
	}
}

func TestRegistryVersions(t *testing.T) {
	registry := moduletest.NewRegistry(t)
	for _, version := range []string{"1.2.0", "1.10.0", "v2.0.0", "3.0.0-beta"} {
		registry.ReleaseFiles(t, version, files{"main.tf": version, "sub/main.tf": "sub"})
	}
	options := fetching(t, registry)
	for version, want := range map[string]string{
		"":               "v2.0.0 pinned=false",
		"1.2.0":          "1.2.0 pinned=true",
		"= 2.0":          "v2.0.0 pinned=true",
		"~> 1.2":         "1.10.0 pinned=false",
		"~> 1.2.0":       "1.2.0 pinned=false",
		">= 1, != 2.0.0": "1.10.0 pinned=false",
		"3.0.0-beta":     "3.0.0-beta pinned=true",
		">= 3.0.0-alpha": "no version",
		"latest":         "not a valid constraint",
	} {
		expect(t, modules.ForCommand(options), registry.Source, version, want)
	}
	expect(t, modules.ForCommand(options), registry.Host+"/acme/other/aws", "", "404")
	registry.Close()
	options.Fetch = false
	expect(t, modules.ForCommand(options), registry.Source+"//sub", "~> 1.2", "sub pinned=false")
}

func TestWhereRegistriesKeepModules(t *testing.T) {
	git, registry := moduletest.NewGit(t), moduletest.NewRegistry(t)
	git.Commit(files{"a/b/main.tf": "git"})
	registry.Release("1.0.0", "git::"+git.URL+"//a")
	registry.Serve("/blob", moduletest.TarGzip(t, files{"./top/b/main.tf": "wrapped", "top/b/link": "-> main.tf", "../above": ""}))
	registry.Release("2.0.0", registry.URL+"/blob//*?archive=tgz")
	registry.Release("3.0.0", "unused")
	registry.Serve("/v1/modules/acme/network/aws/3.0.0/download", fmt.Appendf(nil, `{"location": "git::%s//a"}`, git.URL))
	registry.Release("4.0.0", "/blob?archive=zip")

	source := modules.ForCommand(fetching(t, registry))
	expect(t, source, registry.Source+"//b", "1.0.0", "git pinned=true")
	expect(t, source, registry.Source+"//b", "3.0.0", "git pinned=true")
	expect(t, source, registry.Source, "4.0.0", "not a valid archive")
	wrapped := expect(t, source, registry.Source+"//b", "2.0.0", "wrapped pinned=true")
	if target, err := fs.ReadLink(wrapped.Package, "top/b/link"); target != "main.tf" {
		t.Errorf("the link leads to %q, %v", target, err)
	}
}

func TestTokenGoesOnlyToItsHost(t *testing.T) {
	registry, store := moduletest.NewRegistry(t), moduletest.NewRegistry(t)
	t.Setenv("TF_TOKEN_"+strings.ReplaceAll(registry.Host, ".", "_"), "token")
	var seen []string
	registry.Release("1.0.0", "/module.tgz")
	registry.Routes.HandleFunc("/module.tgz", func(w http.ResponseWriter, r *http.Request) {
		seen = append(seen, r.Header.Get("Authorization"))
		http.Redirect(w, r, store.URL+"/module.tgz", http.StatusFound)
	})
	store.Routes.HandleFunc("/module.tgz", func(w http.ResponseWriter, r *http.Request) {
		seen = append(seen, r.Header.Get("Authorization"))
		_, _ = w.Write(moduletest.TarGzip(t, files{"main.tf": "one"}))
	})
	expect(t, modules.ForCommand(fetching(t, registry)), registry.Source, "1.0.0", "one pinned=true")
	if got := fmt.Sprintf("%q", seen); got != `["Bearer token" ""]` {
		t.Errorf("got %s", got)
	}
}

func TestCacheKeepsToItsLimitAndMendsItself(t *testing.T) {
	registry := moduletest.NewRegistry(t)
	options := fetching(t, registry)
	options.CacheBytes = 25_000
	for _, version := range []string{"1.0.0", "2.0.0", "3.0.0"} {
		registry.ReleaseFiles(t, version, files{"main.tf": version, "padding": strings.Repeat(rand.Text(), 400)})
		expect(t, modules.ForCommand(options), registry.Source, version, version+" pinned=true")
	}
	kept, _ := filepath.Glob(filepath.Join(options.CacheDir, "*", "*.zip"))
	if len(kept) != 2 {
		t.Errorf("the cache has %v", kept)
	}
	for _, name := range kept {
		if err := os.Truncate(name, 10); err != nil {
			t.Fatal(err)
		}
	}
	expect(t, modules.ForCommand(modules.CommandOptions{CacheDir: options.CacheDir}), registry.Source, "3.0.0", "--fetch")
	expect(t, modules.ForCommand(options), registry.Source, "3.0.0", "3.0.0 pinned=true")
}
