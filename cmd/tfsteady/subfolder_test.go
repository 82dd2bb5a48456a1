package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tfsteady/analyzer/finding"
)

const userModule = `variable "users" {
  type = list(string)
}

resource "terraform_data" "user" {
  count            = length(var.users)
  triggers_replace = var.users[count.index]
}
`

func stack(users string) string {
	return "terraform {\n  backend \"local\" {}\n}\n\nmodule \"users\" {\n  source = \"../../modules/users\"\n  users  = " + users + "\n}\n"
}

// inStack commits a repository with two stacks, copies it to old, and inserts a user in each.
func inStack(t *testing.T) (top, prod workspace) {
	outer := newWorkspace(t, "repo/modules/users/main.tf", userModule, "repo/.tfsteady.hcl", `rule "positional-keys" { enabled = false }`,
		"repo/stacks/prod/main.tf", stack(`["bea", "carl"]`), "repo/stacks/dev/main.tf", stack(`["dora"]`), "repo/docs/notes.txt", "")
	top = workspace{t, filepath.Join(outer.dir, "repo")}
	if err := os.CopyFS(filepath.Join(outer.dir, "old"), os.DirFS(top.dir)); err != nil {
		t.Fatal(err)
	}
	top.git("init --initial-branch=main")
	top.git("add --all")
	top.git("commit --message=Start")
	top.write("stacks/prod/main.tf", stack(`["ada", "bea", "carl"]`), "stacks/broken/main.tf", "{")
	return top, workspace{t, filepath.Join(top.dir, "stacks/prod")}
}

func TestFolderInARepository(t *testing.T) {
	top, prod := inStack(t)
	if report := prod.report("check", 0); len(report.Findings)+len(report.Skipped) > 0 || report.Coverage.Roots != 1 || report.Coverage.Decided != 1 {
		t.Errorf("got %+v", report)
	}
	for _, base := range []string{"main", "../../../old", "../../../old/stacks/prod"} {
		report := prod.report("check --base "+base, 1)
		if found := report.Findings; len(found) != 1 || found[0].File != "../../modules/users/main.tf" || found[0].Root != "." || len(report.Skipped) > 0 ||
			!slices.ContainsFunc(found[0].Causes, func(c finding.Cause) bool { return c.File == "main.tf" }) {
			t.Errorf("against %s: got %+v", base, report)
		}
	}
	prod.run("check --base main", 1, "../../modules/users/main.tf:6", "6 |   count ")
	top.run("check --base main stacks/prod --format github", 1, "::error file=modules/users/main.tf,line=6")
	top.run("check stacks/dev --base main", 0)
	top.run("check docs", 2, "no Terraform files found in docs")
	top.run("instances modules/users", 0, "modules/users")
}

func TestFolderWithItsOwnSettings(t *testing.T) {
	top, _ := inStack(t)
	top.run("check stacks", 1, "not analysed: stacks/broken/main.tf")
	top.write("stacks/.tfsteady.hcl", `exclude = ["broken"]`)
	top.run("check stacks", 0)
}

func TestFixFromAFolderServesTheOtherRoots(t *testing.T) {
	top, prod := inStack(t)
	top.write("stacks/broken/main.tf", "")
	prod.run("check --base main --fix", 0, "wrote ../../modules/users/main.tf")
	if top.run("check --base main", 0); !strings.Contains(top.read("modules/users/main.tf"), "for_each") {
		t.Errorf("the module is\n%s", top.read("modules/users/main.tf"))
	}
}
