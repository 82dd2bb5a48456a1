package e2e

import (
	"fmt"
	"strings"
	"testing"

	"tfsteady/internal/testing/fakegithub"
)

func TestSuggestionIsCommittedAndTheFindingGoes(t *testing.T) {
	for name, lineEnd := range map[string]string{"LF": "\n", "CRLF": "\r\n"} {
		t.Run(name, func(t *testing.T) {
			a := startApp(t)
			saved := func(files fakegithub.Files) fakegithub.Files {
				return files.With(fakegithub.Files{"outputs.tf": strings.ReplaceAll(files["outputs.tf"], "\n", lineEnd)})
			}
			_, pull := a.open(optional, saved(risky))

			run := a.checked(pull, 1, "success")
			if len(run.Annotations) != 1 {
				t.Fatalf("annotations: %v", run.Annotations)
			}
			note := run.Annotations[0]
			if got := fmt.Sprint(note.GetAnnotationLevel(), " ", note.GetPath(), ":", note.GetStartLine()); got != "warning outputs.tf:2" {
				t.Errorf("annotation is %s", got)
			}
			contains(t, note.GetTitle()+note.GetMessage(), "absent-instance", "enabled = false")
			if comment := a.commented(pull, 1)[0]; comment.Path != "outputs.tf" || comment.First != 2 || comment.Last != 2 {
				t.Errorf("comment is at %s:%d-%d", comment.Path, comment.First, comment.Last)
			}

			a.send(pull.CommitSuggestions())
			if got, want := pull.Files()["outputs.tf"], saved(safe)["outputs.tf"]; got != want {
				t.Errorf("the suggestion gave %q, want %q", got, want)
			}
			if run := a.checked(pull, 1, "success"); len(run.Annotations) != 0 {
				t.Errorf("annotations after the fix: %v", run.Annotations)
			}
			comment := a.commented(pull, 1)[0]
			contains(t, comment.Body, "Fixed", pull.Head()[:7])
			if _, suggests := comment.Suggestion(); suggests || comment.ResolvedBy != "" || pull.Reviews() != 1 {
				t.Errorf("%d reviews, and the retired comment is %+v", pull.Reviews(), comment)
			}
		})
	}
}

func TestNothingIsSaidWhenAllIsWell(t *testing.T) {
	a := startApp(t)
	_, pull := a.open(optional, safe)
	a.checked(pull, 1, "success")
	if pull.Reviews() != 0 {
		t.Error("it reviewed")
	}
}

func TestRepositoryWithoutTerraformIsNotRead(t *testing.T) {
	a := startApp(t)
	_, pull := a.open(fakegithub.Files{"main.go": "package main\n"}, fakegithub.Files{"main.go": "package app\n", "values.json": "{}"})
	a.checked(pull, 1, "success")
	if calls := a.Calls("/repos/"); len(calls) > 6 || len(a.Calls("/blobs/")) > 0 {
		t.Errorf("calls: %q", calls)
	}
}

func TestCommentStandsOnTheEditedLine(t *testing.T) {
	a := startApp(t)
	names := []string{"a", "b", "c", "d", "e", "g", "h"}
	_, pull := a.open(workers(names...), workers("a", "b", "c", "d", "e", "f", "g", "h"))

	if note := a.checked(pull, 1, "failure").Annotations[0]; note.GetPath() != "main.tf" {
		t.Errorf("annotation is in %s", note.GetPath())
	}
	comment := a.commented(pull, 1)[0]
	if _, suggests := comment.Suggestion(); suggests || comment.Path != "locals.tf" || comment.First != 8 || comment.Last != 8 {
		t.Errorf("comment: %+v", comment)
	}
	contains(t, comment.Body, "terraform_data.worker[5]", "```diff", "--fix")
}

func TestChangeToADataFileIsAnalysed(t *testing.T) {
	a := startApp(t)
	base := workers().With(fakegithub.Files{
		"locals.tf":  "locals {\n  names = yamldecode(file(\"${path.module}/names.yaml\"))\n}\n",
		"names.yaml": "- b\n- c\n",
	})
	_, pull := a.open(base, base.With(fakegithub.Files{"names.yaml": "- a\n- b\n- c\n"}))
	contains(t, a.checked(pull, 1, "failure").Summary, "index-shift")
	if comment := a.commented(pull, 1)[0]; comment.Path != "names.yaml" || comment.Last != 1 {
		t.Errorf("comment: %+v", comment)
	}
}

func TestNoCommentIsPostedTwice(t *testing.T) {
	a := startApp(t)
	repo, pull := a.open(optional, risky)
	opened := pull.Event("opened")

	a.send(opened, opened, pull.Event("ready_for_review"))
	a.send(a.checked(pull, 1, "success").Rerun())
	a.send(a.checked(pull, 2, "success").RerunSuite())
	a.checked(pull, 3, "success")

	moved := risky.With(fakegithub.Files{"outputs.tf": "# Outputs.\n\n" + risky["outputs.tf"]})
	a.send(pull.Push(moved))
	notes := fakegithub.Files{"README.md": "Notes\n"}
	repo.Commit("main", optional.With(notes))
	a.send(pull.ForcePush(moved.With(notes)))

	a.checked(pull, 1, "success")
	comment := a.commented(pull, 1)[0]
	if text, _ := comment.Suggestion(); pull.Reviews() != 1 || comment.Last != 4 || text != "  value = one(terraform_data.archive[*].id)\n" {
		t.Errorf("%d reviews, comment %+v", pull.Reviews(), comment)
	}
}

func TestFixedThreadIsResolvedAndReopened(t *testing.T) {
	a := startApp(t)
	repo := a.Repo("acme/infra", optional)
	repo.GrantPush()
	pull := repo.Pull(risky)
	a.send(pull.Event("opened"))

	a.send(pull.Push(safe))
	if comment := a.commented(pull, 1)[0]; comment.ResolvedBy != fakegithub.Bot || !strings.Contains(comment.Body, "Fixed") {
		t.Errorf("after the fix: %+v", comment)
	}
	a.send(pull.Push(risky))
	if comment := a.commented(pull, 1)[0]; comment.ResolvedBy != "" || strings.Contains(comment.Body, "Fixed") {
		t.Errorf("after the fault came back: %+v", comment)
	}

	pull.Resolve(0)
	a.send(pull.Push(safe))
	a.send(pull.Push(risky))
	if comment := a.commented(pull, 1)[0]; comment.ResolvedBy != fakegithub.Pusher {
		t.Errorf("a thread that a person resolved: %+v", comment)
	}
}

func TestCopiedMarkerIsNotTheApps(t *testing.T) {
	a := startApp(t)
	repo, first := a.open(optional, risky)
	second := repo.Pull(risky)
	second.Say("outputs.tf", 2, a.commented(first, 1)[0].Body)
	a.send(second.Event("opened"))
	if comment := a.commented(second, 2)[1]; comment.Author != fakegithub.Bot {
		t.Errorf("comment: %+v", comment)
	}
}

func TestSyntaxErrorFailsAndFixesNothing(t *testing.T) {
	a := startApp(t)
	_, pull := a.open(optional, risky)
	a.send(pull.Push(risky.With(fakegithub.Files{"extra.tf": "locals {\n  a = = 1\n}\n"})))

	notes := a.checked(pull, 1, "failure").Annotations
	if last := notes[len(notes)-1]; last.GetPath() != "extra.tf" || last.GetStartLine() != 2 {
		t.Errorf("annotations: %v", notes)
	}
	if comment := a.commented(pull, 1)[0]; strings.Contains(comment.Body, "Fixed") {
		t.Errorf("comment: %s", comment.Body)
	}
}

func TestManyFindingsAreAllAnnotatedAndFewCommented(t *testing.T) {
	a := startApp(t)
	head := optional.With(nil)
	for n := range 310 { // more files than a comparison lists
		head[fmt.Sprintf("notes/%03d.md", n)] = fmt.Sprintln(n)
	}
	for n := range 70 {
		head[fmt.Sprintf("out_%02d.tf", n)] = fmt.Sprintf(
			"resource \"terraform_data\" \"r%d\" {\n  count = var.enabled ? 1 : 0\n}\n\noutput \"o%[1]d\" {\n  value = terraform_data.r%[1]d[0].id\n}\n", n)
	}
	_, pull := a.open(optional, head)
	a.send(a.checked(pull, 1, "success").Rerun())

	if notes := a.checked(pull, 2, "success").Annotations; len(notes) != 70 {
		t.Errorf("%d annotations", len(notes))
	}
	a.commented(pull, 20)
	if blobs := a.Calls("/blobs/"); len(blobs) > 30 {
		t.Errorf("%d blobs were fetched one by one", len(blobs))
	}
}

func TestOrganisationSettingsAreTheDefault(t *testing.T) {
	a := startApp(t)
	a.Repo("acme/.github", fakegithub.Files{".tfsteady.hcl": "fail_on = \"never\"\n"})
	_, pull := a.open(optional, broken)
	contains(t, a.checked(pull, 1, "success").Summary, "advisory")

	own := fakegithub.Files{".tfsteady.hcl": "fail_on = \"failure\"\n"}
	strict := a.Repo("acme/strict", optional.With(own)).Pull(broken.With(own))
	a.send(strict.Event("opened"))
	a.checked(strict, 1, "failure")
}

func TestEnterpriseServer(t *testing.T) {
	t.Parallel()
	github := fakegithub.New(t)
	a := newApp(t, github, "TFSTEADY_GITHUB_API_URL="+github.URL+"/api/v3/")
	a.start()
	_, pull := a.open(optional, broken)
	a.checked(pull, 1, "failure")
	a.commented(pull, 1)
}
