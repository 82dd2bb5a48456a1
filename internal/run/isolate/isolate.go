// Package isolate runs the analyzer in a child process with an empty
// environment and limits on time, memory and stack. Untrusted HCL can exhaust
// each of them in ways that Go cannot recover from.
//
// The child is this same binary, so main, and TestMain of a test that reaches
// [Child.Analyze], must call [RunIfChild] first.
package isolate

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/rpc"
	"os"
	"os/exec"

	"tfsteady/analyzer"
	"tfsteady/analyzer/finding"
)

// Child describes the process that an analysis runs in.
type Child struct {
	Limits Limits
	// Background lowers the child's priority on Unix, so that a server stays responsive.
	Background bool
	// CPUProfile, if set, is the file that the child writes its profile to.
	CPUProfile string
	// OnCrash, if set, learns of a crash after which a report is still returned.
	OnCrash func(*CrashError) `json:"-"`
}

// Analyze is [analyzer.Analyze] in a child process. The trees and
// options.Modules are called from several goroutines at once.
//
// A child that dies at a limit gives a report of the roots that it had finished,
// with a blocking skip for each of the others. Any other death gives such a
// report that is incomplete or, if no root was finished, a [*CrashError].
func (c Child) Analyze(ctx context.Context, base, head fs.FS, options analyzer.Options) (*finding.Report, error) {
	c.Limits = c.Limits.withDefaults()
	running, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	clock := startClock(c.Limits.Time, func() { stop(errOutOfTime) })
	defer clock.stop()

	host := newHost(running, clock, options)
	host.job = job{
		Child: c, Options: options, Base: host.share(base), Head: host.share(head),
		HasModules: options.Modules != nil, HasBaseModules: options.BaseModules != nil,
	}
	var stderr headBuffer
	err := c.run(running, host, &stderr)
	results, end := host.left()

	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case end != nil && end.Failed:
		return nil, *end
	case end != nil:
		return results.Report(), nil
	}
	if reason := c.Limits.exceeded(context.Cause(running), err, stderr.String()); reason != "" {
		return results.PastLimit(reason), nil
	}
	if exit := (*exec.ExitError)(nil); err != nil && !errors.As(err, &exit) {
		return nil, fmt.Errorf("starting the analyzer: %w", err)
	}
	crash := &CrashError{Exit: err, Trace: stderr.String()}
	report := results.Crashed(crash.Error())
	if report == nil {
		return nil, crash
	}
	if c.OnCrash != nil {
		c.OnCrash(crash)
	}
	return report, nil
}

// run serves one child until it exits.
func (c Child) run(ctx context.Context, host *host, stderr *headBuffer) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	server := rpc.NewServer()
	if err := server.RegisterName(hostName, host); err != nil {
		return err
	}
	command := exec.CommandContext(ctx, self, childCommand)
	command.Env = []string{}
	command.Stderr = stderr
	input, err := command.StdinPipe()
	if err != nil {
		return err
	}
	output, err := command.StdoutPipe()
	if err != nil {
		return err
	}
	start := (*exec.Cmd).Start
	if c.Background {
		start = startInBackground
	}
	if err := start(command); err != nil {
		return err
	}
	served, calls := io.Pipe()
	defer calls.Close()
	go func() {
		defer served.Close()
		server.ServeConn(pipes{served, input})
	}()
	splitFrames(output, calls, host.update)
	return command.Wait()
}

// CrashError is the death of a child for a fault of ours.
type CrashError struct {
	Exit error
	// Trace is the start of the child's standard error. It may quote the
	// analysed code, so it is not part of the message.
	Trace string
}

func (e *CrashError) Error() string {
	return fmt.Sprintf("the analyzer crashed (%v)", e.Exit)
}

// headBuffer keeps the start of what is written to it.
type headBuffer struct{ kept []byte }

func (b *headBuffer) Write(p []byte) (int, error) {
	const size = 16 << 10
	b.kept = append(b.kept, p[:min(len(p), size-len(b.kept))]...)
	return len(p), nil
}

func (b *headBuffer) String() string { return string(b.kept) }
