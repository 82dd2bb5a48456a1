package main

import (
	"fmt"
	"strings"
	"testing"
)

// shownState is `terraform show -json` with an instance of terraform_data.user for each name.
func shownState(sensitive bool, names ...string) string {
	var resources []string
	for i, name := range names {
		resources = append(resources, fmt.Sprintf(`{
			"address": "terraform_data.user[%[1]d]", "mode": "managed", "type": "terraform_data", "name": "user", "index": %[1]d,
			"provider_name": "terraform.io/builtin/terraform",
			"values": {"id": "id-%[1]d", "input": null, "output": null, "triggers_replace": %[2]q},
			"sensitive_values": {"triggers_replace": %[3]t}}`, i, name, sensitive))
	}
	return `{"format_version": "1.0", "terraform_version": "1.15.0", "values": {"root_module": {"resources": [` + strings.Join(resources, ",") + `]}}}`
}

func TestStateSaysWhatExists(t *testing.T) {
	w := newWorkspace(t, "main.tf", threeUsers, "two.json", shownState(false, "bea", "carl"), "none.json", shownState(false),
		"raw.json", `{"version": 4, "lineage": "x"}`)
	w.run("check --state two.json", 1, "failure[index-shift] terraform_data.user", `"bea"`)
	w.run("instances --state two.json", 0, "-/+ terraform_data.user[1]", "+ terraform_data.user[2]")
	w.run("check --state none.json", 0)
	w.run("check --state raw.json", 2, "raw.json", "terraform show -json")
}

func TestEachRootAndEnvironmentHasItsOwnState(t *testing.T) {
	staged := strings.Replace(threeUsers, `["ada", "bea", "carl"]`, "var.users", 1) + `variable "users" {}`
	w := newWorkspace(t, "live/a/main.tf", threeUsers, "live/b/main.tf", threeUsers, "live/c/main.tf", staged,
		"live/c/dev.tfvars", `users = ["bea", "carl"]`, "live/c/prod.tfvars", `users = ["ada", "bea", "carl"]`,
		"two.json", shownState(false, "bea", "carl"), "all=three.json", shownState(false, "ada", "bea", "carl"))
	hit := func(args string) (where []string) {
		for _, f := range w.report("check "+args, 1).Findings {
			for _, e := range f.Environments {
				if f.Rule == "index-shift" {
					where = append(where, e.Root+"@"+e.Name)
				}
			}
		}
		return where
	}
	for args, want := range map[string]string{
		"--state live/a=two.json --state live/b=all=three.json":        "[live/a@default]",
		"live --state a=all=three.json --state live/b/=two.json":       "[b@default]",
		"--state live/c@dev=two.json --state live/c@prod=two.json":     "[live/c@prod]",
		"--base . --state live/a=two.json --state live/c@dev=two.json": "[live/a@default]",
	} {
		if got := fmt.Sprint(hit(args)); got != want {
			t.Errorf("%s: got %s, want %s", args, got, want)
		}
	}
	w.run("check live/a --state all=three.json", 0)
	w.run("check --state two.json", 2, "--state live/a=two.json")
	w.run("check --state live/c=two.json", 2, "dev, prod", "--state live/c@dev=two.json")
	w.run("check --state live/c@qa=two.json", 2, "no environment qa", "dev, prod")
	w.run("check --state live=two.json", 2, "live, which is no root")
	w.run("check --state live/a=two.json --state live/a=all=three.json", 2, "are both for")
}

func TestSuggestedSettingsDecideTheBlocks(t *testing.T) {
	const module = `variable "zones" { type = list(string) }
variable "stage" {}
data "aws_subnets" "all" {}
module "far" { source = "acme/far/aws" }
resource "terraform_data" "zone" { count = length(var.zones) }
resource "terraform_data" "prod" { count = var.stage == "prod" ? 1 : 0 }
resource "terraform_data" "subnet" { for_each = toset(data.aws_subnets.all.ids) }
resource "terraform_data" "far" { for_each = toset([module.far.name]) }
`
	const unit = `terraform { source = "../../module" }
inputs = { stage = get_env("STAGE", "dev"), zones = split(",", run_cmd("zones")) }`
	w := newWorkspace(t, "module/main.tf", module, "live/a/terragrunt.hcl", unit, "live/b,c/terragrunt.hcl", unit)
	_, lines, _ := strings.Cut(w.run("check --format markdown", 0, "0 of 8 blocks", `STAGE = "..." # 2 blocks`), "```hcl\n")
	lines, _, _ = strings.Cut(lines, "```")
	w.run("check", 0, ".tfsteady.hcl", `zones = ["..."]`)
	w.write(".tfsteady.hcl", lines)
	if c := w.report("check", 0).Coverage; c.Decided != 8 || c.OutsideValues != nil {
		t.Errorf("%s\nleaves %+v", lines, c)
	}
}

func TestSensitiveValueInAStateIsNeverPrinted(t *testing.T) {
	const secret = "hunter2"
	readers := `
resource "terraform_data" "login" {
  for_each = toset([terraform_data.user[0].triggers_replace])
}
`
	w := newWorkspace(t, "main.tf", threeUsers+readers, "state.json", shownState(true, secret, "ada"))
	for _, args := range []string{
		"check", "check --format json", "check --format sarif", "check --format github", "check --format markdown",
		"instances", "instances --format json", "check --fix",
	} {
		out, _ := w.command(args + " --state state.json").CombinedOutput()
		if text := string(out); strings.Contains(text+w.read("main.tf"), secret) || !strings.Contains(text, "terraform_data.user") {
			t.Errorf("tfsteady %s prints:\n%s", args, text)
		}
	}
}

func TestSchemaAddsAProvider(t *testing.T) {
	w := newWorkspace(t, "main.tf", `terraform {
  required_providers {
    acme = { source = "acme/acme" }
  }
}

resource "acme_queue" "jobs" {}

resource "terraform_data" "alarm" {
  for_each = toset([acme_queue.jobs.url])
}
`, "schemas.json", `{"format_version": "1.0", "provider_schemas": {"registry.terraform.io/acme/acme": {"resource_schemas": {
		"acme_queue": {"block": {"attributes": {"url": {"type": "string", "computed": true}}}}}}}}`)
	w.run("check", 0, "the keys of 0 of 1 block")
	w.run("check --schema schemas.json", 1, "failure[unknown-keys] terraform_data.alarm", "acme_queue.jobs")
	w.run("check --schema main.tf", 2, "main.tf")
}
