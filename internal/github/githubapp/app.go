// Package githubapp calls GitHub as the App and as its installations: with
// cached tokens, a deadline on each call, and within both kinds of rate limit.
package githubapp

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/bradleyfalzon/ghinstallation/v2"
	"github.com/google/go-github/v60/github"
	lru "github.com/hashicorp/golang-lru/v2"
)

// App is safe for concurrent use.
type App struct {
	ID     int64
	api    *url.URL
	signer *ghinstallation.AppsTransport
	client *github.Client
	// described is GitHub's last answer to Verify.
	described atomic.Pointer[github.App]

	mu            sync.Mutex
	installations map[int64]*Installation
	// redelivered counts the requests for each delivery, by its GUID.
	redelivered *lru.Cache[string, int]
}

// New returns the App with this id and PEM key. apiURL is the REST root, and is used as given.
func New(apiURL string, id int64, key []byte) (*App, error) {
	api, err := url.Parse(strings.TrimRight(apiURL, "/") + "/")
	if err != nil {
		return nil, err
	}
	signer, err := ghinstallation.NewAppsTransport(network, id, key)
	if err != nil {
		return nil, errors.New("not an RSA private key in PEM form")
	}
	signer.BaseURL = api.String()
	app := &App{ID: id, api: api, signer: signer, installations: map[int64]*Installation{}}
	app.redelivered, _ = lru.New[string, int](rememberedDeliveries) // fails only for a size below 1
	app.client = app.newClient(&transport{next: signer, limits: newLimits()})
	return app, nil
}

func (a *App) newClient(through http.RoundTripper) *github.Client {
	client := github.NewClient(&http.Client{
		Transport: through,
		// A renamed repository redirects. Credentials must not follow a redirect to another host.
		CheckRedirect: func(next *http.Request, earlier []*http.Request) error {
			if next.URL.Host != a.api.Host || next.URL.Scheme != a.api.Scheme || len(earlier) > 5 {
				return http.ErrUseLastResponse
			}
			return nil
		},
	})
	client.BaseURL = a.api
	client.UserAgent = "tfsteady"
	return client
}

// ErrRejected means that GitHub does not know the App by its id and key.
var ErrRejected = errors.New("GitHub rejects the App's id or private key")

// Verify asks GitHub whether it accepts the App's credentials.
func (a *App) Verify(ctx context.Context) error {
	described, _, err := a.client.Apps.Get(ctx, "")
	if err == nil {
		a.described.Store(described)
	}
	if status := Status(err); status == http.StatusUnauthorized || status == http.StatusNotFound {
		return fmt.Errorf("%w: %w", ErrRejected, err)
	}
	return err
}

// Describe returns the App's name and its page on GitHub. They are empty until Verify has succeeded.
func (a *App) Describe() (name, page string) {
	described := a.described.Load()
	return described.GetName(), described.GetHTMLURL()
}

// LowestRemaining returns the fewest REST calls that any installation has left
// this hour. ok is false while GitHub has named no limit.
func (a *App) LowestRemaining() (remaining int, ok bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, installation := range a.installations {
		if left, known := installation.limits.remaining(); known && (!ok || left < remaining) {
			remaining, ok = left, true
		}
	}
	return remaining, ok
}

// Status returns the HTTP status with which GitHub refused a call, or 0.
func Status(err error) int {
	if refusal, ok := errors.AsType[*github.ErrorResponse](err); ok {
		return refusal.Response.StatusCode
	}
	return 0
}

// Refused reports whether GitHub turned a call down for what it asked, so that
// the same call would be turned down again.
func Refused(err error) bool {
	status := Status(err)
	return status >= 400 && status < 500 && status != http.StatusUnauthorized
}

// Pages calls list for each page and joins the results.
func Pages[T any](list func(github.ListOptions) ([]T, *github.Response, error)) ([]T, error) {
	var all []T
	for page := 1; page != 0; {
		items, response, err := list(github.ListOptions{Page: page, PerPage: 100})
		if err != nil {
			return nil, err
		}
		all, page = append(all, items...), response.NextPage
	}
	return all, nil
}
