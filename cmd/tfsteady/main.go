// Command tfsteady finds the count and for_each faults in Terraform code before
// a plan does, on a checkout or as a GitHub App.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"tfsteady/internal/cli"
	"tfsteady/internal/run/isolate"
)

// version is set by the release build.
var version string

func main() {
	isolate.RunIfChild()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	program := cli.Program{Stdout: os.Stdout, Stderr: os.Stderr, Version: version, Serve: serve}
	os.Exit(program.Run(ctx, os.Args[1:]))
}
