// Package setup registers the GitHub App on first run, through GitHub's
// manifest flow, and stores the credentials that come back.
//
// The flow has three pages, all at /setup: the form, a review that posts the
// manifest to GitHub, and the page that GitHub redirects to with a code.
package setup

import (
	"crypto/rand"
	"crypto/subtle"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"sync"
	"sync/atomic"
)

const (
	setupPath   = "/setup"
	webhookPath = "/webhook"

	maxFormBytes = 16 << 10
)

// Options configure a Handler.
type Options struct {
	// DataDir is where the credentials are stored. It is created if need be.
	DataDir string
	// APIURL is the REST root of the GitHub that the form proposes.
	APIURL string
	// Start begins serving with the credentials, which are already stored. It
	// is not called again once it has succeeded. Its error is shown on the
	// page, and reloading the page calls it again.
	Start func(Credentials) error
}

// Handler serves /setup, for GET and POST, until the App is registered, and
// answers 404 from then on. Route /webhook to it too while there are no
// credentials: it refuses deliveries with 503, and sees there whether the
// public address leads to this process.
type Handler struct {
	options Options
	github  host
	token   string
	probes  probes
	done    atomic.Bool

	mu      sync.Mutex
	pending map[string]*registration // by the state that GitHub hands back
}

// New returns a Handler with a fresh token.
func New(options Options) (*Handler, error) {
	github, err := hostOfAPI(options.APIURL)
	if err != nil {
		return nil, err
	}
	if err := prepareDataDir(options.DataDir); err != nil {
		return nil, fmt.Errorf("the data folder cannot hold the App's credentials: %w", err)
	}
	return &Handler{options: options, github: github, token: rand.Text(), pending: map[string]*registration{}}, nil
}

// Link returns the one-time link for a service that listens on addr.
func (h *Handler) Link(addr string) string {
	if name, port, err := net.SplitHostPort(addr); err == nil && (name == "" || net.ParseIP(name).IsUnspecified()) {
		addr = net.JoinHostPort("localhost", port)
	}
	link := url.URL{Scheme: "http", Host: addr, Path: setupPath, RawQuery: "token=" + h.token}
	return link.String()
}

func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	r.Body = http.MaxBytesReader(w, r.Body, maxFormBytes)
	switch {
	case r.URL.Path == webhookPath:
		h.probes.notice(r)
		http.Error(w, "tfsteady is not set up yet", http.StatusServiceUnavailable)
	case r.URL.Path != setupPath || h.done.Load():
		http.NotFound(w, r)
	case r.Method == http.MethodGet && r.URL.Query().Has("code"):
		h.finish(w, r)
	case subtle.ConstantTimeCompare([]byte(r.FormValue("token")), []byte(h.token)) != 1:
		refuse(w)
	case r.Method == http.MethodPost:
		h.submit(w, r)
	default:
		h.showForm(w, http.StatusOK, h.proposal(r))
	}
}

// proposal is the form as it is first shown.
func (h *Handler) proposal(r *http.Request) form {
	f := form{GitHub: h.github.web.String(), OwnerKind: organisation}
	if page := (url.URL{Scheme: "https", Host: r.Host}); !isPrivate(page.Hostname()) {
		f.Address = page.String()
	}
	return f
}

func (h *Handler) showForm(w http.ResponseWriter, status int, f form) {
	render(w, status, "form", formPage{Token: h.token, Form: f})
}

// submit checks the form and shows what is about to be sent to GitHub.
func (h *Handler) submit(w http.ResponseWriter, r *http.Request) {
	f := readForm(r)
	if r.PostFormValue("back") != "" {
		h.showForm(w, http.StatusOK, f)
		return
	}
	c, ok := f.check(h.github)
	if !ok {
		h.showForm(w, http.StatusUnprocessableEntity, f)
		return
	}
	state := rand.Text()
	h.mu.Lock()
	h.pending[state] = &registration{github: c.github}
	h.mu.Unlock()
	render(w, http.StatusOK, "review", reviewPage{
		Token:       h.token,
		Form:        f,
		Action:      c.github.newAppURL(c.organisation, state),
		GitHub:      c.github.web.Host,
		Manifest:    newManifest(c, browserOrigin(r)+setupPath),
		Permissions: permissions(c.commitFixes),
		Unreachable: h.probes.send(r.Context(), c.webhookURL),
		Unencrypted: c.webhookURL.Scheme == "http",
	})
}

// browserOrigin is the service as the administrator's browser reaches it,
// which may be through a tunnel or a proxy that rewrites Host.
func browserOrigin(r *http.Request) string {
	if origin, err := parseAddress(r.Header.Get("Origin")); err == nil && origin.String() == r.Header.Get("Origin") {
		return origin.String()
	}
	return "http://" + r.Host
}

// finish takes GitHub's redirect. The state stands in for the token there: it
// was given only to a holder of the token.
func (h *Handler) finish(w http.ResponseWriter, r *http.Request) {
	h.mu.Lock()
	defer h.mu.Unlock()
	query := r.URL.Query()
	reg := h.pending[query.Get("state")]
	if reg == nil {
		refuse(w)
		return
	}
	if err := h.complete(r, reg, query.Get("code")); err != nil {
		render(w, http.StatusBadGateway, "failed", failedPage{Token: h.token, Cause: err, HasKey: reg.app != nil})
		return
	}
	h.done.Store(true)
	clear(h.pending)
	render(w, http.StatusOK, "done", donePage{Name: reg.app.GetName(), InstallURL: reg.installURL(), File: credentialsFile})
}

func (h *Handler) complete(r *http.Request, reg *registration, code string) error {
	credentials, err := reg.credentials(r.Context(), code)
	if err != nil {
		return err
	}
	if err := save(h.options.DataDir, credentials); err != nil {
		return fmt.Errorf("storing the credentials: %w", err)
	}
	if err := h.options.Start(credentials); err != nil {
		return fmt.Errorf("the credentials are stored, but the service did not start: %w", err)
	}
	return nil
}
