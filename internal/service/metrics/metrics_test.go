package metrics

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"
)

func scrape(t *testing.T, m *Metrics) string {
	t.Helper()
	response := httptest.NewRecorder()
	m.Handler().ServeHTTP(response, httptest.NewRequest(http.MethodGet, "/metrics", nil))
	if response.Code != http.StatusOK {
		t.Fatalf("status %d: %s", response.Code, response.Body)
	}
	return response.Body.String()
}

func watched(depth int, queueErr error, limitIsKnown bool) *Metrics {
	m := New()
	m.WatchQueue(func(context.Context) (int, time.Time, error) { return depth, time.Now().Add(-time.Hour), queueErr })
	m.WatchRateLimit(func() (int, bool) { return 4200, limitIsKnown })
	return m
}

func busy() *Metrics {
	m := watched(3, nil, true)
	m.Delivery("queued")
	m.Delivery("queued")
	m.Attempt("retried")
	m.Redeliveries(4)
	m.ArchiveFailed()
	m.Indexed()
	m.Check("partial", time.Now().Add(-20*time.Minute))
	return m
}

func TestScrape(t *testing.T) {
	for name, c := range map[string]struct {
		metrics    *Metrics
		has, lacks []string
	}{
		"at work": {metrics: busy(), has: []string{
			`deliveries_total{result="queued"} 2`, `job_attempts_total{outcome="retried"} 1`, `redeliveries_requested_total 4`, `archive_failures_total 1`,
			`indexed_commits_total 1`, `checks_total{conclusion="partial"} 1`, `queue_depth 3`, `queue_oldest_age_seconds 36`, `github_rate_limit_remaining 4200`,
			`delivery_to_check_seconds_bucket{le="900"} 0`, `delivery_to_check_seconds_bucket{le="3600"} 1`,
		}},
		"idle, with no rate limit": {
			metrics: watched(0, nil, false),
			has:     []string{`checks_total{conclusion="neutral"} 0`, "queue_oldest_age_seconds 0\n"}, lacks: []string{"github_rate_limit_remaining"},
		},
		"with the database down": {
			metrics: watched(3, errors.New("down"), true),
			has:     []string{"github_rate_limit_remaining 4200"}, lacks: []string{"queue_depth", "queue_oldest_age_seconds"},
		},
	} {
		text := scrape(t, c.metrics)
		for want, lines := range map[bool][]string{true: c.has, false: c.lacks} {
			for _, line := range lines {
				if strings.Contains(text, "\ntfsteady_"+line) != want {
					t.Errorf("%s: %q should be there: %t", name, line, want)
				}
			}
		}
	}
}

func TestManualHasEachMetricAndNoOther(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/operating.md")
	if err != nil {
		t.Fatal(err)
	}
	text := scrape(t, busy())
	for _, served := range regexp.MustCompile(`# TYPE (tfsteady_\w+)`).FindAllStringSubmatch(text, -1) {
		if !strings.Contains(string(manual), "| `"+served[1]) {
			t.Errorf("the manual lacks %s", served[1])
		}
	}
	for _, named := range regexp.MustCompile(`tfsteady_\w+(_total|_seconds|_depth|_remaining)`).FindAllString(string(manual), -1) {
		if !strings.Contains(text, "# TYPE "+named+" ") {
			t.Errorf("%s is not served", named)
		}
	}
}
