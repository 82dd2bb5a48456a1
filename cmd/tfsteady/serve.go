package main

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"os"
	"slices"

	"tfsteady/internal/service"
)

const serveHelp = `Run the GitHub App: review each pull request, and post a check with suggestions.

Usage:
  tfsteady serve

With no credentials it prints a one-time link to a page that registers the App.
It logs JSON on standard error, and drains on SIGTERM or Ctrl-C.

Settings, all from the environment:
  TFSTEADY_ADDR              listen address (127.0.0.1:8080)
  TFSTEADY_APP_ID            the App's id
  TFSTEADY_PRIVATE_KEY       the App's PEM key, or
  TFSTEADY_PRIVATE_KEY_FILE  the file that holds it
  TFSTEADY_WEBHOOK_SECRET    the App's webhook secret
  TFSTEADY_GITHUB_API_URL    https://HOST/api/v3/ for Enterprise Server (https://api.github.com/)
  TFSTEADY_DATA_DIR          folder for the queue and stored credentials (the user's data folder)
  TFSTEADY_DATABASE_URL      PostgreSQL URL, for several replicas (embedded SQLite)
  TFSTEADY_ALLOWED_OWNERS    organisations and users to serve, with commas (all)
  TFSTEADY_REGISTRIES        module registries to ask, or none (Terraform's and OpenTofu's)
  TFSTEADY_WORKERS           jobs at once (8)
  TFSTEADY_CACHE_MB          memory for fetched files (64)
  TFSTEADY_TIME_LIMIT        time for one analysis (2m)
  TFSTEADY_MEMORY_LIMIT_MB   memory for one analysis (2048)

Example:
  TFSTEADY_APP_ID=4711 TFSTEADY_PRIVATE_KEY_FILE=app.pem TFSTEADY_WEBHOOK_SECRET=... tfsteady serve
`

func serve(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	switch {
	case len(args) == 1 && slices.Contains([]string{"-h", "-help", "--help"}, args[0]):
		fmt.Fprint(stdout, serveHelp)
		return 0
	case len(args) > 0:
		fmt.Fprintln(stderr, "tfsteady: serve takes no arguments\nRun 'tfsteady serve --help' for its settings.")
		return 2
	}
	settings, err := service.ReadSettings(ctx, os.Getenv)
	if err == nil {
		err = service.Run(ctx, settings, stdout, slog.New(slog.NewJSONHandler(stderr, nil)))
	}
	if err != nil {
		fmt.Fprintln(stderr, "tfsteady:", err)
		return 2
	}
	return 0
}
