package checks

import (
	"errors"
	"log/slog"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"tfsteady/internal/github/accepted"
	"tfsteady/internal/github/githubapp"
	"tfsteady/internal/github/job"
	"tfsteady/internal/github/snapshot"
	"tfsteady/internal/run/isolate"
	"tfsteady/internal/service/database"
	"tfsteady/internal/service/index"
	"tfsteady/internal/service/metrics"
	"tfsteady/internal/testing/fakegithub"
)

func TestMain(m *testing.M) {
	isolate.RunIfChild()
	os.Exit(m.Run())
}

// bench is a runner, and the job of a pull request whose plan fails.
type bench struct {
	*testing.T
	github *fakegithub.Server
	repo   *fakegithub.Repo
	pull   *fakegithub.Pull
	runner *Runner
	job    job.Job
}

func newBench(t *testing.T) *bench {
	t.Parallel()
	b := &bench{T: t, github: fakegithub.New(t)}
	base := fakegithub.Files{"main.tf": "resource \"terraform_data\" \"a\" {\n  count = 1\n}\n"}
	b.repo = b.github.Repo("acme/infra", base)
	b.pull = b.repo.Pull(base.With(fakegithub.Files{"outputs.tf": "output \"a\" {\n  value = terraform_data.a.id\n}\n"}))
	app, err := githubapp.New(b.github.URL, fakegithub.AppID, []byte(b.github.Key))
	if err != nil {
		t.Fatal(err)
	}
	db, err := database.OpenSQLite(t.Context(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	b.runner = &Runner{App: app, Cache: snapshot.NewCache(1 << 20), Accepted: accepted.Store{DB: db.DB}, Index: &index.Index{DB: db.DB}, Metrics: metrics.New(), Log: slog.New(slog.DiscardHandler)}
	b.job = job.Job{
		Delivery: "first", Action: job.Review, Installation: b.repo.Installation(),
		Repo: job.Repo{Owner: "acme", Name: "infra"}, Subject: job.Subject{Pull: 1}, Head: b.pull.Head(),
	}
	return b
}

// fail answers the calls that match with a status, and serves the rest.
func (b *bench) fail(pattern string, status int) {
	matcher := regexp.MustCompile(pattern)
	b.github.Intercept(func(w http.ResponseWriter, r *http.Request, serve http.Handler) {
		if matcher.MatchString(r.Method + " " + r.URL.Path) {
			w.WriteHeader(status)
			return
		}
		serve.ServeHTTP(w, r)
	})
}

// attempt runs the job, and checks how it ends and what the commit's runs then say.
func (b *bench) attempt(past job.Attempt, want outcome, conclusions ...string) {
	b.Helper()
	err, got := b.runner.Run(b.Context(), b.job, past), done
	if errors.Is(err, job.ErrHopeless) {
		got = abandoned
	} else if err != nil {
		got = retried
	}
	var concluded []string
	for _, run := range b.repo.Runs(b.job.Head) {
		concluded = append(concluded, run.Conclusion)
	}
	if got != want || len(concluded) != len(conclusions) || strings.Join(concluded, ",") != strings.Join(conclusions, ",") {
		b.Fatalf("the job was %s (%v) with runs %q, want %s with %q", got, err, concluded, want, conclusions)
	}
}

var (
	first = job.Attempt{}
	last  = job.Attempt{Failures: patience - 1}
)

func TestLastingFaultIsNeutralAndRerunWorks(t *testing.T) {
	b := newBench(t)
	b.fail("/git/blobs/", http.StatusBadGateway)
	b.attempt(first, retried, "")
	b.attempt(last, abandoned, "neutral")
	if summary := b.pull.Runs()[0].Summary; !strings.Contains(summary, "status 502") || strings.Contains(summary, "127.0.0.1") {
		t.Errorf("summary: %s", summary)
	}

	b.github.Intercept(nil)
	b.job.Delivery, b.job.Action = "second", job.Rerun
	b.attempt(first, done, "neutral", "failure")
}

func TestFaultBeforeThereIsARunStillConcludes(t *testing.T) {
	b := newBench(t)
	b.fail("/compare/", http.StatusNotFound)
	b.attempt(first, retried)
	b.attempt(last, abandoned, "neutral")
}

func TestJobOutlastsAnOutage(t *testing.T) {
	b := newBench(t)
	b.fail("/repos/", http.StatusInternalServerError)
	b.attempt(job.Attempt{Failures: 50}, retried)
	b.github.Intercept(nil)
	b.attempt(job.Attempt{Failures: 51}, done, "failure")
}

func TestRateLimitIsWaitedOutButNotForEver(t *testing.T) {
	b := newBench(t)
	b.github.Intercept(func(w http.ResponseWriter, r *http.Request, serve http.Handler) {
		if strings.Contains(r.URL.Path, "/git/trees/") {
			w.Header().Set("Retry-After", "0")
			w.WriteHeader(http.StatusTooManyRequests)
			return
		}
		serve.ServeHTTP(w, r)
	})
	b.attempt(job.Attempt{Received: time.Now(), Failures: patience}, retried, "")
	b.attempt(job.Attempt{Received: time.Now().Add(-maxWait)}, abandoned, "neutral")
}

func TestDeletedRepositoryEndsTheJob(t *testing.T) {
	b := newBench(t)
	b.fail("/repos/", http.StatusNotFound)
	b.attempt(last, abandoned)
}

func TestFailingReviewLeavesTheVerdict(t *testing.T) {
	b := newBench(t)
	b.fail("/reviews", http.StatusBadGateway)
	b.attempt(last, retried, "failure")
	b.attempt(job.Attempt{Failures: maxFailures}, abandoned, "failure")
}

func TestFailingButtonLeavesTheVerdict(t *testing.T) {
	b := newBench(t)
	b.attempt(first, done, "failure")
	b.fail("/pulls/", http.StatusNotFound)
	b.job.Delivery, b.job.Action = "second", job.Accept
	b.attempt(last, abandoned, "failure")
}

func TestJobThatKeepsKillingTheServiceIsGivenUp(t *testing.T) {
	b := newBench(t)
	b.attempt(job.Attempt{Crashes: maxCrashes}, abandoned, "neutral")
	if read := b.github.Calls("/git/"); len(read) > 0 {
		t.Errorf("it read %q", read)
	}
}

func TestDeliveryAheadOfTheAPIWaits(t *testing.T) {
	b := newBench(t)
	b.job.Before, b.job.Head = b.job.Head, b.repo.Commit("elsewhere", b.pull.Files())
	b.attempt(first, retried)
	b.attempt(last, done)
}

func TestTreePastALimitFails(t *testing.T) {
	b := newBench(t)
	b.repo.MaxTreeEntries = 1
	b.attempt(first, done, "failure")
	if summary := b.pull.Runs()[0].Summary; !strings.Contains(summary, "past the limit") {
		t.Errorf("summary: %s", summary)
	}
}
