package budget

import (
	"errors"
	"fmt"
	"path"
	"runtime"
	"strings"
)

// ErrPastLimit is wrapped by the error of a [Stop] at a counted limit.
var ErrPastLimit = errors.New("past the limit")

// PastLimit returns the error for more than so many of something.
func PastLimit(limit int, what string) error {
	return fmt.Errorf("%w of %d %s", ErrPastLimit, limit, what)
}

// Stop says why some work ended early. File is empty where no one place is to blame.
type Stop struct {
	Err  error
	File string
	Line int
	// Internal is set for a bug of ours, and not for a limit.
	Internal bool
}

// OnPanic lets a test see the panics of optional work, which no report shows.
var OnPanic func(site string)

// Guard runs work, and returns what ended it early: a [Stop] that it panicked
// with, or any other panic. Whatever work was building must then be dropped.
func Guard(work func()) (stopped *Stop) {
	defer func() {
		switch raised := recover().(type) {
		case nil:
		case Stop:
			stopped = &raised
		default:
			// The panic's own text may quote a secret.
			stopped = &Stop{Err: fmt.Errorf("tfsteady ran into an error of its own, at %s", panicSite()), Internal: true}
			if OnPanic != nil {
				OnPanic(panicSite())
			}
		}
	}()
	work()
	return nil
}

// panicSite returns the line of our source that is nearest to the panic under way.
func panicSite() string {
	const ownFrames = 3 // Callers, panicSite and Guard's deferred function
	callers := make([]uintptr, 64)
	frames := runtime.CallersFrames(callers[:runtime.Callers(ownFrames, callers)])
	for {
		frame, more := frames.Next()
		if strings.HasPrefix(frame.Function, "tfsteady/") || !more {
			return fmt.Sprintf("%s/%s:%d", path.Base(path.Dir(frame.File)), path.Base(frame.File), frame.Line)
		}
	}
}
