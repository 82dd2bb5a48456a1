//go:build unix

package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"tfsteady/internal/testing/fakegithub"
	"tfsteady/internal/testing/testenv"
)

func TestReplicasSurviveAKillAndADatabaseRestart(t *testing.T) {
	t.Parallel()
	database, github := testenv.StartPostgres(t), fakegithub.New(t)
	var replicas []*app
	for range 3 { // together, so that all of them find the database empty
		replica := newApp(t, github, "TFSTEADY_DATABASE_URL="+database.URL)
		replica.launch()
		replicas = append(replicas, replica)
	}
	for _, replica := range replicas {
		replica.awaitListening()
	}
	victim, second, third := replicas[0], replicas[1], replicas[2]

	var pulls []*fakegithub.Pull
	open := func(replicas ...*app) {
		pull := github.Repo(fmt.Sprintf("org%d/infra", len(pulls)), optional).Pull(broken)
		pulls = append(pulls, pull)
		// Each gets the same delivery, and one of its own for the same commit.
		opened := pull.Event("opened")
		for _, replica := range replicas {
			replica.post(opened)
			replica.post(pull.Event("ready_for_review"))
		}
	}

	// The victim is alone when it takes its job, so the kill is sure to hit one.
	second.kill()
	third.kill()
	posted, _ := victim.hold("POST .*/check-runs", true)
	open(victim)
	posted()
	second.start()
	third.start()

	var working sync.Once
	reached, restarted := make(chan struct{}), make(chan struct{})
	goOn := sync.OnceFunc(func() { close(restarted) })
	defer goOn()
	github.Intercept(func(w http.ResponseWriter, r *http.Request, serve http.Handler) {
		if strings.HasSuffix(r.URL.Path, "/reviews") {
			working.Do(func() { close(reached) })
			<-restarted
		}
		serve.ServeHTTP(w, r)
	})
	for range 9 {
		open(victim, second, third)
	}
	second.awaitClosed("a review", reached)
	victim.kill()

	database.Control("stop", "--mode=immediate")
	if status, body := second.get("/readyz"); status != http.StatusServiceUnavailable {
		t.Errorf("/readyz with no database: %d %s", status, body)
	}
	refused := github.Repo("late/infra", optional).Pull(broken)
	event := refused.Event("opened")
	if status := github.DeliverTo(second.url+"/webhook", event); status != http.StatusServiceUnavailable {
		t.Errorf("a delivery that could not be stored got %d", status)
	}
	database.Start()
	goOn()

	third.await("a delivery to be taken again", func() bool { return github.DeliverTo(third.url+"/webhook", event) == http.StatusAccepted })
	second.settle()
	for _, pull := range append(pulls, refused) {
		second.reviewedOnce(pull)
	}
}
