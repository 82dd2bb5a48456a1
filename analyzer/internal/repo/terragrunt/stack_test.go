package terragrunt_test

import (
	"fmt"
	"strings"
	"testing"

	"tfsteady/analyzer/internal/repo/terragrunt"
)

func component(kind, name, source, rest string) string {
	return fmt.Sprintf("%s %q {\nsource = %s\npath = %[2]q\n%[4]s\n}\n", kind, name, source, rest)
}

func TestStacks(t *testing.T) {
	const unit, inner = `"../units/u"`, `"../stacks/inner"`
	for stack, want := range map[string]string{
		component("unit", "a", unit, "values = { n = 1 }"):                              "a: n=1",
		component("unit", "a", unit, `values = { n = 1, m = get_env("M") }`):            "a: m=? n=1",
		component("unit", "a", unit, "enabled = false"):                                 "a: skipped",
		component("unit", "a", unit, "autoinclude {\ninputs = { n = 2 }\n}"):            "a: n=2",
		component("stack", "s", inner, "values = { n = 1 }"):                            "s/b: n=2",
		component("unit", "a", `"../units/none"`, ""):                                   "a: its source has no terragrunt.hcl",
		component("unit", "a", `"github.com/acme/units//u"`, ""):                        "a: it is a remote module",
		component("unit", "a", `get_env("UNITS")`, ""):                                  "a: its source depends on the environment variable UNITS",
		component("unit", "../../out", unit, ""):                                        "unit.out: its path",
		component("unit", "a", unit, "") + component("stack", "a", inner, ""):           "a: ; stack.a: its path",
		component("stack", "s", `"."`, ""):                                              "s: it generates itself",
		"include \"more\" { path = \"none.hcl\" }\n" + component("unit", "a", unit, ""): "live/.terragrunt-stack: the included file is not in the repository, so its units are not analysed; a: ",
		"unit {": "live/.terragrunt-stack: Unclosed",

		component("stack", "s", inner, "autoinclude {\n"+component("unit", "b", `"${get_repo_root()}/units/u"`, "values = { n = 9 }")+"}"): "s/b: n=9",
	} {
		r := open("live/terragrunt.stack.hcl", stack, "units/u/terragrunt.hcl", "inputs = values",
			"stacks/inner/terragrunt.stack.hcl", component("unit", "b", `"../../units/u"`, "values = { n = values.n + 1 }"))
		var lines []string
		for _, dir := range r.UnitDirs() {
			if r.StackOf(dir) != "live" {
				continue
			}
			unit := r.Load(dir, terragrunt.Run{})
			text := show(unit)
			if unit.Skip {
				text = "skipped"
			} else if unit.Problem != nil {
				text = unit.Problem.Reason[strings.LastIndex(" : "+unit.Problem.Reason, ": ")-1:]
			}
			lines = append(lines, strings.NewReplacer("live/.terragrunt-stack/", "", ".terragrunt-stack/", "").Replace(dir)+": "+text)
		}
		if got := strings.Join(lines, "; "); !strings.HasPrefix(got, want) {
			t.Errorf("%s\n got %s\nwant %s", stack, got, want)
		}
	}
}

func TestChoices(t *testing.T) {
	reads := func(name string) string { return `inputs = yamldecode(file("${get_repo_root()}/` + name + `"))` }
	for name, c := range map[string]struct {
		dir, unit, want string
	}{
		"each file":               {"app", reads(`vars/${get_env("E")}.yaml`), "dev n=1; prod n=2"},
		"through a function":      {"app", reads(`vars/${lower(get_env("E", "DEV"))}.yaml`), "dev n=1; prod n=2"},
		"two variables":           {"app", reads(`sites/${get_env("A")}/${get_env("B")}.yaml`), "eu-dev n=3; us-dev n=4"},
		"the unit's own folder":   {"live/prod/app", reads(`vars/${get_env("E")}.yaml`), "prod n=2"},
		"another unit's":          {"live/sandbox/db", reads(`vars/${get_env("E")}.yaml`), "dev n=1; prod n=2 guessed"},
		"no file":                 {"app", reads(`none/${get_env("E")}.yaml`), ""},
		"a file's whole name":     {"app", reads(`sites/eu/${get_env("E")}`), "dev.yaml n=3"},
		"a file's whole path":     {"app", reads(`${get_env("E")}`), ""},
		"no name":                 {"app", `inputs = { n = get_env("E") }`, ""},
		"an include":              {"app", `include { path = "../${get_env("E")}.hcl" }`, "qa n=5"},
		"an optional var file":    {"app", extra("commands = [\"plan\"]\noptional_var_files = [\"${get_env(\"E\")}.tfvars\"]"), "uat a=1 app/uat.tfvars"},
		"the default of a source": {"app", `terraform { source = get_env("S", "../m") }`, "  guessed"},
	} {
		r := open(c.dir+"/terragrunt.hcl", c.unit, "vars/dev.yaml", `"n": 1`, "vars/prod.yaml", `"n": 2`, "vars/common.yaml", "{}",
			"sites/eu/dev.yaml", `"n": 3`, "sites/us/dev.yaml", `"n": 4`, "qa.hcl", "inputs = { n = 5 }", "root.hcl", "",
			"app/uat.tfvars", "", "app/terraform.tfvars", "", "live/prod/db/terragrunt.hcl", "")
		var got []string
		for _, choice := range r.Choices(r.Load(c.dir, terragrunt.Run{}), func(v string) bool { return !strings.Contains("common root terraform", v) }) {
			got = append(got, strings.Join(choice.Values, "-")+" "+show(choice.Unit)+map[bool]string{true: " guessed"}[choice.Guessed])
		}
		if got := strings.Join(got, "; "); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
