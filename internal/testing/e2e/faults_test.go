package e2e

import (
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"tfsteady/internal/testing/fakegithub"
)

var writes = map[string]string{
	"creating the run":   "POST .*/check-runs",
	"concluding the run": "PATCH .*/check-runs",
	"posting the review": "POST .*/reviews",
}

func (a *app) reviewedOnce(pull *fakegithub.Pull) {
	a.t.Helper()
	if run := a.checked(pull, 1, "failure"); len(run.Annotations) != 1 || pull.Reviews() != 1 {
		a.t.Errorf("%d annotations and %d reviews", len(run.Annotations), pull.Reviews())
	}
	a.commented(pull, 1)
}

func TestLostAnswerDoublesNothing(t *testing.T) {
	t.Parallel()
	for name, write := range writes {
		t.Run(name, func(t *testing.T) {
			a := startApp(t)
			_, release := a.hold(write, true)
			release()
			_, pull := a.open(optional, broken)
			a.reviewedOnce(pull)
		})
	}
}

func TestKillLosesAndDoublesNothing(t *testing.T) {
	t.Parallel()
	for name, write := range writes {
		t.Run(name, func(t *testing.T) {
			a := startApp(t)
			written, _ := a.hold(write, true)
			pull := a.Repo("acme/infra", optional).Pull(broken)
			a.post(pull.Event("opened"))
			written()
			a.kill()
			a.start()
			a.settle()
			a.reviewedOnce(pull)
		})
	}
}

func TestDeliveriesMissedWhileDownAreAskedFor(t *testing.T) {
	a := startApp(t)
	repo, served := a.open(optional, broken)
	a.kill()
	missed := repo.Pull(broken)
	if status := a.Deliver(missed.Event("opened")); status != 0 {
		t.Fatalf("a dead service answered %d", status)
	}
	for range 120 { // more than a page, and none that asks for work
		a.Deliver(served.Event("labeled"))
	}
	a.start()
	a.await("the missed pull request's review", func() bool { return missed.Reviews() > 0 })
	a.settle()
	a.reviewedOnce(missed)
	a.reviewedOnce(served)
	if asked := a.Calls("/attempts"); len(asked) != 1 {
		t.Errorf("asked for %q", asked)
	}
}

func TestRateLimitHoldsOnlyItsInstallation(t *testing.T) {
	a := startApp(t)
	var mu sync.Mutex
	var until time.Time
	refused := make(chan struct{})
	a.Intercept(func(w http.ResponseWriter, r *http.Request, serve http.Handler) {
		mu.Lock()
		defer mu.Unlock()
		switch limited := strings.Contains(r.URL.Path, "/acme/"); {
		case limited && until.IsZero() && r.Method == http.MethodPost:
			until = time.Now().Add(3 * time.Second)
			w.Header().Set("Retry-After", "3")
			w.WriteHeader(http.StatusTooManyRequests)
			close(refused)
			return
		case limited && time.Now().Before(until):
			t.Errorf("%s %s did not wait", r.Method, r.URL.Path)
		}
		serve.ServeHTTP(w, r)
	})
	waiting, free := a.Repo("acme/infra", optional).Pull(broken), a.Repo("globex/infra", optional).Pull(broken)
	a.post(waiting.Event("opened"))
	a.awaitClosed("the refusal", refused)
	a.send(free.Event("opened"))
	a.reviewedOnce(waiting)
	a.reviewedOnce(free)
	if failed := a.metric(`tfsteady_job_attempts_total{outcome="retried"}`); failed != "" {
		t.Errorf("waiting counted as %s failures", failed)
	}
}

func TestBusyInstallationDoesNotStarveAnother(t *testing.T) {
	a := startApp(t, "TFSTEADY_WORKERS=2")
	stuck := make(chan struct{})
	defer close(stuck)
	a.Intercept(func(w http.ResponseWriter, r *http.Request, serve http.Handler) {
		if strings.Contains(r.URL.Path, "/busy/") {
			<-stuck
		}
		serve.ServeHTTP(w, r)
	})
	busy := a.Repo("busy/infra", optional)
	for range 30 {
		a.post(busy.Pull(safe).Event("opened"))
	}
	quiet := a.Repo("quiet/infra", optional).Pull(broken)
	a.post(quiet.Event("opened"))
	a.await("the quiet installation's review", func() bool { return quiet.Reviews() > 0 })
	if calls := a.Calls("/busy/"); len(calls) != 1 {
		t.Errorf("the busy installation had %d jobs running", len(calls))
	}
}
