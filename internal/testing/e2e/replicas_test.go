//go:build unix

package e2e

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"tfsteady/internal/testing/fakegithub"
	"tfsteady/internal/testing/testenv"
)

func TestReplicasSurviveAKillAndADatabaseRestart(t *testing.T) {
	t.Parallel()
	database, github := startPostgres(t), fakegithub.New(t)
	var replicas []*app
	for range 3 { // together, so that all of them find the database empty
		replica := newApp(t, github, "TFSTEADY_DATABASE_URL="+database.url)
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

	database.control("stop", "--mode=immediate")
	if status, body := second.get("/readyz"); status != http.StatusServiceUnavailable {
		t.Errorf("/readyz with no database: %d %s", status, body)
	}
	refused := github.Repo("late/infra", optional).Pull(broken)
	event := refused.Event("opened")
	if status := github.DeliverTo(second.url+"/webhook", event); status != http.StatusServiceUnavailable {
		t.Errorf("a delivery that could not be stored got %d", status)
	}
	database.start()
	goOn()

	third.await("a delivery to be taken again", func() bool { return github.DeliverTo(third.url+"/webhook", event) == http.StatusAccepted })
	second.settle()
	for _, pull := range append(pulls, refused) {
		second.reviewedOnce(pull)
	}
}

type postgres struct {
	t         *testing.T
	dir, url  string
	port      int
	privilege *syscall.Credential
}

func startPostgres(t *testing.T) *postgres {
	testenv.Need(t, "pg_ctl")
	dir, err := os.MkdirTemp("", "tfsteady-postgres")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(dir) })
	probe, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	probe.Close()
	p := &postgres{t: t, dir: dir, port: probe.Addr().(*net.TCPAddr).Port, url: "postgres://tfsteady@" + probe.Addr().String() + "/postgres?sslmode=disable"}
	if os.Geteuid() == 0 { // PostgreSQL does not run as root
		const nobody = 65534
		p.privilege = &syscall.Credential{Uid: nobody, Gid: nobody}
		if err := os.Chown(dir, nobody, nobody); err != nil {
			t.Fatal(err)
		}
	}
	p.control("init", "--options=--username=tfsteady --auth=trust --no-sync --no-locale --encoding=UTF8")
	p.start()
	t.Cleanup(func() { p.control("stop", "--mode=immediate") })
	return p
}

func (p *postgres) start() {
	options := fmt.Sprintf("--options=-p %d -c listen_addresses=127.0.0.1 -c unix_socket_directories=''", p.port)
	p.control("start", "--wait", "--log="+filepath.Join(p.dir, "log"), options)
}

func (p *postgres) control(args ...string) {
	p.t.Helper()
	command := exec.Command("pg_ctl", append(args, "--pgdata="+filepath.Join(p.dir, "data"))...)
	command.Dir, command.SysProcAttr = p.dir, &syscall.SysProcAttr{Credential: p.privilege}
	if output, err := command.CombinedOutput(); err != nil {
		p.t.Fatalf("pg_ctl %s: %v\n%s", args[0], err, output)
	}
}
