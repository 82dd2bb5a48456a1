package modules

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"

	svchost "github.com/hashicorp/terraform-svchost"

	"tfsteady/analyzer"
	"tfsteady/internal/github/snapshot"
)

// Repositories is GitHub as one installation sees it. An error wraps
// fs.ErrNotExist for what the installation cannot see.
type Repositories interface {
	// Describe follows renames and transfers.
	Describe(ctx context.Context, owner, name string) (Repository, error)
	// Resolve gives the commit of a ref, which is "" for the default branch,
	// and whether the ref is a tag or a hash.
	Resolve(ctx context.Context, repository Repository, ref string) (commit string, pinned bool, err error)
	Files(ctx context.Context, repository Repository, commit string) fs.FS
}

// Repository is one on GitHub.
type Repository struct {
	ID          int64
	Owner, Name string
	Visibility  Visibility
}

// Visibility rises with the number of people who can read a repository.
type Visibility uint8

// The visibilities. Internal is for all members of an enterprise.
const (
	Private Visibility = iota
	Internal
	Public
)

// AppOptions say what the App may read for one repository.
type AppOptions struct {
	Repositories Repositories
	// Host is GitHub's name in sources: see WebHost.
	Host string
	// Owner and Name are the repository that gets the check.
	Owner, Name string
	// Registries are the only hosts that are asked: see ParseRegistries.
	Registries []string
	// Transport reaches the registries. It is http.DefaultTransport if nil.
	Transport http.RoundTripper
	// Releases and Cache keep registries' answers and archives for later analyses. Both may be nil.
	Releases *Releases
	Cache    *snapshot.Cache
}

const (
	terraformRegistry = "registry.terraform.io"
	openTofuRegistry  = "registry.opentofu.org"
)

// ParseRegistries reads the setting that lists registries: hosts with commas
// between them, "none", or "" for the public ones.
func ParseRegistries(setting string) ([]string, error) {
	switch strings.TrimSpace(setting) {
	case "":
		return []string{terraformRegistry, openTofuRegistry}, nil
	case "none":
		return nil, nil
	}
	var hosts []string
	for written := range strings.SplitSeq(setting, ",") {
		host, err := svchost.ForComparison(strings.TrimSpace(written))
		if err != nil {
			return nil, fmt.Errorf("%q is not a registry's host, such as %s", written, terraformRegistry)
		}
		hosts = append(hosts, host.String())
	}
	return hosts, nil
}

// WebHost gives the host in the clone URLs of the GitHub whose API is at apiURL.
func WebHost(apiURL string) string {
	u, err := url.Parse(apiURL)
	if err != nil {
		return ""
	}
	host := strings.ToLower(u.Hostname())
	if strings.HasPrefix(u.Path, "/api/") {
		return host // Enterprise Server
	}
	return strings.TrimPrefix(host, "api.")
}

// ForApp returns the modules that one analysis of a repository may read.
func ForApp(options AppOptions) *App {
	a := &App{AppOptions: options}
	a.Releases, a.Cache = cmp.Or(a.Releases, &Releases{}), cmp.Or(a.Cache, snapshot.NewCache(0))
	a.web, a.source = web{options.Transport, a.allow}, newSource(a.load)
	return a
}

// App is an [analyzer.ModuleSource].
type App struct {
	AppOptions
	*source
	outage atomic.Pointer[outage]
	web    web
	// archiveBytes counts the archives that the analysis holds in memory.
	archiveBytes atomic.Int64
}

// Outage returns the answer of a registry that was busy or at fault, or nil.
// After one, a module was skipped that another try may read.
func (a *App) Outage() error {
	if failure := a.outage.Load(); failure != nil {
		return failure
	}
	return nil
}

var (
	errRegistry = errors.New("the host is not among the registries that the App may ask (TFSTEADY_REGISTRIES)")
	// errHidden is the same for a private repository as for none, which tells an outsider nothing.
	errHidden = errors.New("the repository does not exist, or the App may not read it for this one")

	repositoryPath = regexp.MustCompile(`^(\w[\w-]*)/(\.?[\w-][\w.-]*)$`)
)

func (a *App) allow(request *http.Request) error {
	host, err := svchost.ForComparison(request.URL.Host)
	if err != nil || request.URL.Scheme != "https" || !slices.Contains(a.Registries, host.String()) {
		return errRegistry
	}
	return nil
}

func (a *App) load(ctx context.Context, at address) (analyzer.RemoteModule, error) {
	if name, public := strings.CutPrefix(at.location, terraformRegistry+"/"); public && at.kind == registryKind &&
		!slices.Contains(a.Registries, terraformRegistry) && slices.Contains(a.Registries, openTofuRegistry) {
		at.location = openTofuRegistry + "/" + name
	}
	// An archive is fetched only where a registry points: a pull request chooses no URL.
	if at.kind == gitKind {
		return a.readCommit(ctx, at)
	}
	if at.kind != registryKind {
		return analyzer.RemoteModule{}, errors.New("the App reads only sources in git or in a registry")
	}
	module, err := a.readRelease(ctx, at)
	if failure, ok := errors.AsType[*outage](err); ok && failure.answered {
		a.outage.Store(failure)
	}
	return module, err
}

func (a *App) readRelease(ctx context.Context, at address) (analyzer.RemoteModule, error) {
	known, remembered := a.Releases.get(at)
	if remembered && known.current() {
		// The link to an archive may have run out, and the registry then has a new one.
		if module, err := known.fetch(ctx, a.download); err == nil || known.kept.kind == gitKind {
			return module, err
		}
	}
	found, err := a.web.release(ctx, at)
	switch {
	case err == nil:
		a.Releases.put(at, found)
	case remembered && isOutage(err):
		found = known
	default:
		return analyzer.RemoteModule{}, err
	}
	return found.fetch(ctx, a.download)
}

func (a *App) download(ctx context.Context, at address) (analyzer.RemoteModule, error) {
	if at.kind == gitKind {
		return a.readCommit(ctx, at)
	}
	errFull := fmt.Errorf("the repository calls more than %d MiB of archives", maxPackageBytes>>20)
	if a.archiveBytes.Load() > maxPackageBytes {
		return analyzer.RemoteModule{}, errFull
	}
	zipped, err := a.Cache.Keep(ctx, at.location, func() ([]byte, error) {
		_, zipped, err := a.web.download(ctx, at)
		return zipped, err
	})
	if err != nil {
		return analyzer.RemoteModule{}, err
	}
	if a.archiveBytes.Add(int64(len(zipped))) > maxPackageBytes {
		return analyzer.RemoteModule{}, errFull
	}
	files, err := openZip(zipped)
	return analyzer.RemoteModule{Package: files, ID: archiveID(zipped)}, err
}

func (a *App) readCommit(ctx context.Context, at address) (analyzer.RemoteModule, error) {
	host, name := at.repository()
	if host != a.Host {
		return analyzer.RemoteModule{}, fmt.Errorf("the App reads git repositories only on %s", a.Host)
	}
	repository, err := a.readable(ctx, name)
	if err != nil {
		return analyzer.RemoteModule{}, err
	}
	commit, pinned, err := a.Repositories.Resolve(ctx, repository, at.selector)
	if errors.Is(err, fs.ErrNotExist) {
		err = errNoRef
	}
	if err != nil {
		return analyzer.RemoteModule{}, err
	}
	return analyzer.RemoteModule{Package: a.Repositories.Files(ctx, repository, commit), ID: commitID(commit), Pinned: pinned}, nil
}

// readable refuses a repository whose contents the check would show to more
// people than can read it, or to another owner.
func (a *App) readable(ctx context.Context, ownerAndName string) (Repository, error) {
	parts := repositoryPath.FindStringSubmatch(ownerAndName)
	if parts == nil {
		return Repository{}, errHidden
	}
	// The caller comes first, so that no failure depends on whether a private repository exists.
	caller, err := a.Repositories.Describe(ctx, a.Owner, a.Name)
	if err != nil {
		return Repository{}, err
	}
	module, err := a.Repositories.Describe(ctx, parts[1], parts[2])
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return Repository{}, errHidden
	case err != nil:
		return Repository{}, err
	case module.Visibility == Public:
		return module, nil
	case module.Visibility < caller.Visibility || !strings.EqualFold(module.Owner, caller.Owner):
		return Repository{}, errHidden
	}
	return module, nil
}
