package index

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"tfsteady/internal/github/githubapp"
	"tfsteady/internal/github/snapshot"
	"tfsteady/internal/run/isolate"
	"tfsteady/internal/run/modules"
	"tfsteady/internal/service/database"
	"tfsteady/internal/testing/fakegithub"
)

func TestMain(m *testing.M) {
	isolate.RunIfChild()
	os.Exit(m.Run())
}

// bench is an installation with the module acme/queues, and its index.
type bench struct {
	*testing.T
	github *fakegithub.Server
	module *fakegithub.Repo
	index  *Index
	access Access
}

func newBench(t *testing.T) *bench {
	t.Parallel()
	b := &bench{T: t, github: fakegithub.New(t)}
	b.module = b.github.Repo("acme/queues", fakegithub.Files{"main.tf": "resource \"terraform_data\" \"queue\" {}\n"})
	app, err := githubapp.New(b.github.URL, fakegithub.AppID, []byte(b.github.Key))
	b.must(err)
	db, err := database.OpenSQLite(t.Context(), t.TempDir())
	b.must(err)
	t.Cleanup(func() { db.Close() })
	client := app.Installation(b.module.Installation())
	b.index = &Index{DB: db.DB}
	b.access = Access{
		Installation: b.module.Installation(), Host: modules.WebHost(client.BaseURL.String()),
		Source: snapshot.Source{Client: client, Cache: snapshot.NewCache(1 << 20)},
	}
	return b
}

func (b *bench) must(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func calling(source string) fakegithub.Files {
	return fakegithub.Files{"main.tf": fmt.Sprintf("module \"m\" {\n  source = %q\n}\n", source)}
}

func (b *bench) git(repository, ref string) fakegithub.Files {
	return calling(fmt.Sprintf("git::%s/%s.git?ref=%s", b.github.URL, repository, ref))
}

func (b *bench) open() *View {
	b.Helper()
	view, err := b.index.Open(b.Context(), b.access)
	b.must(err)
	return view
}

func (b *bench) refreshed() *View {
	b.Helper()
	view := b.open()
	_, err := view.Refresh(b.Context(), view.Repositories, nil)
	b.must(err)
	return view
}

// callers goes by what is stored alone.
func (b *bench) callers(publishedAs ...string) string {
	view := b.open()
	module := view.Find(b.module.ID())
	var names []string
	for _, r := range view.CallersOf(module, publishedAs, view.Others(Audience{Module: module})).Repositories {
		names = append(names, r.Name)
	}
	return strings.Join(names, " ")
}

func (b *bench) stored(r *fakegithub.Repo) (entry string) {
	b.Helper()
	b.must(b.index.DB.QueryRow(`SELECT coalesce(max(entry), '') FROM tfsteady_index WHERE repository = $1`, r.ID()).Scan(&entry))
	return entry
}

func TestCallersAreFoundDirectlyAndThroughOthers(t *testing.T) {
	b := newBench(t)
	b.github.Repo("acme/direct", b.git("acme/queues", "main"))
	b.github.Repo("acme/follower", b.git("acme/late", "main"))
	b.github.Repo("acme/pinned", b.git("acme/late", "v1"))
	b.github.Repo("acme/registry", calling("app.terraform.io/acme/queues/aws"))
	b.github.Repo("acme/stranger", calling("github.com/rival/queues"))
	late := b.github.Repo("acme/late", fakegithub.Files{"main.tf": "locals {}\n"})
	late.Tag("v1")
	b.refreshed()
	if got := b.callers(); got != "direct" {
		t.Errorf("got %q", got)
	}
	// Only this repository is read again. Those that follow it become callers, and those that pin it do not.
	late.Commit("main", b.git("acme/queues", "main"))
	b.refreshed()
	if got := b.callers("app.terraform.io/Acme/queues/aws"); got != "direct follower late registry" {
		t.Errorf("got %q", got)
	}
}

func TestUnchangedRepositoryCostsOneCall(t *testing.T) {
	b := newBench(t)
	b.github.Repo("acme/payroll", b.git("acme/queues", "main"))
	b.refreshed()
	before := len(b.github.Calls("/acme/payroll"))
	b.refreshed()
	if calls := b.github.Calls("/acme/payroll")[before:]; len(calls) != 1 {
		t.Errorf("got %q", calls)
	}
}

func TestNothingOfARepositoryCanBeReadBackButItsConsent(t *testing.T) {
	b := newBench(t)
	files := b.git("acme/queues", "main").With(fakegithub.Files{"vpc/main.tf": calling("app.terraform.io/acme/network/aws")["main.tf"]})
	const published = "published_as = [\"app.terraform.io/acme/payroll/aws\"]\n"
	caller := b.github.Repo("acme/payroll", files.With(fakegithub.Files{SettingsFile: published + "share_with = [\"que*\"]\n"}))
	if b.refreshed(); !strings.Contains(b.stored(caller), "que*") {
		t.Fatalf("the consent is not in %s", b.stored(caller))
	}
	tip := caller.Commit("main", files.With(fakegithub.Files{SettingsFile: published}))
	b.refreshed()
	for _, text := range []string{"que", "network", "payroll", "acme", "main", tip} {
		if strings.Contains(b.stored(caller), text) {
			t.Errorf("%q is in %s", text, b.stored(caller))
		}
	}
	if got := b.callers(); got != "payroll" {
		t.Errorf("it must still be counted, and the callers are %q", got)
	}
	caller.SetInstalled(false)
	if b.open(); b.stored(caller) != "" {
		t.Errorf("once removed, it leaves %s", b.stored(caller))
	}
}

func TestEntryOfAnEarlierReleaseHoldsAndLosesItsPlainText(t *testing.T) {
	b := newBench(t)
	caller := b.github.Repo("acme/payroll", b.git("acme/queues", "main"))
	plain := fmt.Sprintf(`{"commit":%q,"stamp":"main %s","calls":["git:acme/queues","registry:a/b/c/d"],"unfixed":["git:acme/queues"],`+
		`"has_backend":true,"has_settings":true,"share_with":["q*"],"published_as":["app.terraform.io/acme/payroll/aws"]}`, caller.Tip("main"), b.open().Find(caller.ID()).PushedAt)
	_, err := b.index.DB.Exec(`INSERT INTO tfsteady_index (installation, repository, entry) VALUES ($1, $2, $3)`, b.access.Installation, caller.ID(), plain)
	b.must(err)
	if got := b.callers(); got != "payroll" || strings.Contains(b.stored(caller), "acme") || strings.Contains(b.stored(caller), caller.Tip("main")) {
		t.Errorf("the callers are %q, and the entry is %s", got, b.stored(caller))
	}
	r := b.refreshed().Find(caller.ID())
	if !r.HasBackend || !r.CallsRegistry || len(r.ShareWith) != 1 || len(r.Published) != 1 || len(b.github.Calls("/payroll/git/")) > 0 {
		t.Errorf("got %+v after %q", r.entry, b.github.Calls("/payroll"))
	}
}

func TestRepositoryThatFailsCostsNoOtherAndStaysACaller(t *testing.T) {
	b := newBench(t)
	caller := b.github.Repo("acme/payroll", b.git("acme/queues", "main").With(fakegithub.Files{SettingsFile: "share_with = [\"*\"]\n"}))
	b.refreshed()
	b.github.Intercept(func(w http.ResponseWriter, r *http.Request, serve http.Handler) {
		if strings.Contains(r.URL.Path, "/payroll/") {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		serve.ServeHTTP(w, r)
	})
	view := b.open()
	failed, err := view.Refresh(t.Context(), view.Repositories, nil)
	if err == nil || len(failed) != 1 || failed[0].Verified() || !view.Find(b.module.ID()).Verified() {
		t.Fatalf("got %+v, %v", failed, err)
	}
	b.must(view.GiveUp(t.Context(), failed[0]))
	if got := b.callers(); got != "payroll" || strings.Contains(b.stored(caller), "share_with") {
		t.Errorf("the callers are %q, and the entry is %s", got, b.stored(caller))
	}
}

func TestRefreshStopsWhenItIsTold(t *testing.T) {
	b := newBench(t)
	view, stop := b.open(), errors.New("no calls to spare")
	if _, err := view.Refresh(t.Context(), view.Repositories, func() error { return stop }); !errors.Is(err, stop) || len(b.github.Calls("/acme/queues")) > 0 {
		t.Errorf("got %v after %q", err, b.github.Calls("/acme/queues"))
	}
}

func TestForgetDeletesTheInstallation(t *testing.T) {
	b := newBench(t)
	b.refreshed()
	for _, want := range []bool{true, false} {
		if exists, err := b.index.Exists(t.Context(), b.access.Installation); err != nil || exists != want {
			t.Errorf("got %t, %v; want %t", exists, err, want)
		}
		b.must(b.index.Forget(t.Context(), b.access))
	}
}

func TestConsent(t *testing.T) {
	b := newBench(t)
	for _, visibility := range []string{"public", "internal", "private"} {
		b.github.Repo("acme/"+visibility, nil).SetVisibility(visibility)
	}
	for _, c := range []struct {
		module    string
		fromFork  bool
		shareWith []string
		want      string
	}{
		{"public", false, []string{"*"}, "public:shown"},
		{"internal", false, nil, "internal:shown private:counted public:shown"},
		{"internal", false, []string{"QUE*"}, "internal:shown private:shown public:shown"},
		{"private", false, []string{"network", "queue", "["}, "internal:counted private:counted public:shown"},
		{"private", false, []string{"network", "queues"}, "internal:shown private:shown public:shown"},
		{"private", true, []string{"*"}, "public:shown"},
	} {
		b.module.SetVisibility(c.module)
		view := b.open()
		audience := Audience{Module: view.Find(b.module.ID()), FromFork: c.fromFork}
		var got []string
		for _, r := range view.Others(audience) {
			got = append(got, r.Name+map[bool]string{true: ":shown", false: ":counted"}[audience.MaySee(r, c.shareWith)])
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}
