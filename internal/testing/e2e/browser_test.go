package e2e

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"tfsteady/internal/testing/testenv"
)

var screenshots = flag.String("screenshots", "", "a folder for a picture of each page that the browser loads, at both widths")

// The browser's window is narrow, where a message is most easily out of sight.
const narrow, wide, height = 360, 1280, 640

type browser struct {
	t   *testing.T
	tab context.Context
}

// openBrowser starts a Chromium that can reach nothing but loopback.
func openBrowser(t *testing.T) browser {
	path := testenv.Need(t, "chromium")
	ctx, cancel := context.WithTimeout(context.Background(), 4*patience)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path),
		chromedp.StartTimeout(patience),
		chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
	)...)
	t.Cleanup(cancel)
	tab, cancel := chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	b := browser{t, tab}
	b.do(chromedp.EmulateViewport(narrow, height))
	return b
}

func click(selector string) chromedp.Action[chromedp.Void] {
	return chromedp.Click(chromedp.CSS(selector))
}

func evaluate(script string) chromedp.Action[chromedp.Void] {
	return chromedp.Evaluate[chromedp.Void](script)
}

// fill takes pairs of a field and its text.
func (b browser) fill(pairs ...string) {
	b.t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		b.do(evaluate(fmt.Sprintf("document.querySelector(%q).value = ''", pairs[i])), chromedp.SendKeys(chromedp.CSS(pairs[i]), pairs[i+1]))
	}
}

func (b browser) text(script string) string {
	b.t.Helper()
	text, err := chromedp.Run(b.tab, chromedp.Evaluate[string](script))
	if err != nil {
		b.t.Fatal(err)
	}
	return text
}

func (b browser) value(selector string) string {
	return b.text(fmt.Sprintf("document.querySelector(%q).value", selector))
}

// inView waits until an element is wholly in the window, with no scrolling, and returns its text.
func (b browser) inView(selector string) string {
	return b.await(fmt.Sprintf(`(e => (r => r.top >= 0 && r.bottom <= innerHeight ? e.innerText : "")(e.getBoundingClientRect()))(document.querySelector(%q))`, selector), "")
}

// back presses the browser's Back, which may bring a page from memory with no response to wait for.
func (b browser) back(heading string) {
	b.t.Helper()
	b.do(evaluate("setTimeout(() => history.back())"))
	b.await(`document.querySelector("h1")?.innerText ?? ""`, heading)
}

func (b browser) await(script, prefix string) string {
	b.t.Helper()
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if text, _ := chromedp.Run(b.tab, chromedp.Evaluate[string](script)); text != "" && strings.HasPrefix(text, prefix) {
			return text
		}
	}
	b.t.Fatalf("gave up waiting for %q from %s", prefix, script)
	return ""
}

func (b browser) photograph() {
	name := strings.ReplaceAll(b.text(`(document.querySelector("h1")?.innerText ?? "") + " " + document.body.innerText.length`), " ", "-")
	for _, width := range []int64{wide, narrow} {
		b.do(chromedp.EmulateViewport(width, height))
		picture, err := chromedp.Run(b.tab, chromedp.FullScreenshot(100))
		if err == nil {
			err = os.WriteFile(filepath.Join(*screenshots, fmt.Sprintf("%d-%s.png", width, name)), picture, 0o600)
		}
		if err != nil {
			b.t.Fatal(err)
		}
	}
	b.do(evaluate(`document.activeElement.scrollIntoView({block: "center"})`)) // resizing loses the place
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
	if b.text(`document.title == "" || document.documentElement.scrollWidth <= innerWidth ? "fits" : "overflows"`) != "fits" {
		b.t.Errorf("%s is wider than the window", response.URL)
	}
	if *screenshots != "" {
		b.photograph()
	}
}
