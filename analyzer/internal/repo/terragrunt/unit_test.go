package terragrunt_test

import (
	"context"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"tfsteady/analyzer/internal/base/tree"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/repo/terragrunt"
)

const unitFile = "live/app/terragrunt.hcl"

// open takes pairs of name and text.
func open(pairs ...string) *terragrunt.Repository {
	files := fstest.MapFS{}
	stacks := terragrunt.Stacks{}
	for pair := range slices.Chunk(pairs, 2) {
		if files[pair[0]] = (&fstest.MapFile{Data: []byte(pair[1])}); path.Base(pair[0]) == terragrunt.StackFileName {
			stacks[path.Dir(pair[0])] = nil
		}
	}
	return terragrunt.Open(tree.New(files), config.NewLoader(context.Background(), nil), stacks)
}

// tryLoad takes the unit's text, then pairs of name and text.
func tryLoad(unit string, others ...string) *terragrunt.Unit {
	return open(append([]string{unitFile, unit}, others...)...).Load(path.Dir(unitFile), terragrunt.Run{})
}

func load(t *testing.T, unit string, others ...string) *terragrunt.Unit {
	t.Helper()
	loaded := tryLoad(unit, others...)
	if loaded.Problem != nil {
		t.Fatal(loaded.Problem)
	}
	return loaded
}

// show gives the inputs on a line: ? is not wholly known, and ... is open.
func show(unit *terragrunt.Unit) string {
	var parts []string
	for _, inputs := range []map[string]terragrunt.Input{unit.Inputs, unit.Vars} {
		for _, name := range slices.Sorted(maps.Keys(inputs)) {
			text := "?"
			if v := inputs[name].Value; v.IsKnown() {
				text = strings.Join(strings.Fields(string(hclwrite.TokensForValue(v.Cty()).Bytes())), "")
			}
			parts = append(parts, name+"="+text)
		}
	}
	parts = append(parts, unit.VarFiles...)
	if unit.Open {
		parts = append(parts, "...")
	}
	return strings.Join(parts, " ")
}

func extra(arguments string) string {
	return "inputs = { a = 1 }\nterraform {\nextra_arguments \"x\" {\n" + arguments + "\n}\n}\n"
}

func TestWhatCannotBeKnownSpoilsNoMoreThanItMust(t *testing.T) {
	const plan = "commands = [\"plan\"]\n"
	const sops = "a: ENC[1]\nb:\n- ENC[2]\n- ENC[3]\nsops: {}"
	const includeRoot = "include {\npath = find_in_parent_folders(\"root.hcl\")\nmerge_strategy = \"deep\"\n}\n"
	for unit, want := range map[string]string{
		`inputs = { a = 1, b = file("missing"), c = local.missing, d = 1 + "x" }`:           "a=1 b=? c=? d=?",
		`inputs = merge({ a = 1 }, { b = file("missing") })`:                                "a=1 b=?",
		`inputs = merge({ a = 1 }, dependency.x.outputs, { b = 2 })`:                        "a=? b=2 ...",
		`inputs = { a = 1, (get_env("KEY")) = 2, b = 3 }`:                                   "a=? b=3 ...",
		`inputs = jsondecode(run_cmd("./inputs.sh"))`:                                       "...",
		`inputs = { a = try(get_env("A"), 1), b = try(next_years_function(), 1) }`:          "a=? b=?",
		`inputs = { a = feature.x.value, b = values.x, c = sensitive("s") }`:                `a=? b=? c="s"`,
		`inputs = { a = file("/etc/hostname"), b = file("${get_repo_root()}/../x") }`:       "a=? b=?",
		`inputs = { a = basename(get_repo_root()), b = basename(abspath("..")) }`:           `a=? b="live"`,
		`inputs = { a = read_terragrunt_config("terragrunt.hcl").inputs.a, b = 1 }`:         "a=? b=1",
		"locals {\na = local.b\nb = local.a\n}\ninputs = merge(local.a, { c = 1 })":         "c=1 ...",
		"locals {\nall = { a = 1, b = file(\"missing\") }\n}\ninputs = { a = local.all.a }": "a=1",
		"include {\npath = get_env(\"ROOT\")\n}\ninputs = { a = 1 }":                        "a=1 ...",
		"include {\npath = \"missing.hcl\"\n}\ninputs = { a = 1 }":                          "a=1 ...",
		includeRoot + `inputs = { list = ["b"], opaque = ["b"], scalar = 1 }`:               `list=["a","b"] opaque=? scalar=1`,
		"\ufeffinputs = {\r\n\t名前 = \"é\"\r\n}":                                             `名前="é"`,

		includeRoot + "dependency \"d\" { mock_outputs = { l = [2] } }\ninputs = { list = dependency.d.outputs.l, opaque = 1, scalar = 1 }": `list=["a",1,2] opaque=1 scalar=1`,
		`inputs = merge({ a = 1 }, yamldecode(file("missing")))`:                                                                            "a=1 ...",
		`inputs = merge({ a = 1 }, try(yamldecode(file("missing")), {}))`:                                                                   "a=1",
		`inputs = yamldecode(sops_decrypt_file("../../sops.yaml"))`:                                                                         "a=? b=?",
		`inputs = { a = length(yamldecode(sops_decrypt_file("../../sops.yaml")).b) }`:                                                       "a=2",
		`inputs = deep_merge({ a = { l = [1] } }, null, { a = { l = [2], m = 3 } })`:                                                        "a={l=[1,2]m=3}",
		`inputs = { a = constraint_check("1.2.3", ">= 2"), b = constraint_check(get_env("V"), ">= 2") }`:                                    "a=false b=?",
		"feature \"f\" { default = 2 }\ninputs = { a = feature.f.value }":                                                                   "a=2",

		extra(plan + `optional_var_files = ["${get_env("ENV")}.tfvars", "a.tfvars"]`):       "a=? live/app/a.tfvars ...",
		extra(plan + `required_var_files = ["a.tfvars", "ignored-by-git.tfvars"]`):          "a=1 live/app/a.tfvars ...",
		extra(plan + `arguments = ["-var-file=a.tfvars", "-lock-timeout=${get_env("T")}"]`): "a=1 live/app/a.tfvars",
		extra(plan + `arguments = ["-var", "b=${get_env("B")}"]`):                           "a=1 b=?",
		extra(plan + `arguments = [get_env("FLAG")]`):                                       "a=? ...",
		extra(plan + `env_vars = { TF_CLI_ARGS = "-var a=2" }`):                             "a=? ...",
		extra("commands = [\"apply\"]\n" + `required_var_files = ["a.tfvars"]`):             "a=1",
	} {
		root := `inputs = { list = ["a"], opaque = jsondecode(get_env("A")), scalar = get_env("A") }`
		root += "\ndependency \"d\" {\nconfig_path = \"d\"\nskip_outputs = true\nmock_outputs = { l = [1] }\n}"
		if got := show(load(t, unit, "root.hcl", root, "live/app/a.tfvars", "", "sops.yaml", sops)); got != want {
			t.Errorf("%s\n got %s\nwant %s", unit, got, want)
		}
	}
}

func TestSources(t *testing.T) {
	for source, want := range map[string]string{
		`null`:                              "dir live/app",
		`"."`:                               "dir live/app",
		`"../..//modules/app"`:              "dir modules/app",
		`"../../modules/app///"`:            "dir modules/app",
		`"${get_repo_root()}//modules/app"`: "dir modules/app",
		`"git::../..//modules/app"`:         "dir modules/app",
		`"git::../..//modules/app?ref=v1"`:  "another revision",
		`"../../../modules"`:                "outside the repository",
		`"/opt/modules"`:                    "outside the repository",
		`"${get_env("MODULES")}/app"`:       "depends on the environment variable MODULES",
		`"git::https://ci:${get_env("TOKEN")}@example.com/x.git"`: "remote git::https://example.com/x.git ",
		`"git@github.com:acme/x.git//a?ref=v1"`:                   "remote git@github.com:acme/x.git//a?ref=v1 ",
		`"github.com/acme/x"`:                                     "remote github.com/acme/x ",
		`"git::https://example.com/x.git"`:                        "remote git::https://example.com/x.git ",
		`"tfr:///acme/vpc/aws//sub?version=1.2"`:                  "remote acme/vpc/aws//sub 1.2",
		`"tfr://example.com/acme/vpc/aws"`:                        "remote example.com/acme/vpc/aws ",
	} {
		s := load(t, "terraform {\nsource = "+source+"\n}").Source
		if want != "dir "+s.Dir && want != "remote "+s.Remote+" "+s.Version && !strings.Contains(s.Problem, want) {
			t.Errorf("%s: got %+v, want %s", source, s, want)
		}
	}
}

func TestVersionOfARegistryModule(t *testing.T) {
	if s := load(t, "terraform {\nsource = \"tfr:///acme/vpc/aws\"\nversion = \"~> 1.2\"\n}").Source; s.Remote != "acme/vpc/aws" || s.Version != "~> 1.2" {
		t.Errorf("got %+v", s)
	}
}

func TestSourceThatOnlyARunCanChooseIsGuessedToBeTheLocalOne(t *testing.T) {
	const locals = "locals {\nopaque = get_env(\"A\") == \"a\"\nchosen = local.opaque ? \"github.com/acme/x\" : \"../app\"\ncycle = local.cycle\n}\n"
	for source, want := range map[string]string{
		`local.opaque ? "github.com/acme/x?ref=${get_env("V")}" : "../..//modules/app"`: "modules/app",
		`"${(local.chosen)}"`:                "live/app",
		`true ? local.chosen : "../other"`:   "live/app",
		`local.opaque ? "../a" : "../b"`:     "",
		`false ? "../a" : get_env("SOURCE")`: "",
		`local.cycle`:                        "",
	} {
		if s := load(t, locals+"terraform {\nsource = "+source+"\n}").Source; s.Dir != want || s.Guessed != (want != "") {
			t.Errorf("%s: got %+v, want %q", source, s, want)
		}
	}
}

var identities = regexp.MustCompile(`\(\d+\)`)

func TestGeneratedFilesKeepWhatIsKnown(t *testing.T) {
	for contents, want := range map[string]string{
		`"variable \"a\" {\n default = \"${get_env("A")}\"\n type = string\n}\n"`: `variable "a" { type = string }`,
		`"locals {\n a = [\"x${get_env("A")}\"]\n b = ${1 + 1}\n}\n"`:             `locals { a = provider::terragrunt::unknown() b = 2 }`,
		`"variable \"${get_env("A")}\" {}\n"`:                                     "",
		`"%{for name in dependency.x.outputs.names}# ${name}%{endfor}"`:           "",
		`run_cmd("./generate.sh")`:                                                "",
	} {
		unit := load(t, "generate \"g\" {\npath = \"g.tf\"\ncontents = "+contents+"\n}")
		if got := strings.Join(strings.Fields(identities.ReplaceAllString(string(unit.Generated[0].Content()), "()")), " "); got != want {
			t.Errorf("%s\n got %s\nwant %s", contents, got, want)
		}
	}
}

func TestGenerateBlocksAreInheritedAndReplacedByName(t *testing.T) {
	block := func(name, more string) string {
		return fmt.Sprintf("generate %q {\npath = \"%[1]s.tf\"\ncontents = \"\"\n%s\n}\n", name, more)
	}
	unit := load(t, `generate = read_terragrunt_config("../../read.hcl").generate`+"\ninclude {\npath = \"../../root.hcl\"\n}\n"+block("b", "disable = true"),
		"root.hcl", block("a", `if_exists = "skip"`)+block("b", ""), "read.hcl", block("c", `if_exists = "overwrite"`))
	var got []string
	for _, file := range unit.Generated {
		got = append(got, fmt.Sprint(file.Name, " ", file.Overwrite))
	}
	if want := []string{"a.tf false", "c.tf true"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestSkip(t *testing.T) {
	for unit, want := range map[string]bool{
		"skip = true":         true,
		`skip = get_env("S")`: false,
		"exclude {\nif = true\nactions = [\"all\"]\n}":                    false,
		"exclude {\nif = true\nactions = [\"all\"]\nno_run = true\n}":     true,
		"exclude {\nif = true\nactions = [\"destroy\"]\nno_run = true\n}": false,
		"exclude {\nif = false\nactions = [\"plan\"]\nno_run = true\n}":   false,
	} {
		if got := load(t, unit).Skip; got != want {
			t.Errorf("%s: got %t", unit, got)
		}
	}
}

func TestInputsKnowWhereTheyAreWrittenAndWhatWasRead(t *testing.T) {
	unit := load(t, `include {
  path = find_in_parent_folders("root.hcl")
}
locals {
  shared = { b = fileset("policies", "*") }
}
inputs = merge(local.shared, {
  c = file("c.json")
})`, "root.hcl", "\ninputs = { a = 1 }", "live/app/c.json", "{}")
	for name, want := range map[string]string{"a": "root.hcl:2", "b": unitFile + ":5", "c": unitFile + ":8"} {
		if at := unit.Inputs[name].Range; fmt.Sprint(at.Filename, ":", at.Start.Line) != want {
			t.Errorf("%s is at %s, want %s", name, at, want)
		}
	}
	got := fmt.Sprint(unit.Includes, unit.Read, unit.Listed)
	if want := "[root.hcl] [live/app/c.json live/app/terragrunt.autoinclude.hcl live/app/terragrunt.hcl live/root.hcl root.hcl] [live/app/policies]"; got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
}

func TestValuesInJSONMayHaveAByteOrderMark(t *testing.T) {
	unit := load(t, `inputs = jsondecode(read_tfvars_file("a.tfvars.json"))`, "live/app/a.tfvars.json", "\ufeff"+`{"a": 1}`)
	if got := show(unit); got != "a=1" {
		t.Errorf("got %s", got)
	}
}

func TestSyntaxErrorNamesItsFile(t *testing.T) {
	problem := tryLoad("include {\npath = \"../root.hcl\"\n}", "live/root.hcl", "inputs = {").Problem
	if problem == nil || problem.File != "live/root.hcl" || !problem.Blocking {
		t.Errorf("got %v", problem)
	}
}

func FuzzLoad(f *testing.F) {
	f.Add("include {\npath = \"../root.hcl\"\nexpose = true\nmerge_strategy = \"deep\"\n}\ninputs = { a = [include.locals.a] }",
		"locals {\na = path_relative_to_include()\n}\ninputs = { a = [1] }")
	f.Add(extra("commands = [\"plan\"]\narguments = [\"-var\", \"a=1\", null, 1]"), "")
	f.Add("generate \"g\" {\npath = \"g.tf\"\ncontents = \"locals { a = ${get_env()} }\"\n}", "")
	f.Add(`generate = { a = null, b = { path = "b.tf", contents = [] } }`, "")
	f.Fuzz(func(t *testing.T, unit, root string) {
		loaded := tryLoad(unit, "live/root.hcl", root)
		if loaded.Problem != nil && loaded.Problem.Internal {
			t.Error(loaded.Problem)
		}
		if s := loaded.Source; loaded.Problem == nil && s.Dir+s.Remote+s.Problem == "" {
			t.Errorf("the source is neither given nor refused: %+v", s)
		}
	})
}

func TestAUnitEndsWithTheRun(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	files := tree.New(fstest.MapFS{unitFile: {Data: []byte(`inputs = { a = upper("b") }`)}})
	unit := terragrunt.Open(files, config.NewLoader(ctx, nil), nil).Load(path.Dir(unitFile), terragrunt.Run{})
	if unit.Problem == nil || !strings.Contains(unit.Problem.Reason, context.Canceled.Error()) {
		t.Errorf("the problem is %+v", unit.Problem)
	}
}
