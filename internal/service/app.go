package service

import (
	"context"
	"errors"
	"log/slog"
	"sync/atomic"
	"time"

	"tfsteady/checks"
	"tfsteady/internal/github/accepted"
	"tfsteady/internal/github/githubapp"
	"tfsteady/internal/github/snapshot"
	"tfsteady/internal/service/index"
	"tfsteady/internal/service/metrics"
	"tfsteady/internal/service/queue"
	"tfsteady/internal/service/setup"
	"tfsteady/webhook"
)

// app is the part of the service that needs credentials.
type app struct {
	github   *githubapp.App
	queue    *queue.Queue
	webhook  *webhook.Handler
	accepted accepted.Store
	metrics  *metrics.Metrics
	log      *slog.Logger
	// rejected is set while GitHub's last word on the credentials was no.
	rejected atomic.Bool
}

func (s *service) newApp(credentials setup.Credentials) (*app, error) {
	github, err := githubapp.New(credentials.APIURL, credentials.AppID, []byte(credentials.PrivateKey))
	if err != nil {
		return nil, err
	}
	a := &app{github: github, accepted: accepted.Store{DB: s.db.DB}, metrics: s.metrics, log: s.log}
	runner := &checks.Runner{
		App: github, Cache: snapshot.NewCache(s.settings.CacheMB << 20), Accepted: a.accepted, Index: &index.Index{DB: s.db.DB},
		Limits: s.settings.limits(), Registries: s.settings.registries, Metrics: s.metrics, Log: s.log,
	}
	a.queue, err = queue.New(s.db, queue.Config{Workers: s.settings.Workers, Handle: runner.Run, Sweep: a.sweep, Log: s.log})
	if err != nil {
		return nil, err
	}
	runner.Enqueue = a.queue.Enqueue
	a.webhook = &webhook.Handler{
		AppID: credentials.AppID, Secret: credentials.WebhookSecret, AllowedOwners: s.settings.AllowedOwners,
		Enqueue: a.queue.Enqueue, Metrics: s.metrics, Log: s.log,
	}
	s.metrics.WatchQueue(a.queue.Backlog)
	s.metrics.WatchRateLimit(github.LowestRemaining)
	return a, nil
}

// sweepOverlap allows for GitHub's clock, and for deliveries that it lists late.
const sweepOverlap = 10 * time.Minute

// sweep asks for the deliveries that failed since the last one, which GitHub
// never sends again by itself, and drops what is kept no longer.
func (a *app) sweep(ctx context.Context, last time.Time) error {
	// Pushes are many, and the index makes up for a lost one.
	asked, err := a.github.Redeliver(ctx, last.Add(-sweepOverlap), func(event, action string) bool { return event != "push" && webhook.Wants(event, action) })
	if a.metrics.Redeliveries(asked); asked > 0 {
		a.log.Info("asked GitHub to send failed deliveries again", "deliveries", asked)
	}
	if err = errors.Join(err, a.accepted.Prune(ctx, time.Now())); err != nil && ctx.Err() == nil {
		a.log.Warn("the sweep for failed deliveries did not finish", "error", err)
	}
	return err
}

// watchCredentials keeps rejected up to date. An outage at GitHub changes
// nothing: the deliveries that still come are best stored.
func (a *app) watchCredentials(ctx context.Context) {
	for ticks := time.Tick(time.Minute); ; {
		switch err := a.github.Verify(ctx); {
		case err == nil:
			a.rejected.Store(false)
		case errors.Is(err, githubapp.ErrRejected):
			a.rejected.Store(true)
			a.log.Error("check TFSTEADY_APP_ID, the private key, TFSTEADY_GITHUB_API_URL and this machine's clock", "error", err)
		}
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
	}
}
