package rootplan_test

import (
	"fmt"
	"strings"
	"testing"

	"tfsteady/analyzer/internal/analysis/rootplan"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/plan"
	"tfsteady/analyzer/internal/testing/plantest"
)

const (
	on       = `variable "on" { default = true };`
	optional = on + `data a { count = var.on ? 1 : 0;};`
)

func summary(errors []*rootplan.Error) string {
	var lines []string
	for _, e := range errors {
		line := fmt.Sprint(map[rootplan.Certainty]string{rootplan.Sure: "sure", rootplan.Possible: "possible", rootplan.Former: "former"}[e.Certainty], " in ", e.Block.Path().Static())
		switch {
		case e.UpTo != nil:
			line += " on an older version"
		case e.Counterexample != nil:
			line += " with other inputs"
		case e.FirstApply:
			line += " on a first apply"
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, ", ")
}

func TestErrors(t *testing.T) {
	const waits = `data a {};data b { for_each = toset([«"x"|@a.id»]);}`
	for title, c := range map[string]struct{ code, own, searched string }{
		"with the root's own inputs": {`data a { count = 0;};output "o" { value = @a[0].id }`, "sure in output.o", "sure in output.o"},
		"with other inputs":          {optional + `output "o" { value = @a[0].id }`, "", "possible in output.o with other inputs"},
		"behind a guard":             {optional + `output "o" { value = var.on ? @a[0].id : "" }`, "", ""},
		"a guard that goes":          {optional + `output "o" { value = «var.on|true» ? @a[0].id : "" }`, "", "possible in output.o with other inputs"},
		"one that base has too":      {optional + `output "o" { value = "«a|b»${@a[0].id}" }`, "", ""},
		"on a first apply":           {waits, "possible in terraform_data.b on a first apply", "possible in terraform_data.b on a first apply"},
		"an old one in a new environment": {
			optional + `output "o" { value = @a[0].id };--- dev.tfvars;on = true;--- «prod.txt|prod.tfvars»;on = true`, "", "",
		},
		"an old one where a type changes": {
			`variable "m" {;type = map(object({ «old|new» = string }));default = { web = { «old|new» = "x" } };};` +
				`data a { for_each = var.m;};output "o" { value = length(var.m) > 0 ? @a["web"].id : null }`, "", "",
		},
		"a new one where a type changes": {
			`variable "n" {;type = object({ «names|list» = list(string)«|, on = bool» });default = { «names|list» = ["a"]«|, on = true» };};` +
				`data a { count = «length(var.n.names)|var.n.on ? length(var.n.list) : 0»;};output "o" { value = @a[0].id }`, "", "possible in output.o with other inputs",
		},
		"an old one that a block now takes part in": {
			`variable "id" { default = «""|null» };data a { count = 0;};locals { made = try(@a[0].id, «""|null») };output "o" { value = coalesce(local.made, var.id) }`, "", "",
		},
		"a validation that goes": {
			`variable "on" {;default = true;«validation {;condition = var.on;error_message = "On.";};|»};data a { count = var.on ? 1 : 0;};output "o" { value = @a[0].id }`,
			"", "possible in output.o with other inputs",
		},
		"on an older version": {
			`terraform { required_version = ">= 1.9" };` + optional + `output "o" { value = var.on && @a[0].input == "x" }`,
			"", "former in output.o on an older version",
		},
	} {
		t.Run(title, func(t *testing.T) {
			s := rootplan.New(plantest.Subject(t, c.code))
			if got := summary(s.SearchedErrors()); got != c.searched {
				t.Errorf("the search gives %q, want %q", got, c.searched)
			}
			if got := summary(s.Errors()); got != c.own {
				t.Errorf("after the search its own inputs give %q, want %q", got, c.own)
			}

			// The order of the calls does not count, nor what a rule evaluates between them.
			s = rootplan.New(plantest.Subject(t, c.code))
			if got := summary(s.Errors()); got != c.own {
				t.Errorf("its own inputs give %q, want %q", got, c.own)
			}
			if open := s.Environments[0].OpenPlan(); open != nil {
				open.Top.Walk(true, func(block *plan.Block) { block.Value() })
			}
			if got := summary(s.SearchedErrors()); got != c.searched {
				t.Errorf("after other calls the search gives %q, want %q", got, c.searched)
			}
		})
	}
}

func TestIsReached(t *testing.T) {
	const reads = `locals {;names = fileset(path.module, "data/*");text = file("notes.txt");};`
	for code, want := range map[string]bool{
		`data a {«|# Reviewed.»;}`:                                                 false,
		`variable "v" { description = "«Old|New»." }`:                              false,
		`terraform {;provider_meta "google" { module_name = "«v1|v2»" };}`:         false,
		`data a { input = «1|2»;}`:                                                 true,
		on + `--- terraform.tfvars;on = «true|false»`:                              true,
		on + `--- terraform.tfvars;on = true«| # as before»`:                       false,
		`data "local_file" "f" { filename = "notes.txt" };--- notes.txt;«old|new»`: true,
		reads + `--- notes.txt;«old|new»`:                                          true,
		reads + `--- notes.txt;same;--- data/listed;«old|new»`:                     false,
		reads + `--- notes.txt;same;--- data/«one|other»;text`:                     true,
		`module "m" { source = "./m" };--- m/main.tf;locals { a = «1|2» }`:         true,
		`module "m" { source = "./m" };--- m/«a|b».tf;locals { a = «1|(1)» }`:      false,
	} {
		if got := rootplan.IsReached(plantest.Subject(t, code)); got != want {
			t.Errorf("%s: got %t", code, got)
		}
	}
}

func TestGuardsSpareTheSearch(t *testing.T) {
	const inputs = `variable "p" { type = bool };variable "q" { type = bool };variable "n" { type = number };
		variable "list" { type = list(object({ on = bool })) };locals { both = var.p && var.q };`
	for _, c := range []struct {
		count, reader string
		isRuledOut    bool
	}{
		{"local.both ? 1 : 0", "count = local.both ? 1 : 0;input = @a[0].id", true},
		{"var.p ? 1 : 0", "count = local.both ? 1 : 0;input = @a[0].id", true},
		{"local.both ? 1 : 0", "count = var.p ? 1 : 0;input = @a[0].id", false},
		{"local.both ? 1 : 0", "count = var.p ? 1 : 0;input = var.q ? @a[0].id : null", true},
		{"var.p || var.q ? 1 : 0", "count = var.q ? 1 : 0;input = @a[0].id", true},
		{"var.q ? 1 : 0", "count = var.p || var.q ? 1 : 0;input = @a[0].id", false},
		{"var.p ? 0 : 1", "input = var.p ? null : @a[0].id", true},
		{"var.p ? 0 : 1", "input = !var.p ? null : @a[0].id", false},
		{"var.p ? 1 : 0", "input = length(@a) > 0 ? @a[0].id : null", true},
		{"var.p ? 1 : 0", "input = length(@a) == 0 ? @a[0].id : null", false},
		{"var.n", "input = var.n > 0 ? @a[1].id : null", false},
		{"var.p ? var.n : 0", "count = local.both ? var.n : 0;input = @a[count.index].id", true},
		{"var.p ? var.n : 0", "count = var.p ? var.n + 1 : 0;input = @a[count.index].id", false},
		{"length(var.list)", "count = length(var.list);input = element(@a[*].id, count.index)", true},
		{"var.p ? 1 : 0", "for_each = { for i, x in var.list : i => x if x.on && var.p };input = @a[0].id", true},
		{"var.p ? 1 : 0", "for_each = { for i, x in var.list : i => x if x.on || var.p };input = @a[0].id", false},
		{"var.p ? 1 : 0", "for_each = { for i, x in var.list : i => x if x.on };input = [for x in var.list : @a[0].id if !x.on]", false},
	} {
		if needsSearch(t, inputs+"data a { count = "+c.count+";};data b {"+c.reader+";}") == c.isRuledOut {
			t.Errorf("count = %s, read with %s: got %t", c.count, c.reader, !c.isRuledOut)
		}
	}
}

func TestKeysFromOneCollectionSpareTheSearch(t *testing.T) {
	const inputs = `variable "p" { type = bool };variable "list" { type = list(string) };
		variable "m" { type = map(object({ on = bool, big = bool })) };variable "other" { type = map(string) };
		locals { on = { for k, v in var.m : k => v if v.on } };`
	const byKey = ";input = @a[each.key].id"
	for _, c := range []struct {
		keys, reader string
		isRuledOut   bool
	}{
		{"var.m", "for_each = var.m" + byKey, true},
		{"var.m", "for_each = var.other" + byKey, false},
		{"var.m", "for_each = @a" + byKey, true},
		{"var.m", "for_each = local.on" + byKey, true},
		{"local.on", "for_each = var.m" + byKey, false},
		{"local.on", "for_each = { for k, v in var.m : k => v if v.big && v.on }" + byKey, true},
		{"local.on", "for_each = { for k, v in var.m : k => v if v.big || v.on }" + byKey, false},
		{"local.on", "for_each = var.m;input = each.value.on ? @a[each.key].id : null", true},
		{"local.on", "for_each = var.m;input = each.value.big ? @a[each.key].id : null", false},
		{"var.m", `for_each = { for k, v in var.m : "x-${k}" => v }` + byKey, false},
		{`{ for k, v in var.m : "x-${k}" => v }`, "for_each = var.m" + byKey, false},
		{"var.p ? var.m : {}", "for_each = var.p ? local.on : {}" + byKey, true},
		{"var.p ? var.m : {}", "for_each = var.m" + byKey, false},
		{"var.m", "input = [for k, v in local.on : @a[k].id]", true},
		{"local.on", "input = [for v in var.m : [for k, _ in var.m : @a[k].id] if v.on]", false},
		{"local.on", "input = [for k, _ in var.m : [for v in var.m : @a[k].id if v.on]]", false},
		{"local.on", "for_each = var.m;input = each.value.on ? [for k, _ in var.m : @a[k].id] : []", false},
		{"local.on", "for_each = var.m;input = [for k, _ in local.on : @a[k].id]", true},
		{"toset(var.list)", "for_each = toset(var.list)" + byKey, true},
		{"toset(var.list)", "for_each = { for i, x in var.list : i => x }" + byKey, false},
	} {
		if needsSearch(t, inputs+"data a { for_each = "+c.keys+";};data b {"+c.reader+";}") == c.isRuledOut {
			t.Errorf("for_each = %s, read with %s: got %t", c.keys, c.reader, !c.isRuledOut)
		}
	}
}

func TestAnItemOfACallIsNotThatOfALoopInIt(t *testing.T) {
	if !needsSearch(t, `variable "m" { type = map(object({ on = bool })) };module "x" {;source = "./child";for_each = var.m;all = var.m;on = each.value.on;};`+
		`---variable "all" {};variable "on" {};data a { for_each = { for k, v in var.all : k => v if v.on };};data b { input = var.on ? [for k, v in var.all : @a[k].id] : [];}`) {
		t.Error("the fault is ruled out")
	}
}

// needsSearch gives the search no steps, so that it names a root whose input has a fault that is not ruled out.
func needsSearch(t *testing.T, code string) bool {
	t.Helper()
	subject := plantest.Subject(t, code)
	subject.SearchSteps = 0
	subject.Focus = &rootplan.Focus{
		Blocks: func(*plan.Block) bool { return true },
		Sites:  func(site rootplan.Site) bool { return site.Part == "input" && site.Source() != nil },
	}
	s := rootplan.New(subject)
	s.SearchedErrors()
	return len(s.Skips) > 0
}

func TestSecretsAreThoseOfVariablesAndOfTheInstancesAtStake(t *testing.T) {
	s := rootplan.New(plantest.Subject(t, `variable "token" {;default = "t0ken";sensitive = true;};`+
		`resource "aws_db_instance" "a" {;username = "admin";password = "hunter2";}`))
	top := s.Scenarios()[0].Head.Top
	database := top.Block(top.Node.Module.ByAddress["aws_db_instance.a"]).Expansion().Instances[0]
	users := value.TupleOf([]*value.Value{value.StringOf("admin"), value.StringOf("hunter2"), value.StringOf("t0ken")})
	for _, c := range []struct {
		secrets rootplan.Secrets
		want    string
	}{
		{s.Secrets(database, nil), `["admin", (sensitive value), (sensitive value)]`},
		{s.Secrets(), `["admin", "hunter2", (sensitive value)]`}, // the call before leaves no trace
	} {
		if got := c.secrets.Show(users); got != c.want || !c.secrets.AreQuotedIn("a-t0ken") || c.secrets.AreQuotedIn("admin") {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}
