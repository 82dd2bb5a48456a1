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
	w.run("instances --state two.json", 0, "    terraform_data.user[1]", "+ terraform_data.user[2]")
	w.run("check --state none.json", 0)
	w.run("check --state raw.json", 2, "raw.json", "terraform show -json")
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
