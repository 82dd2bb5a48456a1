package setup

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	probeHeader  = "X-Tfsteady-Probe"
	probeTimeout = 5 * time.Second
)

var privateSuffixes = []string{".localhost", ".local", ".internal"}

// parseAddress reads a web address as people type it. Its errors complete a
// sentence that begins with "This".
func parseAddress(typed string) (*url.URL, error) {
	if typed == "" {
		return nil, errors.New("address is needed")
	}
	if !strings.Contains(typed, "://") {
		typed = "https://" + typed
	}
	u, err := url.Parse(typed)
	switch {
	case err != nil || u.Hostname() == "":
		return nil, errors.New("is not a web address")
	case u.Scheme != "https" && u.Scheme != "http", u.Hostname() == "https", u.Hostname() == "http", strings.HasPrefix(u.Path, "//") && len(strings.Trim(u.Path, "/")) > 0:
		return nil, errors.New("address must begin with https:// or http://, with the colon and both slashes")
	case u.User != nil || u.RawQuery != "" || u.Fragment != "":
		return nil, errors.New("address must have no user name, query or fragment")
	}
	return &url.URL{Scheme: u.Scheme, Host: strings.ToLower(u.Host), Path: strings.TrimRight(u.Path, "/")}, nil
}

// isPrivate tells whether a host name or IP address plainly cannot be reached
// from the internet. It looks nothing up.
func isPrivate(name string) bool {
	if ip, err := netip.ParseAddr(name); err == nil {
		return !ip.IsGlobalUnicast() || ip.IsPrivate()
	}
	return !strings.Contains(name, ".") ||
		slices.ContainsFunc(privateSuffixes, func(suffix string) bool { return strings.HasSuffix(name, suffix) })
}

// probes finds out whether an address leads back to this process.
type probes struct {
	underway sync.Map // of nonces
}

// send posts to the webhook address as GitHub would, following no redirect,
// and says why the request did not arrive here.
func (p *probes) send(ctx context.Context, webhookURL *url.URL) error {
	nonce := rand.Text()
	p.underway.Store(nonce, nil)
	defer p.underway.Delete(nonce)

	req, err := http.NewRequestWithContext(ctx, http.MethodPost, webhookURL.String(), nil)
	if err != nil {
		return err
	}
	req.Header.Set(probeHeader, nonce)
	client := http.Client{
		Timeout:       probeTimeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	resp, err := client.Do(req)
	if err != nil {
		return err
	}
	resp.Body.Close()
	if _, lost := p.underway.Load(nonce); lost {
		return during(fmt.Sprintf("Something else answered, with status %d.", resp.StatusCode), nil)
	}
	return nil
}

func (p *probes) notice(r *http.Request) {
	p.underway.Delete(r.Header.Get(probeHeader))
}
