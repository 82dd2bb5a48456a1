package analyzer_test

import (
	"strings"
	"testing"

	"tfsteady/analyzer/finding"
)

// near is two changes that differ in one text, which stands where their files have "¤".
// With the safe text the fix holds for every input. With the harmful one it holds only for today's.
type near struct {
	base, head    revision
	safe, harmful string
	// writes is part of the safe change's fix.
	writes string
}

func (r revision) filled(text string) revision {
	if r == nil {
		return nil
	}
	files := revision{}
	for name, content := range r {
		files[name] = strings.ReplaceAll(strings.ReplaceAll(content, "¤", text), "; ", "\n") + "\n"
	}
	return files
}

func single(code string) revision { return revision{"main.tf": code} }

// shifted is a list whose first item goes, under a block with these arguments.
func shifted(first, second, arguments string) (base, head revision) {
	with := func(items string) revision {
		return single(`variable "items" {; default = [` + items + `]; }; resource "terraform_data" "x" {; count = length(var.items); ` +
			strings.ReplaceAll(arguments, "ITEM", "var.items[count.index]") + `; }`)
	}
	return with(first + ", " + second), with(second)
}

func keyedBy(first, second, arguments, safe, harmful, writes string) near {
	base, head := shifted(first, second, arguments)
	return near{base, head, safe, harmful, writes}
}

// library is a module with one example, which gives it two names.
func library(code string) revision {
	return revision{
		"main.tf":                `variable "names" {; type = list(string); default = []; }; ` + code,
		"examples/basic/main.tf": `module "users" {; source = "../.."; names = ["ann", "bob"]; }`,
	}
}

const optionalSubnet = `variable "on" {; default = true; }; variable "cidrs" {; type = list(string); default = ["10.0.0.0/24"]; }; `

// switched is some code beside terraform_data.y, which may be off.
func switched(code, safe, harmful, writes string) near {
	const head = `variable "on" {; default = true; }; variable "wanted" {; default = true; }; resource "terraform_data" "y" {; count = var.on ? 1 : 0; }; `
	return near{nil, single(head + strings.ReplaceAll(code, "ID", "terraform_data.y[0].id")), safe, harmful, writes}
}

var nearChanges = map[string]near{
	"null leaves a topic unencrypted": switched(`resource "aws_sns_topic" "x" {; ¤ = ID; }`, "display_name", "kms_master_key_id", "one("),
	"null lifts a role's boundary":    switched(`resource "aws_iam_role" "x" {; ¤ = ID; }`, "description", "permissions_boundary", "one("),
	"null starts a database empty":    switched(`resource "aws_db_instance" "x" {; ¤ = ID; }`, "domain", "replicate_source_db", "one("),
	"the other branch allows everything": switched(`resource "aws_iam_policy" "x" {; ¤ = var.wanted ? ID : "*"; }`,
		"description", "policy", "&& length("),
	"the other branch is another account": switched(`¤ = var.wanted ? ID : "other"; }; resource "aws_sns_topic" "x" {; }`,
		`output "role" {; value`, `provider "aws" {; profile`, "&& length("),
	"the other branch passes a precondition": switched(`resource "terraform_data" "x" {; ¤; }`, `input = var.wanted ? terraform_data.y[0].id != "a" : true`,
		`lifecycle {; precondition {; condition = var.wanted ? terraform_data.y[0].id != "a" : true; error_message = "No."; }; }`, "&& length("),
	"a statement without its condition allows more": switched(
		`¤ {; for_each = var.wanted ? [1] : []; content {; values = [ID]; }; }; }; }`,
		`resource "acme_report" "x" {; query {; dynamic "filter"`, `data "aws_iam_policy_document" "x" {; statement {; dynamic "condition"`, "&& var.on"),
	"a cluster is not made without its encryption": switched(
		`resource "acme_cluster" "x" {; dynamic "¤" {; for_each = var.wanted ? [1] : []; content {; id = ID; }; }; }`, "dashboard", "encryption_config", "&& var.on"),
	"null is not the empty string": switched(`locals {; id = ID; }; resource "terraform_data" "x" {; input = ¤local.id != ""; }`, "local.id != null && ", "", "one("),
	"each.key beside each.value is a position": {
		head: single(`variable "ports" {; type = list(number); default = [80]; }; resource "terraform_data" "x" {; for_each = var.ports; input = [¤, each.value]; }`),
		safe: "100", harmful: "100 + each.key", writes: "tostring(",
	},
	"null passes a try by":              switched(`locals {; id = ID; }; resource "terraform_data" "x" {; input = try(local.id, ¤); }`, "null", `"shared"`, "one("),
	"null in an object passes a try by": switched(`locals {; ids = { y = ID }; }; resource "terraform_data" "x" {; input = try(local.ids.y, ¤); }`, "null", `"shared"`, "one("),
	"null passes a lookup by":           switched(`locals {; ids = { y = ID }; }; resource "terraform_data" "x" {; input = lookup(local.ids, "y", ¤); }`, "null", `"shared"`, "one("),
	"another root needs the output": {
		head: revision{
			"m/main.tf": `variable "on" {; }; resource "terraform_data" "y" {; count = var.on ? 1 : 0; }; output "id" {; value = terraform_data.y[0].id; }`,
			"a/main.tf": `provider "aws" {; }; module "m" {; source = "../m"; on = false; }; output "id" {; value = module.m.id; }`,
			"b/main.tf": `provider "aws" {; }; variable "on" {; default = true; }; module "m" {; source = "../m"; on = var.on; }; ` +
				`resource "aws_sns_topic" "x" {; ¤ = module.m.id; }`,
		},
		safe: "display_name", harmful: "kms_master_key_id", writes: "one(",
	},
	"values() may not be in the order that the indexes were": {
		base: single(`resource "terraform_data" "y" {; count = 2; input = ["¤", "m"][count.index]; }; ` +
			`resource "terraform_data" "x" {; triggers_replace = join(",", terraform_data.y[*].id); }`),
		head: single(`resource "terraform_data" "y" {; for_each = toset(["¤", "m"]); input = each.key; }; ` +
			`moved {; from = terraform_data.y[0]; to = terraform_data.y["¤"]; }; moved {; from = terraform_data.y[1]; to = terraform_data.y["m"]; }; ` +
			`resource "terraform_data" "x" {; triggers_replace = join(",", terraform_data.y[*].id); }`),
		safe: "a", harmful: "z", writes: "values(",
	},
	"each workspace has its own key": {
		base: single(`resource "terraform_data" "x" {; count = 1; input = terraform.workspace; }`),
		head: single(`resource "terraform_data" "x" {; for_each = toset([¤]); input = terraform.workspace; }`),
		safe: `"main"`, harmful: "terraform.workspace", writes: `terraform_data.x["main"]`,
	},
	"an untyped variable may be a map": {
		head: single(`variable "rules" {; ¤; default = "web"; }; resource "terraform_data" "x" {; for_each = var.rules; input = each.value; }`),
		safe: "type = string", writes: "toset([var.rules])",
	},
	"an untyped list may be a map": {
		head: single(`variable "names" {; ¤; default = ["a"]; }; resource "terraform_data" "x" {; for_each = var.names; }`),
		safe: "type = list(string)", harmful: "type = any", writes: "toset(var.names)",
	},
	"a string may stand for none": {
		head: single(`variable "name" {; type = string; default = "¤"; }; resource "terraform_data" "x" {; for_each = var.name; input = each.key; }`),
		safe: "web", writes: "toset([var.name])",
	},
	"an untyped flag may be a number": {
		head: single(`variable "on" {; ¤; default = true; }; resource "terraform_data" "x" {; count = var.on; }`),
		safe: "type = bool", harmful: "type = string", writes: "? 1 : 0",
	},
	"a conditional refuses unlike entries": {
		head: single(`variable "rules" {; type = ¤; default = null; }; resource "terraform_data" "x" {; for_each = var.rules; }`),
		safe: "map(any)", harmful: "any", writes: "== null ? {} :",
	},
	"a caller may pass new ids": {
		head: revision{
			"main.tf":   `module "m" {; source = "./m"; ¤ = ["a"]; }`,
			"m/main.tf": `variable "¤" {; type = list(string); }; resource "terraform_data" "x" {; for_each = var.¤; }`,
		},
		safe: "names", harmful: "subnet_ids", writes: "toset(var.names)",
	},
	"a key that an input chooses asks for an entry": {
		head: single(`variable "sites" {; default = { a = true, b = false }; }; variable "wanted" {; default = { a = true, b = true }; }; ` +
			`resource "terraform_data" "tls" {; for_each = { for name, on in var.sites : name => on if on }; }; ` +
			`resource "terraform_data" "x" {; for_each = var.¤; input = terraform_data.tls[each.key].id; }`),
		safe: "sites", harmful: "wanted", writes: "for_each = terraform_data.tls",
	},
	"an empty list is a missing entry": {
		head: single(optionalSubnet + `resource "terraform_data" "subnet" {; count = ¤; }; resource "terraform_data" "x" {; input = terraform_data.subnet[0].id; }`),
		safe: "var.on ? 1 : 0", harmful: "length(var.cidrs)", writes: "one(",
	},
	"null puts a machine elsewhere": {
		head: single(optionalSubnet + `resource "terraform_data" "y" {; count = var.on ? 1 : 0; }; ` +
			`resource "google_compute_instance" "x" {; name = "x"; network_interface {; ¤ = terraform_data.y[0].id; }; }; output "id" {; value = google_compute_instance.x.id; }`),
		safe: "nic_type", harmful: "subnetwork", writes: "one(",
	},
	"null drops the rest of a text": {
		head: single(optionalSubnet + `resource "terraform_data" "y" {; count = var.on ? 1 : 0; }; resource "aws_sns_topic" "x" {; display_name = ¤; }`),
		safe: "terraform_data.y[0].id", harmful: `"all but ${terraform_data.y[0].id}"`, writes: "one(",
	},
	"null drops the rest of a list": {
		head: single(optionalSubnet + `resource "terraform_data" "y" {; count = var.on ? 1 : 0; }; resource "aws_lambda_function" "x" {; layers = ¤; }`),
		safe: "[terraform_data.y[0].id]", harmful: "concat([terraform_data.y[0].id], var.cidrs)", writes: ": null",
	},
	"a table is wanted without one of its routes": {
		head: single(optionalSubnet + `resource "terraform_data" "y" {; count = var.on ? 1 : 0; }; ` +
			`resource "aws_route_table" "x" {; count = 1; route {; gateway_id = terraform_data.y[0].id; }; ¤; }`),
		harmful: `route {; gateway_id = "igw-1"; }`, writes: "var.on ? 1 : 0",
	},
	"null in a document is refused only when it is applied": {
		head: single(optionalSubnet + `resource "terraform_data" "y" {; count = var.on ? 1 : 0; }; ` +
			`resource ¤ = jsonencode({ Resource = terraform_data.y[0].id }); }; output "id" {; value = terraform_data.y[*].id; }`),
		safe: `"terraform_data" "x" {; input`, harmful: `"aws_sqs_queue" "x" {; policy`, writes: "one(",
	},
	"the other branch puts a machine elsewhere": {
		head: single(optionalSubnet + `variable "private" {; default = true; }; resource "terraform_data" "y" {; count = var.on ? 1 : 0; }; ` +
			`resource "aws_instance" "x" {; ¤ = var.private ? terraform_data.y[0].id : "public"; }`),
		safe: "user_data", harmful: "subnet_id", writes: "&& length(terraform_data.y) > 0",
	},
	"a queue is wanted without its dead letters": {
		head: single(`variable "queues" {; default = { a = true, b = false }; }; ` +
			`resource "terraform_data" "y" {; for_each = { for name, on in var.queues : name => on if on }; }; ` +
			`resource ¤ = terraform_data.y[each.key].id; }`),
		safe:    `"aws_sqs_queue_policy" "x" {; for_each = var.queues; queue_url`,
		harmful: `"aws_sqs_queue" "x" {; for_each = var.queues; redrive_policy`, writes: "for_each = terraform_data.y",
	},
	"a second instance is not the only one": {
		head: single(`resource "terraform_data" "x" {; }; output "id" {; value = terraform_data.x[¤].id; }`),
		safe: "0", harmful: "1", writes: "terraform_data.x.id",
	},
	"lookup evaluates its default": {
		head: single(`variable "more" {; type = map(map(string)); default = { all = {} }; }; resource "terraform_data" "y" {; }; ` +
			`locals {; links = { east = { hub = terraform_data.y.id } }; }; resource "terraform_data" "x" {; for_each = try(local.links["east"], ¤); }`),
		safe: "{}", harmful: `var.more["all"]`, writes: "lookup(",
	},
	"a set drops equal items": {
		head: single(`resource "aws_instance" "y" {; for_each = toset(["a", "b"]); }; ` +
			`resource "terraform_data" "x" {; for_each = toset([for vm in aws_instance.y : vm.¤]); }`),
		safe: "id", harmful: "instance_state", writes: "key => vm.id",
	},
	"the known part of a key may repeat": {
		head: single(`resource "terraform_data" "y" {; }; locals {; grants = [{ ¤ = "a", role = "read" }, { ¤ = "b", role = "write" }]; }; ` +
			`resource "terraform_data" "x" {; for_each = { for g in local.grants : "${g.¤}/${g.role}/${terraform_data.y.id}" => g }; input = each.value; }`),
		safe: "user", harmful: "user_id", writes: `"${g.user}/${g.role}" => g`,
	},
	"a port is unique by chance": keyedBy(`{ port = 80, cidr = "a", ¤ = "x" }`, `{ port = 443, cidr = "a", ¤ = "y" }`, "input = ITEM",
		"description", "group_id", `"${item.cidr}-${item.port}"`),
	"an id is no key": keyedBy(`{ ¤ = "a" }`, `{ ¤ = "b" }`, "triggers_replace = ITEM.¤", "prefix", "id", "item.prefix =>"),
	"a name is unique within its zone": keyedBy(`{ name = "a", ¤ = "x", size = 1 }`, `{ name = "b", ¤ = "x", size = 1 }`, "input = ITEM",
		"zone", "zone_id", `"${item.name}-${item.zone}"`),
	"an optional name may be null": {
		base: single(`variable "items" {; type = list(object({ name = ¤ })); default = [{ name = "a" }, { name = "b" }]; }; ` +
			`resource "terraform_data" "x" {; count = length(var.items); input = var.items[count.index].name; }`),
		head: single(`variable "items" {; type = list(object({ name = ¤ })); default = [{ name = "b" }]; }; ` +
			`resource "terraform_data" "x" {; count = length(var.items); input = var.items[count.index].name; }`),
		safe: "string", harmful: "optional(string)", writes: "item.name =>",
	},
	"a size is unique by chance": keyedBy(`{ ¤ = 10 }`, `{ ¤ = 20 }`, "input = ITEM.¤", "port", "size", "tostring(item.port) =>"),
	"two machines may be of one type": {
		base: single(`variable "items" {; default = ["a", "b"]; }; resource "aws_instance" "x" {; count = length(var.items); ¤ = var.items[count.index]; }`),
		head: single(`variable "items" {; default = ["b"]; }; resource "aws_instance" "x" {; count = length(var.items); ¤ = var.items[count.index]; }`),
		safe: "private_ip", harmful: "instance_type", writes: "toset(var.items)",
	},
	"values() is in the order of the items only by chance": {
		head: single(`variable "names" {; default = ["a", "b"]; }; resource "terraform_data" "y" {; for_each = toset(var.names); }; ` +
			`locals {; ids = terraform_data.y[*].id; }; resource "terraform_data" "x" {; count = length(var.names); input = [var.names[count.index], ¤]; }`),
		safe: "local.ids", harmful: "element(local.ids, count.index)", writes: "values(",
	},
	"a key that is spelled otherwise is not left out": {
		head: single(`variable "sites" {; default = { api = true, eu-west = true, web = false }; }; ` +
			`resource "terraform_data" "tls" {; for_each = { for name, on in var.sites : ¤ => on if on }; }; ` +
			`resource "terraform_data" "x" {; for_each = var.sites; input = terraform_data.tls[each.key].id; }`),
		safe: "name", harmful: `replace(name, "-", "_")`, writes: "for_each = terraform_data.tls",
	},
	"two inputs may be one item of a set": {
		head: single(`variable "a" {; default = "a"; }; variable "b" {; default = "b"; }; resource "terraform_data" "y" {; }; ` +
			`resource "terraform_data" "x" {; for_each = toset([terraform_data.y.id, ¤]); }`),
		safe: "var.a", harmful: "var.a, var.b", writes: "a = var.a",
	},
	"an example's first key is not every caller's": {
		base: library(`locals {; names = ["ann"]; }; resource "terraform_data" "x" {; count = length(¤); triggers_replace = ¤[count.index]; }; ` +
			`output "first" {; value = terraform_data.x[0].id; }`),
		head: library(`locals {; names = ["ann"]; }; resource "terraform_data" "x" {; for_each = toset(¤); triggers_replace = each.key; }; ` +
			`moved {; from = terraform_data.x[0]; to = terraform_data.x["ann"]; }; output "first" {; value = terraform_data.x[0].id; }`),
		safe: "local.names", harmful: "var.names", writes: `x["ann"].id`,
	},
	"a library's callers have instances under known ids": {
		head: revision{
			"main.tf": `variable "ids" {; type = list(string); }; resource "terraform_data" "y" {; count = 2; }; ` +
				`resource "terraform_data" "x" {; for_each = toset(¤); input = each.key; }`,
			"examples/basic/main.tf": `resource "terraform_data" "z" {; count = 2; }; module "m" {; source = "../.."; ids = terraform_data.z[*].id; }`,
		},
		safe: "terraform_data.y[*].id", harmful: "var.ids", writes: "index =>",
	},
	"a count below zero is a slip where instances exist": {
		base: single(`variable "n" {; default = ¤; }; resource "terraform_data" "x" {; count = var.n - 1; }`),
		head: single(`variable "n" {; default = 0; }; resource "terraform_data" "x" {; count = var.n - 1; }`),
		safe: "1", harmful: "3", writes: "max(0,",
	},
	"null is a slip where instances exist": {
		base: single(`variable "m" {; type = map(string); default = ¤; }; resource "terraform_data" "x" {; for_each = var.m; }`),
		head: single(`variable "m" {; type = map(string); default = null; }; resource "terraform_data" "x" {; for_each = var.m; }`),
		safe: "{}", harmful: `{ a = "b" }`, writes: "== null ? {} :",
	},
	"an example's items are not every caller's": {
		base: library(`locals {; names = ["ann", "bob"]; }; resource "terraform_data" "x" {; count = length(¤); triggers_replace = ¤[count.index]; }`),
		head: library(`locals {; names = ["ann", "bob"]; }; resource "terraform_data" "x" {; for_each = toset(¤); triggers_replace = each.key; }`),
		safe: "local.names", harmful: "var.names", writes: `to   = terraform_data.x["bob"]`,
	},
	"an example's keys are not every caller's": {
		base: library(`resource "terraform_data" "x" {; for_each = toset(var.names); triggers_replace = each.value; }`),
		head: library(`resource "terraform_data" ¤ => name }; triggers_replace = each.value; }`),
		safe: `"y" {; for_each = { for name in var.names : name`, harmful: `"x" {; for_each = { for name in var.names : upper(name)`,
		writes: "to   = terraform_data.y\n",
	},
	"a library's shift moves every caller's items": {
		base: library(`locals {; names = ["ann", "bob"]; }; resource "terraform_data" "x" {; count = length(¤); triggers_replace = ¤[count.index]; }`),
		head: library(`locals {; names = ["ann", "bob"]; all = concat(["root"], ¤); }; ` +
			`resource "terraform_data" "x" {; count = length(local.all); triggers_replace = local.all[count.index]; }`),
		safe: "local.names", harmful: "var.names", writes: "toset(local.all)",
	},
}

func TestAFixHoldsForEveryInput(t *testing.T) {
	for name, test := range nearChanges {
		fixes := func(t *testing.T, text string) (written string) {
			findings := test.head.filled(text).findings(t, test.base.filled(text))
			isFault := false
			for _, f := range findings {
				if isFault = isFault || f.Level != finding.Notice; f.Fix != nil {
					for _, edit := range f.Fix.Edits {
						written += edit.Text
					}
				}
			}
			if !isFault {
				t.Errorf("with %q there is no finding", text)
			}
			return written
		}
		t.Run(name, func(t *testing.T) {
			if written := fixes(t, test.safe); !strings.Contains(written, test.writes) {
				t.Errorf("with %q the fix is %q, want %q in it", test.safe, written, test.writes)
			}
			if written := fixes(t, test.harmful); written != "" {
				t.Errorf("with %q the fix is %q, want none", test.harmful, written)
			}
		})
	}
}
