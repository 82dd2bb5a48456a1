package plan

import "testing"

type actionCase struct{ name, code, want string }

func testActions(t *testing.T, cases []actionCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			if got := actionsIn(planOf(t, c.code)); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

func data(name, body string) string {
	return `resource "terraform_data" "` + name + `" {;` + body + ";};"
}

func TestActionsOfTerraformItself(t *testing.T) {
	testActions(t, []actionCase{
		{"respelled", `locals { n = 1 };` + data("a", `input = «"x1"|"x${local.n}"»`), ""},
		{"input", data("a", `input = «1|2»`), "a updated"},
		{"another type", data("a", `input = «1|"1"»`), "a updated"},
		{"trigger", data("a", `triggers_replace = «1|2»`), "a replaced triggers_replace"},
		{"keys", data("a", `for_each = toset(«["x", "y"]|["y", "z"]»)`), `a["x"] destroyed, a["z"] created`},
		{"count comes", data("a", `«|count = 1»`), "a[0] moved"},
		{"moved and replaced", data("«a|b»", `triggers_replace = «1|2»`) + `«|moved {; from = terraform_data.a; to = terraform_data.b; }»`, "b replaced triggers_replace"},
		{"forgotten", `«resource "terraform_data" "a" {}|removed {; from = terraform_data.a; lifecycle { destroy = false }; }»`, "a forgotten"},
		{"imported", `«|import {; to = terraform_data.a; id = "x"; }; resource "terraform_data" "a" {}»`, "a unsure"},
		{"one of two is imported", `«|import {; for_each = ["x"]; to = terraform_data.a[each.value]; id = "x"; }; resource "terraform_data" "a" { for_each = toset(["x", "y"]) }»`, `a["x"] unsure, a["y"] created`},
		{"any may be imported", `variable "v" {}; «|import {; for_each = var.v; to = terraform_data.a[each.value]; id = "x"; }; resource "terraform_data" "a" { for_each = toset(["y"]) }»`, `a["y"] unsure`},
		{"an update keeps the id", data("a", `input = «1|2»`) + data("b", `triggers_replace = terraform_data.a.id`), "a updated"},
		{"and not the output", data("a", `input = «1|2»`) + data("b", `triggers_replace = terraform_data.a.output`), "a updated, b replaced triggers_replace"},
		{"a replacement keeps the arguments", data("a", `triggers_replace = «1|2»; input = 1`) + data("b", `input = terraform_data.a.input`), "a replaced triggers_replace"},
		{"an id crosses modules", data("a", `triggers_replace = «1|2»`) + `module "m" {; source = "./child"; id = terraform_data.a.id; };` +
			data("c", `input = module.m.id`) + `--- variable "id" {}; output "id" { value = terraform_data.b.id };` + data("b", `triggers_replace = "x${var.id}"`),
			"a replaced triggers_replace, c updated, m.terraform_data.b replaced triggers_replace"},
		{"a part becomes sensitive", data("a", `input = { x = «"1"|sensitive("1")» }`), "a updated"},
		{"a trigger stops being sensitive", data("a", `triggers_replace = [«sensitive("1")|"1"»]`), "a updated"},
		{"an id becomes sensitive", data("a", ``) + data("b", `input = [«terraform_data.a.id|sensitive(terraform_data.a.id)»]`), "b updated"},
		{"an outside value may have been sensitive", `data "other_thing" "a" {};` + data("b", `input = [«data.other_thing.a.x|sensitive(data.other_thing.a.x)»]`), "b unsure"},
		{"another part becomes sensitive", data("a", `input = [sensitive("1"), «"2"|sensitive("2")»]`), "a unsure"},
		{"a null loses its type", data("a", `input = { x = true ? null : «"a"|["a"][1]» }`), "a unsure"},
		{"a part stays sensitive", data("a", `input = [sensitive(«"1"|"${"1"}"»)]`), ""},
		{"an id gives way to no text", data("a", ``) + data("b", `input = "x«${terraform_data.a.id}|»"`), "b updated"},
		{"an id gives way to a list", data("a", ``) + data("b", `input = «terraform_data.a.id|[terraform_data.a.id]»`), "b updated"},
		{"an id gives way to a number", data("a", ``) + data("b", `input = { x = «terraform_data.a.id|1» }`), "b updated"},
		{"or to a text that it may be", data("a", ``) + data("b", `input = { x = «terraform_data.a.id|"1"» }`), "b unsure"},
		{"ignored", data("a", `triggers_replace = «1|2»; lifecycle { ignore_changes = [triggers_replace] }`) + data("b", `input = terraform_data.a.triggers_replace`), ""},
		{"ignored key", data("a", `input = { x = «1|2», y = 1 }; lifecycle { ignore_changes = [input["x"]] }`), ""},
		{"beside an ignored key", data("a", `input = { x = 1, y = «1|2» }; lifecycle { ignore_changes = [input["x"]] }`), "a updated"},
		{"triggered by an update", data("a", `input = «1|2»`) + data("b", `lifecycle { replace_triggered_by = [terraform_data.a] }`), "a updated, b replaced replace_triggered_by"},
		{"not by an attribute that stays", data("a", `input = «1|2»`) + data("b", `lifecycle { replace_triggered_by = [terraform_data.a.id] }`), "a updated"},
		{"triggered by index", data("a", `count = 2; input = count.index * «1|2»`) + data("b", `count = 2; lifecycle { replace_triggered_by = [terraform_data.a[count.index]] }`),
			"a[1] updated, b[1] replaced replace_triggered_by"},
		{"the same outside value", `variable "v" {};` + data("a", `triggers_replace = «"x-${var.v}"|format("x-%s", var.v)»`), ""},
		{"another prefix to an outside value", `variable "v" {};` + data("a", `triggers_replace = "«x|y»-${var.v}"`), "a replaced triggers_replace"},
		{"another outside value", `variable "v" {}; variable "w" {};` + data("a", `triggers_replace = var.«v|w»`) + data("b", `triggers_replace = terraform_data.a.id`), "a unsure, b unsure"},
		{"triggered by another type", data("a", `input = { x = «1|"1"» }`) + data("b", `lifecycle { replace_triggered_by = [terraform_data.a.input] }`), "a updated, b replaced replace_triggered_by"},
		{"the ids of undecided instances", `variable "v" {};` + data("a", `for_each = var.v; triggers_replace = «1|2»`) + data("b", `triggers_replace = [for a in terraform_data.a : a.id]`), "b unsure"},
		{"of undecided instances that stay", `variable "v" {};` + data("a", `count = var.v; triggers_replace = «"x1"|"x${1}"»`) + data("b", `triggers_replace = terraform_data.a[*].id`), ""},
		{"of undecided instances that are triggered", `variable "v" {};` + data("a", `input = «1|2»`) + data("b", `count = var.v; lifecycle { replace_triggered_by = [terraform_data.a] }`) +
			data("c", `triggers_replace = terraform_data.b[*].id`), "a updated, c unsure"},
		{"an input of undecided modules", `variable "v" {}; module "m" {; source = "./child"; count = var.v; x = «1|2»; };` + data("b", `triggers_replace = module.m[*].x`) +
			`--- variable "x" {}; output "x" { value = var.x }`, "b unsure"},
		{"an output of undecided modules", `variable "v" {}; module "m" {; source = "./child"; for_each = var.v; };` + data("b", `triggers_replace = module.m["k"].x`) +
			`--- output "x" { value = «1|2» }`, "b unsure"},
		{"an id from undecided modules", `variable "v" {}; module "m" {; source = "./child"; for_each = var.v; };` + data("b", `triggers_replace = [for m in module.m : m.id]`) +
			`--- output "id" { value = terraform_data.a.id };` + data("a", `triggers_replace = «1|2»`), "b unsure"},
		{"undecided modules that stay", `variable "v" {}; module "m" {; source = "./child"; for_each = var.v; };` + data("b", `triggers_replace = [for m in module.m : m.id]`) +
			`--- output "id" { value = terraform_data.a.id };` + data("a", ``) + data("c", `input = «1|2»`), ""},
		{"an input of undecided modules that are not read", `variable "v" {}; module "m" {; source = "a/b/c"; count = var.v; x = «1|2»; };` + data("b", `triggers_replace = module.m[*].x`), "b unsure"},
		{"another default for a part of an outside value", `variable "v" { type = list(object({ a = optional(string, «"x"|"y"») })) };` + data("a", `triggers_replace = var.v[*].a`), "a unsure"},
		{"the same default", `variable "v" { type = object({ a = optional(string, "x")«|, b = optional(string)» }) };` + data("a", `triggers_replace = var.v.a`), ""},
		{"an outside list loses its order", `variable "v" {}; module "m" {; source = "./child"; v = var.v; };` +
			`--- variable "v" { type = «list|set»(string) };` + data("a", `triggers_replace = join(",", var.v)`), "m.terraform_data.a unsure"},
		{"another default for an outside null", `data "other_thing" "d" {}; module "m" {; source = "./child"; v = data.other_thing.d.x; };` +
			`--- variable "v" {; nullable = false; default = «1|2»; };` + data("a", `triggers_replace = var.v`), "m.terraform_data.a unsure"},
		{"an outside set stays one", `variable "v" { type = set(string) };` + data("a", `triggers_replace = join(",", «var.v|toset(var.v)»)`), ""},
		{"an outside list is spread", `variable "v" {};` + data("a", `triggers_replace = concat(var.v«|...»)`), "a unsure"},
		{"another account answers", `provider "other" { role = «"x"|"y"» }; data "other_thing" "d" {};` + data("a", `triggers_replace = data.other_thing.d.id`), "a unsure"},
		{"the same one, with other tags", `provider "aws" {; default_tags { tags = { a = «1|2» } }; }; data "aws_caller_identity" "d" {};` + data("a", `triggers_replace = data.aws_caller_identity.d.id`), ""},
		{"an unread module gets another provider", `module "m" {; source = "a/b/c"; providers = { aws = aws«|.other» }; };` + data("a", `triggers_replace = module.m.x`), "a unsure"},
		{"a name proves nothing", `resource "other_thing" "a" { triggers = { n = «1|2» } }`, "a unsure"},
		{"the id of any provider", `«|resource "other_thing" "a" {}»;` + data("b", `triggers_replace = «"x"|other_thing.a.id»`), "a created, b replaced triggers_replace"},
	})
}
