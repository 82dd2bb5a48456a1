package checks

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"tfsteady/internal/github/job"
	"tfsteady/internal/testing/fakegithub"
)

const (
	backend = "terraform {\n  backend \"local\" {}\n}\n"
	consent = "share_with = [\"queue*\"]\n"
)

func queues(names string) fakegithub.Files {
	return fakegithub.Files{"main.tf": `variable "names" {
  type = list(string)
}

locals {
  names = ` + names + `
}

resource "terraform_data" "queue" {
  count            = length(local.names)
  triggers_replace = local.names[count.index]
}
`}
}

// organisation is a bench whose pull request sorts the list of the module acme/queues.
type organisation struct {
	*bench
	queued []job.Job
}

func newOrganisation(t *testing.T) *organisation {
	o := &organisation{bench: newBench(t)}
	o.repo.Delete()
	o.repo = o.github.Repo("acme/queues", queues("var.names"))
	o.repo.Tag("v1")
	o.pull = o.repo.Pull(queues("sort(var.names)"))
	o.job.Repo, o.job.Head = job.Repo{ID: o.repo.ID(), Owner: "acme", Name: "queues"}, o.pull.Head()
	o.runner.Enqueue = func(_ context.Context, j job.Job) error { o.queued = append(o.queued, j); return nil }
	return o
}

func (o *organisation) call(repository, ref string, names ...string) string {
	list, _ := json.Marshal(names)
	return fmt.Sprintf("module \"mail\" {\n  source = \"git::%s/%s.git?ref=%s\"\n  names  = %s\n}\n", o.github.URL, repository, ref, list)
}

// payroll is a root whose items the change shifts.
func (o *organisation) payroll(settings string) fakegithub.Files {
	files := fakegithub.Files{"prod/main.tf": backend + o.call("acme/queues", "main", "wages", "bonuses")}
	if settings != "" {
		files[".tfsteady.hcl"] = settings
	}
	return files
}

// check runs the check anew, and returns all that the pull request then shows.
func (o *organisation) check(conclusion string) string {
	o.Helper()
	o.job.Action, o.job.Delivery = job.Rerun, o.job.Delivery+"+"
	if err := o.runner.Run(o.Context(), o.job, last); err != nil {
		o.Fatal(err)
	}
	runs := o.pull.Runs()
	run := runs[len(runs)-1]
	shown := []string{run.Title, run.Summary}
	for _, annotation := range run.Annotations {
		shown = append(shown, annotation.GetTitle(), annotation.GetMessage())
	}
	for _, comment := range o.pull.Comments() {
		shown = append(shown, comment.Body)
	}
	if run.Conclusion != conclusion {
		o.Fatalf("the check is %s, want %s:\n%s", run.Conclusion, conclusion, strings.Join(shown, "\n"))
	}
	return strings.Join(shown, "\n")
}

func (o *organisation) shows(text string, want bool, parts ...string) {
	o.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) != want {
			o.Errorf("%q should be shown: %t, in\n%s", part, want, text)
		}
	}
}

func (o *organisation) stored() (entries string) {
	if err := o.runner.Index.DB.QueryRow(`SELECT coalesce(group_concat(entry), '') FROM tfsteady_index`).Scan(&entries); err != nil {
		o.Fatal(err)
	}
	return entries
}

var private = []string{"payroll", "wages", "module.mail"}

func TestCallersAreOneCommentAndARowEach(t *testing.T) {
	o := newOrganisation(t)
	o.github.Repo("acme/payroll", o.payroll(consent))
	o.github.Repo("acme/billing", fakegithub.Files{".tfsteady.hcl": consent, "main.tf": backend + o.call("acme/queues", "v1", "z", "y", "x")})
	o.github.Repo("acme/website", fakegithub.Files{".tfsteady.hcl": consent, "main.tf": backend + o.call("acme/queues", "main", "blog", "shop")})
	o.github.Repo("acme/secret", o.payroll(""))
	o.github.Repo("acme/handbook", fakegithub.Files{"README.md": "# Handbook\n"})
	o.shows(o.check("failure"), true,
		"| ❌ | `acme/payroll` | `main` (follows this branch) | 0 | **2** | 0 |", "| ⚠️ | `acme/billing` | `v1` | 0 | **2** | 0 |",
		"|  | `acme/website` | `main` (follows this branch) | 0 | 0 | 0 |", "1 repository calls this module and was not checked",
		"0 destroyed, 4 replaced in callers; 1 failure")
	comments := o.pull.Comments()
	if len(comments) != 1 || comments[0].Last != 6 {
		t.Fatalf("comments: %+v", comments)
	}
	o.shows(comments[0].Body, true, "acme/payroll", "in `prod`", "module.mail.terraform_data.queue[1]", "acme/billing")
	o.shows(comments[0].Body, false, "website", "secret")
	o.shows(o.stored(), false, private...)

	o.pull.Push(queues("[for name in var.names : name]"))
	o.job.Head = o.pull.Head()
	o.shows(o.check("success"), true, "**Fixed**")
	o.shows(o.pull.Comments()[0].Body, false, private...)
}

func TestBrokenCallIsShownWhereTheCodeIsDeleted(t *testing.T) {
	for name, c := range map[string]struct {
		head     fakegithub.Files
		comments int
		shows    string
	}{
		"a variable": {fakegithub.Files{"main.tf": strings.SplitN(queues("[]")["main.tf"], "\n", 5)[4]}, 1, "it sets `var.names`, which the change removes"},
		"the module": {fakegithub.Files{"queue/main.tf": queues("var.names")["main.tf"]}, 0, "leaves no module in the folder"},
	} {
		t.Run(name, func(t *testing.T) {
			o := newOrganisation(t)
			o.github.Repo("acme/payroll", o.payroll(consent))
			o.pull.ForcePush(c.head)
			o.job.Head = o.pull.Head()
			o.shows(o.check("failure"), true, "broken-call", c.shows, "| ❌ | `acme/payroll`, not fully checked")
			if comments := o.pull.Comments(); len(comments) != c.comments {
				t.Errorf("comments: %+v", comments)
			}
		})
	}
}

func TestWhoIsShown(t *testing.T) {
	const shown, counted, hidden = "shown", "counted", "hidden"
	for _, c := range []struct {
		module, caller, settings, organisation string
		fork                                   bool
		want                                   string
	}{
		{module: "public", caller: "public", want: shown},
		{module: "public", caller: "internal", settings: consent, want: hidden},
		{module: "public", caller: "private", settings: consent, want: hidden},
		{module: "internal", caller: "internal", want: shown},
		{module: "internal", caller: "private", want: counted},
		{module: "internal", caller: "private", settings: consent, want: shown},
		{module: "internal", caller: "internal", fork: true, want: hidden},
		{module: "private", caller: "public", want: shown},
		{module: "private", caller: "internal", want: counted},
		{module: "private", caller: "private", settings: `share_with = ["network"]`, want: counted},
		{module: "private", caller: "private", settings: consent, fork: true, want: hidden},
		{module: "private", caller: "public", fork: true, want: shown},
		{module: "private", caller: "private", organisation: consent, want: shown},
		{module: "private", caller: "private", organisation: consent, settings: "# Our own.\n", want: counted},
	} {
		t.Run(fmt.Sprintf("%+v", c), func(t *testing.T) {
			o := newOrganisation(t)
			o.repo.SetVisibility(c.module)
			o.github.Repo("acme/payroll", o.payroll(c.settings)).SetVisibility(c.caller)
			if c.organisation != "" {
				o.github.Repo("acme/.github", fakegithub.Files{".tfsteady.hcl": c.organisation})
			}
			if c.fork {
				o.pull.FromFork()
			}
			text := o.check(map[bool]string{true: "failure", false: "success"}[c.want == shown])
			o.shows(text, c.want == shown, private...)
			o.shows(text, c.want == counted, "1 repository calls")
			o.shows(text, c.want != hidden, "Callers")
		})
	}
}

// No event tells the App of any of these.
func TestCallerGoesWithTheNextCheck(t *testing.T) {
	for name, c := range map[string]struct {
		happens func(o *organisation, caller *fakegithub.Repo)
		deleted string
	}{
		"consent is withdrawn":      {func(o *organisation, r *fakegithub.Repo) { r.Commit("main", o.payroll("")) }, "queue*"},
		"it is removed":             {func(_ *organisation, r *fakegithub.Repo) { r.SetInstalled(false) }, "called"},
		"it is transferred":         {func(_ *organisation, r *fakegithub.Repo) { r.Transfer("rival/payroll") }, "called"},
		"the module is made public": {func(o *organisation, _ *fakegithub.Repo) { o.repo.Publish() }, ""},
		"its branch is reset, and the time of the last push stays": {func(_ *organisation, r *fakegithub.Repo) { r.Branch("main", r.Tip("before")) }, "queue*"},
	} {
		t.Run(name, func(t *testing.T) {
			o := newOrganisation(t)
			for n := range fewRepositories {
				o.github.Repo(fmt.Sprint("acme/other", n), nil)
			}
			caller := o.github.Repo("acme/payroll", o.payroll(consent))
			caller.Commit("before", o.payroll(""))
			o.shows(o.check("failure"), true, private...)
			c.happens(o, caller)
			text := o.check("success")
			o.shows(text, false, private...)
			o.shows(text, true, "**Withdrawn.**")
			o.shows(o.stored(), false, "acme", "main", caller.Tip("main"))
			if c.deleted != "" {
				o.shows(o.stored(), false, c.deleted)
			}
		})
	}
}

func TestCallerThatIsMadePrivateIsHidden(t *testing.T) {
	o := newOrganisation(t)
	o.repo.Publish()
	caller := o.github.Repo("acme/payroll", o.payroll(consent)).Publish()
	o.check("failure")
	caller.SetVisibility("private")
	o.shows(o.check("success"), false, append(private, "### Callers")...)
}

func TestNewCallerIsFoundWithoutAnEvent(t *testing.T) {
	o := newOrganisation(t)
	for n := range fewRepositories {
		o.github.Repo(fmt.Sprint("acme/other", n), nil)
	}
	caller := o.github.Repo("acme/payroll", fakegithub.Files{"main.tf": backend})
	o.check("success")
	caller.Commit("main", o.payroll(consent))
	o.check("failure")
}

func TestWaysToCallAModule(t *testing.T) {
	wrapper := func(o *organisation) fakegithub.Files {
		call := strings.Replace(o.call("acme/queues", "main"), "null", "var.names", 1)
		return fakegithub.Files{"main.tf": "variable \"names\" {}\n" + call}
	}
	for name, c := range map[string]struct {
		conclusion, shows string
		code              func(o *organisation) fakegithub.Files
	}{
		"through a release of a module that calls it no more": {"failure", "module.mail.module.mail", func(o *organisation) fakegithub.Files {
			between := o.github.Repo("acme/between", wrapper(o))
			between.Tag("v1")
			between.Commit("main", fakegithub.Files{"README.md": "Retired.\n"})
			return fakegithub.Files{"main.tf": backend + o.call("acme/between", "v1", "b", "a")}
		}},
		"through a module that the App cannot download": {"neutral", "it calls the module through", func(o *organisation) fakegithub.Files {
			o.github.Repo("acme/between", wrapper(o).With(fakegithub.Files{".tfsteady.hcl": `published_as = ["app.terraform.io/acme/between/aws"]`}))
			return fakegithub.Files{"main.tf": backend + "module \"m\" {\n  source = \"app.terraform.io/acme/between/aws\"\n  names = [\"b\", \"a\"]\n}\n"}
		}},
		"by the name that it had": {"failure", "queue[0]", func(o *organisation) fakegithub.Files {
			o.repo.Transfer("acme/old")
			o.repo.Transfer("acme/queues")
			return fakegithub.Files{"main.tf": backend + o.call("acme/old", "main", "b", "a")}
		}},
		"in a registry": {"success", "⚠️ | `acme/payroll` | `~> 1.0`", func(o *organisation) fakegithub.Files {
			settings := fakegithub.Files{".tfsteady.hcl": `published_as = ["app.terraform.io/Acme/queues/aws"]`}
			o.repo.Commit("main", queues("var.names").With(settings))
			o.pull.ForcePush(queues("sort(var.names)").With(settings))
			o.job.Head = o.pull.Head()
			return fakegithub.Files{"main.tf": backend + "module \"m\" {\n  source = \"app.terraform.io/acme/queues/aws\"\n  version = \"~> 1.0\"\n  names = [\"b\", \"a\"]\n}\n"}
		}},
		"from a Terragrunt unit": {"failure", "in `live/prod`", func(o *organisation) fakegithub.Files {
			return fakegithub.Files{"live/prod/terragrunt.hcl": fmt.Sprintf("terraform {\n  source = \"git::%s/acme/queues.git//.?ref=main\"\n}\ninputs = { names = [\"b\", \"a\"] }\n", o.github.URL)}
		}},
	} {
		t.Run(name, func(t *testing.T) {
			o := newOrganisation(t)
			o.github.Repo("acme/payroll", c.code(o).With(fakegithub.Files{".tfsteady.hcl": consent}))
			o.shows(o.check(c.conclusion), true, c.shows)
		})
	}
}

func TestUnreadableCallerIsRetriedAndNeverAPass(t *testing.T) {
	o := newOrganisation(t)
	o.github.Repo("acme/payroll", o.payroll(consent))
	o.check("failure")
	o.runner.Cache.Forget("acme/payroll")
	o.fail("/payroll/git/", http.StatusBadGateway)
	o.next(job.Rerun, 1, o.pull)
	o.attempt(first, retried, "failure", "")
	text := o.check("neutral")
	o.shows(text, true, "not fully checked: its files could not be read")
	o.shows(text, false, "**Fixed**", "**Withdrawn")
}

func TestUnchangedCallerCostsAtMostThreeCalls(t *testing.T) {
	o := newOrganisation(t)
	files := o.payroll(consent)
	for n := range 8 {
		files[fmt.Sprintf("prod/note%d.tf", n)] = fmt.Sprintf("# Note %d.\n", n)
	}
	o.github.Repo("acme/payroll", files)
	o.check("failure")
	for _, want := range []int{1, 3} { // with its files in memory, and without
		before := len(o.github.Calls("/repos/acme/payroll"))
		o.check("failure")
		if calls := o.github.Calls("/repos/acme/payroll")[before:]; len(calls) != want {
			t.Errorf("want %d calls, got %q", want, calls)
		}
		o.runner.Cache.Forget("acme/payroll")
	}
}

func (o *organisation) crowd() {
	o.github.Repo("acme/payroll", o.payroll(consent))
	for n := range maxIndexedByCheck {
		o.github.Repo(fmt.Sprint("acme/other", n), nil)
	}
}

// runQueued runs the job that was queued last.
func (o *organisation) runQueued() error {
	return o.runner.Run(o.Context(), o.queued[len(o.queued)-1], job.Attempt{Received: time.Now()})
}

func TestModuleWaitsForTheIndexWhichLeavesCallsToChecks(t *testing.T) {
	o := newOrganisation(t)
	o.crowd()
	o.repo.Spend(3500)
	now := job.Attempt{Received: time.Now()}
	o.attempt(now, retried, "")
	if _, waits := errors.AsType[*job.Postponed](o.runQueued()); !waits || len(o.github.Calls("/acme/other")) > 0 {
		t.Fatal("the index took calls that checks need")
	}
	o.repo.Spend(-3500)
	if err := o.runQueued(); err != nil {
		t.Fatal(err)
	}
	o.attempt(now, done, "failure")
}

func TestCheckThatDidNotWaitIsRenewed(t *testing.T) {
	for name, c := range map[string]struct {
		more       fakegithub.Files
		waited     time.Duration
		conclusion string
	}{
		"a repository with a state does not wait": {fakegithub.Files{"live/main.tf": backend}, 0, "neutral"},
		"a module waits only so long":             {nil, maxWaitForIndex, "neutral"},
	} {
		t.Run(name, func(t *testing.T) {
			o := newOrganisation(t)
			o.crowd()
			o.repo.Commit("main", queues("var.names").With(c.more))
			o.attempt(job.Attempt{Received: time.Now().Add(-c.waited)}, done, c.conclusion)
			o.shows(o.pull.Runs()[0].Summary, true, "have not been searched for callers yet")
			if err := errors.Join(o.runQueued(), o.runQueued()); err != nil { // the index, and then the check
				t.Fatal(err)
			}
			if runs := o.pull.Runs(); len(runs) != 2 || runs[1].Conclusion != "failure" {
				t.Errorf("runs: %+v", runs)
			}
		})
	}
}

func TestCheckTurnsGreenOnlyOnceTheIndexShowsNoCaller(t *testing.T) {
	o := newOrganisation(t)
	for n := range maxIndexedByCheck + 1 {
		o.github.Repo(fmt.Sprint("acme/other", n), nil)
	}
	o.repo.Commit("main", queues("var.names").With(fakegithub.Files{"live/main.tf": backend}))
	o.attempt(job.Attempt{Received: time.Now()}, done, "neutral")
	if err := errors.Join(o.runQueued(), o.runQueued()); err != nil {
		t.Fatal(err)
	}
	if runs := o.pull.Runs(); len(runs) != 2 || runs[1].Conclusion != "success" {
		t.Errorf("runs: %+v", runs)
	}
}

func TestAnyCheckWaitsForTheIndexOfASmallInstallation(t *testing.T) {
	o := newOrganisation(t)
	o.github.Repo("acme/payroll", o.payroll(consent))
	o.repo.Commit("main", queues("var.names").With(fakegithub.Files{"live/main.tf": backend}))
	end, now := o.outage(http.StatusBadGateway), job.Attempt{Received: time.Now()}
	o.attempt(now, retried, "")
	end()
	o.attempt(now, done, "failure")
}

func TestUnreadableTipCostsOnlyThatCaller(t *testing.T) {
	o := newOrganisation(t)
	o.github.Repo("acme/payroll", o.payroll(consent))
	o.github.Repo("acme/billing", fakegithub.Files{".tfsteady.hcl": consent, "main.tf": backend + o.call("acme/queues", "main", "z", "y")})
	o.check("failure")
	o.outage(http.StatusBadGateway)
	text := o.check("failure")
	o.shows(text, true, "| ❌ | `acme/billing`", "1 of the callers could not be read")
	o.shows(text, false, "payroll", "wages", "share_with", "could not be searched")
}

func TestRepositoryThatKeepsFailingIsLeftOutAndCounted(t *testing.T) {
	o := newOrganisation(t)
	o.crowd()
	o.fail("/other7/", http.StatusBadGateway)
	o.attempt(job.Attempt{Received: time.Now()}, retried, "")
	if o.runQueued() == nil || o.runner.Run(t.Context(), o.queued[0], job.Attempt{Failures: maxIndexFailures}) != nil {
		t.Fatal("the repository was given up at once, or never")
	}
	o.shows(o.check("failure"), true, "1 of the other repositories could not be searched")
}

// giveUpIndexing runs the last attempt of a background job.
func (o *organisation) giveUpIndexing() {
	indexing := job.Job{Action: job.Index, Installation: o.job.Installation, Delivery: "index"}
	if err := o.runner.Run(o.Context(), indexing, job.Attempt{Failures: maxIndexFailures}); err != nil {
		o.Fatal(err)
	}
}

// outage fails the calls about acme/payroll until it is ended.
func (o *organisation) outage(status int) (end func()) {
	var over atomic.Bool
	o.github.Intercept(func(w http.ResponseWriter, r *http.Request, serve http.Handler) {
		if !over.Load() && strings.Contains(r.URL.Path, "/payroll/") {
			w.WriteHeader(status)
			return
		}
		serve.ServeHTTP(w, r)
	})
	return func() { over.Store(true) }
}

func TestKnownCallerOutlastsAnOutage(t *testing.T) {
	for _, status := range []int{http.StatusBadGateway, http.StatusForbidden} {
		t.Run(http.StatusText(status), func(t *testing.T) {
			o := newOrganisation(t)
			for n := range fewRepositories {
				o.github.Repo(fmt.Sprint("acme/other", n), nil)
			}
			caller := o.github.Repo("acme/payroll", o.payroll(consent))
			o.check("failure")
			caller.Commit("main", o.payroll(consent+"# Edited.\n"))
			end := o.outage(status)
			o.giveUpIndexing()
			o.shows(o.check("neutral"), false, private...)
			end()
			o.check("failure")
		})
	}
}

func TestRepositoryThatWasLeftOutIsTriedAgain(t *testing.T) {
	o := newOrganisation(t)
	o.crowd()
	end := o.outage(http.StatusBadGateway)
	o.giveUpIndexing()
	end()
	text := o.check("neutral")
	o.shows(text, true, "1 of the other repositories could not be searched", "1 of the other repositories may call this module")
	o.shows(text, false, "payroll")
	const aged = `UPDATE tfsteady_index SET entry = json_replace(entry, '$.retry_at', '2020-01-01T00:00:00Z')`
	if _, err := o.runner.Index.DB.Exec(aged); err != nil {
		t.Fatal(err)
	}
	o.check("failure")
}
