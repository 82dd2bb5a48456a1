package job

import (
	"errors"
	"time"
)

// Attempt is what the queue knows of a job's past.
type Attempt struct {
	// Received is when the delivery was acknowledged.
	Received time.Time
	// Failures counts the earlier attempts that returned an error, and Crashes
	// those that never returned.
	Failures, Crashes int
}

// ErrHopeless marks an error that no retry can mend.
var ErrHopeless = errors.New("not retried")

// Postponed is the error of a job that must wait. It does not count as a failure.
type Postponed struct {
	Until  time.Time
	Reason string
}

func (p *Postponed) Error() string {
	return p.Reason + " until " + p.Until.UTC().Format(time.RFC3339)
}
