package setup

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"crypto/x509"
	"encoding/hex"
	"encoding/pem"
	"errors"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestRegistrationStoresCredentialsStartsAndCloses(t *testing.T) {
	s := newSite(t)
	link := strings.TrimPrefix(s.handler.Link(strings.TrimPrefix(s.url, "http://")), s.url)
	s.get(link).want(200, `value="`+s.github+`"`)
	review := s.post(s.answers()).want(200, "The address works", s.github+"/organizations/acme/settings/apps/new?state=")
	done := s.get(review.callback("good")).want(200, s.github+"/github-apps/tfsteady-acme/installations/new")

	want := Credentials{AppID: 7, PrivateKey: "the key", WebhookSecret: "the secret", APIURL: s.github + "/api/v3/"}
	if got, err := Load(s.dataDir); err != nil || got != want {
		t.Errorf("Load = %+v, %v; want %+v", got, err, want)
	}
	if strings.Contains(done.body, want.PrivateKey) || strings.Contains(done.body, want.WebhookSecret) {
		t.Error("the page shows a secret")
	}
	for _, again := range []page{s.get(link), s.post(s.answers()), s.get(review.callback("good"))} {
		if again.want(200).body != done.body || strings.Contains(again.body, s.handler.token) {
			t.Errorf("set-up does not end at the status page:\n%s", again.body)
		}
	}
	if !slices.Equal(s.started, []Credentials{want}) {
		t.Errorf("started with %+v", s.started)
	}
}

func TestPublishedManifestIsWhatThePageSends(t *testing.T) {
	s := newSite(t)
	sent := strings.ReplaceAll(s.post(s.answers()).manifestJSON(), s.url, "https://tfsteady.example.com")
	published, err := os.ReadFile("../../../deploy/app-manifest.json")
	if err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(strings.Fields(string(published)), strings.Fields(sent)) {
		t.Errorf("deploy/app-manifest.json should be:\n%s", sent)
	}
}

func TestCommitFixesRaisesOnlyContents(t *testing.T) {
	s := newSite(t)
	least := s.post(s.answers()).manifestJSON()
	got := s.post(s.answers("commit_fixes", "on")).manifestJSON()
	if want := strings.Replace(least, `"contents": "read"`, `"contents": "write"`, 1); got != want || got == least {
		t.Errorf("manifest:\n%s", got)
	}
}

func TestPersonalAccountIgnoresTheOrganisation(t *testing.T) {
	s := newSite(t)
	name := func() string {
		return s.post(s.answers("owner", user)).want(200, s.github+"/settings/apps/new?state=").manifest().Name
	}
	if first := name(); !strings.HasPrefix(first, "tfsteady-") || first == name() {
		t.Errorf("two accounts are offered the name %q", first)
	}
}

func TestGitHubChosenOnThePageIsStored(t *testing.T) {
	s, other := newSite(t), newSite(t)
	s.get(s.post(s.answers("github", other.github)).callback("good")).want(200)
	if got, _ := Load(s.dataDir); got.APIURL != other.github+"/api/v3/" || s.codeUsed {
		t.Errorf("stored %q; the configured GitHub was asked: %v", got.APIURL, s.codeUsed)
	}
}

func TestGitHubRedirectsToWhereTheBrowserIs(t *testing.T) {
	s := newSite(t)
	for origin, want := range map[string]string{"https://localhost:9443": "https://localhost:9443", "null": s.url, "": s.url} {
		if got := s.do("POST", setupPath, s.answers(), origin).manifest().RedirectURL; got != want+setupPath {
			t.Errorf("origin %q: redirect to %s", origin, got)
		}
	}
}

func TestNothingAnswersWithoutTheToken(t *testing.T) {
	s := newSite(t)
	s.post(s.answers()).want(200)
	for _, p := range []page{
		s.get("/setup"),
		s.get("/setup?token="),
		s.get("/setup?token=" + newSite(t).handler.token),
		s.get("/setup?code=good"),
		s.get("/setup?code=good&state=" + s.handler.token),
		s.post(s.answers("token", "")),
		s.post(s.answers("name", strings.Repeat("x", maxBodyBytes))),
	} {
		if strings.Contains(p.want(403).body, s.handler.token) {
			t.Error("a refusal shows the token")
		}
	}
	if _, err := Load(s.dataDir); !errors.Is(err, fs.ErrNotExist) || s.codeUsed {
		t.Errorf("Load: %v; GitHub was asked: %v", err, s.codeUsed)
	}
}

func TestTokenStaysOutOfCachesAndReferrers(t *testing.T) {
	s := newSite(t)
	review := s.post(s.answers())
	if review.header.Get("Cache-Control") != "no-store" || review.header.Get("Referrer-Policy") != "strict-origin-when-cross-origin" {
		t.Errorf("headers: %v", review.header)
	}
	if strings.Contains(review.callback("x")+review.manifestJSON(), s.handler.token) {
		t.Error("GitHub is sent the token")
	}
}

func TestDeliveriesAreRefusedUntilRegistered(t *testing.T) {
	newSite(t).do("POST", webhookPath, nil, "").want(503)
}

func TestAddressThatLeadsElsewhereIsAWarning(t *testing.T) {
	s := newSite(t)
	for status, address := range map[string]string{
		"status 404": serve(t, http.NotFoundHandler()),
		"status 503": newSite(t).url,
		"status 308": serve(t, http.RedirectHandler(s.url+webhookPath, http.StatusPermanentRedirect)), // GitHub follows none
	} {
		s.post(s.answers("address", address)).want(200, "did not arrive here", status, `id="register"`)
	}
}

func TestFormKeepsAnswersAsText(t *testing.T) {
	s := newSite(t)
	s.post(s.answers("organisation", `"><b>`, "commit_fixes", "on")).
		want(422, `value="&#34;&gt;&lt;b&gt;"`, "letters, digits and hyphens", `id="commit_fixes" checked`)
	s.post(s.answers("name", "Prüfer"))
	s.get("/"+s.handler.formLink()).want(200, `value="Prüfer"`, `id="continue"`)
	const name = `a"<b>&\`
	if review := s.post(s.answers("name", name)); review.manifest().Name != name || strings.Contains(review.body, "<b>") {
		t.Errorf("the name was not kept as text:\n%s", review.body)
	}
}

func TestExpiredCodeLeavesSetUpOpen(t *testing.T) {
	s := newSite(t)
	s.get(s.post(s.answers()).callback("expired")).want(502, "its key is lost", s.github+"/organizations/acme/settings/apps", "Start over")
	s.get(s.post(s.answers()).callback("good")).want(200)
}

func TestAnswerWithoutAKeyIsNotStored(t *testing.T) {
	s := newSite(t)
	delete(s.app, "pem")
	s.get(s.post(s.answers()).callback("good")).want(502, "without an App id and key")
	if _, err := Load(s.dataDir); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("Load: %v", err)
	}
}

func TestKeySurvivesAFailedWriteAndAFailedStart(t *testing.T) {
	s := newSite(t)
	callback := s.post(s.answers()).callback("good")

	if err := os.Remove(s.dataDir); err != nil {
		t.Fatal(err)
	}
	s.get(callback).want(502, "could not be stored", "holds its key")
	if err := os.Mkdir(s.dataDir, 0o700); err != nil {
		t.Fatal(err)
	}
	s.startError = errors.New("the database is down")
	s.get(callback).want(502, "the database is down")
	s.startError = nil
	s.get(callback).want(200)

	if len(s.started) != 1 || s.started[0].PrivateKey != "the key" {
		t.Errorf("started with %+v", s.started)
	}
}

func TestMissingWebhookSecretIsSetOnGitHub(t *testing.T) {
	key, err := rsa.GenerateKey(rand.Reader, 1024)
	if err != nil {
		t.Fatal(err)
	}
	s := newSite(t)
	s.app["pem"] = string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)}))
	s.app["webhook_secret"] = nil
	s.get(s.post(s.answers()).callback("good")).want(200)
	if got, err := Load(s.dataDir); err != nil || got.WebhookSecret != s.hookSecret || len(s.hookSecret) < 20 {
		t.Errorf("stored %q, GitHub has %q: %v", got.WebhookSecret, s.hookSecret, err)
	}
}

func TestUnusableDataFolderIsRefusedAtOnce(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := New(Options{DataDir: file, APIURL: "http://127.0.0.1/"}); err == nil || !strings.Contains(err.Error(), file) {
		t.Errorf("New: %v", err)
	}
}

func TestLinkNamesAHostThatABrowserCanOpen(t *testing.T) {
	h := &Handler{token: "T"}
	for addr, want := range map[string]string{
		":8080": "localhost:8080", "[::]:8080": "localhost:8080", "0.0.0.0:80": "localhost:80",
		"127.0.0.1:9": "127.0.0.1:9", "[::1]:9": "[::1]:9",
	} {
		if got := h.Link(addr); got != "http://"+want+"/setup?token=T" {
			t.Errorf("Link(%q) = %s", addr, got)
		}
	}
}

func TestGitHubThatCannotBeUsedIsAProblemAtItsField(t *testing.T) {
	s := newSite(t)
	closed := httptest.NewServer(nil)
	closed.Close()
	for want, github := range map[string]string{
		"Nothing listens":     closed.URL,
		"not to https://":     strings.Replace(s.github, "http:", "https:", 1),
		"A web page answers ": serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("<html>Sign in")) })),
	} {
		s.post(s.answers("github", github)).want(422, want)
	}
}

func TestOnlyAPingWithTheSecretCounts(t *testing.T) {
	s := newSite(t)
	mac := hmac.New(sha256.New, []byte("the secret"))
	mac.Write([]byte("{}"))
	req := httptest.NewRequest("POST", webhookPath, strings.NewReader("{}"))
	req.Header.Set("X-GitHub-Event", "ping")
	req.Header.Set("X-Hub-Signature-256", "sha256="+hex.EncodeToString(mac.Sum(nil)))
	s.handler.ServeHTTP(httptest.NewRecorder(), req)
	if !s.handler.PingArrived("the secret") || s.handler.PingArrived("another") {
		t.Error("the ping was not told by its signature")
	}
}
