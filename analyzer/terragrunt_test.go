package analyzer_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"tfsteady/analyzer"
	"tfsteady/analyzer/finding"
)

const (
	usersModule = `variable "users" { type = list(string) }
resource "terraform_data" "user" {
  count            = length(var.users)
  triggers_replace = var.users[count.index]
}
output "names" { value = var.users }
`
	groupsModule = `variable "groups" { type = list(string) }
resource "terraform_data" "group" { for_each = toset(var.groups) }
output "ids" { value = [for name in var.groups : terraform_data.group[name].id] }
`
	// someUsers stands where each change puts an item first.
	someUsers = `["bea", "carl"]`
)

func unitOf(module, rest string) string {
	return fmt.Sprintf("terraform { source = \"${get_repo_root()}//modules/%s\" }\n%s\n", module, rest)
}

func withUsers(expr string) string { return unitOf("users", "inputs = { users = "+expr+" }") }

func dependsOn(dir string) string { return fmt.Sprintf("dependency \"d\" { config_path = %q }\n", dir) }

func stackOf(kind, source, rest string) string {
	return fmt.Sprintf("%s \"x\" {\n source = %q\n path = \"x\"\n %s\n}\n", kind, source, rest)
}

// catalog serves the folders of one remote repository.
type catalog revision

func (c catalog) Module(_ context.Context, source, _ string) (analyzer.RemoteModule, error) {
	dir, found := strings.CutPrefix(source, "github.com/acme/catalog//")
	if !found {
		return analyzer.RemoteModule{}, errors.New("it is gone")
	}
	dir, ref, _ := strings.Cut(dir, "?ref=")
	return analyzer.RemoteModule{Package: revision(c).tree(), Dir: dir, ID: "catalog@" + ref, Pinned: ref != "main"}, nil
}

func verdictOf(report *finding.Report) string {
	var parts []string
	for _, f := range report.Findings {
		for _, e := range f.Environments {
			if f.Level != finding.Notice {
				parts = append(parts, fmt.Sprintf("%s %s in %s@%s", f.Level, f.Rule, e.Root, e.Name))
			}
		}
	}
	for _, skip := range report.Skipped {
		if skip.Blocking || skip.Unchecked {
			parts = append(parts, fmt.Sprintf("%s %s:%d", map[bool]string{true: "blocked by", false: "partial at"}[skip.Blocking], skip.File, skip.Line))
		}
	}
	slices.Sort(parts)
	return strings.Join(parts, "; ")
}

func TestAnItemPutFirstInTerragrunt(t *testing.T) {
	const (
		shift     = "failure index-shift in "
		values    = "values = { users = " + someUsers + " }"
		stageFile = `inputs = yamldecode(file("../vars/${get_env("STAGE", "dev")}.yaml"))`
		switched  = "generate \"v\" {\npath = \"v.tf\"\ndisable = get_env(\"MORE\") != \"on\"\ncontents = file(\"../snippets/more.tf\")\n}"
		snippet   = "resource \"terraform_data\" \"more\" {\ncount = length(" + someUsers + ")\ntriggers_replace = " + someUsers + "[count.index]\n}"
		team      = "variable \"on\" { default = false }\nmodule \"users\" {\nsource = \"../users\"\nusers = var.on ? " + someUsers + " : []\n}"
	)
	callsTeam := func(source string) string {
		return "generate \"m\" {\npath = \"m.tf\"\ncontents = <<-EOT\nmodule \"team\" {\non = true\nsource = \"" + source + "\"\n}\nEOT\n}"
	}
	stages := func(on, off string) string {
		return fmt.Sprintf("root \"u\" {\nenvironment %q { env = { MORE = \"on\" } }\nenvironment %q { env = { MORE = \"off\" } }\n}", on, off)
	}
	remote := catalog{
		"modules/users/main.tf": usersModule, "units/broken/terragrunt.hcl": "{",
		"units/users/terragrunt.hcl":      "terraform { source = \"../..//modules/users\" }\ninputs = values",
		"units/whole/terragrunt.hcl":      "inputs = { users = concat(values.users, jsondecode(file(\"more.json\"))) }",
		"units/whole/more.json":           `["zoe"]`,
		"units/whole/main.tf":             usersModule,
		"stacks/all/terragrunt.stack.hcl": stackOf("unit", "../../units/users", "values = values"),
	}
	fromCatalog := func(kind, dir string) revision {
		return revision{"live/terragrunt.stack.hcl": stackOf(kind, "github.com/acme/catalog//"+dir, values)}
	}
	for name, c := range map[string]struct {
		files revision
		want  string
	}{
		"a stack's values": {
			revision{"live/terragrunt.stack.hcl": stackOf("unit", "../units/u", values), "units/u/terragrunt.hcl": withUsers("values.users")},
			shift + "live/.terragrunt-stack/x@default",
		},
		"a stack in a stack": {
			revision{
				"live/terragrunt.stack.hcl":     stackOf("stack", "../stacks/s", values+"\nno_dot_terragrunt_stack = true"),
				"stacks/s/terragrunt.stack.hcl": stackOf("unit", "../../units/u", "values = { names = values.users }"),
				"units/u/terragrunt.hcl":        withUsers("values.names"),
			},
			shift + "live/x/.terragrunt-stack/x@default",
		},
		"an autoinclude block": {
			revision{
				"terragrunt.stack.hcl":   "locals { users = " + someUsers + " }\n" + stackOf("unit", "./units/u", "autoinclude {\ninputs = { users = local.users }\n}"),
				"units/u/terragrunt.hcl": withUsers("[]"),
			},
			shift + ".terragrunt-stack/x@default",
		},
		"an autoinclude file": {
			revision{"u/terragrunt.hcl": withUsers("[]"), "u/terragrunt.autoinclude.hcl": "inputs = { users = " + someUsers + " }"}, shift + "u@default",
		},
		"a unit from another repository":  {fromCatalog("unit", "units/users?ref=v1"), shift + "live/.terragrunt-stack/x@default"},
		"one that is its own module":      {fromCatalog("unit", "units/whole?ref=v1"), shift + "live/.terragrunt-stack/x@default"},
		"a stack from another repository": {fromCatalog("stack", "stacks/all?ref=v1"), shift + "live/.terragrunt-stack/x/.terragrunt-stack/x@default"},
		"one on a branch":                 {fromCatalog("unit", "units/users?ref=main"), "warning index-shift in live/.terragrunt-stack/x@default"},
		"one that does not parse":         {fromCatalog("unit", "units/broken?ref=v1"), "partial at live/terragrunt.stack.hcl:1"},
		"one that is gone, beside another": {
			revision{"terragrunt.stack.hcl": strings.ReplaceAll(stackOf("unit", "github.com/acme/gone//u", ""), `"x"`, `"y"`) + stackOf("unit", "github.com/acme/gone//u", values)},
			"partial at terragrunt.stack.hcl:6",
		},
		"a file above one that is gone": {
			revision{"live/terragrunt.stack.hcl": stackOf("unit", "github.com/acme/gone//u", ""), "account.hcl": "locals { users = " + someUsers + " }"},
			"partial at live/terragrunt.stack.hcl:1",
		},
		"a file that get_env names": {
			revision{"u/terragrunt.hcl": unitOf("users", stageFile), "vars/dev.yaml": "users: [bea]", "vars/prod.yaml": "users: " + someUsers},
			shift + "u@prod",
		},
		"one whose release of the module is not known": {
			revision{
				"u/terragrunt.hcl": `terraform { source = get_env("STAGE") == "prod" ? "github.com/acme/m?ref=${get_env("V")}" : "../modules/users" }` + "\n" +
					dependsOn("../a") + "locals { names = dependency.d.outputs.names }\n" + strings.Replace(stageFile, "= ", "= merge({ x = local.names }, ", 1) + ")",
				"vars/dev.yaml": "users: [bea]", "vars/prod.yaml": "users: " + someUsers,
			},
			"warning index-shift in u@prod",
		},
		"one that the settings rule out": {
			revision{
				"u/terragrunt.hcl": unitOf("users", stageFile), "vars/dev.yaml": "users: [bea]", "vars/prod.yaml": "users: " + someUsers,
				".tfsteady.hcl": "root \"u\" {\nenvironment \"dev\" { env = { STAGE = \"dev\" } }\n}",
			},
			"",
		},
		"a missing file beside it": {
			revision{"u/terragrunt.hcl": unitOf("users", "inputs = merge({ users = "+someUsers+" }, yamldecode(file(\"secrets.yaml\")))")}, shift + "u@default",
		},
		"an encrypted var file after it": {
			revision{
				"u/terragrunt.hcl": unitOf("users", ""), "u/a.auto.tfvars": "users = " + someUsers, "u/secret.auto.tfvars": "\x00GITCRYPT\x00\x01",
			},
			shift + "u@default",
		},
		"a list from the environment": {
			revision{"u/terragrunt.hcl": withUsers("concat(" + someUsers + `, split(",", get_env("MORE")))`)}, "warning index-shift in u@default",
		},
		"a list that the settings supply": {
			revision{
				"u/terragrunt.hcl": withUsers("concat(" + someUsers + `, split(",", get_env("MORE")))`),
				".tfsteady.hcl":    "root \"u\" {\nenvironment \"prod\" { env = { MORE = \"x,y\" } }\n}",
			},
			shift + "u@prod",
		},
		"the outputs of a dependency, passed on": {
			revision{
				"a/terragrunt.hcl": withUsers(someUsers),
				"b/terragrunt.hcl": dependsOn("../a") + withUsers("dependency.d.outputs.names"),
				"c/terragrunt.hcl": dependsOn("../b") + withUsers("dependency.d.outputs.names"),
			},
			shift + "a@default; " + shift + "b@default; " + shift + "c@default",
		},
		"the ids that a dependency puts out": {
			revision{
				"a/terragrunt.hcl": unitOf("groups", "inputs = { groups = "+someUsers+" }"), "modules/groups/main.tf": groupsModule,
				"b/terragrunt.hcl": dependsOn("../a") + withUsers("dependency.d.outputs.ids"),
			},
			shift + "b@default",
		},
		"mock outputs": {
			revision{"b/terragrunt.hcl": "dependency \"d\" {\nconfig_path = \"../gone\"\nmock_outputs = { names = " + someUsers + " }\n}\n" + withUsers("dependency.d.outputs.names")},
			"",
		},
		"units that depend on each other": {
			revision{
				"a/terragrunt.hcl": dependsOn("../b") + unitOf("users", "inputs = { users = "+someUsers+", other = dependency.d.outputs.names }"),
				"b/terragrunt.hcl": dependsOn("../a") + withUsers("dependency.d.outputs.names"),
			},
			shift + "a@default",
		},
		"a generated default": {
			revision{
				"u/main.tf":        strings.SplitN(usersModule, "\n", 2)[1],
				"u/terragrunt.hcl": "generate \"v\" {\npath = \"v.tf\"\ncontents = <<-EOT\n# ${get_env(\"WHO\")}\nvariable \"users\" { default = " + someUsers + " }\nEOT\n}",
			},
			shift + "u@default",
		},
		"a module that a generated file calls": {
			revision{"u/terragrunt.hcl": callsTeam("../modules/team"), "modules/team/main.tf": team}, shift + "u@default",
		},
		"one that it calls from the top of the checkout": {
			revision{"u/terragrunt.hcl": callsTeam("${get_repo_root()}/modules//team"), "modules/team/main.tf": team}, shift + "u@default",
		},
		"one that it calls by a name from outside": {
			revision{"u/terragrunt.hcl": callsTeam(`${get_repo_root()}/modules/${get_env("M")}`), "modules/team/main.tf": team},
			"warning index-shift in modules/team@default",
		},
		"one that a file beside the unit calls": {
			revision{
				"u/terragrunt.hcl": unitOf("app", ""), "u/more.tf": "module \"team\" {\nsource = \"../team\"\non = true\n}",
				"modules/app/main.tf": "", "modules/team/main.tf": team,
			},
			shift + "u@default",
		},
		"a generated file that is not known": {
			revision{"u/terragrunt.hcl": withUsers("[]") + "generate \"v\" {\npath = \"v.tf\"\ncontents = run_cmd(" + someUsers + "...)\n}"}, "partial at u/terragrunt.hcl:5",
		},
		"one that is not edited": {
			revision{"u/terragrunt.hcl": withUsers(someUsers) + "generate \"v\" {\npath = \"v.tf\"\ncontents = run_cmd(\"x\")\n}"}, shift + "u@default",
		},
		"a snippet that the environment switches": {
			revision{"u/terragrunt.hcl": withUsers("[]") + switched, "snippets/more.tf": snippet}, "partial at u/terragrunt.hcl:6",
		},
		"one for an environment that is analysed": {
			revision{"u/terragrunt.hcl": withUsers("[]") + switched, "snippets/more.tf": snippet, ".tfsteady.hcl": stages("prod", "dev")}, shift + "u@prod",
		},
		"one for another": {
			revision{"u/terragrunt.hcl": withUsers("[]") + switched, "snippets/more.tf": snippet, ".tfsteady.hcl": stages("dev", "prod")},
			"partial at u/terragrunt.hcl:1",
		},
		"a provider that differs by environment": {
			revision{
				"u/terragrunt.hcl": withUsers(someUsers) + strings.ReplaceAll(switched, "v.tf", "generated-aws-provider.tf"), "snippets/more.tf": `provider "aws" {}`,
				".tfsteady.hcl": stages("dev", "prod"),
			},
			shift + "u@dev; " + shift + "u@prod",
		},
		"a unit that run --all leaves out": {
			revision{"u/terragrunt.hcl": withUsers(someUsers) + "exclude {\nif = true\nactions = [\"all\"]\n}"}, shift + "u@default",
		},
		"a unit that never runs": {
			revision{"u/terragrunt.hcl": withUsers(someUsers) + "exclude {\nif = true\nactions = [\"all\"]\nno_run = true\n}"}, "",
		},
		"a sample beside a stage's file": {
			revision{"u/terragrunt.hcl": unitOf("users", stageFile), "vars/prod.yaml": "users: []", "vars/prod.example.yaml": "users: " + someUsers}, "",
		},
		"a parent that skips itself": {
			revision{"terragrunt.hcl": "skip = true", "u/terragrunt.hcl": "include { path = find_in_parent_folders() }\n" + withUsers(someUsers)}, shift + "u@default",
		},
		"a source with a default": {
			revision{"u/terragrunt.hcl": "terraform { source = get_env(\"SOURCE\", \"../modules/users\") }\ninputs = { users = " + someUsers + " }"},
			"warning index-shift in u@default",
		},
		"a source that is not known": {
			revision{"u/terragrunt.hcl": "terraform { source = get_env(\"SOURCE\") }\ninputs = { users = " + someUsers + " }"}, "partial at u/terragrunt.hcl:1",
		},
		"what such a unit does not pass on": {
			revision{"u/terragrunt.hcl": "terraform { source = get_env(\"SOURCE\") }\nlocals { unused = " + someUsers + " }"}, "",
		},
	} {
		t.Run(name, func(t *testing.T) {
			base, head := revision{"modules/users/main.tf": usersModule}, revision{}
			maps.Copy(base, c.files)
			for file, text := range base {
				head[file] = strings.ReplaceAll(text, someUsers, `["ada", "bea", "carl"]`)
			}
			report := analyse(t, base.tree(), head.tree(), analyzer.Options{Modules: remote})
			if got := verdictOf(report); got != c.want {
				t.Errorf("got  %s\nwant %s\nskipped %v", got, c.want, report.Skipped)
			}
			for _, f := range report.Findings {
				for _, cause := range append(f.Causes, finding.Cause{File: f.File}) {
					if _, isThere := head[cause.File]; !isThere && cause.File != "" {
						t.Errorf("%s is shown in %s", f.Rule, cause.File)
					}
				}
			}
		})
	}
}

func TestAnErrorThatStopsTerragruntIsNamed(t *testing.T) {
	const unit = "u/terragrunt.hcl"
	reading := func(block, expr string) revision {
		return revision{unit: withUsers(expr) + block, "d/terragrunt.hcl": withUsers(someUsers)}
	}
	stack := func(rest string) revision {
		return revision{"live/terragrunt.stack.hcl": stackOf("unit", "../u", rest), unit: withUsers("values.users")}
	}
	// The change makes "x" of each @.
	for name, c := range map[string]struct {
		files revision
		want  string
	}{
		"a local":                 {revision{unit: withUsers("local.all@") + "locals { all = [] }"}, "partial at u/terragrunt.hcl:2"},
		"one that base lacks too": {revision{unit: withUsers(`concat(local.all, ["a@"])`)}, ""},
		"one with a fallback":     {revision{unit: withUsers(`try(local.all@, ["a"])`) + "locals { all = [] }"}, ""},
		"a stack's value":         {stack("values = { users@ = [] }"), "partial at u/terragrunt.hcl:2"},
		"a document":              {revision{unit: withUsers(`jsondecode(file("u.json"))`), "u/u.json": "[]@"}, "partial at u/u.json:1"},
		"a file that is read": {
			revision{unit: withUsers(`read_terragrunt_config("../all.hcl").inputs.users`), "all.hcl": "inputs = { users = [] }@"}, "partial at all.hcl:1",
		},
		"a var file":            {revision{unit: withUsers(`jsondecode(read_tfvars_file("in.tfvars")).users`), "u/in.tfvars": "users = []@"}, "partial at u/in.tfvars:1"},
		"an output":             {reading(dependsOn("../d"), "dependency.d.outputs.names@"), "partial at u/terragrunt.hcl:2"},
		"one that is mocked":    {reading("dependency \"d\" {\nconfig_path = \"../d\"\nmock_outputs = { namesx = [] }\n}", "dependency.d.outputs.names@"), ""},
		"a dependency's folder": {reading(dependsOn("../d@"), "dependency.d.outputs.names"), "partial at u/terragrunt.hcl:2"},
		"one that is off":       {reading("dependency \"d\" {\nconfig_path = \"../d@\"\nenabled = false\n}", "try(dependency.d.outputs.names, [])"), ""},
		"a stack":               {stack("values = { users = [] }@"), "blocked by live/terragrunt.stack.hcl:4"},
	} {
		t.Run(name, func(t *testing.T) {
			base, head := revision{"modules/users/main.tf": usersModule}, revision{"modules/users/main.tf": usersModule}
			for file, text := range c.files {
				base[file], head[file] = strings.ReplaceAll(text, "@", ""), strings.ReplaceAll(text, "@", "x")
			}
			report := analyse(t, base.tree(), head.tree(), analyzer.Options{})
			if got := verdictOf(report); got != c.want || len(report.Skipped) > 1 {
				t.Errorf("got  %s\nwant %s\nskipped %v", got, c.want, report.Skipped)
			}
		})
	}
}

func TestNoNewKeysForAnEnvironmentThatIsLeftOut(t *testing.T) {
	for contents, wantsFix := range map[string]bool{`""`: true, `get_env("S") == "dev" ? "locals {\n}" : ""`: false} {
		with := func(users string) revision {
			return revision{
				"modules/users/main.tf": usersModule, "u/terragrunt.hcl": withUsers(users) + "generate \"g\" {\npath = \"g.tf\"\ncontents = " + contents + "\n}",
				".tfsteady.hcl": "root \"u\" {\nenvironment \"dev\" { env = { S = \"dev\" } }\nenvironment \"prod\" { env = { S = \"prod\" } }\n}",
			}
		}
		report := analyse(t, with(`["b"]`).tree(), with(`["a", "b"]`).tree(), analyzer.Options{})
		if len(report.Findings) != 1 || (report.Findings[0].Fix != nil) != wantsFix {
			t.Errorf("%s gives %+v", contents, report.Findings)
		}
	}
}

func TestARemoteModuleListsItsOwnFiles(t *testing.T) {
	remote := catalog{"m/main.tf": `resource "terraform_data" "r" { for_each = fileset(path.module, "*.json") }`, "m/a.json": ""}
	report := analyse(t, nil, mainFile(`module "m" { source = "github.com/acme/catalog//m" }`), analyzer.Options{Modules: remote, ListInstances: true})
	if got := fmt.Sprint(report.Plans[0].Instances); got != `[module.m.terraform_data.r["a.json"]]` {
		t.Errorf("got %s", got)
	}
}

func TestSuppliedInputs(t *testing.T) {
	supplies := func(setting string) string { return "root \".\" {\nenvironment \"prod\" { " + setting + " }\n}" }
	code := strings.Replace(usersModule, "list(string)", "list(string)\n default = [\"carl\"]\n", 1)
	code = strings.Replace(code, "{ type", "{\n type", 1)
	two, three := supplies("inputs = { users = "+someUsers+" }"), supplies(`inputs = { users = ["ada", "bea", "carl"] }`)
	outputs := supplies(`inputs = { "data.terraform_remote_state.net.outputs" = { ids = ["a"] } }`)
	keysFrom := func(expr string) string {
		return "data \"terraform_remote_state\" \"net\" { backend = \"s3\" }\nresource \"terraform_data\" \"k\" { for_each = toset(" + expr + ") }"
	}
	for name, c := range map[string]struct {
		base, head revision
		want       string
	}{
		"to name a value changes nothing": {revision{}, revision{".tfsteady.hcl": two}, ""},
		"nor does to stop":                {revision{".tfsteady.hcl": two}, revision{}, ""},
		"another value is a change":       {revision{".tfsteady.hcl": two}, revision{".tfsteady.hcl": three}, "failure index-shift in .@prod"},
		"TF_VAR_ is parsed": {
			revision{".tfsteady.hcl": supplies(`env = { TF_VAR_users = "[\"b\"]" }`)}, revision{".tfsteady.hcl": supplies(`env = { TF_VAR_users = "[\"a\", \"b\"]" }`)},
			"failure index-shift in .@prod",
		},
		"they do not hide the repository's own": {
			revision{".tfsteady.hcl": two, "terraform.tfvars": `users = ["b"]`}, revision{".tfsteady.hcl": two, "terraform.tfvars": `users = ["a", "b"]`},
			"failure index-shift in .@prod",
		},
		"a stand-in may leave out what new keys read": {
			revision{".tfsteady.hcl": outputs}, revision{".tfsteady.hcl": outputs, "more.tf": keysFrom("data.terraform_remote_state.net.outputs.zones")}, "",
		},
		"the repository's own value may not": {
			revision{".tfsteady.hcl": outputs}, revision{".tfsteady.hcl": outputs, "more.tf": keysFrom("{ names = [] }.zones")}, "blocked by more.tf:2",
		},
		"they show what an edit does": {
			revision{}, revision{".tfsteady.hcl": two, "main.tf": strings.Replace(code, "var.users[", "reverse(var.users)[", 1)}, "failure index-shift in .@prod",
		},
	} {
		t.Run(name, func(t *testing.T) {
			base, head := revision{"main.tf": code}, revision{"main.tf": code + "output \"new\" { value = terraform_data.user }"}
			maps.Copy(base, c.base)
			maps.Copy(head, c.head)
			if got := verdictOf(analyse(t, base.tree(), head.tree(), analyzer.Options{})); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
