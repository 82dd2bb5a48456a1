package e2e

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	// The binary's code, so that go test's cache notices a change to it.
	_ "tfsteady/internal/service"

	"tfsteady/internal/testing/fakegithub"
)

// patience only ends a test that has failed.
const patience = 2 * time.Minute

var binary string

// atOnce replaces the default of -parallel, the number of cores: these tests
// mostly wait for a service's timers.
const atOnce = "12"

func TestMain(m *testing.M) {
	if err := flag.Set("test.parallel", atOnce); err != nil { // before m.Run parses the command line
		panic(err)
	}
	dir, err := os.MkdirTemp("", "tfsteady-e2e")
	if err != nil {
		panic(err)
	}
	binary = filepath.Join(dir, "tfsteady.exe")
	status := 1
	if output, err := exec.Command("go", "build", "-o", binary, "tfsteady/cmd/tfsteady").CombinedOutput(); err != nil {
		fmt.Printf("building tfsteady: %v\n%s", err, output)
	} else {
		status = m.Run()
	}
	os.RemoveAll(dir)
	os.Exit(status)
}

// app is one `tfsteady serve` with its GitHub.
type app struct {
	*fakegithub.Server
	t   *testing.T
	env []string

	url     string
	starts  int
	process *exec.Cmd
	ended   chan struct{}
	log     *logBuffer
}

// startApp runs the test in parallel, with a GitHub and a service of its own.
// env has more variables, as NAME=VALUE.
func startApp(t *testing.T, env ...string) *app {
	t.Parallel()
	a := newApp(t, fakegithub.New(t), env...)
	a.start()
	return a
}

func newApp(t *testing.T, github *fakegithub.Server, env ...string) *app {
	a := &app{Server: github, t: t, log: &logBuffer{}, env: append([]string{
		"TFSTEADY_ADDR=127.0.0.1:0",
		"TFSTEADY_APP_ID=" + strconv.Itoa(fakegithub.AppID),
		"TFSTEADY_PRIVATE_KEY=" + github.Key,
		"TFSTEADY_WEBHOOK_SECRET=" + github.Secret,
		"TFSTEADY_GITHUB_API_URL=" + github.URL,
		"TFSTEADY_DATA_DIR=" + t.TempDir(),
		"TFSTEADY_REGISTRIES=none",
	}, env...)}
	t.Cleanup(func() {
		a.kill()
		if t.Failed() {
			t.Logf("the service's log:\n%s", a.log)
		}
	})
	return a
}

var listening = regexp.MustCompile(`"msg":"listening","addr":"([^"]+)"`)

// start listens on the address of the first start, where GitHub delivers.
func (a *app) start() {
	a.t.Helper()
	a.launch()
	a.awaitListening()
}

func (a *app) launch() {
	a.t.Helper()
	a.starts++
	a.process, a.ended = exec.Command(binary, "serve"), make(chan struct{})
	a.process.Env, a.process.Stdout, a.process.Stderr = a.env, a.log, a.log
	if err := a.process.Start(); err != nil {
		a.t.Fatal(err)
	}
	go func(process *exec.Cmd, ended chan struct{}) {
		_ = process.Wait()
		close(ended)
	}(a.process, a.ended)
}

func (a *app) awaitListening() {
	a.t.Helper()
	a.await("the service to listen", func() bool { return len(listening.FindAllString(a.log.String(), -1)) == a.starts })
	if a.url == "" {
		addr := listening.FindStringSubmatch(a.log.String())[1]
		a.url, a.env = "http://"+addr, append(a.env, "TFSTEADY_ADDR="+addr)
		a.WebhookURL = a.url + "/webhook"
	}
}

func (a *app) kill() {
	if a.process != nil {
		_ = a.process.Process.Kill()
		<-a.ended
	}
}

func (a *app) await(what string, holds func() bool) {
	a.t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			a.t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func (a *app) awaitClosed(what string, signal <-chan struct{}) {
	a.t.Helper()
	select {
	case <-signal:
	case <-time.After(patience):
		a.t.Fatalf("gave up waiting for %s", what)
	}
}

// post delivers an event that must be acknowledged.
func (a *app) post(event fakegithub.Event) {
	a.t.Helper()
	if status := a.DeliverTo(a.url+"/webhook", event); status/100 != 2 {
		a.t.Fatalf("%s.%s got status %d", event.Name, event.Action, status)
	}
}

// send delivers events, and waits until all their work is done.
func (a *app) send(events ...fakegithub.Event) {
	a.t.Helper()
	for _, event := range events {
		a.post(event)
	}
	a.settle()
}

func (a *app) settle() {
	a.t.Helper()
	a.await("the queue to empty", func() bool { return a.metric("tfsteady_queue_depth") == "0" })
}

// open opens a pull request in a new repository, and waits for its check.
func (a *app) open(base, head fakegithub.Files) (*fakegithub.Repo, *fakegithub.Pull) {
	a.t.Helper()
	repo := a.Repo("acme/infra", base)
	pull := repo.Pull(head)
	a.send(pull.Event("opened"))
	return repo, pull
}

// checked returns the newest of exactly so many runs on the pull request's head.
func (a *app) checked(pull *fakegithub.Pull, runs int, conclusion string) fakegithub.Run {
	a.t.Helper()
	all := pull.Runs()
	if len(all) != runs || all[runs-1].Conclusion != conclusion {
		a.t.Fatalf("want %d runs, the last with %s; got %+v", runs, conclusion, all)
	}
	return all[runs-1]
}

// commented returns the comments of a pull request that has exactly so many.
func (a *app) commented(pull *fakegithub.Pull, comments int) []fakegithub.Comment {
	a.t.Helper()
	all := pull.Comments()
	if len(all) != comments {
		a.t.Fatalf("want %d comments, got %+v", comments, all)
	}
	return all
}

func (a *app) get(path string) (status int, body string) {
	response, err := http.Get(a.url + path)
	if err != nil {
		return 0, err.Error()
	}
	defer response.Body.Close()
	content, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(content)
}

// metric returns the value of a series, or "".
func (a *app) metric(series string) string {
	_, body := a.get("/metrics")
	_, rest, _ := strings.Cut(body, "\n"+series+" ")
	value, _, _ := strings.Cut(rest, "\n")
	return value
}

// hold stops the first call whose "METHOD /path" matches, before it takes effect
// or after. It is let go, with no answer if it was after, at release or the test's end.
func (a *app) hold(pattern string, after bool) (await, release func()) {
	arrived, released := make(chan struct{}), make(chan struct{})
	first := make(chan struct{}, 1)
	first <- struct{}{}
	matcher := regexp.MustCompile(pattern)
	a.Intercept(func(w http.ResponseWriter, r *http.Request, serve http.Handler) {
		if matcher.MatchString(r.Method + " " + r.URL.Path) {
			select {
			case <-first:
				if after {
					serve.ServeHTTP(discard{}, r)
					defer panic(http.ErrAbortHandler)
				}
				close(arrived)
				if <-released; after {
					return
				}
			default:
			}
		}
		serve.ServeHTTP(w, r)
	})
	release = sync.OnceFunc(func() { close(released) })
	a.t.Cleanup(release)
	return func() { a.awaitClosed(pattern, arrived) }, release
}

type discard struct{}

func (discard) Header() http.Header         { return http.Header{} }
func (discard) Write(p []byte) (int, error) { return len(p), nil }
func (discard) WriteHeader(int)             {}

type logBuffer struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (b *logBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

func (b *logBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}

// entries fails the test on a line that is not JSON.
func (b *logBuffer) entries(t *testing.T) (entries []map[string]any) {
	for line := range strings.Lines(b.String()) {
		var entry map[string]any
		if err := json.Unmarshal([]byte(line), &entry); err != nil {
			t.Fatalf("the log has a line that is not JSON: %s", line)
		}
		entries = append(entries, entry)
	}
	return entries
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}
