package isolate

import (
	"sync"
	"time"
)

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
