package service

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"tfsteady/internal/github/githubapp"
	"tfsteady/internal/service/setup"
)

func (s *service) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /webhook", func(w http.ResponseWriter, r *http.Request) {
		if a := s.app.Load(); a != nil {
			a.webhook.ServeHTTP(w, r)
		} else {
			s.setup.ServeHTTP(w, r)
		}
	})
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	mux.HandleFunc("GET /readyz", func(w http.ResponseWriter, r *http.Request) {
		status, reason := s.readiness(r.Context())
		http.Error(w, reason, status)
	})
	mux.Handle("GET /metrics", s.metrics.Handler())
	if s.setup != nil {
		mux.Handle("/setup", s.setup)
	} else {
		mux.HandleFunc("/setup", setup.ToStatus)
	}
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) { setup.ShowStatus(w, s.status(r.Context())) })
	return mux
}

func (s *service) status(ctx context.Context) setup.Status {
	a := s.app.Load()
	if a == nil {
		return setup.Status{}
	}
	status := setup.Status{
		Registered: true, App: s.registered.Load(), Rejected: a.rejected.Load(), Heard: s.heard.Load(), Stored: s.settings.AppID == 0,
	}
	if name, page := a.github.Describe(); page != "" {
		status.App = &setup.App{Name: name, Page: page}
	}
	if code, reason := s.readiness(ctx); code != http.StatusOK {
		status.Trouble = reason
	}
	return status
}

// readiness says whether requests should be sent here. They should during
// set-up: a load balancer would otherwise cut off the page.
func (s *service) readiness(ctx context.Context) (status int, reason string) {
	select {
	case <-s.draining:
		return http.StatusServiceUnavailable, "draining"
	default:
	}
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	switch a := s.app.Load(); {
	case s.db.PingContext(ctx) != nil:
		return http.StatusServiceUnavailable, "the database does not answer"
	case a == nil:
		return http.StatusOK, "waiting for set-up"
	case a.rejected.Load():
		return http.StatusServiceUnavailable, githubapp.ErrRejected.Error()
	}
	return http.StatusOK, "ready"
}
