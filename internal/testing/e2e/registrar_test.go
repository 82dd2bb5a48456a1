package e2e

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"

	"tfsteady/internal/testing/fakegithub"
)

// registrar is a GitHub with the pages of the manifest flow.
type registrar struct {
	*fakegithub.Server

	mu       sync.Mutex
	manifest appManifest
	code     string // works once
	redirect string
}

type appManifest struct {
	Name        string
	URL         string
	Hook        struct{ URL string } `json:"hook_attributes"`
	RedirectURL string               `json:"redirect_url"`
	Permissions map[string]string    `json:"default_permissions"`
}

func newRegistrar(t *testing.T) *registrar {
	g := &registrar{Server: fakegithub.New(t)}
	for pattern, handle := range map[string]http.HandlerFunc{
		"POST /organizations/{org}/settings/apps/new": g.ask,
		"POST /settings/apps/confirm":                 g.confirm,
		"POST /settings/apps/new":                     g.ask,
		"POST /app-manifests/{code}/conversions":      g.convert,
		"GET /organizations/{org}/settings/apps":      g.list,
		"GET /apps/{slug}/installations/new":          g.offerInstallation,
	} {
		g.Handle(pattern, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if strings.Contains(r.Referer(), "token") {
				t.Errorf("the browser told GitHub the link: %s", r.Referer())
			}
			g.mu.Lock()
			defer g.mu.Unlock()
			handle(w, r)
		}))
	}
	return g
}

func (g *registrar) received() appManifest {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.manifest
}

func (g *registrar) ask(w http.ResponseWriter, r *http.Request) {
	err := json.Unmarshal([]byte(r.PostFormValue("manifest")), &g.manifest)
	if err != nil || g.manifest.URL == "" || g.manifest.Hook.URL == "" {
		http.Error(w, "Invalid GitHub App configuration", http.StatusUnprocessableEntity)
		return
	}
	fmt.Fprintf(w, `<html><form method="post" action="/settings/apps/confirm?state=%s"><button id="confirm">Create GitHub App for %s</button></form>`,
		url.QueryEscape(r.FormValue("state")), r.PathValue("org"))
}

func (g *registrar) confirm(w http.ResponseWriter, r *http.Request) {
	g.code = rand.Text()
	query := url.Values{"code": {g.code}, "state": {r.FormValue("state")}}
	g.redirect = g.manifest.RedirectURL + "?" + query.Encode()
	g.DeliverTo(g.manifest.Hook.URL, ping)
	http.Redirect(w, r, g.redirect, http.StatusFound)
}

var ping = fakegithub.Event{Name: "ping", Body: []byte(`{"zen": "Keep it logically awesome."}`)}

func (g *registrar) lastRedirect() string {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.redirect
}

func (g *registrar) list(w http.ResponseWriter, r *http.Request) {
	fmt.Fprint(w, "GitHub Apps of ", r.PathValue("org"))
}

func (g *registrar) convert(w http.ResponseWriter, r *http.Request) {
	if r.PathValue("code") != g.code {
		http.NotFound(w, r)
		return
	}
	g.code = ""
	w.WriteHeader(http.StatusCreated)
	_ = json.NewEncoder(w).Encode(map[string]any{
		"id": fakegithub.AppID, "name": g.manifest.Name, "html_url": g.URL + "/apps/" + g.manifest.Name,
		"pem": g.Key, "webhook_secret": g.Secret,
	})
}

func (g *registrar) offerInstallation(w http.ResponseWriter, r *http.Request) {
	fmt.Fprint(w, "Install ", r.PathValue("slug"))
}
