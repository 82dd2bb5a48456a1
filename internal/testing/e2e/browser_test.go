package e2e

import (
	"context"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"tfsteady/internal/testing/fakegithub"
	"tfsteady/internal/testing/testenv"
)

var setupLink = regexp.MustCompile(`http://\S+/setup\?token=\w+`)

func TestBrowserLeadsFromAnEmptyDataFolderToAReview(t *testing.T) {
	t.Parallel()
	b := openBrowser(t)
	github := newRegistrar(t)
	a := newApp(t, github.Server, "TFSTEADY_APP_ID=", "TFSTEADY_PRIVATE_KEY=", "TFSTEADY_WEBHOOK_SECRET=")
	a.start()
	a.await("the set-up link", func() bool { return setupLink.MatchString(a.log.String()) })
	link := setupLink.FindString(a.log.String())

	b.load(chromedp.Navigate(a.url+"/setup"), 403, "This link does not work")
	b.load(chromedp.Navigate(link), 200, "Create your GitHub App")
	b.do(typeInto("#address", a.url), click("#commit_fixes"))
	b.load(click("#continue"), 422, "letters, digits and hyphens")
	b.do(typeInto("#organisation", "acme"))
	b.load(click("#continue"), 200, "The address works")
	b.load(click("#back"), 200, "Create your GitHub App")
	b.load(click("#continue"), 200, "Register tfsteady-acme", "commit fixes on request")
	b.load(click("#register"), 200, "Create GitHub App for acme")
	b.load(click("#confirm"), 200, "tfsteady-acme is running")
	b.load(click("#install"), 200, "Install tfsteady-acme")
	b.load(chromedp.Navigate(link), 404)

	manifest := github.received()
	if manifest.Hook.URL != a.url+"/webhook" || manifest.Permissions["contents"] != "write" {
		t.Errorf("the manifest is %+v", manifest)
	}
	repo, pull := a.open(optional, risky)
	a.checked(pull, 1, "success")
	contains(t, a.commented(pull, 1)[0].Body, "absent-instance")

	a.kill()
	a.start()
	afterRestart := repo.Pull(risky.With(fakegithub.Files{"README.md": "Another change\n"}))
	a.send(afterRestart.Event("opened"))
	a.commented(afterRestart, 1)

	log := a.log.String()
	if len(setupLink.FindAllString(log, -1)) != 1 || strings.Contains(log, a.Secret) || strings.Contains(log, "PRIVATE KEY") {
		t.Error("the log has a second set-up link, or a secret")
	}
}

type browser struct {
	t   *testing.T
	tab context.Context
}

// openBrowser starts a Chromium that can reach nothing but loopback.
func openBrowser(t *testing.T) browser {
	path := testenv.Need(t, "chromium")
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path),
		chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
	)...)
	t.Cleanup(cancel)
	tab, cancel := chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	return browser{t, tab}
}

func click(selector string) chromedp.Action[chromedp.Void] {
	return chromedp.Click(chromedp.CSS(selector))
}

func typeInto(selector, text string) chromedp.Action[chromedp.Void] {
	return chromedp.SendKeys(chromedp.CSS(selector), text)
}

func (b browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.tab, steps...); err != nil {
		b.t.Fatal(err)
	}
}

// load takes a step that leads to a page, which must show these texts.
func (b browser) load(step chromedp.Action[chromedp.Void], status int64, texts ...string) {
	b.t.Helper()
	response, err := chromedp.RunResponse(b.tab, step)
	if err != nil {
		b.t.Fatal(err)
	}
	shown, err := chromedp.Run(b.tab, chromedp.Text(chromedp.CSS("body")))
	if err != nil || response.Status != status {
		b.t.Fatalf("%s has status %d, want %d: %v\n%s", response.URL, response.Status, status, err, shown)
	}
	contains(b.t, shown, texts...)
}
