package e2e

import (
	"net/http"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"

	"tfsteady/internal/testing/fakegithub"
)

func TestMetricsAndLogs(t *testing.T) {
	a := startApp(t)
	pull := a.Repo("acme/infra", optional).Pull(broken.With(fakegithub.Files{"extra.tf": "locals { hunter2 = = }"}))
	event := pull.Event("opened")
	a.send(event)

	_, metrics := a.get("/metrics")
	contains(t, metrics,
		`tfsteady_deliveries_total{result="queued"} 1`, `tfsteady_checks_total{conclusion="failure"} 1`,
		`tfsteady_job_attempts_total{outcome="done"} 1`, "tfsteady_delivery_to_check_seconds_count 1",
		"tfsteady_queue_oldest_age_seconds 0", "tfsteady_github_rate_limit_remaining 49")
	if strings.Contains(metrics, "acme") || strings.Contains(metrics, "infra") {
		t.Errorf("the metrics name a repository:\n%s", metrics)
	}

	var told []any
	for _, entry := range a.log.entries(t) {
		if entry["delivery"] == event.GUID {
			told = append(told, entry["msg"])
		}
	}
	for _, message := range []any{"delivery received", "check concluded", "job ended"} {
		if !slices.Contains(told, message) {
			t.Errorf("%q is not among the delivery's log lines, %q", message, told)
		}
	}
	for _, secret := range []string{a.Secret, "PRIVATE KEY", "ghs_", "hunter2", "terraform_data"} {
		if strings.Contains(a.log.String(), secret) {
			t.Errorf("the log has %q", secret)
		}
	}
}

func TestSIGTERMDrains(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no SIGTERM")
	}
	a := startApp(t)
	if status, body := a.get("/readyz"); status != http.StatusOK {
		t.Fatalf("/readyz: %d %s", status, body)
	}
	repo := a.Repo("acme/infra", optional)
	running, late := repo.Pull(broken), repo.Pull(broken)
	reading, release := a.hold("/git/blobs/", false)
	a.post(running.Event("opened"))
	reading()
	if err := a.process.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	a.await("/readyz to say so", func() bool {
		status, body := a.get("/readyz")
		return status == http.StatusServiceUnavailable && strings.Contains(body, "draining")
	})
	a.post(late.Event("opened"))
	release()
	a.awaitClosed("the service to end", a.ended)
	if status := a.process.ProcessState.ExitCode(); status != 0 {
		t.Errorf("exit status %d", status)
	}
	a.reviewedOnce(running)

	a.start()
	a.settle()
	a.reviewedOnce(late)
}

func TestRejectedCredentialsAreNotReady(t *testing.T) {
	a := startApp(t, "TFSTEADY_APP_ID=1")
	a.await("/readyz to say so", func() bool {
		status, body := a.get("/readyz")
		return status == http.StatusServiceUnavailable && strings.Contains(body, "rejects")
	})
	if status, _ := a.get("/healthz"); status != http.StatusOK {
		t.Errorf("/healthz: %d", status)
	}
	if _, page := a.get("/setup"); !strings.Contains(page, "does not accept the App") || strings.Contains(page, "<form") {
		t.Errorf("/setup: %s", page)
	}
}

func TestBadSettingStopsTheServiceAndIsNamed(t *testing.T) {
	a := startApp(t)
	for setting, want := range map[string]string{
		"TFSTEADY_WEBHOOK_SECRET=":                           "TFSTEADY_WEBHOOK_SECRET must be set",
		"TFSTEADY_PRIVATE_KEY=hunter2":                       "TFSTEADY_PRIVATE_KEY: not an RSA private key",
		"TFSTEADY_ADDR=" + a.url[len("http://"):]:            "TFSTEADY_ADDR: ",
		"TFSTEADY_DATABASE_URL=postgres://me:hunter2@host:x": "TFSTEADY_DATABASE_URL: not a PostgreSQL URL",
		a.env[5]: "TFSTEADY_DATA_DIR: another tfsteady is using",
	} {
		second := exec.Command(binary, "serve")
		second.Env = append(newApp(t, a.Server).env, setting)
		output, _ := second.CombinedOutput()
		if second.ProcessState.ExitCode() != 2 || !strings.Contains(string(output), want) || strings.Contains(string(output), "hunter2") {
			t.Errorf("with %s: status %d, output %s", setting, second.ProcessState.ExitCode(), output)
		}
	}
}
