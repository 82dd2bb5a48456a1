package isolate

import (
	"cmp"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"syscall"
	"time"
)

// Limits bound one analysis. A zero field takes the default, which is the same
// for the command and the service.
type Limits struct {
	// Time does not count while the child waits for a file or a module: a slow
	// network is not the fault of the code. The caller's context bounds that.
	Time time.Duration
	// Memory and Stack are in bytes.
	Memory, Stack int64
}

// DefaultTime is the limit on time where none is set.
const DefaultTime = 2 * time.Minute

func (l Limits) withDefaults() Limits {
	return Limits{Time: cmp.Or(l.Time, DefaultTime), Memory: cmp.Or(l.Memory, 2<<30), Stack: cmp.Or(l.Stack, 256<<20)}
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
