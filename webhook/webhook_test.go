package webhook

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"tfsteady/internal/github/job"
	"tfsteady/internal/service/metrics"
)

const (
	secret = "s3cret"
	commit = "0123456789abcdef0123456789abcdef01234567"
)

func sign(secret, body string) string {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte(body))
	return fmt.Sprintf("sha256=%x", mac.Sum(nil))
}

func body(action, fields string) string {
	return `{"action": "` + action + `", "installation": {"id": 7}, "sender": {"login": "dev"},
		"repository": {"id": 9, "name": "infra", "owner": {"login": "acme"}}, ` + strings.ReplaceAll(fields, "HEAD", commit) + `}`
}

const pull = `"pull_request": {"number": 12, "head": {"sha": "HEAD"}}`

// deliver returns the status, and the job that was stored or nil.
func deliver(h Handler, event, signature string, body io.Reader) (status int, stored *job.Job) {
	h.AppID, h.Metrics, h.Log = 4711, metrics.New(), slog.New(slog.DiscardHandler)
	if h.Enqueue == nil {
		h.Enqueue = func(_ context.Context, j job.Job) error {
			stored = &j
			return nil
		}
	}
	request, response := httptest.NewRequest(http.MethodPost, "/webhook", body), httptest.NewRecorder()
	request.Header.Set("X-GitHub-Event", event)
	request.Header.Set("X-GitHub-Delivery", "d-1")
	request.Header.Set("X-Hub-Signature-256", signature)
	h.ServeHTTP(response, request)
	return response.Code, stored
}

func TestEventsBecomeJobs(t *testing.T) {
	const run = `"check_run": {"id": 3, "head_sha": "HEAD", "external_id": "v=1&pull=12", "app": {"id": 4711}}`
	twelve := job.Subject{Pull: 12}
	for name, c := range map[string]struct {
		event, body string
		want        *job.Job
	}{
		"opened":    {"pull_request", body("opened", pull), &job.Job{Action: job.Review, Subject: twelve}},
		"pushed":    {"pull_request", body("synchronize", pull+`, "before": "b"`), &job.Job{Action: job.Review, Subject: twelve, Before: "b"}},
		"new base":  {"pull_request", body("edited", pull+`, "changes": {"base": {"ref": {}}}`), &job.Job{Action: job.Review, Subject: twelve}},
		"new title": {"pull_request", body("edited", pull+`, "changes": {"title": {}}`), nil},
		"closed":    {"pull_request", body("closed", pull), nil},
		"merge group": {
			"merge_group", body("checks_requested", `"merge_group": {"head_sha": "HEAD", "base_sha": "b", "head_ref": "refs/heads/gh-readonly-queue/pr-1-a/pr-12-b"}`),
			&job.Job{Action: job.Review, Subject: job.Subject{Pull: 12, GroupBase: "b"}},
		},
		"re-run":            {"check_run", body("rerequested", run), &job.Job{Action: job.Rerun, Subject: twelve}},
		"another App's run": {"check_run", body("rerequested", strings.Replace(run, "4711", "1", 1)), nil},
		"echo":              {"check_run", body("completed", run), nil},
		"button": {
			"check_run", body("requested_action", run+`, "requested_action": {"identifier": "fix"}`),
			&job.Job{Action: job.Fix, Subject: twelve, Run: 3, Sender: "dev"},
		},
		"unknown button": {"check_run", body("requested_action", run+`, "requested_action": {"identifier": "review"}`), nil},
		"re-run all":     {"check_suite", body("rerequested", `"check_suite": {"head_sha": "HEAD", "app": {"id": 4711}}`), &job.Job{Action: job.RerunSuite}},
		"ping":           {"ping", `{"zen": "Keep it logically awesome."}`, nil},
	} {
		status, got := deliver(Handler{Secret: secret}, c.event, sign(secret, c.body), strings.NewReader(c.body))
		if c.want != nil {
			c.want.Delivery, c.want.Installation, c.want.Head = "d-1", 7, commit
			c.want.Repo = job.Repo{ID: 9, Owner: "acme", Name: "infra"}
		}
		if status/100 != 2 || (got == nil) != (c.want == nil) || got != nil && *got != *c.want {
			t.Errorf("%s: status %d, job %+v, want %+v", name, status, got, c.want)
		}
	}
}

func TestEventsKeepTheIndexCurrent(t *testing.T) {
	const push = `{"installation": {"id": 7}, "repository": {"id": 9, "name": "infra", "owner": {"login": "acme"}, "default_branch": "trunk", "pushed_at": 1700000000}, "ref": "refs/%s"}`
	const installation = `{"action": %q, "installation": {"id": 7, "account": {"login": "acme"}}, "repositories_removed": [{"id": 9}]}`
	whole := &job.Repo{Owner: "acme"}
	for _, c := range []struct {
		event, body string
		want        *job.Repo
	}{
		{"push", fmt.Sprintf(push, "heads/trunk"), &job.Repo{ID: 9, Owner: "acme", Name: "infra"}},
		{"push", fmt.Sprintf(push, "heads/topic"), nil},
		{"push", fmt.Sprintf(push, "tags/trunk"), nil},
		{"installation_repositories", fmt.Sprintf(installation, "removed"), whole},
		{"installation", fmt.Sprintf(installation, "deleted"), whole},
		{"installation", fmt.Sprintf(installation, "created"), nil},
	} {
		status, got := deliver(Handler{Secret: secret, AllowedOwners: []string{"acme"}}, c.event, sign(secret, c.body), strings.NewReader(c.body))
		if status/100 != 2 || (got == nil) != (c.want == nil) || got != nil && (got.Action != job.Reindex || got.Installation != 7 || got.Repo != *c.want) {
			t.Errorf("%s: status %d, job %+v", c.body, status, got)
		}
	}
}

func TestRefusals(t *testing.T) {
	opened, ours := body("opened", pull), Handler{Secret: secret}
	down := Handler{Secret: secret, Enqueue: func(context.Context, job.Job) error { return errors.New("disk full") }}
	headless, huge := body("opened", `"number": 12`), opened+strings.Repeat(" ", maxBodyBytes)
	for name, c := range map[string]struct {
		handler         Handler
		signature, body string
		status          int
	}{
		"no signature":     {ours, "", opened, 401},
		"another secret":   {ours, sign("other", opened), opened, 401},
		"another body":     {ours, sign(secret, opened), opened + " ", 401},
		"cut signature":    {ours, sign(secret, opened)[:39], opened, 401},
		"no secret set":    {Handler{}, sign("", opened), opened, 401},
		"a form":           {ours, sign(secret, "payload=x"), "payload=x", 400},
		"an empty body":    {ours, sign(secret, ""), "", 400},
		"no commit":        {ours, sign(secret, headless), headless, 400},
		"past the limit":   {ours, sign(secret, huge), huge, 413},
		"store is failing": {down, sign(secret, opened), opened, 503},
	} {
		// A MultiReader has no length, so the limit has to hold while reading.
		if status, stored := deliver(c.handler, "pull_request", c.signature, io.MultiReader(strings.NewReader(c.body))); status != c.status || stored != nil {
			t.Errorf("%s: status %d, job %+v", name, status, stored)
		}
	}
}
