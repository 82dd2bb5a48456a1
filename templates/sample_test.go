package templates_test

import (
	"encoding/json"
	"testing/fstest"

	"tfsteady/analyzer/finding"
	"tfsteady/templates"
)

const commit = "0123456789abcdef0123456789abcdef01234567"

var head = fstest.MapFS{
	"main.tf": {Data: []byte(`locals {
  users = ["ada", "bea", "carl"]
}

resource "terraform_data" "user" {
  count            = length(local.users)
  triggers_replace = local.users[count.index]
}
`)},
	"stacks/my app/outputs.tf": {Data: []byte("\ufeffoutput \"bucket\" {\r\n  value = terraform_data.bucket[0].id\r\n}")},
	"prod.tfvars":              {Data: []byte("password = \"hunter2\"\n")},
}

var pull = templates.PullRequest{Head: head, BlobURL: "https://github.example/acme/infra/blob/" + commit, MergeBase: commit, CanCommit: true}

var (
	plain = finding.Environment{Root: ".", Name: "default", Workspace: "default"}
	prod  = finding.Environment{Root: "stacks/my app", Name: "prod", VarFiles: []string{"common.tfvars", "prod.tfvars"}, Workspace: "live"}
)

var shift = finding.Finding{
	Rule: finding.IndexShift, Level: finding.Failure, Fingerprint: "f1", Address: "terraform_data.user",
	Message: `Terraform will replace 2 instances of terraform_data.user, because "ada" now stands before them.`,
	File:    "main.tf", Line: 6, EndLine: 6, Root: ".", Environments: []finding.Environment{plain},
	Instances: []string{"terraform_data.user[0]", "terraform_data.user[1]"},
	Shifts:    []finding.Shift{{Index: "0", Before: `"bea"`, After: `"ada"`}, {Index: "1", Before: `"carl"`, After: `"bea"`}, {Index: "2", After: `"carl"`}},
	Causes: []finding.Cause{
		{File: "main.tf", Line: 2, Message: `local.users gains "ada" at index 0`},
		{File: "deleted.tf", Line: 7, Message: "local.users[count.index] picks an item by position"},
	},
	Fix: &finding.Fix{Summary: "Use for_each, and add a moved block for each instance.", Edits: []finding.Edit{
		{File: "main.tf", Line: 6, EndLine: 7, Text: "  for_each         = toset(local.users)\n  triggers_replace = each.value\n"},
		{File: "moved.tf", Line: 1, EndLine: 0, Text: "moved {\n  from = terraform_data.user[0]\n  to   = terraform_data.user[\"bea\"]\n}\n"},
	}},
}

var absent = finding.Finding{
	Rule: finding.AbsentInstance, Level: finding.Warning, Fingerprint: "f2", Address: "output.bucket",
	Message: "The plan fails when var.logging = false: terraform_data.bucket then has no instance (its count is 0).",
	File:    "stacks/my app/outputs.tf", Line: 2, EndLine: 3, Root: prod.Root, Environments: []finding.Environment{prod, {Root: "stacks/db"}},
	Inputs: map[string]any{"logging": false, "tags": map[string]any{"a b": "${x}", "n": []any{json.Number("1"), nil}}},
	Fix: &finding.Fix{Summary: "Use one(terraform_data.bucket[*].id).", Edits: []finding.Edit{
		{File: "stacks/my app/outputs.tf", Line: 2, EndLine: 3, Text: "  value = one(terraform_data.bucket[*].id)\r\n}"},
	}},
}

var inValues = finding.Finding{
	Rule: finding.PlanContract, Level: finding.Notice, Fingerprint: "f3", Address: "var.password",
	Message: "var.password is now needed at plan time.", Remedy: "Decide with a separate boolean.", File: "prod.tfvars", Line: 1, EndLine: 1, Root: ".",
}

func sampleReport() *finding.Report {
	return &finding.Report{
		Findings: []finding.Finding{absent, shift, inValues},
		Skipped: []finding.Skip{
			{File: "main.tf", Line: 1, Reason: "module.vpc is remote; use --fetch"},
			{Reason: "the analysis was stopped at the time limit", Blocking: true},
		},
		Coverage: finding.Coverage{Roots: 2, Blocks: 3, Decided: 2, Undecided: []finding.Undecided{
			{Root: ".", Address: "aws_subnet.this", File: "main.tf", Line: 3, Reason: "it depends on data.aws_availability_zones.all"},
		}},
		Plans: []finding.Plan{
			{Environment: prod, Engine: "OpenTofu 1.11", Undecided: []string{"aws_subnet.this"}},
			{
				Environment: plain, Engine: "Terraform 1.15", Instances: []string{"a.kept", "a.new", "a.renamed"},
				Added: []string{"a.new"}, Moved: []finding.Move{{From: "a.old", To: "a.renamed"}}, Destroyed: []string{"a.gone"},
				Updated: []string{"a.renamed"}, Unsure: []string{"a.odd"},
				Replaced: []finding.Replacement{{Address: "a.subnet", ForcedBy: []string{"vpc_id"}, Cause: "vpc_id is known only after apply, as a.vpc is replaced"}},
			},
		},
		Ignored:  []finding.Ignored{{Rule: finding.AddressChange, Address: "a.gone", File: "main.tf", Line: 4, Reason: "rebuilt on purpose"}},
		Loosened: []string{"exclude gains examples/**"},
		FailOn:   finding.Failure,
	}
}
