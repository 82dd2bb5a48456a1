package queue

import (
	"math"
	"slices"
	"sync"
	"time"

	"tfsteady/internal/github/job"
)

// shares divides this process's workers. An installation gets at most half of
// them, and the more it has sent lately, the further back its jobs queue.
type shares struct {
	mu            sync.Mutex
	most          int
	keys          map[string]bool
	installations map[int64]*share
}

type share struct {
	running int
	// recent counts deliveries, each fading within a few minutes.
	recent    float64
	countedAt time.Time
	lastTurn  time.Time
}

func newShares(workers int) *shares {
	return &shares{most: max(workers/2, 1), keys: map[string]bool{}, installations: map[int64]*share{}}
}

func (s *shares) of(installation int64) *share {
	if s.installations[installation] == nil {
		s.installations[installation] = &share{}
	}
	return s.installations[installation]
}

// priority counts a delivery and returns its River priority, 1 (first) to 4.
func (s *shares) priority(installation int64, now time.Time) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	own := s.of(installation)
	own.recent = own.recent*math.Exp(-now.Sub(own.countedAt).Minutes()) + 1
	own.countedAt = now
	switch {
	case own.recent <= 4:
		return 1
	case own.recent <= 16:
		return 2
	case own.recent <= 64:
		return 3
	}
	return 4
}

// admit reports whether a job may run now. If so, leave must follow.
func (s *shares) admit(j job.Job) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	own := s.of(j.Installation)
	if slices.ContainsFunc(j.Keys(), func(key string) bool { return s.keys[key] }) || own.running >= s.most {
		return false
	}
	for _, key := range j.Keys() {
		s.keys[key] = true
	}
	own.running++
	return true
}

func (s *shares) leave(j job.Job) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, key := range j.Keys() {
		delete(s.keys, key)
	}
	s.of(j.Installation).running--
}

// nextTurn returns how long a job that was turned away waits. Turns are spaced
// out, so that a long backlog does not keep the database busy with refusals.
func (s *shares) nextTurn(installation int64, now time.Time) time.Duration {
	const soonest, spacing = 300 * time.Millisecond, 100 * time.Millisecond
	s.mu.Lock()
	defer s.mu.Unlock()
	own := s.of(installation)
	wait := max(soonest, own.lastTurn.Add(spacing).Sub(now))
	own.lastTurn = now.Add(wait)
	return wait
}
