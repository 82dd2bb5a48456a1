package modules

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"tfsteady/analyzer"
)

// CommandOptions adjust the command's source of modules.
type CommandOptions struct {
	// CacheDir is tfsteady's own cache folder. It is created at the first fetch.
	CacheDir string
	// CacheBytes limits the modules in it; 0 means 1 GiB.
	CacheBytes int64
	// Fetch allows the network.
	Fetch bool
	// Transport is http.DefaultTransport if nil.
	Transport http.RoundTripper
}

var errNotFetched = errors.New("it is not downloaded: run `terraform init`, or pass --fetch")

// ForCommand returns the modules in the cache. With Fetch it downloads those
// that the cache lacks, and looks up again what is not pinned.
func ForCommand(options CommandOptions) analyzer.ModuleSource {
	c := &command{
		cache: cache{filepath.Join(options.CacheDir, cacheLayout), cmp.Or(options.CacheBytes, 1<<30)},
		fetch: options.Fetch,
		web:   web{options.Transport, addRegistryToken},
	}
	return newSource(c.load)
}

type command struct {
	cache cache
	fetch bool
	web   web
	// opened has each package by id, so that many addresses share its memory.
	opened sync.Map
}

// addRegistryToken sends a host the token that Terraform would: TF_TOKEN_ and its name.
func addRegistryToken(request *http.Request) error {
	name := "TF_TOKEN_" + strings.ReplaceAll(strings.ToLower(request.URL.Host), ".", "_")
	token := cmp.Or(os.Getenv(name), os.Getenv(strings.ReplaceAll(name, "-", "__")))
	// With an underscore, one host could pass for another.
	if token != "" && request.URL.Scheme == "https" && !strings.Contains(request.URL.Host, "_") {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	return nil
}

func (c *command) load(ctx context.Context, at address) (analyzer.RemoteModule, error) {
	known, cached := c.cached(at)
	if cached && (known.Pinned || !c.fetch) {
		return known, nil
	}
	if !c.fetch {
		return analyzer.RemoteModule{}, errNotFetched
	}
	module, err := c.web.follow(ctx, at, c.download)
	if cached && isOutage(err) {
		return known, nil
	}
	if err != nil {
		return analyzer.RemoteModule{}, err
	}
	return module, c.cache.setNote(at, note{module.ID, module.Dir, module.Pinned})
}

// cached returns the package that an address last led to.
func (c *command) cached(at address) (analyzer.RemoteModule, bool) {
	n, ok := c.cache.note(at)
	if !ok {
		return analyzer.RemoteModule{}, false
	}
	files, ok := c.open(n.ID)
	return analyzer.RemoteModule{Package: files, Dir: n.Dir, ID: n.ID, Pinned: n.Pinned}, ok
}

func (c *command) open(id string) (fs.FS, bool) {
	if files, ok := c.opened.Load(id); ok {
		return files.(fs.FS), true
	}
	files, ok := c.cache.open(id)
	if ok {
		c.opened.Store(id, files)
	}
	return files, ok
}

func (c *command) download(ctx context.Context, at address) (module analyzer.RemoteModule, err error) {
	if at.kind == gitKind {
		return c.downloadCommit(ctx, at)
	}
	id, zipped, err := c.web.download(ctx, at)
	if err != nil {
		return module, err
	}
	module.ID = id
	module.Package, err = c.cache.add(id, zipped)
	return module, err
}

func (c *command) downloadCommit(ctx context.Context, at address) (module analyzer.RemoteModule, err error) {
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	repository, err := newClone(ctx, at.location)
	if err != nil {
		return module, err
	}
	defer repository.remove()
	commit, pinned, err := repository.resolve(ctx, at.selector)
	if err != nil {
		return module, err
	}
	module = analyzer.RemoteModule{ID: commitID(commit), Pinned: pinned}
	var cached bool
	if module.Package, cached = c.open(module.ID); cached {
		return module, nil
	}
	zipped, err := repository.zip(ctx, commit)
	if err != nil {
		return module, err
	}
	module.Package, err = c.cache.add(module.ID, zipped)
	return module, err
}

func commitID(commit string) string { return "git-" + commit }
