package main

import (
	"fmt"
	"strings"
	"testing"

	"tfsteady/analyzer/finding"
)

const teamModule = `variable "users" {
  type = list(string)
}

resource "terraform_data" "user" {
  count            = length(var.users)
  triggers_replace = var.users[count.index]
}
`

func callerOf(source string) string {
	return fmt.Sprintf("terraform {\n  backend \"local\" {}\n}\n\nmodule \"team\" {\n  source = %q\n  users  = [\"bea\", \"ada\"]\n}\n", source)
}

func TestCallers(t *testing.T) {
	w := newWorkspace(t,
		"users/modules/team/main.tf", teamModule, "users/.tfsteady.hcl", `published_as = ["acme/users/aws"]`,
		"follows/main.tf", callerOf("github.com/Acme/terraform-users//modules/team"),
		"pinned/main.tf", callerOf("git::ssh://git@github.com/acme/terraform-users.git//modules/team?ref=v1"),
		"registry/main.tf", callerOf("acme/users/aws//modules/team"),
		"stranger/main.tf", callerOf("github.com/rival/users//modules/team"),
		"alone/main.tf", teamModule, "garbled/main.tf", callerOf("github.com/acme/terraform-users//modules/team")+"}", "prose/README.md", "",
	)
	for _, command := range []string{"init --initial-branch=main", "remote add origin git@github.com:acme/terraform-users.git", "add --all", "commit --message=Start"} {
		w.git("-C users " + command)
	}
	w.write("users/modules/team/main.tf", strings.Replace(teamModule, "= var.users[", "= sort(var.users)[", 1))

	w.run("check users --base main --caller follows", 1, "failure[index-shift]", "users/modules/team/main.tf:7", "caller: follows: 0 moved, 2 replaced")
	w.run("check users/modules/team --base HEAD --caller follows", 1, "failure[index-shift]")
	w.run("check users --base main --caller stranger", 0, "stranger does not call this module, as far as it could be read", "module.team was not analysed", "Partly checked")
	w.run("check users --base main --caller garbled", 0, "syntax error", "Partly checked")
	w.run("check users --base main --caller alone --caller prose", 0, "alone does not call this module, as no source", "github.com/acme/terraform-users", "it has no Terraform files")
	w.run("check users --caller follows", 2, "--caller needs --base")
	w.run("check users --base main --caller nowhere", 2, "--caller nowhere is no folder")
	for _, f := range w.report("check users --base main --caller pinned --caller registry --caller ./pinned", 0).Findings {
		if f.Rule == finding.IndexShift && f.Level == finding.Warning && len(f.Callers) == 2 {
			return
		}
	}
	t.Error("the pinned callers are not one warning")
}
