//go:build unix

package e2e

import (
	"database/sql"
	"flag"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"tfsteady/internal/testing/fakegithub"
	"tfsteady/internal/testing/testenv"
)

var organisationSize = flag.Int("repositories", 50, "the size of the simulated organisation, of which a tenth are callers")

func queues(names string) fakegithub.Files {
	return fakegithub.Files{"main.tf": fmt.Sprintf(`variable "names" {
  type = list(string)
}

resource "terraform_data" "queue" {
  count            = length(var.names)
  triggers_replace = %s[count.index]
}
`, names)}
}

// callerOfQueues is a root whose items shift if the module sorts them.
func callerOfQueues(a *app, n int) fakegithub.Files {
	return fakegithub.Files{
		".tfsteady.hcl":    "share_with = [\"queues\"]\n",
		"backend.tf":       "terraform {\n  backend \"local\" {}\n}\n",
		"variables.tf":     "variable \"names\" {\n  type = list(string)\n}\n",
		"terraform.tfvars": fmt.Sprintf("names = [\"wages-%d\", \"bonuses\"]\n", n),
		"main.tf":          fmt.Sprintf("module \"mail\" {\n  source = \"git::%s/acme/queues.git?ref=main\"\n  names  = var.names\n}\n", a.URL),
	}
}

func TestEventsKeepTheIndexCurrent(t *testing.T) {
	t.Parallel()
	for _, driver := range []string{"sqlite", "pgx"} {
		t.Run(driver, func(t *testing.T) {
			dir := t.TempDir()
			store, setting := filepath.Join(dir, "queue.db")+"?_pragma=busy_timeout(5000)", "TFSTEADY_DATA_DIR="+dir
			if driver == "pgx" {
				store = testenv.StartPostgres(t).URL
				setting = "TFSTEADY_DATABASE_URL=" + store
			}
			a := startApp(t, setting)
			db, err := sql.Open(driver, store)
			if err != nil {
				t.Fatal(err)
			}
			defer db.Close()
			awaitIndex := func(what string, entries, callers int) {
				t.Helper()
				a.await(what, func() bool {
					var all, calling int
					err := db.QueryRow(`SELECT count(*), count(*) FILTER (WHERE entry LIKE '%called%') FROM tfsteady_index`).Scan(&all, &calling)
					return err == nil && all == entries && calling == callers
				})
			}
			module, payroll := a.Repo("acme/queues", queues("var.names")), a.Repo("acme/payroll", nil)
			a.post(payroll.Push("main", fakegithub.Files{"README.md": "Soon.\n"}))
			a.await("the push to be dropped", func() bool { return a.metric(`tfsteady_job_attempts_total{outcome="done"}`) == "1" })
			if calls := a.Calls("/payroll"); len(calls) > 0 {
				t.Errorf("with no index yet, a push cost %q", calls)
			}

			pull := module.Pull(queues("sort(var.names)"))
			a.send(pull.Event("opened"))
			a.checked(pull, 1, "success")
			awaitIndex("the first check to build the index", 1, 0)

			a.post(payroll.Push("main", callerOfQueues(a, 0)))
			awaitIndex("the push to be indexed", 1, 1)
			billing := a.Repo("acme/billing", callerOfQueues(a, 1))
			a.post(billing.SetInstalled(true))
			awaitIndex("the added repository to be indexed", 3, 2)
			a.post(billing.SetInstalled(false))
			awaitIndex("the removed repository to be deleted", 2, 1)

			indexed := a.metric("tfsteady_indexed_commits_total")
			a.send(pull.Push(queues("reverse(var.names)")))
			if summary := a.checked(pull, 1, "failure").Summary; !strings.Contains(summary, "acme/payroll") || strings.Contains(summary, "billing") {
				t.Errorf("summary: %s", summary)
			}
			if now := a.metric("tfsteady_indexed_commits_total"); now != indexed {
				t.Errorf("the check had to index: %s commits, after %s", now, indexed)
			}
			a.post(module.Uninstall())
			awaitIndex("the index to be deleted", 0, 0)
		})
	}
}

// With -repositories 1000 -v it gives the figures for a large organisation.
func TestOrganisationIsIndexedBehindOtherPullRequests(t *testing.T) {
	a := startApp(t)
	callers := *organisationSize / 10
	module, infra := a.Repo("acme/queues", queues("var.names")), a.Repo("acme/infra", optional.With(fakegithub.Files{"backend.tf": callerOfQueues(a, 0)["backend.tf"]}))
	for n := range *organisationSize - 2 {
		files := fakegithub.Files{"README.md": fmt.Sprintln("# Service", n), "main.go": "package main\n"}
		switch {
		case n < callers:
			files = callerOfQueues(a, n)
		case n < 3*callers:
			files = optional.With(fakegithub.Files{"name.tf": fmt.Sprintf("locals {\n  name = %d\n}\n", n)})
		}
		a.Repo(fmt.Sprintf("acme/r%04d", n), files)
	}
	// measure returns the calls until the check is concluded. The archives' downloads are no calls to the API.
	measure := func(what string, pull *fakegithub.Pull, event fakegithub.Event, part string) int {
		t.Helper()
		count := func() int { return len(a.Calls(part)) - len(a.Calls("/codeload"+strings.TrimPrefix(part, "/repos"))) }
		start, before := time.Now(), count()
		a.post(event)
		for range 10 { // a large organisation takes longer than one wait
			deadline := time.Now().Add(patience / 2)
			a.await(what, func() bool { return concluded(pull) || time.Now().After(deadline) })
		}
		a.checked(pull, 1, "failure")
		t.Logf("%s: %d calls to %q, %.1f s", what, count()-before, part+"…", time.Since(start).Seconds())
		return count() - before
	}

	start := time.Now()
	sorting := module.Pull(queues("sort(var.names)"))
	indexing, release := a.hold("GET /repos/acme/r0007/git/trees", false)
	a.post(sorting.Event("opened"))
	indexing()
	for n := range 3 {
		other := infra.Pull(broken.With(fakegithub.Files{"backend.tf": callerOfQueues(a, 0)["backend.tf"], "note.tf": fmt.Sprintln("#", n)}))
		measure("another pull request, during the indexing", other, other.Event("opened"), "/repos/acme/infra/")
	}
	if concluded(sorting) {
		t.Fatal("the module's check did not wait for the index")
	}
	release()
	measure("the rest of the module's first check", sorting, sorting.Event("labeled"), "/")
	t.Logf("from the first delivery to that check, all told: %d calls, %.1f s", len(a.Calls("/"))-len(a.Calls("/codeload/")), time.Since(start).Seconds())
	a.settle()
	a.commented(sorting, 1)

	for _, round := range []string{"once indexed", "after a restart"} {
		if round == "after a restart" {
			a.kill()
			a.start()
		}
		before := len(a.Calls("/repos/acme/r0"))
		measure(round, sorting, sorting.Push(sorting.Files().With(fakegithub.Files{"note.tf": "# " + round + "\n"})), "/")
		calls, rows := len(a.Calls("/repos/acme/r0"))-before, strings.Count(sorting.Runs()[0].Summary, "(follows this branch) | 0 | **2** |")
		if t.Logf("%s: %d of those for %d callers", round, calls, callers); calls > 3*callers || rows != callers {
			t.Errorf("%s: %d calls and %d rows for %d callers", round, calls, rows, callers)
		}
		a.settle()
	}
}

func concluded(pull *fakegithub.Pull) bool {
	runs := pull.Runs()
	return len(runs) > 0 && runs[0].Conclusion != ""
}
