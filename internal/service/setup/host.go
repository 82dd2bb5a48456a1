package setup

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
)

// host is one GitHub: github.com, a tenant of ghe.com, or an Enterprise Server.
type host struct {
	web *url.URL // scheme and host only
	api *url.URL // ends in a slash
}

func hostOfAPI(apiURL string) (host, error) {
	api, err := url.Parse(strings.TrimSuffix(apiURL, "/") + "/")
	if err != nil || api.Host == "" {
		return host{}, fmt.Errorf("GitHub's API address %q is not a URL", apiURL)
	}
	web := &url.URL{Scheme: api.Scheme, Host: api.Host}
	if api.Path == "/" {
		web.Host = strings.TrimPrefix(web.Host, "api.")
	}
	return host{web, api}, nil
}

// hostOfPage is the GitHub that serves the given page.
func hostOfPage(page *url.URL) host {
	h := host{web: &url.URL{Scheme: page.Scheme, Host: page.Host}}
	if page.Host == "www.github.com" || page.Host == "api.github.com" {
		h.web.Host = "github.com"
	}
	if h.isCloud() {
		h.web.Scheme = "https"
		h.api = &url.URL{Scheme: "https", Host: "api." + h.web.Host, Path: "/"}
	} else {
		h.api = &url.URL{Scheme: page.Scheme, Host: page.Host, Path: "/api/v3/"}
	}
	return h
}

// isCloud tells whether deliveries come over the public internet.
func (h host) isCloud() bool {
	return h.web.Host == "github.com" || strings.HasSuffix(h.web.Host, ".ghe.com")
}

// appsURL lists the Apps of an organisation or, without one, of whoever is signed in.
func (h host) appsURL(organisation string) string {
	owner := h.web
	if organisation != "" {
		owner = owner.JoinPath("organizations", organisation)
	}
	return owner.JoinPath("settings/apps").String()
}

// newAppURL is where the browser posts the manifest.
func (h host) newAppURL(organisation, state string) string {
	return h.appsURL(organisation) + "/new?state=" + state
}

// reach makes sure that the key can be fetched, before there is an App whose key could be lost.
// Any status will do: a server in private mode refuses whoever is not signed in.
func (h host) reach(ctx context.Context) error {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, h.api.JoinPath("meta").String(), nil)
	if err != nil {
		return err
	}
	resp, err := (&http.Client{Timeout: githubTimeout}).Do(req)
	if err != nil {
		return err
	}
	resp.Body.Close()
	if strings.HasPrefix(resp.Header.Get("Content-Type"), "text/html") {
		return during("A web page answers there, not GitHub’s API.", nil)
	}
	return nil
}
