package layout

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

const workspaceIdioms = `
variable "app" { default = "shop" }
locals {
  ws    = terraform.workspace
  env   = trimprefix(local.ws, "${var.app}-")
  parts = split("-", local.ws)
  meta  = { stage = lower(local.ws), other = "x" }
  sizes = { small = 1, large = data.a.b.size }
  cycle = local.cycle
  config = "../sites/${local.ws}/site.json"
  live  = can(regex("^live-(eu|us)$", "never"))
}
`

func TestWorkspaces(t *testing.T) {
	for test, want := range map[string]string{
		`terraform.workspace`:                                                  "default",
		`"prod" != local.ws`:                                                   "prod default",
		`local.ws == "default"`:                                                "default other1",
		`local.ws == "not a name" || local.cycle == "x"`:                       "default",
		`contains(["a", "b"], local.ws)`:                                       "a b default",
		`local.sizes[local.ws]`:                                                "large small default",
		`lookup(jsondecode(file("${path.module}/e.json")), local.env, 0)`:      "shop-uat default",
		`local.meta.stage == "qa" || local.meta.other == "no"`:                 "qa default",
		`"env-${local.ws}" == "env-dev"`:                                       "dev default",
		`substr(local.ws, length(var.app), length(local.ws)) == "-production"`: "shop-production default",
		`substr(local.ws, length(var.app) + 1, -1) == "test"`:                  "shop-test default",
		`substr(local.ws, 0, 4) == "prod"`:                                     "prod default",
		`startswith(local.ws, "core") || endswith(local.ws, "-dr")`:            "app-dr core-app default",
		`can(regex("development$|.*-test$", local.ws))`:                        "app-test development default",
		`regex("-[^-]*$", local.ws)`:                                           "default",
		`replace(local.ws, "${var.app}-", "") == "dev"`:                        "shop-dev default",
		`replace(local.ws, "/-[a-z]+$/", "") == "shop"`:                        "shop-x default",
		`local.parts[1] == "eu" || split("_", local.ws)[0] == "us"`:            "app-eu us default",
		`file("${path.module}/env/${local.ws}.yaml")`:                          "dev prod default",
		`file(format("env/%s.yaml", local.env))`:                               "shop-dev shop-prod default",
		`file("env/${local.parts[1]}.yaml")`:                                   "default",
		`file(local.config)`:                                                   "eu default",
		`file("${local.ws}/${local.env}.yaml")`:                                "default",
	} {
		roots, _ := files{
			"r/main.tf": workspaceIdioms + `output "o" { value = ` + test + " }", "r/e.json": `{"uat": 1}`, "sites/eu/site.json": "", "sites/us/other.json": "",
			"r/env/dev.yaml": "", "r/env/prod.yaml": "", "r/env/common.yaml": "", "r/env/prod.secrets.yaml": "", "r/env/notes.txt": "",
		}.discover(Options{})
		if got := strings.Join(roots[0].Workspaces, " "); got != want {
			t.Errorf("%s: got %q, want %q", test, got, want)
		}
	}
}

func TestWorkspacesInCalledModules(t *testing.T) {
	roots, _ := files{
		"a/main.tf": "module \"m\" {\nsource = \"../m\"\nenv = terraform.workspace\nother = \"x\"\n}",
		"b/main.tf": calls("../reader"), "c/main.tf": calls("../m"),
		"m/main.tf":      variables("env", "other") + `locals { on = var.env == "prod" && var.other == "no" }`,
		"reader/main.tf": `locals { on = terraform.workspace == "dev" }`,
	}.discover(Options{})
	expect(t, []string{fmt.Sprint(roots[0].Workspaces, roots[1].Workspaces, roots[2].Workspaces)}, "[prod default] [dev default] []")
}

func TestLongListLeavesRoomForOtherNames(t *testing.T) {
	roots, _ := files{"main.tf": `locals { on = contains(formatlist("a%d", range(200)), terraform.workspace) || terraform.workspace == "prod" }`}.discover(Options{})
	if names := roots[0].Workspaces; len(names) != maxWorkspaces+1 || !slices.Contains(names, "prod") {
		t.Errorf("got %q", names)
	}
}
