package driver

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"tfsteady/analyzer/internal/base/tree"
	"tfsteady/analyzer/internal/driver/stream"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/schema"
	"tfsteady/analyzer/internal/repo/layout"
	"tfsteady/analyzer/internal/repo/settings"
)

const (
	failsToday = `variable "keys" { default = ["x"] }
resource "terraform_data" "today" { for_each = var.keys }
`
	// failsLater needs the search for inputs.
	failsLater = `variable "on" { default = true }
resource "terraform_data" "later" { count = var.on ? 1 : 0 }
output "id" { value = terraform_data.later[0].id }
`
	pastALimit = `resource "terraform_data" "many" { count = 200000 }` + "\n"
)

func jobOf(roots ...string) *Job {
	files := fstest.MapFS{}
	for i, code := range roots {
		files[fmt.Sprintf("%c/main.tf", 'a'+i)] = &fstest.MapFile{Data: []byte(code)}
	}
	return &Job{Head: tree.New(files), Layout: layout.Options{Threads: 1}, Loader: config.NewLoader(context.Background(), nil), Settings: settings.Default(), Schemas: schema.Builtin()}
}

func verdict(j *Job) string {
	report := j.Collector.Report(nil)
	var parts []string
	for _, f := range report.Findings {
		parts = append(parts, f.Root+" "+string(f.Level))
	}
	for _, skip := range report.Skipped {
		kind := "is noted"
		if skip.Blocking {
			kind = "blocks"
		} else if skip.Unchecked && skip.Internal {
			kind = "is unchecked"
		}
		parts = append(parts, skip.File[:1]+" "+kind)
	}
	return strings.Join(parts, ", ")
}

func TestCheapPhaseGoesFirstForEveryRoot(t *testing.T) {
	j := jobOf(failsLater, failsToday)
	var got []string
	j.Send = func(u stream.Update) error {
		if u.Root != nil && u.Root.SameResults {
			got = append(got, fmt.Sprintf("root %d has the same", u.Root.Index))
		} else if u.Root != nil {
			got = append(got, fmt.Sprintf("root %d has %d", u.Root.Index, len(u.Root.Results)))
		} else if u.Fixes != nil && len(u.Fixes.Fixes) > 0 {
			got = append(got, "fixes")
		}
		return nil
	}
	const want = "root 0 has 0, root 1 has 1, root 0 has 1, root 1 has the same, fixes"
	if err := j.Run(t.Context()); err != nil || strings.Join(got, ", ") != want {
		t.Errorf("got %q, %v", got, err)
	}
	if got := verdict(j); got != "a warning, b failure" {
		t.Errorf("the report has %s", got)
	}
}

func TestTroubleCostsOnlyItsRootAndPhase(t *testing.T) {
	for name, c := range map[string]struct {
		first string
		// The spoilers are called on the first root, before each phase.
		beforePlan, beforeSearch func(*review)
		want                     string
	}{
		"none":                   {first: failsToday + failsLater, want: "a failure, a warning, b failure"},
		"a limit":                {first: pastALimit, want: "b failure, a blocks"},
		"a bug":                  {first: failsToday, beforePlan: func(r *review) { r.target.Head.Node = nil }, want: "b failure, a is unchecked"},
		"a bug in the search":    {first: failsToday + failsLater, beforeSearch: func(r *review) { r.pass.Environments[0] = nil }, want: "a failure, b failure, a is unchecked"},
		"a limit in the search":  {first: failsToday + failsLater, beforeSearch: func(r *review) { r.planned = -1 << 40 }, want: "a failure, b failure, a is noted"},
		"plans that were let go": {first: failsLater, beforeSearch: func(r *review) { r.pass = nil }, want: "a warning, b failure"},
	} {
		j := jobOf(c.first, failsToday)
		reviews, err := j.start(t.Context())
		if c.beforePlan != nil {
			c.beforePlan(reviews[0])
		}
		err = errors.Join(err, j.everyReview(t.Context(), reviews, j.planRoot))
		if c.beforeSearch != nil {
			c.beforeSearch(reviews[0])
		}
		err = errors.Join(err, j.everyReview(t.Context(), reviews, j.searchRoot))
		if got := verdict(j); err != nil || got != c.want {
			t.Errorf("%s: got %q, %v, want %q", name, got, err, c.want)
		}
	}
}

func TestFailedSendEndsTheJob(t *testing.T) {
	j, gone := jobOf(failsToday, failsToday, failsToday), errors.New("gone")
	j.Send = func(u stream.Update) error {
		if u.Root != nil {
			return gone
		}
		return nil
	}
	if err := j.Run(t.Context()); !errors.Is(err, gone) {
		t.Errorf("got %v", err)
	}
}
