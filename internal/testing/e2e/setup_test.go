package e2e

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"tfsteady/internal/testing/fakegithub"
)

var setupLink = regexp.MustCompile(`http://\S+(/setup\?token=\w+)`)

// startUnregistered returns a service with no credentials, and the path of its set-up link.
func startUnregistered(t *testing.T) (*app, *registrar, string) {
	github := newRegistrar(t)
	a := newApp(t, github.Server, "TFSTEADY_APP_ID=", "TFSTEADY_PRIVATE_KEY=", "TFSTEADY_WEBHOOK_SECRET=")
	a.start()
	return a, github, a.lastSetupLink()
}

func (a *app) lastSetupLink() string {
	a.await("the set-up link", func() bool { return len(setupLink.FindAllString(a.log.String(), -1)) == a.starts })
	return setupLink.FindAllStringSubmatch(a.log.String(), -1)[a.starts-1][1]
}

func TestBrowserLeadsFromAnEmptyDataFolderToAReviewBehindAProxy(t *testing.T) {
	t.Parallel()
	b := openBrowser(t)
	a, github, link := startUnregistered(t)
	target, _ := url.Parse(a.url)
	proxy := httptest.NewServer(http.StripPrefix("/tools/tfsteady", &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(target) }}))
	t.Cleanup(proxy.Close)
	public := proxy.URL + "/tools/tfsteady"

	b.load(chromedp.Navigate(public+"/"), 200, "waiting for set-up")
	b.load(chromedp.Navigate(public+"/setup"), 403, "This link does not work")
	b.load(chromedp.Navigate(public+link), 200, "Create your GitHub App")
	b.fill("#address", public, "#organisation", "acme")
	b.do(click("#commit_fixes"))
	b.load(click("#continue"), 200, "The address works")
	b.load(click("#back"), 200, "Create your GitHub App")
	b.load(click("#continue"), 200, "Register tfsteady-acme", "commit fixes on request")
	b.load(click("#register"), 200, "Create GitHub App for acme")
	b.load(click("#confirm"), 200, "tfsteady-acme is running", "GitHub reaches this service")
	for _, again := range []chromedp.Action[chromedp.Void]{chromedp.Reload(), chromedp.Navigate(public + link), chromedp.Navigate(public + "/")} {
		b.load(again, 200, "tfsteady-acme is running")
	}
	b.load(click("#install"), 200, "Install tfsteady-acme")

	manifest := github.received()
	if manifest.Hook.URL != public+"/webhook" || manifest.RedirectURL != public+"/setup" || manifest.Permissions["contents"] != "write" {
		t.Errorf("the manifest is %+v", manifest)
	}
	repo, pull := a.open(optional, risky)
	a.checked(pull, 1, "success")
	contains(t, a.commented(pull, 1)[0].Body, "absent-instance")

	a.kill()
	a.start()
	b.load(chromedp.Navigate(public+link), 200, "waiting to hear from GitHub")
	afterRestart := repo.Pull(risky.With(fakegithub.Files{"README.md": "Another change\n"}))
	a.send(afterRestart.Event("opened"))
	a.commented(afterRestart, 1)
	b.load(click("#again"), 200, "is running")

	written := a.log.String()
	contains(t, written, github.URL+"/apps/tfsteady-acme/installations/new")
	_, page := a.get("/")
	if all := written + page; len(setupLink.FindAllString(all, -1)) != 1 || strings.Contains(all, a.Secret) || strings.Contains(all, "PRIVATE KEY") {
		t.Error("the log or the status page has a second set-up link, or a secret")
	}
}

func TestBrowserShowsMistakesAtTheirField(t *testing.T) {
	t.Parallel()
	b := openBrowser(t)
	a, github, link := startUnregistered(t)
	privateAuthority := httptest.NewUnstartedServer(nil)
	privateAuthority.Config.ErrorLog = log.New(io.Discard, "", 0)
	privateAuthority.StartTLS()
	t.Cleanup(privateAuthority.Close)

	b.load(chromedp.Navigate(a.url+link), 200)
	for _, mistake := range []struct{ field, typed, message string }{
		{"#address", a.url + "/Webhook", "Leave out /Webhook"},
		{"#address", a.url + "/setup", "Leave out /setup"},
		{"#address", "https//tfsteady.example.com", "both slashes"},
		{"#organisation", "acme inc", "letters, digits and hyphens"},
		{"#github", "acme", "name of an organisation"},
		{"#github", privateAuthority.URL, "SSL_CERT_FILE"},
	} {
		b.fill("#github", github.URL, "#organisation", "acme", "#address", a.url, mistake.field, mistake.typed)
		b.load(click("#continue"), 422)
		contains(t, b.inView(mistake.field+"-note"), mistake.message)
	}

	b.fill("#github", github.URL)
	b.do(click("#user"))
	b.load(click("#continue"), 200, "Register tfsteady-", "your account")
	b.load(click("#register"), 200, "Create GitHub App")
	b.back("Register tfsteady-")
	b.back("Create your GitHub App")
	if got := b.value("#address"); got != a.url {
		t.Errorf("after Back the address is %q", got)
	}
}

func TestBrowserIsNeverLeftAtADeadEnd(t *testing.T) {
	t.Parallel()
	b := openBrowser(t)
	a, github, link := startUnregistered(t)
	elsewhere := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(elsewhere.Close)
	describe := func() {
		b.load(chromedp.Navigate(a.url+link), 200)
		b.fill("#address", elsewhere.URL, "#organisation", "acme")
		b.load(click("#continue"), 200, "did not arrive here")
		b.load(click("#register"), 200)
	}

	describe()
	a.kill()
	a.start()
	link = a.lastSetupLink()
	b.load(click("#confirm"), 403, "its key is lost")
	b.load(click("#apps"), 200, "GitHub Apps of acme")

	describe()
	a.Intercept(func(w http.ResponseWriter, r *http.Request, serve http.Handler) {
		if strings.HasSuffix(r.URL.Path, "/conversions") {
			serve.ServeHTTP(discard{}, r)
			panic(http.ErrAbortHandler)
		}
		serve.ServeHTTP(w, r)
	})
	b.load(click("#confirm"), 502, "The connection broke")
	a.Intercept(nil)
	b.load(click("#again"), 502, "its key is lost", "Find the App on GitHub")
	b.load(click("#over"), 200, "Create your GitHub App")
	b.load(click("#continue"), 200, "Register tfsteady-acme")
	b.load(click("#register"), 200)

	// The second visit stands for a reload while GitHub is slow to hand over the key.
	await, release := a.hold("POST .*/conversions", false)
	b.do(evaluate(`setTimeout(() => document.querySelector("#confirm").click())`))
	await()
	b.do(chromedp.Stop()) // else the first visit may arrive just in time to abort the second
	go release()
	b.load(chromedp.Navigate(github.lastRedirect()), 200, "waiting to hear from GitHub", "ping has not arrived")
	a.Deliver(ping)
	b.load(click("#again"), 200, "tfsteady-acme is running")
}
