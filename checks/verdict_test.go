package checks

import (
	"bytes"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"tfsteady/internal/github/job"
	"tfsteady/internal/testing/fakegithub"
)

// next makes the bench's job a new delivery about a pull request.
func (b *bench) next(action job.Action, number int, pull *fakegithub.Pull) {
	b.job.Delivery, b.job.Action, b.job.Pull, b.job.Head = b.job.Delivery+"+", action, number, pull.Head()
}

// harmlessTwin opens pull request 2, into a branch that has the fault already.
func (b *bench) harmlessTwin() *fakegithub.Pull {
	b.repo.Branch("staging", b.pull.Head())
	b.pull.Push(b.pull.Files().With(fakegithub.Files{"notes.tf": "# Nothing yet.\n"}))
	b.job.Head = b.pull.Head()
	return b.pull.Twin("staging")
}

func TestSharedCommitShowsTheWorstVerdict(t *testing.T) {
	b := newBench(t)
	twin := b.harmlessTwin()
	b.attempt(first, done, "failure")
	b.next(job.Review, 2, twin)
	b.attempt(first, done, "failure", "failure")
	if run := twin.Runs()[1]; !strings.Contains(run.Title, "#1") || len(run.Annotations)+len(twin.Comments()) > 0 {
		t.Errorf("the harmless pull request got %+v and %+v", run, twin.Comments())
	}

	// The failure that the twin only took over does not outlive its cause.
	b.pull.Retarget("staging")
	b.next(job.Review, 1, b.pull)
	b.attempt(first, done, "failure", "failure", "success")
}

func TestClosedPullRequestLeavesTheSharedCommit(t *testing.T) {
	b := newBench(t)
	twin := b.harmlessTwin()
	b.attempt(first, done, "failure")
	b.pull.SetClosed(true)
	b.next(job.Review, 2, twin)
	b.attempt(first, done, "failure", "success")
}

func TestLateFailureIsNotHiddenByANewerRun(t *testing.T) {
	b := newBench(t)
	twin, held := b.harmlessTwin(), b.job
	b.fail("/git/trees/", http.StatusBadGateway)
	b.attempt(first, retried, "")
	b.github.Intercept(nil)
	b.next(job.Review, 2, twin)
	b.attempt(first, done, "", "success")
	b.job = held
	b.attempt(job.Attempt{Failures: 1}, done, "cancelled", "success", "failure")
}

func TestMergeBaseIsFoundWithoutAComparison(t *testing.T) {
	for name, c := range map[string]struct{ status, commits int }{
		"422": {http.StatusUnprocessableEntity, 2}, "500": {http.StatusInternalServerError, 2},
		"more commits than GitHub lists": {http.StatusUnprocessableEntity, 260},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t)
			for range c.commits {
				b.pull.Push(b.pull.Files())
			}
			// Against the tip of main, the pull request would bring nothing.
			b.repo.Commit("main", b.pull.Files())
			b.job.Head = b.pull.Head()
			b.fail("/compare/", c.status)
			b.attempt(first, done, "failure")
			if comments := b.pull.Comments(); len(comments) != 1 {
				t.Errorf("comments: %+v", comments)
			}
		})
	}
}

func TestFailedArchiveIsLoggedAndCounted(t *testing.T) {
	b := newBench(t)
	var log bytes.Buffer
	b.runner.Log = slog.New(slog.NewTextHandler(&log, nil))
	files := b.pull.Files()
	for n := range 60 {
		files[fmt.Sprintf("note%d.tf", n)] = fmt.Sprintf("# Note %d.\n", n)
	}
	b.pull.Push(files)
	b.job.Head = b.pull.Head()
	b.fail("/codeload/", http.StatusForbidden)
	b.attempt(first, done, "failure")

	scraped := httptest.NewRecorder()
	b.runner.Metrics.Handler().ServeHTTP(scraped, httptest.NewRequest(http.MethodGet, "/metrics", nil))
	if !strings.Contains(scraped.Body.String(), "tfsteady_archive_failures_total 1\n") || !strings.Contains(log.String(), "status 403") {
		t.Errorf("it was not counted, or the log lacks it:\n%s", &log)
	}
}

func TestDetailsLeadToThePullRequest(t *testing.T) {
	b := newBench(t)
	b.job.Repo.URL = "https://github.com/acme/infra"
	b.attempt(first, done, "failure")
	if got := b.pull.Runs()[0].DetailsURL; got != b.job.Repo.URL+"/pull/1/files" {
		t.Errorf("details: %s", got)
	}
}
