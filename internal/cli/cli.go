// Package cli is the command line: it reads flags and files, runs the analysis,
// and turns the result into output and an exit status.
package cli

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	"tfsteady/internal/run/isolate"
)

// The exit statuses. That of an interrupt is the one shells use.
const (
	exitPass        = 0
	exitFindings    = 1
	exitTrouble     = 2
	exitInterrupted = 130
)

var commands = []string{"check", "instances", "explain", "serve", "version", "help"}

// Program is tfsteady with its surroundings.
type Program struct {
	Stdout, Stderr io.Writer
	// Version is the release's. Without it, the one that Go recorded is used.
	Version string
	// Serve runs the service, and returns its exit status.
	Serve func(ctx context.Context, args []string, stdout, stderr io.Writer) int
}

// Run runs the command that args name, and returns the exit status.
func (p Program) Run(ctx context.Context, args []string) int {
	if len(args) == 0 {
		showHelp(p.Stderr, "help")
		return exitTrouble
	}
	command, args := args[0], args[1:]
	status, err := exitPass, error(nil)
	switch command {
	case "check":
		status, err = p.check(ctx, args)
	case "instances":
		status, err = p.instances(ctx, args)
	case "explain":
		err = p.explain(args)
	case "serve":
		return p.Serve(ctx, args, p.Stdout, p.Stderr)
	case "version", "--version", "-version", "-v":
		_, err = fmt.Fprintf(p.Stdout, "tfsteady %s (%s, %s/%s)\n", p.version(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
	case "help", "--help", "-help", "-h":
		if len(args) > 0 && slices.Contains(commands, args[0]) && args[0] != "help" {
			return p.Run(ctx, []string{args[0], "--help"})
		}
		showHelp(p.Stdout, "help")
	default:
		command, err = "", usageError{unknown("command", command, commands)}
	}
	if err != nil {
		return p.fail(ctx, command, err)
	}
	return status
}

func (p Program) fail(ctx context.Context, command string, err error) int {
	switch {
	case errors.Is(err, flag.ErrHelp):
		showHelp(p.Stdout, command)
		return exitPass
	case ctx.Err() != nil:
		fmt.Fprintln(p.Stderr, "tfsteady: interrupted")
		return exitInterrupted
	}
	fmt.Fprintln(p.Stderr, "tfsteady:", printable(err.Error()))
	if _, ok := errors.AsType[usageError](err); ok {
		fmt.Fprintf(p.Stderr, "Run '%s --help' for usage.\n", strings.TrimSpace("tfsteady "+command))
	}
	if crash, ok := errors.AsType[*isolate.CrashError](err); ok {
		p.showCrash(crash)
	}
	return exitTrouble
}

func (p Program) showCrash(crash *isolate.CrashError) {
	fmt.Fprintf(p.Stderr, "This is a bug in tfsteady.\n\n%s\n", printable(crash.Trace))
}

func (p Program) version() string {
	recorded := ""
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "(devel)" {
		recorded = info.Main.Version
	}
	return strings.TrimPrefix(cmp.Or(p.Version, recorded, "devel"), "v")
}
