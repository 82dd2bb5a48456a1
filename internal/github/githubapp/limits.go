package githubapp

import (
	"bytes"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"tfsteady/internal/github/job"
)

const (
	remainingHeader = "X-RateLimit-Remaining"
	limitHeader     = "X-RateLimit-Limit"
	resetHeader     = "X-RateLimit-Reset"

	graphQLRoute = "POST graphql"
	reviewRoute  = "POST pulls"
)

// limits keeps one caller inside GitHub's rate limits. It waits out a refusal,
// and paces itself so that the secondary limits are not met in the first place.
type limits struct {
	mu          sync.Mutex
	pausedUntil time.Time
	// left of hourly, until resetsAt, is the primary limit of the REST API.
	left, hourly int
	resetsAt     time.Time
	calls        map[string][]time.Time // by route, oldest first
}

func newLimits() *limits { return &limits{calls: map[string][]time.Time{}} }

// routeOf names an endpoint roughly, such as "GET git" or "PATCH check-runs".
func routeOf(request *http.Request) string {
	if _, rest, ok := strings.Cut(request.URL.Path, "/repos/"); ok {
		if parts := strings.SplitN(rest, "/", 4); len(parts) > 2 {
			return request.Method + " " + parts[2]
		}
	} else if strings.HasSuffix(request.URL.Path, "/graphql") {
		return graphQLRoute
	}
	return request.Method
}

type pace struct {
	calls int
	span  time.Duration
}

// paces stay a little below GitHub's 900 points a minute for an endpoint (a read
// is 1, a write 5), and its 80 posts a minute and 500 an hour. The longest span is last.
func paces(route string) []pace {
	switch {
	case route == reviewRoute:
		return []pace{{75, time.Minute}, {480, time.Hour}}
	case route == graphQLRoute || strings.HasPrefix(route, http.MethodGet):
		return []pace{{850, time.Minute}}
	}
	return []pace{{170, time.Minute}}
}

// spend counts a call, or says until when it must wait.
func (l *limits) spend(route string, now time.Time) *job.Postponed {
	l.mu.Lock()
	defer l.mu.Unlock()
	until, calls := l.pausedUntil, l.calls[route]
	if l.left == 0 && route != graphQLRoute {
		until = later(until, l.resetsAt)
	}
	var longest time.Duration
	for _, p := range paces(route) {
		if longest = p.span; len(calls) >= p.calls {
			until = later(until, calls[len(calls)-p.calls].Add(p.span+time.Second))
		}
	}
	if until.After(now) {
		return postponed(until)
	}
	stale, _ := slices.BinarySearchFunc(calls, now.Add(-longest-time.Second), time.Time.Compare)
	l.calls[route] = append(calls[stale:], now)
	return nil
}

// spare says until when work in the background must wait. That leaves checks the
// last two fifths of the hour's calls, and of each endpoint's minute.
func (l *limits) spare(now time.Time) *job.Postponed {
	l.mu.Lock()
	defer l.mu.Unlock()
	until := l.pausedUntil
	if l.left < l.hourly*2/5 {
		until = later(until, l.resetsAt)
	}
	for route, calls := range l.calls {
		p := paces(route)[0]
		share := p.calls * 3 / 5
		if strings.HasPrefix(route, http.MethodGet) && len(calls) >= share && now.Sub(calls[len(calls)-share]) < p.span {
			until = later(until, calls[len(calls)-share/2].Add(p.span)) // room for more than a call or two
		}
	}
	if until.After(now) {
		return postponed(until)
	}
	return nil
}

// observe learns from an answer, and says until when to wait if it is a rate limit's refusal.
func (l *limits) observe(response *http.Response, route string) *job.Postponed {
	left, err := strconv.Atoi(response.Header.Get(remainingHeader))
	counted := err == nil
	hourly, _ := strconv.Atoi(response.Header.Get(limitHeader))
	reset, _ := strconv.ParseInt(response.Header.Get(resetHeader), 10, 64)
	resetsAt := time.Unix(reset+1, 0)
	until := refusedUntil(response, counted && left == 0, resetsAt)

	l.mu.Lock()
	defer l.mu.Unlock()
	if counted && route != graphQLRoute {
		l.left, l.hourly, l.resetsAt = left, hourly, resetsAt
	}
	if until.IsZero() {
		return nil
	}
	l.pausedUntil = later(l.pausedUntil, until)
	return postponed(l.pausedUntil)
}

// refusedUntil follows GitHub's order: Retry-After, else the reset if no call is
// left, else a minute. It returns the zero time for any other answer.
func refusedUntil(response *http.Response, spent bool, resetsAt time.Time) time.Time {
	status, now := response.StatusCode, time.Now()
	if status != http.StatusForbidden && status != http.StatusTooManyRequests && status != http.StatusServiceUnavailable {
		return time.Time{}
	}
	if seconds, err := strconv.Atoi(response.Header.Get("Retry-After")); err == nil {
		return now.Add(time.Duration(seconds) * time.Second)
	}
	switch {
	case spent && resetsAt.After(now):
		return resetsAt
	case status == http.StatusTooManyRequests || status == http.StatusForbidden && speaksOfRateLimit(response):
		return now.Add(time.Minute)
	}
	return time.Time{}
}

// speaksOfRateLimit tells a limit's 403 from that of a missing permission. The body stays readable.
func speaksOfRateLimit(response *http.Response) bool {
	start, _ := io.ReadAll(io.LimitReader(response.Body, 4096))
	response.Body = struct {
		io.Reader
		io.Closer
	}{io.MultiReader(bytes.NewReader(start), response.Body), response.Body}
	return bytes.Contains(bytes.ToLower(start), []byte("rate limit"))
}

func (l *limits) remaining() (left int, known bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.left, l.resetsAt.After(time.Now())
}

func postponed(until time.Time) *job.Postponed {
	return &job.Postponed{Until: until, Reason: "waiting for GitHub's rate limit"}
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
