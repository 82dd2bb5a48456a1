package githubapp

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-github/v60/github"

	"tfsteady/internal/github/job"
	"tfsteady/internal/testing/fakegithub"
)

func connect(t *testing.T) (*fakegithub.Server, *Installation) {
	server := fakegithub.New(t)
	app, err := New(server.URL, fakegithub.AppID, []byte(server.Key))
	if err != nil {
		t.Fatal(err)
	}
	return server, app.Installation(server.Repo("acme/infra", nil).Installation())
}

func read(t *testing.T, i *Installation) error {
	_, err := i.Repository(t.Context(), "acme", "infra")
	return err
}

// answer has the first calls to a repository answered by handle.
func answer(server *fakegithub.Server, times int32, handle http.HandlerFunc) {
	var seen atomic.Int32
	server.Intercept(func(w http.ResponseWriter, r *http.Request, serve http.Handler) {
		if strings.HasPrefix(r.URL.Path, "/repos/") && seen.Add(1) <= times {
			serve = handle
		}
		serve.ServeHTTP(w, r)
	})
}

func TestRateLimitsAreWaitedOut(t *testing.T) {
	spent := http.Header{remainingHeader: {"0"}, resetHeader: {fmt.Sprint(time.Now().Add(30 * time.Minute).Unix())}}
	for name, c := range map[string]struct {
		status int
		header http.Header
		body   string
		wait   time.Duration
	}{
		"Retry-After on 403":   {403, http.Header{"Retry-After": {"300"}}, "", 5 * time.Minute},
		"Retry-After on 429":   {429, http.Header{"Retry-After": {"300"}}, "", 5 * time.Minute},
		"primary limit":        {403, spent, "", 30 * time.Minute},
		"the last call":        {200, spent, "{}", 30 * time.Minute},
		"secondary, no header": {403, nil, `{"message": "You have exceeded a secondary rate limit"}`, time.Minute},
		"bare 429":             {429, nil, "", time.Minute},
	} {
		server, installation := connect(t)
		answer(server, 1, func(w http.ResponseWriter, _ *http.Request) {
			for name, values := range c.header {
				w.Header().Set(name, values[0])
			}
			w.WriteHeader(c.status)
			fmt.Fprint(w, c.body)
		})
		if _, waits := errors.AsType[*job.Postponed](read(t, installation)); waits != (c.status != 200) {
			t.Errorf("%s: the first call waits: %t", name, waits)
		}
		postponed, ok := errors.AsType[*job.Postponed](read(t, installation))
		if !ok || (time.Until(postponed.Until)-c.wait).Abs() > 25*time.Second || len(server.Calls("/repos/")) != 1 {
			t.Errorf("%s: %v after %q", name, postponed, server.Calls("/repos/"))
		}
	}
}

func TestMissingPermissionIsNoRateLimit(t *testing.T) {
	server, installation := connect(t)
	answer(server, 1, func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, `{"message": "Resource not accessible by integration"}`, http.StatusForbidden)
	})
	if err := read(t, installation); !Refused(err) || !strings.Contains(err.Error(), "not accessible") {
		t.Errorf("first call: %v", err)
	}
	if err := read(t, installation); err != nil {
		t.Errorf("second call: %v", err)
	}
}

func TestReviewsArePacedBelowTheSecondaryLimits(t *testing.T) {
	limits, start := newLimits(), time.Now()
	var posted []time.Time
	for now := start; now.Sub(start) < 3*time.Hour; {
		if wait := limits.spend(reviewRoute, now); wait != nil {
			now = wait.Until
			continue
		}
		posted = append(posted, now)
	}
	for i, at := range posted {
		if i >= 80 && at.Sub(posted[i-80]) <= time.Minute || i >= 500 && at.Sub(posted[i-500]) <= time.Hour {
			t.Fatalf("review %d came too soon", i)
		}
	}
	if len(posted) < 3*450 {
		t.Errorf("only %d reviews in three hours", len(posted))
	}
}

func TestReadsAreRetriedAndWritesAreNot(t *testing.T) {
	server, installation := connect(t)
	badGateway := func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) }
	answer(server, 2, badGateway)
	if err := read(t, installation); err != nil {
		t.Error(err)
	}
	answer(server, 1, badGateway)
	_, _, err := installation.Checks.CreateCheckRun(t.Context(), "acme", "infra", github.CreateCheckRunOptions{})
	if Status(err) != http.StatusBadGateway || len(server.Calls("check-runs")) != 1 {
		t.Errorf("%v after %q", err, server.Calls("check-runs"))
	}
}

func TestTokenIsKeptUntilItIsRevoked(t *testing.T) {
	server, installation := connect(t)
	if err := errors.Join(read(t, installation), read(t, installation)); err != nil || len(server.Calls("access_tokens")) != 1 {
		t.Errorf("%v after %q", err, server.Calls(""))
	}
	answer(server, 1, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusUnauthorized) })
	if err := read(t, installation); err != nil || len(server.Calls("access_tokens")) != 2 {
		t.Errorf("%v after %q", err, server.Calls(""))
	}
}

func TestRedirectToAnotherHostIsNotFollowed(t *testing.T) {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the token left GitHub") }))
	defer elsewhere.Close()
	server, installation := connect(t)
	answer(server, 1, func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, elsewhere.URL, http.StatusFound) })
	if err := read(t, installation); err == nil {
		t.Error("no error")
	}
}

func TestDeliveryThatNeverArrivesIsGivenUp(t *testing.T) {
	github := fakegithub.New(t)
	github.WebhookURL = github.URL + "/nowhere"
	github.Deliver(github.Repo("acme/infra", fakegithub.Files{}).Pull(fakegithub.Files{"main.tf": ""}).Event("opened"))
	app, err := New(github.URL, fakegithub.AppID, []byte(github.Key))
	if err != nil {
		t.Fatal(err)
	}
	for range maxRedeliveries + 3 {
		if _, err := app.Redeliver(t.Context(), time.Time{}, func(string, string) bool { return true }); err != nil {
			t.Fatal(err)
		}
	}
	if asked := len(github.Calls("/attempts")); asked != maxRedeliveries {
		t.Errorf("it was asked for %d times", asked)
	}
}

func TestBackgroundLeavesEachEndpointRoomForChecks(t *testing.T) {
	l, start, taken := newLimits(), time.Now(), 0
	for ; l.spare(start) == nil; taken++ {
		if err := l.spend("GET git", start); err != nil {
			t.Fatal(err)
		}
	}
	for range 300 {
		if err := l.spend("GET git", start); err != nil {
			t.Fatalf("after %d calls in the background, a check must wait: %v", taken, err)
		}
	}
	if err := l.spare(start.Add(time.Minute)); taken == 0 || err != nil {
		t.Errorf("the background took %d calls, and a minute later gets %v", taken, err)
	}
}
