// Package setup registers the GitHub App on first run, through GitHub's manifest
// flow, stores the credentials that come back, and shows the service's state.
//
// At /setup are the form, a review that posts the manifest to GitHub, and the
// address that GitHub redirects to with a code. That ends at the status page.
package setup

import (
	"crypto/rand"
	"crypto/subtle"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
)

const (
	setupPath   = "/setup"
	webhookPath = "/webhook"

	maxBodyBytes = 64 << 10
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
	Start func(Credentials, App) error
}

// Handler serves /setup, for GET and POST, until the App is registered, and
// leads to the status page from then on. Route /webhook to it too while there
// are no credentials: it sees there whether the public address leads to this process.
type Handler struct {
	options Options
	github  host
	token   string
	probes  probes
	pings   earlyPings
	done    atomic.Bool
	// answers are the last that were given, for whoever comes back to the form.
	answers atomic.Pointer[form]
	pending sync.Map // *registration, by the state that GitHub hands back
	// exchanging makes a reload wait for the exchange that the first request began.
	exchanging sync.Mutex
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
	return &Handler{options: options, github: github, token: rand.Text()}, nil
}

// Link returns the one-time link for a service that listens on addr.
func (h *Handler) Link(addr string) string {
	if name, port, err := net.SplitHostPort(addr); err == nil && (name == "" || net.ParseIP(name).IsUnspecified()) {
		addr = net.JoinHostPort("localhost", port)
	}
	return "http://" + addr + "/" + h.formLink()
}

func (h *Handler) formLink() string { return "setup?token=" + h.token }

// PingArrived reports whether GitHub's ping, signed with that secret, came before the credentials did.
func (h *Handler) PingArrived(secret string) bool { return h.pings.anySignedWith(secret) }

func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	r.Body = http.MaxBytesReader(w, r.Body, maxBodyBytes)
	switch query := r.URL.Query(); {
	case r.URL.Path == webhookPath:
		if h.probes.notice(r); !h.pings.keep(r) {
			http.Error(w, "tfsteady is not set up yet", http.StatusServiceUnavailable)
		}
	case h.done.Load():
		ToStatus(w, r)
	case r.Method == http.MethodGet && query.Has("code"):
		h.finish(w, r)
	case subtle.ConstantTimeCompare([]byte(r.FormValue("token")), []byte(h.token)) != 1:
		render(w, http.StatusForbidden, "refused", nil)
	case r.Method == http.MethodPost:
		h.submit(w, r)
	case h.registration(query.Get("review")) != nil:
		render(w, http.StatusOK, "review", h.registration(query.Get("review")).review)
	default:
		h.showForm(w, r)
	}
}

func (h *Handler) registration(state string) *registration {
	found, _ := h.pending.Load(state)
	reg, _ := found.(*registration)
	return reg
}

func (h *Handler) showForm(w http.ResponseWriter, r *http.Request) {
	f, status := h.answers.Load(), http.StatusOK
	if f == nil {
		f = &form{GitHub: h.github.web.String(), OwnerKind: organisation}
		if page := (url.URL{Scheme: "https", Host: r.Host, Path: r.Header.Get("X-Forwarded-Prefix")}); !isPrivate(page.Hostname()) {
			f.Address = page.String()
		}
	}
	if len(f.Problems) > 0 {
		status = http.StatusUnprocessableEntity
	}
	render(w, status, "form", formPage{Token: h.token, Form: *f})
}

// submit checks the form. It ends in a redirect, so that the browser's Back never asks to send it again.
func (h *Handler) submit(w http.ResponseWriter, r *http.Request) {
	f := readForm(r)
	c, ok := f.check(h.github)
	if f.Problems["github"] == "" {
		if err := c.github.reach(r.Context()); err != nil {
			f.Problems["github"], ok = "This service cannot use "+c.github.api.String()+". "+plainly(err), false
		}
	}
	if h.answers.Store(&f); !ok {
		seeOther(w, h.formLink())
		return
	}
	state := h.newState(c)
	review := reviewPage{
		FormLink:     h.formLink(),
		Organisation: c.organisation,
		Action:       c.github.newAppURL(c.organisation, state),
		GitHub:       c.github.web.Host,
		Manifest:     newManifest(c, browserAddress(r)),
		Permissions:  permissions(c.commitFixes),
		Unencrypted:  c.webhookURL.Scheme == "http",
	}
	if err := h.probes.send(r.Context(), c.webhookURL); err != nil {
		review.Unreachable = plainly(err)
	}
	h.pending.Store(state, &registration{github: c.github, review: review})
	seeOther(w, h.formLink()+"&review="+state)
}

// newState ends in the App's owner, so that even a process that has started since can say where the App is.
func (h *Handler) newState(c choices) string {
	if *c.github.web != *h.github.web {
		return rand.Text()
	}
	return rand.Text() + "_" + c.organisation
}

// browserAddress is /setup as the administrator's browser reaches it, which may
// be through a tunnel, or a proxy that rewrites Host and takes off a prefix.
func browserAddress(r *http.Request) string {
	page, _, _ := strings.Cut(r.Referer(), "?")
	for _, address := range []string{page, r.Header.Get("Origin") + setupPath} {
		if u, err := parseAddress(address); err == nil && u.String() == address && strings.HasSuffix(u.Path, setupPath) {
			return address
		}
	}
	return "http://" + r.Host + setupPath
}

// finish takes GitHub's redirect. The state stands in for the token there: it
// was given only to a holder of the token.
func (h *Handler) finish(w http.ResponseWriter, r *http.Request) {
	h.exchanging.Lock()
	defer h.exchanging.Unlock()
	state := r.URL.Query().Get("state")
	switch reg := h.registration(state); {
	case h.done.Load():
		ToStatus(w, r)
	case reg == nil:
		page := strandedPage{}
		if _, owner, named := strings.Cut(state, "_"); named && (owner == "" || loginPattern.MatchString(owner)) {
			page.Apps = h.github.appsURL(owner)
		}
		render(w, http.StatusForbidden, "stranded", page)
	default:
		if err := h.complete(r, reg); err != nil {
			render(w, http.StatusBadGateway, "failed", failedPage{
				FormLink: h.formLink(), Cause: plainly(err), HasKey: reg.app != nil, KeyLost: reg.keyLost,
				Apps: reg.github.appsURL(reg.review.Organisation),
			})
			return
		}
		h.done.Store(true)
		h.pending.Clear()
		ToStatus(w, r)
	}
}

func (h *Handler) complete(r *http.Request, reg *registration) error {
	credentials, err := reg.credentials(r.Context(), r.URL.Query().Get("code"))
	if err != nil {
		return err
	}
	if err := save(h.options.DataDir, credentials); err != nil {
		return during("The key could not be stored in the data folder.", err)
	}
	if err := h.options.Start(credentials, App{Name: reg.app.GetName(), Page: reg.app.GetHTMLURL()}); err != nil {
		return during("The key is stored, but the service did not start.", err)
	}
	return nil
}
