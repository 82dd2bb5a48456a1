//go:build unix

package testenv

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
)

// Postgres is a server of the test's own, on loopback.
type Postgres struct {
	URL string

	t         *testing.T
	dir       string
	port      int
	privilege *syscall.Credential
}

// StartPostgres starts an empty server that ends with the test.
func StartPostgres(t *testing.T) *Postgres {
	Need(t, "pg_ctl")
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
	p := &Postgres{t: t, dir: dir, port: probe.Addr().(*net.TCPAddr).Port, URL: "postgres://tfsteady@" + probe.Addr().String() + "/postgres?sslmode=disable"}
	if os.Geteuid() == 0 { // PostgreSQL does not run as root
		const nobody = 65534
		p.privilege = &syscall.Credential{Uid: nobody, Gid: nobody}
		if err := os.Chown(dir, nobody, nobody); err != nil {
			t.Fatal(err)
		}
	}
	p.Control("init", "--options=--username=tfsteady --auth=trust --no-sync --no-locale --encoding=UTF8")
	p.Start()
	t.Cleanup(func() { p.Control("stop", "--mode=immediate") })
	return p
}

// Start starts it again after a stop.
func (p *Postgres) Start() {
	options := fmt.Sprintf("--options=-p %d -c listen_addresses=127.0.0.1 -c unix_socket_directories=''", p.port)
	p.Control("start", "--wait", "--log="+filepath.Join(p.dir, "log"), options)
}

// Control runs pg_ctl.
func (p *Postgres) Control(args ...string) {
	p.t.Helper()
	command := exec.Command("pg_ctl", append(args, "--pgdata="+filepath.Join(p.dir, "data"))...)
	command.Dir, command.SysProcAttr = p.dir, &syscall.SysProcAttr{Credential: p.privilege}
	if output, err := command.CombinedOutput(); err != nil {
		p.t.Fatalf("pg_ctl %s: %v\n%s", args[0], err, output)
	}
}
