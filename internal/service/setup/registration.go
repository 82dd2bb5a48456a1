package setup

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/bradleyfalzon/ghinstallation/v2"
	"github.com/google/go-github/v60/github"
)

const githubTimeout = 20 * time.Second

// registration is one manifest on its way through GitHub.
type registration struct {
	github host
	// app is kept because the code works only once: after a later step has
	// failed, reloading the page goes on from here.
	app *github.AppConfig
}

// credentials trades GitHub's code for the App's credentials.
func (r *registration) credentials(ctx context.Context, code string) (Credentials, error) {
	// A browser that gives up must not cost the only copy of the key.
	ctx = context.WithoutCancel(ctx)
	if r.app == nil {
		app, _, err := r.client(http.DefaultTransport).Apps.CompleteAppManifest(ctx, url.PathEscape(code))
		if err != nil {
			return Credentials{}, fmt.Errorf("asking GitHub for the App's key: %w", err)
		}
		if app.GetID() == 0 || app.GetPEM() == "" {
			return Credentials{}, fmt.Errorf("%s answered without an App id and key", r.github.api)
		}
		r.app = app
	}
	if r.app.GetWebhookSecret() == "" {
		if err := r.setWebhookSecret(ctx); err != nil {
			return Credentials{}, fmt.Errorf("giving the App a webhook secret: %w", err)
		}
	}
	return Credentials{
		AppID:         r.app.GetID(),
		PrivateKey:    r.app.GetPEM(),
		WebhookSecret: r.app.GetWebhookSecret(),
		APIURL:        r.github.api.String(),
	}, nil
}

// setWebhookSecret makes up for a registration that came without one. The
// service accepts no unsigned delivery.
func (r *registration) setWebhookSecret(ctx context.Context) error {
	asApp, err := ghinstallation.NewAppsTransport(http.DefaultTransport, r.app.GetID(), []byte(r.app.GetPEM()))
	if err != nil {
		return err
	}
	secret := rand.Text()
	if _, _, err := r.client(asApp).Apps.UpdateHookConfig(ctx, &github.HookConfig{Secret: &secret}); err != nil {
		return err
	}
	r.app.WebhookSecret = &secret
	return nil
}

func (r *registration) client(transport http.RoundTripper) *github.Client {
	client := github.NewClient(&http.Client{Transport: transport, Timeout: githubTimeout})
	client.BaseURL = r.github.api
	return client
}

// installURL builds on the App's own page, whose path differs between
// github.com and Enterprise Server.
func (r *registration) installURL() string {
	return strings.TrimSuffix(r.app.GetHTMLURL(), "/") + "/installations/new"
}
