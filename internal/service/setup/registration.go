package setup

import (
	"context"
	"crypto/rand"
	"net/http"
	"net/url"
	"time"

	"github.com/bradleyfalzon/ghinstallation/v2"
	"github.com/google/go-github/v60/github"

	"tfsteady/internal/github/githubapp"
)

const githubTimeout = 20 * time.Second

// registration is one manifest on its way through GitHub.
type registration struct {
	github host
	review reviewPage
	// keyLost is set when GitHub will not give the key out any more.
	keyLost bool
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
		switch status := githubapp.Status(err); {
		case status == http.StatusNotFound || status == http.StatusUnprocessableEntity:
			r.keyLost = true
			return Credentials{}, during("GitHub gives an App’s key out once, within an hour, and no longer has this one.", nil)
		case err != nil:
			return Credentials{}, during("This service could not fetch the App’s key from GitHub.", err)
		case app.GetID() == 0 || app.GetPEM() == "":
			r.keyLost = true
			return Credentials{}, during("GitHub answered without an App id and key.", nil)
		}
		r.app = app
	}
	if r.app.GetWebhookSecret() == "" {
		if err := r.setWebhookSecret(ctx); err != nil {
			return Credentials{}, during("The App came with no webhook secret, and this service could not give it one.", err)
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
