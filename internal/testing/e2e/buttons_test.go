package e2e

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"tfsteady/internal/testing/fakegithub"
)

// shift opens a pull request whose fix lies outside its diff, where the App may push.
func (a *app) shift(prepare ...func(*fakegithub.Pull) *fakegithub.Pull) (*fakegithub.Repo, *fakegithub.Pull, fakegithub.Run) {
	a.t.Helper()
	repo := a.Repo("acme/infra", workers("b", "c"))
	repo.GrantPush()
	pull := repo.Pull(workers("a", "b", "c"))
	for _, change := range prepare {
		change(pull)
	}
	a.send(pull.Event("opened"))
	return repo, pull, a.checked(pull, 1, "failure")
}

func TestCommitFixes(t *testing.T) {
	a := startApp(t)
	_, pull, run := a.shift()
	if !slices.Equal(run.Buttons, []string{"fix", "accept"}) {
		t.Fatalf("buttons: %q", run.Buttons)
	}
	contains(t, a.commented(pull, 1)[0].Body, "Commit fixes")

	// The answer to the update is lost, and the button is pressed twice.
	updated, release := a.hold("PATCH .*/git/refs/", true)
	a.post(run.Press("fix", fakegithub.Pusher))
	updated()
	release()
	a.send(run.Press("fix", fakegithub.Pusher))
	a.await("the new commit's check", func() bool { return len(pull.Runs()) > 0 })
	a.settle()

	contains(t, pull.Files()["main.tf"], "for_each", "moved {", `terraform_data.worker["b"]`)
	if updates := a.Calls("PATCH /repos/acme/infra/git/refs"); len(updates) != 1 || pull.Files()["locals.tf"] != workers("a", "b", "c")["locals.tf"] {
		t.Errorf("updates %q gave %q", updates, pull.Files())
	}
	if after := a.checked(pull, 1, "success"); len(after.Annotations)+len(after.Buttons) != 0 {
		t.Errorf("after the fix: %+v", after)
	}
	if comment := a.commented(pull, 1)[0]; comment.ResolvedBy != fakegithub.Bot {
		t.Errorf("comment: %+v", comment)
	}
}

// refused presses a button that must change nothing but the run's summary.
func (a *app) refused(repo *fakegithub.Repo, pull *fakegithub.Pull, run fakegithub.Run, button, sender, reason string) {
	a.t.Helper()
	head := pull.Head()
	a.send(run.Press(button, sender))
	runs := repo.Runs(run.Commit)
	if pull.Head() != head || len(runs) != 1 || runs[0].Conclusion != "failure" || len(runs[0].Annotations) != len(run.Annotations) {
		a.t.Fatalf("%s by %s changed the branch or the check: %+v", button, sender, runs)
	}
	contains(a.t, runs[0].Summary, "did nothing", reason)
}

func TestButtonsRefuseSomeoneWhoMayNotPush(t *testing.T) {
	a := startApp(t)
	repo, pull, run := a.shift()
	a.refused(repo, pull, run, "fix", "visitor", "may push")
	a.refused(repo, pull, run, "accept", "visitor", "may push")
	if buttons := a.checked(pull, 1, "failure").Buttons; len(buttons) != 2 {
		t.Errorf("buttons left for others: %q", buttons)
	}
	a.send(run.Rerun())
	a.checked(pull, 2, "failure")
}

func TestButtonsRefuseABranchThatHasMovedOn(t *testing.T) {
	a := startApp(t)
	repo, pull, run := a.shift()
	a.send(pull.Push(workers("0", "a", "b", "c")))
	a.refused(repo, pull, run, "fix", fakegithub.Pusher, "moved on")
	a.refused(repo, pull, run, "accept", fakegithub.Pusher, "moved on")
	a.checked(pull, 1, "failure")
}

func TestCommitFixesLosesARaceWithAPush(t *testing.T) {
	a := startApp(t)
	repo, pull, run := a.shift()
	updating, release := a.hold("PATCH .*/git/refs/", false)
	a.post(run.Press("fix", fakegithub.Pusher))
	updating()
	pull.Push(workers("b", "c", "d"))
	pushed := pull.Head()
	release()
	a.settle()
	if pull.Head() != pushed {
		t.Error("the push was overwritten")
	}
	contains(t, repo.Runs(run.Commit)[0].Summary, "moved on")
}

func TestCommitFixesRefusesAProtectedBranch(t *testing.T) {
	a := startApp(t)
	repo, pull, run := a.shift()
	a.Intercept(func(w http.ResponseWriter, r *http.Request, serve http.Handler) {
		if r.Method == http.MethodPatch && strings.Contains(r.URL.Path, "/git/refs/") {
			http.Error(w, `{"message": "Protected branch update failed"}`, http.StatusUnprocessableEntity)
			return
		}
		serve.ServeHTTP(w, r)
	})
	a.refused(repo, pull, run, "fix", fakegithub.Pusher, "protected")
}

func TestForkCanBeAcceptedButNotFixed(t *testing.T) {
	a := startApp(t)
	repo, pull, run := a.shift((*fakegithub.Pull).FromFork)
	if !slices.Equal(run.Buttons, []string{"accept"}) {
		t.Errorf("buttons: %q", run.Buttons)
	}
	contains(t, a.commented(pull, 1)[0].Body, "tfsteady check --base "+repo.Tip("main")[:7])
	a.refused(repo, pull, run, "fix", fakegithub.Pusher, "fork")
	a.send(run.Press("accept", fakegithub.Pusher))
	a.checked(pull, 2, "success")
}

func TestCommitFixesNeedsWriteAccess(t *testing.T) {
	a := startApp(t)
	repo, pull := a.open(workers("b", "c"), workers("a", "b", "c"))
	run := a.checked(pull, 1, "failure")
	if slices.Contains(run.Buttons, "fix") {
		t.Errorf("buttons: %q", run.Buttons)
	}
	a.refused(repo, pull, run, "fix", fakegithub.Pusher, "no write access")
}

func TestAccept(t *testing.T) {
	a := startApp(t)
	repo, pull, run := a.shift()
	head := pull.Head()
	a.send(run.Press("accept", fakegithub.Pusher), run.Press("accept", fakegithub.Pusher))

	after := a.checked(pull, 2, "success")
	contains(t, after.Summary, "Accepted", "`"+fakegithub.Pusher+"`", "terraform_data.worker")
	contains(t, a.commented(pull, 1)[0].Body, "Accepted")
	if pull.Head() != head || len(after.Annotations) != 0 {
		t.Errorf("after accepting: %+v", after)
	}

	a.kill()
	a.start()
	a.send(pull.Push(pull.Files().With(fakegithub.Files{"README.md": "Notes\n"})))
	a.checked(pull, 1, "success")
	event, group := pull.Enqueue()
	other := repo.Pull(pull.Files())
	a.send(event, other.Event("opened"))
	if runs := repo.Runs(group); runs[0].Conclusion != "success" {
		t.Errorf("in the merge queue: %+v", runs)
	}
	a.checked(other, 1, "failure")
}

func TestAcceptDoesNotCoverWhatIsWorseOrNew(t *testing.T) {
	a := startApp(t)
	_, pull := a.open(workers("a", "c", "d"), workers("a", "c", "x", "d"))
	a.send(a.checked(pull, 1, "failure").Press("accept", fakegithub.Pusher))
	a.checked(pull, 2, "success")

	a.send(pull.Push(workers("a", "c", "x", "d").With(output("terraform_data.worker.id"))))
	if run := a.checked(pull, 1, "failure"); len(run.Annotations) != 1 || slices.Contains(run.Buttons, "accept") {
		t.Errorf("with a plan error: %+v", run)
	}
	a.send(pull.Push(workers("x", "a", "c", "d")))
	contains(t, a.checked(pull, 1, "failure").Annotations[0].GetTitle(), "index-shift")
}
