package githubapp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/bradleyfalzon/ghinstallation/v2"
	"github.com/google/go-github/v60/github"
)

// ErrUninstalled means that the installation was removed or suspended.
var ErrUninstalled = errors.New("the App is uninstalled or suspended")

// Installation calls GitHub for one account. A call that a rate limit forbids
// fails at once with a *job.Postponed.
type Installation struct {
	*github.Client
	app    *App
	id     int64
	limits *limits

	mu     sync.Mutex // ghinstallation reads a token's permissions without a lock
	tokens *ghinstallation.Transport
}

// Installation returns the client of an installation, which lasts as long as the App.
func (a *App) Installation(id int64) *Installation {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.installations[id] == nil {
		i := &Installation{app: a, id: id, limits: newLimits()}
		i.Client = a.newClient(&transport{next: roundTripper(i.authorize), limits: i.limits})
		a.installations[id] = i
	}
	return a.installations[id]
}

// CanPush reports whether the installation has write access to contents, which
// committing and resolving threads both need.
func (i *Installation) CanPush(ctx context.Context) (bool, error) {
	_, canPush, err := i.token(ctx)
	return canPush, err
}

// Spare returns a *job.Postponed if the calls that are left are needed for checks.
func (i *Installation) Spare() error {
	if postponed := i.limits.spare(time.Now()); postponed != nil {
		return postponed
	}
	return nil
}

func (i *Installation) token(ctx context.Context) (token string, canPush bool, err error) {
	i.mu.Lock()
	defer i.mu.Unlock()
	if i.tokens == nil {
		signer := *i.app.signer // a refresh writes to it
		i.tokens = ghinstallation.NewFromAppsTransport(&signer, i.id)
	}
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	if token, err = i.tokens.Token(ctx); err != nil {
		return "", false, i.tokenError(err)
	}
	permissions, err := i.tokens.Permissions()
	return token, permissions.GetContents() == "write", err
}

func (i *Installation) tokenError(err error) error {
	refusal, ok := errors.AsType[*ghinstallation.HTTPError](err)
	if !ok || refusal.Response == nil {
		return err
	}
	defer refusal.Response.Body.Close()
	if postponed := i.limits.observe(refusal.Response, "token"); postponed != nil {
		return postponed
	}
	if status := refusal.Response.StatusCode; status == http.StatusNotFound || status == http.StatusForbidden {
		return ErrUninstalled
	}
	return err
}

func (i *Installation) authorize(request *http.Request) (*http.Response, error) {
	token, _, err := i.token(request.Context())
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := network.RoundTrip(request)
	if err == nil && response.StatusCode == http.StatusUnauthorized {
		i.mu.Lock()
		defer i.mu.Unlock()
		i.tokens = nil // it was revoked before it ran out
	}
	return response, err
}

// Tarball streams the gzipped archive of a commit, for as long as ctx allows.
func (i *Installation) Tarball(ctx context.Context, owner, repo, commit string) (io.ReadCloser, error) {
	link, _, err := i.Repositories.GetArchiveLink(ctx, owner, repo, github.Tarball, &github.RepositoryContentGetOptions{Ref: commit}, 0)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, link.String(), nil)
	if err != nil {
		return nil, errors.New("GitHub gave no valid link to the archive")
	}
	// The link is its own credential: it gets no token, and stays out of errors.
	response, err := (&http.Client{Transport: network}).Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return nil, fmt.Errorf("downloading the archive from %s: %w", link.Host, failure.Err)
	}
	if response.StatusCode != http.StatusOK {
		return nil, errors.Join(fmt.Errorf("downloading the archive from %s: status %d", link.Host, response.StatusCode), response.Body.Close())
	}
	return response.Body, nil
}
