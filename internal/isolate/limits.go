package isolate

import (
	"cmp"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"time"
)

// Limits bound one analysis. A zero field takes its value from [DefaultLimits].
type Limits struct {
	// Time does not count while the child waits for a file or a module: a slow
	// network is not the fault of the code. The caller's context bounds that.
	Time time.Duration
	// Memory and Stack are in bytes.
	Memory, Stack int64
}

// DefaultLimits are the same for the command and the service.
func DefaultLimits() Limits {
	return Limits{Time: 2 * time.Minute, Memory: 2 << 30, Stack: 256 << 20}
}

func (l Limits) withDefaults() Limits {
	d := DefaultLimits()
	return Limits{Time: cmp.Or(l.Time, d.Time), Memory: cmp.Or(l.Memory, d.Memory), Stack: cmp.Or(l.Stack, d.Stack)}
}

var errOutOfTime = errors.New("out of time")

// exceeded names the limit that a dead child ran into, if any. The Go runtime
// tells its fatal errors apart only in words.
func (l Limits) exceeded(cause, exit error, stderr string) string {
	said := func(words string) bool { return strings.Contains("\n"+stderr, "\n"+words) }
	switch {
	case errors.Is(cause, errOutOfTime):
		return fmt.Sprintf("the analysis was stopped at the time limit of %g seconds", l.Time.Seconds())
	case said("fatal error: stack overflow"):
		return fmt.Sprintf("the analysis was stopped at the stack limit of %d MiB: the code is nested too deeply", l.Stack>>20)
	case said(outOfMemory), said("fatal error: runtime: out of memory"), said("fatal error: runtime: cannot allocate memory"):
		return fmt.Sprintf("the analysis was stopped at the memory limit of %d MiB", l.Memory>>20)
	case killed(exit):
		return "the analysis was killed by the operating system, as happens at the memory limit of a machine or container"
	}
	return ""
}

func killed(err error) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	if !ok {
		return false
	}
	status, ok := exit.Sys().(syscall.WaitStatus)
	return ok && status.Signaled() && status.Signal() == syscall.SIGKILL
}

// clock is a timer that stands still while anybody has paused it.
type clock struct {
	mu     sync.Mutex
	timer  *time.Timer
	left   time.Duration
	since  time.Time
	pauses int
}

func startClock(allowed time.Duration, expire func()) *clock {
	return &clock{timer: time.AfterFunc(allowed, expire), left: allowed, since: time.Now()}
}

func (c *clock) stop() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.pauses++; c.pauses == 1 {
		c.timer.Stop()
		c.left -= time.Since(c.since)
	}
}

// resume undoes one stop.
func (c *clock) resume() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.pauses--; c.pauses == 0 {
		c.since = time.Now()
		c.timer.Reset(c.left)
	}
}
