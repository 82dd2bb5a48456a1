package fix

import (
	"strings"
	"testing"

	"tfsteady/analyzer/internal/model/config"
)

const declarations = `
variable "on" { type = bool }
variable "sites" { type = map(object({ public = bool, zone = optional(string) })) }
variable "loose" {}
variable "unset" { default = null }
resource "terraform_data" "one" {}
resource "terraform_data" "many" { count = 2 }
resource "terraform_data" "each" { for_each = var.sites }
locals {
  public = { for name, site in var.sites : name => site if site.public }
  wanted = var.on ? 1 : 0
  ping   = local.pong
  pong   = local.ping
}
`

// blockWith returns a resource with one argument, in a module that has the declarations.
func blockWith(t *testing.T, argument string) (source, *config.Block) {
	t.Helper()
	code := declarations + "resource \"terraform_data\" \"x\" {\n" + argument + "\n}\n"
	module := config.NewLoader(t.Context(), nil).Resolver(treeOf("main.tf", code)).Module(".", false)
	if module == nil || module.Problems != nil {
		t.Fatalf("%s does not load: %+v", argument, module)
	}
	return source{module}, module.ByAddress["terraform_data.x"]
}

// siteOf returns an expression as a whole argument.
func siteOf(t *testing.T, code string) site {
	t.Helper()
	s, block := blockWith(t, "input = "+code)
	return site{source: s, block: block, path: []expr{block.Body.Attribute("input").Expr}}
}

func TestConditionsOfABlock(t *testing.T) {
	for _, c := range []struct {
		argument, conditions string
		isToggle             bool
	}{
		{"count = var.on ? 1 : 0", "var.on", true},
		{"count = local.wanted", "var.on", true},
		{"count = !var.on ? 0 : 1", "var.on", true},
		{`count = var.loose == "" ? 0 : 1`, `var.loose != ""`, true},
		{"count = var.on && (var.loose || var.unset) ? 2 : 0", "var.on, (var.loose || var.unset)", false},
		{"count = var.on ? 1 : 2", "", false},
		{"count = local.ping", "", false},
		{"for_each = var.on ? var.sites : {}", "var.on", false},
	} {
		s, block := blockWith(t, c.argument)
		if got := strings.Join(s.conditionsOf(block), ", "); got != c.conditions || s.isToggle(block) != c.isToggle {
			t.Errorf("%s: got %q, %t", c.argument, got, s.isToggle(block))
		}
	}
}

func TestWithoutTry(t *testing.T) {
	for code, want := range map[string]string{
		`try(local.public["a"], {})`:             `lookup(local.public, "a", {})`,
		`try(local.public.a.zone, "")`:           "", // a zone is optional
		`try(local.public["a"], var.sites["b"])`: "", // the default may fail
		`try(var.unset["a"], {})`:                "",
		`try(var.loose.a.b, {})`:                 "",
		`can(local.public["a"])`:                 `contains(keys(local.public), "a")`,
		`try(terraform_data.many[*].id, [])`:     "terraform_data.many[*].id",
		`try(terraform_data.many[0].id, null)`:   "length(terraform_data.many) > 0 ? terraform_data.many[0].id : null",
		`try(jsondecode(var.loose), {})`:         "",
	} {
		if got := siteOf(t, code).withoutTry(); got != want {
			t.Errorf("%s: got %q, want %q", code, got, want)
		}
	}
}

func TestKeysFromOneCollection(t *testing.T) {
	for _, c := range []struct {
		a, b   string
		isSame bool
	}{
		{"var.sites", "local.public", true},
		{"var.sites", "terraform_data.each", true},
		{"var.sites", "var.on ? toset(keys(local.public)) : []", true},
		{"{ for r in var.loose : r.name => r }", "toset([for item in var.loose : item.name if item.on])", true},
		{"{ for r in var.loose : r.name => r }", "{ for r in var.loose : r.zone => r }", false},
		{"var.sites", "{ for k, v in var.sites : lower(k) => v }", false},
		{"var.sites", "var.loose", false},
	} {
		a, b := siteOf(t, c.a), siteOf(t, c.b)
		if from, other := a.keysFrom(a.expr()), b.keysFrom(b.expr()); (from == other) != c.isSame {
			t.Errorf("%s has its keys from %q, and %s from %q", c.a, from, c.b, other)
		}
	}
}

func TestWhatOtherInputsMayChange(t *testing.T) {
	for code, want := range map[string][2]bool{
		"var.on":             {false, false},
		"local.public":       {false, true},
		"keys(var.loose)":    {true, false},
		"terraform_data.one": {false, false},
	} {
		at := siteOf(t, code)
		if got := [2]bool{at.readsUntyped(at.expr()), at.mayLeaveOut(at.expr(), "zone")}; got != want {
			t.Errorf("%s: untyped, and without a zone: got %v, want %v", code, got, want)
		}
	}
}

func TestNamingSpellsAKey(t *testing.T) {
	for want, n := range map[string]naming{
		"item":                          {isText: true},
		"tostring(item)":                {},
		"item.name":                     {[]string{"name"}, true},
		`tostring(item["the port"])`:    {[]string{"the port"}, false},
		`"${item.name}-${item.region}"`: {[]string{"name", "region"}, false},
		`"${item[0]}-${item[1]}"`:       {[]string{"0", "1"}, false},
	} {
		if got := n.of("item"); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
