package setup

import (
	"fmt"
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

// newAppURL is where the browser posts the manifest. Without an organisation,
// the App belongs to whoever is signed in.
func (h host) newAppURL(organisation, state string) string {
	owner := h.web
	if organisation != "" {
		owner = owner.JoinPath("organizations", organisation)
	}
	return owner.JoinPath("settings/apps/new").String() + "?state=" + state
}
