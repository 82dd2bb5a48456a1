package e2e

import (
	"testing"
)

func TestForkAndDraftAreReviewed(t *testing.T) {
	a := startApp(t)
	pull := a.Repo("acme/infra", optional).Pull(broken).FromFork().AsDraft()
	a.send(pull.Event("opened"))
	a.send(a.checked(pull, 1, "failure").Rerun())
	a.checked(pull, 2, "failure")
	a.commented(pull, 1)
}

func TestMergeGroupGetsACheckAndNoComment(t *testing.T) {
	a := startApp(t)
	repo := a.Repo("acme/infra", optional)
	pull := repo.Pull(broken)
	event, commit := pull.Enqueue()
	a.send(event)
	a.send(repo.Runs(commit)[0].Rerun())
	if runs := repo.Runs(commit); len(runs) != 2 || runs[1].Conclusion != "failure" || len(runs[1].Buttons) != 0 {
		t.Errorf("runs: %+v", runs)
	}
	a.commented(pull, 0)
}

func TestNewBaseIsJudgedAnew(t *testing.T) {
	a := startApp(t)
	repo := a.Repo("acme/infra", optional)
	repo.Commit("release", optional)
	repo.Commit("main", broken)
	pull := repo.Pull(broken.With(map[string]string{"notes.tf": "# Nothing yet.\n"}))
	a.send(pull.Event("opened"))
	a.checked(pull, 1, "success")

	a.send(pull.Retarget("release"))
	a.checked(pull, 2, "failure")
	a.commented(pull, 1)
}

func TestSupersededCommitGetsNoComment(t *testing.T) {
	a := startApp(t)
	repo := a.Repo("acme/infra", optional)
	pull := repo.Pull(broken)
	first := pull.Head()
	reading, release := a.hold("/git/trees/", false)
	a.post(pull.Event("opened"))
	reading()
	a.post(pull.Push(safe))
	release()
	a.settle()

	if runs := repo.Runs(first); len(runs) != 1 || runs[0].Conclusion == "" {
		t.Errorf("the first commit's runs: %+v", runs)
	}
	a.checked(pull, 1, "success")
	a.commented(pull, 0)
}

func TestClosedPullRequestConcludesAndReopens(t *testing.T) {
	a := startApp(t)
	pull := a.Repo("acme/infra", optional).Pull(broken)
	created, release := a.hold("POST .*/check-runs", true)
	a.post(pull.Event("opened"))
	created()
	a.post(pull.SetClosed(true))
	release()
	a.settle()
	a.checked(pull, 1, "cancelled")
	a.commented(pull, 0)

	a.send(pull.SetClosed(false))
	a.checked(pull, 2, "failure")
	a.commented(pull, 1)
}

func TestJobOfAnUninstalledAppIsDropped(t *testing.T) {
	a := startApp(t)
	repo, pull := a.open(optional, safe)
	repo.Uninstall()
	a.send(pull.Push(broken))
	if dropped := a.metric(`tfsteady_job_attempts_total{outcome="abandoned"}`); dropped != "1" || len(pull.Runs()) != 0 {
		t.Errorf("%q jobs dropped, runs %+v", dropped, pull.Runs())
	}
}

func TestOnlyAllowedOwnersAreServed(t *testing.T) {
	a := startApp(t, "TFSTEADY_ALLOWED_OWNERS=globex, ACME")
	stranger := a.Repo("initech/infra", optional).Pull(broken)
	a.send(stranger.Event("opened"))
	if calls := a.Calls("initech"); len(calls) != 0 {
		t.Errorf("calls: %q", calls)
	}
	_, pull := a.open(optional, broken)
	a.checked(pull, 1, "failure")
}
