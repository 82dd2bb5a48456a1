// Package service is `tfsteady serve`: it reads the settings, puts the parts
// together, and runs them until it is told to stop.
package service

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"tfsteady/internal/service/database"
	"tfsteady/internal/service/metrics"
	"tfsteady/internal/service/setup"
)

type service struct {
	settings Settings
	log      *slog.Logger
	metrics  *metrics.Metrics
	db       *database.DB

	// setup is nil if there were credentials at the start.
	setup *setup.Handler
	// app is nil until there are credentials.
	app      atomic.Pointer[app]
	started  chan struct{}
	draining <-chan struct{}
	// registered is the App as set-up made it, and heard is set once a signed delivery has come.
	registered atomic.Pointer[setup.App]
	heard      atomic.Bool
}

// Run serves until ctx ends, and then drains. With no credentials it prints the
// link to the set-up page on stdout.
func Run(ctx context.Context, settings Settings, stdout io.Writer, log *slog.Logger) error {
	group, ctx := errgroup.WithContext(ctx)
	s := &service{settings: settings, log: log, metrics: metrics.New(), started: make(chan struct{}), draining: ctx.Done()}
	if err := s.openDatabase(ctx); err != nil {
		return err
	}
	defer s.db.Close()
	if err := s.prepare(); err != nil {
		return err
	}
	listener, err := net.Listen("tcp", settings.Addr)
	if err != nil {
		return fmt.Errorf("TFSTEADY_ADDR: %w", err)
	}
	log.Info("listening", "addr", listener.Addr().String())
	if s.setup != nil {
		fmt.Fprintf(stdout, "tfsteady has no GitHub App yet. Open this link to register one:\n\n  %s\n\n", s.setup.Link(listener.Addr().String()))
	}

	server := &http.Server{
		Handler: s.routes(), ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelWarn),
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: 30 * time.Second, WriteTimeout: 90 * time.Second, IdleTimeout: 2 * time.Minute,
	}
	group.Go(func() error {
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			return err
		}
		return nil
	})
	group.Go(func() error {
		// Deliveries are still stored while the jobs drain, for the next start or another replica.
		defer shutDown(server)
		return s.work(ctx)
	})
	err = group.Wait()
	log.Info("stopped")
	return err
}

func (s *service) openDatabase(ctx context.Context) (err error) {
	variable := "TFSTEADY_DATABASE_URL"
	if s.settings.DatabaseURL != "" {
		s.db, err = database.OpenPostgres(ctx, s.settings.DatabaseURL)
	} else {
		variable = "TFSTEADY_DATA_DIR"
		s.db, err = database.OpenSQLite(ctx, s.settings.DataDir)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", variable, err)
	}
	return nil
}

// prepare starts the App, or else the page that registers one.
func (s *service) prepare() error {
	credentials, origin, err := s.settings.credentials()
	switch {
	case err != nil:
		return err
	case credentials == nil:
		s.setup, err = setup.New(setup.Options{DataDir: s.settings.DataDir, APIURL: s.settings.APIURL, Start: s.startRegistered})
		return err
	}
	if err := s.start(*credentials); err != nil {
		return fmt.Errorf("%s: %w", origin, err)
	}
	return nil
}

func (s *service) startRegistered(credentials setup.Credentials, registered setup.App) error {
	if err := s.start(credentials); err != nil {
		return err
	}
	if s.setup.PingArrived(credentials.WebhookSecret) {
		s.heard.Store(true)
	}
	s.registered.Store(&registered)
	s.log.Info("the App is registered; install it next", "name", registered.Name, "install", registered.InstallURL())
	return nil
}

func (s *service) start(credentials setup.Credentials) error {
	a, err := s.newApp(credentials)
	if err != nil {
		return err
	}
	a.webhook.Verified = func() { s.heard.Store(true) }
	s.app.Store(a)
	close(s.started)
	return nil
}

// work runs jobs from when there are credentials until they have drained.
func (s *service) work(ctx context.Context) error {
	select {
	case <-ctx.Done():
		return nil
	case <-s.started:
	}
	defer context.AfterFunc(ctx, func() { s.log.Info("draining") })()
	a := s.app.Load()
	go a.watchCredentials(ctx)
	if err := a.queue.Run(ctx); ctx.Err() == nil {
		return err
	}
	return nil
}

func shutDown(server *http.Server) {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	if server.Shutdown(ctx) != nil {
		_ = server.Close()
	}
}
