package setup

import (
	"encoding/json"
	"html"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
)

// site is a Handler and the Enterprise Server that it registers with, both on
// loopback.
type site struct {
	t       *testing.T
	handler *Handler
	url     string
	github  string
	dataDir string

	mu         sync.Mutex
	app        map[string]any // the answer to a conversion
	codeUsed   bool
	hookSecret string
	started    []Credentials
	startError error
	running    *App
}

func newSite(t *testing.T) *site {
	t.Helper()
	s := &site{t: t, dataDir: filepath.Join(t.TempDir(), "data")}
	api := http.NewServeMux()
	api.HandleFunc("POST /api/v3/app-manifests/good/conversions", s.convert)
	api.HandleFunc("PATCH /api/v3/app/hook/config", s.configureHook)
	s.github = serve(t, api)
	s.app = map[string]any{
		"id": 7, "name": "tfsteady-acme", "pem": "the key", "webhook_secret": "the secret",
		"html_url": s.github + "/github-apps/tfsteady-acme",
	}
	var err error
	s.handler, err = New(Options{DataDir: s.dataDir, APIURL: s.github + "/api/v3/", Start: s.start})
	if err != nil {
		t.Fatal(err)
	}
	routes := http.NewServeMux()
	routes.Handle("/", s.handler)
	routes.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		ShowStatus(w, Status{Registered: s.running != nil, App: s.running})
	})
	s.url = serve(t, routes)
	return s
}

func serve(t *testing.T, h http.Handler) string {
	server := httptest.NewServer(h)
	t.Cleanup(server.Close)
	return server.URL
}

func (s *site) convert(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.codeUsed {
		http.NotFound(w, r)
		return
	}
	s.codeUsed = true
	w.WriteHeader(http.StatusCreated)
	_ = json.NewEncoder(w).Encode(s.app)
}

func (s *site) configureHook(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var config struct{ Secret string }
	if !strings.HasPrefix(r.Header.Get("Authorization"), "Bearer ") || json.NewDecoder(r.Body).Decode(&config) != nil {
		w.WriteHeader(http.StatusUnauthorized)
		return
	}
	s.hookSecret = config.Secret
}

func (s *site) start(c Credentials, app App) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.startError == nil {
		s.started, s.running = append(s.started, c), &app
	}
	return s.startError
}

// answers is a valid form, with the given pairs of name and value on top.
func (s *site) answers(pairs ...string) url.Values {
	values := url.Values{
		"token": {s.handler.token}, "github": {s.github},
		"owner": {organisation}, "organisation": {"acme"}, "address": {s.url},
	}
	for i := 0; i < len(pairs); i += 2 {
		values.Set(pairs[i], pairs[i+1])
	}
	return values
}

type page struct {
	t      *testing.T
	status int
	header http.Header
	body   string
}

func (s *site) get(target string) page {
	return s.do(http.MethodGet, target, nil, "")
}

func (s *site) post(values url.Values) page {
	return s.do(http.MethodPost, setupPath, values, "")
}

func (s *site) do(method, target string, values url.Values, origin string) page {
	s.t.Helper()
	req, err := http.NewRequest(method, s.url+target, strings.NewReader(values.Encode()))
	if err != nil {
		s.t.Fatal(err)
	}
	req.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	req.Header.Set("Origin", origin)
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		s.t.Fatal(err)
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	if err != nil {
		s.t.Fatal(err)
	}
	return page{s.t, resp.StatusCode, resp.Header, string(body)}
}

func (p page) want(status int, texts ...string) page {
	p.t.Helper()
	_, main, _ := strings.Cut(p.body, "<main>")
	if p.status != status {
		p.t.Fatalf("status %d, want %d:\n%s", p.status, status, main)
	}
	for _, text := range texts {
		if !strings.Contains(p.body, text) {
			p.t.Fatalf("the page lacks %q:\n%s", text, main)
		}
	}
	return p
}

func (p page) find(pattern string) string {
	p.t.Helper()
	match := regexp.MustCompile(pattern).FindStringSubmatch(p.body)
	if match == nil {
		p.t.Fatalf("the page has no match for %s:\n%s", pattern, p.body)
	}
	return html.UnescapeString(match[1])
}

func (p page) manifestJSON() string {
	return p.find(`name="manifest" value="([^"]*)"`)
}

func (p page) manifest() (m manifest) {
	if err := json.Unmarshal([]byte(p.manifestJSON()), &m); err != nil {
		p.t.Fatal(err)
	}
	return m
}

// callback is where GitHub sends the browser after this review page.
func (p page) callback(code string) string {
	return setupPath + "?code=" + code + "&state=" + p.find(`apps/new\?state=([\w-]+)`)
}
