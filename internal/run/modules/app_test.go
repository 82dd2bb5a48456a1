package modules_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/fstest"

	"tfsteady/internal/github/githubapp"
	"tfsteady/internal/github/snapshot"
	"tfsteady/internal/run/modules"
	"tfsteady/internal/run/modules/moduletest"
	"tfsteady/internal/testing/fakegithub"
)

const hidden = "does not exist, or the App may not read it"

// installed gives the options for checking acme/infra, in whose sources the fake is github.com.
func installed(t *testing.T, github *fakegithub.Server, caller *fakegithub.Repo) modules.AppOptions {
	app, err := githubapp.New(github.URL+"/", fakegithub.AppID, []byte(github.Key))
	if err != nil {
		t.Fatal(err)
	}
	repositories := modules.NewInstallation(snapshot.Source{Client: app.Installation(caller.Installation()), Cache: snapshot.NewCache(1 << 20)})
	return modules.AppOptions{Repositories: repositories, Host: "github.com", Owner: "acme", Name: "infra"}
}

func TestAppReadsThroughTheInstallation(t *testing.T) {
	github := fakegithub.New(t)
	options := installed(t, github, github.Repo("acme/infra", files{"main.tf": ""}))
	network := github.Repo("acme/network", files{"main.tf": "one", "sub/main.tf": "sub"})
	network.Tag("v1")
	first := network.Tip("main")
	network.Commit("main", files{"main.tf": "two"})
	for source, want := range map[string]string{
		"github.com/acme/network":                              "two pinned=false",
		"git@github.com:acme/network.git?ref=main":             "two pinned=false",
		"git::https://GitHub.com/acme/network.git//sub?ref=v1": "sub pinned=true",
		"git::ssh://git@github.com/acme/network?ref=" + first:  "one pinned=true",
		"git@github.com:/acme/network.git?ref=v1":              "one pinned=true",
		"git::ssh://git@ssh.github.com:443/acme/network":       "two pinned=false",
		"github.com/acme/network?ref=v9":                       "no such tag",
		"github.com/acme/absent":                               hidden,
		"git::https://github.com/acme/../acme/network":         hidden,
		"git::https://github.com/acme/..":                      hidden,
	} {
		expect(t, modules.ForApp(options), source, "", want)
	}
	if err := options.Repositories.(*modules.Installation).Err(); err != nil {
		t.Errorf("a missing module asks for another try: %v", err)
	}
}

func TestPrivateRepositoryIsNotReadForAPublicOne(t *testing.T) {
	github := fakegithub.New(t)
	options := installed(t, github, github.Repo("acme/infra", files{"main.tf": ""}).Publish())
	github.Repo("acme/secret", files{"main.tf": "secret"})
	github.Repo("other/open", files{"main.tf": "open"}).Publish()
	registry := moduletest.NewRegistry(t)
	registry.Release("1.0.0", "git::https://github.com/acme/secret")
	registry.Release("2.0.0", "git::https://github.com/other/open")
	options.Registries, options.Transport = []string{registry.Host}, registry.Client().Transport

	expect(t, modules.ForApp(options), "github.com/acme/secret", "", hidden)
	expect(t, modules.ForApp(options), registry.Source, "1.0.0", hidden)
	expect(t, modules.ForApp(options), registry.Source, "2.0.0", "open pinned=true")
	if calls := github.Calls("/acme/secret/"); len(calls) > 0 {
		t.Errorf("the App called %v", calls)
	}
}

// everything is an installation that can see more than GitHub would let it.
type everything map[string]modules.Repository

func (e everything) Describe(_ context.Context, _, name string) (modules.Repository, error) {
	return e[name], nil
}

func (everything) Resolve(context.Context, modules.Repository, string) (string, bool, error) {
	return "commit", true, nil
}

func (everything) Files(context.Context, modules.Repository, string) fs.FS {
	return fstest.MapFS{"main.tf": {Data: []byte("read")}}
}

func TestVisibilityAndOwner(t *testing.T) {
	const private, internal, public = modules.Private, modules.Internal, modules.Public
	for _, c := range []struct {
		caller, module modules.Visibility
		owner          string
		readable       bool
	}{
		{private, private, "ACME", true},
		{private, internal, "acme", true},
		{internal, internal, "acme", true},
		{public, public, "other", true},
		{private, public, "other", true},
		{internal, private, "acme", false},
		{public, private, "acme", false},
		{public, internal, "acme", false},
		{private, private, "other", false},
		{internal, internal, "other", false},
	} {
		// The source names acme even where the repository has since gone to another owner.
		source := modules.ForApp(modules.AppOptions{Host: "github.com", Owner: "acme", Name: "infra", Repositories: everything{
			"infra": {Owner: "acme", Visibility: c.caller}, "network": {Owner: c.owner, Visibility: c.module},
		}})
		if _, err := source.Module(t.Context(), "github.com/acme/network", ""); (err == nil) != c.readable {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

func TestAppAsksNoOtherHost(t *testing.T) {
	allowed, other := moduletest.NewRegistry(t), moduletest.NewRegistry(t)
	plain := httptest.NewServer(other.Config.Handler)
	t.Cleanup(plain.Close)
	other.ReleaseFiles(t, "1.0.0", files{"main.tf": "other"})
	allowed.ReleaseFiles(t, "1.0.0", files{"main.tf": "allowed"})
	allowed.Release("2.0.0", other.URL+"/1.0.0.tar.gz")
	allowed.Release("3.0.0", "//"+other.Host+"/1.0.0.tar.gz?archive=tgz")
	allowed.Release("4.0.0", "/away.tgz")
	allowed.Routes.Handle("/away.tgz", http.RedirectHandler(other.URL+"/1.0.0.tar.gz", http.StatusFound))
	allowed.Release("5.0.0", "unused")
	allowed.Routes.Handle("/v1/modules/acme/network/aws/5.0.0/download", http.RedirectHandler(other.URL, http.StatusFound))
	allowed.Release("6.0.0", "git::"+other.URL+"/acme/network.git")
	allowed.Release("7.0.0", plain.URL+"/1.0.0.tar.gz")
	source := modules.ForApp(modules.AppOptions{
		Host: "github.com", Registries: []string{allowed.Host, plain.Listener.Addr().String()}, Transport: allowed.Client().Transport,
	})

	const refused = "TFSTEADY_REGISTRIES"
	expect(t, source, allowed.Source, "1.0.0", "allowed pinned=true")
	for _, version := range []string{"2.0.0", "3.0.0", "4.0.0", "5.0.0", "7.0.0"} {
		expect(t, source, allowed.Source, version, refused)
	}
	expect(t, source, allowed.Source, "6.0.0", "only on github.com")
	expect(t, source, other.Source, "1.0.0", refused)
	expect(t, source, "git::"+other.URL+"/acme/network.git", "", "only on github.com")
	expect(t, source, "git::https://github.com@"+other.Host+"/acme/network.git", "", "only on github.com")
	expect(t, source, allowed.URL+"/1.0.0.tar.gz", "", "only sources in git or in a registry")
	allowed.Serve("/.well-known/terraform.json", fmt.Appendf(nil, `{"modules.v1": "%s/v1/modules/"}`, other.URL))
	expect(t, source, allowed.Source, "= 1.0.0", refused)
	if n := other.Requests.Load(); n > 0 {
		t.Errorf("the other host got %d requests", n)
	}
}

// unreachable notes the hosts that it is asked for, and opens no connection.
type unreachable struct{ hosts []string }

func (u *unreachable) RoundTrip(r *http.Request) (*http.Response, error) {
	u.hosts = append(u.hosts, r.URL.Host)
	return nil, errors.New("unreachable")
}

func TestAddressWithoutAHostGoesToAnAllowedPublicRegistry(t *testing.T) {
	for setting, want := range map[string]string{"": "registry.terraform.io", "registry.opentofu.org": "registry.opentofu.org", "none": ""} {
		registries, _ := modules.ParseRegistries(setting)
		transport := &unreachable{}
		_, err := modules.ForApp(modules.AppOptions{Registries: registries, Transport: transport}).Module(t.Context(), "acme/network/aws", "")
		if got := strings.Join(transport.hosts, " "); err == nil || got != want {
			t.Errorf("%q: asked %q, %v", setting, got, err)
		}
	}
}

func TestFaultOfGitHubIsKeptForAnotherTry(t *testing.T) {
	github := fakegithub.New(t)
	options := installed(t, github, github.Repo("acme/infra", files{"main.tf": ""}))
	github.Intercept(func(w http.ResponseWriter, r *http.Request, serve http.Handler) {
		if strings.Contains(r.URL.Path, "/network") {
			serve = http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusTooManyRequests) })
		}
		serve.ServeHTTP(w, r)
	})
	expect(t, modules.ForApp(options), "github.com/acme/network", "", "GitHub did not answer")
	if options.Repositories.(*modules.Installation).Err() == nil {
		t.Error("the fault is lost")
	}
}

func TestOneAnalysisAsksForOnlySoManyPackages(t *testing.T) {
	source := modules.ForApp(modules.AppOptions{Host: "github.com", Repositories: everything{}})
	for i := range 500 {
		expect(t, source, fmt.Sprint("github.com/acme/network?ref=v", i), "", "read pinned=true")
	}
	expect(t, source, "github.com/acme/network?ref=v500", "", "more than 500")
	expect(t, source, "github.com/acme/network?ref=v0", "", "read pinned=true")
}
